package json

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/protogen/protogen/runtime/internal/decimal"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/quoted"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A Writer appends the values of one message to a buffer, and checks each as it goes. It
// may write to all of the buffer's capacity, so the buffer must be one of our own.
//
// Each value is written with key, the literal text before it, and with a comma after it.
// A closing bracket takes the place of the last comma.
type Writer struct {
	syntax.Output
	// Growth is the most by which the numbers so far are longer as CBOR. See [SurelyFits].
	Growth int64
}

// room returns b with capacity for size more bytes, and for a window after those.
func room(b []byte, size int) []byte {
	if cap(b)-len(b) < size+windowSize+8 {
		return grow(b, size)
	}
	return b
}

//go:noinline
func grow(b []byte, size int) []byte { return slices.Grow(b, max(len(b), size)+2*quoted.PutRoom) }

// Raw appends literal text, and leaves room for a window. It calls nothing, and so costs less than append.
func Raw(b []byte, text string) []byte {
	b = room(b, len(text))
	to, size := mem.At(b, len(b)), len(text)
	switch {
	case size > 16:
		for i := 0; i < size-16; i += 16 {
			mem.Copy16(to, i, text, i)
		}
		mem.Copy16(to, size-16, text, size-16)
	case size >= 8:
		mem.Copy8To16(to, text)
	case size >= 4:
		mem.Copy4To8(to, text)
	case size > 0:
		out, last := (*[4]byte)(to), uint(size-1)
		out[0], out[last/2%2], out[last%4] = text[0], text[last/2], text[last]
	}
	return b[:len(b)+size]
}

// A Lead is literal text that is written often, in a form that is copied in one step where it is short.
type Lead struct {
	Text  string
	start [32]byte
}

// NewLead prepares text.
func NewLead(text string) Lead {
	l := Lead{Text: text}
	copy(l.start[:], text)
	return l
}

// Append appends the text.
func (l *Lead) Append(b []byte) []byte {
	if cap(b)-len(b) < len(l.start) || len(l.Text) > len(l.start) {
		return append(b, l.Text...)
	}
	*(*[32]byte)(mem.At(b, len(b))) = l.start
	return b[:len(b)+len(l.Text)]
}

// IntAfter is Int with a Lead for its key.
func (w *Writer) IntAfter(b []byte, l *Lead, n int64) []byte {
	if cap(b)-len(b) < len(l.start)+windowSize+8 || len(l.Text) > len(l.start) || uint64(n) > syntax.MaxSafeInteger {
		return w.Int(b, l.Text, n)
	}
	*(*[32]byte)(mem.At(b, len(b))) = l.start
	b = b[:len(b)+len(l.Text)]
	return endValue(b, decimal.PutUint(after(b), 0, uint64(n)))
}

// after returns the window that follows b.
func after(b []byte) *window { return (*window)(mem.At(b, len(b))) }

// endValue takes in the value of this size that was put after b.
func endValue(b []byte, size int) []byte {
	mem.Put(b, len(b)+size, ',')
	return b[:len(b)+size+1]
}

// Null writes null.
func (*Writer) Null(b []byte, key string) []byte { return append(Raw(b, key), "null,"...) }

// Bool writes a boolean.
func (*Writer) Bool(b []byte, key string, v bool) []byte {
	if b = Raw(b, key); v {
		return append(b, "true,"...)
	}
	return append(b, "false,"...)
}

// Text writes a string.
func (w *Writer) Text(b []byte, key, s string) []byte {
	if n := len(b); cap(b)-n >= quoted.PutRoom && quoted.PutShort((*[quoted.PutRoom]byte)(mem.At(b, n)), key, s) {
		return b[:n+len(key)+len(s)+3]
	}
	return w.anyText(b, key, s)
}

func (w *Writer) anyText(b []byte, key, s string) []byte {
	b = Raw(room(b, quoted.PutRoom), key)
	if len(s) > syntax.ShortText && len(s) > w.End-len(b) {
		w.Fail()
		return b
	}
	start := len(b)
	b = append(room(b, len(s)+quoted.PutRoom), '"')
	if read, written, valid := quoted.QuoteRun(b[len(b):cap(b)], s); valid && read == len(s) && cap(b)-len(b)-written >= quoted.Slack {
		return append(b[:len(b)+written], `",`...)
	}
	b, valid := quoted.Append(b, s)
	if !valid {
		w.Fail()
		return b[:start]
	}
	return append(b, `",`...)
}

// Key writes the key of an entry.
func (w *Writer) Key(b []byte, key string) []byte {
	const filler = 0x3030303030303030
	if n := len(key); n <= 8 && cap(b)-len(b) >= windowSize { // one word holds it
		if word := mem.FirstWord(key); quoted.Special(word|filler&^mem.PrefixMasks[n][0]) == 0 {
			out := after(b)
			out[0] = '"'
			binary.LittleEndian.PutUint64(out[1:], word)
			out[n+1], out[n+2] = '"', ':'
			return b[:len(b)+n+3]
		}
	}
	longer := w.Text(b, "", key)
	if len(longer) > len(b) {
		longer[len(longer)-1] = ':'
	}
	return longer
}

// Int writes an integer.
func (w *Writer) Int(b []byte, key string, n int64) []byte {
	if b = room(b, 0); key != "" {
		b = Raw(b, key)
	}
	if uint64(n) <= syntax.MaxSafeInteger {
		return endValue(b, decimal.PutUint(after(b), 0, uint64(n)))
	}
	if n > 0 || n < -syntax.MaxSafeInteger {
		w.WideNumber()
	}
	return endValue(b, decimal.PutInt(after(b), n))
}

// Uint writes an integer that is not negative.
func (w *Writer) Uint(b []byte, key string, n uint64) []byte {
	if n > syntax.MaxSafeInteger {
		w.WideNumber()
	}
	b = Raw(b, key)
	return endValue(b, decimal.PutUint(after(b), 0, n))
}

// Float writes a number.
func (w *Writer) Float(b []byte, key string, f float64) []byte {
	switch {
	case math.Abs(f) <= syntax.MaxSafeInteger:
	case math.Abs(f) <= math.MaxFloat64:
		w.WideNumber()
	default:
		w.End, f = -1, 0
	}
	if b = room(b, 0); key != "" {
		b = Raw(b, key)
	}
	w.Growth += numberGrowth
	return endValue(b, decimal.PutFloat(after(b), f))
}

// Value writes checked JSON.
func (w *Writer) Value(b []byte, key, text string, facts Facts) []byte {
	if b = Raw(b, key); !w.Allows(facts.Shape) || len(text) > w.End-len(b) {
		w.Fail()
		return b
	}
	if facts.Grows {
		w.Growth += numberGrowth * int64(len(text)) / 2
	}
	return append(append(b, text...), ',')
}

// Close ends a container, which Enter has begun, with the given bracket.
func (w *Writer) Close(b []byte, bracket byte) []byte {
	w.Depth++
	if last := len(b) - 1; b[last] == ',' {
		b = b[:last]
	}
	return append(b, bracket, ',')
}
