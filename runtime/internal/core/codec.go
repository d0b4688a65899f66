package core

// Parts are the generated functions for one type, and the wire rules that they work under.
//
// Whatever is generic is compiled again for each generated type, so it only passes values
// between these functions and code that is not generic.
type Parts[T any] struct {
	Limits *Limits
	// JSON is DirectJSON where the functions read and write JSON themselves.
	JSON   Route
	Decode func(*Decoder) T
	// Encode makes its own Encoder, which would go to the heap if it were passed in.
	Encode func(Output, T) ([]byte, *Fault)
}

// A Route is a format, and the way to or from it.
type Route uint8

// The routes.
const (
	// DirectJSON succeeds or gives up, and then ConvertedJSON gives the verdict.
	DirectJSON Route = iota
	// ConvertedJSON goes by way of CBOR.
	ConvertedJSON
	CBOR
)
