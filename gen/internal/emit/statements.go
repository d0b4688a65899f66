package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/runtime/wire"
)

// statements is an encoder's code, with keys and constants that follow each other joined into few writes.
type statements struct {
	f    *function
	code []jen.Code
	raw  string // what is yet to be written: JSON, or CBOR as the inside of a literal
	size int    // of that CBOR
}

// inlineCopy is the most bytes that the compiler appends without a call.
const inlineCopy = 16

func (f *function) statements() *statements { return &statements{f: f} }

func (s *statements) add(code ...jen.Code) { s.code = append(s.done(), code...) }

func (s *statements) done() []jen.Code {
	switch {
	case s.raw == "":
	case s.f.isJSON():
		s.code = append(s.code, s.f.call(encoder, "Raw", message(s.raw)))
	default:
		s.code = append(s.code, grow(jen.Append(jen.Id("b"), jen.Op(`"`+s.raw+`"`).Op("..."))))
	}
	s.raw, s.size = "", 0
	return s.code
}

// before takes the JSON that is yet to be written, for the next value to be written with.
func (s *statements) before() jen.Code {
	if !s.f.isJSON() {
		return nil
	}
	text := s.raw
	s.raw = ""
	return message(text)
}

func (s *statements) key(key string) { s.scalar(plan.TextValue(key), ":") }

func (s *statements) constant(v wire.Value) { s.scalar(v, ",") }

// scalar adds v, and in JSON the punctuation after it.
func (s *statements) scalar(v wire.Value, after string) {
	if s.f.isJSON() {
		s.raw += v.String() + after
		return
	}
	size := len(v.AppendCBOR(nil))
	if s.size+size > inlineCopy {
		s.done()
	}
	s.raw, s.size = s.raw+escapedCBOR(v), s.size+size
}

// isLongNumber reports whether the constant v must go through the encoder, whose profile may refuse it.
func isLongNumber(v wire.Value) bool {
	const longest = 5
	return v.Kind() == wire.KindNumber && len(v.AppendCBOR(nil)) > longest
}
