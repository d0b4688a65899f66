package impl

import (
	"github.com/protogen/protogen/runtime/internal/core"
	"github.com/protogen/protogen/runtime/wire"
)

// The engine's types for JSON. Each succeeds or gives up, and then the message goes by way of CBOR.
type (
	// A JSONReader reads one message.
	JSONReader = core.JSONReader
	// A JSONWriter writes one message.
	JSONWriter = core.JSONWriter
)

// See inline.go.
var _ = func(r *JSONReader, w *JSONWriter) {
	r.Object(nil)
	r.Array()
	w.Object("", 0)
	w.Array("", 0)
}

// ReadJSONValue reads any value.
//
//go:noinline
func ReadJSONValue(r *JSONReader) wire.Value { return wire.Value(core.ReadJSONValue(r)) }

// WriteJSONValue writes any value.
//
//go:noinline
func WriteJSONValue(w *JSONWriter, key string, v wire.Value) {
	core.WriteJSONValue(w, key, core.Value(v))
}
