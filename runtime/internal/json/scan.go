package json

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/protogen/protogen/runtime/internal/decimal"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/quoted"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// Facts is what the scanner has learnt of a value.
type Facts struct {
	syntax.Shape
	// Spaced is set where there is white space between the tokens.
	Spaced bool
	// Grows is set where a number may be longer as CBOR, and Inexact where CBOR cannot hold one.
	Grows, Inexact bool
}

// scanState is the state of checking one value of any kind. The methods that
// use it return where the text goes on, or -1 once they have set the fault.
type scanState struct {
	Facts
	room  int32 // the least depth that was still allowed at any value
	fault *syntax.Fault
	// keys is a stack of the keys of the open objects, as far as those are small.
	keys []scannedKey
}

type scannedKey struct{ hash, at uint32 }

// smallObject is the most keys that are compared with each other instead of hashed.
const smallObject = 32

// Skip checks the next value, whatever it is, and passes over it.
func (r *Reader) Skip() Facts {
	r.scan.Facts, r.scan.room, r.scan.keys = Facts{}, r.Depth, r.scan.keys[:0]
	if end := r.value(r.Pos, r.Depth); end < 0 {
		r.Fail()
	} else {
		r.Pos = end
	}
	r.scan.Depth = uint16(r.Depth - r.scan.room)
	return r.scan.Facts
}

var readers = sync.Pool{New: func() any { return new(Reader) }}

// Check returns why src is not exactly one JSON value within the limits, or else the facts about it.
func Check(src string, limits *syntax.Limits) (Facts, *syntax.Fault) {
	r := readers.Get().(*Reader) //nolint:errcheck // the pool holds nothing else
	defer readers.Put(r)
	defer r.Release()
	r.Reset(src, limits)
	if !SurelyFits(len(src), numberGrowth*int64(len(src))/2, limits) {
		if f := r.checkSize(); f != nil {
			return Facts{}, f
		}
	}
	facts := r.Skip()
	switch f := r.scan.fault; {
	case r.Failed:
		r.scan.fault = nil
		slices.Reverse(f.Path)
		return facts, f
	case !r.AtEnd():
		return facts, syntax.Faultf(syntax.Malformed, r.Token(r.Pos), "more text follows the JSON value")
	}
	return facts, nil
}

// token is Token for the inside of a value that is scanned.
func (r *Reader) token(pos int) int {
	if uint(pos) < uint(len(r.src)) && r.src[pos] > ' ' {
		return pos
	}
	return r.pastSpace(pos)
}

//go:noinline
func (r *Reader) pastSpace(pos int) int {
	r.scan.Spaced = true
	return r.skipSpace(pos)
}

// value checks the value at pos, below which depth more levels may lie.
func (r *Reader) value(pos int, depth int32) int {
	switch w := r.at(pos); w[0] {
	case '"':
		if n := plainLength(w); n >= 0 {
			return pos + n + 2
		}
		_, end := r.scanText(pos)
		return end
	case '{':
		return r.object(pos, depth)
	case '[':
		return r.array(pos, depth)
	case 't':
		return r.word(pos, "true")
	case 'f':
		return r.word(pos, "false")
	case 'n':
		return r.word(pos, "null")
	default:
		if _, size := decimal.Natural(w); size > 0 {
			return pos + size
		}
	}
	return r.scanNumber(pos)
}

func (r *Reader) word(pos int, word string) int {
	for i := 1; i < len(word); i++ {
		if r.ByteAt(pos+i) != word[i] {
			return r.unexpected(pos+i, "the rest of "+word)
		}
	}
	return pos + len(word)
}

func (r *Reader) scanText(pos int) (text string, end int) {
	text, end, stop := r.unquote(pos)
	if stop != quoted.Closed {
		return "", r.invalid(end, stringFaults[stop])
	}
	return text, end
}

func (r *Reader) scanNumber(pos int) int {
	r.scan.Grows, r.Growth = true, r.Growth+numberGrowth
	if s, size := decimal.Scan(r.at(pos)); size > 0 && s.Digits < faithful && s.Exponent <= 0 && s.Exponent > -300 {
		return pos + size
	}
	n, _, end := r.NumberAt(pos)
	switch {
	case end == ^pos:
		return r.unexpected(pos, "a value")
	case end < 0 && ^end == len(r.src):
		return r.invalid(pos, msgTextCut)
	case end < 0:
		return r.unexpected(^end, "a digit")
	case math.Abs(n.Float) <= syntax.MaxSafeInteger:
	case r.Limits.Wide:
		r.scan.Wide = true
	default:
		return r.refuse(&syntax.Fault{Cause: syntax.Malformed, Offset: pos, Message: syntax.UnsafeNumber})
	}
	r.scan.Inexact = r.scan.Inexact || !n.FitsCBOR()
	return end
}

