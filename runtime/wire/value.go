package wire

import (
	"iter"
	"strings"

	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// A Value is any JSON value, checked and held in the format that it came in. It is immutable and always valid, so
// forwarding one costs a copy. JSON keeps its digits and escapes, and loses only white space. The zero Value is null.
//
// Compare values with [Value.Equal]. They are == only where they are held as the same bytes,
// which an array or an object from JSON and the same one from CBOR are not.
type Value tree.Value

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

// ParseJSON makes a Value of exactly one JSON value, keeping the order of its keys.
func ParseJSON(text []byte, options ...Option) (Value, error) {
	limits, err := limitsOf(wideDefaults, options)
	if err != nil {
		return Value{}, err
	}
	return parseJSON(text, limits)
}

func parseJSON(text []byte, limits *syntax.Limits) (Value, error) {
	v, f := tree.FromJSON(mem.Borrow(text), limits)
	return Value(v), errorOf(f)
}

// ParseCBOR makes a Value of exactly one item of strict CBOR without byte strings.
func ParseCBOR(payload []byte, options ...Option) (Value, error) {
	limits, err := limitsOf(wideDefaults, options)
	if err != nil {
		return Value{}, err
	}
	return parseCBOR(payload, limits)
}

func parseCBOR(payload []byte, limits *syntax.Limits) (Value, error) {
	v, f := tree.FromCBOR(mem.Borrow(payload), limits)
	return Value(v), errorOf(f)
}

func (v Value) raw() (_ string, isJSON bool) { return tree.Raw(tree.Value(v)) }

// open makes d a view of v, which starts at offset 0.
func (v Value) open(d *tree.Doc) *tree.Doc {
	d.Open(v.raw())
	return d
}

// part copies the value from start to end of d.
func part(d *tree.Doc, start, end int) Value { return Value(tree.Part(d.Src[start:end], d.IsJSON)) }

// Kind returns v's kind.
func (v Value) Kind() Kind {
	switch tree.Kind(tree.Value(v)) {
	case syntax.Boolean:
		return KindBool
	case syntax.Numeric:
		return KindNumber
	case syntax.String:
		return KindString
	case syntax.Array:
		return KindArray
	case syntax.Object:
		return KindObject
	}
	return KindNull
}

// Text returns the string that v is, if it is one.
func (v Value) Text() (string, bool) {
	text, end := v.open(new(tree.Doc)).Text(0)
	return text, end >= 0
}

// Len returns the number of an array's elements or an object's entries, and otherwise 0.
func (v Value) Len() int { return v.open(new(tree.Doc)).Len(0) }

// Size returns the number of bytes that v is held in, in constant time.
func (v Value) Size() int {
	raw, _ := v.raw()
	return len(raw)
}

// Get returns the value of key, if v is an object that has it. It takes time in proportion to v's size.
func (v Value) Get(key string) (Value, bool) {
	d := v.open(new(tree.Doc))
	if at := d.Find(0, key); at >= 0 {
		return part(d, at, d.End(at)), true
	}
	return Value{}, false
}

// Entries yields an object's entries in wire order, and nothing for another kind.
func (v Value) Entries() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() == KindObject {
			v.children(yield)
		}
	}
}

// Elements yields an array's elements, and nothing for another kind.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() == KindArray {
			v.children(func(_ string, element Value) bool { return yield(element) })
		}
	}
}

func (v Value) children(yield func(string, Value) bool) {
	d := v.open(new(tree.Doc))
	for c := d.Children(0); d.Next(&c); {
		if c.End = d.End(c.At); !yield(strings.Clone(c.Key), part(d, c.At, c.End)) {
			return
		}
	}
}

// Equal reports whether v and w are the same JSON value, whatever their format, the order of their keys and the spelling of their numbers.
func (v Value) Equal(w Value) bool {
	if v == w {
		return true
	}
	same, _, _ := tree.Equal(v.open(new(tree.Doc)), 0, w.open(new(tree.Doc)), 0)
	return same
}

// AppendCBOR appends v to dst as CBOR. A number that CBOR cannot hold, such as an integer of 30
// digits, becomes the nearest float64. [Value.MarshalCBOR] and the codecs refuse such a number instead.
func (v Value) AppendCBOR(dst []byte) []byte { return append(dst, tree.CBOR(tree.Value(v))...) }

// AppendJSON appends v to dst as compact JSON, with its keys in wire order.
func (v Value) AppendJSON(dst []byte) []byte {
	raw, isJSON := v.raw()
	if isJSON {
		return append(dst, raw...)
	}
	return tree.AppendJSON(dst, raw)
}

// String returns v as JSON.
func (v Value) String() string { return mem.Borrow(v.AppendJSON(nil)) }

// Diagnostic returns v in the diagnostic notation of RFC 8949, section 8.
func (v Value) Diagnostic() string {
	text, _ := modes().diagnose.Diagnose(v.AppendCBOR(nil)) // it fails only on bad CBOR
	return text
}

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// MarshalCBOR implements cbor.Marshaler.
func (v Value) MarshalCBOR() ([]byte, error) {
	if tree.Inexact(tree.Value(v)) {
		return nil, newError(tree.InexactFault(tree.Value(v)))
	}
	return v.AppendCBOR(nil), nil
}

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
