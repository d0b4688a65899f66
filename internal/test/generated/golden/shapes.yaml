$schema: https://json-schema.org/draft/2020-12/schema
title: one example of each construct
$defs:
  States:
    description: The three states of a key.
    type: object
    properties:
      plain: {type: string}
      optional: {type: string, default: none}
      nullable: {type: [string, "null"]}
      both: {anyOf: [{type: integer}, {type: "null"}]}
      count: {type: integer, format: uint64}
      anything: {$ref: "#/$defs/Json"}
    required: [plain, nullable]
    additionalProperties: false
  Json:
    anyOf:
      - type: ["null", boolean, number, string]
      - {type: array, items: {$ref: "#/$defs/Json"}}
      - {type: object, additionalProperties: {$ref: "#/$defs/Json"}}
  Colour: {enum: [red, dark-green, "B+"]}
  Level:
    anyOf: [{const: low}, {const: high}, {type: string}]
  Retries:
    oneOf: [{type: integer, minimum: 1}, {const: forever}, {const: false}]
  Shape:
    description: A union by tag, with a key beside it and a catch-all.
    type: object
    properties:
      label: {type: string}
    anyOf:
      - properties: {kind: {const: circle}, radius: {type: number, exclusiveMinimum: 0}}
        required: [kind, radius]
      - properties: {kind: {const: square}, side: {type: number}}
        required: [kind, side]
      - title: other
        properties: {kind: {type: string, not: {enum: [circle, square]}}}
        required: [kind]
  Command:
    description: A union by wrapping key, as Rust writes an enum.
    oneOf:
      - {enum: [Stop, Pause]}
      - {type: object, properties: {Move: {$ref: "#/$defs/Point"}}, required: [Move], additionalProperties: false}
      - {type: object, properties: {Say: {type: string}}, required: [Say], additionalProperties: false}
  Point:
    type: array
    prefixItems: [{title: x, type: number}, {title: "y", type: number}, {title: z, type: number}]
    minItems: 2
    items: {type: string}
  Either:
    description: A union whose variants overlap, so that matches are counted.
    oneOf:
      - {type: object, properties: {left: {type: integer}}, required: [left]}
      - {type: object, properties: {right: {type: integer}}, required: [right]}
  Part:
    description: A union whose tag may be left out, as Pydantic writes it.
    anyOf:
      - {type: object, properties: {type: {const: text, default: text}, text: {type: string}}, required: [text]}
      - {type: object, properties: {type: {const: image, default: image}, url: {type: string}}, required: [url]}
  Headers:
    type: object
    properties: {host: {type: string}}
    patternProperties: {"^x-": {type: string}}
    additionalProperties: {type: integer}
  Scores: {type: object, additionalProperties: {type: number}, propertyNames: {maxLength: 8}}
  Tree:
    type: object
    properties:
      left: {$ref: "#/$defs/Tree"}
      children: {type: array, items: {$ref: "#/$defs/Tree"}}
    additionalProperties: false
  Book:
    type: object
    properties: {isbn: {type: string}, pages: {type: integer, multipleOf: 4}}
  Printed:
    allOf: [{$ref: "#/$defs/Book"}, {required: [isbn], properties: {year: {type: integer}}}]
  Payment:
    type: object
    properties: {card: {type: string}, cvc: {type: string, pattern: "^[0-9]{3}$"}, cash: {type: boolean}}
    dependentRequired: {card: [cvc]}
    oneOf: [{required: [card]}, {required: [cash]}]
  Set: {type: array, uniqueItems: true}
  Slow: {type: string, pattern: "^(?=(a+)+b)"}
  Slows: {type: array, items: {$ref: "#/$defs/Slow"}}
  Nest:
    description: A recursive union with its tag last.
    oneOf:
      - {type: object, properties: {next: {$ref: "#/$defs/Nest"}, tag: {const: more}}, required: [next, tag], additionalProperties: false}
      - {type: object, properties: {data: {type: array, items: {type: integer}}, tag: {const: end}}, required: [data, tag], additionalProperties: false}
  Overlap:
    description: A recursive union that only trial can tell apart, and only at the end of each variant.
    anyOf:
      - {title: text, type: object, properties: {next: {$ref: "#/$defs/Overlap"}, last: {type: string}}}
      - {title: number, type: object, properties: {next: {$ref: "#/$defs/Overlap"}, last: {type: number}}, required: [last]}
  Counted:
    description: The same as a oneOf.
    oneOf:
      - {title: text, type: object, properties: {next: {$ref: "#/$defs/Counted"}, last: {type: string}}, required: [last]}
      - {title: number, type: object, properties: {next: {$ref: "#/$defs/Counted"}, last: {type: number}}, required: [last]}
  Trees: {type: array, items: {$ref: "#/$defs/Tree"}}
  Books: {type: array, items: {$ref: "#/$defs/Book"}}
  Reply:
    description: An anyOf of open objects, of which the one that declares most of the keys is taken.
    anyOf:
      - {title: waiting, type: object, properties: {state: {type: string}}}
      - {title: done, type: object, properties: {content: {type: integer}}, required: [content]}
  Animal:
    description: Variants that only an optional tag always tells apart.
    anyOf:
      - {type: object, properties: {name: {type: string}, kind: {const: cat, default: cat}}, required: [name]}
      - {type: object, properties: {name: {type: string}, kind: {const: dog, default: dog}, loud: {type: boolean}}, required: [name]}
  Task:
    description: Closed variants that a required key tells apart.
    oneOf:
      - {type: object, properties: {runner: {type: string}, steps: {type: array}}, required: [runner], additionalProperties: false}
      - {type: object, properties: {uses: {type: string}, with: {}}, required: [uses], additionalProperties: false}
