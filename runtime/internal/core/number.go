package core

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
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
	if digits, negative := strings.CutPrefix(text, "-"); !strings.ContainsAny(digits, ".eE") {
		switch n, err := strconv.ParseUint(digits, 10, 64); {
		case err != nil:
		case !negative:
			return number{float: float64(n), magnitude: n, exact: true}
		case n > 0 && n <= 1<<63:
			return number{float: -float64(n), magnitude: n, negative: true, exact: true}
		}
	}
	f, _ := strconv.ParseFloat(text, 64)
	return numberOf(f)
}

func (a number) compare(b number) int {
	switch {
	case a.float != b.float || (!a.exact && !b.exact):
		return cmp.Compare(a.float, b.float)
	case !a.exact: // a is 2^64, to which b was rounded up
		return 1
	case !b.exact:
		return -1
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
