package syntax

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A Number is a number of either format. Equal numbers are ==, whatever their spelling.
type Number struct {
	// Float is the nearest float64. It is infinite for a number past that range.
	Float float64
	// Magnitude and Negative hold an integer of 64 bits, for which IsInt64 is set.
	Magnitude uint64
	Negative  bool
	IsInt64   bool
	// exact holds a number of JSON that is neither such an integer nor a way to write Float.
	exact decimal
}

// A decimal is 0.digits × 10^point without a sign. Neither end of its digits is a zero.
type decimal struct {
	digits string
	point  int64
}

// IntNumber returns the integer with the given magnitude and sign.
func IntNumber(magnitude uint64, negative bool) Number {
	if negative && magnitude > 0 {
		return Number{Float: -float64(magnitude), Magnitude: magnitude, Negative: true, IsInt64: true}
	}
	return Number{Float: float64(magnitude), Magnitude: magnitude, IsInt64: true}
}

// FloatNumber returns the number that f is exactly.
func FloatNumber(f float64) Number {
	if f != math.Trunc(f) || f >= 1<<64 || f < -(1<<63) {
		return Number{Float: f}
	}
	return Number{Float: f, Magnitude: uint64(math.Abs(f)), Negative: f < 0, IsInt64: true}
}

func decimalOf(text string) (d decimal, hasExponent bool) {
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		// An exponent out of range becomes the nearest in range, which is as far from any float.
		d.point, _ = strconv.ParseInt(text[e+1:], 10, 48)
		text, hasExponent = text[:e], true
	}
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return decimal{}, hasExponent
	}
	return decimal{strings.TrimRight(digits, "0"), d.point + int64(len(digits)-len(fraction))}, hasExponent
}

// spells reports whether d is f rounded to a number of digits, or to its shortest form for 0.
func (d decimal) spells(f float64, digits int) bool {
	const longestFloat = 800
	if digits > longestFloat || math.IsInf(f, 0) {
		return false
	}
	own, _ := decimalOf(strconv.FormatFloat(f, 'e', digits-1, 64))
	return d == own
}

// ParseNumber reads a valid JSON number. Text that is how a float64 is commonly printed stands for that float, so
// 1.2345678901234567e18 is 1234567890123456768. literal is the number that the digits say in that case too.
func ParseNumber(text string) (n, literal Number) {
	const uint64Digits, floatDigits = 20, 17
	d, hasExponent := decimalOf(text)
	negative := strings.HasPrefix(text, "-")
	f, _ := strconv.ParseFloat("0."+d.digits+"e"+strconv.FormatInt(d.point, 10), 64)
	if negative {
		f = -f
	}
	zeros := d.point - int64(len(d.digits))
	if zeros >= 0 && d.point <= uint64Digits {
		magnitude, err := strconv.ParseUint("0"+d.digits+strings.Repeat("0", int(zeros)), 10, 64)
		if err == nil && (!negative || magnitude <= 1<<63) {
			literal = IntNumber(magnitude, negative)
			if literal.Float = f; hasExponent && d.spells(f, 0) {
				return FloatNumber(f), literal
			}
			return literal, literal
		}
	}
	literal = Number{Float: f, exact: d}
	// JavaScript prints a float's shortest digits, filled up with zeros. C prints as many digits as it is asked for.
	isFraction := f != math.Trunc(f) && (len(d.digits) <= floatDigits || d.spells(f, len(d.digits)))
	isInteger := zeros >= 0 && (d.spells(f, 0) || (hasExponent && d.spells(f, len(d.digits))))
	if isFraction || (isInteger && (hasExponent || f != math.MinInt64)) {
		return FloatNumber(f), literal
	}
	return literal, literal
}

// Kind returns Integer or Fraction.
func (a Number) Kind() Kind {
	if a.exact.point < int64(len(a.exact.digits)) || a.Float != math.Trunc(a.Float) {
		return Fraction
	}
	return Integer
}

// FitsCBOR reports whether CBOR can carry a. It carries a fraction as its nearest float64, unless that is whole.
func (a Number) FitsCBOR() bool { return a.exact.digits == "" || a.Float != math.Trunc(a.Float) }

// Rounded returns what a float64 holds of a.
func (a Number) Rounded() Number {
	return FloatNumber(max(-math.MaxFloat64, min(a.Float, math.MaxFloat64)))
}

// Int64 returns a, if it is an integer in that range.
func (a Number) Int64() (int64, bool) {
	if a.Negative {
		return -int64(a.Magnitude), true
	}
	return int64(a.Magnitude), a.IsInt64 && a.Magnitude <= math.MaxInt64
}

// Uint64 returns a, if it is an integer in that range.
func (a Number) Uint64() (uint64, bool) { return a.Magnitude, a.IsInt64 && !a.Negative }

// String returns the shortest decimal for a.
func (a Number) String() string {
	sign := ""
	if a.Negative || (!a.IsInt64 && math.Signbit(a.Float)) {
		sign = "-"
	}
	switch {
	case a.IsInt64:
		return sign + strconv.FormatUint(a.Magnitude, 10)
	case a.exact.digits != "":
		return sign + "0." + a.exact.digits + "e" + strconv.FormatInt(a.exact.point, 10)
	}
	return strconv.FormatFloat(a.Float, 'g', -1, 64)
}

func (a Number) decimal() decimal {
	if a.exact.digits != "" {
		return a.exact
	}
	d, _ := decimalOf(a.String())
	return d
}

// Compare returns -1, 0 or 1 as a is less than, equal to or greater than b.
func (a Number) Compare(b Number) int {
	if a.Float != b.Float || a == b {
		return cmp.Compare(a.Float, b.Float)
	}
	x, y := a.decimal(), b.decimal()
	if x.digits == "" || y.digits == "" || math.Signbit(a.Float) != math.Signbit(b.Float) { // both round to zero
		return cmp.Compare(math.Copysign(float64(len(x.digits)), a.Float), math.Copysign(float64(len(y.digits)), b.Float))
	}
	if math.Signbit(a.Float) {
		x, y = y, x
	}
	return cmp.Or(cmp.Compare(x.point, y.point), strings.Compare(x.digits, y.digits))
}

// MultipleOf divides the numbers as their shortest decimals, so 0.3 is a multiple of 0.1. b is above zero.
func (a Number) MultipleOf(b Number) bool {
	if a.IsInt64 && b.IsInt64 {
		return a.Magnitude%b.Magnitude == 0
	}
	x, y := a.decimal(), b.decimal()
	zeros := (x.point - int64(len(x.digits))) - (y.point - int64(len(y.digits)))
	if x.digits == "" || zeros < 0 {
		return x.digits == ""
	}
	// The remainder is carried along, so that the time is linear in the digits that a peer sends.
	const chunk = 18
	divisor, _ := new(big.Int).SetString(y.digits, 10)
	rest, ten, part := new(big.Int), big.NewInt(10), new(big.Int)
	shift := func(n int64) { rest.Mul(rest, part.Exp(ten, big.NewInt(n), divisor)) }
	for digits := x.digits; digits != ""; digits = digits[min(chunk, len(digits)):] {
		next := digits[:min(chunk, len(digits))]
		value, _ := strconv.ParseInt(next, 10, 64)
		shift(int64(len(next)))
		rest.Add(rest, part.SetInt64(value)).Mod(rest, divisor)
	}
	shift(zeros)
	return rest.Mod(rest, divisor).Sign() == 0
}
