title: the RPC mode of the Pi coding agent
description: >-
  What "pi --mode rpc" reads and writes, as of version 1.11.0. The client sends commands, which the
  agent answers, and the agent sends events and the requests of its extensions.

x-rpc:
  sides: [client, agent]
  concurrent: true
  envelope:
    kind: {key: type, response: response}
    request: {method: type, id: id, stringIds: true}
    response: {method: command, success: success, result: data}
    error: {message: /error}
  methods:
    prompt:
      description: Gives the agent a prompt. The answer comes at once, and the events of the run follow it.
      from: client
      params: {$ref: "#/$defs/PromptParams"}
      result: {$ref: "#/$defs/PromptResult"}
    steer:
      description: Queues a message that the model gets after its current turn.
      from: client
      params: {$ref: "#/$defs/QueueParams"}
      result: {$ref: "#/$defs/QueueResult"}
    follow_up:
      description: Queues a message that the model gets when it has nothing else left to do.
      from: client
      params: {$ref: "#/$defs/QueueParams"}
      result: {$ref: "#/$defs/QueueResult"}
    abort:
      description: Ends the run under way, and answers once it has settled. Queued messages stay.
      from: client
      result: null
    clear_queue:
      description: Removes the queued messages and returns them.
      from: client
      result: {$ref: "#/$defs/Queue"}
    new_session:
      description: Starts an empty session, and aborts any run.
      from: client
      params: {$ref: "#/$defs/NewSessionParams"}
      result: {$ref: "#/$defs/SessionChange"}
    get_state:
      description: Returns the settings and the condition of the session.
      from: client
      result: {$ref: "#/$defs/State"}
    set_model:
      description: Chooses the model.
      from: client
      params: {$ref: "#/$defs/SetModelParams"}
      result: {$ref: "#/$defs/Model"}
    cycle_model:
      description: Moves on to the next model. The result is null where there is no other.
      from: client
      result: {oneOf: [{$ref: "#/$defs/ModelChoice"}, {type: "null"}]}
    get_available_models:
      description: Lists the models for which there are credentials.
      from: client
      result: {$ref: "#/$defs/ModelList"}
    set_thinking_level:
      description: Chooses how much the model reasons.
      from: client
      params: {$ref: "#/$defs/ThinkingChoice"}
      result: null
    cycle_thinking_level:
      description: Moves on to the next thinking level. The result is null for a model that does not reason.
      from: client
      result: {oneOf: [{$ref: "#/$defs/ThinkingChoice"}, {type: "null"}]}
    get_available_thinking_levels:
      description: Lists the thinking levels of the current model.
      from: client
      result: {$ref: "#/$defs/ThinkingLevelList"}
    set_steering_mode:
      description: Chooses how queued steering messages are delivered.
      from: client
      params: {$ref: "#/$defs/QueueModeParams"}
      result: null
    set_follow_up_mode:
      description: Chooses how queued follow-up messages are delivered.
      from: client
      params: {$ref: "#/$defs/QueueModeParams"}
      result: null
    compact:
      description: Replaces the older part of the conversation with a summary.
      from: client
      params: {$ref: "#/$defs/CompactParams"}
      result: {$ref: "#/$defs/Compaction"}
    set_auto_compaction:
      description: Turns on or off compacting when the context is nearly full.
      from: client
      params: {$ref: "#/$defs/SwitchParams"}
      result: null
    set_auto_retry:
      description: Turns on or off repeating a request to the model that has failed.
      from: client
      params: {$ref: "#/$defs/SwitchParams"}
      result: null
    abort_retry:
      description: Gives up a retry that is waiting.
      from: client
      result: null
    bash:
      description: Runs a shell command, whose output the model sees with the next prompt.
      from: client
      params: {$ref: "#/$defs/BashParams"}
      result: {$ref: "#/$defs/BashResult"}
    abort_bash:
      description: Ends the shell command under way, which then succeeds as cancelled.
      from: client
      result: null
    get_session_stats:
      description: Counts the messages, tokens and cost of the session.
      from: client
      result: {$ref: "#/$defs/SessionStats"}
    export_html:
      description: Writes the session as a web page.
      from: client
      params: {$ref: "#/$defs/ExportParams"}
      result: {$ref: "#/$defs/ExportResult"}
    switch_session:
      description: Loads the session in another file.
      from: client
      params: {$ref: "#/$defs/SwitchSessionParams"}
      result: {$ref: "#/$defs/SessionChange"}
    fork:
      description: Starts a new session from just before an earlier message of the user.
      from: client
      params: {$ref: "#/$defs/ForkParams"}
      result: {$ref: "#/$defs/ForkResult"}
    clone:
      description: Copies the current branch into a new session.
      from: client
      result: {$ref: "#/$defs/SessionChange"}
    get_fork_messages:
      description: Lists the messages at which the session can be forked.
      from: client
      result: {$ref: "#/$defs/ForkPointList"}
    get_entries:
      description: Lists the entries of the session in the order in which they were written.
      from: client
      params: {$ref: "#/$defs/GetEntriesParams"}
      result: {$ref: "#/$defs/EntryList"}
    get_tree:
      description: Returns the entries of the session with their branches.
      from: client
      result: {$ref: "#/$defs/Tree"}
    get_last_assistant_text:
      description: Returns the text of the last answer.
      from: client
      result: {$ref: "#/$defs/LastText"}
    set_session_name:
      description: Names the session.
      from: client
      params: {$ref: "#/$defs/SessionNameParams"}
      result: null
    get_messages:
      description: Returns the conversation as the model sees it.
      from: client
      result: {$ref: "#/$defs/MessageList"}
    get_commands:
      description: Lists the commands that a prompt can start with a slash.
      from: client
      result: {$ref: "#/$defs/SlashCommandList"}
    extension_ui_response:
      description: Answers a dialog.
      from: client
      params: {$ref: "#/$defs/UIResponse"}

    extension_ui_request: {from: agent, params: {$ref: "#/$defs/UIRequest"}}
    agent_start: {from: agent, params: {$ref: "#/$defs/AgentStart"}}
    agent_end: {from: agent, params: {$ref: "#/$defs/AgentEnd"}}
    agent_settled: {from: agent, params: {$ref: "#/$defs/AgentSettled"}}
    turn_start: {from: agent, params: {$ref: "#/$defs/TurnStart"}}
    turn_end: {from: agent, params: {$ref: "#/$defs/TurnEnd"}}
    message_start: {from: agent, params: {$ref: "#/$defs/MessageStart"}}
    message_update: {from: agent, params: {$ref: "#/$defs/MessageUpdate"}}
    message_end: {from: agent, params: {$ref: "#/$defs/MessageEnd"}}
    tool_execution_start: {from: agent, params: {$ref: "#/$defs/ToolExecutionStart"}}
    tool_execution_update: {from: agent, params: {$ref: "#/$defs/ToolExecutionUpdate"}}
    tool_execution_end: {from: agent, params: {$ref: "#/$defs/ToolExecutionEnd"}}
    queue_update: {from: agent, params: {$ref: "#/$defs/QueueUpdate"}}
    entry_appended: {from: agent, params: {$ref: "#/$defs/EntryAppended"}}
    session_info_changed: {from: agent, params: {$ref: "#/$defs/SessionInfoChanged"}}
    thinking_level_changed: {from: agent, params: {$ref: "#/$defs/ThinkingLevelChanged"}}
    compaction_start: {from: agent, params: {$ref: "#/$defs/CompactionStart"}}
    compaction_end: {from: agent, params: {$ref: "#/$defs/CompactionEnd"}}
    auto_retry_start: {from: agent, params: {$ref: "#/$defs/AutoRetryStart"}}
    auto_retry_end: {from: agent, params: {$ref: "#/$defs/AutoRetryEnd"}}
    summarization_retry_scheduled: {from: agent, params: {$ref: "#/$defs/SummarizationRetryScheduled"}}
    summarization_retry_attempt_start: {from: agent, params: {$ref: "#/$defs/SummarizationRetryAttemptStart"}}
    summarization_retry_finished: {from: agent, params: {$ref: "#/$defs/SummarizationRetryFinished"}}
    bash_execution_update: {from: agent, params: {$ref: "#/$defs/BashExecutionUpdate"}}
    extension_error: {from: agent, params: {$ref: "#/$defs/ExtensionError"}}

