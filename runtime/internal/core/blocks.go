package core

import (
	"reflect"
	"slices"
	"strings"
)

// Decoded values share allocations: short strings lie in one block of bytes, and variants and
// short slices in a block for their type. To keep one is to keep its neighbours, and all that they refer
// to. So decoding is divided into eras. An era has one block of strings, and may allocate eraSize bytes
// besides. A block serves one era, and holds only values that began and ended in it. A value
// in a block thus keeps no more alive than its era has allocated.
const (
	blockSize = 4096
	eraSize   = 1024
)

// An Era numbers the eras of a Decoder from 1. A value that is allocated alone has none.
type Era uint64

// blocks is the memory that a Decoder hands out. What one payload leaves of it serves the next.
type blocks struct {
	// block is where short strings are copied to.
	block []byte
	used  int

	era      Era
	eraLeft  int64 // how many more bytes the era may allocate; it is over at 0
	typed    [32]*typedBlock
	numTypes int
}

// A typedBlock is the block for one type.
type typedBlock struct {
	key   any // a nil *lists[T]
	lists any // a *lists[T]
	size  int64
	next  *typedBlock

	era          Era
	used, length int // of the block
	// The latest era that took values of the type foretells how many this one will.
	taken, expected int
}

type lists[T any] struct {
	block []T
	// spare holds empty lists, for the elements of JSON to wait in until their number is known.
	spare [][]T
}

// These bound what stays with a pooled decoder.
const (
	keptTypes = 256
	keptSpare = 64 << 10
)

// own copies s out of the borrowed input.
func (d *Decoder) own(s string) string {
	if len(s) > len(d.block)-d.used {
		if len(s) > blockSize/4 {
			d.eraLeft = 0
			return strings.Clone(s)
		}
		d.block, d.used, d.eraLeft = make([]byte, blockSize), 0, 0
	}
	kept := d.block[d.used : d.used+len(s)]
	d.used += copy(kept, s)
	return Borrow(kept)
}

// spend takes size bytes, which are allocated outside any block, from the memory allowance.
func (d *Decoder) spend(size int64) {
	d.eraLeft -= size
	d.allow(size)
}

func (d *Decoder) allow(size int64) {
	if d.memory -= size; d.memory < 0 {
		d.outOfMemory()
	}
}

//go:noinline
func (d *Decoder) outOfMemory() {
	d.stop(failure{cause: Limit, offset: d.pos, message: "decoded value exceeds the memory limit"})
}

// currentEra begins a new era if the last is over.
func (b *blocks) currentEra() Era {
	if b.eraLeft <= 0 {
		b.era, b.eraLeft = b.era+1, eraSize+1
	}
	return b.era
}

// EndEra ends the current era, as an allocation of any size must.
func EndEra(d *Decoder) { d.eraLeft = 0 }

// within reports whether all that was decoded since era was current belongs to it.
func (b *blocks) within(era Era) bool { return era == b.era && b.eraLeft > 0 }

// blockFor returns the block for values of the given size, whose lists have the type of key.
func (b *blocks) blockFor(key any, size int64) *typedBlock {
	chain := &b.typed[uint64(size)/8%uint64(len(b.typed))]
	for t := *chain; t != nil; t = t.next {
		if t.key == key {
			return t
		}
	}
	if b.numTypes++; b.numTypes > keptTypes {
		b.typed, b.numTypes = [len(b.typed)]*typedBlock{}, 1
	}
	*chain = &typedBlock{key: key, lists: reflect.New(reflect.TypeOf(key).Elem()).Interface(), size: size, next: *chain}
	return *chain
}

// claim finds room for n values at the end of t's block, or else in a new one of the length
// that it returns. Where that is n, the values are to be allocated alone.
func (t *typedBlock) claim(b *blocks, n int) (fresh int) {
	if era := b.currentEra(); t.era != era {
		t.era, t.used, t.length, t.taken, t.expected = era, 0, 0, 0, t.taken
	}
	if t.taken += n; n <= t.length-t.used {
		t.used += n
		return 0
	}
	fresh = n
	if size := int64(n) * t.size; size > 0 && 2*size < b.eraLeft {
		fresh = min(max(t.expected-t.taken+n, t.taken), int(uint32(b.eraLeft-1)/uint32(t.size)))
	}
	if b.eraLeft -= int64(fresh) * t.size; fresh > n {
		t.used, t.length = n, fresh
	}
	return fresh
}

