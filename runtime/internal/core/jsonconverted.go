package core

import "math"

// This file has the values that a JSONReader reads and a JSONWriter writes by way of CBOR.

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

// ReadJSONValue reads any value. The commonest are converted straight into the block.
func ReadJSONValue(r *JSONReader) Value {
	if d, w := &r.Decoder, r.at(r.pos); len(d.block)-d.used >= windowSize {
		var read, written int
		if out := (*window)(d.block[d.used:]); w[0] == '"' {
			read, written = convertShort(out, w)
		} else if w[0]-'0' < 10 {
			read, written = convertNatural(out, w)
		}
		if read > 0 {
			r.pos, d.used = r.pos+read, d.used+written
			return Value{raw: borrowPart(d.block, d.used-written, written)}
		}
	}
	start := r.out.n
	d := r.BeginCBOR()
	r.out.n = start // nothing is remembered of it
	// The converter has checked all there is to check of text.
	if item := d.src[d.pos:]; item != "" && item[0]&0xe0 == majorText {
		return Value{raw: d.own(item)}
	}
	v := ReadValue(d)
	r.EndCBOR()
	return v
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
