$schema: https://json-schema.org/draft/2020-12/schema
title: a tool server
description: JSON-RPC messages in the manner of the Model Context Protocol.

$defs:
  Request:
    description: A Request is what a client asks of the server.
    type: object
    properties:
      jsonrpc: {const: "2.0"}
      id: {$ref: "#/$defs/ID"}
    required: [jsonrpc, id, method]
    oneOf:
      - x-go-name: ListTools
        properties:
          method: {const: tools/list}
      - x-go-name: CallTool
        properties:
          method: {const: tools/call}
          params: {$ref: "#/$defs/Call"}
        required: [params]

  ID:
    description: An ID pairs a Response with its Request.
    type: [string, integer]

  Call:
    description: A Call is a tool's name with the arguments that it takes.
    type: object
    required: [name, arguments]
    oneOf:
      - properties:
          name: {const: sum}
          arguments:
            type: object
            properties:
              numbers: {type: array, items: {type: number}, minItems: 1}
            required: [numbers]
            additionalProperties: false
      - properties:
          name: {const: link}
          arguments:
            type: object
            properties:
              path: {type: string, pattern: "^[a-z]+(/[a-z]+)*$"}
            required: [path]
            additionalProperties: false

  Response:
    description: A Response is the server's answer.
    type: object
    properties:
      jsonrpc: {const: "2.0"}
      id: {$ref: "#/$defs/ID"}
      result: {$ref: "#/$defs/Result"}
    required: [jsonrpc, id, result]

  Result:
    description: A Result is the answer to one of the methods.
    oneOf:
      - x-go-name: ToolList
        type: object
        properties:
          tools: {type: array, items: {type: string}}
        required: [tools]
        additionalProperties: false
      - x-go-name: ToolOutput
        type: object
        properties:
          content: {type: array, items: {$ref: "#/$defs/Content"}}
        required: [content]
        additionalProperties: false

  Content:
    description: Content is one piece of a tool's output.
    type: object
    oneOf:
      - properties: {type: {const: text}, text: {type: string}}
        required: [type, text]
      - properties: {type: {const: resource_link}, uri: {type: string}}
        required: [type, uri]
