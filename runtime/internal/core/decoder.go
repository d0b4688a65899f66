package core

import (
	"math"
	"math/bits"
	"sync"

	"github.com/protogen/protogen/runtime/internal/quoted"
)

// A Decoder reads one payload for generated code.
//
// It keeps the first failure and then reads nothing more, so callers test for
// failure only to leave a loop. The fast paths do not explain malformed CBOR:
// Finish has the scanner do that.
type Decoder struct {
	scanner
	pos     int
	last    int // where the latest key, scalar or closed container starts
	depth   int32
	failed  bool
	failure failure

	memory       int64 // how many more bytes of Go values may be allocated
	elementsLeft int   // how many more slice elements the input could hold
	undeclared   int   // how many bytes were opaque values or the keys of maps

	blocks

	// seen is a stack of the words that structs with many keys need besides their first.
	seen []uint64

	// notes is set where the payload was JSON.
	notes   Notes
	changes []change

	checker checker
	trials  trials
	guesses guesses
}

// A failure is a fault that costs no allocation, since a trial may discard it.
type failure struct {
	cause      Cause
	offset     int
	reached    int // how far the input had been read
	understood int // how much of that the schema had something to say about
	message    string
	key        string // shown quoted after the message where hasKey
	// unlisted is set where the item, or else key, is to be shown after the message, and unmatched where a pattern makes the message.
	unlisted  bool
	unmatched *Pattern
	hasKey    bool
	want      Kind // the kinds expected, where the message is empty
}

var decoders = sync.Pool{New: func() any { return new(Decoder) }}

// Start returns a decoder for src. Finish must follow.
func Start(src string, limits *Limits) *Decoder {
	d := decoders.Get().(*Decoder) //nolint:errcheck // the pool holds nothing else
	begin(d, src, limits)
	return d
}

func begin(d *Decoder, src string, limits *Limits) {
	d.limits.set(limits)
	d.src = src
	d.pos, d.tried, d.undeclared, d.depth = 0, 0, 0, limits.MaxDepth
	d.memory, d.elementsLeft, d.guesses.barred = limits.MaxMemory, len(src), false
	if uint64(len(src)) > uint64(limits.MaxBytes) {
		d.tooLong()
	}
}

//go:noinline
func (d *Decoder) tooLong() { d.stop(failure{cause: Limit}) }

// Finish ends a decode, returning its fault if it had one, and gives up d.
func Finish(d *Decoder) *Fault {
	var f *Fault
	if d.failed || d.pos != len(d.src) {
		f = d.explain()
	} else if d.limits.Report != nil {
		d.report()
	}
	release(d)
	decoders.Put(d)
	return f
}

// release readies d for another payload, and drops what it holds of this one.
func release(d *Decoder) {
	if d.failed {
		d.failed, d.failure, d.fault, d.seen = false, failure{}, nil, d.seen[:0]
	}
	d.src = ""
	if d.checker.src != "" || d.trials.used {
		d.checker, d.trials = checker{}, trials{}
	}
	if d.changes != nil || d.notes.rounded != nil || d.notes.Mended != nil {
		d.changes, d.notes = nil, Notes{}
	}
	if cap(d.spare) > keptSlots {
		d.spare = nil
	}
}

// explain prefers a fault of the CBOR layer, wherever it lies, to one of the schema.
func (d *Decoder) explain() *Fault {
	if f := d.limits.Invalid; f != nil {
		return f
	}
	if f := Check(d.src, d.limits); f != nil {
		return f
	}
	return Locate(&Fault{Cause: d.failure.cause, Offset: d.failure.offset, Message: d.failure.words(d.src)}, d.src)
}

// words returns the message for a failure in src.
func (f *failure) words(src string) string {
	switch {
	case f.hasKey && f.unlisted:
		return unlistedMessage(f.message, quote(f.key))
	case f.hasKey:
		return f.message + " " + quote(f.key)
	case f.unlisted:
		return unlistedMessage(f.message, showItem(src, f.offset))
	case f.unmatched != nil:
		return unmatchedMessage(f.unmatched)
	case f.message == "":
		return wrongKind(f.want, KindAt(src, f.offset))
	}
	return f.message
}

func (d *Decoder) stop(f failure) {
	if !d.failed {
		f.reached, f.understood = max(f.reached, d.pos), max(f.understood, d.pos-d.undeclared)
		d.failed, d.failure = true, f
	}
	d.pos = len(d.src)
}

//go:noinline
func (d *Decoder) malformed() {
	d.stop(failure{cause: Malformed, offset: d.pos, message: msgTruncated})
}

// Expect fails because the next item is of none of the given kinds.
//
//go:noinline
func (d *Decoder) Expect(kinds Kind) { d.stop(failure{cause: Schema, offset: d.pos, want: kinds}) }

// Reject fails the item just read.
//
//go:noinline
func (d *Decoder) Reject(message string) {
	d.stop(failure{cause: Schema, offset: d.last, message: message})
}

