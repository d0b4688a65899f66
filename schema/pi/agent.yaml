$schema: https://json-schema.org/draft/2020-12/schema
title: The Pi coding agent
description: >-
  The services of the Pi coding agent 0.85.0. Its objects may have more keys than are
  declared, and its unions more variants, so both are open. Times are Unix milliseconds.

x-services:
  pi.session-directory:
    x-go-name: SessionDirectory
    description: A server service that lists the sessions.
    states:
      state:
        description: The sessions, sorted by id.
        schema: {$ref: "#/$defs/Directory"}

  pi.session-management:
    x-go-name: SessionManagement
    description: A server service that makes, attaches and removes sessions.
    methods:
      create:
        description: Makes a session. An id that is taken fails with internal_error.
        args:
          - {name: options, schema: {$ref: "#/$defs/CreateOptions"}}
        result: {$ref: "#/$defs/SessionSummary"}
      attach:
        description: Attaches the connection to a session. The route arrives before the answer.
        args:
          - {name: sessionId, schema: {type: string}}
      detach:
        description: Ends the attachment once its calls have finished, so abort a running prompt first.
      remove:
        description: Deletes a session.
        args:
          - {name: sessionId, schema: {type: string}}

  pi.presentation-plugins:
    x-go-name: PresentationPlugins
    description: A server service that builds the plugins of a user interface.
    methods:
      prepareSession:
        description: Chooses a session's plugin packages.
        args:
          - {name: request, schema: {$ref: "#/$defs/PrepareRequest"}}
        result: {$ref: "#/$defs/PresentationBundles"}
      reload:
        description: Builds the plugins again. It needs prepareSession first.
        result: {$ref: "#/$defs/PresentationBundles"}

  pi.agent-controller:
    x-go-name: AgentController
    description: A session service that starts and stops the agent's work.
    methods:
      prompt:
        description: Starts a run and answers when it ends. Cancelling the call does not stop the run; requestAbort does.
        args:
          - {name: prompt, schema: {$ref: "#/$defs/Prompt"}}
        result: {$ref: "#/$defs/OperationResult"}
      steer:
        description: Queues a message for the run in progress.
        args:
          - {name: prompt, schema: {$ref: "#/$defs/Prompt"}}
        result: {$ref: "#/$defs/QueueResult"}
      followUp:
        description: Queues a message for when the run would otherwise end.
        args:
          - {name: prompt, schema: {$ref: "#/$defs/Prompt"}}
        result: {$ref: "#/$defs/QueueResult"}
      nextRun:
        description: Queues a message for the next run.
        args:
          - {name: prompt, schema: {$ref: "#/$defs/Prompt"}}
        result: {$ref: "#/$defs/QueueResult"}
      cancelQueued:
        description: Takes a queued message back.
        args:
          - {name: entryId, schema: {type: string}}
        result: {$ref: "#/$defs/CancelResult"}
      requestAbort:
        description: Stops the operation whose id the transcript's Lane shows.
        args:
          - {name: operationId, schema: {type: string}}
      resume:
        description: Goes on with an operation that was suspended.
        result: {$ref: "#/$defs/OperationResult"}
      compact:
        description: Replaces older entries with a summary.
        args:
          - {name: request, schema: {$ref: "#/$defs/CompactRequest"}}
        result: {$ref: "#/$defs/OperationResult"}
      navigate:
        description: Moves the transcript's tip to another entry.
        args:
          - {name: request, schema: {$ref: "#/$defs/NavigateRequest"}}
        result: {$ref: "#/$defs/OperationResult"}

  pi.session-plugins:
    x-go-name: SessionPlugins
    description: A session service for the plugins that run beside the agent.
    methods:
      reload:
        description: Loads the plugins again.

  pi.models:
    x-go-name: Models
    description: A session service that chooses the model.
    states:
      state:
        description: The models there are, and the one in use.
        schema: {$ref: "#/$defs/ModelsState"}
    methods:
      select:
        description: Chooses a model. An unknown one fails with internal_error.
        args:
          - {name: model, schema: {$ref: "#/$defs/Model"}}
      selectThinking:
        description: Chooses a level that getThinkingLevels lists.
        args:
          - {name: level, schema: {type: string}}
      getThinkingLevels:
        description: Lists the thinking levels of the chosen model.
        result: {type: array, items: {type: string}}
      cycleThinking:
        description: Moves on to the next thinking level.
      refresh:
        description: Loads the catalog again.

  pi.transcript:
    x-go-name: Transcript
    description: A session service that shows the conversation as it happens.
    states:
      state:
        description: The conversation and its latest event. Tool calls leave gaps in it.
        schema: {$ref: "#/$defs/TranscriptState"}

