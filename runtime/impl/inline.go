package impl

import (
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
	"github.com/protogen/protogen/runtime/wire"
)

// What inlined code works with. A reader or a writer succeeds or gives up, and then the engine decides.
type (
	// A JSONReader reads one message.
	JSONReader = engine.JSONReader
	// A CBORReader reads one message.
	CBORReader = engine.CBORReader
	// A JSONWriter writes one message.
	JSONWriter = engine.JSONWriter
	// A CBORWriter writes one message.
	CBORWriter = engine.CBORWriter
	// JSONFields is the state of reading a struct or a map.
	JSONFields = json.Fields
	// CBORFields is the state of reading a struct.
	CBORFields = cbor.Fields
	// Direct holds the functions by which a codec reaches inlined code.
	Direct[T any] = engine.Direct[T]
	// A List gathers the elements of a JSON array.
	List[T any] = engine.List[T]
)

// The tags of values other than text.
const (
	TagAbsent = syntax.TagAbsent
	TagNull   = syntax.TagNull
	TagTrue   = syntax.TagTrue
	TagFalse  = syntax.TagFalse
	TagNumber = syntax.TagNumber
)

// The compiler hands on the body of another package's function only where this package has
// inlined it. Generated code cannot import the packages behind this one, so without these calls
// each of the methods would cost it a call, and encoding would take twice as long.
var _ = func(jr *JSONReader, cr *CBORReader, jw *JSONWriter, cw *CBORWriter, t *Table) {
	jr.Null()
	jr.Kind()
	jr.Entry(nil)
	jr.Spend(0)
	cr.Null()
	cr.Kind()
	cr.Has("")
	cr.Object()
	cr.Array()
	cr.Ahead()
	cr.Unexpected(nil, 0, 0)
	cr.Leave()
	t.JSONKeys()
	t.CBORKeys()
	jw.Close(nil, 0)
	jw.Enter(nil, 0)
	jw.Fail()
	cw.Begin(nil, nil)
	cw.Object(cw.Null(cw.Bool(cw.Int(nil, 0), true)), 0)
	cw.Array(nil, 0)
	cw.Enter(nil, 0)
	cw.Leave()
	cw.Finish(nil)
}

// New allocates a T within the memory limit.
func New[T any](in *syntax.Input) *T {
	var p *T
	in.Spend(int64(unsafe.Sizeof(*p)))
	return new(T)
}

// Elements enters an array and allocates its elements within the memory limit. Leave must follow them.
func Elements[T any](r *CBORReader) []T {
	var p *T
	return make([]T, r.Reserve(r.Array(), unsafe.Sizeof(*p)))
}

// Put stores an entry within the memory limit, and gives up for a repeated key.
func Put[M ~map[string]T, T any](in *syntax.Input, m *M, key string, v T) { engine.Put(in, m, key, v) }

// SortedKeys returns the keys of m in order. Release must follow.
func SortedKeys[M ~map[string]T, T any](m M) *engine.KeyList { return engine.SortedKeys(m) }

// ReadJSON returns a reader of text. Finish must follow.
func ReadJSON(t *Table, text []byte, options *Options) *JSONReader {
	return engine.ReadJSON(t, text, options)
}

// ReadCBOR returns a reader of payload. Finish must follow.
func ReadCBOR(t *Table, payload []byte, options *Options) *CBORReader {
	return engine.ReadCBOR(t, payload, options)
}

// WriteJSON returns a writer and its buffer. Finish must follow.
func WriteJSON(t *Table, options *Options) (*JSONWriter, []byte) { return engine.WriteJSON(t, options) }

// DecodeJSON has the engine read the next value, of t's type.
func DecodeJSON[T any](r *JSONReader, t *Table) T { return engine.DecodeJSON[T](r, t) }

// DecodeCBOR has the engine read the next item, of t's type.
func DecodeCBOR[T any](r *CBORReader, t *Table) T { return engine.DecodeCBOR[T](r, t) }

// EncodeJSON has the engine append v, of t's type.
func EncodeJSON[T any](w *JSONWriter, b []byte, t *Table, v T) []byte {
	return engine.EncodeJSON(w, b, t, v)
}

// EncodeCBOR has the engine append v, of t's type.
func EncodeCBOR[T any](w *CBORWriter, b []byte, t *Table, v T) []byte {
	return engine.EncodeCBOR(w, b, t, v)
}

// JSONValue reads any value.
func JSONValue(r *JSONReader) wire.Value { return wire.Value(tree.ReadJSON(&r.Reader)) }

// JSONValues reads an object of any values.
func JSONValues(r *JSONReader) map[string]wire.Value {
	m := r.Values()
	return *(*map[string]wire.Value)(unsafe.Pointer(&m)) // the two types of value have the same underlying type
}

// CBORValue reads any item.
func CBORValue(r *CBORReader) wire.Value { return wire.Value(tree.ReadCBOR(&r.Reader)) }

// AppendJSONValue writes any value after key.
func AppendJSONValue(w *JSONWriter, b []byte, key string, v wire.Value) []byte {
	return tree.WriteJSON(&w.Writer, b, key, tree.Value(v))
}

// AppendCBORValue appends any item.
func AppendCBORValue(w *CBORWriter, b []byte, v wire.Value) []byte {
	return tree.WriteCBOR(&w.Writer, b, tree.Value(v))
}

// AppendJSONEntries writes the entries of m, whose keys the struct of t must not declare. t is nil for a plain map.
func AppendJSONEntries(w *JSONWriter, b []byte, t *Table, m map[string]wire.Value) []byte {
	if len(m) == 0 {
		return b
	}
	return w.Extra(b, t, opaqueMap(m))
}

// AppendCBOREntries is AppendJSONEntries for CBOR.
func AppendCBOREntries(w *CBORWriter, b []byte, t *Table, m map[string]wire.Value) []byte {
	if len(m) == 0 {
		return b
	}
	return w.Extra(b, t, opaqueMap(m))
}

// opaqueMap converts between two map types whose values have the same underlying type.
func opaqueMap(m map[string]wire.Value) map[string]tree.Value {
	return *(*map[string]tree.Value)(unsafe.Pointer(&m))
}

// One returns 1 for true and 0 for false.
func One(present bool) int {
	if present {
		return 1
	}
	return 0
}

// Shorter reports whether s has fewer than n code points.
func Shorter(s string, n int64) bool { return syntax.Shorter(s, n) }

// Longer reports whether s has more than n code points.
func Longer(s string, n int64) bool { return syntax.Longer(s, n) }

// Constant returns the value of CBOR that the generator wrote.
func Constant(item string) wire.Value { return wire.Value(tree.Part(item, false)) }
