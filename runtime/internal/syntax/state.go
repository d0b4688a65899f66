package syntax

import (
	"math"

	"github.com/protogen/protogen/runtime/internal/mem"
)

// Input is the state of reading one message, in either format.
//
// A reader succeeds or fails, and gives no reason: the engine looks for that afterwards. A reader
// that has failed is at the end of its input, so its caller tests for failure only to leave a loop.
type Input struct {
	// Src borrows the caller's bytes. Whatever a user may keep is copied out of it.
	Src string
	// Pos is where the next value starts, or where the last one ends.
	Pos int
	// Depth is how many more levels may be entered.
	Depth  int32
	Failed bool
	// FailedAt is where the reader was when it failed.
	FailedAt int
	// Memory is how many more bytes of Go values may be allocated.
	Memory int64
	// Rounded is the offset of the latest number that a float64 may have changed, or -1.
	Rounded int
	Limits  Limits
	Arena   mem.Arena
}

// Reset starts on a new message.
func (in *Input) Reset(src string, limits *Limits) {
	in.Src, in.Pos, in.Failed, in.Rounded = src, 0, false, -1
	in.Limits, in.Depth, in.Memory = *limits, limits.MaxDepth, limits.MaxMemory
}

// Fail ends the reading.
//
//go:noinline
func (in *Input) Fail() {
	if !in.Failed {
		in.Failed, in.FailedAt = true, in.Pos
	}
	in.Pos = len(in.Src)
}

// Spend counts size bytes towards the memory limit.
func (in *Input) Spend(size int64) {
	if in.Memory -= size; in.Memory < 0 {
		in.Fail()
	}
}

// Output is the state of writing one message, in either format. The buffer is passed
// from call to call instead of being held here, which keeps it in registers.
//
// As a reader does, a writer fails without a reason. From then on Enter returns
// false, which is what ends the walk of a cyclic value.
type Output struct {
	// End is the most that the buffer may hold, or -1 after a failure.
	End int
	// Depth is how many more levels may be entered.
	Depth    int32
	MaxItems uint32
	Limits   *Limits
}

// Reset starts on a message that follows the first start bytes of its buffer.
func (out *Output) Reset(start int, limits *Limits) {
	out.End = int(min(uint64(start)+uint64(limits.MaxBytes), math.MaxInt))
	out.Depth, out.MaxItems, out.Limits = limits.MaxDepth, limits.MaxItems, limits
}

// Fail ends the writing.
func (out *Output) Fail() { out.End = -1 }

// Failed reports whether the writer has failed, or b is past its limit.
func (out *Output) Failed(b []byte) bool { return len(b) > out.End }

// Enter reports whether a container of n children may follow. If so, Leave must come after them.
func (out *Output) Enter(b []byte, n int) bool {
	if len(b) > out.End || uint(n) > uint(out.MaxItems) || (out.Depth <= 0 && n > 0) {
		out.End = -1
		return false
	}
	out.Depth--
	return true
}

// Leave ends a container.
func (out *Output) Leave() { out.Depth++ }

// WideNumber fails unless numbers beyond ±(2^53-1) are allowed.
func (out *Output) WideNumber() {
	if !out.Limits.Wide {
		out.End = -1
	}
}

// Shape is what a scanner has learnt of a value. It lets a writer hold the value to its limits without reading it.
type Shape struct {
	// Items is the size of the largest container, and Depth the number of levels that have children.
	Items uint32
	Depth uint16
	// Wide is set where a number is beyond ±(2^53-1).
	Wide bool
}

// Allows reports whether a value of the given shape may be written next.
func (out *Output) Allows(s Shape) bool {
	return int32(s.Depth) <= max(out.Depth, 0) && s.Items <= out.MaxItems && (!s.Wide || out.Limits.Wide)
}

// Refusal returns why Enter has refused a container of n children.
func (out *Output) Refusal(n int) *Fault {
	switch {
	case uint(n) > uint(out.MaxItems):
		return TooMany(0, uint64(n), out.MaxItems)
	case out.Depth <= 0 && n > 0:
		return TooDeep(0, out.Limits.MaxDepth)
	}
	return GrewTooLong(0, out.Limits.MaxBytes)
}
