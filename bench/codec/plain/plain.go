// Package plain is the workloads as plain structs, for tinylib/msgp and encoding/json.
// Neither has unions, so each union is one struct with the fields of all its variants.
package plain

//go:generate go tool msgp -io=false -tests=false -o plain_gen.go

//msgp:tag json

// ClientMessage is a client's message in protocol 8.
type ClientMessage struct {
	Type    string `json:"type"`
	Version int64  `json:"version,omitempty"`
	ID      string `json:"id,omitempty"`
	Target  Target `json:"target"`
	Call    Opaque `json:"call,omitzero"`
}

// ServerMessage is a server's message in protocol 8.
type ServerMessage struct {
	Type           string  `json:"type"`
	Version        int64   `json:"version,omitempty"`
	ServerID       string  `json:"serverId,omitempty"`
	ID             string  `json:"id,omitempty"`
	OK             bool    `json:"ok,omitempty"`
	Result         Opaque  `json:"result,omitzero"`
	Error          *Error  `json:"error,omitempty"`
	SubscriptionID string  `json:"subscriptionId,omitempty"`
	Update         Opaque  `json:"update,omitzero"`
	Attachment     *Target `json:"attachment,omitempty"`
}

// Target is a route.
type Target struct {
	ServerID     string `json:"serverId"`
	SessionID    string `json:"sessionId,omitempty"`
	AttachmentID string `json:"attachmentId,omitempty"`
}

// Error is the cause of a failure.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// EventMessage is a server's event in protocol 1.
type EventMessage struct {
	Type  string `json:"type"`
	Event Event  `json:"event"`
}

// Event is a snapshot of a session or its progress.
type Event struct {
	Type      string    `json:"type"`
	Snapshot  *Snapshot `json:"snapshot,omitempty"`
	SessionID string    `json:"sessionId,omitempty"`
	Progress  *Progress `json:"progress,omitempty"`
}

// Progress is a piece of an answer.
type Progress struct {
	Type         string `json:"type"`
	MessageID    string `json:"messageId"`
	ContentIndex int64  `json:"contentIndex"`
	Kind         string `json:"kind"`
	Delta        string `json:"delta"`
}

// Snapshot is a whole session.
type Snapshot struct {
	ID               string `json:"id"`
	Name             string `json:"name,omitempty"`
	Cwd              string `json:"cwd"`
	CreatedAt        int64  `json:"createdAt"`
	UpdatedAt        int64  `json:"updatedAt"`
	Phase            string `json:"phase"`
	Model            Model  `json:"model"`
	ThinkingLevel    string `json:"thinkingLevel"`
	Attached         bool   `json:"attached"`
	Locked           bool   `json:"locked"`
	Revision         int64  `json:"revision"`
	Transcript       []Item `json:"transcript"`
	QueuedSteer      []Item `json:"queuedSteer"`
	QueuedSteerCount int64  `json:"queuedSteerCount"`
}

// Model names a model.
type Model struct {
	Provider string `json:"provider"`
	ID       string `json:"id"`
}

// Item is an entry of a transcript.
type Item struct {
	ID            string    `json:"id"`
	Role          string    `json:"role"`
	ToolCallID    string    `json:"toolCallId,omitempty"`
	ToolName      string    `json:"toolName,omitempty"`
	Input         Opaque    `json:"input,omitzero"`
	Content       []Content `json:"content"`
	Details       Opaque    `json:"details,omitzero"`
	Model         *Model    `json:"model,omitempty"`
	ResponseModel string    `json:"responseModel,omitempty"`
	Usage         *Usage    `json:"usage,omitempty"`
	Timestamp     int64     `json:"timestamp"`
	Status        string    `json:"status,omitempty"`
	StopReason    string    `json:"stopReason,omitempty"`
	ErrorMessage  string    `json:"errorMessage,omitempty"`
	IsError       bool      `json:"isError,omitempty"`
}

// Content is a part of an item.
type Content struct {
	Type       string `json:"type"`
	Text       string `json:"text,omitempty"`
	Thinking   string `json:"thinking,omitempty"`
	Data       string `json:"data,omitempty"`
	MimeType   string `json:"mimeType,omitempty"`
	Redacted   bool   `json:"redacted,omitempty"`
	ToolCallID string `json:"toolCallId,omitempty"`
	ToolName   string `json:"toolName,omitempty"`
	Input      Opaque `json:"input,omitzero"`
}

// Usage counts tokens.
type Usage struct {
	Input       int64 `json:"input"`
	Output      int64 `json:"output"`
	CacheRead   int64 `json:"cacheRead"`
	CacheWrite  int64 `json:"cacheWrite"`
	Reasoning   int64 `json:"reasoning,omitempty"`
	TotalTokens int64 `json:"totalTokens"`
	Cost        Cost  `json:"cost"`
}

// Cost is the price of a Usage.
type Cost struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cacheRead"`
	CacheWrite float64 `json:"cacheWrite"`
	Total      float64 `json:"total"`
}
