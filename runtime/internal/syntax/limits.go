package syntax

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

// Limits are the rules of the wire for one message.
type Limits struct {
	MaxMemory int64
	// MaxBytes limits the size of a message as CBOR, in either format.
	MaxBytes uint32
	MaxItems uint32
	MaxDepth int32
	// Wide allows all 64-bit integers and every float width.
	Wide bool
	// ByteStrings allows byte strings, which no message may hold.
	ByteStrings bool
	// KeepFloats writes a whole float64 as a CBOR float, and not as an integer.
	KeepFloats bool
	// RoundNumbers lets a number of JSON that CBOR cannot hold become the nearest float64.
	RoundNumbers bool
}

// Defaults returns the limits that hold where a user sets none.
func Defaults(wide bool) Limits {
	return Limits{MaxMemory: DefaultMaxMemory, MaxBytes: DefaultMaxBytes, MaxItems: DefaultMaxItems, MaxDepth: DefaultMaxDepth, Wide: wide}
}

// Loosest are the limits under which any value that was once accepted is accepted again.
var Loosest = Limits{MaxMemory: DefaultMaxMemory, MaxBytes: BytesCeiling, MaxItems: BytesCeiling, MaxDepth: DepthCeiling, Wide: true}
