package core

import (
	"math"
	"slices"
	"time"
)

// An Encoder writes one payload for generated code.
//
// It keeps the first failure. From then on Object and Array return false, which is
// what ends the walk of a cyclic value.
type Encoder struct {
	buf    []byte
	limits *Limits
	start  int
	depth  int32
	// rare is nil until something fails or needs a rule, so that an Encoder stays
	// small enough to pass in registers.
	rare *encoderRare
}

type encoderRare struct {
	fault   *Fault
	checker checker
}

// NewEncoder returns an encoder that appends to dst.
func NewEncoder(dst []byte, limits *Limits) Encoder {
	return Encoder{buf: dst, limits: limits, start: len(dst), depth: limits.MaxDepth}
}

// Result returns the buffer, or nil and the fault.
func (e *Encoder) Result() ([]byte, *Fault) {
	if e.rare == nil && uint64(len(e.buf)-e.start) <= uint64(e.limits.MaxBytes) {
		return e.buf, nil
	}
	return e.slowResult()
}

func (e *Encoder) slowResult() ([]byte, *Fault) {
	if e.failed() {
		return nil, Locate(e.rare.fault, Borrow(e.buf[e.start:]))
	}
	if uint64(e.Offset()) > uint64(e.limits.MaxBytes) {
		return nil, tooLong(e.Offset(), e.limits.MaxBytes)
	}
	return e.buf, nil
}

func (e *Encoder) failed() bool { return e.rare != nil && e.rare.fault != nil }

func (e *Encoder) rarely() *encoderRare {
	if e.rare == nil {
		e.rare = new(encoderRare)
	}
	return e.rare
}

func (e *Encoder) stop(f *Fault) {
	if !e.failed() {
		e.rarely().fault = f
	}
}

// Reject fails the item about to be written.
func (e *Encoder) Reject(message string) {
	e.stop(&Fault{Cause: Schema, Offset: e.Offset(), Message: message})
}

// Offset returns where the next item starts.
func (e *Encoder) Offset() int { return len(e.buf) - e.start }

// Raw writes keys and constants that the generator encoded.
func (e *Encoder) Raw(cbor string) { e.buf = append(e.buf, cbor...) }

// Object opens a map of n entries. Where it returns true, End must follow them.
func (e *Encoder) Object(n int) bool { return e.open(majorMap, n) }

// Array opens an array of n elements. Where it returns true, End must follow them.
func (e *Encoder) Array(n int) bool { return e.open(majorArray, n) }

func (e *Encoder) open(major byte, n int) bool {
	switch limits := e.limits; {
	case e.failed():
	case uint64(n) > uint64(limits.MaxItems):
		e.stop(tooMany(e.Offset(), uint64(n), limits.MaxItems))
	case e.depth <= 0 && n > 0:
		e.stop(tooDeep(e.Offset(), limits.MaxDepth))
	case uint64(e.Offset()) > uint64(limits.MaxBytes):
		e.stop(faultf(Limit, 0, "message exceeds the limit of %d bytes", limits.MaxBytes))
	case n < 24:
		e.depth--
		e.buf = append(e.buf, major|byte(n))
		return true
	default:
		e.depth--
		e.buf = appendHead(e.buf, major, uint64(n))
		return true
	}
	return false
}

// End closes a map or array.
func (e *Encoder) End() { e.depth++ }

// Null writes null.
func (e *Encoder) Null() { e.buf = append(e.buf, itemNull) }

// Bool writes a boolean.
func (e *Encoder) Bool(v bool) {
	b := byte(itemFalse)
	if v {
		b = itemTrue
	}
	e.buf = append(e.buf, b)
}

// Text writes a string.
func (e *Encoder) Text(s string) {
	switch {
	case len(s) > math.MaxUint8 || !validText(s):
		e.longText(s)
		return
	case len(s) < 24:
		e.buf = append(e.buf, majorText|byte(len(s)))
	default:
		e.buf = append(e.buf, majorText|24, byte(len(s)))
	}
	e.buf = append(e.buf, s...)
}

func (e *Encoder) longText(s string) {
	if !e.fits(len(s)) {
		return
	}
	if !validText(s) {
		e.stop(&Fault{Cause: Malformed, Offset: e.Offset(), Message: msgUTF8})
		return
	}
	e.buf = appendText(e.buf, s)
}

// fits refuses an item that would pass the limit, before it is copied.
func (e *Encoder) fits(size int) bool {
	if uint64(e.Offset())+uint64(size) <= uint64(e.limits.MaxBytes) {
		return true
	}
	e.stop(faultf(Limit, e.Offset(), "message exceeds the limit of %d bytes", e.limits.MaxBytes))
	return false
}

func (e *Encoder) unsafeNumber() {
	if !e.limits.Wide {
		e.stop(&Fault{Cause: Malformed, Offset: e.Offset(), Message: msgUnsafe})
	}
}

// Int writes an integer.
func (e *Encoder) Int(n int64) {
	if uint64(n) < 24 {
		e.buf = append(e.buf, byte(n))
		return
	}
	if n > MaxSafeInteger || n < -MaxSafeInteger {
		e.unsafeNumber()
	}
	e.buf = appendInt(e.buf, n)
}

// Uint writes an integer that is not negative.
func (e *Encoder) Uint(n uint64) {
	if n > MaxSafeInteger {
		e.unsafeNumber()
	}
	e.buf = appendHead(e.buf, majorUint, n)
}

// Float writes a number.
func (e *Encoder) Float(f float64) {
	if !isFinite(f) {
		e.stop(&Fault{Cause: Malformed, Offset: e.Offset(), Message: msgNotFinite})
	} else if math.Abs(f) > MaxSafeInteger {
		e.unsafeNumber()
	}
	e.buf = appendFloat(e.buf, f)
}

// WriteValue writes v, which is valid already and need only fit the limits.
func WriteValue(e *Encoder, v Value) {
	switch {
	case int32(v.depth) > e.depth && v.depth > 0:
		e.stop(tooDeep(e.Offset(), e.limits.MaxDepth))
	case v.items > e.limits.MaxItems:
		e.stop(tooMany(e.Offset(), uint64(v.items), e.limits.MaxItems))
	case v.wide:
		e.unsafeNumber()
	}
	if raw := Raw(v); len(raw) <= math.MaxUint8 || e.fits(len(raw)) {
		e.buf = append(e.buf, raw...)
	}
}

// Check holds the item just written, which began at start, to a rule.
func (e *Encoder) Check(start int, rule *Rule) {
	if e.failed() {
		return
	}
	var c checker
	if e.rare != nil {
		c = e.rare.checker
	}
	c.src = Borrow(e.buf[e.start:])
	if f := c.run(rule, start); f != nil {
		e.stop(f)
	} else if c.known != nil || c.spent > 0 {
		e.rarely().checker = c
	}
}

// Matches reports whether the text about to be written matches p.
func (e *Encoder) Matches(p *Pattern, s string) bool {
	if p.fixed != nil {
		return p.matchFixed(s)
	}
	var spent time.Duration
	if e.rare != nil {
		spent = e.rare.checker.spent
	}
	ok, f := p.match(s, &spent)
	if f != nil {
		f.Offset = e.Offset()
		e.stop(f)
	} else if spent > 0 {
		e.rarely().checker.spent = spent
	}
	return ok
}

// AppendKeys appends m's keys to keys, and sorts them.
func AppendKeys[T any](keys []string, m map[string]T) []string {
	keys = slices.Grow(keys, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}
