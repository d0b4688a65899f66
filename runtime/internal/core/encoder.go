package core

import (
	"encoding/binary"
	"math"
	"slices"
)

// An Encoder holds the limits and the outcome of writing one payload for generated code.
// The buffer is passed from call to call instead, which keeps it in registers.
//
// It keeps the first failure. From then on Enter returns false, which is what ends the
// walk of a cyclic value.
type Encoder struct {
	limits *Limits
	start  int
	end    int // the most that the buffer may hold, or -1 after a failure
	depth  int32
	items  uint32
	// tolerated counts what Tolerate has let pass.
	tolerated uint32
	fault     *Fault
	// wideFloatEnd is where the latest float64 beyond ±2^53 ends.
	wideFloatEnd int
	// checker is nil until a rule or a pattern has something to remember.
	checker *checker
}

// An Output is where a payload goes, and under which limits.
type Output struct {
	dst    []byte
	limits *Limits
}

// To returns the Output that appends CBOR to dst.
func To(dst []byte, limits *Limits) Output { return Output{dst, limits} }

// Start readies the zero Encoder, and returns the buffer to append to.
func (e *Encoder) Start(out Output) []byte {
	e.limits, e.start, e.depth, e.items = out.limits, len(out.dst), out.limits.MaxDepth, out.limits.MaxItems
	e.end = int(min(uint64(e.start)+uint64(out.limits.MaxBytes), math.MaxInt))
	return out.dst
}

// Fault returns why the payload that b ends in is not to be used, or nil.
func (e *Encoder) Fault(b []byte) *Fault {
	if len(b) <= e.end {
		return nil
	}
	return e.explain(b)
}

func (e *Encoder) explain(b []byte) *Fault {
	if f := e.limits.Invalid; f != nil {
		return f
	}
	if e.fault == nil {
		return tooLong(len(b)-e.start, e.limits.MaxBytes)
	}
	return Locate(e.fault, Borrow(b[e.start:]))
}

// stop fails the item that is about to be appended to b.
func (e *Encoder) stop(b []byte, f *Fault) {
	if e.fault == nil {
		f.Offset = len(b) - e.start
		e.fault, e.end = f, -1
	}
}

// Reject fails the item that is about to be appended to b.
//
//go:noinline
func (e *Encoder) Reject(b []byte, message string) {
	e.stop(b, &Fault{Cause: Schema, Message: message})
}

// Enter reports whether a map or array of n children may follow. If so Leave must
// come after them, and if not Refuse at once.
func (e *Encoder) Enter(b []byte, n int) bool {
	e.depth--
	return len(b) <= e.end && uint(n) <= uint(e.items) && (e.depth >= 0 || n == 0)
}

// EnterObject is Enter, Refuse and Object in one call.
func (e *Encoder) EnterObject(b []byte, n int) ([]byte, bool) { return e.enter(b, majorMap, n) }

// EnterArray is Enter, Refuse and Array in one call.
func (e *Encoder) EnterArray(b []byte, n int) ([]byte, bool) { return e.enter(b, majorArray, n) }

func (e *Encoder) enter(b []byte, major byte, n int) ([]byte, bool) {
	switch {
	case !e.Enter(b, n):
		e.Refuse(b, n)
		return b, false
	case n < 24:
		return append(b, major|byte(n)), true
	}
	return appendHead(b, major, uint64(n)), true
}

// Leave closes a map or array.
func (e *Encoder) Leave() { e.depth++ }

// Refuse records why Enter returned false.
//
//go:noinline
func (e *Encoder) Refuse(b []byte, n int) {
	switch e.depth++; {
	case e.fault != nil:
	case len(b) > e.end:
		e.tooLong(b)
	case uint(n) > uint(e.items):
		e.stop(b, tooMany(0, uint64(n), e.items))
	default:
		e.stop(b, tooDeep(0, e.limits.MaxDepth))
	}
}

func (e *Encoder) tooLong(b []byte) {
	if e.fault == nil {
		e.stop(b, faultf(Limit, 0, "message exceeds the limit of %d bytes", e.limits.MaxBytes))
	}
}

// Object appends the head of a map of n entries.
func (*Encoder) Object(b []byte, n int) []byte { return appendHead(b, majorMap, uint64(n)) }

// Array appends the head of an array of n elements.
func (*Encoder) Array(b []byte, n int) []byte { return appendHead(b, majorArray, uint64(n)) }

// Null appends null.
func (*Encoder) Null(b []byte) []byte { return append(b, itemNull) }

