package core

// A Codec hides its parts from the users of package wire, whose Codec it is.
type Codec[T any] struct{ parts Parts[T] }

// Parts are the generated functions for one type, and the wire rules that they work under.
//
// Whatever is generic is compiled again for each generated type, so it only passes values
// between these functions and code that is not generic.
type Parts[T any] struct {
	Limits *Limits
	// JSON is DirectJSON where the functions read and write JSON themselves, and else ConvertedJSON.
	JSON   Route
	Decode func(*Decoder) T
	// Encode makes its own Encoder, which would go to the heap if it were passed in.
	Encode func(Output, T) ([]byte, *Fault)
}

// A Route is a format, and the way to or from it.
type Route uint8

// The routes.
const (
	CBOR Route = iota
	// ConvertedJSON goes by way of CBOR.
	ConvertedJSON
	// DirectJSON succeeds or gives up, and then ConvertedJSON gives the verdict.
	DirectJSON
)

// NewCodec joins the parts of a codec. It must stay one expression, which the compiler
// evaluates for a package variable, so that the linker can drop the codecs that nothing uses.
func NewCodec[T any](limits *Limits, json Route, decode func(*Decoder) T, encode func(Output, T) ([]byte, *Fault)) *Codec[T] {
	return &Codec[T]{Parts[T]{limits, json, decode, encode}}
}

// PartsOf returns c's parts.
func PartsOf[T any](c *Codec[T]) *Parts[T] { return &c.parts }

// WithoutDirectJSON returns a copy of c that always converts JSON.
func WithoutDirectJSON[T any](c *Codec[T]) *Codec[T] {
	return NewCodec(c.parts.Limits, ConvertedJSON, c.parts.Decode, c.parts.Encode)
}
