package wire

import (
	"iter"
	"strings"

	"github.com/protogen/protogen/runtime/internal/core"
)

// A Value is any JSON value, held as checked CBOR. It is immutable and always valid,
// so forwarding one costs a copy. The zero Value is null.
//
// Values are == where their bytes are the same; [Value.Equal] also ignores key order.
type Value core.Value

// Kind is the kind of a [Value].
type Kind uint8

// The kinds of JSON value.
const (
	KindNull Kind = iota
	KindBool
	KindNumber
	KindString
	KindArray
	KindObject
)

// String returns the kind's name in JSON Schema.
func (k Kind) String() string {
	names := [...]string{"null", "boolean", "number", "string", "array", "object", "invalid"}
	return names[min(int(k), len(names)-1)]
}

var wideLimits = core.Defaults(true)

// ParseJSON makes a Value of exactly one JSON value, keeping the order of its keys.
func ParseJSON(text []byte, options ...Option) (Value, error) {
	limits, err := withOptions(&wideLimits, options)
	if err != nil {
		return Value{}, err
	}
	return parseJSON(text, limits)
}

func parseJSON(text []byte, limits *core.Limits) (Value, error) {
	var v core.Value
	failure := fromJSON(text, limits, func(cbor string) (f *core.Fault) {
		v, f = core.NewValue(cbor, *limits)
		return f
	})
	if failure != nil {
		return Value{}, failure
	}
	return Value(v), nil
}

// ParseCBOR makes a Value of exactly one item of strict CBOR without byte strings.
func ParseCBOR(payload []byte, options ...Option) (Value, error) {
	limits, err := withOptions(&wideLimits, options)
	if err != nil {
		return Value{}, err
	}
	return parseCBOR(payload, limits)
}

func parseCBOR(payload []byte, limits *core.Limits) (Value, error) {
	v, f := core.NewValue(core.Borrow(payload), *limits)
	return Value(v), errorOf(f)
}

func (v Value) raw() string { return core.Raw(core.Value(v)) }

// Kind returns v's kind.
func (v Value) Kind() Kind {
	switch core.KindAt(v.raw(), 0) {
	case core.Boolean:
		return KindBool
	case core.Integer, core.Fraction:
		return KindNumber
	case core.String:
		return KindString
	case core.Array:
		return KindArray
	case core.Object:
		return KindObject
	}
	return KindNull
}

// Text returns the string that v is, if it is one.
func (v Value) Text() (string, bool) { return core.Text(v.raw()) }

// Len returns the number of an array's elements or an object's entries, and otherwise 0.
func (v Value) Len() int { return core.Len(v.raw()) }

// Get returns the value of key, if v is an object that has it. It takes time in proportion to v's size.
func (v Value) Get(key string) (Value, bool) {
	if v.Kind() == KindObject {
		for name, raw := range core.Children(v.raw()) {
			if name == key {
				return Value(core.Part(raw)), true
			}
		}
	}
	return Value{}, false
}

// Entries yields an object's entries in wire order, and nothing for another kind.
func (v Value) Entries() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != KindObject {
			return
		}
		for key, raw := range core.Children(v.raw()) {
			if !yield(strings.Clone(key), Value(core.Part(raw))) {
				return
			}
		}
	}
}

// Elements yields an array's elements, and nothing for another kind.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != KindArray {
			return
		}
		for _, raw := range core.Children(v.raw()) {
			if !yield(Value(core.Part(raw))) {
				return
			}
		}
	}
}

// Equal reports whether v and w are the same JSON value, whatever the order of their keys.
func (v Value) Equal(w Value) bool { return v == w || core.Equal(v.raw(), w.raw()) }

// AppendCBOR appends v to dst as CBOR.
func (v Value) AppendCBOR(dst []byte) []byte { return append(dst, v.raw()...) }

// AppendJSON appends v to dst as compact JSON, with its keys in wire order.
func (v Value) AppendJSON(dst []byte) []byte { return core.AppendJSON(dst, v.raw()) }

// String returns v as JSON.
func (v Value) String() string { return core.Borrow(v.AppendJSON(nil)) }

// Diagnostic returns v in the diagnostic notation of RFC 8949, section 8.
func (v Value) Diagnostic() string {
	text, _ := modes().diagnose.Diagnose(core.Lend(v.raw())) // it fails only on bad CBOR
	return text
}

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// MarshalCBOR implements cbor.Marshaler.
func (v Value) MarshalCBOR() ([]byte, error) { return v.AppendCBOR(nil), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value) UnmarshalJSON(text []byte) error { return assign(v)(ParseJSON(text)) }

// UnmarshalCBOR implements cbor.Unmarshaler.
func (v *Value) UnmarshalCBOR(payload []byte) error { return assign(v)(ParseCBOR(payload)) }

// assign stores a result in target unless it failed.
func assign(target *Value) func(Value, error) error {
	return func(v Value, err error) error {
		if err == nil {
			*target = v
		}
		return err
	}
}

// fromJSON lends use the CBOR for text, and places a fault in the text.
func fromJSON(text []byte, limits *core.Limits, use func(cbor string) *core.Fault) error {
	s := core.TakeScratch()
	defer s.Release()
	cbor, notes, f := core.ConvertJSON(s.Bytes, text, limits, false)
	if s.Bytes = cbor; f != nil {
		return newError(f)
	}
	if f = notes.Lost(core.Borrow(cbor), limits); f == nil {
		f = use(core.Borrow(cbor))
	}
	if f != nil {
		return newError(core.InJSON(f, core.Borrow(s.Bytes), text))
	}
	return nil
}
