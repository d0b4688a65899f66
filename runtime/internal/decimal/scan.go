// Package decimal reads and writes the numbers of JSON, eight digits at a time.
//
// Floats are read to the nearest float64, and written in the fewest digits that read back.
package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// A Window is text that may be read or written whole, whatever part of it is wanted.
type Window = [64]byte

const (
	ones  = 0x0101010101010101
	zeros = '0' * ones
)

// A Short is a number of at most 19 digits: Digits × 10^Exponent.
type Short struct {
	Digits   uint64
	Exponent int
	Negative bool
	// Plain is set where the text had neither a fraction nor an exponent.
	Plain bool
}

const maxDigits = 19

var scales = [16]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// leadingDigits returns the value and the number of the digits that word starts with.
func leadingDigits(word uint64) (value uint64, n uint) {
	word ^= zeros
	n = uint(bits.TrailingZeros64(((word+0x76*ones)|word)&(0x80*ones))) / 8
	word = (word << (64 - 8*n) * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32, n
}

func wordAt(w *Window, at uint) uint64 { return binary.LittleEndian.Uint64(w[at%32:]) }

// Natural reads the integer of at most 15 digits, with no sign, fraction or exponent, that w starts with.
// size is 0 where w starts with anything else.
func Natural(w *Window) (value uint64, size int) {
	value, n := leadingDigits(wordAt(w, 0))
	if n == 8 {
		low, more := leadingDigits(wordAt(w, 8))
		value, n = value*scales[more%16]+low, n+more
	}
	if next := w[n%32]; n == 16 || next == '.' || next|0x20 == 'e' || (w[0] == '0' && n > 1) {
		return 0, 0
	}
	return value, int(n)
}

// Scan reads the number that w starts with. size is 0 where that is no JSON number, or too long to be a Short.
func Scan(w *Window) (s Short, size int) {
	var at uint
	if s.Negative = w[0] == '-'; s.Negative {
		at = 1
	}
	start := at
	for n := uint(8); n == 8 && at <= 24; at += n {
		var value uint64
		value, n = leadingDigits(wordAt(w, at))
		s.Digits = s.Digits*scales[n%16] + value
	}
	count := at - start
	if count == 0 || (w[start] == '0' && count > 1) {
		return s, 0
	}
	if s.Plain = w[at%64] != '.'; !s.Plain {
		at++
		start = at
		for n := uint(8); n == 8 && at < 32; at += n {
			var value uint64
			value, n = leadingDigits(wordAt(w, at))
			s.Digits = s.Digits*scales[n%16] + value
		}
		if at == start || at >= 32 {
			return s, 0
		}
		s.Exponent, count = -int(at-start), count+at-start
	}
	if count > maxDigits && count-leadingZeros(w) > maxDigits {
		return s, 0
	}
	if w[at%64]|0x20 != 'e' {
		return s, int(at)
	}
	exponent, size := scanExponent(w[at%64+1:])
	if size == 0 {
		return s, 0
	}
	s.Exponent, s.Plain = s.Exponent+exponent, false
	return s, int(at) + 1 + size
}

// leadingZeros counts the zeros before the first other digit.
func leadingZeros(w *Window) (n uint) {
	for _, c := range w {
		if c == '0' {
			n++
		} else if c != '-' && c != '.' {
			break
		}
	}
	return n
}

func scanExponent(text []byte) (exponent, size int) {
	if text[0] == '-' || text[0] == '+' {
		size = 1
	}
	value, n := leadingDigits(binary.LittleEndian.Uint64(text[size:]))
	switch {
	case n == 0 || n > 4:
		return 0, 0
	case text[0] == '-':
		return -int(value), size + int(n)
	}
	return int(value), size + int(n)
}

// Float returns the float64 nearest to s. It declines a large exponent, and about one number in 700,
// which lies so near halfway between two floats that 64 bits of its power of ten cannot decide.
func (s Short) Float() (f float64, ok bool) {
	var sign uint64
	if s.Negative {
		sign = 1 << 63
	}
	if s.Digits == 0 || uint(s.Exponent+maxPower) >= uint(len(powers)) {
		return math.Float64frombits(sign), s.Digits == 0
	}
	shift := bits.LeadingZeros64(s.Digits)
	// The true product is at least high, and less than high+2.
	high, _ := bits.Mul64(s.Digits<<(shift&63), powers[s.Exponent+maxPower])
	top := high >> 63
	half := uint64(1) << (9 + top)
	if (high&(2*half-1))-(half-1) <= 1 {
		return 0, false
	}
	// The mantissa's own leading bit adds one to the exponent, and so does a carry out of it.
	exponent := uint64(log2Power(s.Exponent)-shift+63+1022) + top
	return math.Float64frombits(sign | (exponent<<52 + (high>>(9+top)+1)>>1)), true
}
