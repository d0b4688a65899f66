$schema: https://json-schema.org/draft/2020-12/schema
title: what the release had no warning for
$defs:
  LostMember: {type: string, enum: [1.0, v2]}
  OldBoolean: {type: string, deprecated: no}
  UnknownExtension: {type: string, x-go-colour: red}
  BoundType: {type: string, x-go-type: time.Duration}
  Annotated: {type: string, readOnly: true, contentEncoding: base64, format: no-such-format}
  Alike:
    anyOf:
      - {title: one, type: object, properties: {a: {type: string}}}
      - {title: other, type: object, properties: {a: {type: string, minLength: 1}, b: {type: integer}}, required: [b]}
  Overlapping:
    anyOf:
      - {title: small, type: integer, maximum: 10}
      - {title: large, type: integer, minimum: 5}
  Cat: {type: object, properties: {kind: {const: cat, default: cat}, name: {type: string}}}
  Dog: {type: object, properties: {kind: {const: dog, default: dog}, name: {type: string}}}
  Pet:
    oneOf: [{$ref: "#/$defs/Cat"}, {$ref: "#/$defs/Dog"}]
    discriminator: {propertyName: kind, mapping: {cat: "#/$defs/Cat", bird: "#/$defs/Bird"}}
  LoneIf: {type: object, if: {required: [a]}}
  Wide: {type: number, enum: [2.5, 9007199254740993]}
  Backtracking: {type: string, pattern: "^(?!\\.)[a-z.]+$"}
