package engine

import (
	"math"
	"reflect"
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/internal/check"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// limits are the conditions on a scalar, or on the length of an array. Each
// method returns the message for the first one that a value breaks, or "".
type limits struct {
	bounds []bound
	// least and most bound a length.
	least, most       int64
	tooShort, tooLong string
	patterns          []*check.Pattern
	mismatches        []string
}

// A bound limits a number. Its value is in the field for the number's Go type.
type bound struct {
	upper, exclusive bool
	int              int64
	uint             uint64
	float            float64
	message          string
}

func beyond[T int64 | uint64 | float64](b *bound, v, limit T) bool {
	if v == limit {
		return b.exclusive
	}
	return (v > limit) == b.upper
}

// sure returns a node's interval of that name, for a Go type of the given kind.
func (l *limits) sure(kind reflect.Kind) interval {
	low, high := int64(math.MinInt64+1), int64(math.MaxInt64-1)
	switch {
	case kind == reflect.String && l.patterns == nil && l.least < math.MaxInt32:
		low, high = max(utf8.UTFMax*l.least-(utf8.UTFMax-1), 0), l.most
	case kind != reflect.Int64:
		return interval{}
	}
	for _, b := range l.bounds {
		if step := int64(One(b.exclusive)); b.upper {
			high = min(high, max(b.int, math.MinInt64+1)-step)
		} else {
			low = max(low, min(b.int, math.MaxInt64-1)+step)
		}
	}
	if low > high {
		return interval{}
	}
	return interval{low, uint64(high-low) + 1}
}

func (l *limits) ofInt(v int64) string {
	for i := range l.bounds {
		if b := &l.bounds[i]; beyond(b, v, b.int) {
			return b.message
		}
	}
	return ""
}

func (l *limits) ofUint(v uint64) string {
	for i := range l.bounds {
		if b := &l.bounds[i]; beyond(b, v, b.uint) {
			return b.message
		}
	}
	return ""
}

func (l *limits) ofFloat(v float64) string {
	for i := range l.bounds {
		if b := &l.bounds[i]; beyond(b, v, b.float) && !math.IsNaN(v) {
			return b.message
		}
	}
	return ""
}

func (l *limits) ofLength(n int) string {
	switch {
	case int64(n) < l.least:
		return l.tooShort
	case int64(n) > l.most:
		return l.tooLong
	}
	return ""
}

// ofText may also set the Fatal of c, which counts the work of patterns. The text is at pos.
func (l *limits) ofText(s string, c *check.Checker, pos int) string {
	switch {
	case syntax.Shorter(s, l.least):
		return l.tooShort
	case syntax.Longer(s, l.most):
		return l.tooLong
	}
	for i, p := range l.patterns {
		if !c.Matches(p, s, pos) {
			return l.mismatches[i]
		}
	}
	return ""
}

// An enum lists the values of a scalar.
type enum struct {
	// listed holds them as JSON.
	listed []string
	texts  syntax.Index
	// numbers holds the bits of each int64, uint64 or float64, and 1 or 0 for a boolean.
	numbers map[uint64]bool
	// tolerated is set where a tolerant decoder keeps another value.
	tolerated bool
}

// floatBits is math.Float64bits with one zero.
func floatBits(f float64) uint64 {
	if f == 0 {
		return 0
	}
	return math.Float64bits(f)
}

// unlisted words the failure to be one of listed, with and without the value that came.
// An error shows 300 characters, so the list leaves room for that value.
func unlisted(listed []string, came string) (message, redacted string) {
	redacted = check.OneOfMessage(listed)
	return redacted + ", not " + came, redacted
}
