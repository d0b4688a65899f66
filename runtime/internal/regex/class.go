package regex

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A class is a set of characters.
type class struct {
	ranges     []runeRange
	categories []category
	negated    bool
	// ascii has a bit for each ASCII character of the class.
	ascii [2]uint64
}

type runeRange struct{ first, last rune }

// A category is \p{...}, or \P{...} where it is negated.
type category struct {
	table   *unicode.RangeTable
	negated bool
}

// finish readies c for has.
func (c *class) finish() *class {
	slices.SortFunc(c.ranges, func(a, b runeRange) int { return cmp.Compare(a.first, b.first) })
	var merged []runeRange
	for _, r := range c.ranges {
		if n := len(merged); n > 0 && r.first <= merged[n-1].last {
			merged[n-1].last = max(merged[n-1].last, r.last)
		} else {
			merged = append(merged, r)
		}
	}
	c.ranges = merged
	for r := range rune(utf8.RuneSelf) {
		if c.search(r) {
			c.ascii[r/64] |= 1 << (r % 64)
		}
	}
	return c
}

func (c *class) has(r rune) bool {
	if r < utf8.RuneSelf {
		return c.hasASCII(byte(r))
	}
	return c.search(r)
}

func (c *class) hasASCII(b byte) bool { return c.ascii[b/64&1]&(1<<(b%64)) != 0 }

func (c *class) search(r rune) bool {
	i, _ := slices.BinarySearchFunc(c.ranges, r, func(each runeRange, r rune) int { return cmp.Compare(each.last, r) })
	listed := (i < len(c.ranges) && c.ranges[i].first <= r) ||
		slices.ContainsFunc(c.categories, func(each category) bool { return unicode.Is(each.table, r) != each.negated })
	return listed != c.negated
}

// A direction is the way in which text is read. Lookbehind reads backward.
type direction bool

const (
	forward  direction = false
	backward direction = true
)

// read returns the character beside pos and the place beyond it, which is pos where the text ends.
func (d direction) read(s string, pos int) (r rune, next int) {
	if d == forward {
		r, size := utf8.DecodeRuneInString(s[pos:])
		return r, pos + size
	}
	r, size := utf8.DecodeLastRuneInString(s[:pos])
	return r, pos - size
}

// run passes over at most limit characters of c from pos, and returns where they end and their number.
func (c *class) run(s string, pos int, d direction, limit int64) (end int, count int64) {
	for ; count < limit; count++ {
		if d == forward && pos < len(s) && s[pos] < utf8.RuneSelf {
			if !c.hasASCII(s[pos]) {
				break
			}
			pos++
			continue
		}
		r, next := d.read(s, pos)
		if next == pos || !c.has(r) {
			break
		}
		pos = next
	}
	return pos, count
}