// Bool appends a boolean.
func (*Encoder) Bool(b []byte, v bool) []byte {
	if v {
		return append(b, itemTrue)
	}
	return append(b, itemFalse)
}

// Text appends a string. Short ASCII is checked as it is copied.
func (e *Encoder) Text(b []byte, s string) []byte {
	at, n := len(b), len(s)
	if n > shortText || n+2 > cap(b)-at {
		return e.otherText(b, s)
	}
	var bits uint64
	if n >= 24 {
		putByte(b, at, majorText|24)
		putByte(b, at+1, byte(n))
		at += 2
		half := (n - 16) >> 1
		if bits = movePair(b, at, s, 0) | movePair(b, at+half, s, half) | movePair(b, at+n-16, s, n-16); n > 48 {
			bits |= movePair(b, at+16, s, 16) | movePair(b, at+32, s, 32) | movePair(b, at+n-48, s, n-48) | movePair(b, at+n-32, s, n-32)
		}
	} else {
		putByte(b, at, majorText|byte(n))
		switch at++; {
		case n > 16:
			bits = movePair(b, at, s, 0) | movePair(b, at+n-16, s, n-16)
		case n >= 8:
			bits = copyWords(b, at, s)
		case n >= 4:
			bits = copyHalves(b, at, s)
		default:
			bits = copyBytes(b, at, s)
		}
	}
	if bits&highBits != 0 {
		return e.otherText(b, s)
	}
	return b[:at+n]
}

func (e *Encoder) otherText(b []byte, s string) []byte {
	switch {
	case len(s) > shortText && len(s) > e.end-len(b): // a short one is written whether or not there was room, so that errors are alike
		e.tooLong(b)
	case validText(s):
		return appendText(b, s)
	default:
		e.stop(b, &Fault{Cause: Malformed, Message: msgUTF8})
	}
	return b
}

func (e *Encoder) unsafeNumber(b []byte) {
	if !e.limits.Wide {
		e.stop(b, &Fault{Cause: Malformed, Message: msgUnsafe})
	}
}

// Int appends an integer.
func (e *Encoder) Int(b []byte, n int64) []byte {
	if uint64(n) < 24 {
		return append(b, byte(n))
	}
	return e.largeInt(b, n)
}

func (e *Encoder) largeInt(b []byte, n int64) []byte {
	if n > MaxSafeInteger || n < -MaxSafeInteger {
		e.unsafeNumber(b)
	}
	return appendInt(b, n)
}

// Uint appends an integer that is not negative.
func (e *Encoder) Uint(b []byte, n uint64) []byte {
	if n > MaxSafeInteger {
		e.unsafeNumber(b)
	}
	return appendHead(b, majorUint, n)
}

// Float appends a number.
func (e *Encoder) Float(b []byte, f float64) []byte {
	switch {
	case math.Abs(f) <= MaxSafeInteger:
	case isFinite(f):
		e.unsafeNumber(b)
		e.wideFloatEnd = len(b) + len(wideItem{})
	default:
		e.stop(b, &Fault{Cause: Malformed, Message: msgNotFinite})
	}
	if e.limits.KeepFloats {
		return binary.BigEndian.AppendUint64(append(b, itemFloat64), math.Float64bits(f))
	}
	return appendFloat(b, f)
}

// AppendValue appends v, which is valid already and need only fit the limits.
func AppendValue(e *Encoder, b []byte, v Value) []byte {
	at, end := len(b), len(b)+len(v.raw)
	if end == at || end > cap(b) || end > e.end || int32(v.depth) > e.depth || v.items > e.items || v.wide {
		return appendAnyValue(e, b, v)
	}
	if s, n := v.raw, len(v.raw); n >= 16 && n <= shortText {
		for i := 0; i < n-16; i += 16 {
			movePair(b, at+i, s, i)
		}
		movePair(b, end-16, s, n-16)
		return b[:end]
	}
	return append(b, v.raw...)
}

func appendAnyValue(e *Encoder, b []byte, v Value) []byte {
	switch {
	case len(v.raw) > e.end-len(b):
		e.tooLong(b)
		return b
	case int32(v.depth) > e.depth && v.depth > 0:
		e.stop(b, tooDeep(0, e.limits.MaxDepth))
	case v.items > e.items:
		e.stop(b, tooMany(0, uint64(v.items), e.items))
	case v.wide:
		e.unsafeNumber(b)
	}
	return append(b, Raw(v)...)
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
