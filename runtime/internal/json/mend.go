package json

import (
	"strings"

	"github.com/protogen/protogen/runtime/internal/quoted"
)

// A Repair is a string in which Mend has put U+FFFD.
type Repair struct {
	// Start is where the string starts in the mended text, and End where its last U+FFFD ends.
	Start, End int
	// Growth is by how many bytes the mended text is longer up to there.
	Growth int
	// HalfSurrogate tells an escape for half a surrogate pair from bad UTF-8.
	HalfSurrogate bool
}

// Mend returns src with U+FFFD in place of each bad byte and each half of a surrogate pair in its strings.
// It leaves other faults as they are. Without repairs it returns nothing.
func Mend(src string) (mended []byte, repairs []Repair) {
	var discard [1 << 10]byte
	copied := 0
	for pos := 0; ; {
		quote := strings.IndexByte(src[pos:], '"')
		if quote < 0 {
			break
		}
		start := len(mended) + pos + quote - copied
		pos += quote + 1
		for stop := quoted.Full; stop != quoted.Closed; {
			var read int
			read, _, stop = quoted.Unquote(discard[:], src[pos:])
			size, replacement := 1, "\ufffd"
			switch pos += read; stop {
			case quoted.Closed, quoted.Full:
				continue
			case quoted.HalfSurrogate:
				size, replacement = quoted.UnitSize, `\ufffd`
			case quoted.BadUTF8:
			default:
				return withRest(mended, src[copied:]), repairs
			}
			mended = append(append(mended, src[copied:pos]...), replacement...)
			pos += size
			copied = pos
			repair := Repair{start, len(mended), len(mended) - pos, stop == quoted.HalfSurrogate}
			if last := len(repairs) - 1; last >= 0 && repairs[last].Start == start {
				repairs[last].End, repairs[last].Growth = repair.End, repair.Growth
			} else {
				repairs = append(repairs, repair)
			}
		}
	}
	return withRest(mended, src[copied:]), repairs
}

func withRest(mended []byte, rest string) []byte {
	if mended == nil {
		return nil
	}
	return append(mended, rest...)
}

// Compact appends valid JSON without the white space between its tokens.
func Compact(dst []byte, src string) []byte {
	for pos := 0; pos < len(src); {
		switch c := src[pos]; {
		case c == '"':
			end := stringEnd(src, pos)
			dst, pos = append(dst, src[pos:end]...), end
		case c <= ' ':
			pos++
		default:
			dst, pos = append(dst, c), pos+1
		}
	}
	return dst
}
