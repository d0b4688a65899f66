package core

import "strings"

// A fixedWord checks the eight bytes from at, all at once. Each byte must lie in its own
// lane of one of the ranges.
type fixedWord struct {
	at     int
	ranges [2]wordRange // enough for most classes, and free of a loop
	more   []wordRange
}

// A wordRange holds what carries into a lane's high bit from the first byte of its range,
// and from the byte after the last. A zero lane matches nothing.
type wordRange struct{ first, past uint64 }

// FixedPattern matches ASCII text with one byte for each digit of layout, taken from the
// class that the digit numbers.
func FixedPattern(source, layout string, classes ...string) *Pattern {
	p := &Pattern{source: source, size: len(layout), simple: len(layout) >= 8}
	for at := 0; at < len(layout); at += 8 {
		word := fixedWord{at: max(min(at, len(layout)-8), 0)}
		for lane := range 8 {
			class := "\x00" // what text shorter than a word is padded with
			if word.at+lane < len(layout) {
				class = classes[layout[word.at+lane]-'0']
			}
			word.allow(lane, class)
		}
		p.fixed, p.simple = append(p.fixed, word), p.simple && word.more == nil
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
		r := w.slot(count)
		r.first |= uint64(0x80-first) << (8 * lane)
		r.past |= uint64(0x80-b) << (8 * lane)
		count++
	}
}

func (w *fixedWord) slot(i int) *wordRange {
	if i < len(w.ranges) {
		return &w.ranges[i]
	}
	if i -= len(w.ranges); i == len(w.more) {
		w.more = append(w.more, wordRange{})
	}
	return &w.more[i]
}

func (r *wordRange) holds(word uint64) uint64 { return (word + r.first) &^ (word + r.past) }

// passes sets the high bit of each lane of word that is allowed.
func (w *fixedWord) passes(word uint64) uint64 {
	inside := w.ranges[0].holds(word) | w.ranges[1].holds(word)
	for i := range w.more {
		inside |= w.more[i].holds(word)
	}
	return inside &^ word
}

func (p *Pattern) matchFixed(s string) bool {
	if len(s) != p.size {
		return false
	}
	if !p.simple {
		return p.matchAnyFixed(s)
	}
	all, words := uint64(highBits), p.fixed
	for i := range words {
		w := &words[i]
		word := load64(s, w.at)
		all &= ((word+w.ranges[0].first)&^(word+w.ranges[0].past) | (word+w.ranges[1].first)&^(word+w.ranges[1].past)) &^ word
	}
	return all == highBits
}

// matchAnyFixed is matchFixed for short text and classes of many ranges too.
func (p *Pattern) matchAnyFixed(s string) bool {
	all, words := uint64(highBits), p.fixed
	if len(s) < 8 {
		return all&words[0].passes(firstWord(s)) == highBits
	}
	for i := range words {
		all &= words[i].passes(load64(s, words[i].at))
	}
	return all == highBits
}
