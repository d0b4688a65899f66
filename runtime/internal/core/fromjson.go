package core

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/internal/decimal"
	"github.com/protogen/protogen/runtime/internal/quoted"
)

// A converter turns JSON text into CBOR in its shortest form. It leaves duplicate keys, the number
// of items and the range of numbers to the CBOR checks that follow it.
//
// Its methods return where the text goes on, or -1 once they have set fault.
type converter struct {
	jsonText
	out    jsonBuffer
	limits *Limits
	end    int // the most that out may hold
	mend   bool
	notes  Notes
	fault  *Fault
	inside []string // the path of the fault, backwards
}

// Notes tell where CBOR differs from the JSON that it was made from. Each list is in the order of the CBOR.
type Notes struct {
	// Mended holds where each key or string starts in which U+FFFD stands for half a surrogate pair.
	Mended  []int
	rounded []rounding
}

// AppendFromJSON appends the CBOR for one JSON value, with the nearest float for a number that CBOR cannot hold.
// It may write to all of dst's capacity.
func AppendFromJSON(dst, text []byte, limits Limits) ([]byte, *Fault) {
	dst, _, f := ConvertJSON(dst, text, &limits, false)
	return dst, f
}

// ConvertJSON is AppendFromJSON with notes, whose offsets are in the result. Where mend is set, half a
// surrogate pair is no fault.
func ConvertJSON(dst, text []byte, limits *Limits, mend bool) ([]byte, Notes, *Fault) {
	c := converter{limits: limits, mend: mend}
	c.reset(Borrow(text))
	c.out.adopt(slices.Grow(dst, min(len(text), int(min(limits.MaxBytes, math.MaxInt32/2)))+spareRoom))
	c.end = int(min(int64(len(dst))+int64(limits.MaxBytes), math.MaxInt))
	if end := c.value(c.token(0), limits.MaxDepth); end >= 0 && c.token(end) < len(text) {
		c.fault = faultf(Malformed, c.token(end), "more text follows the JSON value")
	}
	if len(c.inside) > 0 {
		slices.Reverse(c.inside)
		c.fault.Path = "/" + strings.Join(c.inside, "/")
	}
	return c.out.bytes(), c.notes, c.fault
}

// value converts the value that starts at pos, below which depth more levels may lie.
func (c *converter) value(pos int, depth int32) int {
	if c.out.n > c.end {
		c.fault = faultf(Limit, pos, "message exceeds the limit of %d bytes", c.limits.MaxBytes)
		return -1
	}
	c.out.room(0)
	w, out := c.at(pos), c.out.at(c.out.n)
	switch w[0] {
	case '"':
		return c.text(pos)
	case '{':
		return c.object(pos, depth)
	case '[':
		return c.array(pos, depth)
	case 't':
		return c.literal(pos, "true", itemTrue)
	case 'f':
		return c.literal(pos, "false", itemFalse)
	case 'n':
		return c.literal(pos, "null", itemNull)
	}
	if read, written := convertNatural(out, w); read > 0 {
		c.out.n += written
		return pos + read
	}
	return c.number(pos)
}

// convertNatural converts the short integer without a sign that w starts with, or reads nothing.
func convertNatural(out, w *window) (read, written int) {
	n, size := decimal.Natural(w)
	return size, len(appendHead(out[:0], majorUint, n))
}

// convertShort converts the string that w starts with if it is short and plain, or reads nothing.
func convertShort(out, w *window) (read, written int) {
	n := quoted.CopyShort(shortAt(out[:], 1), shortAt(w[:], 1))
	switch {
	case !closesAfter(w, n):
		return 0, 0
	case n < 24:
		out[0] = majorText + byte(n)
		return n + 2, n + 1
	}
	out[0], out[1] = majorText|24, byte(n)
	for at := 0; at < quoted.ShortSize; at += 16 {
		movePair(out[:], 2+at, Borrow(w[:]), 1+at)
	}
	return n + 2, n + 2
}

func (c *converter) literal(pos int, word string, item byte) int {
	for i := 1; i < len(word); i++ {
		if c.byteAt(pos+i) != word[i] {
			return c.unexpected(pos+i, "the rest of "+word)
		}
	}
	c.out.at(c.out.n)[0] = item
	c.out.n++
	return pos + len(word)
}

func (c *converter) number(pos int) int {
	n, end := c.numberAt(pos)
	switch {
	case end == ^pos:
		return c.unexpected(pos, "a value")
	case end < 0 && ^end == len(c.src):
		return c.invalid(pos, msgTextCut)
	case end < 0:
		return c.unexpected(^end, "a digit")
	case n.loss != lossless:
		c.notes.rounded = append(c.notes.rounded, rounding{c.out.n, n})
	}
	c.out.n += len(n.appendCBOR(c.out.at(c.out.n)[:0]))
	return end
}

