package careful

// The decoders for protocol 8.
var (
	DecodeClient = checked(union{{Type: "request"}: variant[request]})
	DecodeServer = checked(union{
		{Type: "hello"}:          variant[hello],
		{Type: "response"}:       variant[response],
		{Type: "service_update"}: variant[serviceUpdate],
		{Type: "attachment"}:     variant[attachment],
	})
)

type request struct {
	Type   string `cbor:"type"`
	ID     string `cbor:"id" validate:"required"`
	Target target `cbor:"target"`
	Call   opaque `cbor:"call" validate:"required"`
}

type target struct {
	ServerID     string `cbor:"serverId" validate:"uuid4"`
	SessionID    string `cbor:"sessionId,omitempty" validate:"required_with=AttachmentID"`
	AttachmentID string `cbor:"attachmentId,omitempty" validate:"required_with=SessionID"`
}

type hello struct {
	Type     string `cbor:"type"`
	Version  int64  `cbor:"version" validate:"eq=8"`
	ServerID string `cbor:"serverId" validate:"uuid4"`
}

type response struct {
	Type   string   `cbor:"type"`
	ID     string   `cbor:"id" validate:"required"`
	OK     bool     `cbor:"ok"`
	Result opaque   `cbor:"result,omitzero" validate:"excluded_with=Error"`
	Error  *failure `cbor:"error,omitzero" validate:"required_if=OK false,excluded_if=OK true"`
}

type failure struct {
	Code    string  `cbor:"code" validate:"required"`
	Message *string `cbor:"message" validate:"required"`
}

type serviceUpdate struct {
	Type           string `cbor:"type"`
	SubscriptionID string `cbor:"subscriptionId" validate:"required"`
	Update         opaque `cbor:"update" validate:"required"`
}

type attachment struct {
	Type       string  `cbor:"type"`
	Attachment *target `cbor:"attachment"`
}
