package core

import "reflect"

// Parts are the generated functions for one type, and the wire rules that they work under.
// The decoders are given a zero T. None of the functions may keep a pointer that it is given: see [hide].
type Parts[T any] struct {
	Limits *Limits
	Decode func(*Decoder, *T)
	Append func(*Encoder, []byte, *T) []byte
	// These succeed or give up. Where they give up or are nil, JSON goes by way of CBOR.
	DecodeJSON func(*JSONReader, *T)
	AppendJSON func(*JSONWriter, string, *T)
}

// A Codec is the Parts of any type. Its methods take a pointer to a value of that type as v.
type Codec Parts[slot]

// DecodeCBOR decodes payload into the zero v, which stays zero after a fault.
func (c *Codec) DecodeCBOR(v any, payload string, limits *Limits) *Fault {
	d := Start(payload, limits)
	c.Decode(d, slotOf(hide(v)))
	f := Finish(d)
	if f != nil {
		SetZero(v)
	}
	return f
}

// DecodeText is DecodeCBOR for JSON.
func (c *Codec) DecodeText(v any, text []byte, limits *Limits) *Fault {
	if c.DecodeJSON != nil {
		r := startJSONReader(text, limits)
		if c.DecodeJSON(r, slotOf(hide(v))); r.finish() {
			return nil
		}
		SetZero(v)
	}
	return c.decodeConverted(v, text, limits)
}

func (c *Codec) decodeConverted(v any, text []byte, limits *Limits) *Fault {
	if limits.Invalid != nil {
		return limits.Invalid
	}
	s := TakeScratch()
	defer s.Release()
	payload, notes, f := ConvertJSON(s.Bytes, text, limits, limits.Tolerant)
	if s.Bytes = payload; f != nil {
		return f
	}
	d := Start(Borrow(payload), limits)
	d.notes = notes
	c.DecodeItem(d, v)
	if f = Finish(d); f == nil {
		return nil
	}
	SetZero(v)
	return InJSON(f, Borrow(payload), text)
}

// SetZero clears what v points to.
func SetZero(v any) { reflect.ValueOf(hide(v)).Elem().SetZero() }

// AppendCBOR appends v to dst. After a fault the bytes are of no use but as a buffer.
func (c *Codec) AppendCBOR(dst []byte, v any, limits *Limits) ([]byte, *Fault) {
	var encoder Encoder
	encoder.Start(Output{dst, limits})
	e, value := HideBoth(&encoder, v)
	dst = c.Append(e, dst, value)
	return dst, encoder.Fault(dst)
}

// AppendText appends v to dst as JSON. After a fault it returns dst.
func (c *Codec) AppendText(dst []byte, v any, limits *Limits) ([]byte, *Fault) {
	if c.AppendJSON != nil {
		w := startJSONWriter(dst, limits)
		c.AppendJSON(w, "", slotOf(hide(v)))
		if text, ok := w.finish(dst); ok {
			return text, nil
		}
	}
	s := TakeScratch()
	defer s.Release()
	payload, f := c.AppendCBOR(s.Bytes, v, limits)
	if s.Bytes = payload; f != nil {
		return dst, f
	}
	return AppendJSON(dst, Borrow(payload)), nil
}

// Assign stores what from points to in what to points to.
func Assign(to, from any) { reflect.ValueOf(hide(to)).Elem().Set(reflect.ValueOf(hide(from)).Elem()) }

// DecodeOnto calls decode with a new last element of the slice that list points to, and takes that off again unless it returns true.
func DecodeOnto(list any, decode func(v any) bool) bool {
	elements := reflect.ValueOf(hide(list)).Elem()
	n := elements.Len()
	elements.Grow(1)
	elements.SetLen(n + 1)
	ok := decode(elements.Index(n).Addr().Interface())
	if !ok && n == 0 {
		elements.SetZero()
	} else if !ok {
		elements.SetLen(n)
	}
	return ok
}
