package careful

// DecodeEvent decodes the events of protocol 1 that the workloads hold.
var DecodeEvent = checked(union{{Type: "event"}: variant[eventMessage]})

var (
	eventVariants = union{
		{Type: "session_snapshot"}: variant[sessionSnapshot],
		{Type: "session_progress"}: variant[sessionProgress],
	}
	progressVariants = union{{Type: "assistant_delta"}: variant[delta]}
	itemVariants     = union{
		{Role: "user"}:      variant[userItem],
		{Role: "assistant"}: variant[assistantItem],
		{Role: "tool"}:      variant[toolItem],
	}
	contentVariants = union{
		{Type: "text"}:     variant[text],
		{Type: "image"}:    variant[image],
		{Type: "thinking"}: variant[thinking],
		{Type: "toolCall"}: variant[toolCall],
	}
)

type (
	event    struct{}
	progress struct{}
	item     struct{}
	content  struct{}
)

func (event) variants() union    { return eventVariants }
func (progress) variants() union { return progressVariants }
func (item) variants() union     { return itemVariants }
func (content) variants() union  { return contentVariants }

type eventMessage struct {
	Type  string       `cbor:"type"`
	Event oneOf[event] `cbor:"event"`
}

type sessionSnapshot struct {
	Type     string   `cbor:"type"`
	Snapshot snapshot `cbor:"snapshot"`
}

type sessionProgress struct {
	Type      string          `cbor:"type"`
	SessionID string          `cbor:"sessionId" validate:"required"`
	Progress  oneOf[progress] `cbor:"progress"`
}

type delta struct {
	Type         string  `cbor:"type"`
	MessageID    string  `cbor:"messageId" validate:"required"`
	ContentIndex *uint64 `cbor:"contentIndex" validate:"required"`
	Kind         string  `cbor:"kind" validate:"oneof=text thinking toolCall"`
	Delta        *string `cbor:"delta" validate:"required"`
}

type snapshot struct {
	ID               string        `cbor:"id" validate:"required"`
	Name             *string       `cbor:"name,omitzero"`
	Cwd              string        `cbor:"cwd" validate:"required"`
	CreatedAt        *uint64       `cbor:"createdAt" validate:"required"`
	UpdatedAt        *uint64       `cbor:"updatedAt" validate:"required"`
	Phase            string        `cbor:"phase" validate:"oneof=idle turn compaction branch_summary retry"`
	Model            model         `cbor:"model"`
	ThinkingLevel    string        `cbor:"thinkingLevel" validate:"oneof=off minimal low medium high xhigh max"`
	Attached         *bool         `cbor:"attached" validate:"required"`
	Locked           *bool         `cbor:"locked" validate:"required"`
	Revision         *uint64       `cbor:"revision" validate:"required"`
	Transcript       []oneOf[item] `cbor:"transcript" validate:"required,dive"`
	QueuedSteer      []userItem    `cbor:"queuedSteer" validate:"required,dive"`
	QueuedSteerCount *uint64       `cbor:"queuedSteerCount" validate:"required"`
}

type model struct {
	Provider string `cbor:"provider" validate:"required"`
	ID       string `cbor:"id" validate:"required"`
}

type userItem struct {
	ID        string           `cbor:"id" validate:"required"`
	Role      string           `cbor:"role" validate:"eq=user"`
	Content   []oneOf[content] `cbor:"content" validate:"required,dive"`
	Timestamp *uint64          `cbor:"timestamp" validate:"required"`
}

type assistantItem struct {
	ID            string           `cbor:"id" validate:"required"`
	Role          string           `cbor:"role"`
	Content       []oneOf[content] `cbor:"content" validate:"required,dive"`
	Model         model            `cbor:"model"`
	ResponseModel string           `cbor:"responseModel,omitzero"`
	Usage         *usage           `cbor:"usage,omitzero"`
	Timestamp     *uint64          `cbor:"timestamp" validate:"required"`
	Status        string           `cbor:"status" validate:"oneof=streaming complete error aborted"`
	StopReason    string           `cbor:"stopReason,omitzero" validate:"omitempty,oneof=stop length toolUse error aborted"`
	ErrorMessage  *string          `cbor:"errorMessage,omitzero"`
}

type toolItem struct {
	ID         string           `cbor:"id" validate:"required"`
	Role       string           `cbor:"role"`
	ToolCallID string           `cbor:"toolCallId" validate:"required"`
	ToolName   string           `cbor:"toolName" validate:"required"`
	Input      opaque           `cbor:"input" validate:"required"`
	Content    []oneOf[content] `cbor:"content" validate:"required,dive"`
	Details    opaque           `cbor:"details,omitzero"`
	Usage      *usage           `cbor:"usage,omitzero"`
	Timestamp  *uint64          `cbor:"timestamp" validate:"required"`
	Status     string           `cbor:"status" validate:"oneof=running complete error"`
	IsError    *bool            `cbor:"isError" validate:"required"`
}

type text struct {
	Type string  `cbor:"type"`
	Text *string `cbor:"text" validate:"required"`
}

type image struct {
	Type     string  `cbor:"type"`
	Data     *string `cbor:"data" validate:"required"`
	MimeType string  `cbor:"mimeType" validate:"required"`
}

type thinking struct {
	Type     string  `cbor:"type"`
	Thinking *string `cbor:"thinking" validate:"required"`
	Redacted *bool   `cbor:"redacted,omitzero"`
}

type toolCall struct {
	Type       string `cbor:"type"`
	ToolCallID string `cbor:"toolCallId" validate:"required"`
	ToolName   string `cbor:"toolName" validate:"required"`
	Input      opaque `cbor:"input" validate:"required"`
}

type usage struct {
	Input       *uint64 `cbor:"input" validate:"required"`
	Output      *uint64 `cbor:"output" validate:"required"`
	CacheRead   *uint64 `cbor:"cacheRead" validate:"required"`
	CacheWrite  *uint64 `cbor:"cacheWrite" validate:"required"`
	Reasoning   *uint64 `cbor:"reasoning,omitzero"`
	TotalTokens *uint64 `cbor:"totalTokens" validate:"required"`
	Cost        cost    `cbor:"cost"`
}

type cost struct {
	Input      *float64 `cbor:"input" validate:"required,min=0"`
	Output     *float64 `cbor:"output" validate:"required,min=0"`
	CacheRead  *float64 `cbor:"cacheRead" validate:"required,min=0"`
	CacheWrite *float64 `cbor:"cacheWrite" validate:"required,min=0"`
	Total      *float64 `cbor:"total" validate:"required,min=0"`
}
