package syntax

import (
	"math/bits"

	"github.com/protogen/protogen/runtime/internal/mem"
)

// An Index finds a text's position in a fixed list, faster than a Go map does.
type Index struct {
	Texts []string
	// slots holds positions plus one, by hash. Where many texts share a hash, byText takes its place.
	slots  []uint32
	shift  uint8
	byText map[string]int
}

// NewIndex indexes texts, which must differ from each other.
func NewIndex(texts []string) Index {
	const longestProbe = 8
	size := bits.Len(uint(len(texts))) + 2
	x := Index{Texts: texts, slots: make([]uint32, 1<<size+longestProbe+1), shift: uint8(64 - size)}
	for i, text := range texts {
		first := Hash(text) >> x.shift
		slot := first
		for x.slots[slot] != 0 {
			slot++
		}
		if x.slots[slot] = uint32(i + 1); slot-first == longestProbe-1 {
			x.slots, x.byText = nil, map[string]int{}
			for i, text := range texts {
				x.byText[text] = i
			}
			break
		}
	}
	return x
}

// Hash is a quick hash of a text's length and its two ends. It is best in its high bits.
func Hash(text string) uint64 {
	word := uint64(len(text))
	if len(text) >= 8 {
		word += mem.Load64(text, 0) + bits.RotateLeft64(mem.Load64(text, len(text)-8), 29)
	} else {
		word += mem.FirstWord(text) << 8
	}
	return word * 0x9e3779b97f4a7c15
}

// Find returns the position of text, or -1.
func (x *Index) Find(text string) int {
	if x.slots == nil {
		if i, ok := x.byText[text]; ok {
			return i
		}
		return -1
	}
	for slot := Hash(text) >> (x.shift & 63); ; slot++ {
		if i := int(x.slots[slot]) - 1; i < 0 || x.Texts[i] == text {
			return i
		}
	}
}

// A Key is a key that a struct declares.
type Key struct {
	Name     string
	Required bool
	// Constant is the one text, boolean or null that the key can have, in the format that is read. It may be empty.
	Constant string
}

// MaskedKeys is how many of a struct's keys have a bit in the mask of those that were seen.
const MaskedKeys = 64
