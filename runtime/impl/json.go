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

// ReadExtra reads any value into the entry of extra for key.
//
//go:noinline
func ReadExtra(r *JSONReader, key string, extra *map[string]wire.Value) {
	core.Put(&r.Decoder, extra, key, wire.Value(core.ReadJSONValue(r)))
}

// WriteExtra writes the entries of extra, whose keys must not be in table where there is one.
//
//go:noinline
func WriteExtra(w *JSONWriter, table *core.KeyTable, extra map[string]wire.Value) {
	if len(extra) == 0 {
		return
	}
	if table != nil && table.Tolerant {
		w.GiveUp()
		return
	}
	if len(extra) <= fewEntries {
		writeFew(w, table, extra)
		return
	}
	keys := core.SortKeys(extra)
	for _, key := range keys.List {
		w.Key(table, key)
		core.WriteJSONValue(w, "", core.Value(extra[key]))
	}
	keys.Release()
}

// fewEntries is the most that are sorted on the stack, with their values, which spares looking those up.
const fewEntries = 8

func writeFew(w *JSONWriter, table *core.KeyTable, extra map[string]wire.Value) {
	var entries [fewEntries]struct {
		key   string
		value wire.Value
	}
	n := 0
	for key, value := range extra {
		i := n
		for ; i > 0 && entries[i-1].key > key; i-- {
			entries[i] = entries[i-1]
		}
		if entries[i].key, entries[i].value, n = key, value, n+1; n == len(extra) {
			break
		}
	}
	for i := range entries[:n] {
		w.Key(table, entries[i].key)
		core.WriteJSONValue(w, "", core.Value(entries[i].value))
	}
}
