package delta

import (
	"slices"
	"strings"

	"github.com/protogen/protogen/runtime/internal/tree"
	"github.com/protogen/protogen/runtime/wire"
)

// Derive returns ops that turn from into to, and none where the two are equal. It finds
// text that has grown or slid, and elements that were added, removed or slid.
//
// The ops suit JavaScript peers. No path goes through the keys __proto__, constructor or
// prototype: an object in which one of those changes is set whole. Only Set and Splice
// get an empty path, and Move is not used.
func Derive(from, to wire.Value) []Op {
	var d deriver
	d.value(rawOf(from), rawOf(to))
	return d.ops
}

type deriver struct {
	path Path
	ops  []Op
	cost int // about the bytes that ops would take on the wire
}

const (
	opCost = 4
	// leastOverlap is the shortest kept text that is worth a second op.
	leastOverlap = 8
	// slideTries bounds the search for the place that an array has slid to.
	slideTries = 8
)

func (d *deriver) emit(op Op, payload int) {
	op.Path = slices.Clone(d.path)
	d.ops, d.cost = append(d.ops, op), d.cost+opCost*(1+len(d.path))+payload
}

func (d *deriver) set(raw string) { d.emit(Op{Verb: Set, Value: valueOf(raw)}, len(raw)) }

func valueOf(raw string) wire.Value { return wire.Value(tree.Part(raw, false)) }

func (d *deriver) push(s Segment) { d.path = append(d.path, s) }
func (d *deriver) pop()           { d.path = d.path[:len(d.path)-1] }

func (d *deriver) value(from, to string) {
	if from == to {
		return
	}
	count, cost, done := len(d.ops), d.cost, false
	if kind := kindOf(to); kind == kindOf(from) {
		switch kind {
		case wire.KindString:
			done = len(d.path) > 0 && d.text(from, to)
		case wire.KindArray:
			done = d.array(elementsOf(from), elementsOf(to))
		case wire.KindObject:
			done = d.object(from, to)
		}
	}
	// Many small ops can cost more than the value they build.
	if !done || (len(d.ops)-count > 2 && d.cost-cost > len(to)+16*opCost) {
		d.ops, d.cost = d.ops[:count], cost
		d.set(to)
	}
}

func (d *deriver) text(rawFrom, rawTo string) bool {
	from, _ := textOf(rawFrom)
	to, _ := textOf(rawTo)
	kept := len(from)
	if !strings.HasPrefix(to, from) {
		if kept = overlap(from, to); kept == 0 || kept < min(leastOverlap, len(to)) {
			return false
		}
		d.emit(Op{Verb: Truncate, Count: countUnits(from[:len(from)-kept])}, 0)
	}
	if kept < len(to) {
		d.emit(Op{Verb: Append, Text: strings.Clone(to[kept:])}, len(to)-kept)
	}
	return true
}

// overlap returns the length of the longest end of a that begins b, in linear time.
// Where the hashes mislead it returns 0, which costs only compactness.
func overlap(a, b string) int {
	const base = 0x9e3779b97f4a7c15
	var end, start uint64
	longest, power := 0, uint64(1)
	for n := 1; n <= min(len(a), len(b)); n++ {
		end += uint64(a[len(a)-n]) * power
		start = start*base + uint64(b[n-1])
		if power *= base; end == start {
			longest = n
		}
	}
	if !strings.HasSuffix(a, b[:longest]) {
		return 0
	}
	return longest
}

func reserved(key string) bool {
	return key == "__proto__" || key == "constructor" || key == "prototype"
}

func (d *deriver) object(from, to string) bool {
	left := make(map[string]string, length(from))
	for key, raw := range children(from) {
		left[key] = raw
	}
	for key, raw := range children(to) {
		old, had := left[key]
		delete(left, key)
		switch {
		case old == raw:
		case reserved(key):
			if !had || !sameValue(old, raw) {
				return false
			}
		default:
			if d.push(Key(strings.Clone(key))); had {
				d.value(old, raw)
			} else {
				d.set(raw)
			}
			d.pop()
		}
	}
	if len(left) == 0 {
		return true
	}
	for key := range children(from) {
		if _, gone := left[key]; gone {
			if reserved(key) {
				return false
			}
			d.push(Key(strings.Clone(key)))
			d.emit(Op{Verb: Delete}, 0)
			d.pop()
		}
	}
	return true
}

func elementsOf(raw string) []string {
	elements := make([]string, 0, length(raw))
	for _, element := range children(raw) {
		elements = append(elements, element)
	}
	return elements
}

func (d *deriver) array(from, to []string) bool {
	start := 0
	for len(from) > 0 && len(to) > 0 && from[0] == to[0] {
		from, to, start = from[1:], to[1:], start+1
	}
	for len(from) > 0 && len(to) > 0 && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	if n := slide(from, to); n > 0 {
		d.splice(start, n, nil)
		d.splice(start+len(from)-n, 0, to[len(from)-n:])
		return true
	}
	if n := slide(to, from); n > 0 {
		d.splice(start, 0, to[:n])
		d.splice(start+len(to), len(from)-(len(to)-n), nil)
		return true
	}
	paired := min(len(from), len(to))
	for i := range paired {
		d.push(Index(int64(start + i)))
		d.value(from[i], to[i])
		d.pop()
	}
	d.splice(start+paired, len(from)-paired, to[paired:])
	return true
}

// slide returns how many elements must leave the front of a for the rest to begin b, or 0.
// The rest must be at least half of the shorter array, so that chance does not count.
func slide(a, b []string) int {
	least, tries := max(1, min(len(a), len(b))/2), 0
	for n := max(1, len(a)-len(b)); len(b) > 0 && len(a)-n >= least && tries < slideTries; n++ {
		if a[n] == b[0] {
			if slices.Equal(a[n:], b[:len(a)-n]) {
				return n
			}
			tries++
		}
	}
	return 0
}

func (d *deriver) splice(index, count int, items []string) {
	if count == 0 && len(items) == 0 {
		return
	}
	op, payload := Op{Verb: Splice, Index: int64(index), Count: int64(count)}, 0
	for _, raw := range items {
		op.Items, payload = append(op.Items, valueOf(raw)), payload+len(raw)
	}
	d.emit(op, payload)
}
