// Package json reads and writes the JSON of RFC 8259, without duplicate keys or bad Unicode. It knows no schema.
package json

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/decimal"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/quoted"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A window is a stretch of JSON that is read or written by words, with no test for its end.
type window = decimal.Window

const windowSize = len(window{})

// wordAt returns the eight bytes of w from at on, which must lie within it.
func wordAt(w *window, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(w), at))[:])
}

// A Source is text that reads as if zeros followed it. No token holds a zero, so each one ends there by itself.
// Its methods check only what they must to stay within the text. They are right for valid JSON.
type Source struct {
	src string
	// tail holds the text from tailAt on, and zeros after it.
	tailAt int
	tail   [2 * windowSize]byte
	// skipped holds large arrays and objects that have been passed over, in order.
	skipped []span
}

// Open starts on a new text.
func (s *Source) Open(src string) {
	s.skipped = s.skipped[:0]
	s.Extend(src)
}

// Extend goes on with a text that starts with the present one.
func (s *Source) Extend(src string) {
	if s.src, s.tailAt = src, len(src)-windowSize; s.tailAt >= 0 {
		*(*window)(s.tail[:]) = *(*window)(mem.In(src, s.tailAt))
		return
	}
	s.tailAt, *(*window)(s.tail[:]) = 0, window{}
	copy(s.tail[:], src)
}

// Close lets go of the text.
func (s *Source) Close() {
	if s.src = ""; cap(s.skipped) > keptEntries {
		s.skipped = nil
	}
}

// keptEntries is the most entries of a list that stays with a pooled reader.
const keptEntries = 16 << 10

// at returns the window at pos, which is from 0 to the text's length. Nobody may write to it.
func (s *Source) at(pos int) *window {
	if pos < s.tailAt {
		return (*window)(mem.In(s.src, pos))
	}
	return (*window)(unsafe.Add(unsafe.Pointer(&s.tail), pos-s.tailAt))
}

// ByteAt returns 0 outside the text.
func (s *Source) ByteAt(pos int) byte {
	if uint(pos) < uint(len(s.src)) {
		return s.src[pos]
	}
	return 0
}

// Token returns where the first token from pos on starts.
func (s *Source) Token(pos int) int {
	if uint(pos) < uint(len(s.src)) && s.src[pos] > ' ' {
		return pos
	}
	return s.skipSpace(pos)
}

// skipSpace takes each white character together with the spaces or tabs after it, as indentation has them.
func (s *Source) skipSpace(pos int) int {
	const (
		ones  = 0x0101010101010101
		white = uint64(1<<' ' | 1<<'\n' | 1<<'\t' | 1<<'\r')
	)
	w := s.at(pos)
	for c := w[0]; c <= ' ' && white&(1<<(c%64)) != 0; c = w[0] {
		n, indent := 1, uint64(' '*ones)
		if w[1] == '\t' {
			indent = '\t' * ones
		}
		for n < windowSize-16 && wordAt(w, n) == indent {
			n += 8
		}
		pos += n + bits.TrailingZeros64(wordAt(w, n)^indent|1<<63)/8
		w = s.at(pos)
	}
	return pos
}

// plainLength returns the length of the string that w starts with, if that is short and is ASCII without escapes, or else -1.
func plainLength(w *window) int {
	for at := 1; at <= windowSize-8; at += 8 {
		if found := quoted.Special(wordAt(w, at)); found != 0 {
			if at += bits.TrailingZeros64(found) >> 3; w[at&(windowSize-1)] == '"' {
				return at - 1
			}
			break
		}
	}
	return -1
}

// TextAt returns the string at pos and its end, which is -1 where there is no valid one. The string may be borrowed.
func (s *Source) TextAt(pos int) (text string, end int) {
	if s.ByteAt(pos) != '"' {
		return "", -1
	}
	if n := plainLength(s.at(pos)); n >= 0 {
		return s.src[pos+1 : pos+1+n], pos + n + 2
	}
	if end = stringEnd(s.src, pos); end < 0 {
		return "", -1
	}
	if text = s.src[pos+1 : end-1]; strings.IndexByte(text, '\\') < 0 {
		return text, end
	}
	out, _, stop := quoted.AppendUnquoted(make([]byte, 0, len(text)+2*quoted.Slack), s.src[pos+1:])
	if stop != quoted.Closed {
		return "", -1
	}
	return mem.Borrow(out), end
}

// NumberAt reads the number at pos, as [syntax.ParseNumber] does. Where there
// is none, end is the complement of the offset at which its syntax fails.
func (s *Source) NumberAt(pos int) (n, literal syntax.Number, end int) {
	if short, size := decimal.Scan(s.at(pos)); size > 0 {
		if short.Plain && short.Digits-1 < syntax.MaxSafeInteger {
			n = syntax.IntNumber(short.Digits, short.Negative)
			return n, n, pos + size
		}
		if f, ok := short.Float(); ok && math.Abs(f) <= syntax.MaxSafeInteger &&
			(short.Digits < faithful || (short.Digits < 1e17 && float64(int64(f)) != f)) {
			n = syntax.FloatNumber(f)
			return n, n, pos + size
		}
	}
	if end = s.numberEnd(pos); end >= 0 {
		n, literal = syntax.ParseNumber(s.src[pos:end])
	}
	return n, literal, end
}

// faithful is the least number of which a float64 may not keep all the digits.
const faithful = 1e15

func (s *Source) numberEnd(pos int) int {
	digits := func(pos int) int {
		end := pos
		for s.ByteAt(end)-'0' < 10 {
			end++
		}
		if end == pos {
			return ^pos
		}
		return end
	}
	if s.ByteAt(pos) == '-' {
		pos++
	}
	if s.ByteAt(pos) == '0' {
		pos++
	} else {
		pos = digits(pos)
	}
	if s.ByteAt(pos) == '.' {
		pos = digits(pos + 1)
	}
	if s.ByteAt(pos)|0x20 != 'e' {
		return pos
	}
	if sign := s.ByteAt(pos + 1); sign == '+' || sign == '-' {
		pos++
	}
	return digits(pos + 1)
}

// KindAt returns the kind of the value at pos, or none where no value starts there.
func (s *Source) KindAt(pos int) syntax.Kind {
	switch s.ByteAt(pos) {
	case '{':
		return syntax.Object
	case '[':
		return syntax.Array
	case '"':
		return syntax.String
	case 't', 'f':
		return syntax.Boolean
	case 'n':
		return syntax.Null
	case 0:
		return 0
	}
	if _, size := decimal.Natural(s.at(pos)); size > 0 {
		return syntax.Integer
	}
	if n, _, end := s.NumberAt(pos); end >= 0 {
		return n.Kind()
	}
	return 0
}
