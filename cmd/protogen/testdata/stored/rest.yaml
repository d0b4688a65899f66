$schema: https://json-schema.org/draft/2020-12/schema
title: what golden and rooms leave out

x-services:
  frozen.clock:
    x-go-name: Clock
    methods:
      tick: {}

$defs:
  Flag:
    description: A union by a tag that is no text.
    oneOf:
      - {title: up, type: object, properties: {tag: {const: true}}, required: [tag], additionalProperties: false}
      - {title: down, type: object, properties: {tag: {const: false}}, required: [tag], additionalProperties: false}
      - {title: unset, type: object, properties: {tag: {const: null}}, required: [tag], additionalProperties: false}
      - {title: seven, type: object, properties: {tag: {const: 7}}, required: [tag], additionalProperties: false}
  Mode:
    description: A union by its own value.
    oneOf:
      - {title: auto, const: auto}
      - {title: "off", const: false}
      - {title: "on", const: true}
      - {title: list, type: array, items: {type: boolean}}
  Source:
    description: A union by a key that is present.
    oneOf:
      - {title: file, type: object, properties: {path: {type: string}, note: {type: string}}, required: [path], additionalProperties: false}
      - {title: link, type: object, properties: {url: {type: string}, note: {type: string}}, required: [url], additionalProperties: false}
  Name: {type: string, minLength: 2, maxLength: 4}
  Day: {type: string, format: date}
  Checked:
    description: Every keyword as a rule, under two negations.
    not:
      not:
        type: object
        minProperties: 1
        maxProperties: 4
        propertyNames: {maxLength: 6}
        patternProperties:
          "^x-": {type: "null"}
        additionalProperties: false
        dependentRequired: {open: [closed]}
        properties:
          closed: {minimum: 1, maximum: 9, multipleOf: 3}
          open: {exclusiveMinimum: 0, exclusiveMaximum: 1}
          whole: {type: integer}
          part: {not: {type: integer}, type: number}
          text: {minLength: 1, maxLength: 9, pattern: "^1", format: ipv4}
          list:
            type: array
            prefixItems: [{enum: [a, b]}]
            items: {type: [boolean, integer]}
            minItems: 2
            maxItems: 4
            uniqueItems: true
            contains: {type: boolean}
            maxContains: 1
          logic:
            allOf: [{minimum: 0}, {maximum: 50}]
            anyOf: [{maximum: 10}, {minimum: 20}]
            oneOf: [{multipleOf: 2}, {multipleOf: 3}]
            if: {minimum: 20}
            then: {multipleOf: 5}
            else: {minimum: 3}
