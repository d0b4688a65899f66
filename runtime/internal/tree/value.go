package tree

import (
	"strings"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A Value is one checked value in the format that it came in, with the facts that let an
// encoder hold it to its limits without reading it. The zero Value is null.
//
// CBOR is held in its shortest form, and JSON without white space. A scalar or an empty container
// is always held as CBOR if that converts back to the same JSON, so that those are == in either format.
type Value struct {
	raw   string
	items uint32
	depth uint16
	flags flags
}

type flags uint8

const (
	isJSON flags = 1 << iota
	isWide
	grows
	isInexact
)

func flagIf(set bool, f flags) flags {
	if set {
		return f
	}
	return 0
}

const rawNull = "\xf6"

// The methods of wire.Value are functions here, so that the conversion between the two types is all that joins them.

// Raw returns v's bytes, and whether they are JSON.
func Raw(v Value) (_ string, json bool) {
	if v.raw == "" {
		return rawNull, false
	}
	return v.raw, v.flags&isJSON != 0
}

// Shape returns v's shape.
func Shape(v Value) syntax.Shape {
	return syntax.Shape{Items: v.items, Depth: v.depth, Wide: v.flags&isWide != 0}
}

// Inexact reports whether v has a number that CBOR cannot hold.
func Inexact(v Value) bool { return v.flags&isInexact != 0 }

// CBOR returns v as CBOR, with the nearest float64 for a number that this cannot hold.
func CBOR(v Value) string {
	raw, json := Raw(v)
	if json {
		item, _ := AppendCBOR(nil, raw)
		return mem.Borrow(item)
	}
	return raw
}

func cborValue(item string, shape syntax.Shape) Value {
	if item == rawNull {
		return Value{}
	}
	return Value{item, shape.Items, shape.Depth, flagIf(shape.Wide, isWide)}
}

// FromCBOR checks src and copies it into a Value.
func FromCBOR(src string, limits *syntax.Limits) (Value, *syntax.Fault) {
	shape, shortest, f := CheckCBOR(src, limits)
	switch {
	case f != nil:
		return Value{}, f
	case shortest:
		return cborValue(strings.Clone(src), shape), nil
	}
	return cborValue(mem.Borrow(cbor.AppendShortest(nil, src)), shape), nil
}

// CheckCBOR is [cbor.Check] with the path of a fault.
func CheckCBOR(src string, limits *syntax.Limits) (shape syntax.Shape, shortest bool, f *syntax.Fault) {
	if shape, shortest, f = cbor.Check(src, limits); f != nil {
		f.Path = (&Doc{Src: src}).Path(f.Offset)
	}
	return shape, shortest, f
}

// FromJSON checks src and copies it into a Value.
func FromJSON(src string, limits *syntax.Limits) (Value, *syntax.Fault) {
	facts, f := json.Check(src, limits)
	if f != nil {
		return Value{}, f
	}
	return jsonValue(strings.Trim(src, " \t\r\n"), facts, limits, strings.Clone), nil
}

// FromText makes a Value of s, unless s is not UTF-8 or is near the limit on bytes.
func FromText(s string, limits *syntax.Limits) (Value, bool) {
	const longestHead = 5
	if uint64(len(s))+longestHead > uint64(limits.MaxBytes) || !syntax.ValidText(s) {
		return Value{}, false
	}
	return Value{raw: mem.Borrow(cbor.AppendText(make([]byte, 0, len(s)+longestHead), s))}, true
}

// Part makes a Value of a checked part of another. It copies, so that a small part does not keep a large whole alive.
func Part(raw string, json bool) (v Value) {
	if json {
		v, _ = FromJSON(raw, &syntax.Loosest)
	} else {
		v, _ = FromCBOR(raw, &syntax.Loosest)
	}
	return v
}

// Adopt is Part for bytes that nobody else holds, so CBOR in its shortest form is not copied.
func Adopt(raw string, json bool) Value {
	if !json {
		if shape, shortest, _ := cbor.Check(raw, &syntax.Loosest); shortest {
			return cborValue(raw, shape)
		}
	}
	return Part(raw, json)
}

// jsonValue makes a Value of checked text, which clone copies.
func jsonValue(text string, facts json.Facts, limits *syntax.Limits, clone func(string) string) Value {
	if facts.Depth > 0 && !facts.Spaced && !facts.Inexact {
		return Value{clone(text), facts.Items, facts.Depth, isJSON | flagIf(facts.Wide, isWide) | flagIf(facts.Grows, grows)}
	}
	buffer := mem.TakeBuffer()
	defer buffer.Release()
	if facts.Spaced {
		buffer.Bytes = json.Compact(buffer.Bytes, text)
		text = mem.Borrow(buffer.Bytes)
	}
	if rounds := facts.Inexact && limits.RoundNumbers; rounds || facts.Depth == 0 {
		start := len(buffer.Bytes)
		buffer.Bytes, _ = AppendCBOR(buffer.Bytes, text)
		if item := mem.Borrow(buffer.Bytes[start:]); rounds || convertsBack(item, text) {
			return cborValue(clone(item), facts.Shape)
		}
	}
	return Value{clone(text), facts.Items, facts.Depth, isJSON | flagIf(facts.Wide, isWide) | flagIf(facts.Grows, grows) | flagIf(facts.Inexact, isInexact)}
}

// convertsBack reports whether item, which was made of text, is written as that again.
func convertsBack(item, text string) bool {
	if text[0] == '"' && !strings.Contains(text, `\u`) && !strings.Contains(text, `\/`) {
		return true
	}
	var short [64]byte
	return string(AppendJSON(short[:0], item)) == text
}

// ReadCBOR reads any item.
func ReadCBOR(r *cbor.Reader) Value { return cborValue(r.Item()) }

// ReadJSON reads any value.
func ReadJSON(r *json.Reader) Value {
	if item := r.ShortItem(); item != "" {
		return cborValue(item, syntax.Shape{})
	}
	start := r.Pos
	facts := r.Skip()
	if r.Failed {
		return Value{}
	}
	return jsonValue(r.Src[start:r.Pos], facts, &r.Limits, r.Arena.Clone)
}

// WriteJSON writes v after key.
func WriteJSON(w *json.Writer, b []byte, key string, v Value) []byte {
	raw, isJSON := Raw(v)
	switch {
	case isJSON:
		return w.Value(b, key, raw, json.Facts{Shape: Shape(v), Grows: v.flags&grows != 0})
	case raw[0]-cbor.MajorText < 24:
		return w.Text(b, key, raw[1:])
	case raw[0] == cbor.MajorText|24:
		return w.Text(b, key, raw[2:])
	case raw[0] <= 24: // an integer below 256, which is the last byte
		return w.Int(b, key, int64(raw[len(raw)-1]))
	}
	if b = json.Raw(b, key); !w.Allows(Shape(v)) || len(raw) > w.End-len(b) {
		w.Fail()
		return b
	}
	b, _ = writeJSON(w, b, raw, 0)
	return b
}

// WriteCBOR writes v. It fails for a number that CBOR cannot hold, unless the limits let that be rounded.
func WriteCBOR(w *cbor.Writer, b []byte, v Value) []byte {
	raw, isJSON := Raw(v)
	if !isJSON {
		return w.Item(b, raw, Shape(v))
	}
	if w.Failed(b) || !w.Allows(Shape(v)) || (Inexact(v) && !w.Limits.RoundNumbers) {
		w.Fail()
		return b
	}
	b, _ = AppendCBOR(b, raw)
	return b
}

// InexactFault returns the fault for writing v as CBOR, where it is [Inexact]. The path starts at v.
func InexactFault(v Value) *syntax.Fault {
	var d Doc
	d.Open(v.raw, true)
	_, at := AppendCBOR(nil, v.raw)
	return &syntax.Fault{Cause: syntax.Malformed, Path: d.Path(at), Message: InexactMessage}
}

// InexactMessage is the message of an [InexactFault].
const InexactMessage = "CBOR cannot hold this number exactly; wire.RoundNumbers(true) writes the nearest float64"

// Kind returns the kind of v, which is Numeric for every number.
func Kind(v Value) syntax.Kind {
	raw, json := Raw(v)
	kind := syntax.Numeric
	if i := strings.IndexByte(`{["`, raw[0]); json && i >= 0 {
		kind = [...]syntax.Kind{syntax.Object, syntax.Array, syntax.String}[i]
	} else if !json && cbor.KindAt(raw, 0)&syntax.Numeric == 0 {
		kind = cbor.KindAt(raw, 0)
	}
	return kind
}
