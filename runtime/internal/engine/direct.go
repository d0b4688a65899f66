package engine

import (
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/mem"
)

// Direct holds the functions by which a codec reaches inlined code with a value that stays on the stack. That
// spares the copy to or from the engine's variable, which is slow while the garbage collector runs. Each
// reports whether it has succeeded. They are all nil where a type has no inlined code.
type Direct[T any] struct {
	DecodeJSON func(text []byte, options *Options) (T, bool)
	DecodeCBOR func(payload []byte, options *Options) (T, bool)
	AppendJSON func(dst []byte, v T, options *Options) ([]byte, bool)
	AppendCBOR func(dst []byte, v T, options *Options) ([]byte, bool)
}

func directDecoder(options *Options, isJSON bool) *Decoder {
	d := decoders.Get().(*Decoder) //nolint:errcheck // the pool holds nothing else
	d.Options.set(options)
	d.level, d.isJSON = Strict, isJSON
	return d
}

// ReadJSON returns a reader of text for inlined code. Finish must follow.
func ReadJSON(t *Table, text []byte, options *Options) *JSONReader {
	d := directDecoder(options, true)
	if d.in != &d.json.Input {
		d.in = &d.json.Input
	}
	if d.json.Reset(mem.Borrow(text), &options.Limits); d.root.isPaused(t) || !json.SurelyFits(len(text), 0, &options.Limits) {
		d.json.Reset("", &options.Limits)
		d.json.Fail()
	}
	return &d.json
}

// Finish reports whether the whole message has been read, and releases r.
func (r *JSONReader) Finish() bool {
	ok := r.AtEnd() && json.SurelyFits(len(r.Src), r.Growth, &r.Limits)
	r.engine.release()
	return ok
}

// ReadCBOR is ReadJSON for CBOR.
func ReadCBOR(t *Table, payload []byte, options *Options) *CBORReader {
	d := directDecoder(options, false)
	if d.in != &d.cbor.Input {
		d.in = &d.cbor.Input
	}
	if d.cbor.Reset(mem.Borrow(payload), &options.Limits); d.root.isPaused(t) {
		d.cbor.Reset("", &options.Limits)
		d.cbor.Fail()
	}
	return &d.cbor
}

// Finish reports whether the whole message has been read, and releases r.
func (r *CBORReader) Finish() bool {
	ok := !r.Failed && r.Pos == len(r.Src)
	r.engine.release()
	return ok
}

// WriteJSON returns a writer for inlined code, and its buffer. Finish must follow.
func WriteJSON(t *Table, options *Options) (*JSONWriter, []byte) {
	e := newEncoder(options)
	if e.begin(0, true); e.root.isPaused(t) {
		e.json.Fail()
	}
	return &e.json, e.buffer.Bytes[:0]
}

// Finish appends the message in b to dst, unless the writer has given up, and releases w.
func (w *JSONWriter) Finish(dst, b []byte) (_ []byte, ok bool) {
	e := w.engine
	if ok = !w.Failed(b) && json.SurelyFits(len(b), w.Growth, w.Limits); ok {
		dst = appendExactly(dst, b[:len(b)-1])
	}
	if cap(b) == cap(e.buffer.Bytes) {
		e.buffer.Bytes = e.buffer.Bytes[:len(b)] // which stores no pointer
	} else {
		e.buffer.Bytes = b
	}
	e.forget()
	e.buffer.Reset()
	encoders.Put(e)
	return dst, ok
}

// appendExactly is append, but a new buffer is neither rounded up nor cleared first.
func appendExactly(dst, text []byte) []byte {
	if dst != nil {
		return append(dst, text...)
	}
	dst = make([]byte, len(text))
	copy(dst, text)
	return dst
}
