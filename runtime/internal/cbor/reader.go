package cbor

import (
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/quoted"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A Reader reads the items of one message, and checks each as it goes.
type Reader struct {
	syntax.Input
	// ElementsLeft is how many more elements of slices the input could hold.
	ElementsLeft int
	tried        int // see scanner
}

// Reset starts on a new message.
func (r *Reader) Reset(src string, limits *syntax.Limits) {
	r.Input.Reset(src, limits)
	if r.ElementsLeft, r.tried = len(src), 0; uint64(len(src)) > uint64(limits.MaxBytes) {
		r.Fail()
	}
}

// Object enters a map and returns the number of its entries. Leave must follow them.
func (r *Reader) Object() int { return r.enter(MajorMap) }

// Array enters an array and returns the number of its elements. Leave must follow them.
func (r *Reader) Array() int { return r.enter(MajorArray) }

// Leave ends a map or an array.
func (r *Reader) Leave() { r.Depth++ }

func (r *Reader) enter(major byte) int {
	src, start := r.Src, r.Pos
	r.Depth--
	var n uint64
	next := start + 1
	if start < len(src) && src[start]-major < 24 {
		n = uint64(src[start] - major)
	} else {
		var got byte
		if got, n, next = Head(src, start); got != major || next < 0 {
			r.Fail()
			return 0
		}
	}
	if n > uint64(len(src)-next) || n > uint64(r.Limits.MaxItems) || (r.Depth < 0 && n > 0) {
		r.Fail()
		return 0
	}
	r.Pos = next
	return int(n)
}

// Reserve counts n elements of the given size towards the memory limit, and returns n, or 0 where it
// fails. Every element takes a byte of input, so heads that together claim more than that are false.
func (r *Reader) Reserve(n int, size uintptr) int {
	r.ElementsLeft -= n
	if r.Memory -= int64(n) * int64(size); r.ElementsLeft < 0 || r.Memory < 0 {
		r.Fail()
		return 0
	}
	return n
}

// Key reads a text that is only compared. The result is borrowed and unchecked.
func (r *Reader) Key() string {
	src, pos := r.Src, r.Pos
	if uint(pos) < uint(len(src)) {
		if n := int(src[pos] - MajorText); n < 24 && n < len(src)-pos {
			r.Pos = pos + 1 + n
			return src[pos+1 : pos+1+n]
		}
	}
	text, next := TextAt(src, pos)
	if next < 0 {
		r.Fail()
		return ""
	}
	r.Pos = next
	return text
}

// Text reads a string. Short ASCII is checked as it is copied.
func (r *Reader) Text() string {
	src, pos := r.Src, r.Pos
	if pos+1 < len(src) {
		n, start := int(mem.Byte(src, pos)-MajorText), pos+1
		if n == 24 {
			n, start = int(mem.Byte(src, start)), start+1
		} else if n > 24 {
			n = syntax.ShortText + 1
		}
		if uint(n-1) < syntax.ShortText && n <= len(src)-start {
			if n > r.Arena.Free() {
				r.Arena.Renew()
			}
			var bits uint64
			to, text := r.Arena.Next(), mem.Part(src, start, n)
			switch {
			case n > 16:
				if bits = mem.Copy16(to, 0, text, 0) | mem.Copy16(to, n-16, text, n-16); n > 32 {
					if bits |= mem.Copy16(to, 16, text, 16); n > 48 {
						bits |= mem.Copy16(to, 32, text, 32) | mem.Copy16(to, n-48, text, n-48) | mem.Copy16(to, n-32, text, n-32)
					}
				}
			case n >= 8:
				bits = mem.Copy8To16(to, text)
			case n >= 4:
				bits = mem.Copy4To8(to, text)
			default:
				bits = mem.CopyFew(to, text)
			}
			if bits&mem.HighBits == 0 || quoted.Valid(text) {
				r.Pos = start + n
				return r.Arena.Take(n)
			}
		}
	}
	return r.Keep(r.Key())
}

// Keep checks and copies what Key has returned.
func (r *Reader) Keep(text string) string {
	if len(text) >= hugeText {
		return r.keepAround(text, extent{0, len(text)})
	}
	if !syntax.ValidText(text) {
		r.Fail()
		return ""
	}
	return r.Arena.Clone(text)
}

// hugeText is the size from which a text is checked and copied in pieces, so that it is read from memory only once.
const hugeText = 64 << 10

// An extent is a part of the source.
type extent struct{ start, end int }

// keepAround copies s, and checks the UTF-8 of a part of it.
func (r *Reader) keepAround(s string, text extent) string {
	const piece = 16 << 10
	var kept strings.Builder
	kept.Grow(len(s))
	kept.WriteString(s[:text.start])
	for rest := s[text.start:text.end]; rest != ""; {
		n := min(len(rest), piece)
		for n < min(len(rest), piece+utf8.UTFMax) && !utf8.RuneStart(rest[n]) {
			n++
		}
		if !quoted.Valid(rest[:n]) {
			r.Fail()
			return ""
		}
		kept.WriteString(rest[:n])
		rest = rest[n:]
	}
	kept.WriteString(s[text.end:])
	return kept.String()
}

// Bool reads a boolean.
func (r *Reader) Bool() bool {
	if pos := r.Pos; pos < len(r.Src) && r.Src[pos]&^1 == False {
		r.Pos++
		return r.Src[pos] == True
	}
	r.Fail()
	return false
}

// Null reads the next item if it is null.
func (r *Reader) Null() bool {
	if r.Pos < len(r.Src) && r.Src[r.Pos] == Null {
		r.Pos++
		return true
	}
	return false
}

// number reads a number by the slow, complete route.
func (r *Reader) number() syntax.Number {
	start := r.Pos
	if r.Kind()&syntax.Numeric == 0 {
		r.Fail()
	}
	if r.Skip(); r.Failed {
		return syntax.Number{}
	}
	return NumberAt(r.Src, start)
}

// Int reads an integer.
func (r *Reader) Int() int64 {
	src, pos := r.Src, r.Pos
	if uint(pos) < uint(len(src)) {
		switch b := mem.Byte(src, pos); {
		case b < 24:
			r.Pos = pos + 1
			return int64(b)
		case b <= 27 && pos+8 < len(src):
			if arg, next := argument(src, pos); arg <= maxSafeInteger {
				r.Pos = next
				return int64(arg)
			}
		}
	}
	n, ok := r.number().Int64()
	if !ok {
		r.Fail()
	}
	return n
}

// Uint reads an integer that is not negative.
func (r *Reader) Uint() uint64 {
	n, ok := r.number().Uint64()
	if !ok {
		r.Fail()
	}
	return n
}

// Float reads a number.
func (r *Reader) Float() float64 {
	src, pos := r.Src, r.Pos
	if pos+8 < len(src) && src[pos] == Float64 {
		if f := math.Float64frombits(bits.ReverseBytes64(mem.Load64(src, pos+1))); math.Abs(f) <= maxSafeInteger {
			r.Pos += 9
			return f
		}
	} else if uint(pos) < uint(len(src)) && src[pos] < 24 {
		r.Pos++
		return float64(src[pos])
	}
	n := r.number()
	if n.Magnitude > maxSafeInteger {
		r.Rounded = pos
	}
	return n.Float
}

// Skip checks the next item, whatever it is, and passes over it.
func (r *Reader) Skip() { r.scan() }

func (r *Reader) scan() (shape syntax.Shape, shortest bool) {
	s := scanner{src: r.Src, limits: &r.Limits, tried: r.tried, room: r.Depth}
	if end := s.item(r.Pos, r.Depth); end < 0 {
		r.Fail()
	} else {
		r.Pos, r.tried = end, s.tried
	}
	return s.shape(r.Depth), !s.longhand
}

// Item reads any item, and returns a copy in its shortest form.
func (r *Reader) Item() (string, syntax.Shape) {
	src, start := r.Src, r.Pos
	if scansPlain && start >= r.tried && start < len(src) && mem.Byte(src, start)&0xc0 == MajorArray {
		var huge extent
		end, levels, largest := scanPlain(src, start, &huge)
		if levels >= 0 && levels <= int(r.Depth) && largest <= r.Limits.MaxItems {
			r.Pos = end
			shape := syntax.Shape{Items: largest, Depth: uint16(levels)}
			if huge.end > 0 {
				return r.keepAround(src[start:end], extent{huge.start - start, huge.end - start}), shape
			}
			return r.Arena.Clone(src[start:end]), shape
		}
		r.tried = max(end, start+1)
	}
	shape, shortest := r.scan()
	switch {
	case r.Failed:
		return "", shape
	case shortest:
		return r.Arena.Clone(src[start:r.Pos]), shape
	}
	return r.Arena.Clone(mem.Borrow(AppendShortest(nil, src[start:r.Pos]))), shape
}