$defs:
  Directory:
    description: The state of pi.session-directory.
    type: object
    properties:
      revision: {type: integer}
      sessions: {type: array, items: {$ref: "#/$defs/SessionSummary"}}
    required: [revision, sessions]

  SessionSummary:
    description: One session.
    type: object
    properties:
      serverId: {type: string}
      sessionId: {type: string}
      createdAt: {type: integer}
    required: [serverId, sessionId, createdAt]

  CreateOptions:
    description: How to make a session.
    type: object
    properties:
      id: {description: "The server picks one where this is absent.", type: string}

  PrepareRequest:
    description: The plugin packages for a session.
    type: object
    properties:
      sessionId: {type: string}
      packagePaths: {type: [array, "null"], items: {type: string}}
    required: [sessionId, packagePaths]

  PresentationBundles:
    description: The built plugins.
    type: object
    properties:
      presentationFacetBundles: {type: array, items: {}}
    required: [presentationFacetBundles]

  Prompt:
    description: What the user says.
    type: object
    properties:
      message: {type: string}
      images: {type: [array, "null"], items: {$ref: "#/$defs/ImageBlock"}}
    required: [message, images]

  OperationResult:
    description: How an operation ended. A refusal and a model's failure both have an error; an abort has none.
    type: object
    properties:
      accepted: {type: boolean}
      operationId: {type: [string, "null"]}
      error: {anyOf: [{$ref: "#/$defs/Failure"}, {type: "null"}]}
    required: [accepted, operationId, error]

  QueueResult:
    description: Whether a message was queued.
    type: object
    properties:
      accepted: {type: boolean}
      entryId: {type: [string, "null"]}
      error: {anyOf: [{$ref: "#/$defs/Failure"}, {type: "null"}]}
    required: [accepted, entryId, error]

  CancelResult:
    description: What became of a queued message.
    type: object
    properties:
      outcome: {description: "Such as cancelled, not_found or already_consumed.", type: string}
    required: [outcome]

  Failure:
    description: Why the agent refused or failed.
    type: object
    properties:
      code: {description: "Such as lane_busy, invalid_message, nothing_to_resume or assistant_error.", type: string}
      message: {type: string}
    required: [code, message]

  CompactRequest:
    description: How to summarize.
    type: object
    properties:
      customInstructions: {type: [string, "null"]}
    required: [customInstructions]

  NavigateRequest:
    description: Where to move, and whether to summarize what is left behind.
    type: object
    properties:
      targetId: {type: [string, "null"]}
      summarize: {type: boolean}
      label: {type: [string, "null"]}
      customInstructions: {type: [string, "null"]}
    required: [targetId, summarize, label, customInstructions]

  Model:
    description: The name of a model.
    type: object
    properties:
      provider: {type: string}
      modelId: {type: string}
    required: [provider, modelId]

  ModelsState:
    description: The state of pi.models.
    type: object
    properties:
      catalog: {$ref: "#/$defs/ModelCatalog"}
      configuration: {$ref: "#/$defs/ModelConfiguration"}
      refresh: {$ref: "#/$defs/RefreshStatus"}
    required: [catalog, configuration, refresh]

  ModelCatalog:
    description: The models that can be chosen.
    type: object
    properties:
      revision: {type: integer}
      availableModels: {type: array, items: {$ref: "#/$defs/ModelSummary"}}
    required: [revision, availableModels]

  ModelSummary:
    description: One model of the catalog.
    type: object
    properties:
      provider: {type: string}
      modelId: {type: string}
      name: {type: string}
      reasoning: {type: boolean}
    required: [provider, modelId, name, reasoning]

  ModelConfiguration:
    description: What is chosen.
    type: object
    properties:
      model: {anyOf: [{$ref: "#/$defs/Model"}, {type: "null"}]}
      thinkingLevel: {type: string}
    required: [model, thinkingLevel]

  RefreshStatus:
    description: How the last refresh went.
    type: object
    properties:
      status: {description: "Such as idle, refreshing, done or warning.", type: string}
      errors: {description: "Comes with the status warning.", type: object}
    required: [status]

  TranscriptState:
    description: The state of pi.transcript.
    type: object
    properties:
      snapshot: {anyOf: [{$ref: "#/$defs/Lane"}, {type: "null"}]}
      event: {description: "Only the latest. The one in a subscription's first value is old.", anyOf: [{$ref: "#/$defs/Event"}, {type: "null"}]}
    required: [snapshot, event]

  Lane:
    description: A conversation.
    type: object
    properties:
      lane: {type: string}
      transcript: {type: array, items: {$ref: "#/$defs/Entry"}}
      tipId: {type: [string, "null"]}
      faulted: {type: boolean}
      configuration: {$ref: "#/$defs/LaneConfiguration"}
      stats: {$ref: "#/$defs/LaneStats"}
      queues: {type: array, items: {$ref: "#/$defs/Queued"}}
      operation: {anyOf: [{$ref: "#/$defs/Operation"}, {type: "null"}]}
      lastResult: {$ref: "#/$defs/LastResult"}
    required: [lane, transcript, tipId, faulted, configuration, stats, queues, operation]

  LaneConfiguration:
    description: What a lane runs with.
    type: object
    properties:
      model: {$ref: "#/$defs/Model"}
      thinkingLevel: {type: string}
      activeToolNames: {type: array, items: {type: string}}
    required: [model, thinkingLevel, activeToolNames]

  LaneStats:
    description: A lane's totals.
    type: object
    properties:
      messageCount: {type: integer}
      usage: {$ref: "#/$defs/Usage"}
    required: [messageCount, usage]

  Queued:
    description: Something that waits for its turn.
    type: object
    properties:
      entryId: {type: string}
      kind: {type: string}
      type: {type: string}
      message: {description: "Comes with the type message.", $ref: "#/$defs/Message"}
    required: [entryId, kind, type]

  Operation:
    description: The work in progress.
    type: object
    properties:
      id: {type: string}
      kind: {type: string}
      startedAt: {type: integer}
      fromTipId: {type: [string, "null"]}
      status: {description: "Such as open or aborting.", type: string}
      streamingMessage: {$ref: "#/$defs/Message"}
      runningTools: {type: array, items: {$ref: "#/$defs/RunningTool"}}
    required: [id, kind, startedAt, fromTipId, status, runningTools]

  RunningTool:
    description: A tool call of the work in progress.
    type: object
    properties:
      status: {description: "Such as running or settled.", type: string}
      toolCallId: {type: string}
      toolName: {type: string}
      args: {}
      result: {}
      isError: {type: boolean}
    required: [status, toolCallId, toolName, args]

  LastResult:
    description: How the last operation ended.
    type: object
    properties:
      operationId: {type: string}
      kind: {type: string}
      status: {description: "Such as completed or aborted.", type: string}
      fromTipId: {type: [string, "null"]}
      tipId: {type: [string, "null"]}
      startedAt: {type: integer}
      endedAt: {type: integer}
    required: [operationId, kind, status, fromTipId, tipId, startedAt, endedAt]

  Entry:
    description: One step of a transcript.
    anyOf:
      - $ref: "#/$defs/MessageEntry"
      - $ref: "#/$defs/CompactionEntry"
      - $ref: "#/$defs/UnknownEntry"

  MessageEntry:
    description: An Entry that holds a message.
    type: object
    properties:
      id: {type: string}
      parentId: {type: [string, "null"]}
      seq: {type: integer}
      timestamp: {type: integer}
      type: {const: message}
      message: {$ref: "#/$defs/Message"}
    required: [id, parentId, seq, timestamp, type, message]

  CompactionEntry:
    description: An Entry that stands for those before it.
    type: object
    properties:
      id: {type: string}
      parentId: {type: [string, "null"]}
      seq: {type: integer}
      timestamp: {type: integer}
      type: {const: compaction}
      summary: {type: string}
      retainedTail: {type: array, items: {$ref: "#/$defs/Message"}}
      tokensBefore: {type: integer}
      details: {}
      usage: {$ref: "#/$defs/Usage"}
      fromHook: {type: boolean}
    required: [id, parentId, seq, timestamp, type, summary, retainedTail, tokensBefore, fromHook]

  UnknownEntry:
    description: An Entry of a type, or in a shape, that is not declared here.
    type: object
    properties:
      type: {type: string}
    required: [type]

  Message:
    description: What the user, the model or a tool said.
    anyOf:
      - $ref: "#/$defs/UserMessage"
      - $ref: "#/$defs/AssistantMessage"
      - $ref: "#/$defs/ToolResultMessage"
      - $ref: "#/$defs/UnknownMessage"

  UserMessage:
    description: A Message from the user.
    type: object
    properties:
      role: {const: user}
      content: {type: array, items: {$ref: "#/$defs/Block"}}
      timestamp: {type: integer}
    required: [role, content, timestamp]

  AssistantMessage:
    description: A Message from the model.
    type: object
    properties:
      role: {const: assistant}
      content: {type: array, items: {$ref: "#/$defs/Block"}}
      api: {type: string}
      provider: {type: string}
      model: {type: string}
      usage: {$ref: "#/$defs/Usage"}
      stopReason: {type: string}
      timestamp: {type: integer}
      responseId: {type: string}
      rawStopReason: {type: string}
      errorMessage: {type: string}
    required: [role, content, api, provider, model, usage, stopReason, timestamp]

  ToolResultMessage:
    description: A Message from a tool.
    type: object
    properties:
      role: {const: toolResult}
      toolCallId: {type: string}
      toolName: {type: string}
      content: {type: array, items: {$ref: "#/$defs/Block"}}
      isError: {type: boolean}
      timestamp: {type: integer}
      details: {}
    required: [role, toolCallId, toolName, content, isError, timestamp]

  UnknownMessage:
    description: A Message of a role, or in a shape, that is not declared here.
    type: object
    properties:
      role: {type: string}
    required: [role]

  Block:
    description: A part of a message.
    anyOf:
      - $ref: "#/$defs/TextBlock"
      - $ref: "#/$defs/ThinkingBlock"
      - $ref: "#/$defs/ImageBlock"
      - $ref: "#/$defs/ToolCallBlock"
      - $ref: "#/$defs/UnknownBlock"

  TextBlock:
    description: A Block of text.
    type: object
    properties:
      type: {const: text}
      text: {type: string}
    required: [type, text]

  ThinkingBlock:
    description: A Block of the model's reasoning.
    type: object
    properties:
      type: {const: thinking}
      thinking: {type: string}
    required: [type, thinking]

  ImageBlock:
    description: A Block that is a picture.
    type: object
    properties:
      type: {const: image}
      data: {description: "Base64.", type: string}
      mimeType: {type: string}
    required: [type, data, mimeType]

  ToolCallBlock:
    description: A Block that calls a tool.
    type: object
    properties:
      type: {const: toolCall}
      id: {type: string}
      name: {type: string}
      arguments: {type: object}
    required: [type, id, name, arguments]

  UnknownBlock:
    description: A Block of a type, or in a shape, that is not declared here.
    type: object
    properties:
      type: {type: string}
    required: [type]

  Usage:
    description: Counts of tokens.
    type: object
    properties:
      input: {type: integer}
      output: {type: integer}
      cacheRead: {type: integer}
      cacheWrite: {type: integer}
      reasoning: {type: integer}
      totalTokens: {type: integer}
      cost: {$ref: "#/$defs/Cost"}
    required: [input, output, cacheRead, cacheWrite, totalTokens, cost]

  Cost:
    description: What the tokens of a Usage cost.
    type: object
    properties:
      input: {type: number}
      output: {type: number}
      cacheRead: {type: number}
      cacheWrite: {type: number}
      total: {type: number}
    required: [input, output, cacheRead, cacheWrite, total]

  Event:
    description: Something that happened in a lane.
    anyOf:
      - $ref: "#/$defs/RunStartEvent"
      - $ref: "#/$defs/RunEndEvent"
      - $ref: "#/$defs/MessageStartEvent"
      - $ref: "#/$defs/MessageUpdateEvent"
      - $ref: "#/$defs/MessageEndEvent"
      - $ref: "#/$defs/ToolStartEvent"
      - $ref: "#/$defs/ToolUpdateEvent"
      - $ref: "#/$defs/ToolEndEvent"
      - $ref: "#/$defs/EntryAddedEvent"
      - $ref: "#/$defs/UsageEvent"
      - $ref: "#/$defs/QueueUpdateEvent"
      - $ref: "#/$defs/ConfigUpdateEvent"
      - $ref: "#/$defs/OperationAbortEvent"
      - $ref: "#/$defs/CompactionStartEvent"
      - $ref: "#/$defs/CompactionEndEvent"
      - $ref: "#/$defs/NavigationStartEvent"
      - $ref: "#/$defs/NavigationEndEvent"
      - $ref: "#/$defs/UnknownEvent"

  RunStartEvent:
    description: The start of a run.
    type: object
    properties:
      type: {const: run_start}
      lane: {type: string}
      runId: {type: string}
      startedAt: {type: integer}
    required: [type, lane, runId, startedAt]

  RunEndEvent:
    description: The end of a run.
    type: object
    properties:
      type: {const: run_end}
      lane: {type: string}
      runId: {type: string}
      status: {type: string}
      fromTipId: {type: [string, "null"]}
      tipId: {type: [string, "null"]}
      endedAt: {type: integer}
    required: [type, lane, runId, status, fromTipId, tipId, endedAt]

  MessageStartEvent:
    description: The start of a message.
    type: object
    properties:
      type: {const: message_start}
      lane: {type: string}
      runId: {type: string}
      message: {$ref: "#/$defs/Message"}
    required: [type, lane, message]

  MessageUpdateEvent:
    description: The news that a message has grown.
    type: object
    properties:
      type: {const: message_update}
      lane: {type: string}
      runId: {type: string}
      message: {$ref: "#/$defs/Message"}
      frame: {$ref: "#/$defs/Frame"}
    required: [type, lane, runId, message]

  MessageEndEvent:
    description: The end of a message.
    type: object
    properties:
      type: {const: message_end}
      lane: {type: string}
      runId: {type: string}
      message: {$ref: "#/$defs/Message"}
      entryId: {type: string}
    required: [type, lane, message]

  ToolStartEvent:
    description: The start of a tool's work.
    type: object
    properties:
      type: {const: tool_start}
      lane: {type: string}
      runId: {type: string}
      turnId: {type: string}
      toolCallId: {type: string}
      toolName: {type: string}
      args: {}
    required: [type, lane, runId, turnId, toolCallId, toolName, args]

  ToolUpdateEvent:
    description: The news that a tool has more output.
    type: object
    properties:
      type: {const: tool_update}
      lane: {type: string}
      runId: {type: string}
      turnId: {type: string}
      toolCallId: {type: string}
      toolName: {type: string}
      partialResult: {}
    required: [type, lane, runId, turnId, toolCallId, toolName, partialResult]

  ToolEndEvent:
    description: The end of a tool's work.
    type: object
    properties:
      type: {const: tool_end}
      lane: {type: string}
      runId: {type: string}
      turnId: {type: string}
      toolCallId: {type: string}
      toolName: {type: string}
      result: {}
      isError: {type: boolean}
      terminate: {type: boolean}
    required: [type, lane, runId, turnId, toolCallId, toolName, result, isError, terminate]

  EntryAddedEvent:
    description: The news that the transcript has a new entry.
    type: object
    properties:
      type: {const: entry_added}
      lane: {type: string}
      entry: {$ref: "#/$defs/Entry"}
    required: [type, lane, entry]

  UsageEvent:
    description: The news that tokens were used.
    type: object
    properties:
      type: {const: usage}
      lane: {type: string}
      row: {}
      totals: {$ref: "#/$defs/Usage"}
    required: [type, lane, row, totals]

  QueueUpdateEvent:
    description: The news that the queues have changed.
    type: object
    properties:
      type: {const: queue_update}
      lane: {type: string}
      queues: {type: array, items: {$ref: "#/$defs/Queued"}}
    required: [type, lane, queues]

  ConfigUpdateEvent:
    description: The news that the configuration has changed.
    type: object
    properties:
      type: {const: config_update}
      lane: {type: string}
      property: {type: string}
      previous: {}
      value: {}
    required: [type, lane, property]

  OperationAbortEvent:
    description: The news that an abort was requested.
    type: object
    properties:
      type: {const: operation_abort}
      lane: {type: string}
      operationId: {type: string}
      steer: {type: array, items: {$ref: "#/$defs/Message"}}
      followUp: {type: array, items: {$ref: "#/$defs/Message"}}
    required: [type, lane, operationId, steer, followUp]

  CompactionStartEvent:
    description: The start of a compaction.
    type: object
    properties:
      type: {const: compaction_start}
      lane: {type: string}
      runId: {type: string}
      reason: {type: string}
      startedAt: {type: integer}
    required: [type, lane, runId, reason, startedAt]

  CompactionEndEvent:
    description: The end of a compaction.
    type: object
    properties:
      type: {const: compaction_end}
      lane: {type: string}
      runId: {type: string}
      reason: {type: string}
      status: {type: string}
      entryId: {type: string}
      endedAt: {type: integer}
    required: [type, lane, runId, reason, status, endedAt]

  NavigationStartEvent:
    description: The start of a navigation.
    type: object
    properties:
      type: {const: navigation_start}
      lane: {type: string}
      runId: {type: string}
      targetId: {type: [string, "null"]}
      startedAt: {type: integer}
    required: [type, lane, runId, targetId, startedAt]

  NavigationEndEvent:
    description: The end of a navigation.
    type: object
    properties:
      type: {const: navigation_end}
      lane: {type: string}
      runId: {type: string}
      status: {type: string}
      fromTipId: {type: [string, "null"]}
      tipId: {type: [string, "null"]}
      endedAt: {type: integer}
    required: [type, lane, runId, status, fromTipId, tipId, endedAt]

  UnknownEvent:
    description: An Event of a type, or in a shape, that is not declared here.
    type: object
    properties:
      type: {type: string}
    required: [type]

  Frame:
    description: The piece by which a message grew.
    type: object
    properties:
      type: {description: "Such as text_start, text_delta, text_end or thinking_delta.", type: string}
      contentIndex: {type: integer}
      delta: {type: string}
      content: {}
    required: [type]
