package tree

import (
	"math"
	"slices"
	"strings"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// AppendJSON appends a checked item of CBOR to dst as compact JSON, with its keys in order.
func AppendJSON(dst []byte, item string) []byte {
	buffer := mem.TakeBuffer()
	defer buffer.Release()
	var w json.Writer
	w.Reset(0, &syntax.Loosest)
	w.End = math.MaxInt
	buffer.Bytes, _ = writeJSON(&w, buffer.Bytes, item, 0)
	return append(dst, buffer.Bytes[:len(buffer.Bytes)-1]...)
}

// writeJSON writes the checked item at pos, and returns its end. A byte string stands for the JSON that it holds.
func writeJSON(w *json.Writer, b []byte, src string, pos int) (_ []byte, end int) {
	first := src[pos]
	major, n, next := first&0xe0, uint64(first&0x1f), pos+1
	if n >= 24 {
		_, n, next = cbor.Head(src, pos)
	}
	switch {
	case major == cbor.MajorText:
		return w.Text(b, "", src[next:next+int(n)]), next + int(n)
	case major == cbor.MajorBytes:
		return append(append(b, src[next:next+int(n)]...), ','), next + int(n)
	case major == cbor.MajorUint:
		return w.Uint(b, "", n), next
	case major == cbor.MajorNegint:
		return w.Int(b, "", ^int64(n)), next
	case major == cbor.MajorArray:
		w.Depth--
		for b = append(b, '['); n > 0; n-- {
			b, next = writeJSON(w, b, src, next)
		}
		return w.Close(b, ']'), next
	case major == cbor.MajorMap:
		w.Depth--
		for b = append(b, '{'); n > 0; n-- {
			var key string
			key, next = cbor.TextAt(src, next)
			b, next = writeJSON(w, w.Key(b, key), src, next)
		}
		return w.Close(b, '}'), next
	case first == cbor.Null:
		return w.Null(b, ""), next
	case first == cbor.False || first == cbor.True:
		return w.Bool(b, "", first == cbor.True), next
	}
	return w.Float(b, "", cbor.FloatOf(first, n)), next
}

// AppendCBOR appends checked, compact JSON to dst as CBOR in its shortest form. A number that CBOR
// cannot hold becomes the nearest float64, and inexactAt is where the first of them starts in text, or -1.
func AppendCBOR(dst []byte, text string) (_ []byte, inexactAt int) {
	c := converter{inexactAt: -1}
	c.Open(text)
	dst, _ = c.value(slices.Grow(dst, len(text)), text, 0)
	return dst, c.inexactAt
}

type converter struct {
	json.Source
	inexactAt int
}

func (c *converter) value(b []byte, src string, pos int) (_ []byte, end int) {
	switch src[pos] {
	case '"':
		text, end := c.TextAt(pos)
		return cbor.AppendText(b, text), end
	case 't':
		return append(b, cbor.True), pos + len("true")
	case 'f':
		return append(b, cbor.False), pos + len("false")
	case 'n':
		return append(b, cbor.Null), pos + len("null")
	case '{':
		return c.container(b, src, pos, cbor.MajorMap)
	case '[':
		return c.container(b, src, pos, cbor.MajorArray)
	}
	n, literal, end := c.NumberAt(pos)
	switch {
	case !n.FitsCBOR() && c.inexactAt < 0:
		c.inexactAt = pos
	case n.IsInt64 && n == literal && n.Float != 0 && (n != n.Rounded() || !strings.ContainsAny(src[pos:end], "eE")):
		return cbor.AppendInteger(b, n), end
	}
	return cbor.AppendFloat(b, n.Rounded().Float), end
}

func (c *converter) container(b []byte, src string, pos int, major byte) (_ []byte, end int) {
	start, n := len(b), uint64(0)
	if b = append(b, major); src[pos+1]|0x20 == '}' {
		return b, pos + 2
	}
	for ; n == 0 || src[pos] == ','; n++ {
		if b, pos = c.value(b, src, pos+1); major == cbor.MajorMap {
			b, pos = c.value(b, src, pos+1)
		}
	}
	var head [9]byte
	return slices.Replace(b, start, start+1, cbor.AppendHead(head[:0], major, n)...), pos + 1
}
