$schema: https://json-schema.org/draft/2020-12/schema
title: Pi protocol 8
description: >-
  The envelopes of the Pi agent protocol, version 8. Each travels as one frame of
  strict CBOR, with its keys in the order they are declared in.

$defs:
  ClientMessage:
    description: A message from a client to a server.
    oneOf:
      - $ref: "#/$defs/ClientHello"
      - $ref: "#/$defs/Request"
      - $ref: "#/$defs/Cancel"

  ServerMessage:
    description: A message from a server to a client.
    oneOf:
      - $ref: "#/$defs/ServerHello"
      - $ref: "#/$defs/HelloError"
      - $ref: "#/$defs/Response"
      - $ref: "#/$defs/ServiceUpdate"
      - $ref: "#/$defs/Attachment"

  ClientHello:
    description: The first message of a connection.
    type: object
    properties:
      type: {const: hello}
      version:
        description: The protocol version that the client speaks. The server judges it.
        type: integer
        minimum: 0
    required: [type, version]
    additionalProperties: false

  Request:
    description: A call, which gets exactly one Response.
    type: object
    properties:
      type: {const: request}
      id:
        description: Unique among the connection's active requests.
        type: string
        minLength: 1
      target: {$ref: "#/$defs/Target"}
      call:
        description: The service call, which the envelope layer does not read.
    required: [type, id, target, call]
    additionalProperties: false

  Cancel:
    description: A wish to stop the active Request that has the same id and target.
    type: object
    properties:
      type: {const: cancel}
      id: {type: string, minLength: 1}
      target: {$ref: "#/$defs/Target"}
    required: [type, id, target]
    additionalProperties: false

  ServerHello:
    description: The server's acceptance of a ClientHello.
    type: object
    properties:
      type: {const: hello}
      version: {$ref: "#/$defs/Version"}
      serverId: {$ref: "#/$defs/ServerId"}
    required: [type, version, serverId]
    additionalProperties: false

  HelloError:
    description: The last message of a connection that the server refuses or gives up on.
    type: object
    properties:
      type: {const: hello_error}
      error: {$ref: "#/$defs/Error"}
    required: [type, error]
    additionalProperties: false

  Response:
    description: The answer to a Request.
    oneOf:
      - $ref: "#/$defs/ResponseOk"
      - $ref: "#/$defs/ResponseError"

  ResponseOk:
    description: The answer to a Request that succeeded.
    type: object
    properties:
      type: {const: response}
      id:
        description: The id of the Request.
        type: string
        minLength: 1
      ok: {const: true}
      result:
        description: Absent for a void call, which differs from null.
    required: [type, id, ok]
    additionalProperties: false

  ResponseError:
    description: The answer to a Request that failed.
    type: object
    properties:
      type: {const: response}
      id:
        description: The id of the Request.
        type: string
        minLength: 1
      ok: {const: false}
      error: {$ref: "#/$defs/Error"}
    required: [type, id, ok, error]
    additionalProperties: false

  ServiceUpdate:
    description: A change that a subscription is told of.
    type: object
    properties:
      type: {const: service_update}
      subscriptionId:
        description: The id that the client chose when it subscribed.
        type: string
        minLength: 1
      update:
        description: The change, which the envelope layer does not read.
    required: [type, subscriptionId, update]
    additionalProperties: false

  Attachment:
    description: A change of the session that the connection is attached to.
    type: object
    properties:
      type: {const: attachment}
      attachment:
        description: The route for session calls from now on, or null for none.
        oneOf:
          - $ref: "#/$defs/SessionTarget"
          - type: "null"
    required: [type, attachment]
    additionalProperties: false

  Target:
    description: The route of a Request.
    oneOf:
      - $ref: "#/$defs/ServerTarget"
      - $ref: "#/$defs/SessionTarget"

  ServerTarget:
    description: The route to a server's own services.
    type: object
    properties:
      serverId: {$ref: "#/$defs/ServerId"}
    required: [serverId]
    additionalProperties: false

  SessionTarget:
    description: The route to the services of an attached session.
    type: object
    properties:
      serverId: {$ref: "#/$defs/ServerId"}
      sessionId: {type: string, minLength: 1}
      attachmentId:
        description: New for each attachment, so that a stale route is refused.
        type: string
        minLength: 1
    required: [serverId, sessionId, attachmentId]
    additionalProperties: false

  Error:
    description: The cause of a failure.
    type: object
    properties:
      code:
        description: For programs. The set of codes is open.
        type: string
        minLength: 1
      message:
        description: For people.
        type: string
    required: [code, message]
    additionalProperties: false

  ServerId:
    description: The identity of a server, a lowercase UUID of version 4.
    type: string
    pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$

  Version:
    description: The protocol version that these messages belong to.
    const: 8
