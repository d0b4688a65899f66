package json

import (
	"strings"
	"sync/atomic"

	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/quoted"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// Keys are the keys of one struct, in the form that is compared with JSON a word at a time.
type Keys struct {
	fields []field
	// hints is where this struct's own hints start among a reader's.
	hints uint
	index *syntax.Index
}

type field struct {
	// key has its quotes and colon.
	key      literal
	bit      uint64
	constant *literal
}

// A literal is text that is compared by words. Nothing matches one that is too long.
type literal struct {
	first, firstMask, second, secondMask uint64
	text                                 string
}

func newLiteral(text string) literal {
	const longest = windowSize - 3 // which leaves room for a byte before it and two after it
	if len(text) > longest {
		return literal{first: 1, text: text}
	}
	masks := mem.PrefixMasks[min(len(text), 16)]
	first, second := mem.Load128(mem.Padded(text), 0)
	return literal{first, masks[0], second, masks[1], text}
}

// starts reports whether w has the first two words of l after its first byte.
func (l *literal) starts(w *window) bool {
	return wordAt(w, 1)&l.firstMask == l.first && wordAt(w, 9)&l.secondMask == l.second
}

// goesOn reports whether w has the rest of l too.
func (l *literal) goesOn(w *window) bool {
	for at := len(l.text) - 8; at > 8; at -= 8 {
		if wordAt(w, at+1) != mem.Load64(l.text, at) {
			return false
		}
	}
	return true
}

// hintsGiven counts the hints that structs have taken.
var hintsGiven atomic.Uint32

// NewKeys prepares keys, whose names are in index.
func NewKeys(keys []syntax.Key, index *syntax.Index) Keys {
	hints := uint32(len(keys) + 1)
	k := Keys{fields: make([]field, len(keys)), index: index, hints: uint(hintsGiven.Add(hints) - hints)}
	for i, key := range keys {
		k.fields[i] = field{key: newLiteral(KeyText(key.Name)), bit: 1 << uint(i)}
		if key.Constant != "" && i < syntax.MaskedKeys {
			k.fields[i].constant = new(newLiteral(key.Constant))
		}
	}
	return k
}

// KeyText returns a key in quotes, with its colon.
func KeyText(name string) string {
	text, _ := quoted.Append([]byte{'"'}, name) // a schema's text is UTF-8
	return string(text) + `":`
}

// keyHints holds, for each place in a struct, how far from it the key lay that came there last time. So keys
// are expected in the schema's order at first, and then in the peer's own. Structs share hints once all are taken.
type keyHints [4096]int8

// Fields is the state of reading one object, which begins as the zero value:
//
//	var fields Fields
//	for r.Field(&fields, keys) {
//		switch fields.Index { ... }
//	}
type Fields struct {
	// Index is the number of the key just read, or -1 for a key that the struct does not declare.
	Index int
	// Seen has a bit for each of the first [syntax.MaskedKeys] keys that has come.
	Seen uint64
	// KeyAt is where the key just read starts, if it is not declared.
	KeyAt int

	key   string // that key, borrowed
	next  uint   // the number after that of the last declared key
	count uint32
}

// Field reads the next key of an object with its colon, and reports whether there was one. It enters and leaves the
// object, and fails for a repeated key that has a bit in Seen. It passes over a key that has its constant as we write it.
func (r *Reader) Field(f *Fields, keys *Keys) bool {
	for {
		w := r.at(r.Pos)
		if w[0] != ',' || f.count == 0 || w[1] <= ' ' {
			if w[0] == '}' && f.count > 0 {
				r.Pos, r.Depth = r.Pos+1, r.Depth+1
				return false
			}
			if w[0] == '{' && w[1] == '"' && f.count == 0 && r.Depth > 0 {
				r.Depth--
			} else if !r.toKey(f) {
				return false
			}
			w = r.at(r.Pos)
		}
		if f.count++; f.count > r.Limits.MaxItems {
			r.Fail()
			return false
		}
		var found *field
		i := f.next + uint(r.hints[(keys.hints+f.next)%uint(len(r.hints))])
		if i < uint(len(keys.fields)) && keys.fields[i].key.starts(w) && keys.fields[i].key.goesOn(w) {
			found = &keys.fields[i]
			size := len(found.key.text) + 1
			switch r.Pos += size; {
			case w[size&(windowSize-1)] > ' ':
			case w[size&(windowSize-1)] == ' ' && w[(size+1)&(windowSize-1)] > ' ':
				r.Pos++
			default:
				r.Pos = r.skipSpace(r.Pos)
			}
		} else if i = uint(r.unexpectedKey(f, keys)); i < uint(len(keys.fields)) {
			found = &keys.fields[i]
		} else {
			f.Index = -1
			return !r.Failed
		}
		if f.Seen&found.bit != 0 {
			r.Fail()
			return false
		}
		f.Index, f.next, f.Seen = int(i), i+1, f.Seen|found.bit
		if c := found.constant; c == nil {
			return true
		} else if w = r.at(r.Pos - 1); (!c.starts(w) || !c.goesOn(w)) && !strings.HasPrefix(r.src[r.Pos:], c.text) {
			return true
		}
		r.Pos += len(found.constant.text)
	}
}

// toKey moves to the byte before an object's next key, and reports whether there is one. Otherwise it leaves the object.
func (r *Reader) toKey(f *Fields) bool {
	pos := r.Token(r.Pos)
	switch c := r.ByteAt(pos); {
	case f.count > 0 && c == '}':
		r.Pos, r.Depth = pos+1, r.Depth+1
		return false
	case f.count > 0 && c == ',':
		r.Pos = r.Token(pos+1) - 1
		return true
	case f.count == 0 && c == '{':
		if pos = r.Token(pos + 1); r.ByteAt(pos) == '}' {
			r.Pos = pos + 1
			return false
		}
		if r.Depth--; r.Depth >= 0 {
			r.Pos = pos - 1
			return true
		}
	}
	r.Fail()
	return false
}

// unexpectedKey reads the key after the reader's byte, however it is spelled, and returns its number or -1.
func (r *Reader) unexpectedKey(f *Fields, keys *Keys) int {
	r.Pos++
	f.KeyAt = r.Pos
	f.key = r.Key()
	pos := r.Token(r.Pos)
	if r.ByteAt(pos) != ':' {
		r.Fail()
		return -1
	}
	if r.Pos = r.Token(pos + 1); keys.index == nil {
		return -1
	}
	i := keys.index.Find(f.key)
	if i >= 0 {
		r.hints[(keys.hints+f.next)%uint(len(r.hints))] = int8(uint(i) - f.next)
	}
	return i
}

// OtherKey copies the key just read, which the struct does not declare.
func (r *Reader) OtherKey(f *Fields) string { return r.Arena.Clone(f.key) }

// NextKey is Entry and OtherKey together. It copies a plain key of compact text straight into the arena.
func (r *Reader) NextKey(f *Fields) (key string, more bool) {
	w := r.at(r.Pos)
	if w[1] != '"' || f.count >= r.Limits.MaxItems || (w[0] != ',' || f.count == 0) && (w[0] != '{' || f.count > 0 || r.Depth <= 0) {
		if !r.Entry(f) {
			return "", false
		}
		return r.OtherKey(f), true
	}
	if f.count++; f.count == 1 {
		r.Depth--
	}
	r.Pos++
	f.KeyAt, key = r.Pos, r.Text()
	if pos := r.Token(r.Pos); r.ByteAt(pos) == ':' {
		r.Pos = r.Token(pos + 1)
	} else {
		r.Fail()
	}
	return key, !r.Failed
}

var noKeys Keys

// Entry is Field for an object that declares no keys.
func (r *Reader) Entry(f *Fields) bool { return r.Field(f, &noKeys) }
