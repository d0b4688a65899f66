package core

import "github.com/protogen/protogen/runtime/internal/quoted"

// hugeText is the size from which a text in an opaque value is checked as it is copied, and so read only once.
const hugeText = 64 << 10

// An extent is a part of the source.
type extent struct{ start, end int }

// ReadValue reads any item.
func ReadValue(d *Decoder) Value {
	if d.last = d.pos; !d.mayBePlain(d.pos) {
		return d.anyValue()
	}
	var huge extent
	end, levels, largest := scanPlain(d.src, d.pos, &huge)
	if !d.admitsPlain(d.pos, end, levels, largest, d.depth) {
		return d.anyValue()
	}
	kept := d.space(end - d.pos)
	if huge.end == 0 {
		copy(kept, textPart(d.src, d.pos, len(kept)))
	} else if !copyAround(kept, d.src, d.pos, huge) {
		d.malformed()
		return Value{}
	}
	d.pos, d.undeclared = end, d.undeclared+len(kept)
	return Value{raw: borrowPart(kept, 0, len(kept)), items: largest, depth: uint16(levels)}
}

// copyAround fills dst with src from start on, and reports whether the text in it is UTF-8.
func copyAround(dst []byte, src string, start int, text extent) bool {
	copy(dst, src[start:text.start])
	copy(dst[text.end-start:], src[text.end:])
	return quoted.CopyValid(dst[text.start-start:], src[text.start:text.end])
}

// anyValue is ReadValue for all cases.
func (d *Decoder) anyValue() Value {
	start := d.pos
	d.room, d.items, d.wide, d.longhand = d.depth, 0, false, false
	end := d.item(start, d.depth)
	if end < 0 {
		d.malformed()
		return Value{}
	}
	d.pos, d.undeclared = end, d.undeclared+end-start
	if d.wide {
		keepWhole(d)
	}
	if d.longhand {
		d.eraLeft -= int64(end - start)
		return d.value(Borrow(AppendShortest(nil, d.src[start:end])), d.depth)
	}
	return d.value(d.own(d.src[start:end]), d.depth)
}
