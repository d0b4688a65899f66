package core

import (
	"math"
	"strconv"
	"strings"

	"github.com/protogen/protogen/runtime/internal/decimal"
)

// A loss is what the float that stands for a JSON number does not tell of it.
type loss uint8

const (
	lossless loss = iota
	// lostFraction: the number is no integer, though its float is whole.
	lostFraction
	// lostSpelling: the number is an integer in the digits of a float, whose exact value is another.
	lostSpelling
	// lostDigits: the number is an integer beyond 64 bits that no float is written as.
	lostDigits
)

// A jsonNumber is a number of JSON text.
type jsonNumber struct {
	// number is the exact value where that is an integer of 64 bits, and else only the nearest float.
	number
	// asFloat is set on an exact number that is passed on as its float all the same, since that is how it was written.
	asFloat bool
	loss    loss
}

// faithful is the least number of which a float64 may not keep all the digits.
const faithful = 1e15

// numberAt reads the number at pos. Where there is none, end is the complement of where its syntax fails.
func (t *jsonText) numberAt(pos int) (n jsonNumber, end int) {
	if s, size := decimal.Scan(t.at(pos)); size > 0 {
		if s.Plain && s.Digits-1 < MaxSafeInteger {
			if n.number = (number{float64(int64(s.Digits)), s.Digits, s.Negative, true}); s.Negative {
				n.float = -n.float
			}
			return n, pos + size
		} else if f, ok := s.Float(); ok && math.Abs(f) <= MaxSafeInteger {
			if float64(int64(f)) != f || (f == 0 && s.Negative) {
				return jsonNumber{number: number{float: f}}, pos + size
			} else if s.Digits < faithful {
				return jsonNumber{number: numberOf(f)}, pos + size
			}
		}
	}
	if end = t.numberEnd(pos); end < 0 {
		return n, end
	}
	return readNumber(t.src[pos:end]), end
}

func (t *jsonText) numberEnd(pos int) int {
	digits := func(pos int) int {
		end := pos
		for t.byteAt(end)-'0' < 10 {
			end++
		}
		if end == pos {
			return ^pos
		}
		return end
	}
	if t.byteAt(pos) == '-' {
		pos++
	}
	if t.byteAt(pos) == '0' {
		pos++
	} else {
		pos = digits(pos)
	}
	if t.byteAt(pos) == '.' {
		pos = digits(pos + 1)
	}
	if t.byteAt(pos)|0x20 != 'e' {
		return pos
	}
	if sign := t.byteAt(pos + 1); sign == '+' || sign == '-' {
		pos++
	}
	return digits(pos + 1)
}

// A spelling is a decimal number without its sign: 0.digits × 10^point, with no zero at either end of the digits.
type spelling struct {
	digits      string
	point       int64
	hasExponent bool
}

func spellingOf(text string) (s spelling) {
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		// One out of range becomes the nearest in range, which is as far from any float.
		s.point, _ = strconv.ParseInt(text[e+1:], 10, 48)
		text, s.hasExponent = text[:e], true
	}
	whole, fraction, _ := strings.Cut(text, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	s.digits, s.point = strings.TrimRight(digits, "0"), s.point+int64(len(digits)-len(fraction))
	return s
}

// spells reports whether s is f to a number of digits, or in its shortest form for 0.
func (s spelling) spells(f float64, digits int) bool {
	own := spellingOf(strconv.FormatFloat(f, 'e', digits-1, 64))
	return s.digits == own.digits && s.point == own.point
}

// readNumber reads any JSON number. One too large for a float64 becomes infinite.
func readNumber(text string) (n jsonNumber) {
	const maxDigits = 20 // of a uint64
	text, negative := strings.CutPrefix(text, "-")
	s := spellingOf(text)
	abs, _ := strconv.ParseFloat("0."+s.digits+"e"+strconv.FormatInt(s.point, 10), 64)
	if n.float = abs; negative {
		n.float = -abs
	}
	switch {
	case s.digits == "":
		n.exact = !negative
		return n
	case abs != math.Trunc(abs) || math.IsInf(abs, 0):
		return n
	case s.point < int64(len(s.digits)):
		n.loss = lostFraction
		return n
	case s.point <= maxDigits:
		magnitude, err := strconv.ParseUint(s.digits+strings.Repeat("0", int(s.point)-len(s.digits)), 10, 64)
		if err == nil && (!negative || magnitude <= 1<<63) {
			n.magnitude, n.negative, n.exact = magnitude, negative, true
			n.asFloat = magnitude > MaxSafeInteger && s.hasExponent && s.spells(abs, 0)
			if n.asFloat && n.number != numberOf(n.float) {
				n.loss = lostSpelling
			}
			return n
		}
	}
	// JavaScript writes a float's shortest digits, filled up with zeros. C writes as many as it is asked for.
	if !s.spells(abs, 0) && (!s.hasExponent || !s.spells(abs, len(s.digits))) {
		n.loss = lostDigits
	} else if numberOf(n.float).exact {
		n.loss = lostSpelling
	}
	return n
}

// appendCBOR writes a number with a loss as a float even where that is whole, so that it takes a decoder's slow path.
func (n jsonNumber) appendCBOR(dst []byte) []byte {
	switch {
	case n.loss != lossless:
		return appendFloat64(dst, n.float)
	case n.exact && !n.asFloat:
		return n.appendIdentity(dst)
	}
	return appendFloat(dst, n.float)
}
