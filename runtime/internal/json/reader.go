package json

import (
	"math"

	"github.com/protogen/protogen/runtime/internal/decimal"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/quoted"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A Reader reads the values of one message, and checks each as it goes.
type Reader struct {
	syntax.Input
	Source
	// Growth is the most by which the numbers read so far are longer as CBOR. See [SurelyFits].
	Growth int64

	scan      scanState
	unescaped mem.Buffer
	hints     keyHints
}

// Reset starts on a new message.
func (r *Reader) Reset(src string, limits *syntax.Limits) {
	r.Input.Reset(src, limits)
	r.Open(src)
	r.Pos, r.Growth = r.Token(0), 0
}

// AtEnd reports whether the reader has read the whole message without failing.
func (r *Reader) AtEnd() bool {
	return !r.Failed && (r.Pos == len(r.src) || r.Token(r.Pos) == len(r.src))
}

// Release lets go of the message, and of large buffers.
func (r *Reader) Release() {
	r.Src = ""
	r.Close()
	r.unescaped.Reset()
}

// Null reads the next value if it is null.
func (r *Reader) Null() bool {
	if string(r.at(r.Pos)[:4]) != "null" {
		return false
	}
	r.Pos += 4
	return true
}

// Bool reads a boolean.
func (r *Reader) Bool() bool {
	switch w := r.at(r.Pos); {
	case string(w[:4]) == "true":
		r.Pos += 4
		return true
	case string(w[:5]) == "false":
		r.Pos += 5
	default:
		r.Fail()
	}
	return false
}

// Key reads a string that is only compared. The result is borrowed until the next call.
func (r *Reader) Key() string {
	w, pos := r.at(r.Pos), r.Pos
	if w[0] != '"' {
		r.Fail()
		return ""
	}
	if n := plainLength(w); n >= 0 {
		r.Pos += n + 2
		return mem.Part(r.src, pos+1, n)
	}
	return r.anyText()
}

// anyText is Key for any string, at whose opening quote the reader is.
func (r *Reader) anyText() string {
	text, end, stop := r.unquote(r.Pos)
	if stop != quoted.Closed {
		r.Fail()
		return ""
	}
	r.Pos = end
	return text
}

// unquote reads the string at pos into a buffer that the next call reuses.
func (r *Reader) unquote(pos int) (text string, end int, _ quoted.Stop) {
	out, read, stop := quoted.AppendUnquoted(r.unescaped.Bytes[:0], r.src[pos+1:])
	if len(out) > len(r.unescaped.Bytes) || cap(out) > cap(r.unescaped.Bytes) { // its length stays that of the longest string
		r.unescaped.Bytes = out
	}
	return mem.Borrow(out), pos + 1 + read, stop
}

// Text reads a string. A short one goes straight into the arena.
func (r *Reader) Text() string {
	w := r.at(r.Pos)
	if w[0] != '"' {
		r.Fail()
		return ""
	}
	if r.Arena.Free() < quoted.ShortSize {
		r.Arena.Renew()
	}
	n := quoted.CopyShort((*[quoted.ShortSize]byte)(r.Arena.Next()), (*[quoted.ShortSize]byte)(w[1:]))
	if w[(n+1)&(windowSize-1)] != '"' {
		return r.Arena.Clone(r.anyText())
	}
	r.Pos += n + 2
	return r.Arena.Take(n)
}

// number reads a number by the slow, complete route.
func (r *Reader) number() syntax.Number {
	n, literal, end := r.NumberAt(r.Pos)
	if end < 0 || (math.Abs(n.Float) > syntax.MaxSafeInteger && !r.Limits.Wide) {
		r.Fail()
		return syntax.Number{}
	}
	if n != literal {
		r.Rounded = r.Pos
	}
	r.Pos, r.Growth = end, r.Growth+numberGrowth
	return literal
}

// Int reads an integer.
func (r *Reader) Int() int64 {
	if n, size := decimal.Natural(r.at(r.Pos)); size > 0 {
		r.Pos += size
		return int64(n)
	}
	n, ok := r.number().Int64()
	if !ok {
		r.Fail()
	}
	return n
}

// Uint reads an integer that is not negative.
func (r *Reader) Uint() uint64 {
	if n, size := decimal.Natural(r.at(r.Pos)); size > 0 {
		r.Pos += size
		return n
	}
	n, ok := r.number().Uint64()
	if !ok {
		r.Fail()
	}
	return n
}

// Float reads a number.
func (r *Reader) Float() float64 {
	if s, size := decimal.Scan(r.at(r.Pos)); size > 0 {
		if f, ok := s.Float(); ok && math.Abs(f) <= syntax.MaxSafeInteger {
			if s.Digits >= faithful {
				r.Rounded = r.Pos
			}
			r.Pos, r.Growth = r.Pos+size, r.Growth+numberGrowth
			return f
		}
	}
	r.Rounded = r.Pos
	f := r.number().Float
	if math.IsInf(f, 0) {
		r.Fail()
	}
	return f
}

// Elements is the state of reading one array, which begins as the zero value.
type Elements struct {
	// Len counts the elements so far.
	Len int
}

// More reports whether an array has another element, and counts it. It enters and leaves the array.
func (r *Reader) More(a *Elements) bool {
	w := r.at(r.Pos)
	switch {
	case a.Len == 0:
		if w[0] != '[' {
			break
		}
		if r.Pos++; w[1] <= ' ' || w[1] == ']' {
			if r.Pos = r.Token(r.Pos); r.ByteAt(r.Pos) == ']' {
				r.Pos++
				return false
			}
		}
		if r.Depth--; r.Depth >= 0 && r.Limits.MaxItems > 0 {
			a.Len = 1
			return true
		}
	case w[0] == ',':
		if r.Pos++; w[1] <= ' ' {
			r.Pos = r.skipSpace(r.Pos)
		}
		if uint(a.Len) < uint(r.Limits.MaxItems) {
			a.Len++
			return true
		}
	case w[0] == ']':
		r.Pos, r.Depth = r.Pos+1, r.Depth+1
		return false
	default:
		if pos := r.skipSpace(r.Pos); pos > r.Pos {
			r.Pos = pos
			return r.More(a)
		}
	}
	r.Fail()
	return false
}
