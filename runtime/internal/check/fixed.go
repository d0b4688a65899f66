package check

import (
	"strings"

	"github.com/protogen/protogen/runtime/internal/mem"
)

// A fixedWord checks the eight bytes from at, all at once. Each byte must lie in its own
// lane of one of the ranges.
type fixedWord struct {
	at     int
	ranges []wordRange
}

// A wordRange holds what carries into a lane's high bit from the first byte of its range,
// and from the byte after the last. A zero lane matches nothing.
type wordRange struct{ first, past uint64 }

// A fixedPair is two words that follow each other, with two ranges each, as matchPairs reads them.
type fixedPair struct {
	at     uint64
	ranges [2]struct{ first, past [2]uint64 }
}

// A fixedMatcher matches ASCII text of one length.
type fixedMatcher struct {
	size  int
	words []fixedWord
	// pairs holds the same by twos, where that is faster.
	pairs []fixedPair
}

func newFixedMatcher(layout string, classes []string) fixedMatcher {
	m := fixedMatcher{size: len(layout)}
	for at := 0; at < len(layout); at += 8 {
		m.words = append(m.words, newFixedWord(max(min(at, len(layout)-8), 0), layout, classes))
	}
	if matchesPairs && len(layout) >= 16 {
		m.pairs = fixedPairs(layout, classes)
	}
	return m
}

func newFixedWord(at int, layout string, classes []string) fixedWord {
	word := fixedWord{at: at}
	for lane := range 8 {
		class := "\x00" // what text shorter than a word is padded with
		if at+lane < len(layout) {
			class = classes[layout[at+lane]-'0']
		}
		word.allow(lane, class)
	}
	return word
}

// fixedPairs returns nil where a class has more than two ranges.
func fixedPairs(layout string, classes []string) (pairs []fixedPair) {
	for at := 0; at < len(layout); at += 16 {
		pair := fixedPair{at: uint64(min(at, len(layout)-16))}
		for half := range 2 {
			for i, r := range newFixedWord(int(pair.at)+8*half, layout, classes).ranges {
				if i == len(pair.ranges) {
					return nil
				}
				pair.ranges[i].first[half], pair.ranges[i].past[half] = r.first, r.past
			}
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

func (w *fixedWord) allow(lane int, class string) {
	has := func(b int) bool { return b < 0x80 && strings.IndexByte(class, byte(b)) >= 0 }
	for b, count := 0, 0; b < 0x80; b++ {
		if !has(b) {
			continue
		}
		first := b
		for has(b) {
			b++
		}
		if count == len(w.ranges) {
			w.ranges = append(w.ranges, wordRange{})
		}
		w.ranges[count].first |= uint64(0x80-first) << (8 * lane)
		w.ranges[count].past |= uint64(0x80-b) << (8 * lane)
		count++
	}
}

// passes sets the high bit of each lane of word that is allowed. A lane's ranges do not overlap,
// so a byte is in one where it is past an odd number of their ends.
func (w *fixedWord) passes(word uint64) (inside uint64) {
	for _, r := range w.ranges {
		inside ^= (word + r.first) ^ (word + r.past)
	}
	return inside &^ word
}

func (m *fixedMatcher) match(s string) bool {
	switch {
	case len(s) != m.size:
		return false
	case m.pairs != nil:
		return matchPairs(m.pairs, s)
	case len(s) < 8:
		return m.words[0].passes(mem.FirstWord(s))&mem.HighBits == mem.HighBits
	}
	all := uint64(mem.HighBits)
	for i := range m.words {
		all &= m.words[i].passes(mem.Load64(s, m.words[i].at))
	}
	return all == mem.HighBits
}
