title: a kitchen helper

x-rpc:
  sides: [agent, helper]
  methods:
    convert:
      description: Converts a temperature to degrees Celsius.
      from: agent
      params:
        type: object
        required: [degrees, scale]
        additionalProperties: false
        properties:
          degrees: {type: number}
          scale: {enum: [fahrenheit, kelvin]}
      result: {type: number}
    pan/area:
      description: Returns the area of a pan in square centimetres.
      from: agent
      params: {type: object, required: [pan], properties: {pan: {$ref: "#/$defs/Pan"}}}
      result: {type: number}
    recipe/find:
      description: Finds a recipe by its name.
      from: agent
      params: {type: string, pattern: "^[a-z ]+$"}
      result: {$ref: "#/$defs/Recipe"}
      errors: {NotFound: {code: 1, message: there is no such recipe}}
    timer:
      description: Waits for some seconds.
      from: agent
      concurrent: true
      params: {type: integer, minimum: 0, maximum: 3600}
      result: null

$defs:
  Pan:
    oneOf:
      - {type: object, required: [shape, diameter], properties: {shape: {const: round}, diameter: {type: number, exclusiveMinimum: 0}}}
      - {type: object, required: [shape, side], properties: {shape: {const: square}, side: {type: number, exclusiveMinimum: 0}}}
  Recipe:
    type: object
    required: [ingredients]
    properties:
      ingredients: {type: array, items: {type: string}}
