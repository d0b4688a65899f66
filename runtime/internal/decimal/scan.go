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

var scales = [32]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// digitsAt returns eight bytes, in which each digit has become its value.
func digitsAt(w *Window, at uint) uint64 { return binary.LittleEndian.Uint64(w[at%32:]) ^ zeros }

// others sets the high bit of the first byte of word that is no digit's value, and of none before it.
func others(word uint64) uint64 { return ((word + 0x76*ones) | word) & (0x80 * ones) }

// valueOf joins eight digits, of which the first is lowest.
func valueOf(word uint64) uint64 {
	word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

// leadingDigits returns the value and the number of the digits before the first of others, of which there is one.
func leadingDigits(word, others uint64) (value uint64, n uint) {
	end := uint(bits.TrailingZeros64(others)) // 8n+7
	return valueOf(word << 8 << ((end ^ 63) % 64)), end / 8
}

// Natural reads the integer of at most 15 digits, with no sign, fraction or exponent, that w starts with.
// size is 0 where w starts with anything else.
func Natural(w *Window) (value uint64, size int) {
	var n uint
	word := digitsAt(w, 0)
	if found := others(word); found != 0 {
		value, n = leadingDigits(word, found)
	} else if more := digitsAt(w, 8); others(more) != 0 {
		value, n = leadingDigits(more, others(more))
		value, n = valueOf(word)*scales[n%32]+value, n+8
	}
	if next := w[n%32]; next == '.' || next|0x20 == 'e' || (byte(word) == 0 && n > 1) {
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
	for ; at <= maxDigits+1 && w[at]-'0' < 10; at++ {
		s.Digits = s.Digits*10 + uint64(w[at]-'0')
	}
	count := at - start
	if count == 0 || (count > 1 && w[start] == '0') {
		return s, 0
	}
	if s.Plain = w[at%64] != '.'; !s.Plain {
		at++
		start = at
		word := digitsAt(w, at)
		for ; others(word) == 0; word = digitsAt(w, at) {
			if s.Digits, at = s.Digits*1e8+valueOf(word), at+8; at >= 32 {
				return s, 0
			}
		}
		value, n := leadingDigits(word, others(word))
		if s.Digits, at = s.Digits*scales[n%32]+value, at+n; at == start {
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
	word := binary.LittleEndian.Uint64(text[size:]) ^ zeros
	value, n := leadingDigits(word, others(word)|1<<63)
	switch {
	case n == 0 || n > 4:
		return 0, 0
	case text[0] == '-':
		return -int(value), size + int(n)
	}
	return int(value), size + int(n)
}

// Float returns the float64 nearest to s. It declines a large exponent, and about one number in 500,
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
	if high >>= top; high%1024-511 <= 1 {
		return 0, false
	}
	// The mantissa's own leading bit adds one to the exponent, and so does a carry out of it.
	exponent := uint64(log2Power(s.Exponent)-shift+63+1022) + top
	return math.Float64frombits(sign | (exponent<<52 + (high>>9+1)>>1)), true
}
