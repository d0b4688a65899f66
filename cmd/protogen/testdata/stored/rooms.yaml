title: Chat rooms

x-services:
  chat.lobby:
    x-go-name: Lobby
    description: The way into the rooms.
    states:
      notice:
        description: What everyone should know.
        schema: {$ref: "#/$defs/Notice"}
    methods:
      open:
        description: Makes a room, and answers with its generation.
        args:
          - {name: name, schema: {type: string, minLength: 1}}
        result: {type: integer}

  chat.room:
    x-go-name: Room
    description: One room, keyed by its name.
    mode: keyed
    states:
      log:
        description: What has been said.
        schema: {$ref: "#/$defs/Log"}
    methods:
      say:
        description: Adds a line to the log.
        args:
          - {name: line, schema: {$ref: "#/$defs/Line"}}

$defs:
  Notice:
    type: string

  Log:
    type: object
    properties:
      lines: {type: array, items: {$ref: "#/$defs/Line"}}
    required: [lines]
    additionalProperties: false

  Line:
    type: object
    properties:
      from: {type: string, minLength: 1}
      text: {type: string}
    required: [from, text]
    additionalProperties: false
