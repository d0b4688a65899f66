package core

import "math"

// What Tag returns for values other than text. No valid text starts with their first byte.
const (
	TagAbsent = "\xffabsent"
	TagOther  = "\xffother"
	TagNull   = "\xffnull"
	TagTrue   = "\xfftrue"
	TagFalse  = "\xfffalse"
	TagNumber = "\xff" // followed by the number's shortest decimal
)

// TagOf gives what Tag returns for the item at pos.
func TagOf(src string, pos int) string {
	if text, next := textAt(src, pos); next >= 0 {
		return text
	}
	switch KindAt(src, pos) {
	case Null:
		return TagNull
	case Boolean:
		if src[pos] == itemTrue {
			return TagTrue
		}
		return TagFalse
	case Integer, Fraction:
		return TagNumber + numberAt(src, pos).String()
	}
	return TagOther
}

// Kind looks at the kind of the next item.
func (d *Decoder) Kind() Kind { return KindAt(d.src, d.pos) }

// find returns where the value of key starts in the map at pos, or -1.
func find(src string, pos int, key string) int {
	if uint(pos) >= uint(len(src)) {
		return -1
	}
	n, next := uint64(byteAt(src, pos)-majorMap), pos+1
	if n >= 24 {
		var major byte
		if major, n, next = head(src, pos); major != majorMap || n > uint64(len(src)) {
			return -1
		}
	}
	for pos = next; n > 0; n-- {
		if pos, n = seek(src, pos, n, key); n == found {
			return pos
		} else if n == 0 {
			break
		}
		name, end := textAt(src, pos)
		if end < 0 || name == key {
			return end
		}
		pos = skip(src, end)
	}
	return -1
}

// found is what seek returns, in place of a count, with the value of its key. No source holds that many entries.
const found = math.MaxUint64

// Tag looks ahead at the value of key in the next item. The result is borrowed and unchecked.
func (d *Decoder) Tag(key string) string {
	src, pos := d.src, d.pos
	// A tag is usually the first key of a small map.
	if n := len(key); n >= 4 && n <= 8 && pos+2+n < len(src) && byteAt(src, pos)-majorMap-1 < 23 && int(byteAt(src, pos+1)) == majorText+n &&
		load32(src, pos+2) == load32(key, 0) && load32(src, pos+n-2) == load32(key, n-4) {
		pos += 2 + n
	} else {
		pos = find(src, pos, key)
	}
	if uint(pos) >= uint(len(src)) {
		return TagAbsent
	}
	if text := shortTag(src, pos); text != "" {
		return text
	}
	return TagOf(src, pos)
}

// shortTag returns the text at pos, which is in src, if it has a head of one byte. Otherwise it returns "".
func shortTag(src string, pos int) string {
	if n := int(byteAt(src, pos) - majorText); uint(n-1) < 23 && n < len(src)-pos {
		return textPart(src, pos+1, n)
	}
	return ""
}

// Scalar looks ahead at the next item itself, as Tag does at a value.
func (d *Decoder) Scalar() string { return TagOf(d.src, d.pos) }

// BadScalar fails the next item because no variant has its value.
func (d *Decoder) BadScalar(message string) {
	d.stop(failure{cause: Schema, offset: d.pos, message: message, unlisted: true})
}

// Has looks ahead at whether the next item is a map with key.
func (d *Decoder) Has(key string) bool { return find(d.src, d.pos, key) >= 0 }

// FirstKey looks ahead at the first key of the next item, as Tag does at a value.
func (d *Decoder) FirstKey() string {
	if major, n, pos := head(d.src, d.pos); major == majorMap && n > 0 {
		return TagOf(d.src, pos)
	}
	return TagAbsent
}

// BadTag fails the next item because no variant has its value for key.
func (d *Decoder) BadTag(key, message string) {
	if pos := find(d.src, d.pos, key); pos >= 0 {
		d.stop(failure{cause: Schema, offset: pos, message: message, unlisted: true})
	} else if d.Kind() == Object {
		d.stop(failure{cause: Schema, offset: d.pos, message: "missing key", key: key, hasKey: true})
	} else {
		d.Expect(Object)
	}
}

// BadKeys fails the next item because no variant has its keys.
func (d *Decoder) BadKeys(message string) {
	if d.Kind() != Object {
		d.Expect(Object)
	}
	f := failure{cause: Schema, offset: d.pos, message: message}
	if _, n, pos := head(d.src, d.pos); n == 1 {
		f.key, _ = textAt(d.src, pos)
		f.unlisted, f.hasKey = true, true
	}
	d.stop(f)
}