$defs:
  # The parameters of commands. They are closed, since Pi does not check what it is sent.
  PromptParams:
    description: A prompt. During a run it needs a streamingBehavior.
    type: object
    required: [message]
    additionalProperties: false
    properties:
      message: {type: string}
      images: {type: array, items: {$ref: "#/$defs/ImageContent"}}
      streamingBehavior: {$ref: "#/$defs/StreamingBehavior"}
  StreamingBehavior:
    description: What becomes of a prompt during a run.
    type: string
    enum: [steer, followUp]
  QueueParams:
    description: A message to queue.
    type: object
    required: [message]
    additionalProperties: false
    properties:
      message: {type: string}
      images: {type: array, items: {$ref: "#/$defs/ImageContent"}}
  NewSessionParams:
    description: The file of the session that a new one descends from, if any.
    type: object
    additionalProperties: false
    properties:
      parentSession: {type: string}
  SetModelParams:
    description: A model, by its provider and its id.
    type: object
    required: [provider, modelId]
    additionalProperties: false
    properties:
      provider: {type: string}
      modelId: {type: string}
  ThinkingChoice:
    description: A thinking level that is chosen.
    type: object
    required: [level]
    additionalProperties: false
    properties:
      level: {$ref: "#/$defs/ThinkingLevel"}
  QueueModeParams:
    description: How a queue is to be delivered.
    type: object
    required: [mode]
    additionalProperties: false
    properties:
      mode: {$ref: "#/$defs/QueueMode"}
  CompactParams:
    description: What a summary should attend to.
    type: object
    additionalProperties: false
    properties:
      customInstructions: {type: string}
  SwitchParams:
    description: Whether something is turned on.
    type: object
    required: [enabled]
    additionalProperties: false
    properties:
      enabled: {type: boolean}
  BashParams:
    description: A shell command, and whether to keep its output from the model.
    type: object
    required: [command]
    additionalProperties: false
    properties:
      command: {type: string}
      excludeFromContext: {type: boolean}
  ExportParams:
    description: Where to write a web page.
    type: object
    additionalProperties: false
    properties:
      outputPath: {type: string}
  SwitchSessionParams:
    description: The file of a session.
    type: object
    required: [sessionPath]
    additionalProperties: false
    properties:
      sessionPath: {type: string}
  ForkParams:
    description: The entry of the message at which to fork.
    type: object
    required: [entryId]
    additionalProperties: false
    properties:
      entryId: {type: string}
  GetEntriesParams:
    description: The id of the last entry that is known already, if any.
    type: object
    additionalProperties: false
    properties:
      since: {type: string}
  SessionNameParams:
    description: A name for the session.
    type: object
    required: [name]
    additionalProperties: false
    properties:
      name: {type: string}

  # The results of commands.
  PromptResult:
    description: What has become of a prompt.
    type: object
    required: [disposition]
    properties:
      disposition: {$ref: "#/$defs/Disposition"}
  QueueResult:
    description: What has become of a queued message.
    type: object
    required: [disposition]
    properties:
      disposition: {$ref: "#/$defs/Disposition"}
  Disposition:
    description: Whether input has started a run, has joined the run under way, or was handled by an extension without a run.
    type: string
    enum: [started, queued, handled]
  Queue:
    description: The messages that wait for the model.
    type: object
    required: [steering, followUp]
    properties:
      steering: {type: array, items: {type: string}}
      followUp: {type: array, items: {type: string}}
  QueueMode:
    description: Whether the model gets all queued messages together.
    type: string
    enum: [all, one-at-a-time]
  SessionChange:
    description: Whether an extension has prevented a change of session.
    type: object
    required: [cancelled]
    properties:
      cancelled: {type: boolean}
  State:
    description: The settings and the condition of the session.
    type: object
    required: [thinkingLevel, isStreaming, isCompacting, steeringMode, followUpMode, sessionId, autoCompactionEnabled, messageCount, pendingMessageCount]
    properties:
      model: {$ref: "#/$defs/Model"}
      thinkingLevel: {$ref: "#/$defs/ThinkingLevel"}
      isStreaming: {type: boolean}
      isCompacting: {type: boolean}
      steeringMode: {$ref: "#/$defs/QueueMode"}
      followUpMode: {$ref: "#/$defs/QueueMode"}
      sessionFile: {type: string}
      sessionId: {type: string}
      sessionName: {type: string}
      autoCompactionEnabled: {type: boolean}
      messageCount: {type: integer}
      pendingMessageCount: {type: integer}
  ModelChoice:
    description: The model that has been moved on to.
    type: object
    required: [model, thinkingLevel, isScoped]
    properties:
      model: {$ref: "#/$defs/Model"}
      thinkingLevel: {$ref: "#/$defs/ThinkingLevel"}
      isScoped: {type: boolean}
  ModelList:
    description: Some models.
    type: object
    required: [models]
    properties:
      models: {type: array, items: {$ref: "#/$defs/Model"}}
  ThinkingLevelList:
    description: Some thinking levels.
    type: object
    required: [levels]
    properties:
      levels: {type: array, items: {$ref: "#/$defs/ThinkingLevel"}}
  Compaction:
    description: A summary, and the first entry that it does not replace.
    type: object
    required: [summary, firstKeptEntryId, tokensBefore]
    properties:
      summary: {type: string}
      firstKeptEntryId: {type: string}
      tokensBefore: {type: integer}
      estimatedTokensAfter: {type: integer}
      usage: {$ref: "#/$defs/Usage"}
      details: {}
  CompactionReason:
    description: Why a conversation is compacted.
    type: string
    enum: [manual, threshold, overflow]
  SummaryPurpose:
    description: What a summary is made for.
    type: string
    enum: [branchSummary, compaction]
  BashResult:
    description: The outcome of a shell command. One that was cancelled has no exit code.
    type: object
    required: [output, cancelled, truncated]
    properties:
      output: {type: string}
      exitCode: {type: integer}
      cancelled: {type: boolean}
      truncated: {type: boolean}
      fullOutputPath: {type: string}
      fullOutputError: {type: string}
  SessionStats:
    description: The totals of a session.
    type: object
    required: [sessionId, userMessages, assistantMessages, toolCalls, toolResults, totalMessages, tokens, cost]
    properties:
      sessionFile: {type: string}
      sessionId: {type: string}
      userMessages: {type: integer}
      assistantMessages: {type: integer}
      toolCalls: {type: integer}
      toolResults: {type: integer}
      totalMessages: {type: integer}
      tokens: {$ref: "#/$defs/TokenTotals"}
      cost: {type: number}
      contextUsage: {$ref: "#/$defs/ContextUsage"}
  TokenTotals:
    description: The tokens of a session.
    type: object
    required: [input, output, cacheRead, cacheWrite, total]
    properties:
      input: {type: integer}
      output: {type: integer}
      cacheRead: {type: integer}
      cacheWrite: {type: integer}
      total: {type: integer}
  ContextUsage:
    description: How full the context is. That is unknown just after a compaction.
    type: object
    required: [tokens, contextWindow, percent]
    properties:
      tokens: {type: [integer, "null"]}
      contextWindow: {type: integer}
      percent: {type: [number, "null"]}
  ExportResult:
    description: The file that has been written.
    type: object
    required: [path]
    properties:
      path: {type: string}
  ForkResult:
    description: The text of the message at which the session was forked, unless an extension has prevented that.
    type: object
    required: [cancelled]
    properties:
      text: {type: string}
      cancelled: {type: boolean}
  ForkPointList:
    description: The messages at which a session can be forked.
    type: object
    required: [messages]
    properties:
      messages: {type: array, items: {$ref: "#/$defs/ForkPoint"}}
  ForkPoint:
    description: A message of the user, and its entry.
    type: object
    required: [entryId, text]
    properties:
      entryId: {type: string}
      text: {type: string}
  EntryList:
    description: Some entries, and the last one of the current branch.
    type: object
    required: [entries, leafId]
    properties:
      entries: {type: array, items: {$ref: "#/$defs/Entry"}}
      leafId: {type: [string, "null"]}
  Tree:
    description: The roots of a session, and the last entry of the current branch.
    type: object
    required: [tree, leafId]
    properties:
      tree: {type: array, items: {$ref: "#/$defs/TreeNode"}}
      leafId: {type: [string, "null"]}
  TreeNode:
    description: An entry and those that follow it.
    type: object
    required: [entry, children]
    properties:
      entry: {$ref: "#/$defs/Entry"}
      children: {type: array, items: {$ref: "#/$defs/TreeNode"}}
      label: {type: string}
      labelTimestamp: {type: string}
  LastText:
    description: The text of the last answer, if there has been one.
    type: object
    properties:
      text: {type: [string, "null"]}
  MessageList:
    description: A conversation.
    type: object
    required: [messages]
    properties:
      messages: {type: array, items: {$ref: "#/$defs/Message"}}
  SlashCommandList:
    description: Some slash commands.
    type: object
    required: [commands]
    properties:
      commands: {type: array, items: {$ref: "#/$defs/SlashCommand"}}
  SlashCommand:
    description: A command that a prompt can start with a slash.
    type: object
    required: [name, source, sourceInfo]
    properties:
      name: {type: string}
      description: {type: string}
      source: {type: string, enum: [extension, prompt, skill]}
      sourceInfo: {$ref: "#/$defs/SourceInfo"}
  SourceInfo:
    description: Where a slash command was loaded from.
    type: object
    required: [path, source, scope, origin]
    properties:
      path: {type: string}
      source: {type: string}
      scope: {type: string, enum: [project, user, temporary]}
      origin: {type: string, enum: [package, top-level]}
      baseDir: {type: string}
      changelogPath: {type: string}

  # Models.
  Model:
    description: A language model that the agent can use.
    type: object
    required: [id, name, provider, baseUrl, reasoning, input, contextWindow, maxTokens, cost]
    properties:
      id: {type: string}
      name: {type: string}
      provider: {type: string}
      baseUrl: {type: string}
      api: {}
      type: {const: chat}
      label: {type: string}
      rank: {type: number}
      reasoning: {type: boolean}
      input: {type: array, items: {$ref: "#/$defs/Modality"}}
      contextWindow: {type: integer}
      maxTokens: {type: integer}
      cost: {$ref: "#/$defs/Prices"}
      thinkingLevelMap: {type: object, additionalProperties: {type: [string, "null"]}}
      promptCache: {$ref: "#/$defs/PromptCache"}
      samplingParams: {type: object}
      samplingParamsByThinkingLevel: {type: object, additionalProperties: {type: object}}
      inputLimits: {$ref: "#/$defs/InputLimits"}
      compat: {type: object}
      headers: {type: object, additionalProperties: {type: string, format: password}}
  Modality:
    description: A kind of input.
    type: string
    enum: [text, image]
  ThinkingLevel:
    description: How much a model reasons before it answers.
    type: string
    enum: ["off", minimal, low, medium, high, xhigh, max]
  Prices:
    description: What a million tokens cost.
    type: object
    required: [input, output, cacheRead, cacheWrite]
    properties:
      input: {type: number}
      output: {type: number}
      cacheRead: {type: number}
      cacheWrite: {type: number}
      imageOutput: {type: number}
      tiers: {type: array, items: {$ref: "#/$defs/PriceTier"}}
  PriceTier:
    description: The prices of a request with more than some input tokens.
    type: object
    required: [inputTokensAbove, input, output, cacheRead, cacheWrite]
    properties:
      inputTokensAbove: {type: integer}
      input: {type: number}
      output: {type: number}
      cacheRead: {type: number}
      cacheWrite: {type: number}
  PromptCache:
    description: How long a provider keeps a prompt, for each of its two retentions.
    type: object
    properties:
      short: {type: number}
      long: {type: number}
  InputLimits:
    description: How much a request may hold.
    type: object
    properties:
      maxRequestBytes: {type: integer}
      images: {$ref: "#/$defs/ImageLimits"}
  ImageLimits:
    description: How many images a request may hold, and how they are shrunk.
    type: object
    properties:
      maxPerMessage: {type: integer}
      maxPerRequest: {type: integer}
      resize: {$ref: "#/$defs/ImageResize"}
  ImageResize:
    description: The size to which an image is shrunk.
    type: object
    properties:
      maxWidth: {type: integer}
      maxHeight: {type: integer}
      maxBytes: {type: integer}
      jpegQuality: {type: number}
  Usage:
    description: The tokens of one call of a model, and their cost.
    type: object
    required: [input, output, cacheRead, cacheWrite, totalTokens, cost]
    properties:
      input: {type: integer}
      output: {type: integer}
      cacheRead: {type: integer}
      cacheWrite: {type: integer}
      cacheWrite1h: {type: integer}
      reasoning: {type: integer}
      imageOutput: {type: integer}
      totalTokens: {type: integer}
      cost: {$ref: "#/$defs/Cost"}
  Cost:
    description: What one call of a model has cost.
    type: object
    required: [input, output, cacheRead, cacheWrite, total]
    properties:
      input: {type: number}
      output: {type: number}
      cacheRead: {type: number}
      cacheWrite: {type: number}
      total: {type: number}
      totalFromProvider: {type: boolean}

  # Messages. A timestamp counts milliseconds since 1970.
  Message:
    description: A part of a conversation.
    oneOf:
      - $ref: "#/$defs/UserMessage"
      - $ref: "#/$defs/AssistantMessage"
      - $ref: "#/$defs/ToolResultMessage"
      - $ref: "#/$defs/SystemMessage"
      - $ref: "#/$defs/BashExecutionMessage"
      - $ref: "#/$defs/CustomMessage"
      - $ref: "#/$defs/BranchSummaryMessage"
      - $ref: "#/$defs/CompactionSummaryMessage"
  UserMessage:
    description: What the user has said.
    type: object
    required: [role, content, timestamp]
    properties:
      role: {const: user}
      content: {$ref: "#/$defs/Body"}
      timestamp: {type: integer}
  AssistantMessage:
    description: An answer of the model. One that has failed has the stop reason "error" and an errorMessage.
    type: object
    required: [role, content, api, provider, model, usage, stopReason, timestamp]
    properties:
      role: {const: assistant}
      content: {type: array, items: {$ref: "#/$defs/Content"}}
      api: {type: string}
      provider: {type: string}
      model: {type: string}
      responseModel: {type: string}
      responseId: {type: string}
      providerThinkingLevel: {type: string}
      thinkingLevel: {$ref: "#/$defs/ThinkingLevel"}
      diagnostics: {type: array, items: {$ref: "#/$defs/Diagnostic"}}
      usage: {$ref: "#/$defs/Usage"}
      stopReason: {$ref: "#/$defs/StopReason"}
      deferred: {$ref: "#/$defs/DeferredHandle"}
      errorMessage: {type: string}
      rawStopReason: {type: string}
      endTurn: {type: boolean}
      timestamp: {type: integer}
      durationMs: {type: number}
  ToolResultMessage:
    description: What a tool has returned.
    type: object
    required: [role, toolCallId, toolName, content, isError, timestamp]
    properties:
      role: {const: toolResult}
      toolCallId: {type: string}
      toolName: {type: string}
      content: {type: array, items: {$ref: "#/$defs/Content"}}
      details: {}
      usage: {$ref: "#/$defs/Usage"}
      nestedCalls: {$ref: "#/$defs/NestedCalls"}
      isError: {type: boolean}
      timestamp: {type: integer}
      durationMs: {type: number}
  SystemMessage:
    description: Instructions for the model, and changes to its tools.
    type: object
    required: [role, content, timestamp]
    properties:
      role: {const: system}
      content: {$ref: "#/$defs/Body"}
      sections: {type: object, additionalProperties: {type: [string, "null"]}}
      toolsAdded: {type: array, items: {$ref: "#/$defs/Tool"}}
      toolsRemoved: {type: array, items: {$ref: "#/$defs/ToolReference"}}
      timestamp: {type: integer}
  BashExecutionMessage:
    description: A shell command that the user has run.
    type: object
    required: [role, command, output, cancelled, truncated, timestamp]
    properties:
      role: {const: bashExecution}
      command: {type: string}
      output: {type: string}
      exitCode: {type: integer}
      cancelled: {type: boolean}
      truncated: {type: boolean}
      fullOutputPath: {type: string}
      fullOutputError: {type: string}
      timestamp: {type: integer}
      excludeFromContext: {type: boolean}
  CustomMessage:
    description: What an extension has added to the conversation.
    type: object
    required: [role, customType, content, display, timestamp]
    properties:
      role: {const: custom}
      customType: {type: string}
      content: {$ref: "#/$defs/Body"}
      display: {type: boolean}
      details: {}
      timestamp: {type: integer}
  BranchSummaryMessage:
    description: The summary of a branch that was left.
    type: object
    required: [role, summary, fromId, timestamp]
    properties:
      role: {const: branchSummary}
      summary: {type: string}
      fromId: {type: [string, "null"]}
      timestamp: {type: integer}
  CompactionSummaryMessage:
    description: The summary that stands for the older part of a conversation.
    type: object
    required: [role, summary, tokensBefore, timestamp]
    properties:
      role: {const: compactionSummary}
      summary: {type: string}
      tokensBefore: {type: integer}
      timestamp: {type: integer}
  Body:
    description: The content of a message, as plain text or in blocks.
    oneOf:
      - {x-go-name: BodyText, type: string}
      - {x-go-name: BodyBlocks, type: array, items: {$ref: "#/$defs/Content"}}
  Content:
    description: One block of a message.
    oneOf:
      - $ref: "#/$defs/TextContent"
      - $ref: "#/$defs/ImageContent"
      - $ref: "#/$defs/ThinkingContent"
      - $ref: "#/$defs/ToolCall"
  TextContent:
    description: Some text.
    type: object
    required: [type, text]
    properties:
      type: {const: text}
      text: {type: string}
      textSignature: {type: string}
  ImageContent:
    description: An image, with its data in Base64.
    type: object
    required: [type, data, mimeType]
    additionalProperties: false
    properties:
      type: {const: image}
      data: {type: string}
      mimeType: {type: string}
  ThinkingContent:
    description: The reasoning of a model.
    type: object
    required: [type, thinking]
    properties:
      type: {const: thinking}
      thinking: {type: string}
      thinkingSignature: {type: string}
      redacted: {type: boolean}
  ToolCall:
    description: A tool that the model wants to have run.
    type: object
    required: [type, id, name, arguments]
    properties:
      type: {const: toolCall}
      id: {type: string}
      name: {type: string}
      arguments: {type: object}
      thoughtSignature: {type: string}
      namespace: {type: string}
      argumentsError: {type: string}
  StopReason:
    description: Why an answer has ended.
    type: string
    enum: [pending, stop, length, toolUse, error, aborted, deferred]
  Diagnostic:
    description: Something that went wrong on the way to an answer.
    type: object
    required: [type, timestamp]
    properties:
      type: {type: string}
      timestamp: {type: integer}
      error: {$ref: "#/$defs/DiagnosticError"}
      details: {type: object}
  DiagnosticError:
    description: An error of JavaScript.
    type: object
    required: [message]
    properties:
      name: {type: string}
      message: {type: string}
      stack: {type: string}
      code: {type: [string, number]}
  DeferredHandle:
    description: The means to fetch an answer that a provider gives later.
    type: object
    required: [provider, modelId, api, id]
    properties:
      provider: {type: string}
      modelId: {type: string}
      api: {type: string}
      id: {type: string}
      expiresAt: {type: number}
      pollAfterMs: {type: number}
      data: {}
  Tool:
    description: A tool that the model may call, with the JSON Schema of its parameters.
    type: object
    required: [name, description, parameters]
    properties:
      name: {type: string}
      description: {type: string}
      parameters: {type: object}
      constrainedSampling: {}
  ToolReference:
    description: A tool, by its name.
    type: object
    required: [name]
    properties:
      name: {type: string}
  NestedCalls:
    description: The tools that a tool has called in its turn.
    type: object
    required: [calls, complete]
    properties:
      calls: {type: array, items: {$ref: "#/$defs/NestedCall"}}
      complete: {type: boolean}
  NestedCall:
    description: One call by a tool.
    type: object
    required: [id, name, status]
    properties:
      id: {type: string}
      name: {type: string}
      arguments: {type: object}
      argumentsBytes: {type: integer}
      status: {type: string, enum: [ok, error, unfinished]}
      durationMs: {type: number}
      error: {type: string}

  # The entries of a session. Their timestamps are text.
  Entry:
    description: One record of a session. The parentId links entries into a tree.
    oneOf:
      - $ref: "#/$defs/MessageEntry"
      - $ref: "#/$defs/ThinkingLevelEntry"
      - $ref: "#/$defs/ModelEntry"
      - $ref: "#/$defs/UsageEntry"
      - $ref: "#/$defs/CompactionEntry"
      - $ref: "#/$defs/BranchSummaryEntry"
      - $ref: "#/$defs/CustomEntry"
      - $ref: "#/$defs/CustomMessageEntry"
      - $ref: "#/$defs/ContextEditEntry"
      - $ref: "#/$defs/LabelEntry"
      - $ref: "#/$defs/SessionInfoEntry"
  MessageEntry:
    description: A message.
    type: object
    required: [type, id, parentId, timestamp, message]
    properties:
      type: {const: message}
      id: {type: string}
      parentId: {type: [string, "null"]}
      timestamp: {type: string}
      message: {$ref: "#/$defs/Message"}
  ThinkingLevelEntry:
    description: A change of the thinking level.
    type: object
    required: [type, id, parentId, timestamp, thinkingLevel]
    properties:
      type: {const: thinking_level_change}
      id: {type: string}
      parentId: {type: [string, "null"]}
      timestamp: {type: string}
      thinkingLevel: {type: string}
  ModelEntry:
    description: A change of the model.
    type: object
    required: [type, id, parentId, timestamp, provider, modelId]
    properties:
      type: {const: model_change}
      id: {type: string}
      parentId: {type: [string, "null"]}
      timestamp: {type: string}
      provider: {type: string}
      modelId: {type: string}
  UsageEntry:
    description: Tokens that were used outside any message.
    type: object
    required: [type, id, parentId, timestamp, kind, provider, model, usage]
    properties:
      type: {const: usage}
      id: {type: string}
      parentId: {type: [string, "null"]}
      timestamp: {type: string}
      kind: {type: string}
      provider: {type: string}
      model: {type: string}
      usage: {$ref: "#/$defs/Usage"}
      note: {type: string}
  CompactionEntry:
    description: A compaction.
    type: object
    required: [type, id, parentId, timestamp, summary, firstKeptEntryId, tokensBefore]
    properties:
      type: {const: compaction}
      id: {type: string}
      parentId: {type: [string, "null"]}
      timestamp: {type: string}
      summary: {type: string}
      firstKeptEntryId: {type: string}
      tokensBefore: {type: integer}
      details: {}
      usage: {$ref: "#/$defs/Usage"}
      fromHook: {type: boolean}
      systemMessage: {$ref: "#/$defs/SystemMessage"}
  BranchSummaryEntry:
    description: The summary of a branch that was left.
    type: object
    required: [type, id, parentId, timestamp, fromId, summary]
    properties:
      type: {const: branch_summary}
      id: {type: string}
      parentId: {type: [string, "null"]}
      timestamp: {type: string}
      fromId: {type: string}
      summary: {type: string}
      details: {}
      usage: {$ref: "#/$defs/Usage"}
      fromHook: {type: boolean}
  CustomEntry:
    description: Data of an extension, which the model does not see.
    type: object
    required: [type, id, parentId, timestamp, customType]
    properties:
      type: {const: custom}
      id: {type: string}
      parentId: {type: [string, "null"]}
      timestamp: {type: string}
      customType: {type: string}
      data: {}
  CustomMessageEntry:
    description: A message of an extension.
    type: object
    required: [type, id, parentId, timestamp, customType, content, display]
    properties:
      type: {const: custom_message}
      id: {type: string}
      parentId: {type: [string, "null"]}
      timestamp: {type: string}
      customType: {type: string}
      content: {$ref: "#/$defs/Body"}
      details: {}
      display: {type: boolean}
  ContextEditEntry:
    description: A change to what the model sees of an earlier entry. Null hides that.
    type: object
    required: [type, id, parentId, timestamp, targetId, replacement]
    properties:
      type: {const: context_edit}
      id: {type: string}
      parentId: {type: [string, "null"]}
      timestamp: {type: string}
      targetId: {type: string}
      replacement: {oneOf: [{$ref: "#/$defs/Replacement"}, {type: "null"}]}
  LabelEntry:
    description: A label for an earlier entry.
    type: object
    required: [type, id, parentId, timestamp, targetId]
    properties:
      type: {const: label}
      id: {type: string}
      parentId: {type: [string, "null"]}
      timestamp: {type: string}
      targetId: {type: string}
      label: {type: string}
  SessionInfoEntry:
    description: A name for the session.
    type: object
    required: [type, id, parentId, timestamp]
    properties:
      type: {const: session_info}
      id: {type: string}
      parentId: {type: [string, "null"]}
      timestamp: {type: string}
      name: {type: string}
  Replacement:
    description: What the model sees in place of a message.
    type: object
    required: [content]
    properties:
      content: {$ref: "#/$defs/Body"}

  # Events.
  Event:
    description: Something that has happened in the agent. None names the prompt that has caused it.
    oneOf:
      - $ref: "#/$defs/AgentStart"
      - $ref: "#/$defs/AgentEnd"
      - $ref: "#/$defs/AgentSettled"
      - $ref: "#/$defs/TurnStart"
      - $ref: "#/$defs/TurnEnd"
      - $ref: "#/$defs/MessageStart"
      - $ref: "#/$defs/MessageUpdate"
      - $ref: "#/$defs/MessageEnd"
      - $ref: "#/$defs/ToolExecutionStart"
      - $ref: "#/$defs/ToolExecutionUpdate"
      - $ref: "#/$defs/ToolExecutionEnd"
      - $ref: "#/$defs/QueueUpdate"
      - $ref: "#/$defs/EntryAppended"
      - $ref: "#/$defs/SessionInfoChanged"
      - $ref: "#/$defs/ThinkingLevelChanged"
      - $ref: "#/$defs/CompactionStart"
      - $ref: "#/$defs/CompactionEnd"
      - $ref: "#/$defs/AutoRetryStart"
      - $ref: "#/$defs/AutoRetryEnd"
      - $ref: "#/$defs/SummarizationRetryScheduled"
      - $ref: "#/$defs/SummarizationRetryAttemptStart"
      - $ref: "#/$defs/SummarizationRetryFinished"
      - $ref: "#/$defs/BashExecutionUpdate"
      - $ref: "#/$defs/ExtensionError"
  AgentStart:
    description: The agent has started to work on a prompt, or on a retry of one.
    type: object
    required: [type]
    properties:
      type: {const: agent_start}
  AgentEnd:
    description: The agent has stopped calling the model. A retry or a compaction may still follow.
    type: object
    required: [type, messages, willRetry]
    properties:
      type: {const: agent_end}
      messages: {type: array, items: {$ref: "#/$defs/Message"}}
      willRetry: {type: boolean}
  AgentSettled:
    description: The run is over, and nothing more follows from it.
    type: object
    required: [type, aborted]
    properties:
      type: {const: agent_settled}
      aborted: {type: boolean}
  TurnStart:
    description: A call of the model has started.
    type: object
    required: [type]
    properties:
      type: {const: turn_start}
  TurnEnd:
    description: The model has answered, and the tools that it asked for have run.
    type: object
    required: [type, message, toolResults]
    properties:
      type: {const: turn_end}
      message: {$ref: "#/$defs/Message"}
      toolResults: {type: array, items: {$ref: "#/$defs/ToolResultMessage"}}
  MessageStart:
    description: A message has begun.
    type: object
    required: [type, message]
    properties:
      type: {const: message_start}
      message: {$ref: "#/$defs/Message"}
  MessageUpdate:
    description: The message of the model has grown by one step.
    type: object
    required: [type, usage, assistantMessageEvent]
    properties:
      type: {const: message_update}
      usage: {$ref: "#/$defs/Usage"}
      assistantMessageEvent: {$ref: "#/$defs/Step", x-go-name: Step}
  MessageEnd:
    description: A message is complete.
    type: object
    required: [type, message]
    properties:
      type: {const: message_end}
      message: {$ref: "#/$defs/Message"}
  ToolExecutionStart:
    description: A tool has started.
    type: object
    required: [type, toolCallId, toolName]
    properties:
      type: {const: tool_execution_start}
      toolCallId: {type: string}
      toolName: {type: string}
      args: {}
      parentToolCallId: {type: string}
  ToolExecutionUpdate:
    description: A tool has a part of its result.
    type: object
    required: [type, toolCallId, toolName]
    properties:
      type: {const: tool_execution_update}
      toolCallId: {type: string}
      toolName: {type: string}
      args: {}
      partialResult: {}
      parentToolCallId: {type: string}
  ToolExecutionEnd:
    description: A tool has ended.
    type: object
    required: [type, toolCallId, toolName, isError]
    properties:
      type: {const: tool_execution_end}
      toolCallId: {type: string}
      toolName: {type: string}
      result: {}
      isError: {type: boolean}
      durationMs: {type: number}
      parentToolCallId: {type: string}
  QueueUpdate:
    description: The queued messages have changed.
    type: object
    required: [type, steering, followUp]
    properties:
      type: {const: queue_update}
      steering: {type: array, items: {type: string}}
      followUp: {type: array, items: {type: string}}
  EntryAppended:
    description: The session has a new entry.
    type: object
    required: [type, entry]
    properties:
      type: {const: entry_appended}
      entry: {$ref: "#/$defs/Entry"}
  SessionInfoChanged:
    description: The name of the session has changed.
    type: object
    required: [type]
    properties:
      type: {const: session_info_changed}
      name: {type: string}
  ThinkingLevelChanged:
    description: The thinking level has changed.
    type: object
    required: [type, level]
    properties:
      type: {const: thinking_level_changed}
      level: {$ref: "#/$defs/ThinkingLevel"}
  CompactionStart:
    description: A compaction has started.
    type: object
    required: [type, reason]
    properties:
      type: {const: compaction_start}
      reason: {$ref: "#/$defs/CompactionReason"}
  CompactionEnd:
    description: A compaction has ended, with or without success.
    type: object
    required: [type, reason, aborted, willRetry]
    properties:
      type: {const: compaction_end}
      reason: {$ref: "#/$defs/CompactionReason"}
      result: {$ref: "#/$defs/Compaction"}
      aborted: {type: boolean}
      willRetry: {type: boolean}
      errorMessage: {type: string}
  AutoRetryStart:
    description: A request to the model has failed, and is repeated after a wait.
    type: object
    required: [type, attempt, maxAttempts, delayMs, errorMessage]
    properties:
      type: {const: auto_retry_start}
      attempt: {type: integer}
      maxAttempts: {type: integer}
      delayMs: {type: number}
      errorMessage: {type: string}
  AutoRetryEnd:
    description: The retries have ended.
    type: object
    required: [type, success, attempt]
    properties:
      type: {const: auto_retry_end}
      success: {type: boolean}
      attempt: {type: integer}
      finalError: {type: string}
  SummarizationRetryScheduled:
    description: A request for a summary has failed, and is repeated after a wait.
    type: object
    required: [type, attempt, maxAttempts, delayMs, errorMessage]
    properties:
      type: {const: summarization_retry_scheduled}
      attempt: {type: integer}
      maxAttempts: {type: integer}
      delayMs: {type: number}
      errorMessage: {type: string}
  SummarizationRetryAttemptStart:
    description: A request for a summary is being repeated. Only one for a compaction has a reason.
    type: object
    required: [type, source]
    properties:
      type: {const: summarization_retry_attempt_start}
      source: {$ref: "#/$defs/SummaryPurpose"}
      reason: {$ref: "#/$defs/CompactionReason"}
  SummarizationRetryFinished:
    description: The retries of a summary have ended.
    type: object
    required: [type]
    properties:
      type: {const: summarization_retry_finished}
  BashExecutionUpdate:
    description: A shell command has written more output. The id is that of the bash command.
    type: object
    required: [type, delta]
    properties:
      type: {const: bash_execution_update}
      id: {type: string}
      delta: {type: string}
  ExtensionError:
    description: An extension has failed.
    type: object
    required: [type, extensionPath, event, error]
    properties:
      type: {const: extension_error}
      extensionPath: {type: string}
      event: {type: string}
      error: {type: string}
  Step:
    description: One step in the growth of an answer. Blocks may overlap, and contentIndex tells them apart.
    oneOf:
      - $ref: "#/$defs/AnswerStart"
      - $ref: "#/$defs/TextStart"
      - $ref: "#/$defs/TextDelta"
      - $ref: "#/$defs/TextEnd"
      - $ref: "#/$defs/ThinkingStart"
      - $ref: "#/$defs/ThinkingDelta"
      - $ref: "#/$defs/ThinkingEnd"
      - $ref: "#/$defs/ToolCallStart"
      - $ref: "#/$defs/ToolCallDelta"
      - $ref: "#/$defs/ToolCallEnd"
      - $ref: "#/$defs/AnswerDone"
      - $ref: "#/$defs/AnswerFailed"
  AnswerStart:
    description: An answer has begun.
    type: object
    required: [type]
    properties:
      type: {const: start}
  TextStart:
    description: A block of text has begun.
    type: object
    required: [type, contentIndex]
    properties:
      type: {const: text_start}
      contentIndex: {type: integer}
  TextDelta:
    description: More text.
    type: object
    required: [type, contentIndex, delta]
    properties:
      type: {const: text_delta}
      contentIndex: {type: integer}
      delta: {type: string}
  TextEnd:
    description: A block of text is complete.
    type: object
    required: [type, contentIndex, content]
    properties:
      type: {const: text_end}
      contentIndex: {type: integer}
      content: {type: string}
  ThinkingStart:
    description: A block of reasoning has begun.
    type: object
    required: [type, contentIndex]
    properties:
      type: {const: thinking_start}
      contentIndex: {type: integer}
  ThinkingDelta:
    description: More reasoning.
    type: object
    required: [type, contentIndex, delta]
    properties:
      type: {const: thinking_delta}
      contentIndex: {type: integer}
      delta: {type: string}
  ThinkingEnd:
    description: A block of reasoning is complete.
    type: object
    required: [type, contentIndex, content]
    properties:
      type: {const: thinking_end}
      contentIndex: {type: integer}
      content: {type: string}
  ToolCallStart:
    description: A tool call has begun.
    type: object
    required: [type, contentIndex, id, toolName]
    properties:
      type: {const: toolcall_start}
      contentIndex: {type: integer}
      id: {type: string}
      toolName: {type: string}
  ToolCallDelta:
    description: More of the JSON of its arguments.
    type: object
    required: [type, contentIndex, delta]
    properties:
      type: {const: toolcall_delta}
      contentIndex: {type: integer}
      delta: {type: string}
  ToolCallEnd:
    description: A tool call is complete.
    type: object
    required: [type, contentIndex, toolCall]
    properties:
      type: {const: toolcall_end}
      contentIndex: {type: integer}
      toolCall: {$ref: "#/$defs/ToolCall"}
  AnswerDone:
    description: An answer is complete.
    type: object
    required: [type, reason, message]
    properties:
      type: {const: done}
      reason: {$ref: "#/$defs/StopReason"}
      message: {$ref: "#/$defs/AssistantMessage"}
  AnswerFailed:
    description: An answer has failed, or was aborted.
    type: object
    required: [type, reason, error]
    properties:
      type: {const: error}
      reason: {$ref: "#/$defs/StopReason"}
      error: {$ref: "#/$defs/AssistantMessage"}

  # The user interface of extensions. A timeout counts milliseconds.
  UIRequest:
    description: What an extension wants of the user interface. Only the four dialogs take a response.
    oneOf:
      - $ref: "#/$defs/SelectDialog"
      - $ref: "#/$defs/ConfirmDialog"
      - $ref: "#/$defs/InputDialog"
      - $ref: "#/$defs/EditorDialog"
      - $ref: "#/$defs/Notice"
      - $ref: "#/$defs/StatusChange"
      - $ref: "#/$defs/WidgetChange"
      - $ref: "#/$defs/TitleChange"
      - $ref: "#/$defs/EditorTextChange"
  SelectDialog:
    description: Asks the user to choose one of the options.
    type: object
    required: [type, id, method, title, options]
    properties:
      type: {const: extension_ui_request}
      id: {type: string}
      method: {const: select}
      title: {type: string}
      options: {type: array, items: {type: string}}
      timeout: {type: number}
  ConfirmDialog:
    description: Asks the user for yes or no.
    type: object
    required: [type, id, method, title, message]
    properties:
      type: {const: extension_ui_request}
      id: {type: string}
      method: {const: confirm}
      title: {type: string}
      message: {type: string}
      timeout: {type: number}
  InputDialog:
    description: Asks the user for a line of text.
    type: object
    required: [type, id, method, title]
    properties:
      type: {const: extension_ui_request}
      id: {type: string}
      method: {const: input}
      title: {type: string}
      placeholder: {type: string}
      timeout: {type: number}
  EditorDialog:
    description: Asks the user to edit a text.
    type: object
    required: [type, id, method, title]
    properties:
      type: {const: extension_ui_request}
      id: {type: string}
      method: {const: editor}
      title: {type: string}
      prefill: {type: string}
  Notice:
    description: Shows a message.
    type: object
    required: [type, id, method, message]
    properties:
      type: {const: extension_ui_request}
      id: {type: string}
      method: {const: notify}
      message: {type: string}
      notifyType: {type: string, enum: [info, warning, error]}
  StatusChange:
    description: Sets a line of status, or without text removes it.
    type: object
    required: [type, id, method, statusKey]
    properties:
      type: {const: extension_ui_request}
      id: {type: string}
      method: {const: setStatus}
      statusKey: {type: string}
      statusText: {type: string}
  WidgetChange:
    description: Sets a block of lines, or without any removes it.
    type: object
    required: [type, id, method, widgetKey]
    properties:
      type: {const: extension_ui_request}
      id: {type: string}
      method: {const: setWidget}
      widgetKey: {type: string}
      widgetLines: {type: array, items: {type: string}}
      widgetPlacement: {type: string, enum: [aboveEditor, belowEditor]}
  TitleChange:
    description: Sets the title of the window.
    type: object
    required: [type, id, method, title]
    properties:
      type: {const: extension_ui_request}
      id: {type: string}
      method: {const: setTitle}
      title: {type: string}
  EditorTextChange:
    description: Sets the text of the prompt that the user is writing.
    type: object
    required: [type, id, method, text]
    properties:
      type: {const: extension_ui_request}
      id: {type: string}
      method: {const: set_editor_text}
      text: {type: string}
  UIResponse:
    description: The answer to a dialog.
    oneOf:
      - $ref: "#/$defs/DialogValue"
      - $ref: "#/$defs/DialogConfirmation"
      - $ref: "#/$defs/DialogCancellation"
  DialogValue:
    description: The answer to a dialog that asks for text.
    type: object
    required: [type, id, value]
    additionalProperties: false
    properties:
      type: {const: extension_ui_response}
      id: {type: string}
      value: {type: string}
  DialogConfirmation:
    description: The answer to a dialog that asks for yes or no.
    type: object
    required: [type, id, confirmed]
    additionalProperties: false
    properties:
      type: {const: extension_ui_response}
      id: {type: string}
      confirmed: {type: boolean}
  DialogCancellation:
    description: The answer to a dialog that the user has dismissed.
    type: object
    required: [type, id, cancelled]
    additionalProperties: false
    properties:
      type: {const: extension_ui_response}
      id: {type: string}
      cancelled: {const: true}
