# A state with every kind of outline, and with the checks that rule one out.
x-services:
  test.board:
    x-go-name: Board
    states:
      state:
        schema: {$ref: "#/$defs/State"}
$defs:
  State:
    type: object
    properties:
      notes: {type: array, items: {$ref: "#/$defs/Note"}}
      few: {type: array, items: {type: string}, minItems: 2, maxItems: 6}
      unique: {type: array, items: {type: string}, uniqueItems: true}
      byName: {type: object, additionalProperties: {$ref: "#/$defs/Note"}}
      bounded: {type: string, minLength: 3, maxLength: 700}
      letters: {type: string, pattern: "^[a-z]*$"}
      anything: {}
      tree: {$ref: "#/$defs/Branch"}
    required: [notes, few]
  Note:
    anyOf:
      - type: object
        properties: {kind: {const: short}, text: {type: string, maxLength: 600}}
        required: [kind, text]
      - type: object
        properties: {kind: {const: list}, text: {type: array, items: {type: string}}}
        required: [kind, text]
      - type: object
        properties: {kind: {type: string}}
        required: [kind]
      - type: string
  Branch:
    type: object
    properties:
      text: {type: [string, "null"]}
      next: {$ref: "#/$defs/Branch"}
      all: {type: array, items: {$ref: "#/$defs/Branch"}}
    additionalProperties: false
