title: every place where a secret can stand
$defs:
  Token: {type: string, format: password, minLength: 3}
  Tokens: {type: array, items: {type: string, format: password}}
  Keys: {type: object, writeOnly: true, properties: {public: {type: string}}}
  User:
    type: object
    required: [name]
    properties:
      name: {type: string}
      password: {type: string, format: password, maxLength: 20}
      pin: {type: integer, writeOnly: true}
      role: {enum: [a, b], writeOnly: true}
      maybe: {anyOf: [{type: string, format: password}, {type: "null"}]}
      token: {$ref: "#/$defs/Token"}
      tokens: {$ref: "#/$defs/Tokens"}
      keys: {$ref: "#/$defs/Keys"}
      old: {type: array, items: {type: string, format: password}}
      env: {type: object, additionalProperties: {type: string, writeOnly: true}}
      either: {oneOf: [{type: string, format: password}, {type: boolean}]}
      pair: {type: array, prefixItems: [{type: string}, {type: string, format: password}], items: false}
      any: {writeOnly: true}
      address: {type: string, format: ipv4, writeOnly: true}
      checked: {type: object, not: {required: [x]}, propertyNames: {enum: [a, b]}, writeOnly: true}
      string: {type: string}
  Login:
    oneOf:
      - {type: object, required: [kind, user], properties: {kind: {const: user}, user: {$ref: "#/$defs/User"}}}
      - {type: object, required: [kind], properties: {kind: {const: guest}}}
  Session:
    type: object
    properties:
      login: {$ref: "#/$defs/Login"}
      user: {$ref: "#/$defs/User"}
      others: {type: array, items: {$ref: "#/$defs/User"}}
      byName: {type: object, additionalProperties: {$ref: "#/$defs/User"}}
