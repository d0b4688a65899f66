package cbor

import (
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A scanner checks items against the strict subset, and notes their shape.
type scanner struct {
	src    string
	limits *syntax.Limits
	fault  *syntax.Fault
	// tried is how far scanPlain had got when it last gave up. It starts at no container before that, and so reads nothing twice.
	tried int

	room     int32  // the least depth that was still allowed at any item
	items    uint32 // the size of the largest container
	wide     bool   // a number is outside the safe range
	longhand bool   // an item is not in its shortest form
}

const msgTruncated = "CBOR item is cut short"

// itemMasks returns what keeps, of two words, a head and the n bytes after it. n is below 16.
func itemMasks(n byte) *[2]uint64 { return &mem.PrefixMasks[n%16+1] }

// shape returns the shape of the item that was just checked with depth levels allowed.
func (s *scanner) shape(depth int32) syntax.Shape {
	return syntax.Shape{Items: s.items, Depth: uint16(depth - s.room), Wide: s.wide}
}

// smallMap is the most keys that are compared with each other instead of hashed.
const smallMap = 32

func (s *scanner) fail(cause syntax.Cause, pos int, message string) int {
	s.fault = &syntax.Fault{Cause: cause, Offset: pos, Message: message}
	return -1
}

// item checks the item at pos, below which depth more levels may lie, and returns its end or -1.
// It takes valid text and small containers itself, where their heads are the shortest.
func (s *scanner) item(pos int, depth int32) int {
	src := s.src
	if pos < 0 || pos+3 > len(src) {
		return s.anyItem(pos, depth)
	}
	b, next := mem.Byte(src, pos), pos+1
	n := int(b & 0x1f)
	switch {
	case b-MajorText < 24:
	case b == MajorText|24 && mem.Byte(src, next) >= 24:
		n, next = int(mem.Byte(src, next)), next+1
	case b == MajorText|25 && mem.Byte(src, next) > 0:
		n, next = int(mem.Byte(src, next))<<8|int(mem.Byte(src, next+1)), next+2
	case b < 24:
		return next
	case s.mayBePlain(pos):
		return s.container(pos, depth)
	case b&0xc0 == MajorArray && uint(n-1) < 23 && depth > 0 && uint32(n) <= s.limits.MaxItems && n <= len(src)-next:
		if s.room, s.items = min(s.room, depth-1), max(s.items, uint32(n)); b >= MajorMap {
			return s.entries(next, n, depth-1)
		}
		for ; n > 0 && next >= 0; n-- {
			next = s.item(next, depth-1)
		}
		return next
	default:
		return s.anyItem(pos, depth)
	}
	if n > len(src)-next || !syntax.ValidText(src[next:next+n]) {
		return s.anyItem(pos, depth)
	}
	return next + n
}

// mayBePlain reports whether there is a container at pos for scanPlain to try.
func (s *scanner) mayBePlain(pos int) bool {
	return scansPlain && pos >= s.tried && pos < len(s.src) && mem.Byte(s.src, pos)&0xc0 == MajorArray
}

// container is item for an array or a map, which it first tries as a plain one.
func (s *scanner) container(pos int, depth int32) int {
	end, levels, largest := scanPlain(s.src, pos, nil)
	if !s.admitsPlain(pos, end, levels, largest, depth) {
		return s.anyItem(pos, depth)
	}
	s.room, s.items = min(s.room, depth-int32(levels)), max(s.items, largest)
	return end
}

// admitsPlain reports whether scanPlain has taken the container at pos, within the limits.
func (s *scanner) admitsPlain(pos, end, levels int, largest uint32, depth int32) bool {
	if levels < 0 || levels > int(depth) || largest > s.limits.MaxItems {
		s.tried = max(end, pos+1)
		return false
	}
	return true
}

// anyItem is item for all cases.
func (s *scanner) anyItem(pos int, depth int32) int {
	src := s.src
	if uint(pos) >= uint(len(src)) {
		return s.fail(syntax.Malformed, pos, msgTruncated)
	}
	b := src[pos]
	major, arg, next := b&0xe0, uint64(b&0x1f), pos+1
	if arg >= 24 {
		if arg <= 27 && pos+8 < len(src) {
			arg, next = argument(src, pos)
		} else if _, arg, next = Head(src, pos); next < 0 {
			return s.badHead(pos)
		}
		if arg < shortestArg[next-pos] && major != majorSimple {
			s.longhand = true
		}
	}
	switch major {
	case MajorText:
		if arg > uint64(len(src)-next) {
			return s.fail(syntax.Malformed, pos, msgTruncated)
		}
		if !syntax.ValidText(src[next : next+int(arg)]) {
			return s.fail(syntax.Malformed, pos, syntax.BadUTF8)
		}
		return next + int(arg)
	case MajorUint, MajorNegint:
		if arg >= maxSafeInteger {
			return s.largeInteger(pos, next, major, arg)
		}
		return next
	case MajorArray, MajorMap:
		if arg == 0 {
			return next
		}
		if arg > uint64(s.limits.MaxItems) {
			s.fault = syntax.TooMany(pos, arg, s.limits.MaxItems)
			return -1
		}
		if arg > uint64(len(src)-next) {
			return s.fail(syntax.Malformed, pos, msgTruncated)
		}
		if depth == 0 {
			s.fault = syntax.TooDeep(pos, s.limits.MaxDepth)
			return -1
		}
		s.room, s.items = min(s.room, depth-1), max(s.items, uint32(arg))
		if major == MajorMap {
			return s.entries(next, int(arg), depth-1)
		}
		for ; arg > 0 && next >= 0; arg-- {
			next = s.item(next, depth-1)
		}
		return next
	case majorSimple:
		if b-False <= Null-False {
			return next
		}
		return s.float(pos, next, arg)
	case MajorBytes:
		if arg > uint64(len(src)-next) {
			return s.fail(syntax.Malformed, pos, msgTruncated)
		}
		if !s.limits.ByteStrings {
			return s.fail(syntax.Schema, pos, "a byte string is not a JSON value")
		}
		return next + int(arg)
	}
	return s.fail(syntax.Malformed, pos, "CBOR tags are not allowed, and this is tag "+strconv.FormatUint(arg, 10))
}

func (s *scanner) badHead(pos int) int {
	switch b := s.src[pos]; {
	case b == 0xff:
		return s.fail(syntax.Malformed, pos, "CBOR break is not allowed")
	case b&0x1f == 31 && b >= MajorBytes && b < majorTag:
		name := [...]string{"byte string", "text", "array", "map"}[(b-MajorBytes)>>5]
		return s.fail(syntax.Malformed, pos, "CBOR "+name+" of indefinite length is not allowed")
	case b&0x1f > 27:
		return s.fail(syntax.Malformed, pos, "CBOR head has a reserved length")
	}
	return s.fail(syntax.Malformed, pos, msgTruncated)
}

func (s *scanner) largeInteger(pos, next int, major byte, arg uint64) int {
	switch {
	case major == MajorUint && arg == maxSafeInteger:
		return next
	case !s.limits.Wide:
		return s.fail(syntax.Malformed, pos, syntax.UnsafeNumber)
	case major == MajorNegint && arg > math.MaxInt64:
		return s.fail(syntax.Malformed, pos, "integer is below -2^63")
	}
	s.wide = true
	return next
}

func (s *scanner) float(pos, next int, arg uint64) int {
	b := s.src[pos]
	if b == itemUndefined {
		return s.fail(syntax.Malformed, pos, "CBOR's simple value undefined is not allowed: leave the key out, or send null")
	}
	if b < itemFloat16 {
		return s.fail(syntax.Malformed, pos, "CBOR simple value "+strconv.FormatUint(arg, 10)+" is not allowed, only false, true and null")
	}
	if b != Float64 && !s.limits.Wide {
		return s.fail(syntax.Malformed, pos, "CBOR float16 and float32 are not allowed")
	}
	f := FloatOf(b, arg)
	if !isFinite(f) {
		return s.fail(syntax.Malformed, pos, syntax.NotFinite)
	}
	if math.Abs(f) > maxSafeInteger {
		if !s.limits.Wide {
			return s.fail(syntax.Malformed, pos, syntax.UnsafeNumber)
		}
		s.wide = true
	}
	if b != Float64 || writtenAsInteger(f) {
		s.longhand = true
	}
	return next
}

// entries checks a map's n entries. Its loop takes short ASCII keys and common values itself.
// Two 64-bit filters spare nearly all keys of a small map the search for a duplicate.
func (s *scanner) entries(pos, n int, depth int32) int {
	if n > smallMap {
		return s.manyEntries(pos, n, depth)
	}
	var (
		starts           [smallMap]uint32
		filterA, filterB uint64
	)
	for i := range n {
		starts[uint(i)%smallMap] = uint32(pos)
		var hash uint64
		if pos+16 <= len(s.src) {
			first, second := mem.Load128(s.src, pos)
			if size := byte(first) - MajorText; size < 16 && (first&itemMasks(size)[0]|second&itemMasks(size)[1])&mem.HighBits == 0 {
				hash, pos = first&itemMasks(size)[0], pos+1+int(size)
			}
		}
		if hash == 0 {
			if hash, pos = s.hashedKey(pos, depth); pos < 0 {
				return -1
			}
		}
		hash *= 0x9e3779b97f4a7c15
		bitA, bitB := uint64(1)<<(hash>>58), uint64(1)<<(hash>>52&63)
		if filterA&bitA != 0 && filterB&bitB != 0 && s.repeats(starts[:i], int(starts[i])) {
			return -1
		}
		filterA, filterB = filterA|bitA, filterB|bitB
		if pos+16 <= len(s.src) {
			first, second := mem.Load128(s.src, pos)
			switch b := byte(first); {
			case b-MajorText < 16:
				if masks := itemMasks(b); (first&masks[0]|second&masks[1])&mem.HighBits == 0 {
					pos += 1 + int(b%16)
					continue
				}
			case b < 24 || b-False <= Null-False:
				pos++
				continue
			case b == 25 && first&0xff00 != 0:
				pos += 3
				continue
			case b == Float64 && isPlainFraction(bits.ReverseBytes64(first>>8|second<<56)):
				pos += 9
				continue
			}
		}
		if pos = s.item(pos, depth); pos < 0 {
			return -1
		}
	}
	return pos
}

// isPlainFraction reports whether a float64 with these bits is finite and not whole, by
// its low bits. It misses some, such as 0.5.
func isPlainFraction(float uint64) bool {
	const exponent, twoTo20 = 0x7ff << 52, (1023 + 20) << 52
	return float&exponent < twoTo20 && uint32(float) != 0
}

// hashedKey checks the key at pos, and returns its first word as entries would see it in its shortest form.
func (s *scanner) hashedKey(pos int, depth int32) (word uint64, end int) {
	key, end := s.key(pos, depth)
	return mem.FirstWord(key)<<8 | uint64(MajorText+byte(len(key))), end
}

func (s *scanner) key(pos int, depth int32) (key string, end int) {
	if end = s.item(pos, depth); end < 0 {
		return "", -1
	}
	if key, end = TextAt(s.src, pos); end < 0 {
		s.fail(syntax.Malformed, pos, "map key is not text")
	}
	return key, end
}

func (s *scanner) manyEntries(pos, n int, depth int32) int {
	var seen syntax.KeySet
	keyAt := func(pos int) string {
		key, _ := TextAt(s.src, pos)
		return key
	}
	for ; n > 0 && pos >= 0; n-- {
		key, end := s.key(pos, depth)
		if end < 0 {
			return -1
		}
		if !seen.Add(pos, keyAt) {
			s.fault = syntax.DuplicateKey(pos, key)
			return -1
		}
		pos = s.item(end, depth)
	}
	return pos
}

// repeats fails the key at pos if it equals one of those at starts.
func (s *scanner) repeats(starts []uint32, pos int) bool {
	key, _ := TextAt(s.src, pos)
	for _, at := range starts {
		if earlier, _ := TextAt(s.src, int(at)); earlier == key {
			s.fault = syntax.DuplicateKey(pos, key)
			return true
		}
	}
	return false
}

// whole checks that the scanner's input is exactly one item.
func (s *scanner) whole() *syntax.Fault {
	if uint64(len(s.src)) > uint64(s.limits.MaxBytes) {
		return syntax.TooLong(len(s.src), s.limits.MaxBytes)
	}
	s.room = s.limits.MaxDepth
	end := s.item(0, s.limits.MaxDepth)
	if end < 0 {
		return s.fault
	}
	if end < len(s.src) {
		return syntax.Faultf(syntax.Malformed, end, "%d bytes follow the CBOR item", len(s.src)-end)
	}
	return nil
}

// Check returns why src is not exactly one item of the strict subset, without a path. For a valid item it returns
// the shape instead, and whether every part is in its shortest form.
func Check(src string, limits *syntax.Limits) (shape syntax.Shape, shortest bool, _ *syntax.Fault) {
	s := scanner{src: src, limits: limits}
	f := s.whole()
	return s.shape(limits.MaxDepth), !s.longhand, f
}

// AppendShortest writes the checked items of src as an encoder would.
func AppendShortest(dst []byte, src string) []byte {
	dst = slices.Grow(dst, len(src))
	for pos := 0; pos < len(src); {
		major, arg, next := Head(src, pos)
		switch b := src[pos]; {
		case b >= itemFloat16:
			dst = AppendFloat(dst, FloatOf(b, arg))
		case major == MajorText || major == MajorBytes:
			dst = append(AppendHead(dst, major, arg), src[next:next+int(arg)]...)
			next += int(arg)
		default:
			dst = AppendHead(dst, major, arg)
		}
		pos = next
	}
	return dst
}
