package cbor

import (
	"encoding/binary"
	"math"

	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A Writer appends the items of one message to a buffer, and checks each as it goes.
// It writes no byte beyond the result.
type Writer struct{ syntax.Output }

// Object enters a map of n entries and appends its head. Where it reports true, Leave must follow the entries.
func (w *Writer) Object(b []byte, n int) ([]byte, bool) { return w.enter(b, MajorMap, n) }

// Array is Object for an array.
func (w *Writer) Array(b []byte, n int) ([]byte, bool) { return w.enter(b, MajorArray, n) }

func (w *Writer) enter(b []byte, major byte, n int) ([]byte, bool) {
	switch {
	case !w.Enter(b, n):
		return b, false
	case n < 24:
		return append(b, major|byte(n)), true
	}
	return AppendHead(b, major, uint64(n)), true
}

// Null appends null.
func (*Writer) Null(b []byte) []byte { return append(b, Null) }

// Bool appends a boolean.
func (*Writer) Bool(b []byte, v bool) []byte {
	if v {
		return append(b, True)
	}
	return append(b, False)
}

// Text appends a string. Short ASCII is checked as it is copied.
func (w *Writer) Text(b []byte, s string) []byte {
	at, n := len(b), len(s)
	if uint(n-1) >= syntax.ShortText || n+2 > cap(b)-at {
		return w.anyText(b, s)
	}
	var bits uint64
	if n >= 24 {
		mem.Put(b, at, MajorText|24)
		mem.Put(b, at+1, byte(n))
		at += 2
		to, half := mem.At(b, at), (n-16)>>1
		if bits = mem.Copy16(to, 0, s, 0) | mem.Copy16(to, half, s, half) | mem.Copy16(to, n-16, s, n-16); n > 48 {
			bits |= mem.Copy16(to, 16, s, 16) | mem.Copy16(to, 32, s, 32) | mem.Copy16(to, n-48, s, n-48) | mem.Copy16(to, n-32, s, n-32)
		}
	} else {
		mem.Put(b, at, MajorText|byte(n))
		at++
		switch to := mem.At(b, at); {
		case n > 16:
			bits = mem.Copy16(to, 0, s, 0) | mem.Copy16(to, n-16, s, n-16)
		case n >= 8:
			bits = mem.Copy8To16(to, s)
		case n >= 4:
			bits = mem.Copy4To8(to, s)
		default:
			bits = mem.CopyFew(to, s)
		}
	}
	if bits&mem.HighBits != 0 {
		return w.anyText(b, s)
	}
	return b[:at+n]
}

func (w *Writer) anyText(b []byte, s string) []byte {
	if (len(s) > syntax.ShortText && len(s) > w.End-len(b)) || !syntax.ValidText(s) {
		w.Fail()
		return b
	}
	return AppendText(b, s)
}

// Int appends an integer.
func (w *Writer) Int(b []byte, n int64) []byte {
	if uint64(n) < 24 {
		return append(b, byte(n))
	}
	return w.largeInt(b, n)
}

func (w *Writer) largeInt(b []byte, n int64) []byte {
	if n > maxSafeInteger || n < -maxSafeInteger {
		w.WideNumber()
	}
	return AppendInt(b, n)
}

// Uint appends an integer that is not negative.
func (w *Writer) Uint(b []byte, n uint64) []byte {
	if n > maxSafeInteger {
		w.WideNumber()
	}
	return AppendHead(b, MajorUint, n)
}

// Float appends a number.
func (w *Writer) Float(b []byte, f float64) []byte {
	switch {
	case math.Abs(f) <= maxSafeInteger:
	case isFinite(f):
		w.WideNumber()
	default:
		w.Fail()
	}
	if w.Limits.KeepFloats {
		return binary.BigEndian.AppendUint64(append(b, Float64), math.Float64bits(f))
	}
	return AppendFloat(b, f)
}

// Item appends a checked item of the given shape.
func (w *Writer) Item(b []byte, item string, shape syntax.Shape) []byte {
	at, n := len(b), len(item)
	if n > w.End-at || !w.Allows(shape) {
		w.Fail()
		return b
	}
	if n < 16 || n > syntax.ShortText || n > cap(b)-at {
		return append(b, item...)
	}
	to := mem.At(b, at)
	for i := 0; i < n-16; i += 16 {
		mem.Copy16(to, i, item, i)
	}
	mem.Copy16(to, n-16, item, n-16)
	return b[:at+n]
}
