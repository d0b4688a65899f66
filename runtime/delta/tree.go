// Package delta describes changes to JSON values. [Derive] finds the ops that turn one value
// into the next, and a [Tree] applies them at a cost that follows the change, not the value.
//
//	ops := delta.Derive(before, after)
//	replica, err := delta.TreeOf(before).Apply(ops...)
package delta

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"strings"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
	"github.com/protogen/protogen/runtime/wire"
)

// A Tree is an immutable JSON value that shares its unchanged parts with the Tree it was
// made from. Keeping one, or reading it from several goroutines, is safe. The zero Tree is null.
//
// Reading a key or an element takes logarithmic time, and reading a text copies nothing.
type Tree struct {
	_   [0]func() // == would compare addresses, not values
	raw string    // CBOR, for scalars and small containers that no op has entered
	big *branch
}

// A branch is a text, array or object in the form that ops work on.
type branch struct {
	kind     wire.Kind
	size     int // of the content, without the head
	text     text
	elements *list[Tree]
	fields   *list[field] // sorted by key
	nextRank int64
}

type field struct {
	key   string
	rank  int64 // orders the fields as they were added
	value Tree
}

const (
	// smallContainer is the most bytes that are scanned instead of indexed.
	smallContainer = 256
	headSize       = 5
)

// TreeOf returns v as a Tree.
func TreeOf(v wire.Value) Tree { return build(rawOf(v)) }

func rawOf(v wire.Value) string { return tree.CBOR(tree.Value(v)) }

// build copies from raw, so that no small part keeps a large whole alive.
func build(raw string) Tree {
	t := Tree{raw: raw}
	if kind := t.Kind(); len(raw) > smallContainer && (kind == wire.KindArray || kind == wire.KindObject) {
		return Tree{big: t.open()}
	}
	return Tree{raw: strings.Clone(raw)}
}

// open returns the array or object t as a branch, which the caller must not change.
func (t Tree) open() *branch {
	if t.big != nil {
		return t.big
	}
	b := &branch{kind: t.Kind()}
	if b.kind == wire.KindArray {
		elements := make([]Tree, 0, length(t.raw))
		for _, raw := range children(t.raw) {
			element := build(raw)
			elements, b.size = append(elements, element), b.size+element.Size()
		}
		b.elements = b.elements.splice(0, 0, elements)
		return b
	}
	fields := make([]field, 0, length(t.raw))
	for key, raw := range children(t.raw) {
		f := field{strings.Clone(key), b.nextRank, build(raw)}
		fields, b.size = append(fields, f), b.size+f.size()
		b.nextRank++
	}
	slices.SortFunc(fields, func(a, b field) int { return cmp.Compare(a.key, b.key) })
	b.fields = b.fields.splice(0, 0, fields)
	return b
}

// Size estimates the length of t as CBOR, from above, in constant time.
func (t Tree) Size() int {
	if t.big != nil {
		return headSize + t.big.size
	}
	return max(1, len(t.raw))
}

func (f field) size() int { return headSize + len(f.key) + f.value.Size() }

// find returns where key is among b's fields, or where it would be.
func (b *branch) find(key string) (int, bool) {
	return b.fields.search(func(f *field) int { return cmp.Compare(f.key, key) })
}

// Kind returns t's kind.
func (t Tree) Kind() wire.Kind {
	if t.big != nil {
		return t.big.kind
	}
	return kindOf(t.raw)
}

func kindOf(raw string) wire.Kind {
	if raw == "" {
		return wire.KindNull
	}
	switch cbor.KindAt(raw, 0) {
	case syntax.Null:
		return wire.KindNull
	case syntax.Boolean:
		return wire.KindBool
	case syntax.String:
		return wire.KindString
	case syntax.Array:
		return wire.KindArray
	case syntax.Object:
		return wire.KindObject
	}
	return wire.KindNumber
}

// Len returns the number of an array's elements or an object's entries, and otherwise 0.
func (t Tree) Len() int {
	if t.big != nil {
		return t.big.elements.len() + t.big.fields.len()
	}
	return length(t.raw)
}

