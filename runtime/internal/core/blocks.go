package core

import "reflect"

// Decoded values share allocations: short strings lie in one block of bytes, and variants and
// short slices in a block for their type. To keep one is to keep its neighbours, and all that they refer
// to. So decoding is divided into eras. An era has one block of strings, and may allocate eraSize bytes
// besides. A block serves one era, and holds only values that began and ended in it. A value
// in a block thus keeps no more alive than its era has allocated.
const (
	blockSize      = 3456 // of the sizes near 4 KiB, the allocator makes this one seven at a time, and 4096 two
	longString     = 1024 // a longer one begins no block
	typedBlockSize = 760  // with the allocator's header, that fills a size class
	eraSize        = 1536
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
	typed    [typeChains]*typedBlock
	numTypes int

	counted Era // the latest that has counted a value or list
	sparse  int // how many such eras in a row have taken too few of every type
	alone   int // how many more values and lists are allocated alone
}

// A typedBlock is the block for one type.
type typedBlock struct {
	id      uintptr // of the type that blockFor is given
	lists   any     // a *lists[T], in a block for slices
	size    int64
	longest int // the most values in a block
	next    *typedBlock

	era          Era
	used, length int // of the block
	earlier      int // how many values the era took before the block

	pointerBlock
}

type lists[T any] struct {
	block []T
	// spare holds empty lists, for the elements of JSON to wait in until their number is known.
	spare [][]T
}

const (
	typeChains = 128
	// A block is worth making for several lists, and counting them is worth it for many. Where more than
	// several eras in a row have had fewer of every type, the next rest values and lists are allocated
	// alone, without being counted.
	several = 3
	many    = 7
	rest    = 512
)

// These bound what stays with a pooled decoder.
const (
	keptTypes = 256
	keptSpare = 64 << 10
)

// own copies s out of the borrowed input.
func (d *Decoder) own(s string) string {
	kept := d.space(len(s))
	copy(kept, s)
	return Borrow(kept)
}

// space returns n bytes for a string, all of which the caller must write.
func (b *blocks) space(n int) []byte {
	if at := b.used; n < len(b.block)-at {
		b.used += n
		return bytesPart(b.block, at, n)
	}
	if b.eraLeft = 0; n > longString {
		return uncleared(n)
	}
	b.block, b.used = uncleared(blockSize), n
	prefetch(b.block)
	return b.block[:n]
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

// ChargeEra counts towards the era, but not the memory limit, bytes that generated code allocates itself.
func ChargeEra(d *Decoder, size int64) { d.eraLeft -= size }

// EndEra ends the current era, as an allocation of any size must.
func EndEra(d *Decoder) { d.eraLeft = 0 }

// within reports whether all that was decoded since era was current belongs to it.
func (b *blocks) within(era Era) bool { return era == b.era && b.eraLeft > 0 }

// blockFor returns the block for slices of T, given a nil *lists[T], or for single ones, given a nil *T.
// What is generic here is compiled again for each kind of slice, so it is kept to few functions.
func (b *blocks) blockFor(of any, slices bool) *typedBlock {
	id := typeID(of)
	for t := b.typed[chainOf(id)]; t != nil; t = t.next {
		if t.id == id {
			return t
		}
	}
	return b.addBlock(of, slices)
}

func chainOf(id uintptr) uintptr { return id / 32 % typeChains }

func (b *blocks) addBlock(of any, slices bool) *typedBlock {
	if b.numTypes++; b.numTypes > keptTypes {
		b.typed, b.numTypes = [typeChains]*typedBlock{}, 1
	}
	id := typeID(of)
	chain := &b.typed[chainOf(id)]
	t := &typedBlock{id: id, next: *chain}
	elem := reflect.TypeOf(of).Elem()
	if slices {
		t.lists, elem = reflect.New(elem).Interface(), elem.Field(0).Type.Elem()
	}
	t.size = int64(elem.Size())
	t.longest, *chain = int(typedBlockSize/max(t.size, 1)), t
	return t
}

// rests reports whether the next value or list is to be allocated alone and uncounted.
func (b *blocks) rests() bool {
	if b.alone == 0 {
		return false
	}
	b.alone--
	return true
}

// renew returns the length of a new block that begins with n values. Where that is n, they are allocated alone.
//
// An era's first block for a type is as long as the last era needed, so in a run of like values all
// blocks fill together. A later one adds half as much again. None is made that the era cannot afford.
func (t *typedBlock) renew(b *blocks, n int) (length int) {
	t.earlier += t.used
	likely := t.earlier / 2
	if !b.within(t.era) {
		if t.era = b.currentEra(); t.earlier >= many*n {
			b.sparse = 0
		} else if t.era != b.counted {
			b.sparse++
		}
		if b.sparse > several {
			b.sparse, b.alone = 0, rest
		}
		b.counted, t.earlier, likely = t.era, 0, t.earlier
	}
	if length = min(likely, t.longest, int((b.eraLeft-1)/max(t.size, 1))); length < several*n || b.alone > 0 {
		length = n
	}
	t.used, t.length = n, length
	b.eraLeft -= int64(length) * t.size
	return length
}

// take returns n zero values, at least one, and the era of their block if they are in one.
func take[T any](d *Decoder, t *typedBlock, n int) ([]T, Era) {
	l := t.lists.(*lists[T]) //nolint:errcheck // t is the block for T
	if t.used+n <= t.length && d.within(t.era) {
		t.used += n
	} else if length := t.renew(&d.blocks, n); length > n {
		l.block = make([]T, length)
	} else {
		return make([]T, n), 0
	}
	return l.block[t.used-n : t.used : t.used], t.era
}

// copyList copies list, which was begun in era: to a block if that is not over.
func copyList[T any](d *Decoder, list []T, era Era) (copied []T) {
	if len(list) > 0 && !d.rests() && d.within(era) {
		copied, _ = take[T](d, d.blockFor((*lists[T])(nil), true), len(list))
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

// Elements allocates the elements that s has left, as Slice does. Settle must follow them.
func Elements[T any](d *Decoder, s Span) ([]T, Era) {
	if d.rests() {
		return Slice[T](d, s), 0
	}
	if s.Left > 0 {
		t := d.blockFor((*lists[T])(nil), true)
		if n := d.reserve(s, t.size); n > 0 {
			return take[T](d, t, n)
		}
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
		*list = append(*list, make([]T, n)...)[:n+1]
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

// spareList returns a list of one zero element, with room for more.
func spareList[T any](d *Decoder) []T {
	l := d.blockFor((*lists[T])(nil), true).lists.(*lists[T]) //nolint:errcheck // it is the block for T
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
	placed := copyList(d, list, era)
	clear(list)
	l := d.blockFor((*lists[T])(nil), true).lists.(*lists[T]) //nolint:errcheck // it is the block for T
	l.spare = append(l.spare, list)
	return placed
}
