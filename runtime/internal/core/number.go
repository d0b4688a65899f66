package core

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
)

// A number is an exact 64-bit integer, or failing that a float.
type number struct {
	float     float64
	magnitude uint64
	negative  bool
	exact     bool
}

func numberAt(src string, pos int) number {
	major, arg, _ := head(src, pos)
	switch major {
	case majorUint:
		return number{float: float64(arg), magnitude: arg, exact: true}
	case majorNegint:
		return number{float: -float64(arg + 1), magnitude: arg + 1, negative: true, exact: true}
	}
	return numberOf(floatOf(src[pos], arg))
}

func numberOf(f float64) number {
	if f != math.Trunc(f) || f >= 1<<64 || f < -(1<<63) {
		return number{float: f}
	}
	return number{float: f, magnitude: uint64(math.Abs(f)), negative: f < 0, exact: true}
}

// parseNumber reads a JSON number. One too large for a float64 becomes infinite.
func parseNumber(text string) number {
	n := readNumber(text)
	if (n.exact && !n.asFloat) || (!n.exact && n.float == math.MinInt64) { // it must not round into the range of int64
		return n.number
	}
	return numberOf(n.float)
}

func (a number) compare(b number) int {
	switch {
	case a.float != b.float || (!a.exact && !b.exact):
		return cmp.Compare(a.float, b.float)
	case !a.exact: // a lies just outside the integers of 64 bits, and b was rounded to it
		return cmp.Compare(a.float, 0)
	case !b.exact:
		return cmp.Compare(0, b.float)
	case a.negative:
		return cmp.Compare(b.magnitude, a.magnitude)
	}
	return cmp.Compare(a.magnitude, b.magnitude)
}

func (a number) String() string {
	switch {
	case !a.exact:
		return strconv.FormatFloat(a.float, 'g', -1, 64)
	case a.negative:
		return "-" + strconv.FormatUint(a.magnitude, 10)
	}
	return strconv.FormatUint(a.magnitude, 10)
}

// multipleOf divides the numbers as their shortest decimals, so 0.3 is a multiple of 0.1.
func (a number) multipleOf(b number) bool {
	if a.exact && b.exact && a.magnitude <= MaxSafeInteger {
		return a.magnitude%b.magnitude == 0
	}
	x, okX := new(big.Rat).SetString(a.String())
	y, okY := new(big.Rat).SetString(b.String())
	return okX && okY && x.Quo(x, y).IsInt()
}

func (a number) appendIdentity(dst []byte) []byte {
	switch {
	case !a.exact:
		return appendFloat(dst, a.float)
	case a.negative:
		return appendHead(dst, majorNegint, a.magnitude-1)
	}
	return appendHead(dst, majorUint, a.magnitude)
}

// appendFloat64 writes f as a float, even where it is whole.
func appendFloat64(dst []byte, f float64) []byte {
	return binary.BigEndian.AppendUint64(append(dst, itemFloat64), math.Float64bits(f))
}
