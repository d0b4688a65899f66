package wire

import (
	"math"

	"github.com/protogen/protogen/runtime/internal/core"
)

// The limits that hold where no [Option] sets another.
const (
	DefaultMaxBytes  = core.DefaultMaxBytes
	DefaultMaxItems  = core.DefaultMaxItems
	DefaultMaxDepth  = core.DefaultMaxDepth
	DefaultMaxMemory = core.DefaultMaxMemory
)

// An Option sets a limit or a rule of the wire, for one call or with [Codec.With] for all. A value out of range makes
// the call that is given it fail with [ErrLimit].
type Option struct {
	limit  limit
	value  int64
	report *func(core.Toleration) // behind a pointer, so that options stay comparable
}

type limit uint8

const (
	maxBytes limit = iota + 1
	maxItems
	maxDepth
	maxMemory
	wideNumbers
	keepFloats
	onTolerate
	forward
	roundNumbers
)

// MaxBytes limits a payload, and so a frame without its header, to 0 to 0xffffffff bytes.
func MaxBytes(n int64) Option { return Option{limit: maxBytes, value: n} }

// MaxItems limits the elements of one array and the entries of one map, to 0 to 0xffffffff.
func MaxItems(n int64) Option { return Option{limit: maxItems, value: n} }

// MaxDepth limits nesting, to 0 to 512. The message is at depth 0 and its children at 1.
func MaxDepth(n int) Option { return Option{limit: maxDepth, value: int64(n)} }

// MaxMemory limits the bytes of structs, slices and maps that decoding one message allocates.
func MaxMemory(n int64) Option { return Option{limit: maxMemory, value: n} }

// WideNumbers says whether all 64-bit integers and every float width are allowed.
// Otherwise numbers lie within ±(2^53-1) and floats are float64, as JavaScript peers need.
// A codec's profile sets the default: narrow for pi, wide for the default profile.
func WideNumbers(allow bool) Option { return toggle(wideNumbers, allow) }

// KeepFloats says whether a codec writes every float64 of its type as a CBOR float, for peers such as
// Rust's ciborium that read no integer into one. Otherwise a whole number is written as an integer,
// as JavaScript does. It changes neither JSON nor what a [Value] holds.
func KeepFloats(keep bool) Option { return toggle(keepFloats, keep) }

// RoundNumbers says whether a [Value] may hold the nearest float64 for an integer of JSON text that is beyond
// 64 bits and would not be written back the same, such as 100000000000000000001. Otherwise that is refused.
func RoundNumbers(allow bool) Option { return toggle(roundNumbers, allow) }

func toggle(l limit, on bool) Option {
	if on {
		return Option{limit: l, value: 1}
	}
	return Option{limit: l, value: 0}
}

// withOptions returns base, or a copy changed by options.
func withOptions(base *core.Limits, options []Option) (*core.Limits, *Error) {
	switch {
	case base.Invalid != nil:
		return nil, newError(base.Invalid)
	case len(options) == 0:
		return base, nil
	}
	return applyOptions(*base, options)
}

// limitsFor is withOptions for a codec: where an option is out of range, every message fails under the limits.
func limitsFor(base *core.Limits, options []Option) *core.Limits {
	if len(options) == 0 {
		return base
	}
	return changedLimits(base, options)
}

//go:noinline
func changedLimits(base *core.Limits, options []Option) *core.Limits {
	limits, err := withOptions(base, options)
	if err != nil {
		return &core.Limits{Invalid: &core.Fault{Cause: core.Limit, Message: err.Message}}
	}
	return limits
}

func applyOptions(limits core.Limits, options []Option) (*core.Limits, *Error) {
	for _, o := range options {
		name, most := "", int64(core.BytesCeiling)
		switch o.limit {
		case maxBytes:
			name, limits.MaxBytes = "MaxBytes", uint32(o.value)
		case maxItems:
			name, limits.MaxItems = "MaxItems", uint32(o.value)
		case maxDepth:
			name, most, limits.MaxDepth = "MaxDepth", core.DepthCeiling, int32(o.value)
		case maxMemory:
			name, most, limits.MaxMemory = "MaxMemory", math.MaxInt64, o.value
		case wideNumbers:
			limits.Wide = o.value == 1
		case onTolerate:
			limits.Report = o.report
		case forward:
			limits.Forward = true
		case keepFloats:
			limits.KeepFloats = o.value == 1
		case roundNumbers:
			limits.RoundNumbers = o.value == 1
		}
		if o.value < 0 || o.value > most {
			return nil, errorf(ErrLimit, "%s must be from 0 to %d, not %d", name, most, o.value)
		}
	}
	return &limits, nil
}
