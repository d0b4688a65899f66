package core

import (
	"math/bits"
	"strings"
	"sync/atomic"

	"github.com/protogen/protogen/runtime/internal/quoted"
)

// jsonKeys is a KeyTable as it is looked for in JSON.
type jsonKeys struct {
	fields []jsonField
	// firstRequired is the first word of required.
	firstRequired uint64
	// hints is where the table's own start among a reader's.
	hints uint
	open  bool
	// slots holds, by the hash of its first word, the first of a chain of fields.
	slots []int32
	shift uint8
	*keyIndex
}

type jsonField struct {
	// usual is the key with its quotes and colon, and the constant if there is one. Nothing
	// matches it where that is too long, or the field has no bit in the first word.
	usual    jsonLiteral
	bit      uint64
	constant string // as JSON
	text     string // what a constant string holds
	chain    int32  // the next field of the same slot, or -1
}

// A jsonLiteral is text of up to a window that is compared by words.
type jsonLiteral struct {
	first, firstMask, second, secondMask uint64
	text                                 string
}

func newJSONLiteral(text string) jsonLiteral {
	masks, padded := prefixMasks[min(len(text), 16)], text+strings.Repeat("\x00", 16)
	return jsonLiteral{load64(padded, 0), masks[0], load64(padded, 8), masks[1], text}
}

// starts reports whether w starts with the first two words of l.
func (l *jsonLiteral) starts(w *window) bool {
	return wordAt(w, 0)&l.firstMask == l.first && wordAt(w, 8)&l.secondMask == l.second
}

// goesOn reports whether w has the rest of l too.
func (l *jsonLiteral) goesOn(w *window) bool {
	for at := len(l.text) - 8; at > 8; at -= 8 {
		if wordAt(w, at) != load64(l.text, at) {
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
	x.firstRequired = x.required[0]
	lengths := make([]int, len(x.slots))
	for i := range x.slots {
		x.slots[i] = -1
	}
	for i, name := range t.Names {
		field := jsonField{usual: jsonLiteral{first: 1}, bit: 1 << (i % wordBits), chain: -1}
		if t.Constants != nil {
			field.constant = t.Constants[i]
		}
		if inside, ok := strings.CutPrefix(field.constant, `"`); ok {
			text, _, _ := quoted.AppendUnquoted(nil, inside)
			field.text = string(text)
		}
		key, _ := quoted.Append([]byte{'"'}, name)
		if usual := string(key) + `":` + field.constant; len(usual) < windowSize && i < wordBits {
			field.usual = newJSONLiteral(usual)
			if slot := x.slot(firstWord(usual[1:])); lengths[slot] < longestChain {
				field.chain, x.slots[slot] = x.slots[slot], int32(i)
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

// lookUp returns the number of the field whose usual text w starts with, or -1.
func (x *jsonKeys) lookUp(w *window) int {
	i := x.slots[x.slot(wordAt(w, 1))]
	for ; i >= 0; i = x.fields[i].chain {
		if l := &x.fields[i].usual; l.starts(w) && l.goesOn(w) {
			break
		}
	}
	return int(i)
}