// text converts the string at pos, with room for a window.
func (c *converter) text(pos int) int {
	read, written := convertShort(c.out.at(c.out.n), c.at(pos))
	if read == 0 {
		return c.longText(pos + 1)
	}
	c.out.n += written
	return pos + read
}

func (c *converter) longText(pos int) int {
	const guess = 2 // the size of the head
	start := c.out.n
	c.out.n += guess
	for {
		read, written, stop := quoted.Unquote(c.out.buf[c.out.n:], c.src[pos:])
		pos, c.out.n = pos+read, c.out.n+written
		switch {
		case stop == quoted.Closed:
			c.setHead(start, guess, majorText, c.out.n-start-guess)
			return pos
		case stop == quoted.Full:
			c.out.room(0)
		case stop == quoted.HalfSurrogate && c.mend:
			if mended := c.notes.Mended; len(mended) == 0 || mended[len(mended)-1] != start {
				c.notes.Mended = append(c.notes.Mended, start)
			}
			pos, c.out.n = pos+quoted.UnitSize, c.out.n+utf8.EncodeRune(c.out.buf[c.out.n:], utf8.RuneError)
		default:
			return c.invalid(pos, stringFaults[stop])
		}
	}
}

// setHead writes the head of the last item of out, for which left bytes were left at start.
func (c *converter) setHead(start, left int, major byte, n int) {
	var scratch [9]byte
	head := appendHead(scratch[:0], major, uint64(n))
	if shift := len(head) - left; shift != 0 {
		c.out.room(0)
		copy(c.out.buf[start+len(head):], c.out.buf[start+left:c.out.n])
		c.out.n += shift
		c.notes.shift(start, shift)
	}
	for i, b := range head {
		c.out.buf[start+i] = b
	}
}

// shift moves the notes of the items after start.
func (n *Notes) shift(start, by int) {
	for i := len(n.Mended) - 1; i >= 0 && n.Mended[i] > start; i-- {
		n.Mended[i] += by
	}
	for i := len(n.rounded) - 1; i >= 0 && n.rounded[i].at > start; i-- {
		n.rounded[i].at += by
	}
}

// close ends the container that starts at start of out and closes at pos of the text.
func (c *converter) close(pos, start int, major byte, n int) int {
	if n < 24 {
		c.out.buf[start] = major | byte(n)
	} else {
		c.setHead(start, 1, major, n)
	}
	return pos + 1
}

func (c *converter) array(pos int, depth int32) int {
	start := c.out.n
	c.out.n++
	if next := c.token(pos + 1); c.byteAt(next) == ']' {
		return c.close(next, start, majorArray, 0)
	} else if depth == 0 {
		c.fault = tooDeep(pos+1, c.limits.MaxDepth)
		return -1
	}
	for n := 1; ; n++ {
		at := c.token(pos + 1)
		switch end := c.value(at, depth-1); {
		case end >= 0:
			pos = c.token(end)
		case c.byteAt(at) == ']':
			return c.invalid(pos, msgLastComma)
		case at == len(c.src):
			return -1
		default:
			return c.within(strconv.Itoa(n - 1))
		}
		switch c.byteAt(pos) {
		case ',':
		case ']':
			return c.close(pos, start, majorArray, n)
		default:
			return c.unexpected(pos, "a comma or ]")
		}
	}
}

func (c *converter) object(pos int, depth int32) int {
	start := c.out.n
	c.out.n++
	if next := c.token(pos + 1); c.byteAt(next) == '}' {
		return c.close(next, start, majorMap, 0)
	} else if depth == 0 {
		c.fault = tooDeep(pos+1, c.limits.MaxDepth)
		return -1
	}
	for n := 1; ; n++ {
		at, key := c.token(pos+1), c.out.n
		if first := c.byteAt(at); first == '}' {
			return c.invalid(pos, msgLastComma)
		} else if first != '"' {
			return c.unexpected(at, "a key in double quotes")
		}
		c.out.room(0)
		if pos = c.text(at); pos < 0 {
			return -1
		}
		if pos = c.token(pos); c.byteAt(pos) == ':' {
			pos = c.value(c.token(pos+1), depth-1)
		} else {
			pos = c.unexpected(pos, "a colon")
		}
		if pos < 0 {
			name, _ := textAt(Borrow(c.out.bytes()), key)
			return c.within(Token(name))
		}
		switch pos = c.token(pos); c.byteAt(pos) {
		case ',':
		case '}':
			return c.close(pos, start, majorMap, n)
		default:
			return c.unexpected(pos, "a comma or }")
		}
	}
}
