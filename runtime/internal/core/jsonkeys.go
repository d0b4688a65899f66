package core

import (
	"math/bits"
	"strings"

	"github.com/protogen/protogen/runtime/internal/quoted"
)

// jsonKeys is a KeyTable as it is looked for in JSON.
type jsonKeys struct {
	*keyIndex
	// fields ends in one that nothing matches, which is what is expected after the last.
	fields []jsonField
	// slots holds, by the hash of its first word, the first of a chain of fields.
	slots []int32
	shift uint8
	open  bool
}

type jsonField struct {
	key      jsonLiteral // with its quotes and colon
	constant jsonLiteral
	text     string // what a constant string holds
	chain    int32  // the next field of the same slot, or -1
}

// A jsonLiteral is text that is compared as four words.
type jsonLiteral struct {
	words, masks [4]uint64
	text         string
}

const literalWords = 4 * 8

func newJSONLiteral(text string) jsonLiteral {
	l := jsonLiteral{text: text}
	for i := range min(len(text), literalWords) {
		l.words[i/8] |= uint64(text[i]) << (i % 8 * 8)
		l.masks[i/8] |= 0xff << (i % 8 * 8)
	}
	return l
}

// differs is zero where w starts with the first two words of l.
func (l *jsonLiteral) differs(w *window) uint64 {
	return (wordOf(w, 0)&l.masks[0] ^ l.words[0]) | (wordOf(w, 8)&l.masks[1] ^ l.words[1])
}

// goesOn reports whether the text at pos, which starts with the first two words of l, has the rest of it too.
func (t *jsonText) goesOn(pos int, l *jsonLiteral) bool {
	if len(l.text) > literalWords {
		return strings.HasPrefix(t.src[pos:], l.text)
	}
	w := t.at(pos)
	return (wordOf(w, 16)&l.masks[2]^l.words[2])|(wordOf(w, 24)&l.masks[3]^l.words[3]) == 0
}

// longestChain bounds the search among keys that start alike. The rest of them are found by name.
const longestChain = 8

// noKeysButOthers is the table of a map.
var noKeysButOthers = KeyTable{Open: true}

func (t *KeyTable) prepareJSON() *jsonKeys {
	slotBits := bits.Len(uint(len(t.Names))) + 1
	x := &jsonKeys{keyIndex: t.prepared(), slots: make([]int32, 1<<slotBits), shift: uint8(64 - slotBits), open: t.Open}
	lengths := make([]int, len(x.slots))
	for i := range x.slots {
		x.slots[i] = -1
	}
	for i, name := range t.Names {
		key, _ := quoted.Append([]byte{'"'}, name)
		field := jsonField{key: newJSONLiteral(string(key) + `":`), chain: -1}
		if t.Constants != nil {
			field.constant = newJSONLiteral(t.Constants[i])
			if inside, ok := strings.CutPrefix(t.Constants[i], `"`); ok {
				text, _, _ := quoted.AppendUnquoted(nil, inside)
				field.text = string(text)
			}
		}
		if slot := x.slot(firstWord(field.key.text[1:])); lengths[slot] < longestChain {
			field.chain, x.slots[slot] = x.slots[slot], int32(i)
			lengths[slot]++
		}
		x.fields = append(x.fields, field)
	}
	x.fields = append(x.fields, jsonField{key: jsonLiteral{words: [4]uint64{1}}})
	t.json.Store(x)
	return x
}

// slot hashes the first word of a key, of which only the part up to the closing quote counts.
func (x *jsonKeys) slot(word uint64) uint64 {
	end := quoted.Special(word)
	return (word & (end ^ (end - 1))) * 0x9e3779b97f4a7c15 >> (x.shift % 64)
}

// A JSONObject is the state of reading one object:
//
//	for o := r.Object(&table); r.Next(&o); {
//		switch o.Index { ... }
//	}
type JSONObject struct {
	// Index is the number in the table of the key just read, or -1 for another key.
	Index int
	// Key is that other key, checked and copied.
	Key string

	keys  *jsonKeys
	next  int    // the key that is expected
	count uint32 // of the keys read
	seen  uint64 // the first of the table's keys; the others are at the end of Decoder.seen
}

