package wire

import "github.com/protogen/protogen/runtime/internal/core"

// A Toleration is something that the schema refuses, and that the decoder of a package
// generated with -tolerant has let pass.
type Toleration struct {
	// Path is the JSON Pointer of the key, value or tag.
	Path string
	Kind TolerationKind
	// Message is what a strict decoder would have said.
	Message string

	_ struct{} // forces keyed literals, so that fields can be added
}

// String returns "path: message", as an [Error] does.
func (t Toleration) String() string { return (&Error{Path: t.Path, Message: t.Message}).Error() }

// A TolerationKind says what became of something that was tolerated.
type TolerationKind uint8

// The kinds of toleration.
const (
	// UnknownKey is a key of a closed object. It is kept in Extra.
	UnknownKey = TolerationKind(core.UnknownKey)
	// UnknownValue is a value that an enum does not list. It is kept, and Known is false for it.
	UnknownValue = TolerationKind(core.UnknownValue)
	// UnknownVariant is a tag that a union does not have. The whole value is kept in the union's variant Unknown.
	UnknownVariant = TolerationKind(core.UnknownVariant)
	// DroppedValue is an invalid field or element that the schema lets a reader do without. It is lost.
	DroppedValue = TolerationKind(core.DroppedValue)
	// HalfSurrogate is a string of JSON with half a surrogate pair, which is read as U+FFFD.
	HalfSurrogate = TolerationKind(core.HalfSurrogate)
)

// OnTolerate has a decode that succeeds call report before it returns, for each thing that it has
// tolerated, up to 1,000, in the order of the message. A strict package never calls it.
func OnTolerate(report func(Toleration)) Option {
	if report == nil {
		return Option{limit: onTolerate}
	}
	return Option{limit: onTolerate, report: new(func(t core.Toleration) {
		report(Toleration{Path: t.Path, Kind: TolerationKind(t.What), Message: t.Message})
	})}
}

// Forward lets the encoders of a tolerant package write the unknown keys, values and variants that
// its decoders keep, as a proxy must. Without it they are errors.
func Forward() Option { return toggle(forward, true) }