// take returns n zero values, and the era of their block if they are in one.
func take[T any](d *Decoder, n int) ([]T, Era) {
	t := d.blockFor((*lists[T])(nil), sizeOf[T]())
	fresh := t.claim(&d.blocks, n)
	if fresh == n {
		return make([]T, n), 0
	}
	l := t.lists.(*lists[T]) //nolint:errcheck // it has the type of its key
	if fresh > 0 {
		l.block = make([]T, fresh)
	}
	return l.block[t.used-n : t.used : t.used], t.era
}

// copyList copies list, which was begun in era: to a block if that is not over.
func copyList[T any](d *Decoder, list []T, era Era) (copied []T) {
	if len(list) > 0 && d.within(era) {
		copied, _ = take[T](d, len(list))
	} else {
		copied = make([]T, len(list))
		d.eraLeft -= int64(len(list)) * sizeOf[T]()
	}
	copy(copied, list)
	return copied
}

// Settle returns a list that was taken in era and has been filled since, or a copy if it has outlasted its block.
func Settle[T any](d *Decoder, list []T, era Era) []T {
	if era == 0 || d.within(era) {
		return list
	}
	moved := copyList(d, list, era)
	clear(list)
	return moved
}

// Pointer allocates a T within the memory limit, and fills it by the function for d's format. The other is nil.
func Pointer[T any](d *Decoder, cbor func(*Decoder, *T), json func(*JSONReader, *T)) *T {
	d.allow(sizeOf[T]())
	one, era := take[T](d, 1)
	if cbor != nil {
		cbor(d, &one[0])
	} else {
		json(d.reader, &one[0])
	}
	if era != 0 && !d.within(era) {
		one = Settle(d, one, era)
	}
	return &one[0]
}

// Elements allocates the elements that s has left, as Slice does. Settle must follow them.
func Elements[T any](d *Decoder, s Span) ([]T, Era) {
	if n := d.reserve(s, sizeOf[T]()); n > 0 {
		return take[T](d, n)
	}
	return []T{}, 0
}

// Element reports whether the array a has another element, and adds a zero one to list for it.
// An empty array leaves list empty but not nil, unless list is for the rest of a tuple.
func Element[S ~[]T, T any](r *JSONReader, a *JSONArray, list *S) bool {
	d, n, unread := &r.Decoder, len(*list), a.Len == 0 && !a.closed
	switch more := r.More(a); {
	case more && n < cap(*list):
		*list = (*list)[:n+1]
	case more && n == 0:
		*list, a.era = spareList[T](d), d.currentEra()
	case more:
		*list = slices.Grow(*list, n)[:n+1]
	case n > 0:
		*list = placeList(d, *list, a.era)
		return false
	default:
		if unread {
			*list = S{}
		}
		return false
	}
	d.allow(sizeOf[T]())
	return true
}

func listsOf[T any](d *Decoder) *lists[T] {
	return d.blockFor((*lists[T])(nil), sizeOf[T]()).lists.(*lists[T]) //nolint:errcheck // it has the type of its key
}

// spareList returns a list of one zero element, with room for more.
func spareList[T any](d *Decoder) []T {
	l := listsOf[T](d)
	last := len(l.spare) - 1
	if last < 0 {
		return make([]T, 1)
	}
	list := l.spare[last]
	l.spare[last], l.spare = nil, l.spare[:last]
	return list[:1]
}

// placeList copies a spare list, which was begun in era, to where it stays. A long one stays where it is.
func placeList[T any](d *Decoder, list []T, era Era) []T {
	if int64(cap(list))*sizeOf[T]() > keptSpare {
		d.eraLeft = 0
		return list[:len(list):len(list)]
	}
	placed, l := copyList(d, list, era), listsOf[T](d)
	clear(list)
	l.spare = append(l.spare, list)
	return placed
}
