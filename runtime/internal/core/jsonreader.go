package core

import (
	"encoding/binary"
	"math"
	"math/bits"
	"sync"

	"github.com/protogen/protogen/runtime/internal/decimal"
	"github.com/protogen/protogen/runtime/internal/quoted"
)

// A JSONReader reads one JSON message for generated code. It succeeds, with the value that decoding the
// converted text would give, or gives up without a reason, which the Decoder then finds.
//
// Once it has given up it is at the end of the text, where every loop ends.
type JSONReader struct {
	// Decoder holds the limits, the memory and whether the attempt has failed. It
	// also reads the values that go by way of CBOR.
	Decoder Decoder

	// The converter holds the text. Those values follow each other in its output, so
	// that what Decoder remembers of one is not taken for another.
	converter
	pos    int   // where the next value starts, or the last one ends
	growth int64 // see fitsAsCBOR

	given *Limits // for the next pass

	unescaped jsonBuffer
	skipped   []jsonSpan
	// The elements of an array of scalars wait here until their number is known.
	floats []float64
	ints   []int64
	texts  []string
}

var jsonReaders = sync.Pool{New: func() any { return new(JSONReader) }}

// StartJSONReader returns a reader for text. FinishJSONReader must follow.
func StartJSONReader(text []byte, limits *Limits) *JSONReader {
	r := jsonReaders.Get().(*JSONReader) //nolint:errcheck // the pool holds nothing else
	begin(&r.Decoder, "", limits)
	r.reset(Borrow(text))
	r.pos, r.growth = r.token(0), 0
	if limits.Invalid != nil || !fitsAsCBOR(len(text), 0, limits) {
		r.GiveUp()
	}
	return r
}

// FinishJSONReader reports whether the value that was read is the whole text's, and gives up r.
func FinishJSONReader(r *JSONReader) bool {
	ok := !r.Decoder.failed && r.token(r.pos) == len(r.src) && fitsAsCBOR(len(r.src), r.growth, &r.Decoder.limits)
	release(&r.Decoder)
	if !ok {
		r.notes, r.fault, r.inside = Notes{}, nil, nil
	}
	if len(r.src) > keptScratch {
		r.skipped, r.floats, r.ints, r.texts = kept(r.skipped), kept(r.floats), kept(r.ints), kept(r.texts)
	}
	r.src, r.skipped = "", r.skipped[:0]
	r.out.recycle()
	r.unescaped.recycle()
	jsonReaders.Put(r)
	return ok
}

// kept returns list where it may stay in a pool.
func kept[T any](list []T) []T {
	if cap(list) > keptSlots {
		return nil
	}
	return list
}

// GiveUp ends the attempt.
//
//go:noinline
func (r *JSONReader) GiveUp() { r.Decoder.failed, r.pos = true, len(r.src) }

// Null reads the next value if it is null.
//
//go:noinline
func (r *JSONReader) Null() bool {
	if string(r.at(r.pos)[:4]) != "null" {
		return false
	}
	r.pos += 4
	return true
}

// Bool reads a boolean.
func (r *JSONReader) Bool() bool {
	switch w := r.at(r.pos); {
	case string(w[:4]) == "true":
		r.pos += 4
		return true
	case string(w[:5]) == "false":
		r.pos += 5
	default:
		r.GiveUp()
	}
	return false
}

// Key reads text that is only compared. The result is borrowed until the next call.
//
//go:noinline
func (r *JSONReader) Key() (text string) {
	text, r.pos = r.borrow(r.pos)
	return text
}

// borrow reads the string at pos, or gives up and returns the end of the text.
func (r *JSONReader) borrow(pos int) (text string, end int) {
	w := r.at(pos)
	if w[0] != '"' {
		r.GiveUp()
		return "", r.pos
	}
	for i := 1; i < windowSize-8; i += 8 {
		if found := quoted.Special(wordOf(w, i)); found != 0 {
			if end := i + bits.TrailingZeros64(found)/8; w[end%windowSize] == '"' {
				return r.src[pos+1 : pos+end], pos + end + 1
			}
			break
		}
	}
	return r.unquote(nil, pos+1)
}

