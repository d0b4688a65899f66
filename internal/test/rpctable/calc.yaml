# Every form of method that a table can have.
x-rpc:
  sides: [user, calculator]
  cancel: {method: stop, id: /call}
  methods:
    subtract:
      from: user
      params: {$ref: "#/$defs/Pair"}
      positional: [minuend, subtrahend]
      byName: true
      result: {type: integer, minimum: 0}
    format:
      from: user
      params:
        type: object
        properties:
          value: {type: integer}
          width: {type: integer}
          unit: {type: [string, "null"]}
        required: [value]
      positional: [value, width, unit]
      result: {type: string}
    sum:
      from: user
      params: {type: array, items: {type: integer}}
      result: {type: integer}
    configure:
      from: user
      params: {type: object, properties: {base: {type: integer}}}
      result: null
    name: {from: user, params: {type: string, minLength: 2}, result: null}
    version: {from: both, result: {type: string}}
    reset: {from: user, result: null}
    tick: {from: both}
    wait: {from: user, result: null}
    stop:
      from: user
      params: {type: object, properties: {call: {type: integer}}, required: [call]}
      positional: [call]

$defs:
  Pair:
    type: object
    properties:
      minuend: {type: integer}
      subtrahend: {type: integer}
    required: [minuend, subtrahend]
    additionalProperties: false
