package core

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// A scanner checks items against the strict subset, and notes what an encoder
// must know to write them again unread.
type scanner struct {
	src    string
	limits Limits
	fault  *Fault
	spare  []uint32 // the table of a large map that has closed
	// tried is how far scanPlain has got where it gave up. It starts at no container before that, and so reads nothing twice.
	tried int

	room     int32  // the least depth that was still allowed at any item
	items    uint32 // the size of the largest container
	wide     bool   // a number is outside the safe range
	longhand bool   // an item is not in the form an encoder writes
}

// smallMap is the most keys that are compared with each other instead of hashed.
const smallMap = 32

func (s *scanner) fail(cause Cause, pos int, message string) int {
	s.fault = &Fault{Cause: cause, Offset: pos, Message: message}
	return -1
}

// item checks the item at pos, below which depth more levels may lie, and returns its end or -1.
// It takes valid text and small containers itself, where their heads are the shortest.
func (s *scanner) item(pos int, depth int32) int {
	src := s.src
	if pos < 0 || pos+3 > len(src) {
		return s.anyItem(pos, depth)
	}
	b, next := byteAt(src, pos), pos+1
	n := int(b & 0x1f)
	switch {
	case b-majorText < 24:
	case b == majorText|24 && byteAt(src, next) >= 24:
		n, next = int(byteAt(src, next)), next+1
	case b == majorText|25 && byteAt(src, next) > 0:
		n, next = int(byteAt(src, next))<<8|int(byteAt(src, next+1)), next+2
	case b < 24:
		return next
	case s.mayBePlain(pos):
		return s.container(pos, depth)
	case b&0xc0 == majorArray && uint(n-1) < 23 && depth > 0 && uint32(n) <= s.limits.MaxItems && n <= len(src)-next:
		if s.room, s.items = min(s.room, depth-1), max(s.items, uint32(n)); b >= majorMap {
			return s.entries(next, n, depth-1)
		}
		for ; n > 0 && next >= 0; n-- {
			next = s.item(next, depth-1)
		}
		return next
	default:
		return s.anyItem(pos, depth)
	}
	if n > len(src)-next || !validText(src[next:next+n]) {
		return s.anyItem(pos, depth)
	}
	return next + n
}

// mayBePlain reports whether there is a container at pos for scanPlain to try.
func (s *scanner) mayBePlain(pos int) bool {
	return scansPlain && pos >= s.tried && pos < len(s.src) && byteAt(s.src, pos)&0xc0 == majorArray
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
		return s.fail(Malformed, pos, msgTruncated)
	}
	b := src[pos]
	major, arg, next := b&0xe0, uint64(b&0x1f), pos+1
	if arg >= 24 {
		if arg <= 27 && pos+8 < len(src) {
			arg, next = argument(src, pos)
		} else if _, arg, next = head(src, pos); next < 0 {
			return s.badHead(pos)
		}
		if arg < shortestArg[next-pos] && major != majorSimple {
			s.longhand = true
		}
	}
	switch major {
	case majorText:
		if arg > uint64(len(src)-next) {
			return s.fail(Malformed, pos, msgTruncated)
		}
		if !validText(src[next : next+int(arg)]) {
			return s.fail(Malformed, pos, msgUTF8)
		}
		return next + int(arg)
	case majorUint, majorNegint:
		if arg >= MaxSafeInteger {
			return s.largeInteger(pos, next, major, arg)
		}
		return next
	case majorArray, majorMap:
		if arg == 0 {
			return next
		}
		if arg > uint64(s.limits.MaxItems) {
			s.fault = tooMany(pos, arg, s.limits.MaxItems)
			return -1
		}
		if arg > uint64(len(src)-next) {
			return s.fail(Malformed, pos, msgTruncated)
		}
		if depth == 0 {
			s.fault = tooDeep(pos, s.limits.MaxDepth)
			return -1
		}
		s.room, s.items = min(s.room, depth-1), max(s.items, uint32(arg))
		if major == majorMap {
			return s.entries(next, int(arg), depth-1)
		}
		for ; arg > 0 && next >= 0; arg-- {
			next = s.item(next, depth-1)
		}
		return next
	case majorSimple:
		if b-itemFalse <= itemNull-itemFalse {
			return next
		}
		return s.float(pos, next, arg)
	case majorBytes:
		if arg > uint64(len(src)-next) {
			return s.fail(Malformed, pos, msgTruncated)
		}
		if !s.limits.ByteStrings {
			return s.fail(Schema, pos, "a byte string is not a JSON value")
		}
		return next + int(arg)
	}
	return s.fail(Malformed, pos, "CBOR tags are not allowed, and this is tag "+strconv.FormatUint(arg, 10))
}

func (s *scanner) badHead(pos int) int {
	switch b := s.src[pos]; {
	case b == 0xff:
		return s.fail(Malformed, pos, "CBOR break is not allowed")
	case b&0x1f == 31 && b >= majorBytes && b < majorTag:
		name := [...]string{"byte string", "text", "array", "map"}[(b-majorBytes)>>5]
		return s.fail(Malformed, pos, "CBOR "+name+" of indefinite length is not allowed")
	case b&0x1f > 27:
		return s.fail(Malformed, pos, "CBOR head has a reserved length")
	}
	return s.fail(Malformed, pos, msgTruncated)
}

