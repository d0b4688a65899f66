package tree

import (
	"slices"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// Equal compares the value of a at i with that of b at j, as JSON Schema does: the order of
// keys and the spelling of numbers do not count. Where they are the same, it returns their ends.
func Equal(a *Doc, i int, b *Doc, j int) (same bool, endA, endB int) {
	kind := a.Kind(i)
	switch {
	case kind != b.Kind(j):
		return false, 0, 0
	case kind == syntax.String:
		x, endA := a.Text(i)
		y, endB := b.Text(j)
		return x == y, endA, endB
	case kind&syntax.Numeric != 0:
		return a.Number(i) == b.Number(j), a.End(i), b.End(j)
	case kind != syntax.Array && kind != syntax.Object:
		return a.Tag(i) == b.Tag(j), a.End(i), b.End(j)
	}
	x, y := a.Children(i), b.Children(j)
	for {
		switch moreA, moreB := a.Next(&x), b.Next(&y); {
		case !moreA || !moreB:
			return moreA == moreB, a.EndOfAll(&x), b.EndOfAll(&y)
		case x.Key != y.Key:
			return equalInAnyOrder(a, &x, b, &y)
		}
		if same, x.End, y.End = Equal(a, x.At, b, y.At); !same {
			return false, 0, 0
		}
	}
}

// equalInAnyOrder compares the entries of two objects from the present ones on.
func equalInAnyOrder(a *Doc, x *Child, b *Doc, y *Child) (same bool, endA, endB int) {
	values := map[string]int{}
	for more := true; more; more = b.Next(y) {
		values[y.Key] = y.At
	}
	for more := true; more; more = a.Next(x) {
		other, ok := values[x.Key]
		if !ok {
			return false, 0, 0
		}
		if same, x.End, _ = Equal(a, x.At, b, other); !same {
			return false, 0, 0
		}
	}
	return x.Index == y.Index, a.EndOfAll(x), b.EndOfAll(y)
}

// AppendIdentity appends bytes that are the same for exactly those values that are [Equal], and returns the value's end.
func (d *Doc) AppendIdentity(dst []byte, pos int) (_ []byte, end int) {
	kind := d.Kind(pos)
	if kind == syntax.String {
		text, end := d.Text(pos)
		return cbor.AppendText(dst, text), end
	} else if kind != syntax.Array && kind != syntax.Object {
		tag := d.Tag(pos)
		if kind&syntax.Numeric != 0 {
			tag = syntax.TagNumber + d.Number(pos).String()
		}
		return cbor.AppendText(dst, tag), d.End(pos)
	}
	var entries []string
	c := d.Children(pos)
	for dst = append(dst, cbor.MajorArray|byte(kind>>4)); d.Next(&c); {
		if start := len(dst); kind == syntax.Array {
			dst, c.End = d.AppendIdentity(dst, c.At)
		} else {
			dst, c.End = d.AppendIdentity(cbor.AppendText(dst, c.Key), c.At)
			entries, dst = append(entries, string(dst[start:])), dst[:start]
		}
	}
	slices.Sort(entries)
	for _, entry := range entries {
		dst = append(dst, entry...)
	}
	return append(dst, 0), d.EndOfAll(&c)
}