// Offset returns where the next item starts.
func (d *Decoder) Offset() int { return d.pos }

// Key reads a map key, or text that is only compared. The result is borrowed and unchecked.
func (d *Decoder) Key() string {
	src, pos := d.src, d.pos
	d.last = pos
	if uint(pos) < uint(len(src)) {
		if n := int(src[pos] - majorText); n < 24 && n < len(src)-pos {
			d.pos = pos + 1 + n
			return src[pos+1 : pos+1+n]
		}
	}
	return d.longText()
}

func (d *Decoder) longText() string {
	text, next := textAt(d.src, d.pos)
	if next < 0 {
		d.Expect(String)
		return ""
	}
	d.pos = next
	return text
}

// Text reads a string. Short ASCII is checked as it is copied.
func (d *Decoder) Text() string {
	src, pos := d.src, d.pos
	d.last = pos
	if pos+1 < len(src) {
		n, start := int(byteAt(src, pos)-majorText), pos+1
		if n == 24 {
			n, start = int(byteAt(src, start)), start+1
		} else if n > 24 {
			n = shortText + 1
		}
		if block, at := d.block, d.used; uint(n-1) < shortText && n <= len(src)-start && n < len(block)-at {
			var bits uint64
			to, text := bytesPart(block, at, n), textPart(src, start, n)
			switch {
			case n > 16:
				if bits = movePair(to, 0, text, 0) | movePair(to, n-16, text, n-16); n > 32 {
					if bits |= movePair(to, 16, text, 16); n > 48 {
						bits |= movePair(to, 32, text, 32) | movePair(to, n-48, text, n-48) | movePair(to, n-32, text, n-32)
					}
				}
			case n >= 8:
				bits = copyWords(to, 0, text)
			case n >= 4:
				bits = copyHalves(to, 0, text)
			default:
				bits = copyBytes(to, 0, text)
			}
			if bits&highBits == 0 {
				d.pos, d.used = start+n, at+n
				return borrowPart(to, 0, n)
			}
		}
	}
	return d.Keep(d.longText())
}

// Keep checks and copies the key just read.
func (d *Decoder) Keep(key string) string {
	switch {
	case d.failed:
	case len(key) > shortText:
		if kept := d.space(len(key)); quoted.CopyValid(kept, key) {
			return Borrow(kept)
		}
	case validText(key):
		return d.own(key)
	}
	d.malformed()
	return ""
}

// Bool reads a boolean.
func (d *Decoder) Bool() bool {
	d.last = d.pos
	if d.pos < len(d.src) && d.src[d.pos]&^1 == itemFalse {
		d.pos++
		return d.src[d.last] == itemTrue
	}
	d.Expect(Boolean)
	return false
}

// Null reads the next item if it is null.
func (d *Decoder) Null() bool {
	if d.pos < len(d.src) && d.src[d.pos] == itemNull {
		d.last = d.pos
		d.pos++
		return true
	}
	return false
}

// number reads a number of the given kinds by the slow, complete route.
func (d *Decoder) number(kinds Kind) number {
	if KindAt(d.src, d.pos)&kinds == 0 {
		d.Expect(kinds)
		return number{exact: true}
	}
	end := d.item(d.pos, 0)
	if end < 0 {
		d.malformed()
		return number{exact: true}
	}
	d.pos = end
	return asDecoded(d, numberAt(d.src, d.last), kinds)
}

// Int reads an integer.
func (d *Decoder) Int() int64 {
	src, pos := d.src, d.pos
	d.last = pos
	if uint(pos) < uint(len(src)) {
		switch b := byteAt(src, pos); {
		case b < 24:
			d.pos = pos + 1
			return int64(b)
		case b <= 27 && pos+8 < len(src):
			if arg, next := argument(src, pos); arg <= MaxSafeInteger {
				d.pos = next
				return int64(arg)
			}
		}
	}
	switch n := d.number(Integer); {
	case n.exact && n.negative:
		return -int64(n.magnitude)
	case n.exact && n.magnitude <= math.MaxInt64:
		return int64(n.magnitude)
	}
	d.Reject("does not fit in an int64")
	return 0
}

// Uint reads an integer that is not negative.
func (d *Decoder) Uint() uint64 {
	d.last = d.pos
	n := d.number(Integer)
	if !n.exact || n.negative {
		d.Reject("does not fit in a uint64")
	}
	return n.magnitude
}

// Float reads a number.
func (d *Decoder) Float() float64 {
	d.last = d.pos
	if src, pos := d.src, d.pos; pos+8 < len(src) && src[pos] == itemFloat64 {
		if f := math.Float64frombits(bits.ReverseBytes64(load64(src, pos+1))); math.Abs(f) <= MaxSafeInteger {
			d.pos += 9
			return f
		}
	} else if uint(pos) < uint(len(src)) && src[pos] < 24 {
		d.pos++
		return float64(src[pos])
	}
	return d.number(Number).float
}
