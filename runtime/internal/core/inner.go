package core

import "sync"

// What lets the codec of one generated package work inside that of another.

// SwapReader sets what d.JSON returns, and returns what that was.
func SwapReader(d *Decoder, r *JSONReader) *JSONReader {
	r, d.reader = d.reader, r
	return r
}

// ToJSON returns the output that goes on with w.
func ToJSON(w *JSONWriter) Output {
	if w.standIn.writer == nil {
		w.standIn.writer = w
	}
	return Output{limits: &w.standIn}
}

var innerLimits = sync.Pool{New: func() any { return new(Limits) }}

// BeginInner returns the output for an item of e's payload that another encoder writes. EndInner must follow.
func BeginInner(e *Encoder, b []byte) Output {
	limits := innerLimits.Get().(*Limits) //nolint:errcheck // the pool holds nothing else
	*limits = *e.limits
	limits.MaxDepth = e.depth
	return To(b, limits)
}

// EndInner takes over the fault of that encoder, which may be nil.
func EndInner(e *Encoder, out Output, f *Fault) {
	*out.limits = Limits{}
	innerLimits.Put(out.limits)
	if e.limits.Forward {
		e.tolerated++ // it may have
	}
	if f != nil && e.fault == nil {
		f.Offset += len(out.dst) - e.start
		e.fault, e.end = f, -1
	}
}

// Constant returns a decoder for src that needs no Finish.
func Constant(src string) *Decoder {
	d, limits := new(Decoder), Loosest()
	begin(d, src, &limits)
	return d
}