// unquote is borrow for the rest of a string from pos, of which start was read before.
func (r *JSONReader) unquote(start []byte, pos int) (text string, end int) {
	out, read, stop := quoted.AppendUnquoted(append(r.unescaped.buf[:0], start...), r.src[pos:])
	if longest := r.unescaped.n; len(out) >= longest || cap(out) > len(r.unescaped.buf) {
		r.unescaped.adopt(out)
	}
	if stop != quoted.Closed {
		r.GiveUp()
		return "", r.pos
	}
	return Borrow(out), pos + read
}

// Text reads a string, straight into the block where there is room.
func (r *JSONReader) Text() string {
	d, pos := &r.Decoder, r.pos
	w, free := r.at(pos), d.block[d.used:]
	if w[0] != '"' {
		r.GiveUp()
		return ""
	}
	if len(free) >= 16 {
		first, second := wordOf(w, 1), wordOf(w, 9)
		binary.LittleEndian.PutUint64(free, first)
		binary.LittleEndian.PutUint64(free[8:], second)
		n := bits.TrailingZeros64(quoted.Special(first)) / 8
		if n == 8 {
			n += bits.TrailingZeros64(quoted.Special(second)) / 8
		}
		if w[(n+1)%windowSize] == '"' {
			r.pos, d.used = pos+n+2, d.used+n
			return Borrow(free[:n])
		}
	}
	read, n, stop := quoted.Unquote(free, r.src[pos+1:])
	if stop == quoted.Closed {
		r.pos, d.used = pos+1+read, d.used+n
		return Borrow(free[:n])
	} else if stop != quoted.Full {
		r.GiveUp()
		return ""
	}
	var text string
	if text, r.pos = r.unquote(free[:n], pos+1+read); len(text) <= len(free) {
		d.used = len(d.block) // too little is left to be worth trying again
	}
	return d.own(text)
}

// number reads a number by the slow, complete route.
func (r *JSONReader) number() number {
	n, end := r.numberAt(r.pos)
	r.pos, r.growth = end, r.growth+floatGrowth
	if abs := math.Abs(n.float); end < 0 || (abs > MaxSafeInteger && (!r.Decoder.limits.Wide || !isFinite(abs))) {
		r.GiveUp()
	}
	if n.float == 0 && n.loss == lossless {
		n.exact = true // -0 too
	}
	return n.number
}

// Int reads an integer.
func (r *JSONReader) Int() int64 {
	if n, size := decimal.Natural(r.at(r.pos)); size > 0 {
		r.pos += size
		return int64(n)
	}
	switch n := r.number(); {
	case n.exact && n.negative:
		return -int64(n.magnitude)
	case n.exact && n.magnitude <= math.MaxInt64:
		return int64(n.magnitude)
	}
	r.GiveUp()
	return 0
}

// Uint reads an integer that is not negative.
func (r *JSONReader) Uint() uint64 {
	if n, size := decimal.Natural(r.at(r.pos)); size > 0 {
		r.pos += size
		return n
	}
	n := r.number()
	if !n.exact || n.negative {
		r.GiveUp()
	}
	return n.magnitude
}

// Float reads a number.
func (r *JSONReader) Float() float64 {
	if s, size := decimal.Scan(r.at(r.pos)); size > 0 {
		if f, ok := s.Float(); ok && math.Abs(f) <= MaxSafeInteger {
			r.pos, r.growth = r.pos+size, r.growth+floatGrowth
			return f
		}
	}
	return r.number().float
}

// A JSONArray is the state of reading one array.
type JSONArray struct {
	// Len counts the elements so far.
	Len    int
	closed bool
	era    Era // in which Element began
}

