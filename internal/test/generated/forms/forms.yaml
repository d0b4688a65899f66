$schema: https://json-schema.org/draft/2020-12/schema
title: one example of each special Go form, and of each kind of bound type
$defs:
  RequestId: {type: [string, integer]}
  Limit:
    oneOf: [{type: integer, minimum: 1}, {const: none}, {type: object, properties: {perHour: {type: integer}}, required: [perHour]}]
  Project:
    description: An anyOf that nothing tells apart. See {@link Search.query} and {@link RequestId | the id}.
    type: object
    anyOf:
      - properties: {include: {type: array, items: {type: string}}}
      - properties: {exclude: {type: array, items: {type: string}}}
  Notice:
    type: object
    properties: {via: {enum: [mail, sms]}}
    required: [via]
    if: {properties: {via: {const: mail}}}
    then: {properties: {address: {type: string}}, required: [address]}
    else: {properties: {digits: {type: integer}}, required: [digits]}
    dependentSchemas: {urgent: {properties: {within: {type: integer}}}}
  Step:
    description: A chain of conditions on one tag.
    type: object
    properties: {kind: {enum: [run, copy, stop]}, name: {type: string}}
    required: [kind]
    allOf:
      - if: {properties: {kind: {const: run}}}
        then: {properties: {command: {type: string}}, required: [command]}
      - if: {properties: {kind: {const: copy}}}
        then: {properties: {from: {type: string}}, required: [from]}
  Env: {type: object, patternProperties: {"^.*$": {type: string}}}
  Cat: {type: object, properties: {kind: {const: cat, default: cat}, name: {type: string}}, required: [name]}
  Dog: {type: object, properties: {kind: {const: dog, default: dog}, name: {type: string}}, required: [name]}
  Pet:
    oneOf: [{$ref: "#/$defs/Cat"}, {$ref: "#/$defs/Dog"}]
    discriminator: {propertyName: kind}
  Search:
    type: object
    properties:
      query: {type: string, x-go-tags: {db: q}}
      cursor: {type: [string, "null"]}
      size: {type: integer, default: 20}
      timeout: {type: [number, "null"], default: 1.5}
      fields: {type: array, items: {type: string}, default: [title]}
      reason: {type: string, _enum: [step, pause], enumDescriptions: [After a step., On request.]}
      limit: {$ref: "#/$defs/Limit"}
    required: [query]
    additionalProperties: false
  TextContent: {type: object, properties: {text: {type: string}}, required: [text]}
  Block:
    oneOf:
      - {allOf: [{$ref: "#/$defs/TextContent"}], properties: {type: {const: text}}, required: [type]}
      - {type: object, properties: {type: {const: break}}, required: [type]}
  MismatchError:
    type: object
    properties: {error: {type: object, properties: {code: {type: integer}}}}
  Approval:
    oneOf:
      - {const: never}
      - title: GranularApproval
        type: object
        properties: {granular: {type: object, properties: {rules: {type: boolean}}}}
        required: [granular]
        additionalProperties: false
  Job:
    type: object
    properties: {state: {enum: [new, done]}, lastStatus: {enum: [new, done]}}
  Port: {type: integer, format: uint16, minimum: 1}
  Upload:
    type: object
    properties:
      at: {type: string, format: date-time}
      stamp: {type: string, format: date-time, pattern: "\\.\\d{3}Z$"}
      blob: {type: string, contentEncoding: base64, maxLength: 8}
      count: {type: integer, format: int32, maximum: 1e12}
      ratio: {type: number, format: float, exclusiveMaximum: 1}
      ports: {type: array, items: {$ref: "#/$defs/Port"}}
      from: {type: string, format: ipv4, pattern: "^10\\."}
      wait: {type: integer, minimum: 0, x-go-type: time.Duration}
      until: {anyOf: [{type: string, format: date-time}, {type: integer}]}
