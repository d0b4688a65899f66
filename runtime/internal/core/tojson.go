package core

import (
	"math"

	"github.com/protogen/protogen/runtime/internal/decimal"
)

// AppendJSON appends the checked item raw as compact JSON, with its keys in order.
func AppendJSON(dst []byte, raw string) []byte {
	w := jsonWriters.Get().(*JSONWriter) //nolint:errcheck // the pool holds nothing else
	w.end = math.MaxInt
	w.convert(raw, 0)
	dst = w.appendTo(dst)
	w.release()
	return dst
}

// convert writes the checked item at pos, and returns its end.
func (w *JSONWriter) convert(src string, pos int) int {
	first := src[pos]
	major, n, next := first&0xe0, uint64(first&0x1f), pos+1
	if n >= 24 {
		_, n, next = head(src, pos)
	}
	if major == majorText {
		w.Text("", src[next:next+int(n)])
		return next + int(n)
	}
	w.room(0)
	switch out := w.at(w.n); {
	case major == majorUint:
		w.endValue(decimal.PutUint(out, 0, n))
	case major == majorNegint:
		w.endValue(decimal.PutInt(out, ^int64(n)))
	case major == majorArray:
		out[0] = '['
		for w.n++; n > 0; n-- {
			next = w.convert(src, next)
		}
		w.room(0)
		w.close(']')
	case major == majorMap:
		out[0] = '{'
		for w.n++; n > 0; n-- {
			next = w.convert(src, next)
			w.buf[w.n-1] = ':'
			next = w.convert(src, next)
		}
		w.room(0)
		w.close('}')
	case first == itemNull:
		w.Null("")
	case first == itemFalse || first == itemTrue:
		w.Bool("", first == itemTrue)
	default:
		w.endValue(decimal.PutFloat(out, floatOf(first, n)))
	}
	return next
}
