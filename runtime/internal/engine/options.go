package engine

import "github.com/protogen/protogen/runtime/internal/syntax"

// Options are the settings of one call.
type Options struct {
	syntax.Limits
	Tolerance Tolerance
	Direction Direction
	// Forward lets an encoder write the unknown keys, values and variants that a tolerant decoder keeps.
	Forward bool
	// AllowOverlap lets a value match several alternatives of a "oneOf" that no required keys set against each other.
	AllowOverlap bool
	// Redact makes an encoder write [Redacted] for each secret, and skip the rules that this would break.
	Redact bool
	// NoShortcut leaves inlined code unused, and OnlyShortcut fails wherever that gives up. They are for tests.
	NoShortcut, OnlyShortcut bool
	// ShortcutTried says that the caller has tried inlined code already, through a [Direct].
	ShortcutTried bool
	// Invalid is set where an option was out of range. Every message fails with it.
	Invalid *syntax.Fault
	// Report, where it is not nil, is told what a decode has tolerated.
	Report *func(Toleration)
	// Echo, where it is not nil, decides instead of Forward about each scalar that the schema
	// refuses. It is given the scalar as a tag, and reports whether the peer has sent that itself.
	Echo *func(tag string) bool
}

// set copies other. Where only the limits differ it stores no pointer, which would be slow while the garbage collector runs.
func (o *Options) set(other *Options) {
	if o.Invalid != other.Invalid || o.Report != other.Report || o.Echo != other.Echo {
		*o = *other
		return
	}
	o.Limits, o.Tolerance, o.Direction = other.Limits, other.Tolerance, other.Direction
	o.ShortcutTried, o.AllowOverlap = other.ShortcutTried, other.AllowOverlap
	o.Forward, o.Redact, o.NoShortcut, o.OnlyShortcut = other.Forward, other.Redact, other.NoShortcut, other.OnlyShortcut
}

// Redacted stands in for a secret.
const Redacted = "<redacted>"

// Tolerance is how far a message may depart from its schema. Each level includes those before it.
type Tolerance uint8

// The levels.
const (
	Strict Tolerance = iota
	// Tolerant keeps the unknown keys, values and variants that a newer peer sends, and reads null as an absent property.
	Tolerant
	// Lenient also keeps a value that breaks a bound or another rule, drops an optional property that
	// its Go type cannot hold, and reads a missing list as empty and a missing nullable as null.
	Lenient
	// ZeroMissing also reads a required property that is missing, or that its Go type cannot hold, as zero.
	ZeroMissing
)

// Direction is the way that a message travels, which matters to readOnly and writeOnly properties.
type Direction uint8

// The directions.
const (
	EitherWay Direction = iota
	Request
	Response
)

// A Profile gives the options that a table's type has by default.
type Profile uint8

// The parts of a profile. The zero Profile is strict, and allows all 64-bit numbers.
const (
	// NarrowProfile keeps numbers within ±(2^53-1).
	NarrowProfile Profile = 1 << iota
	TolerantProfile
	RequestProfile
	ResponseProfile
)

var profiles = func() (all [16]Options) {
	for p := range Profile(len(all)) {
		all[p].Limits, all[p].Direction = syntax.Defaults(p&NarrowProfile == 0), Direction(p/RequestProfile%3)
		if p&TolerantProfile != 0 {
			all[p].Tolerance = Tolerant
		}
	}
	return all
}()

// Options returns the defaults of p, which nobody may change.
func (p Profile) Options() *Options { return &profiles[p%16] }
