// Package tree lets code look at a message without knowing its format. It finds its way through JSON or
// CBOR by offsets, compares values, converts between the formats, and holds the value behind wire.Value.
package tree

import (
	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A Doc is a message in either format, in which an offset stands for the value that starts there. Its methods
// are right for valid input and do not panic on any other. The texts that they return may be borrowed.
type Doc struct {
	Src    string
	IsJSON bool
	json   json.Source
}

// Open starts on a new message.
func (d *Doc) Open(src string, isJSON bool) {
	if d.Src, d.IsJSON = src, isJSON; isJSON {
		d.json.Open(src)
	}
}

// Extend goes on with a message that starts with the present one.
func (d *Doc) Extend(src string) {
	if d.Src = src; d.IsJSON {
		d.json.Extend(src)
	}
}

// Close lets go of the message.
func (d *Doc) Close() {
	d.Src = ""
	d.json.Close()
}

// Root returns the offset of the whole message's value.
func (d *Doc) Root() int {
	if d.IsJSON {
		return d.json.Token(0)
	}
	return 0
}

// Kind returns the kind of the value at pos.
func (d *Doc) Kind(pos int) syntax.Kind {
	if d.IsJSON {
		return d.json.KindAt(pos)
	}
	return cbor.KindAt(d.Src, pos)
}

// Text returns the string at pos, and its end. That is -1 where there is no string.
func (d *Doc) Text(pos int) (text string, end int) {
	if d.IsJSON {
		return d.json.TextAt(pos)
	}
	return cbor.TextAt(d.Src, pos)
}

// Number returns the number at pos.
func (d *Doc) Number(pos int) syntax.Number {
	if d.IsJSON {
		n, _, _ := d.json.NumberAt(pos)
		return n
	}
	return cbor.NumberAt(d.Src, pos)
}

// Tag returns the value at pos as a tag.
func (d *Doc) Tag(pos int) string {
	if d.IsJSON {
		return d.json.TagAt(pos)
	}
	return cbor.TagAt(d.Src, pos)
}

// End returns the end of the value at pos, or a negative number where it has none.
func (d *Doc) End(pos int) int {
	if d.IsJSON {
		return d.json.End(pos)
	}
	return cbor.Skip(d.Src, pos)
}

// Find returns where the value of key starts in the object at pos, or -1.
func (d *Doc) Find(pos int, key string) int {
	if d.IsJSON {
		return d.json.Find(pos, key)
	}
	return cbor.Find(d.Src, pos, key)
}

// Len returns the number of children of the value at pos.
func (d *Doc) Len(pos int) int {
	c := d.Children(pos)
	if !d.IsJSON {
		return int(c.left)
	}
	for d.Next(&c) {
	}
	return c.Index + 1
}

// A Child is the state of going through the children of an array or an object:
//
//	for c := d.Children(pos); d.Next(&c); {
//		use(c.Key, c.At)
//	}
type Child struct {
	Index int
	Key   string
	// KeyAt is where the key starts, and At where the value does. For an element they are the same.
	KeyAt, At int
	// End is the end of the value, or 0 where that is not known yet. A caller that finds it may set it.
	End int

	isObject bool
	left     uint64 // of CBOR, the children after this one; of JSON, 0 once there are no more
}

// Children starts on the children of the value at pos. A scalar has none.
func (d *Doc) Children(pos int) Child {
	if d.IsJSON {
		if c := d.json.ByteAt(pos); c|0x20 == '{' {
			return Child{Index: -1, End: pos + 1, isObject: c == '{', left: 1}
		}
	} else if major, n, next := cbor.Head(d.Src, pos); next >= 0 && (major == cbor.MajorArray || major == cbor.MajorMap) {
		return Child{Index: -1, End: next, isObject: major == cbor.MajorMap, left: n}
	}
	return Child{Index: -1, End: -1}
}

// Next moves to the next child, and reports whether there is one. Where the
// message is cut off at the start of a value, that value counts as a child.
func (d *Doc) Next(c *Child) bool {
	if c.left == 0 {
		return false
	}
	if c.End == 0 {
		c.End = d.End(c.At)
	}
	pos := c.End
	switch {
	case pos < 0:
		return false
	case !d.IsJSON:
		c.left--
	default:
		if pos = d.json.Token(pos); d.json.ByteAt(pos)|0x20 == '}' {
			c.End, c.left = pos+1, 0
			return false
		} else if c.Index >= 0 && d.json.ByteAt(pos) != ',' {
			return false
		} else if c.Index >= 0 {
			pos = d.json.Token(pos + 1)
		}
	}
	if c.KeyAt = pos; c.isObject {
		if c.Key, pos = d.Text(pos); pos >= 0 && d.IsJSON {
			pos = d.json.Token(min(d.json.Token(pos)+1, len(d.Src)))
		}
	}
	c.Index, c.At, c.End = c.Index+1, pos, 0
	return pos >= 0
}

// EndOfAll returns the end of the container, once Next has returned false.
func (d *Doc) EndOfAll(c *Child) int {
	if c.End == 0 {
		return d.End(c.At)
	}
	return c.End
}

// Show words the value at pos for a message: a scalar as itself, and a container by its kind.
func (d *Doc) Show(pos int) string {
	switch kind := d.Kind(pos); {
	case kind == syntax.String:
		text, _ := d.Text(pos)
		return syntax.Quote(text)
	case kind == 0 || kind == syntax.Array || kind == syntax.Object || d.End(pos) < 0:
		return kind.String()
	case d.IsJSON:
		return syntax.Shorten(d.Src[pos:d.End(pos)], 60)
	}
	return string(AppendJSON(nil, d.Src[pos:d.End(pos)]))
}