// Array opens an array, which More closes.
func (*JSONReader) Array() JSONArray { return JSONArray{} }

// More reports whether a has another element, and counts it. It may be called again after the last.
func (r *JSONReader) More(a *JSONArray) bool {
	d := &r.Decoder
	if a.closed || d.failed {
		return false
	}
	pos, ok := r.token(r.pos), true
	c := r.byteAt(pos)
	if a.Len == 0 {
		if d.depth--; c != '[' || d.depth < 0 {
			r.GiveUp()
			return false
		}
		pos = r.token(pos + 1)
		c, ok = r.byteAt(pos), true
	} else if ok = c == ','; ok {
		pos, c = r.token(pos+1), ','
	}
	if c == ']' {
		r.pos, a.closed = pos+1, true
		d.depth++
		return false
	}
	if r.pos, a.Len = pos, a.Len+1; !ok || uint(a.Len) > uint(d.limits.MaxItems) {
		r.GiveUp()
		return false
	}
	return true
}

// EndArray gives up unless a has no more elements.
//
//go:noinline
func (r *JSONReader) EndArray(a *JSONArray) {
	if r.More(a) {
		r.GiveUp()
	}
}

// Floats reads an array of numbers.
func (r *JSONReader) Floats() []float64 {
	list := r.floats[:0]
	for a := r.Array(); r.More(&a); {
		list = append(list, r.Float())
	}
	return ownList(r, &r.floats, list, r.Decoder.currentEra())
}

// Ints reads an array of integers.
func (r *JSONReader) Ints() []int64 {
	list := r.ints[:0]
	for a := r.Array(); r.More(&a); {
		list = append(list, r.Int())
	}
	return ownList(r, &r.ints, list, r.Decoder.currentEra())
}

// Texts reads an array of strings.
func (r *JSONReader) Texts() []string {
	list, era := r.texts[:0], r.Decoder.currentEra()
	for a := r.Array(); r.More(&a); {
		list = append(list, r.Text())
	}
	owned := ownList(r, &r.texts, list, era)
	clear(list)
	return owned
}

// ownList copies list, which was begun in era, within the memory limit, and keeps its room in spare.
func ownList[T any](r *JSONReader, spare *[]T, list []T, era Era) []T {
	if cap(list) > cap(*spare) {
		*spare = list
	}
	if r.Decoder.allow(int64(len(list)) * sizeOf[T]()); r.Decoder.failed {
		return nil
	}
	return copyList(&r.Decoder, list, era)
}

// BeginCBOR converts the next value, and returns the decoder to read it with. EndCBOR must follow.
func (r *JSONReader) BeginCBOR() *Decoder {
	d, start := &r.Decoder, r.out.n
	if !d.failed {
		r.limits, r.end = &d.limits, math.MaxInt
		end := r.value(r.pos, d.depth)
		r.pos, r.growth = end, r.growth+int64(max(r.out.n-start-(end-r.pos), 0))
		if end < 0 || r.notes.rounded != nil {
			r.GiveUp()
		}
	}
	if d.failed {
		start = r.out.n
	}
	d.src, d.pos, d.elementsLeft = Borrow(r.out.bytes()), start, r.out.n-start
	return d
}

// EndCBOR goes on after the value that the decoder has read.
//
//go:noinline
func (r *JSONReader) EndCBOR() {
	if d := &r.Decoder; d.failed || d.pos != len(d.src) {
		r.GiveUp()
	}
}

// ReadJSONValue reads any value.
func ReadJSONValue(r *JSONReader) Value {
	start := r.out.n
	v := ReadValue(r.BeginCBOR())
	r.EndCBOR()
	r.out.n = start // nothing is remembered of it
	return v
}

// Matches reports whether s matches p.
func (r *JSONReader) Matches(p *Pattern, s string) bool {
	if p.fixed != nil {
		return p.matchFixed(s)
	}
	return r.Decoder.Matches(p, s)
}
