$schema: https://json-schema.org/draft/2020-12/schema
title: Event
description: An Event is something that happened in a chat room.
oneOf:
  - $ref: "#/$defs/Joined"
  - $ref: "#/$defs/Said"

$defs:
  Nick:
    description: A Nick is the name that a person goes by.
    type: string
    pattern: "^[a-z][a-z0-9_]{1,15}$"

  Joined:
    description: Joined says that someone came in.
    type: object
    properties:
      type: {const: joined}
      nick: {$ref: "#/$defs/Nick"}
    required: [type, nick]
    additionalProperties: false

  Said:
    description: Said is a line of talk.
    type: object
    properties:
      type: {const: said}
      nick: {$ref: "#/$defs/Nick"}
      text: {type: string, minLength: 1, maxLength: 500}
      to: {$ref: "#/$defs/Nick", description: To is whom the line is meant for.}
    required: [type, nick, text]
    additionalProperties: false
