package core

// FirstPass and NextPass lead a generated decoder through the passes that one message takes:
//
//	d, f := FirstPass(route, input, limits)
//	for d != nil {
//		v = decode(d)
//		d, f = NextPass(d)
//	}
//
// v is good where f is nil.
func FirstPass(route Route, input []byte, limits *Limits) (*Decoder, *Fault) {
	switch route {
	case CBOR:
		return Start(Borrow(input), limits), nil
	case DirectJSON:
		r := StartJSONReader(input, limits)
		r.Decoder.reader, r.given = r, limits
		return &r.Decoder, nil
	}
	return startConverted(input, limits)
}

// NextPass ends d's pass, and begins another or gives the verdict.
func NextPass(d *Decoder) (*Decoder, *Fault) {
	if r := d.reader; r != nil {
		text, limits := Lend(r.src), r.given
		if FinishJSONReader(r) {
			return nil, nil
		}
		return startConverted(text, limits)
	}
	cbor, text := d.converted, d.text
	if cbor == nil {
		return nil, Finish(d)
	}
	defer cbor.Release()
	d.converted, d.text = nil, nil
	if f := Finish(d); f != nil {
		return nil, InJSON(f, Borrow(cbor.Bytes), text)
	}
	return nil, nil
}

// JSON returns the reader that a codec's function is to use in place of d, or nil.
func (d *Decoder) JSON() *JSONReader { return d.reader }

// JSON returns the writer that a codec's function is to use in place of an Encoder, or nil.
func (out Output) JSON() *JSONWriter { return out.limits.writer }

func startConverted(text []byte, limits *Limits) (*Decoder, *Fault) {
	if limits.Invalid != nil {
		return nil, limits.Invalid
	}
	cbor := TakeScratch()
	payload, notes, f := ConvertJSON(cbor.Bytes, text, limits, limits.Tolerant)
	if cbor.Bytes = payload; f != nil {
		cbor.Release()
		return nil, f
	}
	d := Start(Borrow(cbor.Bytes), limits)
	d.converted, d.text, d.notes = cbor, text, notes
	return d, nil
}

// A Writing leads a generated encoder through the passes that one message takes:
//
//	for w.Start(dst, route, limits); w.Again(encode(w.Output, v)); {
//	}
//
// It appends the message to Bytes, or sets Fault.
type Writing struct {
	Output Output
	Bytes  []byte
	Fault  *Fault

	route Route
	cbor  *Scratch
}

// Start begins the first pass.
func (w *Writing) Start(dst []byte, route Route, limits *Limits) {
	if w.Bytes, w.route = dst, route; route == DirectJSON {
		w.Output = ToJSON(StartJSONWriter(limits))
		return
	}
	w.cbor = TakeScratch()
	w.Output = To(w.cbor.Bytes, limits)
}

// Again takes the outcome of a pass, and reports whether it has begun another.
func (w *Writing) Again(cbor []byte, f *Fault) bool {
	if w.route == DirectJSON {
		var done bool
		limits := w.Output.JSON().limits
		if w.Bytes, done = FinishJSONWriter(w.Output.JSON(), w.Bytes); !done {
			w.Start(w.Bytes, ConvertedJSON, limits)
		}
		return !done
	}
	switch w.Fault = f; {
	case f != nil:
	case w.route == CBOR:
		w.Bytes = append(w.Bytes, cbor...)
	default:
		w.Bytes = AppendJSON(w.Bytes, Borrow(cbor))
	}
	w.cbor.Bytes = cbor
	w.cbor.Release()
	return false
}
