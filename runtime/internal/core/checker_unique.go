package core

import "hash/maphash"

// An element is an item of an array.
type element struct{ index, pos int }

// repeats adds e to seen, which is by hash, or returns the index of an element there that equals it.
func (c *checker) repeats(seen map[uint64]element, e element) (index int, ok bool) {
	for hash := c.digest(e.pos).hash; ; hash++ {
		earlier, taken := seen[hash]
		if !taken {
			seen[hash] = e
			return 0, false
		}
		if same, _, _ := equalItems(c.src, earlier.pos, c.src, e.pos); same {
			return earlier.index, true
		}
	}
}

// A digest is an item's end, and a hash that is the same for items that JSON Schema calls equal.
type digest struct {
	hash uint64
	end  int
}

// digestSeed is random, so that no sender can choose items whose hashes collide.
var digestSeed = maphash.MakeSeed()

// digest remembers what was costly, so that arrays inside one another do not each read what the innermost holds.
func (c *checker) digest(pos int) digest {
	major, n, next := head(c.src, pos)
	if major != majorArray && major != majorMap {
		return c.scalarDigest(pos)
	}
	if d, ok := c.digests[pos]; ok {
		return d
	}
	before, d := c.steps, digest{hash: uint64(major), end: next}
	for range n {
		c.steps++
		item := c.digest(d.end)
		if major == majorMap {
			value := c.digest(item.end)
			d = digest{d.hash + combine(item.hash, value.hash), value.end} // a sum, since order does not count
		} else {
			d = digest{combine(d.hash, item.hash), item.end}
		}
	}
	if c.steps-before >= costlyCheck {
		if c.digests == nil {
			c.digests = map[int]digest{}
		}
		c.digests[pos], c.steps = d, before
	}
	return d
}

func combine(a, b uint64) uint64 { return maphash.Comparable(digestSeed, [2]uint64{a, b}) }

func (c *checker) scalarDigest(pos int) digest {
	if text, end := textAt(c.src, pos); end >= 0 {
		c.steps += len(text) / 64
		return digest{combine(majorText, maphash.String(digestSeed, text)), end}
	}
	var scratch [16]byte
	identity, end := appendIdentity(scratch[:0], c.src, pos)
	return digest{maphash.Bytes(digestSeed, identity), end}
}

// Equal reports whether JSON Schema calls two checked items equal. It copies neither.
func Equal(a, b string) bool {
	same, _, _ := equalItems(a, 0, b, 0)
	return same
}

// equalItems compares the item of a at i with that of b at j. Where they are the same, it returns their ends.
func equalItems(a string, i int, b string, j int) (same bool, _, _ int) {
	kind := KindAt(a, i)
	if kind != KindAt(b, j) {
		return false, 0, 0
	}
	_, m, nextA := head(a, i)
	_, n, nextB := head(b, j)
	switch kind {
	case String:
		x, endA := textAt(a, i)
		y, endB := textAt(b, j)
		return x == y, endA, endB
	case Array:
		for same = m == n; same && n > 0; n-- {
			same, nextA, nextB = equalItems(a, nextA, b, nextB)
		}
		return same, nextA, nextB
	case Object:
		if m != n {
			return false, 0, 0
		}
		return equalEntries(a, nextA, b, nextB, n)
	}
	var scratch [2][16]byte
	x, endA := appendIdentity(scratch[0][:0], a, i)
	y, endB := appendIdentity(scratch[1][:0], b, j)
	return string(x) == string(y), endA, endB
}

// equalEntries compares n entries of a from i with n of b from j.
func equalEntries(a string, i int, b string, j int, n uint64) (same bool, _, _ int) {
	for same = true; same && n > 0; n-- {
		keyA, valueA := textAt(a, i)
		keyB, valueB := textAt(b, j)
		if keyA != keyB {
			return equalInAnyOrder(a, i, b, j, n)
		}
		same, i, j = equalItems(a, valueA, b, valueB)
	}
	return same, i, j
}

func equalInAnyOrder(a string, i int, b string, j int, n uint64) (same bool, _, _ int) {
	values := map[string]int{}
	for range n {
		key, value := textAt(b, j)
		values[key], j = value, skip(b, value)
	}
	for same = true; same && n > 0; n-- {
		key, valueA := textAt(a, i)
		valueB, ok := values[key]
		if !ok {
			return false, 0, 0
		}
		same, i, _ = equalItems(a, valueA, b, valueB)
	}
	return same, i, j
}
