package core

import "strings"

// A fixedWord checks the eight bytes from at, all at once. Each byte must lie in its own
// lane of one of the ranges.
type fixedWord struct {
	at     int
	ranges []wordRange
}

// A wordRange holds what carries into a lane's high bit from the first byte of its range,
// and from the byte after the last. A zero lane matches nothing.
type wordRange struct{ first, past uint64 }

// FixedPattern matches ASCII text with one byte for each digit of layout, taken from the
// class that the digit numbers.
func FixedPattern(source, layout string, classes ...string) *Pattern {
	p := &Pattern{source: source, size: len(layout)}
	for at := 0; at < len(layout); at += 8 {
		word := fixedWord{at: max(min(at, len(layout)-8), 0)}
		for lane := range 8 {
			class := "\x00" // what text shorter than a word is padded with
			if word.at+lane < len(layout) {
				class = classes[layout[word.at+lane]-'0']
			}
			word.allow(lane, class)
		}
		p.fixed = append(p.fixed, word)
	}
	return p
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

func (p *Pattern) matchFixed(s string) bool {
	if len(s) != p.size {
		return false
	}
	all := uint64(highBits)
	for i := range p.fixed {
		var word, inside uint64
		if len(s) >= 8 {
			word = load64(s, p.fixed[i].at)
		} else {
			word = firstWord(s)
		}
		for _, r := range p.fixed[i].ranges {
			inside |= (word + r.first) &^ (word + r.past)
		}
		all &= inside &^ word
	}
	return all == highBits
}
