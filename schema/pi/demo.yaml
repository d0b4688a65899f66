$schema: https://json-schema.org/draft/2020-12/schema
title: The services of pictl serve

x-services:
  demo.echo:
    x-go-name: Echo
    description: A server service to try calls on.
    methods:
      echo:
        description: Answers with its argument.
        args:
          - {name: value, schema: {}}
        result: {}
      wait:
        description: Ends only when it is cancelled.

  pi.session-management:
    x-go-name: SessionManagement
    description: A server service that attaches connections to sessions.
    methods:
      attach:
        description: Attaches the connection. Any id opens a session.
        args:
          - {name: id, schema: {type: string, minLength: 1}}
      detach:
        description: Ends the attachment.

  demo.notes:
    x-go-name: Notes
    description: A session service that holds one text.
    states:
      state:
        description: The text, which all attachments of the session share.
        schema: {$ref: "#/$defs/NotesState"}
    methods:
      append:
        description: Adds to the end of the text.
        args:
          - {name: text, schema: {type: string}}

$defs:
  NotesState:
    description: The state of demo.notes.
    type: object
    properties:
      text: {type: string}
    required: [text]
    additionalProperties: false
