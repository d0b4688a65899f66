$schema: https://json-schema.org/draft/2020-12/schema
title: a schema that its peers have added to
$defs:
  Level: {enum: [low, high]}
  Code: {enum: [1, 2]}
  Event:
    oneOf:
      - type: object
        properties: {type: {const: alert}, level: {$ref: "#/$defs/Level"}, code: {$ref: "#/$defs/Code"}}
        required: [type, level]
        additionalProperties: false
      - type: object
        properties: {type: {const: note}, text: {type: string}}
        required: [type, text]
        additionalProperties: false
  Command:
    description: A union as Rust writes an enum.
    oneOf:
      - {const: Stop}
      - {type: object, properties: {Say: {type: string}}, required: [Say], additionalProperties: false}
      - {type: object, properties: {Wait: {type: integer}}, required: [Wait], additionalProperties: false}
  Mode:
    oneOf:
      - {enum: [Off]}
      - {type: object, properties: {Every: {type: integer}}, required: [Every], additionalProperties: false}
  Counts: {type: object, propertyNames: {$ref: "#/$defs/Level"}, additionalProperties: {type: integer}}
  Source:
    description: Closed variants that only their keys tell apart.
    oneOf:
      - {title: file, type: object, properties: {path: {type: string}}, required: [path], additionalProperties: false}
      - {title: part, type: object, properties: {path: {type: string}, line: {type: integer}}, required: [path, line], additionalProperties: false}
  Server:
    description: A union with a variant that has no tag.
    anyOf:
      - {type: object, properties: {type: {const: http}, url: {type: string}}, required: [type, url]}
      - {title: stdio, type: object, properties: {command: {type: string}}, required: [command]}
  Batch:
    type: object
    properties:
      events: {type: array, items: {$ref: "#/$defs/Event"}}
      levels: {type: array, items: {$ref: "#/$defs/Level"}, uniqueItems: true}
      format: {enum: [plain]}
      title: {type: [string, "null"], x-deserialize-default-on-error: true}
      lines: {type: array, items: {type: integer}, x-deserialize-default-on-error: true, x-deserialize-skip-invalid-items: true}
    required: [format, lines]
    additionalProperties: false
