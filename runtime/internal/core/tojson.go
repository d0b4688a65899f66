package core

import (
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// AppendJSON appends the checked item raw as compact JSON, with its keys in order.
func AppendJSON(dst []byte, raw string) []byte {
	dst, _ = appendJSON(dst, raw, 0)
	return dst
}

func appendJSON(dst []byte, src string, pos int) (_ []byte, end int) {
	major, n, next := head(src, pos)
	switch major {
	case majorUint:
		return strconv.AppendUint(dst, n, 10), next
	case majorNegint:
		return strconv.AppendInt(dst, ^int64(n), 10), next
	case majorText:
		dst, _ = jsontext.AppendQuote(dst, src[next:next+int(n)]) // it fails only on bad UTF-8
		return dst, next + int(n)
	case majorArray, majorMap:
		opener, closer := byte('['), byte(']')
		if major == majorMap {
			opener, closer = '{', '}'
		}
		dst = append(dst, opener)
		for i := range n {
			if i > 0 {
				dst = append(dst, ',')
			}
			if dst, next = appendJSON(dst, src, next); major == majorMap {
				dst, next = appendJSON(append(dst, ':'), src, next)
			}
		}
		return append(dst, closer), next
	}
	switch b := src[pos]; b {
	case itemFalse, itemTrue:
		return strconv.AppendBool(dst, b == itemTrue), next
	case itemNull:
		return append(dst, "null"...), next
	default:
		f := floatOf(b, n)
		if math.Abs(f) > MaxSafeInteger {
			// Written out, its shortest digits would read back as another, exact integer.
			return strconv.AppendFloat(dst, f, 'e', -1, 64), next
		}
		return jsontext.AppendFloat(dst, f, 64), next
	}
}
