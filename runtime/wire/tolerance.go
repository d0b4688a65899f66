package wire

import "github.com/protogen/protogen/runtime/internal/engine"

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
	UnknownKey = TolerationKind(engine.UnknownKey)
	// UnknownValue is a value that an enum does not list. It is kept, and Known is false for it.
	UnknownValue = TolerationKind(engine.UnknownValue)
	// UnknownVariant is a tag that a union does not have. The whole value is kept in the union's variant Unknown.
	UnknownVariant = TolerationKind(engine.UnknownVariant)
	// DroppedValue is an invalid field or element that the schema lets a reader do without. It is lost.
	DroppedValue = TolerationKind(engine.DroppedValue)
	// HalfSurrogate is a string of JSON with half a surrogate pair, which is read as U+FFFD.
	HalfSurrogate = TolerationKind(engine.HalfSurrogate)
	// BadUTF8 is a string of JSON that is not valid UTF-8. Each bad byte is read as U+FFFD.
	BadUTF8 = TolerationKind(engine.BadUTF8)
	// NullValue is a null that the schema does not allow. An optional property is then absent, and under [Lenient] a list or map is empty.
	NullValue = TolerationKind(engine.NullValue)
	// BrokenRule is a value that breaks a bound, a pattern, a format or another rule. [Lenient] keeps it.
	BrokenRule = TolerationKind(engine.BrokenRule)
	// MissingValue is a required property that is missing. Its Path is that of the object.
	MissingValue = TolerationKind(engine.MissingValue)
)

// OnTolerate has a decode that succeeds call report before it returns, for each thing that it has
// tolerated, up to 1,000, in the order of the message. A strict package never calls it.
func OnTolerate(report func(Toleration)) Option {
	if report == nil {
		return Option(engine.ReportSetting(nil))
	}
	return Option(engine.ReportSetting(new(func(t engine.Toleration) {
		report(Toleration{Path: t.Path, Kind: TolerationKind(t.What), Message: t.Message})
	})))
}

// Forward lets the encoders of a tolerant package write the unknown keys, values and variants that
// its decoders keep, as a proxy must. Without it they are errors.
func Forward() Option { return toggle(engine.SetForward, true) }

// Strict makes a decoder refuse all that its schema does, even in a tolerant package.
func Strict() Option { return option(engine.SetTolerance, int64(engine.Strict)) }

// Lenient makes a decoder read as an HTTP client reads a response. It is tolerant, and it also keeps a value that breaks a bound,
// a pattern or a format, unless the Go type cannot hold it; an optional property is then absent. A missing or null list or map
// is empty, and a missing nullable is null. It invents no other value.
func Lenient() Option { return option(engine.SetTolerance, int64(engine.Lenient)) }

// ZeroMissing is [Lenient], and also reads a required property as its zero value where it is missing, null or of the wrong kind.
func ZeroMissing() Option { return option(engine.SetTolerance, int64(engine.ZeroMissing)) }
