$defs:
  Numbers:
    type: object
    properties:
      integer: {type: integer}
      natural: {type: integer, format: uint64}
      number: {type: number}
      bounded: {type: integer, maximum: 1234567890123456780}
      below: {type: number, exclusiveMaximum: 9007199254740993}
      above: {type: number, exclusiveMinimum: 9007199254740992}
      atMost: {type: number, maximum: 9223372036854775807}
      atLeast: {type: number, minimum: 9007199254740993}
      listed: {enum: [2.5, 9007199254740993]}
      unique: {type: array, items: {type: number}, uniqueItems: true}
      odd: {type: number, not: {multipleOf: 2}}
      either: {anyOf: [{type: integer}, {type: string}]}
      exact: {anyOf: [{type: integer}, {type: number}]}
      typed: {type: [integer, number]}
      mixed: {anyOf: [{type: integer}, {type: number}, {type: string}]}
      version:
        oneOf:
          - {title: old, type: object, properties: {v: {const: 1}}, required: [v]}
          - {title: new, type: object, properties: {v: {const: 2.5}}, required: [v]}
  Keys:
    type: object
    properties:
      "": {type: integer, x-go-name: Empty}
      "é\"\\\n": {type: integer, x-go-name: Escaped}
      a key that is longer than four whole words, one: {type: string}
      a key that is longer than four whole words, two: {type: string}
      a key of three words: {type: string}
      constant: {const: "é/ and more than four whole words of text"}
      truth: {const: true}
      nothing: {type: "null"}
      never: false
    required: [constant, truth, nothing]
  Wide:
    type: object
    properties: {
      k0: &flag {type: boolean},
      k1: *flag, k2: *flag, k3: *flag, k4: *flag, k5: *flag, k6: *flag, k7: *flag, k8: *flag, k9: *flag, k10: *flag,
      k11: *flag, k12: *flag, k13: *flag, k14: *flag, k15: *flag, k16: *flag, k17: *flag, k18: *flag, k19: *flag, k20: *flag,
      k21: *flag, k22: *flag, k23: *flag, k24: *flag, k25: *flag, k26: *flag, k27: *flag, k28: *flag, k29: *flag, k30: *flag,
      k31: *flag, k32: *flag, k33: *flag, k34: *flag, k35: *flag, k36: *flag, k37: *flag, k38: *flag, k39: *flag, k40: *flag,
      k41: *flag, k42: *flag, k43: *flag, k44: *flag, k45: *flag, k46: *flag, k47: *flag, k48: *flag, k49: *flag, k50: *flag,
      k51: *flag, k52: *flag, k53: *flag, k54: *flag, k55: *flag, k56: *flag, k57: *flag, k58: *flag, k59: *flag, k60: *flag,
      k61: *flag, k62: *flag, k63: *flag, k64: *flag, k65: *flag,
      inner: {$ref: "#/$defs/Wide"}}
    required: [k1, k65]
    additionalProperties: false
  Lists:
    type: object
    properties:
      texts: {type: array, items: {type: string}}
      integers: {type: array, items: {type: integer}, maxItems: 30}
      points: {type: array, items: {type: array, items: {type: number}}}
      gaps: {type: array, items: {type: [boolean, "null"]}}
      pair: {type: array, prefixItems: [{type: string}, {type: integer}], items: false}
      named: {type: object, additionalProperties: {$ref: "#/$defs/Lists"}}
    additionalProperties: false
