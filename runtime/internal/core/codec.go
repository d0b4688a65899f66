package core

// A Codec is the generated functions for one type, and the wire rules of its profile.
type Codec[T any] struct {
	limits Limits
	decode func(*Decoder) T
	// encode makes its own Encoder, which would go to the heap if it were passed in.
	encode func(Output, T) ([]byte, *Fault)
}

// NewCodec joins the parts of a codec.
func NewCodec[T any](limits Limits, decode func(*Decoder) T, encode func(Output, T) ([]byte, *Fault)) *Codec[T] {
	return &Codec[T]{limits, decode, encode}
}

// LimitsOf returns c's default limits.
func LimitsOf[T any](c *Codec[T]) *Limits { return &c.limits }

// Decode reads the one item of src.
func Decode[T any](c *Codec[T], src string, limits *Limits) (T, *Fault) {
	d := Start(src, limits)
	v := c.decode(d)
	if f := Finish(d); f != nil {
		var zero T
		return zero, f
	}
	return v, nil
}

// Encode appends v to dst.
func Encode[T any](c *Codec[T], dst []byte, v T, limits *Limits) ([]byte, *Fault) {
	return c.encode(Output{dst, limits}, v)
}
