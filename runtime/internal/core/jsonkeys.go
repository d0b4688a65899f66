package core

import (
	"math/bits"
	"sync/atomic"

	"github.com/protogen/protogen/runtime/internal/quoted"
)

// jsonKeys is a KeyTable as it is looked for in JSON.
type jsonKeys struct {
	fields []jsonField
	// hints is where the table's own start among a reader's.
	hints uint
	// needed is firstRequired, a load nearer.
	needed uint64
	open   bool
	// slots holds, by the hash of its first word, the first of a chain of fields.
	slots []int32
	shift uint8
	chain []int32 // for each field, the next of the same slot, or -1
	*keyIndex
}

type jsonField struct {
	// key has its quotes and colon. Nothing matches it where the field has no bit in the first word.
	key      jsonLiteral
	bit      uint64
	constant *jsonConstant
}

type jsonConstant struct {
	jsonLiteral
	inside string // what a string holds
}

// longestLiteral leaves room in a window for a byte before it and two after it.
const longestLiteral = windowSize - 3

// A jsonLiteral is text that is compared by words. Nothing matches one that is too long.
type jsonLiteral struct {
	first, firstMask, second, secondMask uint64
	text                                 string
}

func newJSONLiteral(text string) jsonLiteral {
	if len(text) > longestLiteral {
		return jsonLiteral{first: 1, text: text}
	}
	masks, words := prefixMasks[min(len(text), 16)], padded(Lend(text))
	return jsonLiteral{load64(words, 0), masks[0], load64(words, 8), masks[1], text}
}

// starts reports whether w has the first two words of l after its first byte.
func (l *jsonLiteral) starts(w *window) bool {
	return wordAt(w, 1)&l.firstMask == l.first && wordAt(w, 9)&l.secondMask == l.second
}

// goesOn reports whether w has the rest of l too.
func (l *jsonLiteral) goesOn(w *window) bool {
	for at := len(l.text) - 8; at > 8; at -= 8 {
		if wordAt(w, at+1) != load64(l.text, at) {
			return false
		}
	}
	return true
}

// longestChain bounds the search among keys that start alike. The rest of them are found by name.
const longestChain = 8

// anyKeys is the table of a map.
var anyKeys = KeyTable{Open: true}

// hintsGiven counts the hints that tables have taken.
var hintsGiven atomic.Uint32

func (t *KeyTable) prepareJSON() *jsonKeys {
	slotBits := bits.Len(uint(len(t.Names))) + 1
	x := &jsonKeys{keyIndex: t.prepared(), slots: make([]int32, 1<<slotBits), shift: uint8(64 - slotBits), open: t.Open}
	x.hints = uint(hintsGiven.Add(uint32(len(t.Names)+1))) - uint(len(t.Names)+1)
	x.needed, x.chain = x.firstRequired, make([]int32, len(t.Names))
	lengths := make([]int, len(x.slots))
	for i := range x.slots {
		x.slots[i] = -1
	}
	for i, name := range t.Names {
		field := jsonField{key: jsonLiteral{first: 1}, bit: 1 << (i % wordBits)}
		if t.Constants != nil && t.Constants[i] != "" {
			inside, _, _ := quoted.AppendUnquoted(nil, t.Constants[i][1:])
			field.constant = &jsonConstant{newJSONLiteral(t.Constants[i]), string(inside)}
		}
		if key, _ := quoted.Append([]byte{'"'}, name); i < wordBits {
			field.key = newJSONLiteral(string(key) + `":`)
			if slot := x.slot(firstWord(field.key.text[1:])); lengths[slot] < longestChain {
				x.chain[i], x.slots[slot] = x.slots[slot], int32(i)
				lengths[slot]++
			}
		}
		x.fields = append(x.fields, field)
	}
	t.json.Store(x)
	return x
}

// slot hashes the first word of a key, of which only the part up to the closing quote counts.
func (x *jsonKeys) slot(word uint64) uint64 {
	end := quoted.Special(word)
	return (word & (end ^ (end - 1))) * 0x9e3779b97f4a7c15 >> (x.shift % 64)
}

// lookUp returns the number of the field whose key w has after its first byte, or -1.
func (x *jsonKeys) lookUp(w *window) int {
	i := x.slots[x.slot(wordAt(w, 2))]
	for ; i >= 0; i = x.chain[i] {
		if l := &x.fields[i].key; l.starts(w) && l.goesOn(w) {
			break
		}
	}
	return int(i)
}
