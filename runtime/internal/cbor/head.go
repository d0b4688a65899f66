// Package cbor reads and writes strict CBOR: definite lengths, text keys without duplicates, valid UTF-8,
// finite numbers, no tags, and no simple values but false, true and null. It knows no schema.
package cbor

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/x448/float16"

	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// Major types, in their place in an item's first byte.
const (
	MajorUint   = 0x00
	MajorNegint = 0x20
	MajorBytes  = 0x40
	MajorText   = 0x60
	MajorArray  = 0x80
	MajorMap    = 0xa0
	majorTag    = 0xc0
	majorSimple = 0xe0
)

// Whole first bytes.
const (
	False         = 0xf4
	True          = 0xf5
	Null          = 0xf6
	itemUndefined = 0xf7
	itemFloat16   = 0xf9
	itemFloat32   = 0xfa
	Float64       = 0xfb
)

// Head reads the head at pos. next is negative where there is none to read.
func Head(src string, pos int) (major byte, arg uint64, next int) {
	if uint(pos) >= uint(len(src)) {
		return 0, 0, -1
	}
	b := src[pos]
	major, rest := b&0xe0, src[pos+1:]
	switch info := b & 0x1f; {
	case info < 24:
		return major, uint64(info), pos + 1
	case info == 24 && len(rest) >= 1:
		return major, uint64(rest[0]), pos + 2
	case info == 25 && len(rest) >= 2:
		return major, uint64(binary.BigEndian.Uint16(mem.Lend(rest))), pos + 3
	case info == 26 && len(rest) >= 4:
		return major, uint64(binary.BigEndian.Uint32(mem.Lend(rest))), pos + 5
	case info == 27 && len(rest) >= 8:
		return major, binary.BigEndian.Uint64(mem.Lend(rest)), pos + 9
	}
	return major, 0, -1
}

// argument is head for where the first byte says that 1, 2, 4 or 8 follow, and 8 can be read.
func argument(src string, pos int) (arg uint64, next int) {
	size := 1 << (mem.Byte(src, pos) & 3)
	return bits.ReverseBytes64(mem.Load64(src, pos+1)) >> ((64 - 8*size) & 63), pos + 1 + size
}

// TextAt reads the text at pos without checking its UTF-8. next is negative where there is none.
func TextAt(src string, pos int) (text string, next int) {
	if uint(pos) >= uint(len(src)) {
		return "", -1
	}
	n, start := uint64(mem.Byte(src, pos)-MajorText), pos+1
	switch {
	case n < 24:
	case n > 27:
		return "", -1
	case pos+8 < len(src):
		n, start = argument(src, pos)
	default:
		_, n, start = Head(src, pos)
	}
	if start < 0 || n > uint64(len(src)-start) {
		return "", -1
	}
	return src[start : start+int(n)], start + int(n)
}

// A stride is what a first byte alone says of its item: its size without its children, and their number.
// The size is 0 where it says too little. seek knows this layout.
type stride struct{ size, children uint8 }

var strides = func() (all [256]stride) {
	for b := range all {
		switch major, info := b&0xe0, uint8(b&0x1f); {
		case info > 27 || (info >= 24 && major >= MajorBytes && major <= MajorMap):
		case info >= 24:
			all[b].size = 1 + 1<<(info&3)
		case major == MajorBytes || major == MajorText:
			all[b].size = 1 + info
		case major == MajorArray:
			all[b] = stride{1, info}
		case major == MajorMap:
			all[b] = stride{1, 2 * info}
		default:
			all[b].size = 1
		}
	}
	return all
}()

