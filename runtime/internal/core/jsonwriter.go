package core

import (
	"math"
	"sync"
)

// A JSONWriter writes one message as JSON for generated code. It succeeds, with the bytes that converting
// the message's CBOR would give, or gives up without a reason, which the Encoder then finds.
//
// Each value is written with key, the literal text before it, and with a comma after it.
// A closing bracket takes the place of the last comma.
type JSONWriter struct {
	jsonBuffer
	limits *Limits
	end    int // the most that the buffer may hold, or -1 after giving up
	depth  int32
	growth int64 // see fitsAsCBOR

	// The parts that go by way of CBOR follow each other in cbor, so that
	// what encoder remembers of one is not taken for another.
	encoder     Encoder
	cbor        jsonBuffer
	usesEncoder bool

	handOver
}

var jsonWriters = sync.Pool{New: func() any { return new(JSONWriter) }}

// startJSONWriter returns a writer for one message that is to be appended to dst. finish must follow.
func startJSONWriter(dst []byte, limits *Limits) *JSONWriter {
	w := jsonWriters.Get().(*JSONWriter) //nolint:errcheck // the pool holds nothing else
	w.limits, w.depth, w.growth = limits, limits.MaxDepth, 0
	w.end = int(min(uint64(limits.MaxBytes), math.MaxInt))
	if dst == nil && w.steady {
		w.setAside()
	}
	return w
}

// finish appends the message to dst, unless w has given up, and gives up w.
func (w *JSONWriter) finish(dst []byte) (_ []byte, ok bool) {
	if ok = w.end >= 0 && w.limits.Invalid == nil && fitsAsCBOR(w.n, w.growth, w.limits); ok {
		dst = w.appendTo(dst)
	}
	w.release()
	return dst, ok
}

func (w *JSONWriter) appendTo(dst []byte) []byte {
	text := w.buf[: w.n-1 : w.n-1]
	switch {
	case dst != nil:
		return append(dst, text...)
	case w.n > largeText && w.handsOver():
		return text
	}
	dst = make([]byte, len(text))
	copy(dst, text)
	return dst
}

func (w *JSONWriter) release() {
	if w.usesEncoder {
		w.encoder, w.usesEncoder = Encoder{}, false
		w.cbor.recycle()
	}
	if w.expected > 0 {
		w.takeBack()
	}
	w.recycle()
	jsonWriters.Put(w)
}

// GiveUp ends the attempt. From then on Object and Array return false, which ends the walk of a cyclic value.
//
//go:noinline
func (w *JSONWriter) GiveUp() { w.end = -1 }

// Raw writes literal text, and leaves spareRoom.
//
//go:noinline
func (w *JSONWriter) Raw(text string) {
	w.room(len(text))
	w.put(text)
}

// put writes text, for which there is room. It calls nothing, and so costs less than copy.
func (w *JSONWriter) put(text string) {
	buf, at, size := w.buf, w.n, len(text)
	w.n += size
	switch {
	case size > 16:
		for i := 0; i < size-16; i += 16 {
			movePair(buf, at+i, text, i)
		}
		movePair(buf, at+size-16, text, size-16)
	case size >= 8:
		copyWords(buf, at, text)
	case size >= 4:
		copyHalves(buf, at, text)
	case size > 0:
		out, last := w.at(at), uint(size-1)
		out[0], out[last/2%2], out[last%4] = text[0], text[last/2], text[last]
	}
}

// endValue takes in the value of this size that was put at the end.
func (w *JSONWriter) endValue(size int) {
	w.at(w.n + size)[0] = ','
	w.n += size + 1
}

// Object opens an object of at most n entries. Where it returns true, EndObject must follow them.
func (w *JSONWriter) Object(key string, n int) bool { return w.open(key, n, '{') }

// Array opens an array of at most n elements. Where it returns true, EndArray must follow them.
func (w *JSONWriter) Array(key string, n int) bool { return w.open(key, n, '[') }

func (w *JSONWriter) open(key string, n int, opener byte) bool {
	if w.n > w.end || uint(n) > uint(w.limits.MaxItems) || w.depth == 0 {
		w.end = -1
		return false
	}
	w.room(len(key))
	w.at(w.n + len(key))[0] = opener
	if key != "" {
		w.put(key)
	}
	w.n++
	w.depth--
	return true
}

// EndObject closes an object.
//
//go:noinline
func (w *JSONWriter) EndObject() {
	w.depth++
	w.close('}')
}

// EndArray closes an array.
//
//go:noinline
func (w *JSONWriter) EndArray() {
	w.depth++
	w.close(']')
}

// close draws on spareRoom.
func (w *JSONWriter) close(closer byte) {
	last := (*[3]byte)(w.at(w.n - 1)[:])
	if last[0] == ',' {
		last[0], last[1] = closer, ','
		w.n++
	} else {
		last[1], last[2] = closer, ','
		w.n += 2
	}
}
