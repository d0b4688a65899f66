package core

import (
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

	unescaped jsonBuffer
	skipped   []jsonSpan
	// The elements of an array of scalars wait here until their number is known.
	floats []float64
	ints   []int64
	texts  []string

	hints   keyHints
	discard [quoted.ShortSize]byte
}

var jsonReaders = sync.Pool{New: func() any { return new(JSONReader) }}

// startJSONReader returns a reader for text. finish must follow.
func startJSONReader(text []byte, limits *Limits) *JSONReader {
	r := jsonReaders.Get().(*JSONReader) //nolint:errcheck // the pool holds nothing else
	begin(&r.Decoder, "", limits)
	r.Decoder.limits.Tolerant = false // what is to be tolerated goes by way of CBOR
	r.reset(Borrow(text))
	r.pos, r.growth = r.token(0), 0
	if limits.Invalid != nil || !fitsAsCBOR(len(text), 0, limits) {
		r.GiveUp()
	}
	return r
}

// finish reports whether the value that was read is the whole text's, and gives up r.
func (r *JSONReader) finish() bool {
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
	var n int
	if found := quoted.Special(wordAt(w, 1)); found != 0 {
		n = bits.TrailingZeros64(found) >> 3
	} else {
		n = quoted.CopyShort(&r.discard, shortAt(w[:], 1))
	}
	if !closesAfter(w, n) {
		return r.unquote(pos)
	}
	return borrowPart(Lend(r.src), pos+1, n), pos + n + 2
}

// unquote is borrow for any string.
func (r *JSONReader) unquote(pos int) (text string, end int) {
	out, read, stop := quoted.AppendUnquoted(r.unescaped.buf[:0], r.src[pos+1:])
	if longest := r.unescaped.n; len(out) >= longest || cap(out) > len(r.unescaped.buf) {
		r.unescaped.adopt(out)
	}
	if stop != quoted.Closed {
		r.GiveUp()
		return "", r.pos
	}
	return Borrow(out), pos + 1 + read
}

// Text reads a string, straight into the block where there is room.
func (r *JSONReader) Text() string {
	d, w := &r.Decoder, r.at(r.pos)
	if w[0] != '"' || len(d.block)-d.used < quoted.ShortSize {
		return r.otherText()
	}
	n := quoted.CopyShort(shortAt(d.block, d.used), shortAt(w[:], 1))
	if !closesAfter(w, n) {
		return r.longText(n)
	}
	text := borrowPart(d.block, d.used, n)
	r.pos, d.used = r.pos+n+2, d.used+n
	return text
}

// longText goes on with a string of which n bytes are in the block.
func (r *JSONReader) longText(n int) string {
	d := &r.Decoder
	free, rest := d.block[d.used+n:], r.src[r.pos+1+n:]
	read, written, valid := quoted.UnquoteRun(free, rest)
	// Where the run has stopped for lack of room, it may not have checked all that it has copied.
	if !valid || read >= len(rest) || rest[read] != '"' || len(free)-written < quoted.Slack {
		return r.otherText()
	}
	text := borrowPart(d.block, d.used, n+written)
	r.pos, d.used = r.pos+n+read+2, d.used+len(text)
	return text
}

func (r *JSONReader) otherText() string {
	d, text := &r.Decoder, r.Key()
	if free := len(d.block) - d.used; len(text) <= free && free < len(text)+quoted.ShortSize {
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

// Matches reports whether s matches p.
func (r *JSONReader) Matches(p *Pattern, s string) bool {
	if p.fixed != nil {
		return p.matchFixed(s)
	}
	return r.Decoder.Matches(p, s)
}
