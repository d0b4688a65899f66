package wire

import (
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// The limits that hold where no [Option] sets another.
const (
	DefaultMaxBytes  = syntax.DefaultMaxBytes
	DefaultMaxItems  = syntax.DefaultMaxItems
	DefaultMaxDepth  = syntax.DefaultMaxDepth
	DefaultMaxMemory = syntax.DefaultMaxMemory
)

// An Option sets a limit or a rule of the wire, for one call or with [Codec.With] for all. A value out of range makes
// the call that is given it fail with [ErrLimit].
type Option engine.Setting

// MaxBytes limits a payload, and so a frame without its header, to 0 to 0xffffffff bytes.
func MaxBytes(n int64) Option { return option(engine.SetMaxBytes, n) }

// MaxItems limits the elements of one array and the entries of one map, to 0 to 0xffffffff.
func MaxItems(n int64) Option { return option(engine.SetMaxItems, n) }

// MaxDepth limits nesting, to 0 to 512. The message is at depth 0 and its children at 1.
func MaxDepth(n int) Option { return option(engine.SetMaxDepth, int64(n)) }

// MaxMemory limits the bytes of structs, slices and maps that decoding one message allocates.
func MaxMemory(n int64) Option { return option(engine.SetMaxMemory, n) }

// WideNumbers says whether all 64-bit integers and every float width are allowed.
// Otherwise numbers lie within ±(2^53-1) and floats are float64, as JavaScript peers need.
// A codec's profile sets the default: narrow for pi, wide for the default profile.
func WideNumbers(allow bool) Option { return toggle(engine.SetWide, allow) }

// KeepFloats says whether a codec writes every float64 of its type as a CBOR float, for peers such as
// Rust's ciborium that read no integer into one. Otherwise a whole number is written as an integer,
// as JavaScript does. It changes neither JSON nor what a [Value] holds.
func KeepFloats(keep bool) Option { return toggle(engine.SetKeepFloats, keep) }

// RoundNumbers says whether a number in a [Value] that CBOR cannot hold, such as 100000000000000000001, may become the
// nearest float64. It then does so as soon as it is read. Otherwise the Value keeps its digits, and only JSON can carry it.
func RoundNumbers(allow bool) Option { return toggle(engine.SetRoundNumbers, allow) }

// AsRequest treats a value of an API document's type as the body of a request, which needs its required writeOnly properties.
// The codec of an operation's body knows its direction without an option.
func AsRequest() Option { return option(engine.SetDirection, int64(engine.Request)) }

// AsResponse treats a value of an API document's type as the body of a response, which needs its
// required readOnly properties. An encoder then leaves out the writeOnly ones, and a decoder refuses them.
func AsResponse() Option { return option(engine.SetDirection, int64(engine.Response)) }

func option(name engine.SettingName, value int64) Option {
	return Option(engine.NewSetting(name, value))
}

func toggle(name engine.SettingName, on bool) Option { return option(name, int64(engine.One(on))) }

// The defaults where there is no codec.
var (
	wideDefaults   = engine.Profile(0).Options()
	narrowDefaults = engine.NarrowProfile.Options()
)

func apply(to *engine.Options, options []Option) {
	for _, o := range options {
		to.Apply(engine.Setting(o))
	}
}

// changed returns base, or a copy that options have changed.
func changed(base *engine.Options, options []Option) *engine.Options {
	if len(options) == 0 {
		return base
	}
	copied := *base
	apply(&copied, options)
	return &copied
}

// withOptions is changed for callers that report an option out of range themselves.
func withOptions(base *engine.Options, options []Option) (*engine.Options, *Error) {
	if base = changed(base, options); base.Invalid != nil {
		return nil, newError(base.Invalid)
	}
	return base, nil
}

// limitsOf is withOptions for callers that need only the limits.
func limitsOf(base *engine.Options, options []Option) (*syntax.Limits, *Error) {
	o, err := withOptions(base, options)
	if err != nil {
		return nil, err
	}
	return &o.Limits, nil
}