// Object opens an object with the keys of table, or with any where that is nil.
func (r *JSONReader) Object(table *KeyTable) JSONObject { return JSONObject{keys: r.openObject(table)} }

func (r *JSONReader) openObject(table *KeyTable) *jsonKeys {
	if table == nil {
		table = &noKeysButOthers
	}
	keys := table.json.Load()
	if keys == nil {
		keys = table.prepareJSON()
	}
	if more := len(keys.required) - 1; more > 0 {
		r.Decoder.seen = append(r.Decoder.seen, make([]uint64, more)...)
	}
	if r.Decoder.depth--; r.Decoder.depth < 0 || r.byteAt(r.pos) != '{' {
		r.GiveUp()
	}
	return keys
}

// Next reads the next key of o that is not a constant's, and reports whether there was one. It closes the
// object, and gives up for a key that is repeated, missing or, unless the table is open, unknown.
func (r *JSONReader) Next(o *JSONObject) bool {
	for !r.Decoder.failed {
		// Until a key has been read, the reader is still at the opening brace.
		pos := r.pos
		if o.count > 0 && r.byteAt(pos) != ',' {
			if pos = r.token(pos); r.byteAt(pos) != ',' {
				return r.closeObject(o, pos)
			}
		}
		pos = r.token(pos + 1)
		i := o.next
		field := &o.keys.fields[i]
		if field.key.differs(r.at(pos)) == 0 && (len(field.key.text) <= 16 || r.goesOn(pos, &field.key)) {
			pos += len(field.key.text)
		} else if o.count == 0 && r.byteAt(pos) == '}' {
			return r.closeObject(o, pos)
		} else if i, pos = r.anyKey(o, pos); i >= 0 {
			field = &o.keys.fields[i]
		} else {
			return !r.Decoder.failed
		}
		seen := &o.seen
		if i >= wordBits {
			seen = &r.Decoder.seen[len(r.Decoder.seen)-len(o.keys.required)+i/wordBits]
		}
		bit := uint64(1) << (uint(i) % wordBits)
		if *seen&bit != 0 {
			break
		}
		*seen |= bit
		o.Index, o.next, o.count = i, i+1, o.count+1
		if r.pos = r.token(pos); field.constant.text == "" {
			return true
		}
		if l := &field.constant; l.differs(r.at(r.pos)) == 0 && (len(l.text) <= 16 || r.goesOn(r.pos, l)) {
			r.pos += len(l.text)
		} else if l.text[0] != '"' || r.Key() != field.text {
			break
		}
	}
	r.GiveUp()
	return false
}

// anyKey reads the key and colon at pos. It returns the key's number and where the text goes on, or sets
// o and the reader for another key, or gives up, and returns -1.
func (r *JSONReader) anyKey(o *JSONObject, pos int) (i, end int) {
	keys, w := o.keys, r.at(pos)
	for i := keys.slots[keys.slot(wordOf(w, 1))]; i >= 0; i = keys.fields[i].chain {
		if l := &keys.fields[i].key; l.differs(w) == 0 && (len(l.text) <= 16 || r.goesOn(pos, l)) {
			return int(i), pos + len(l.text)
		}
	}
	key, pos := r.borrow(pos)
	if pos = r.token(pos); r.byteAt(pos) != ':' {
		r.GiveUp()
		return -1, 0
	}
	if i = keys.find(key); i >= 0 {
		return i, pos + 1
	}
	o.Index, o.Key, o.count, r.pos = -1, r.Decoder.own(key), o.count+1, r.token(pos+1)
	if !keys.open || o.count > r.Decoder.limits.MaxItems {
		r.GiveUp()
	}
	return -1, 0
}

// closeObject returns false, for Next.
func (r *JSONReader) closeObject(o *JSONObject, pos int) bool {
	d, required := &r.Decoder, o.keys.required
	absent := required[0] &^ o.seen
	if more := required[1:]; len(more) > 0 {
		rest := len(d.seen) - len(more)
		for i, word := range more {
			absent |= word &^ d.seen[rest+i]
		}
		d.seen = d.seen[:rest]
	}
	d.depth++
	if r.pos = pos + 1; absent != 0 || r.byteAt(pos) != '}' || o.count > d.limits.MaxItems {
		r.GiveUp()
	}
	return false
}
