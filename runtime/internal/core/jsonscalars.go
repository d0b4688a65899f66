package core

import (
	"math"

	"github.com/protogen/protogen/runtime/internal/decimal"
	"github.com/protogen/protogen/runtime/internal/quoted"
)

// This file has the scalars that a JSONWriter writes, and arrays of them.

// Const writes a scalar that is JSON already.
//
//go:noinline
func (w *JSONWriter) Const(key, value string) {
	w.Raw(key)
	w.Raw(value)
	w.endValue(0)
}

// Null writes null.
//
//go:noinline
func (w *JSONWriter) Null(key string) {
	w.Raw(key)
	w.n += copy(w.at(w.n)[:], "null,")
}

// Bool writes a boolean.
func (w *JSONWriter) Bool(key string, v bool) {
	if w.Raw(key); v {
		w.n += copy(w.at(w.n)[:], "true,")
	} else {
		w.n += copy(w.at(w.n)[:], "false,")
	}
}

// Text writes a string.
func (w *JSONWriter) Text(key, s string) {
	if size := len(key) + len(s) + 3; len(w.buf)-w.n >= quoted.PutRoom+spareRoom && quoted.PutShort(putAt(w.buf, w.n), key, s) {
		w.n += size
	} else {
		w.anyText(key, s)
	}
}

func (w *JSONWriter) anyText(key, s string) {
	if len(s) > w.end-w.n {
		w.end, s = -1, ""
	}
	w.room(len(key) + len(s))
	w.put(key)
	w.at(w.n)[0] = '"'
	w.n++
	if read, written, valid := quoted.QuoteRun(w.buf[w.n:], s); valid && read == len(s) && len(w.buf)-w.n-written >= spareRoom {
		w.at(w.n + written)[0] = '"'
		w.endValue(written + 1)
		return
	}
	out, ok := quoted.Append(w.bytes(), s)
	if w.adopt(out); !ok {
		w.end = -1
	}
	w.Raw(`",`)
}

// Key writes a key of a map, which must not be in table where there is one.
func (w *JSONWriter) Key(table *KeyTable, key string) {
	if table != nil && table.prepared().find(key) >= 0 {
		w.end = -1
	}
	w.Text("", key)
	w.buf[w.n-1] = ':'
}

func (w *JSONWriter) unsafeNumber() {
	if !w.limits.Wide {
		w.end = -1
	}
}

// Int writes an integer.
func (w *JSONWriter) Int(key string, n int64) {
	if n > MaxSafeInteger || n < -MaxSafeInteger {
		w.unsafeNumber()
	}
	if w.room(len(key)); key != "" {
		w.put(key)
	}
	if n >= 0 {
		w.endValue(decimal.PutUint(w.at(w.n), 0, uint64(n)))
	} else {
		w.endValue(decimal.PutInt(w.at(w.n), n))
	}
}

// Uint writes an integer that is not negative.
func (w *JSONWriter) Uint(key string, n uint64) {
	if n > MaxSafeInteger {
		w.unsafeNumber()
	}
	if w.room(len(key)); key != "" {
		w.put(key)
	}
	w.endValue(decimal.PutUint(w.at(w.n), 0, n))
}

// Float writes a number.
func (w *JSONWriter) Float(key string, f float64) {
	switch {
	case math.Abs(f) <= MaxSafeInteger:
	case isFinite(f):
		w.unsafeNumber()
	default:
		w.end, f = -1, 0
	}
	if w.room(len(key)); key != "" {
		w.put(key)
	}
	w.endValue(decimal.PutFloat(w.at(w.n), f))
	w.growth += floatGrowth
}

// Texts writes an array of strings.
func (w *JSONWriter) Texts(key string, list []string) {
	if w.Array(key, len(list)) {
		for _, s := range list {
			w.Text("", s)
		}
		w.EndArray()
	}
}

// Ints writes an array of integers.
func (w *JSONWriter) Ints(key string, list []int64) {
	if w.Array(key, len(list)) {
		for _, n := range list {
			w.Int("", n)
		}
		w.EndArray()
	}
}

// Floats writes an array of numbers.
func (w *JSONWriter) Floats(key string, list []float64) {
	if w.Array(key, len(list)) {
		for _, f := range list {
			w.Float("", f)
		}
		w.EndArray()
	}
}
