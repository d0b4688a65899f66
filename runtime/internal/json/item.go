package json

import (
	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/decimal"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/quoted"
)

// ShortItem reads the next value if it is of the commonest scalars, and returns it as CBOR. Otherwise it returns "".
func (r *Reader) ShortItem() string {
	const room = quoted.ShortSize + 2
	w := r.at(r.Pos)
	switch w[0] {
	case '"':
		n := plainLength(w)
		if uint(n) > quoted.ShortSize {
			return ""
		}
		if r.Arena.Free() < room {
			r.Arena.Renew()
		}
		out, head := (*[room]byte)(r.Arena.Next()), 1
		if out[0] = cbor.MajorText + byte(n); n >= 24 {
			out[0], out[1], head = cbor.MajorText|24, byte(n), 2
		}
		*(*[quoted.ShortSize]byte)(out[head:]) = [quoted.ShortSize]byte(w[1:])
		r.Pos += n + 2
		return r.Arena.Take(head + n)
	case 't', 'f':
		if r.Bool() {
			return "\xf5"
		}
		return "\xf4"
	case 'n':
		if r.Null() {
			return "\xf6"
		}
	case '{':
		if w[1] == '}' {
			r.Pos += 2
			return "\xa0"
		}
	case '[':
		if w[1] == ']' {
			r.Pos += 2
			return "\x80"
		}
	default:
		if n, size := decimal.Natural(w); size > 0 {
			var item [9]byte
			r.Pos += size
			return r.Arena.Clone(mem.Borrow(cbor.AppendHead(item[:0], cbor.MajorUint, n)))
		}
	}
	return ""
}
