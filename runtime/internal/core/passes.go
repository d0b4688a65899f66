package core

import "sync"

// A Reading leads a generated decoder through the passes that one message takes:
//
//	for r.Next() {
//		v = decode(r.Decoder)
//	}
//
// v is good where r.Fault is nil.
type Reading struct {
	Input  []byte
	Route  Route
	Limits *Limits

	Decoder *Decoder
	Fault   *Fault
	cbor    *Scratch
}

// Next ends the pass that was begun, and reports whether it has begun another.
func (r *Reading) Next() bool {
	if r.Decoder != nil {
		return r.end()
	}
	if r.Route == CBOR {
		r.Decoder = Start(Borrow(r.Input), r.Limits)
		return true
	}
	return r.convert()
}

func (r *Reading) convert() bool {
	if r.Fault = r.Limits.Invalid; r.Fault != nil {
		return false
	}
	r.cbor = TakeScratch()
	var notes Notes
	if r.cbor.Bytes, notes, r.Fault = ConvertJSON(r.cbor.Bytes, r.Input, r.Limits, false); r.Fault != nil {
		r.cbor.Release()
		return false
	}
	r.Decoder = Start(Borrow(r.cbor.Bytes), r.Limits)
	r.Decoder.notes = notes
	return true
}

func (r *Reading) end() bool {
	if r.Fault = Finish(r.Decoder); r.cbor != nil {
		if r.Fault != nil {
			r.Fault = InJSON(r.Fault, Borrow(r.cbor.Bytes), r.Input)
		}
		r.cbor.Release()
	}
	return false
}

// A Writing leads a generated encoder through the passes that one message takes:
//
//	for w.Start(); w.Again(encode(w.Output, v)); {
//	}
//
// It appends the message to Bytes, or sets Fault.
type Writing struct {
	Bytes  []byte
	Route  Route
	Limits *Limits

	Output Output
	Fault  *Fault
	cbor   *Scratch
}

// Start begins the first pass.
//
//go:noinline
func (w *Writing) Start() {
	w.cbor = TakeScratch()
	w.Output = To(w.cbor.Bytes, w.Limits)
}

// Again takes the outcome of a pass, and reports whether it has begun another.
func (w *Writing) Again(cbor []byte, f *Fault) bool {
	switch w.Fault = f; {
	case f != nil:
	case w.Route == CBOR:
		w.Bytes = append(w.Bytes, cbor...)
	default:
		w.Bytes = AppendJSON(w.Bytes, Borrow(cbor))
	}
	w.cbor.Bytes = cbor
	w.cbor.Release()
	return false
}

// A Scratch is a reused buffer.
type Scratch struct {
	Bytes []byte
	// underused counts the latest uses in a row that left most of a large buffer empty.
	underused int
}

var scratches = sync.Pool{New: func() any { return new(Scratch) }}

// TakeScratch returns an empty buffer. Release must follow.
func TakeScratch() *Scratch {
	return scratches.Get().(*Scratch) //nolint:errcheck // the pool holds nothing else
}

// Release gives up s. A large buffer is kept only while large messages come.
func (s *Scratch) Release() {
	const small, patience = 256 << 10, 4
	if s.underused++; cap(s.Bytes) <= small || len(s.Bytes) >= cap(s.Bytes)/4 {
		s.underused = 0
	}
	if s.Bytes = s.Bytes[:0]; s.underused < patience {
		scratches.Put(s)
	}
}