// enter notes a container that has children, and reports whether those may lie at their depth.
func (r *Reader) enter(pos int, depth int32) bool {
	if depth <= 0 {
		r.refuse(syntax.TooDeep(pos, r.Limits.MaxDepth))
		return false
	}
	r.scan.room = min(r.scan.room, depth-1)
	return true
}

// leave ends the container of n children that starts at start and closes at pos.
func (r *Reader) leave(start, pos, n int) int {
	if uint(n) > uint(r.Limits.MaxItems) {
		return r.refuse(syntax.TooMany(start, uint64(n), r.Limits.MaxItems))
	}
	r.scan.Items = max(r.scan.Items, uint32(n))
	return pos + 1
}

func (r *Reader) array(start int, depth int32) int {
	pos, at := start, r.token(start+1)
	if r.ByteAt(at) == ']' {
		return at + 1
	} else if !r.enter(start, depth) {
		return -1
	}
	for n := 1; ; n++ {
		switch end := r.value(at, depth-1); {
		case end >= 0:
			pos = r.token(end)
		case r.ByteAt(at) == ']':
			return r.invalid(pos, msgLastComma)
		case at == len(r.src):
			return -1
		default:
			return r.within(strconv.Itoa(n - 1))
		}
		switch r.ByteAt(pos) {
		case ',':
			at = r.token(pos + 1)
		case ']':
			return r.leave(start, pos, n)
		default:
			return r.unexpected(pos, "a comma or ]")
		}
	}
}

func (r *Reader) object(start int, depth int32) int {
	pos, at := start, r.token(start+1)
	if r.ByteAt(at) == '}' {
		return at + 1
	} else if !r.enter(start, depth) {
		return -1
	}
	keys := objectKeys{first: len(r.scan.keys)}
	for n := 1; ; n++ {
		var key string
		switch w := r.at(at); w[0] {
		case '"':
			if size := plainLength(w); size >= 0 {
				key, pos = mem.Part(r.src, at+1, size), at+size+2
			} else if key, pos = r.scanText(at); pos < 0 {
				return -1
			}
		case '}':
			return r.invalid(pos, msgLastComma)
		default:
			return r.unexpected(at, "a key in double quotes")
		}
		if !r.addKey(&keys, key, at, n) {
			pos = r.refuse(syntax.DuplicateKey(at, key))
		} else if pos = r.token(pos); r.ByteAt(pos) == ':' {
			pos = r.value(r.token(pos+1), depth-1)
		} else {
			pos = r.unexpected(pos, "a colon")
		}
		if pos < 0 {
			return r.within(strings.Clone(r.keyAt(at)))
		}
		switch pos = r.token(pos); r.ByteAt(pos) {
		case ',':
			at = r.token(pos + 1)
		case '}':
			r.scan.keys = r.scan.keys[:keys.first]
			return r.leave(start, pos, n)
		default:
			return r.unexpected(pos, "a comma or }")
		}
	}
}

// objectKeys holds the keys that one object has had.
type objectKeys struct {
	first int // the index of its first key in the stack
	// filter has a bit for the hash of each, which spares nearly all keys the search for a duplicate.
	filter uint64
	many   *syntax.KeySet
}

func (r *Reader) keyAt(pos int) string {
	key, _ := r.TextAt(pos)
	return key
}

// addKey records an object's nth key, which starts at pos, and reports whether it is new.
func (r *Reader) addKey(keys *objectKeys, key string, pos, n int) bool {
	if n > smallObject {
		if keys.many == nil {
			keys.many = new(syntax.KeySet)
			for _, earlier := range r.scan.keys[keys.first:] {
				keys.many.Add(int(earlier.at), r.keyAt)
			}
		}
		return keys.many.Add(pos, r.keyAt)
	}
	hash := uint32(syntax.Hash(key) >> 32)
	bit := uint64(1) << (hash >> 26)
	if keys.filter&bit != 0 {
		for _, earlier := range r.scan.keys[keys.first:] {
			if earlier.hash == hash && r.keyAt(int(earlier.at)) == key {
				return false
			}
		}
	}
	keys.filter |= bit
	r.scan.keys = append(r.scan.keys, scannedKey{hash, uint32(pos)})
	return true
}