func (s *scanner) largeInteger(pos, next int, major byte, arg uint64) int {
	switch {
	case major == majorUint && arg == MaxSafeInteger:
		return next
	case !s.limits.Wide:
		return s.fail(Malformed, pos, msgUnsafe)
	case major == majorNegint && arg > math.MaxInt64:
		return s.fail(Malformed, pos, "integer is below -2^63")
	}
	s.wide = true
	return next
}

func (s *scanner) float(pos, next int, arg uint64) int {
	b := s.src[pos]
	if b == itemUndefined {
		return s.fail(Malformed, pos, "CBOR's simple value undefined is not allowed: leave the key out, or send null")
	}
	if b < itemFloat16 {
		return s.fail(Malformed, pos, "CBOR simple value "+strconv.FormatUint(arg, 10)+" is not allowed, only false, true and null")
	}
	if b != itemFloat64 && !s.limits.Wide {
		return s.fail(Malformed, pos, "CBOR float16 and float32 are not allowed")
	}
	f := floatOf(b, arg)
	if !isFinite(f) {
		return s.fail(Malformed, pos, msgNotFinite)
	}
	if math.Abs(f) > MaxSafeInteger {
		if !s.limits.Wide {
			return s.fail(Malformed, pos, msgUnsafe)
		}
		s.wide = true
	}
	if b != itemFloat64 || writtenAsInteger(f) {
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
			first, second := loadPair(s.src, pos)
			if size := byte(first) - majorText; size < 16 && (first&itemMasks[size][0]|second&itemMasks[size][1])&highBits == 0 {
				hash, pos = first&itemMasks[size][0], pos+1+int(size)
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
			first, second := loadPair(s.src, pos)
			switch b := byte(first); {
			case b-majorText < 16:
				if masks := &itemMasks[b%16]; (first&masks[0]|second&masks[1])&highBits == 0 {
					pos += 1 + int(b%16)
					continue
				}
			case b < 24 || b-itemFalse <= itemNull-itemFalse:
				pos++
				continue
			case b == 25 && first&0xff00 != 0:
				pos += 3
				continue
			case b == itemFloat64 && isPlainFraction(bits.ReverseBytes64(first>>8|second<<56)):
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
	return firstWord(key)<<8 | uint64(majorText+byte(len(key))), end
}

func firstWord(s string) uint64 {
	if len(s) >= 8 {
		return load64(s, 0)
	}
	var word uint64
	for i := range len(s) {
		word |= uint64(s[i]) << (8 * i)
	}
	return word
}

func (s *scanner) key(pos int, depth int32) (key string, end int) {
	if end = s.item(pos, depth); end < 0 {
		return "", -1
	}
	if key, end = textAt(s.src, pos); end < 0 {
		s.fail(Malformed, pos, "map key is not text")
	}
	return key, end
}

func (s *scanner) manyEntries(pos, n int, depth int32) int {
	seen := s.newKeySet(n)
	for ; n > 0 && pos >= 0; n-- {
		key, end := s.key(pos, depth)
		if end < 0 {
			return -1
		}
		if !seen.add(s.src, key, pos) {
			return s.fail(Malformed, pos, "duplicate key "+quote(key))
		}
		pos = s.item(end, depth)
	}
	if cap(seen.slots) > cap(s.spare) {
		s.spare = seen.slots
	}
	return pos
}

// repeats fails the key at pos if it equals one of those at starts.
func (s *scanner) repeats(starts []uint32, pos int) bool {
	key, _ := textAt(s.src, pos)
	for _, at := range starts {
		if earlier, _ := textAt(s.src, int(at)); earlier == key {
			s.fail(Malformed, pos, "duplicate key "+quote(key))
			return true
		}
	}
	return false
}

// whole checks that the scanner's input is exactly one item.
func (s *scanner) whole() *Fault {
	if uint64(len(s.src)) > uint64(s.limits.MaxBytes) {
		return tooLong(len(s.src), s.limits.MaxBytes)
	}
	s.room = s.limits.MaxDepth
	end := s.item(0, s.limits.MaxDepth)
	if end < 0 {
		return Locate(s.fault, s.src)
	}
	if end < len(s.src) {
		return faultf(Malformed, end, "%d bytes follow the CBOR item", len(s.src)-end)
	}
	return nil
}

// Check reports why src is not one item of the strict subset, or nil where it is.
func Check(src string, limits Limits) *Fault {
	s := scanner{src: src, limits: limits}
	return s.whole()
}

// AppendShortest writes the checked items of src as an encoder would.
func AppendShortest(dst []byte, src string) []byte {
	dst = slices.Grow(dst, len(src))
	for pos := 0; pos < len(src); {
		major, arg, next := head(src, pos)
		switch b := src[pos]; {
		case b >= itemFloat16:
			dst = appendFloat(dst, floatOf(b, arg))
		case major == majorText || major == majorBytes:
			dst = append(appendHead(dst, major, arg), src[next:next+int(arg)]...)
			next += int(arg)
		default:
			dst = appendHead(dst, major, arg)
		}
		pos = next
	}
	return dst
}
