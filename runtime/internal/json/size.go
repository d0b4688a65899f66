package json

import (
	"math"

	"github.com/protogen/protogen/runtime/internal/quoted"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// The limit on a message's bytes holds for its size as CBOR, so that a value is allowed in both formats or in neither.

// numberGrowth is the most by which a number is longer in CBOR than in JSON.
const numberGrowth = 8

// SurelyFits reports whether JSON of the given size is sure to be within the limit as CBOR. growth is
// what its numbers may add. Otherwise only long text grows, by the bytes of its head less its quotes.
func SurelyFits(size int, growth int64, limits *syntax.Limits) bool {
	return int64(size)+int64(size)/256+growth <= int64(limits.MaxBytes)
}

func headSize(n uint64) int64 {
	switch {
	case n < 24:
		return 1
	case n <= math.MaxUint8:
		return 2
	case n <= math.MaxUint16:
		return 3
	case n <= math.MaxUint32:
		return 5
	}
	return 9
}

// checkSize counts the size of the text as CBOR, until that passes the limit or the text is seen to be invalid.
func (r *Reader) checkSize() *syntax.Fault {
	const longestEscape = quoted.UnitSize
	var (
		size, limit = int64(0), int64(r.Limits.MaxBytes)
		commas      []uint64 // of each open container
	)
	for pos := r.Token(0); pos >= 0 && pos < len(r.src) && len(commas) <= syntax.DepthCeiling+1; {
		end := pos + 1
		switch c := r.src[pos]; {
		case c|0x20 == '{':
			commas, size = append(commas, 0), size+1
		case c == ':':
		case len(commas) > 0 && c == ',':
			commas[len(commas)-1]++
		case len(commas) > 0 && c|0x20 == '}':
			commas, size = commas[:len(commas)-1], size+headSize(commas[len(commas)-1]+1)-1
		case c == '"' && int64(r.End(pos)-pos)/longestEscape > limit:
			size = math.MaxInt64
		case c == '"':
			var text string
			text, end = r.TextAt(pos)
			size += headSize(uint64(len(text))) + int64(len(text))
		case c == 't' || c == 'f' || c == 'n':
			end, size = r.End(pos), size+1
		default:
			var n syntax.Number
			if n, _, end = r.NumberAt(pos); !n.IsInt64 || (n.Float == 0 && math.Signbit(n.Float)) {
				size += 9
			} else if n.Negative {
				size += headSize(n.Magnitude - 1)
			} else {
				size += headSize(n.Magnitude)
			}
		}
		if end >= 0 && (size > limit || uint64(end) > syntax.BytesCeiling) {
			return syntax.GrewTooLong(pos, r.Limits.MaxBytes)
		}
		if pos = end; end >= 0 {
			pos = r.Token(end)
		}
	}
	return nil
}
