package core

// Defaults and ceilings of the limits.
const (
	DefaultMaxBytes  = 16 << 20
	DefaultMaxItems  = 1_000_000
	DefaultMaxDepth  = 64
	DefaultMaxMemory = 512 << 20
	DepthCeiling     = 512
	BytesCeiling     = 0xffffffff
)

// MaxSafeInteger is the largest integer that JavaScript tells from its neighbours.
const MaxSafeInteger = 1<<53 - 1

// Limits are the wire rules of one encode or decode.
type Limits struct {
	MaxMemory int64
	MaxBytes  uint32
	MaxItems  uint32
	MaxDepth  int32
	// Wide allows all 64-bit integers and every float width.
	Wide bool
	// ByteStrings allows byte strings, which no message may hold.
	ByteStrings bool
	// KeepFloats writes a whole float64 as a float, and not as an integer.
	KeepFloats bool
	// RoundNumbers lets an opaque value hold the nearest float64 for an integer of JSON that it cannot keep.
	RoundNumbers bool
	// Tolerant is set for a package that accepts what a newer peer sends, and Forward lets its encoders write that.
	Tolerant, Forward bool

	// The pointers come last, for set.

	// Invalid is set where an option was out of range. MaxBytes is then 0, so that every
	// message fails, and this is the fault that it fails with.
	Invalid *Fault
	// Report, where it is not nil, is told what a decode has tolerated.
	Report *func(Toleration)
}

// set copies from. It writes a pointer only to change it, since that is slow while garbage is being collected.
func (l *Limits) set(from *Limits) {
	if *l.scalars() = *from.scalars(); l.Invalid != from.Invalid || l.Report != from.Report {
		l.Invalid, l.Report = from.Invalid, from.Report
	}
}

// Defaults returns the limits that hold where a user sets none.
func Defaults(wide bool) Limits {
	return Limits{
		MaxMemory: DefaultMaxMemory,
		MaxBytes:  DefaultMaxBytes,
		MaxItems:  DefaultMaxItems,
		MaxDepth:  DefaultMaxDepth,
		Wide:      wide,
	}
}

// Loosest returns limits under which any value that was once accepted is accepted again.
func Loosest() Limits {
	return Limits{
		MaxMemory: DefaultMaxMemory,
		MaxBytes:  BytesCeiling,
		MaxItems:  BytesCeiling,
		MaxDepth:  DepthCeiling,
		Wide:      true,
	}
}
