package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// triples holds the three digits of each number below 1000, the first lowest. Its top byte counts the digits that
// are left without the zeros at the start, and times four those left without the zeros at the end.
var triples = func() (table [1024]uint32) {
	for n := range uint32(1000) {
		a, b, c := n/100, n/10%10, n%10
		fromStart, toEnd := 1+min(a+b, 1)+min(a, 1), min(n, 1)+min(b+c, 1)+min(c, 1)
		table[n] = zeros&0xffffff | a | b<<8 | c<<16 | fromStart<<24 | toEnd<<26
	}
	return table
}()

func triple(n uint64) uint32 { return triples[n%1024] }

// put writes three digits, and a byte after them that means nothing.
func put(w *Window, at int, digits uint32) { binary.LittleEndian.PutUint32(w[uint(at)%32:], digits) }

// putFirst writes n, which is below 1000, without zeros before it.
func putFirst(w *Window, at int, n uint64) int {
	digits := triple(n)
	size := digits >> 24 & 3
	put(w, at, digits>>((24-8*size)%32))
	return at + int(size)
}

// split cuts a number below 10^9 into threes.
func split(n uint64) (a, b, c uint64) {
	a, thousands := n*1125899907>>50, n*1099511628>>40
	return a, thousands - 1000*a, n - 1000*thousands
}

// PutUint writes n from at, which is 0 or 1, and returns where it ends.
func PutUint(w *Window, at int, n uint64) int {
	if n < 1000 {
		return putFirst(w, at, n)
	}
	if n >= 1e9 {
		return putLong(w, at, n)
	}
	a, b, c := split(n)
	if a == 0 {
		at = putFirst(w, at, b)
	} else {
		at = putFirst(w, at, a) + 3
		put(w, at-3, triple(b))
	}
	put(w, at, triple(c))
	return at + 3
}

func putLong(w *Window, at int, n uint64) int {
	at = PutUint(w, at, n/1e9)
	a, b, c := split(n % 1e9)
	putNine(w, at, triple(a), triple(b), triple(c))
	return at + 9
}

func putNine(w *Window, at int, a, b, c uint32) {
	rest := w[uint(at)%32:]
	binary.LittleEndian.PutUint32(rest, a)
	binary.LittleEndian.PutUint32(rest[3:], b)
	binary.LittleEndian.PutUint32(rest[6:], c)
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
	whole := int64(abs)
	if whole < 1000 {
		at = putFirst(w, at, uint64(whole))
	} else {
		at = PutUint(w, at, uint64(whole))
	}
	if float64(whole) == abs {
		return at
	}
	const width = 18 // the places that the fraction is filled up to
	digits, places := shortest(math.Float64bits(abs))
	binary.LittleEndian.PutUint64(w[uint(at)%32:], zeros&^0xff|'.')
	if at++; places > width {
		at, places = at+places-width, width
	}
	fraction := (digits - uint64(whole)*scales[uint(places)%32]) * scales[uint(width-places)%32]
	last := fraction / 1e9
	if rest := fraction - last*1e9; rest != 0 {
		a, b, c := split(last)
		putNine(w, at, triple(a), triple(b), triple(c))
		at, last = at+9, rest
	}
	a, b, c := split(last)
	putNine(w, at, triple(a), triple(b), triple(c))
	switch {
	case c != 0:
		return at + 6 + int(triple(c)>>26)
	case b != 0:
		return at + 3 + int(triple(b)>>26)
	}
	return at + int(triple(a)>>26)
}

func putWithExponent(w *Window, f float64) int {
	n := len(strconv.AppendFloat(w[:0], f, 'e', -1, 64))
	if string(w[n-4:n-1]) == "e-0" {
		w[n-2] = w[n-1]
		n--
	}
	return n
}

// shortest returns the shortest digits of the float with these bits, filled up to 16 or 17 with zeros, and how
// many places after the point they end. The float is no integer, and at least 10^-6.
//
// The method is Giulietti's Schubfach. In this range its power of ten is exact in one word.
func shortest(float uint64) (digits uint64, places int) {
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
	return digits, -k
}

// timesOdd returns the high word of a product, made odd where the low word is not zero.
func timesOdd(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high | (low|-low)>>63
}
