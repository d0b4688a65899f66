package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// eightDigits spreads n, which is below 10^8, over the bytes of a word, the first digit lowest.
func eightDigits(n uint64) uint64 {
	high := n * 109951163 >> 40
	fours := high | (n-high*10000)<<32
	high = (fours * 10486 >> 20) & 0x0000007f0000007f
	twos := high | (fours-high*100)<<16
	high = (twos * 103 >> 10) & 0x000f000f000f000f
	return high | (twos-high*10)<<8
}

func putWord(w *Window, at int, word uint64) { binary.LittleEndian.PutUint64(w[uint(at)%32:], word) }

// PutUint writes n from at, which is 0 or 1, and returns where it ends.
func PutUint(w *Window, at int, n uint64) int {
	first := n
	switch {
	case n < 10:
		w[at&1] = '0' + byte(n)
		return at + 1
	case n >= 1e16:
		first = n / 1e16
	case n >= 1e8:
		first = n / 1e8
	}
	word := eightDigits(first)
	unused := bits.TrailingZeros64(word) & 56
	putWord(w, at, (word|zeros)>>unused)
	if at += 8 - unused/8; n < 1e8 {
		return at
	}
	if n >= 1e16 {
		putWord(w, at, eightDigits(n/1e8%1e8)|zeros)
		at += 8
	}
	putWord(w, at, eightDigits(n%1e8)|zeros)
	return at + 8
}

// PutInt writes n and returns its length.
func PutInt(w *Window, n int64) int {
	if n >= 0 {
		return PutUint(w, 0, uint64(n))
	}
	w[0] = '-'
	return PutUint(w, 1, -uint64(n))
}

// PutFloat writes a finite f as JavaScript would, and returns its length. Two things differ: -0 keeps
// its sign, and from 2^53 on there is an exponent, lest the digits be taken for an exact integer.
func PutFloat(w *Window, f float64) int {
	abs, at := math.Abs(f), int(math.Float64bits(f)>>63)
	if abs >= 1<<53 || (abs < 1e-6 && abs != 0) {
		return putWithExponent(w, f)
	}
	w[0] = '-'
	if n := int64(abs); float64(n) == abs {
		return PutUint(w, at, uint64(n))
	}
	digits, point := shortest(math.Float64bits(abs))
	upper := digits / 1e8
	first, middle, last := upper/1e8, eightDigits(upper%1e8), eightDigits(digits%1e8)
	count := 17 - bits.LeadingZeros64(last)/8
	if last == 0 {
		count = 9 - bits.LeadingZeros64(middle)/8
	}
	middle, last = middle|zeros, last|zeros
	if point <= 0 {
		putWord(w, at, zeros&^0xff00|'.'<<8)
		at += 2 - point
		w[uint(at)%32] = '0' + byte(first)
		putWord(w, at+1, middle)
		putWord(w, at+9, last)
		return at + count
	}
	// The digits are written one place late, and then those before the point again in their own.
	w[at] = '0' + byte(first)
	putWord(w, at+10, last)
	if point <= 8 {
		putWord(w, at+2, middle)
		putWord(w, at+1, withPoint(middle, point-1))
	} else {
		putWord(w, at+1, middle)
		putWord(w, at+9, withPoint(last, point-9))
	}
	return at + count + 1
}

// withPoint puts a point after the first n digits of word, whose last digit drops out.
func withPoint(word uint64, n int) uint64 {
	shift := uint(8*n) % 64
	before := word & (1<<shift - 1)
	return before | '.'<<shift | (word^before)<<8
}

func putWithExponent(w *Window, f float64) int {
	n := len(strconv.AppendFloat(w[:0], f, 'e', -1, 64))
	if string(w[n-4:n-1]) == "e-0" {
		w[n-2] = w[n-1]
		n--
	}
	return n
}

// shortest returns the shortest digits of the float with these bits, filled up to 17 with zeros, and how
// many of them stand before the point. The float is no integer, and at least 10^-6.
//
// The method is Giulietti's Schubfach. In this range its power of ten is exact in one word.
func shortest(float uint64) (digits uint64, point int) {
	c, q := float&(1<<52-1)|1<<52, int(float>>52)-1075
	below, scaled := 4*c-2, q*1262611
	if c == 1<<52 { // the next float down is nearer than the next one up
		below, scaled = below+1, scaled-524031
	}
	k := scaled >> 22
	power, shift := powers[maxPower-k], uint(q+log2Power(-k)+1)%64
	// These are four times the float and the ends of its interval, over 10^k. The ends belong to an even float.
	value := timesOdd(power, 4*c<<shift)
	lower, upper := timesOdd(power, below<<shift)+c&1, timesOdd(power, (4*c+2)<<shift)-c&1

	digits = (value + 1 + value>>2&1) >> 2 // the nearest, and the even one on a tie
	if 4*digits < lower {
		digits++
	}
	if tens := upper / 40 * 10; 4*tens >= lower {
		digits = tens
	}
	point = 17 + k
	if digits < 1e16 {
		digits, point = digits*10, point-1
	}
	return digits, point
}

// timesOdd returns the high word of a product, made odd where the low word is not zero.
func timesOdd(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high | (low|-low)>>63
}
