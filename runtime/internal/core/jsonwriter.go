package core

import (
	"math"
	"sync"

	"github.com/protogen/protogen/runtime/internal/decimal"
	"github.com/protogen/protogen/runtime/internal/quoted"
)

// A JSONWriter writes one message as JSON for generated code. It succeeds, with the bytes that converting
// the message's CBOR would give, or gives up without a reason, which the Encoder then finds.
//
// Each value is written with key, the literal text before it, and with a comma after it.
// A closing bracket takes the place of the last comma.
type JSONWriter struct {
	jsonBuffer
	limits  *Limits
	end     int // the most that the buffer may hold, or -1 after giving up
	depth   int32
	growth  int64  // see fitsAsCBOR
	standIn Limits // see ToJSON

	// The parts that go by way of CBOR follow each other in cbor, so that
	// what encoder remembers of one is not taken for another.
	encoder     Encoder
	cbor        jsonBuffer
	usesEncoder bool
}

var jsonWriters = sync.Pool{New: func() any { return new(JSONWriter) }}

// StartJSONWriter returns a writer for one message. FinishJSONWriter must follow.
func StartJSONWriter(limits *Limits) *JSONWriter {
	w := jsonWriters.Get().(*JSONWriter) //nolint:errcheck // the pool holds nothing else
	w.limits, w.depth, w.growth = limits, limits.MaxDepth, 0
	w.end = int(min(uint64(limits.MaxBytes), math.MaxInt))
	return w
}

// FinishJSONWriter appends the message to dst, unless w has given up, and gives up w.
func FinishJSONWriter(w *JSONWriter, dst []byte) (_ []byte, ok bool) {
	if ok = w.end >= 0 && w.limits.Invalid == nil && fitsAsCBOR(w.n, w.growth, w.limits); ok {
		dst = w.appendTo(dst)
	}
	w.release()
	return dst, ok
}