// Skip returns the end of the item at pos, or a negative number. It checks only
// that the item is all there.
func Skip(src string, pos int) int {
	left := uint64(1)
	for uint(pos) < uint(len(src)) {
		switch b := int(mem.Byte(src, pos)); {
		case uint(b-MajorText) < 24:
			pos += b - (MajorText - 1)
		case strides[b].size != 0:
			pos, left = pos+int(strides[b].size), left+uint64(strides[b].children)
		case b&0x1f > 27 || 1<<(b&3) >= len(src)-pos:
			return -1
		default:
			var n uint64
			for end := pos + 1<<(b&3); pos < end; pos++ {
				n = n<<8 | uint64(mem.Byte(src, pos+1))
			}
			switch pos++; {
			case n > uint64(len(src)-pos):
				return -1
			case b < MajorArray:
				pos += int(n)
			case b < MajorMap:
				left += n
			default:
				left += 2 * n
			}
		}
		if left--; left == 0 {
			if pos > len(src) {
				break
			}
			return pos
		}
	}
	return -1
}

// FloatOf gives the value of a float item with first byte b.
func FloatOf(b byte, bits uint64) float64 {
	switch b {
	case itemFloat16:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case itemFloat32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// AppendHead appends a head in its shortest form.
func AppendHead(dst []byte, major byte, arg uint64) []byte {
	switch {
	case arg < 24:
		return append(dst, major|byte(arg))
	case arg <= math.MaxUint8:
		return append(dst, major|24, byte(arg))
	case arg <= math.MaxUint16:
		return append(dst, major|25, byte(arg>>8), byte(arg))
	case arg <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(dst, major|26), uint32(arg))
	}
	return binary.BigEndian.AppendUint64(append(dst, major|27), arg)
}

// AppendInt appends an integer.
func AppendInt(dst []byte, n int64) []byte {
	if n < 0 {
		return AppendHead(dst, MajorNegint, uint64(^n))
	}
	return AppendHead(dst, MajorUint, uint64(n))
}

// AppendText appends a text, which it does not check.
func AppendText(dst []byte, s string) []byte {
	return append(AppendHead(dst, MajorText, uint64(len(s))), s...)
}

// AppendFloat writes a finite f: as an integer where it is a safe one other than -0.
func AppendFloat(dst []byte, f float64) []byte {
	if writtenAsInteger(f) {
		return AppendInt(dst, int64(f))
	}
	return binary.BigEndian.AppendUint64(append(dst, Float64), math.Float64bits(f))
}

func writtenAsInteger(f float64) bool {
	return math.Abs(f) <= maxSafeInteger && float64(int64(f)) == f && (f != 0 || !math.Signbit(f))
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

// shortestArg holds, by a head's length in bytes, the least argument that needs it.
var shortestArg = [10]uint64{2: 24, 3: 1 << 8, 5: 1 << 16, 9: 1 << 32}

const maxSafeInteger = syntax.MaxSafeInteger

// KindAt returns the kind of the item at pos, or none where it is no JSON value.
func KindAt(src string, pos int) syntax.Kind {
	if uint(pos) >= uint(len(src)) {
		return 0
	}
	switch b := src[pos]; {
	case b < MajorBytes:
		return syntax.Integer
	case b&0xe0 == MajorText:
		return syntax.String
	case b&0xe0 == MajorArray:
		return syntax.Array
	case b&0xe0 == MajorMap:
		return syntax.Object
	case b == False || b == True:
		return syntax.Boolean
	case b == Null:
		return syntax.Null
	case b >= itemFloat16 && b <= Float64:
		return NumberAt(src, pos).Kind()
	}
	return 0
}

// NumberAt returns the number at pos.
func NumberAt(src string, pos int) syntax.Number {
	switch major, arg, _ := Head(src, pos); major {
	case MajorUint:
		return syntax.IntNumber(arg, false)
	case MajorNegint:
		return syntax.IntNumber(arg+1, true)
	default:
		return syntax.FloatNumber(FloatOf(src[pos], arg))
	}
}

// AppendInteger appends n, an integer of 64 bits.
func AppendInteger(dst []byte, n syntax.Number) []byte {
	if n.Negative {
		return AppendHead(dst, MajorNegint, n.Magnitude-1)
	}
	return AppendHead(dst, MajorUint, n.Magnitude)
}
