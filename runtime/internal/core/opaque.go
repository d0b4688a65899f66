package core

import "github.com/protogen/protogen/runtime/internal/quoted"

// hugeText is the size from which a text in an opaque value is checked as it is copied, and so read only once.
const hugeText = 64 << 10

// An extent is a part of the source.
type extent struct{ start, end int }

// ReadValue reads any item.
func ReadValue(d *Decoder) Value {
	start := d.pos
	d.last = start
	d.room, d.items, d.wide, d.longhand = d.depth, 0, false, false
	var (
		end  int
		huge extent
		raw  string
	)
	if d.mayBePlain(start) {
		end = d.container(start, d.depth, &huge)
	} else {
		end = d.item(start, d.depth)
	}
	switch {
	case end < 0:
	case d.longhand:
		d.eraLeft -= int64(end - start)
		raw = Borrow(AppendShortest(nil, d.src[start:end]))
	case huge.end > 0:
		raw = d.ownAround(extent{start, end}, huge)
	default:
		raw = d.own(d.src[start:end])
	}
	if raw == "" {
		d.malformed()
		return Value{}
	}
	d.pos, d.undeclared = end, d.undeclared+end-start
	if d.wide {
		keepWhole(d)
	}
	return d.value(raw, d.depth)
}

// ownAround copies an item that holds an unchecked text. It returns "" where that is not UTF-8.
func (d *Decoder) ownAround(item, text extent) string {
	kept := d.space(item.end - item.start)
	copy(kept, d.src[item.start:text.start])
	if !quoted.CopyValid(kept[text.start-item.start:], d.src[text.start:text.end]) {
		return ""
	}
	copy(kept[text.end-item.start:], d.src[text.end:item.end])
	return Borrow(kept)
}
