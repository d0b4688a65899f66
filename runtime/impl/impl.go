// Package impl is for generated code only. Programs use package wire.
//
// Generated code that users have committed calls everything here, so nothing may
// change or go away; what later generators need is added under a new SupportsGen constant.
package impl

import (
	"github.com/protogen/protogen/runtime/internal/core"
	"github.com/protogen/protogen/runtime/wire"
)

// SupportsGenV1 is mentioned by each generated package, so that a runtime too old for it fails to compile.
const SupportsGenV1 = true

// The engine's types.
type (
	// A Decoder reads one payload.
	Decoder = core.Decoder
	// An Encoder writes one payload.
	Encoder = core.Encoder
	// An Output is where an Encoder starts.
	Output = core.Output
	// A Fault is an encoder's failure.
	Fault = core.Fault
	// A Kind is a set of kinds of JSON value.
	Kind = core.Kind
	// A Rule is a schema as data.
	Rule = core.Rule
	// A PatternRule is an entry of patternProperties.
	PatternRule = core.PatternRule
	// A KeyRule is an entry of dependentSchemas or dependentRequired.
	KeyRule = core.KeyRule
	// A Format is a named check of strings.
	Format = core.Format
	// A Pattern is a compiled regular expression.
	Pattern = core.Pattern
)

// The kinds.
const (
	Null     = core.Null
	Boolean  = core.Boolean
	Integer  = core.Integer
	Fraction = core.Fraction
	Number   = core.Number
	String   = core.String
	Array    = core.Array
	Object   = core.Object
	AnyKind  = core.AnyKind
)

// What Decoder.Tag returns for values other than text.
const (
	TagAbsent = core.TagAbsent
	TagNull   = core.TagNull
	TagTrue   = core.TagTrue
	TagFalse  = core.TagFalse
	TagNumber = core.TagNumber
)

// A Profile is a set of wire rules.
type Profile uint8

// The profiles.
const (
	ProfileDefault Profile = iota
	ProfilePi
)

// NewCodec makes the codec for a generated type.
func NewCodec[T any](p Profile, decode func(*Decoder) T, encode func(Output, T) ([]byte, *Fault)) *wire.Codec[T] {
	return &wire.Codec[T]{Impl: Parts[T]{
		Limits: p.limits(),
		Decode: func(d *Decoder, v *T) { *v = decode(d) },
		Append: func(e *Encoder, b []byte, v *T) []byte {
			longer, f := encode(core.Inner(e, b), *v)
			if f != nil {
				core.Adopt(e, b, f)
			}
			return longer
		},
	}}
}

func (p Profile) limits() *core.Limits {
	if p == ProfilePi {
		return &PiLimits
	}
	return &DefaultLimits
}

// Assign stores a decoded value in target unless decoding failed.
func Assign[T any](target *T, decode func([]byte, ...wire.Option) (T, error), input []byte) error {
	v, err := decode(input)
	if err == nil {
		*target = v
	}
	return err
}

// Accepts reports whether c can encode v.
func Accepts[T any](c *wire.Codec[T], v T) bool {
	_, err := c.AppendCBOR(nil, v)
	return err == nil
}

// ReadValue reads any item.
func ReadValue(d *Decoder) wire.Value { return wire.Value(core.ReadValue(d)) }

// AppendValue appends any item.
func AppendValue(e *Encoder, b []byte, v wire.Value) []byte {
	return core.AppendValue(e, b, core.Value(v))
}

// NotNil fails e where p is nil.
func NotNil[T any](e *Encoder, b []byte, p *T) bool {
	if p == nil {
		e.Reject(b, "is a nil pointer")
	}
	return p != nil
}

// New allocates a T within the memory limit.
func New[T any](d *Decoder) *T { return core.New[T](d) }

// Slice allocates the elements that an array has left, within the memory limit.
func Slice[T any](d *Decoder, s core.Span) []T { return core.Slice[T](d, s) }

// Put stores a decoded entry within the memory limit.
func Put[M ~map[string]T, T any](d *Decoder, m *M, key string, v T) { core.Put(d, m, key, v) }

// Keys returns m's keys in the order they are written.
func Keys[T any](m map[string]T) []string { return core.AppendKeys(make([]string, 0, 16), m) }

// Count returns how many of its arguments are true.
func Count(present ...bool) int {
	n := 0
	for _, is := range present {
		if is {
			n++
		}
	}
	return n
}

// Shorter reports whether s has fewer than n code points.
func Shorter(s string, n int64) bool { return core.Shorter(s, n) }

// Longer reports whether s has more than n code points.
func Longer(s string, n int64) bool { return core.Longer(s, n) }

// FixedPattern matches text with one byte for each digit of layout, from the class that it numbers.
func FixedPattern(source, layout string, classes ...string) *Pattern {
	return core.FixedPattern(source, layout, classes...)
}

// LinearPattern matches by expr, a translation of source for package regexp.
func LinearPattern(source, expr string) *Pattern { return core.LinearPattern(source, expr) }