// Text returns the string that t is, if it is one.
func (t Tree) Text() (string, bool) {
	if t.big != nil {
		return mem.Borrow(t.big.text.bytes), t.big.kind == wire.KindString
	}
	return textOf(t.raw)
}

// Get follows keys through nested objects, and reports whether they are all there.
func (t Tree) Get(keys ...string) (Tree, bool) {
	for _, key := range keys {
		var ok bool
		if t, ok = t.get(key); !ok {
			return Tree{}, false
		}
	}
	return t, true
}

func (t Tree) get(key string) (Tree, bool) {
	if t.Kind() != wire.KindObject {
		return Tree{}, false
	}
	if t.big == nil {
		for name, raw := range children(t.raw) {
			if name == key {
				return Tree{raw: raw}, true
			}
		}
	} else if i, ok := t.big.find(key); ok {
		return t.big.fields.at(i).value, true
	}
	return Tree{}, false
}

// At returns element i, if t is an array that has it.
func (t Tree) At(i int) (Tree, bool) {
	if t.Kind() != wire.KindArray || i < 0 || i >= t.Len() {
		return Tree{}, false
	}
	return *t.open().elements.at(i), true
}

// Elements yields an array's elements, and nothing for another kind.
func (t Tree) Elements() iter.Seq[Tree] {
	return func(yield func(Tree) bool) {
		if t.Kind() == wire.KindArray {
			t.open().elements.each(yield)
		}
	}
}

// Entries yields an object's entries in the order they were added, and nothing for another kind.
func (t Tree) Entries() iter.Seq2[string, Tree] {
	return func(yield func(string, Tree) bool) {
		if t.Kind() != wire.KindObject {
			return
		}
		fields := make([]field, 0, t.Len())
		t.open().fields.each(func(f field) bool { fields = append(fields, f); return true })
		slices.SortFunc(fields, func(a, b field) int { return cmp.Compare(a.rank, b.rank) })
		for _, f := range fields {
			if !yield(f.key, f.value) {
				return
			}
		}
	}
}

// Value returns all of t as one value. It takes time in proportion to t's size.
func (t Tree) Value() wire.Value { return valueOf(mem.Borrow(t.cbor())) }

// String returns t as JSON.
func (t Tree) String() string { return mem.Borrow(tree.AppendJSON(nil, mem.Borrow(t.cbor()))) }

// MarshalJSON implements json.Marshaler.
func (t Tree) MarshalJSON() ([]byte, error) { return tree.AppendJSON(nil, mem.Borrow(t.cbor())), nil }

// Decode checks t against codec's schema and returns it typed. It takes time in proportion
// to t's size, so decode only the part that you need.
func Decode[T any](t Tree, codec *wire.Codec[T]) (T, error) {
	return codec.DecodeCBOR(t.cbor(), treeLimits...)
}

// treeLimits are loose, since ops can grow a Tree past what one message may hold.
var treeLimits = []wire.Option{wire.MaxBytes(syntax.BytesCeiling), wire.MaxItems(syntax.BytesCeiling), wire.MaxDepth(MaxDepth)}

func (t Tree) cbor() []byte { return t.appendCBOR(make([]byte, 0, t.Size())) }

// First bytes of the heads that have a four-byte length.
const (
	headText   = 0x7a
	headArray  = 0x9a
	headObject = 0xba
)

func (t Tree) appendCBOR(dst []byte) []byte {
	switch {
	case t.big == nil:
		return append(dst, cmp.Or(t.raw, rawOf(wire.Value{}))...)
	case t.big.kind == wire.KindString:
		return append(appendHead(dst, headText, t.big.size), t.big.text.bytes...)
	case t.big.kind == wire.KindArray:
		dst = appendHead(dst, headArray, t.Len())
		t.big.elements.each(func(element Tree) bool { dst = element.appendCBOR(dst); return true })
		return dst
	}
	dst = appendHead(dst, headObject, t.Len())
	for key, value := range t.Entries() {
		dst = value.appendCBOR(append(appendHead(dst, headText, len(key)), key...))
	}
	return dst
}

func appendHead(dst []byte, first byte, n int) []byte {
	return binary.BigEndian.AppendUint32(append(dst, first), uint32(n))
}
