$schema: https://json-schema.org/draft/2020-12/schema
title: Pi protocol 1
description: >-
  The messages of the Pi agent protocol, version 1, in which commands, results and
  transcripts are fully typed. Framing and CBOR are those of version 8.

$defs:
  ClientMessage:
    description: A message from a client to a server.
    oneOf:
      - $ref: "#/$defs/ClientHello"
      - $ref: "#/$defs/Request"

  ServerMessage:
    description: A message from a server to a client.
    oneOf:
      - $ref: "#/$defs/ServerHello"
      - $ref: "#/$defs/HelloError"
      - $ref: "#/$defs/Response"
      - $ref: "#/$defs/EventMessage"

  ClientHello:
    description: The first message of a connection.
    type: object
    properties:
      type: {const: hello}
      version: {type: integer, minimum: 0}
    required: [type, version]
    additionalProperties: false

  Request:
    description: A command, which gets exactly one Response.
    type: object
    properties:
      type: {const: request}
      id: {type: string, minLength: 1}
      request: {$ref: "#/$defs/Command"}
    required: [type, id, request]
    additionalProperties: false

  ServerHello:
    description: The server's acceptance of a ClientHello.
    type: object
    properties:
      type: {const: hello}
      version: {$ref: "#/$defs/Version"}
      connectionId: {type: string, minLength: 1}
      snapshot: {$ref: "#/$defs/ServerSnapshot"}
    required: [type, version, connectionId, snapshot]
    additionalProperties: false

  HelloError:
    description: The last message of a connection that the server refuses.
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
      id: {type: string, minLength: 1}
      ok: {const: true}
      result: {$ref: "#/$defs/Result"}
    required: [type, id, ok, result]
    additionalProperties: false

  ResponseError:
    description: The answer to a Request that failed.
    type: object
    properties:
      type: {const: response}
      id: {type: string, minLength: 1}
      ok: {const: false}
      error: {$ref: "#/$defs/Error"}
    required: [type, id, ok, error]
    additionalProperties: false

  EventMessage:
    description: The envelope of an Event.
    type: object
    properties:
      type: {const: event}
      event: {$ref: "#/$defs/Event"}
    required: [type, event]
    additionalProperties: false

  Error:
    description: The cause of a failure.
    type: object
    properties:
      code: {$ref: "#/$defs/ErrorCode"}
      message: {type: string}
      details: {}
    required: [code, message]
    additionalProperties: false

  ErrorCode:
    description: The class of an Error.
    enum: [version, busy, session_locked, not_found, invalid_request, not_implemented, internal_error]

  Command:
    description: The thing that a Request asks for.
    oneOf:
      - $ref: "#/$defs/ListCommand"
      - $ref: "#/$defs/CreateCommand"
      - $ref: "#/$defs/AttachCommand"
      - $ref: "#/$defs/DetachCommand"
      - $ref: "#/$defs/PromptCommand"
      - $ref: "#/$defs/SteerCommand"
      - $ref: "#/$defs/AbortCommand"
      - $ref: "#/$defs/SetModelCommand"
      - $ref: "#/$defs/SetThinkingCommand"

  ListCommand:
    description: A command to list the sessions.
    type: object
    properties:
      command: {const: list}
    required: [command]
    additionalProperties: false

  CreateCommand:
    description: A command to start a session.
    type: object
    properties:
      command: {const: create}
      cwd: {type: string, minLength: 1}
      name: {type: string}
      model: {$ref: "#/$defs/ModelRef"}
      thinkingLevel: {$ref: "#/$defs/ThinkingLevel"}
    required: [command]
    additionalProperties: false

  AttachCommand:
    description: A command to follow a session.
    type: object
    properties:
      command: {const: attach}
      sessionId: {type: string, minLength: 1}
    required: [command, sessionId]
    additionalProperties: false

  DetachCommand:
    description: A command to stop following a session.
    type: object
    properties:
      command: {const: detach}
      sessionId: {type: string, minLength: 1}
    required: [command, sessionId]
    additionalProperties: false

  PromptCommand:
    description: A command to start a turn.
    type: object
    properties:
      command: {const: prompt}
      sessionId: {type: string, minLength: 1}
      text: {type: string}
    required: [command, sessionId, text]
    additionalProperties: false

  SteerCommand:
    description: A command to add text to the running turn.
    type: object
    properties:
      command: {const: steer}
      sessionId: {type: string, minLength: 1}
      text: {type: string}
    required: [command, sessionId, text]
    additionalProperties: false

  AbortCommand:
    description: A command to stop the running turn.
    type: object
    properties:
      command: {const: abort}
      sessionId: {type: string, minLength: 1}
    required: [command, sessionId]
    additionalProperties: false

  SetModelCommand:
    description: A command to change a session's model.
    type: object
    properties:
      command: {const: set_model}
      sessionId: {type: string, minLength: 1}
      model: {$ref: "#/$defs/ModelRef"}
    required: [command, sessionId, model]
    additionalProperties: false

  SetThinkingCommand:
    description: A command to change a session's thinking level.
    type: object
    properties:
      command: {const: set_thinking}
      sessionId: {type: string, minLength: 1}
      thinkingLevel: {$ref: "#/$defs/ThinkingLevel"}
    required: [command, sessionId, thinkingLevel]
    additionalProperties: false

  Result:
    description: The outcome of a Command that succeeded.
    oneOf:
      - $ref: "#/$defs/ListResult"
      - $ref: "#/$defs/CreateResult"
      - $ref: "#/$defs/AttachResult"
      - $ref: "#/$defs/DetachResult"
      - $ref: "#/$defs/PromptResult"
      - $ref: "#/$defs/SteerResult"
      - $ref: "#/$defs/AbortResult"
      - $ref: "#/$defs/SetModelResult"
      - $ref: "#/$defs/SetThinkingResult"

  ListResult:
    description: The outcome of a ListCommand.
    type: object
    properties:
      command: {const: list}
      sessions: {type: array, items: {$ref: "#/$defs/SessionSummary"}}
    required: [command, sessions]
    additionalProperties: false

  CreateResult:
    description: The outcome of a CreateCommand.
    type: object
    properties:
      command: {const: create}
      session: {$ref: "#/$defs/SessionSnapshot"}
    required: [command, session]
    additionalProperties: false

  AttachResult:
    description: The outcome of an AttachCommand.
    type: object
    properties:
      command: {const: attach}
      session: {$ref: "#/$defs/SessionSnapshot"}
    required: [command, session]
    additionalProperties: false

  DetachResult:
    description: The outcome of a DetachCommand.
    type: object
    properties:
      command: {const: detach}
      sessionId: {type: string, minLength: 1}
    required: [command, sessionId]
    additionalProperties: false

  PromptResult:
    description: The outcome of a PromptCommand.
    type: object
    properties:
      command: {const: prompt}
      session: {$ref: "#/$defs/SessionSnapshot"}
    required: [command, session]
    additionalProperties: false

  SteerResult:
    description: The outcome of a SteerCommand.
    type: object
    properties:
      command: {const: steer}
      session: {$ref: "#/$defs/SessionSnapshot"}
    required: [command, session]
    additionalProperties: false

  AbortResult:
    description: The outcome of an AbortCommand.
    type: object
    properties:
      command: {const: abort}
      session: {$ref: "#/$defs/SessionSnapshot"}
    required: [command, session]
    additionalProperties: false

  SetModelResult:
    description: The outcome of a SetModelCommand.
    type: object
    properties:
      command: {const: set_model}
      session: {$ref: "#/$defs/SessionSnapshot"}
    required: [command, session]
    additionalProperties: false

  SetThinkingResult:
    description: The outcome of a SetThinkingCommand.
    type: object
    properties:
      command: {const: set_thinking}
      session: {$ref: "#/$defs/SessionSnapshot"}
    required: [command, session]
    additionalProperties: false

  Event:
    description: A change that the server reports unasked.
    oneOf:
      - $ref: "#/$defs/ServerSnapshotEvent"
      - $ref: "#/$defs/SessionSnapshotEvent"
      - $ref: "#/$defs/SessionProgressEvent"
      - $ref: "#/$defs/SessionRemovedEvent"

  ServerSnapshotEvent:
    description: A new state of the server.
    type: object
    properties:
      type: {const: server_snapshot}
      snapshot: {$ref: "#/$defs/ServerSnapshot"}
    required: [type, snapshot]
    additionalProperties: false

  SessionSnapshotEvent:
    description: A new state of a session.
    type: object
    properties:
      type: {const: session_snapshot}
      snapshot: {$ref: "#/$defs/SessionSnapshot"}
    required: [type, snapshot]
    additionalProperties: false

  SessionProgressEvent:
    description: A step of a session's running turn.
    type: object
    properties:
      type: {const: session_progress}
      sessionId: {type: string, minLength: 1}
      progress: {$ref: "#/$defs/Progress"}
    required: [type, sessionId, progress]
    additionalProperties: false

  SessionRemovedEvent:
    description: The end of a session.
    type: object
    properties:
      type: {const: session_removed}
      sessionId: {type: string, minLength: 1}
    required: [type, sessionId]
    additionalProperties: false

  Progress:
    description: A change to a transcript between two snapshots.
    oneOf:
      - $ref: "#/$defs/ItemStarted"
      - $ref: "#/$defs/AssistantDelta"
      - $ref: "#/$defs/ItemUpdated"
      - $ref: "#/$defs/ItemFinished"

  ItemStarted:
    description: The first state of a new item.
    type: object
    properties:
      type: {const: item_started}
      item: {$ref: "#/$defs/TranscriptItem"}
    required: [type, item]
    additionalProperties: false

  AssistantDelta:
    description: A piece of text to append to a part of an assistant's item.
    type: object
    properties:
      type: {const: assistant_delta}
      messageId: {type: string, minLength: 1}
      contentIndex: {type: integer, minimum: 0}
      kind: {$ref: "#/$defs/DeltaKind"}
      delta: {type: string}
    required: [type, messageId, contentIndex, kind, delta]
    additionalProperties: false

  DeltaKind:
    description: The sort of content that an AssistantDelta adds to.
    enum: [text, thinking, toolCall]

  ItemUpdated:
    description: A later state of an item.
    type: object
    properties:
      type: {const: item_updated}
      item: {$ref: "#/$defs/ChangingItem"}
    required: [type, item]
    additionalProperties: false

  ItemFinished:
    description: The last state of an item.
    type: object
    properties:
      type: {const: item_finished}
      item: {$ref: "#/$defs/FinishedItem"}
    required: [type, item]
    additionalProperties: false

  ServerSnapshot:
    description: The state of a server.
    type: object
    properties:
      serverId: {type: string, minLength: 1}
      protocolVersion: {$ref: "#/$defs/Version"}
      revision: {type: integer, minimum: 0}
      sessions: {type: array, items: {$ref: "#/$defs/SessionSummary"}}
      models: {type: array, items: {$ref: "#/$defs/Model"}}
    required: [serverId, protocolVersion, revision, sessions, models]
    additionalProperties: false

  SessionSummary:
    description: An entry in the list of sessions.
    type: object
    properties:
      id: {type: string, minLength: 1}
      createdAt: {$ref: "#/$defs/Timestamp"}
      updatedAt: {$ref: "#/$defs/Timestamp"}
      parentSessionId: {type: string, minLength: 1}
      sessionName: {type: string}
      cwd: {type: string, minLength: 1}
    required: [id, createdAt]
    additionalProperties: false

  SessionSnapshot:
    description: The whole state of a session.
    type: object
    properties:
      id: {type: string, minLength: 1}
      name: {type: string}
      cwd: {type: string, minLength: 1}
      createdAt: {$ref: "#/$defs/Timestamp"}
      updatedAt: {$ref: "#/$defs/Timestamp"}
      phase: {$ref: "#/$defs/Phase"}
      model: {$ref: "#/$defs/ModelRef"}
      thinkingLevel: {$ref: "#/$defs/ThinkingLevel"}
      attached: {type: boolean}
      locked: {type: boolean}
      revision: {type: integer, minimum: 0}
      transcript: {type: array, items: {$ref: "#/$defs/TranscriptItem"}}
      queuedSteer: {type: array, items: {$ref: "#/$defs/UserItem"}}
      queuedSteerCount: {type: integer, minimum: 0}
    required: [id, cwd, createdAt, updatedAt, phase, model, thinkingLevel, attached, locked, revision, transcript, queuedSteer, queuedSteerCount]
    additionalProperties: false

  Phase:
    description: The activity of a session.
    enum: [idle, turn, compaction, branch_summary, retry]

  TranscriptItem:
    description: An entry of a transcript.
    oneOf:
      - $ref: "#/$defs/UserItem"
      - $ref: "#/$defs/AssistantItem"
      - $ref: "#/$defs/ToolItem"

  ChangingItem:
    description: An item that may change after it has started.
    oneOf:
      - $ref: "#/$defs/AssistantItem"
      - $ref: "#/$defs/ToolItem"

  FinishedItem:
    description: An item that will change no more.
    oneOf:
      - $ref: "#/$defs/AssistantComplete"
      - $ref: "#/$defs/AssistantError"
      - $ref: "#/$defs/AssistantAborted"
      - $ref: "#/$defs/ToolComplete"
      - $ref: "#/$defs/ToolError"

  UserItem:
    description: A message from the user.
    type: object
    properties:
      id: {type: string, minLength: 1}
      role: {const: user}
      content: {type: array, items: {$ref: "#/$defs/Content"}}
      timestamp: {$ref: "#/$defs/Timestamp"}
    required: [id, role, content, timestamp]
    additionalProperties: false

  AssistantItem:
    description: A message from the model.
    oneOf:
      - $ref: "#/$defs/AssistantStreaming"
      - $ref: "#/$defs/AssistantComplete"
      - $ref: "#/$defs/AssistantError"
      - $ref: "#/$defs/AssistantAborted"

  AssistantStreaming:
    description: A message that the model is still writing.
    type: object
    properties:
      id: {type: string, minLength: 1}
      role: {const: assistant}
      content: {type: array, items: {$ref: "#/$defs/AssistantContent"}}
      model: {$ref: "#/$defs/ModelRef"}
      responseModel: {type: string, minLength: 1}
      usage: {$ref: "#/$defs/Usage"}
      timestamp: {$ref: "#/$defs/Timestamp"}
      status: {const: streaming}
    required: [id, role, content, model, timestamp, status]
    additionalProperties: false

  AssistantComplete:
    description: A message that the model has finished.
    type: object
    properties:
      id: {type: string, minLength: 1}
      role: {const: assistant}
      content: {type: array, items: {$ref: "#/$defs/AssistantContent"}}
      model: {$ref: "#/$defs/ModelRef"}
      responseModel: {type: string, minLength: 1}
      usage: {$ref: "#/$defs/Usage"}
      timestamp: {$ref: "#/$defs/Timestamp"}
      status: {const: complete}
      stopReason: {$ref: "#/$defs/StopReason"}
    required: [id, role, content, model, timestamp, status, stopReason]
    additionalProperties: false

  AssistantError:
    description: A message that ended in a failure.
    type: object
    properties:
      id: {type: string, minLength: 1}
      role: {const: assistant}
      content: {type: array, items: {$ref: "#/$defs/AssistantContent"}}
      model: {$ref: "#/$defs/ModelRef"}
      responseModel: {type: string, minLength: 1}
      usage: {$ref: "#/$defs/Usage"}
      timestamp: {$ref: "#/$defs/Timestamp"}
      status: {const: error}
      stopReason: {const: error}
      errorMessage: {type: string, minLength: 1}
    required: [id, role, content, model, timestamp, status, stopReason]
    additionalProperties: false

  AssistantAborted:
    description: A message that was stopped.
    type: object
    properties:
      id: {type: string, minLength: 1}
      role: {const: assistant}
      content: {type: array, items: {$ref: "#/$defs/AssistantContent"}}
      model: {$ref: "#/$defs/ModelRef"}
      responseModel: {type: string, minLength: 1}
      usage: {$ref: "#/$defs/Usage"}
      timestamp: {$ref: "#/$defs/Timestamp"}
      status: {const: aborted}
      stopReason: {const: aborted}
      errorMessage: {type: string}
    required: [id, role, content, model, timestamp, status, stopReason]
    additionalProperties: false

  StopReason:
    description: The reason that a complete message ended.
    enum: [stop, length, toolUse]

  ToolItem:
    description: A run of a tool.
    oneOf:
      - $ref: "#/$defs/ToolRunning"
      - $ref: "#/$defs/ToolComplete"
      - $ref: "#/$defs/ToolError"

  ToolRunning:
    description: A run that has not ended.
    type: object
    properties:
      id: {type: string, minLength: 1}
      role: {const: tool}
      toolCallId: {type: string, minLength: 1}
      toolName: {type: string, minLength: 1}
      input: {}
      content: {type: array, items: {$ref: "#/$defs/Content"}}
      details: {}
      usage: {$ref: "#/$defs/Usage"}
      timestamp: {$ref: "#/$defs/Timestamp"}
      status: {const: running}
      isError: {const: false}
    required: [id, role, toolCallId, toolName, input, content, timestamp, status, isError]
    additionalProperties: false

  ToolComplete:
    description: A run that succeeded.
    type: object
    properties:
      id: {type: string, minLength: 1}
      role: {const: tool}
      toolCallId: {type: string, minLength: 1}
      toolName: {type: string, minLength: 1}
      input: {}
      content: {type: array, items: {$ref: "#/$defs/Content"}}
      details: {}
      usage: {$ref: "#/$defs/Usage"}
      timestamp: {$ref: "#/$defs/Timestamp"}
      status: {const: complete}
      isError: {const: false}
    required: [id, role, toolCallId, toolName, input, content, timestamp, status, isError]
    additionalProperties: false

  ToolError:
    description: A run that failed.
    type: object
    properties:
      id: {type: string, minLength: 1}
      role: {const: tool}
      toolCallId: {type: string, minLength: 1}
      toolName: {type: string, minLength: 1}
      input: {}
      content: {type: array, items: {$ref: "#/$defs/Content"}}
      details: {}
      usage: {$ref: "#/$defs/Usage"}
      timestamp: {$ref: "#/$defs/Timestamp"}
      status: {const: error}
      isError: {const: true}
    required: [id, role, toolCallId, toolName, input, content, timestamp, status, isError]
    additionalProperties: false

  Content:
    description: A part of a user's message or a tool's output.
    oneOf:
      - $ref: "#/$defs/TextContent"
      - $ref: "#/$defs/ImageContent"

  AssistantContent:
    description: A part of the model's message.
    oneOf:
      - $ref: "#/$defs/TextContent"
      - $ref: "#/$defs/ThinkingContent"
      - $ref: "#/$defs/ToolCallContent"

  TextContent:
    description: A piece of plain text.
    type: object
    properties:
      type: {const: text}
      text: {type: string}
    required: [type, text]
    additionalProperties: false

  ImageContent:
    description: An image, with its data in base64.
    type: object
    properties:
      type: {const: image}
      data: {type: string}
      mimeType: {type: string, minLength: 1}
    required: [type, data, mimeType]
    additionalProperties: false

  ThinkingContent:
    description: The model's reasoning.
    type: object
    properties:
      type: {const: thinking}
      thinking: {type: string}
      redacted: {type: boolean}
    required: [type, thinking]
    additionalProperties: false

  ToolCallContent:
    description: The model's wish to run a tool.
    type: object
    properties:
      type: {const: toolCall}
      toolCallId: {type: string, minLength: 1}
      toolName: {type: string, minLength: 1}
      input: {}
    required: [type, toolCallId, toolName, input]
    additionalProperties: false

  Usage:
    description: The tokens that an item took.
    type: object
    properties:
      input: {type: integer, minimum: 0}
      output: {type: integer, minimum: 0}
      cacheRead: {type: integer, minimum: 0}
      cacheWrite: {type: integer, minimum: 0}
      reasoning: {type: integer, minimum: 0}
      totalTokens: {type: integer, minimum: 0}
      cost: {$ref: "#/$defs/UsageCost"}
    required: [input, output, cacheRead, cacheWrite, totalTokens, cost]
    additionalProperties: false

  UsageCost:
    description: The cost of the tokens in a Usage.
    type: object
    properties:
      input: {type: number, minimum: 0}
      output: {type: number, minimum: 0}
      cacheRead: {type: number, minimum: 0}
      cacheWrite: {type: number, minimum: 0}
      total: {type: number, minimum: 0}
    required: [input, output, cacheRead, cacheWrite, total]
    additionalProperties: false

  ModelRef:
    description: The name of a model.
    type: object
    properties:
      provider: {type: string, minLength: 1}
      id: {type: string, minLength: 1}
    required: [provider, id]
    additionalProperties: false

  Model:
    description: A model that the server offers.
    type: object
    properties:
      provider: {type: string, minLength: 1}
      id: {type: string, minLength: 1}
      name: {type: string, minLength: 1}
      api: {type: string, minLength: 1}
      reasoning: {type: boolean}
      input: {type: array, items: {$ref: "#/$defs/InputKind"}}
      contextWindow: {type: integer, minimum: 1}
      maxTokens: {type: integer, minimum: 1}
      cost: {$ref: "#/$defs/ModelCost"}
      supportedThinkingLevels: {type: array, items: {$ref: "#/$defs/ThinkingLevel"}, minItems: 1}
      authenticated: {type: boolean}
    required: [provider, id, name, api, reasoning, input, contextWindow, maxTokens, cost, supportedThinkingLevels, authenticated]
    additionalProperties: false

  ModelCost:
    description: The prices of a model's tokens.
    type: object
    properties:
      input: {type: number, minimum: 0}
      output: {type: number, minimum: 0}
      cacheRead: {type: number, minimum: 0}
      cacheWrite: {type: number, minimum: 0}
    required: [input, output, cacheRead, cacheWrite]
    additionalProperties: false

  InputKind:
    description: A sort of content that a model reads.
    enum: [text, image]

  ThinkingLevel:
    description: The effort that a model spends on reasoning.
    enum: ["off", minimal, low, medium, high, xhigh, max]

  Timestamp:
    description: A time in Unix milliseconds.
    type: integer
    minimum: 0

  Version:
    description: The protocol version that these messages belong to.
    const: 1
