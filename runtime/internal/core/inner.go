package core

// What lets the codec of one generated package work inside that of another.

// DecodeItem reads d's next item into the zero v.
func (c *Codec) DecodeItem(d *Decoder, v any) { c.Decode(d, slotOf(hide(v))) }

// ReadItem is DecodeItem for JSON.
func (c *Codec) ReadItem(r *JSONReader, v any) {
	if c.DecodeJSON == nil {
		r.GiveUp()
		return
	}
	c.DecodeJSON(r, slotOf(hide(v)))
}

// AppendItem appends v to e's payload.
func (c *Codec) AppendItem(e *Encoder, b []byte, v any) []byte {
	hidden, value := HideBoth(e, v)
	return c.Append(hidden, b, value)
}

// WriteItem is AppendItem for JSON.
func (c *Codec) WriteItem(w *JSONWriter, key string, v any) {
	if c.AppendJSON == nil {
		w.GiveUp()
		return
	}
	c.AppendJSON(w, key, slotOf(hide(v)))
}

// Inner returns the output for the next item of e's payload, where a function of V1 writes that with an
// Encoder of its own. Adopt must follow.
func Inner(e *Encoder, b []byte) Output {
	if e.depth == e.limits.MaxDepth {
		return Output{b, e.limits}
	}
	limits := *e.limits
	limits.MaxDepth = e.depth
	return Output{b, &limits}
}

// Adopt takes over the fault of that Encoder, which was given b.
func Adopt(e *Encoder, b []byte, f *Fault) {
	if e.fault == nil {
		e.fault, e.end = &Fault{Cause: f.Cause, Offset: f.Offset + len(b) - e.start, Message: f.Message}, -1
	}
}

// Constant returns a decoder for src that needs no Finish.
func Constant(src string) *Decoder {
	d, limits := new(Decoder), Loosest()
	begin(d, src, &limits)
	return d
}
