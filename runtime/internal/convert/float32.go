package convert

import (
	"math"
	"strconv"
)

// Narrows reports whether rounded, the float32 nearest to f, may stand for f. It must have kept
// the magnitude. A whole number must also be that float32, exactly or as such a one is printed.
func Narrows(f float64, rounded float32) bool {
	switch exact := float64(rounded); {
	case math.IsInf(exact, 0) || (exact == 0 && f != 0):
		return false
	case f != math.Trunc(f) || f == exact:
		return true
	default:
		return f == withDigits(exact, -1)
	}
}

// withDigits rounds the float32 f to a number of decimal digits, or to its shortest form for -1.
func withDigits(f float64, digits int) float64 {
	var buffer [32]byte
	wide, _ := strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], f, 'g', digits, 32)), 64) // it reads all that it writes
	return wide
}

// Widen returns the float64 that f most likely came from. That has the shortest digits of f, so that 0.1 stays
// 0.1 and 1e11 stays 1e11. A whole number of more digits than every float32 keeps is exact, as 4294967296 is.
func Widen(f float32) float64 {
	const keptDigits = 6
	exact, short := float64(f), withDigits(float64(f), -1)
	if exact == math.Trunc(exact) && math.Abs(exact) < 1<<63 && short != withDigits(exact, keptDigits) {
		return exact
	}
	return short
}
