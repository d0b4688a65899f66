package core

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/x448/float16"
)

// Major types, in their place in an item's first byte.
const (
	majorUint   = 0x00
	majorNegint = 0x20
	majorBytes  = 0x40
	majorText   = 0x60
	majorArray  = 0x80
	majorMap    = 0xa0
	majorTag    = 0xc0
	majorSimple = 0xe0
)

// Whole first bytes.
const (
	itemFalse     = 0xf4
	itemTrue      = 0xf5
	itemNull      = 0xf6
	itemUndefined = 0xf7
	itemFloat16   = 0xf9
	itemFloat32   = 0xfa
	itemFloat64   = 0xfb
)

// head reads the head at pos. next is negative where there is none to read.
func head(src string, pos int) (major byte, arg uint64, next int) {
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
		return major, uint64(binary.BigEndian.Uint16(Lend(rest))), pos + 3
	case info == 26 && len(rest) >= 4:
		return major, uint64(binary.BigEndian.Uint32(Lend(rest))), pos + 5
	case info == 27 && len(rest) >= 8:
		return major, binary.BigEndian.Uint64(Lend(rest)), pos + 9
	}
	return major, 0, -1
}

// argument is head for where the first byte says that 1, 2, 4 or 8 follow, and 8 can be read.
func argument(src string, pos int) (arg uint64, next int) {
	size := 1 << (byteAt(src, pos) & 3)
	return bits.ReverseBytes64(load64(src, pos+1)) >> ((64 - 8*size) & 63), pos + 1 + size
}

// textAt reads the text at pos without checking its UTF-8. next is negative where there is none.
func textAt(src string, pos int) (text string, next int) {
	if uint(pos) >= uint(len(src)) {
		return "", -1
	}
	n, start := uint64(byteAt(src, pos)-majorText), pos+1
	switch {
	case n < 24:
	case n > 27:
		return "", -1
	case pos+8 < len(src):
		n, start = argument(src, pos)
	default:
		_, n, start = head(src, pos)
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
		case info > 27 || (info >= 24 && major >= majorBytes && major <= majorMap):
		case info >= 24:
			all[b].size = 1 + 1<<(info&3)
		case major == majorBytes || major == majorText:
			all[b].size = 1 + info
		case major == majorArray:
			all[b] = stride{1, info}
		case major == majorMap:
			all[b] = stride{1, 2 * info}
		default:
			all[b].size = 1
		}
	}
	return all
}()

// skip returns the end of the item at pos, or a negative number. It checks only
// that the item is all there.
func skip(src string, pos int) int {
	left := uint64(1)
	for uint(pos) < uint(len(src)) {
		switch b := int(byteAt(src, pos)); {
		case uint(b-majorText) < 24:
			pos += b - (majorText - 1)
		case strides[b].size != 0:
			pos, left = pos+int(strides[b].size), left+uint64(strides[b].children)
		case b&0x1f > 27 || 1<<(b&3) >= len(src)-pos:
			return -1
		default:
			var n uint64
			for end := pos + 1<<(b&3); pos < end; pos++ {
				n = n<<8 | uint64(byteAt(src, pos+1))
			}
			switch pos++; {
			case n > uint64(len(src)-pos):
				return -1
			case b < majorArray:
				pos += int(n)
			case b < majorMap:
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

// floatOf gives the value of a float item with first byte b.
func floatOf(b byte, bits uint64) float64 {
	switch b {
	case itemFloat16:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case itemFloat32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func appendHead(dst []byte, major byte, arg uint64) []byte {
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

func appendInt(dst []byte, n int64) []byte {
	if n < 0 {
		return appendHead(dst, majorNegint, uint64(^n))
	}
	return appendHead(dst, majorUint, uint64(n))
}

func appendText(dst []byte, s string) []byte {
	return append(appendHead(dst, majorText, uint64(len(s))), s...)
}

// appendFloat writes a finite f: as an integer where it is a safe one other than -0.
func appendFloat(dst []byte, f float64) []byte {
	if writtenAsInteger(f) {
		return appendInt(dst, int64(f))
	}
	return binary.BigEndian.AppendUint64(append(dst, itemFloat64), math.Float64bits(f))
}

func writtenAsInteger(f float64) bool {
	return math.Abs(f) <= MaxSafeInteger && float64(int64(f)) == f && (f != 0 || !math.Signbit(f))
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

// shortestArg holds, by a head's length in bytes, the least argument that needs it.
var shortestArg = [10]uint64{2: 24, 3: 1 << 8, 5: 1 << 16, 9: 1 << 32}