func (w *JSONWriter) appendTo(dst []byte) []byte {
	text := w.buf[:w.n-1]
	if dst != nil {
		return append(dst, text...)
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
			move16(buf, at+i, text, i)
		}
		move16(buf, at+size-16, text, size-16)
	case size >= 8:
		copyWords(buf, at, text)
	case size >= 4:
		copyHalves(buf, at, text)
	case size > 0:
		copyFew(w.at(at), text)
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

// Const writes a scalar that is JSON already.
//
//go:noinline
func (w *JSONWriter) Const(key, value string) {
	w.Raw(key)
	w.Raw(value)
	w.endValue(0)
}

// Null writes null.
//
//go:noinline
func (w *JSONWriter) Null(key string) {
	w.Raw(key)
	w.n += copy(w.at(w.n)[:], "null,")
}

// Bool writes a boolean.
func (w *JSONWriter) Bool(key string, v bool) {
	if w.Raw(key); v {
		w.n += copy(w.at(w.n)[:], "true,")
	} else {
		w.n += copy(w.at(w.n)[:], "false,")
	}
}

// Text writes a string.
func (w *JSONWriter) Text(key, s string) {
	if size := len(key) + len(s) + 3; len(w.buf)-w.n >= quoted.PutRoom+spareRoom && quoted.PutShort(putAt(w.buf, w.n), key, s) {
		w.n += size
	} else {
		w.anyText(key, s)
	}
}

func (w *JSONWriter) anyText(key, s string) {
	if len(s) > w.end-w.n {
		w.end, s = -1, ""
	}
	w.room(len(key) + len(s))
	w.put(key)
	w.at(w.n)[0] = '"'
	w.n++
	if read, written, valid := quoted.QuoteRun(w.buf[w.n:], s); valid && read == len(s) && len(w.buf)-w.n-written >= spareRoom {
		w.at(w.n + written)[0] = '"'
		w.endValue(written + 1)
		return
	}
	out, ok := quoted.Append(w.bytes(), s)
	if w.adopt(out); !ok {
		w.end = -1
	}
	w.Raw(`",`)
}

// Key writes a key of a map, which must not be in table where there is one.
func (w *JSONWriter) Key(table *KeyTable, key string) {
	if table != nil && table.prepared().find(key) >= 0 {
		w.end = -1
	}
	w.Text("", key)
	w.buf[w.n-1] = ':'
}

func (w *JSONWriter) unsafeNumber() {
	if !w.limits.Wide {
		w.end = -1
	}
}

// Int writes an integer.
func (w *JSONWriter) Int(key string, n int64) {
	if n > MaxSafeInteger || n < -MaxSafeInteger {
		w.unsafeNumber()
	}
	if w.room(len(key)); key != "" {
		w.put(key)
	}
	if n >= 0 {
		w.endValue(decimal.PutUint(w.at(w.n), 0, uint64(n)))
	} else {
		w.endValue(decimal.PutInt(w.at(w.n), n))
	}
}

// Uint writes an integer that is not negative.
func (w *JSONWriter) Uint(key string, n uint64) {
	if n > MaxSafeInteger {
		w.unsafeNumber()
	}
	if w.room(len(key)); key != "" {
		w.put(key)
	}
	w.endValue(decimal.PutUint(w.at(w.n), 0, n))
}

// Float writes a number.
func (w *JSONWriter) Float(key string, f float64) {
	switch {
	case math.Abs(f) <= MaxSafeInteger:
	case isFinite(f):
		w.unsafeNumber()
	default:
		w.end, f = -1, 0
	}
	if w.room(len(key)); key != "" {
		w.put(key)
	}
	w.endValue(decimal.PutFloat(w.at(w.n), f))
	w.growth += floatGrowth
}

// Texts writes an array of strings.
func (w *JSONWriter) Texts(key string, list []string) {
	if w.Array(key, len(list)) {
		for _, s := range list {
			w.Text("", s)
		}
		w.EndArray()
	}
}

// Ints writes an array of integers.
func (w *JSONWriter) Ints(key string, list []int64) {
	if w.Array(key, len(list)) {
		for _, n := range list {
			w.Int("", n)
		}
		w.EndArray()
	}
}

// Floats writes an array of numbers.
func (w *JSONWriter) Floats(key string, list []float64) {
	if w.Array(key, len(list)) {
		for _, f := range list {
			w.Float("", f)
		}
		w.EndArray()
	}
}

// WriteJSONValue writes v, which is valid already and need only fit the limits.
func WriteJSONValue(w *JSONWriter, key string, v Value) {
	if len(v.raw) > w.end-w.n || int32(v.depth) > w.depth || v.items > w.limits.MaxItems || (v.wide && !w.limits.Wide) {
		w.end = -1
	}
	if raw := Raw(v); raw[0]-majorText < 24 {
		w.Text(key, raw[1:])
	} else {
		w.Raw(key)
		w.fromCBOR(raw)
	}
}

func (w *JSONWriter) fromCBOR(item string) {
	if start := w.n; w.end >= 0 {
		w.convert(item, 0)
		w.growth += int64(max(len(item)-(w.n-start-1), 0))
	}
}

// BeginCBOR returns an encoder for the next value, and the buffer to append it to. EndCBOR must follow.
func (w *JSONWriter) BeginCBOR(key string) (*Encoder, []byte) {
	w.Raw(key)
	e := w.startedEncoder()
	if e.depth = w.depth; w.end < 0 {
		e.end = -1
	}
	return e, w.cbor.bytes()
}

func (w *JSONWriter) startedEncoder() *Encoder {
	if !w.usesEncoder {
		w.usesEncoder = true
		w.encoder.Start(Output{limits: w.limits})
	}
	return &w.encoder
}

// EndCBOR writes the value that was appended to b.
func (w *JSONWriter) EndCBOR(b []byte) {
	if len(b) > w.encoder.end {
		w.end = -1
	}
	w.fromCBOR(Borrow(b[w.cbor.n:]))
	w.cbor.adopt(b)
}

// Matches reports whether s matches p.
func (w *JSONWriter) Matches(p *Pattern, s string) bool {
	if p.fixed != nil {
		return p.matchFixed(s)
	}
	e := w.startedEncoder()
	ok := e.Matches(nil, p, s)
	if e.fault != nil {
		w.end = -1
	}
	return ok
}
