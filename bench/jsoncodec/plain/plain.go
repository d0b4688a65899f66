// Package plain is the small JSON workloads as the structs that a person would write for a rival.
// Each union is one struct with the fields of all its variants, and opaque values are kept as text.
package plain

import (
	"encoding/json"

	pi "github.com/protogen/protogen/bench/codec/plain"
)

// CallToolRequest is MCP's call of a tool.
type CallToolRequest struct {
	JSONRPC string `json:"jsonrpc"`
	ID      int64  `json:"id"`
	Method  string `json:"method"`
	Params  struct {
		Meta struct {
			ProtocolVersion string `json:"io.modelcontextprotocol/protocolVersion"`
			ClientInfo      struct {
				Name    string `json:"name"`
				Version string `json:"version"`
			} `json:"io.modelcontextprotocol/clientInfo"`
			ClientCapabilities struct{} `json:"io.modelcontextprotocol/clientCapabilities"`
		} `json:"_meta"`
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments,omitempty"`
	} `json:"params"`
}

// SessionNotification is ACP's update of a session.
type SessionNotification struct {
	SessionID string `json:"sessionId"`
	Update    struct {
		SessionUpdate string `json:"sessionUpdate"`
		Content       struct {
			Type string `json:"type"`
			Text string `json:"text,omitempty"`
		} `json:"content"`
	} `json:"update"`
}

// PiEvent is a server's event in Pi's protocol 1.
type PiEvent struct {
	Type  string `json:"type"`
	Event struct {
		Type      string       `json:"type"`
		Snapshot  *Snapshot    `json:"snapshot,omitempty"`
		SessionID string       `json:"sessionId,omitempty"`
		Progress  *pi.Progress `json:"progress,omitempty"`
	} `json:"event"`
}

// Snapshot is a whole session.
type Snapshot struct {
	ID               string   `json:"id"`
	Name             string   `json:"name,omitempty"`
	Cwd              string   `json:"cwd"`
	CreatedAt        int64    `json:"createdAt"`
	UpdatedAt        int64    `json:"updatedAt"`
	Phase            string   `json:"phase"`
	Model            pi.Model `json:"model"`
	ThinkingLevel    string   `json:"thinkingLevel"`
	Attached         bool     `json:"attached"`
	Locked           bool     `json:"locked"`
	Revision         int64    `json:"revision"`
	Transcript       []Item   `json:"transcript"`
	QueuedSteer      []Item   `json:"queuedSteer"`
	QueuedSteerCount int64    `json:"queuedSteerCount"`
}

// Item is an entry of a transcript.
type Item struct {
	ID            string          `json:"id"`
	Role          string          `json:"role"`
	ToolCallID    string          `json:"toolCallId,omitempty"`
	ToolName      string          `json:"toolName,omitempty"`
	Input         json.RawMessage `json:"input,omitempty"`
	Content       []Content       `json:"content"`
	Details       json.RawMessage `json:"details,omitempty"`
	Model         *pi.Model       `json:"model,omitempty"`
	ResponseModel string          `json:"responseModel,omitempty"`
	Usage         *pi.Usage       `json:"usage,omitempty"`
	Timestamp     int64           `json:"timestamp"`
	Status        string          `json:"status,omitempty"`
	StopReason    string          `json:"stopReason,omitempty"`
	ErrorMessage  string          `json:"errorMessage,omitempty"`
	IsError       bool            `json:"isError,omitempty"`
}

// Content is a part of an item.
type Content struct {
	Type       string          `json:"type"`
	Text       string          `json:"text,omitempty"`
	Thinking   string          `json:"thinking,omitempty"`
	Data       string          `json:"data,omitempty"`
	MimeType   string          `json:"mimeType,omitempty"`
	Redacted   bool            `json:"redacted,omitempty"`
	ToolCallID string          `json:"toolCallId,omitempty"`
	ToolName   string          `json:"toolName,omitempty"`
	Input      json.RawMessage `json:"input,omitempty"`
}
