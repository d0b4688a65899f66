package core

import (
	"fmt"
	"unicode/utf8"
)

// A breach is a keyword of a rule that the item at pos breaks. Its message is made only if it is reported.
type breach struct {
	rule    *Rule
	keyword keyword
	pos     int
	// repeated is the index of the element that this one equals, where uniqueItems is broken.
	repeated int
}

func broken(r *Rule, k keyword, pos int) breach { return breach{rule: r, keyword: k, pos: pos} }

type keyword uint8

const (
	holds keyword = iota
	badKind
	badEnum
	badBound
	badMultiple
	badMinLength
	badMaxLength
	badPattern
	badFormat
	badMinItems
	badMaxItems
	badUnique
	badMinContains
	badMaxContains
	badKey
	badKeyName
	badRequired
	badMinProperties
	badMaxProperties
	badNot
	badOneOf
	// These say that no alternative holds. Which is to blame is settled only if it is reported.
	noneOfAnyOf
	noneOfOneOf
)

// explain returns the place and the words of b, or of the nearest alternative where b is a union's.
func (c *checker) explain(b breach) (pos int, message string) {
	blamed := b
	for blamed.alternatives() != nil {
		blamed = c.nearest(blamed)
	}
	if blamed.keyword != badKind && blamed.keyword != badEnum {
		return blamed.pos, c.describe(blamed)
	}
	w := wanted{pos: blamed.pos, seen: map[breach]bool{}}
	c.gather(&w, b)
	if len(w.values) == 0 {
		return w.pos, wrongKind(w.kinds, KindAt(c.src, w.pos))
	}
	message = oneOfMessage(w.values)
	if w.kinds != 0 {
		message += ", or " + w.kinds.String()
	}
	return w.pos, message + ", not " + showItem(c.src, w.pos)
}

func (c *checker) describe(b breach) string {
	r := b.rule
	switch b.keyword {
	case badBound:
		return r.parsed().brokenBound(numberAt(c.src, b.pos)).message
	case badMultiple:
		return "must be a multiple of " + r.MultipleOf
	case badMinLength:
		return countMessage("at least", r.MinLength, "character")
	case badMaxLength:
		return countMessage("at most", *r.MaxLength, "character")
	case badPattern:
		return "does not match pattern " + r.Pattern.quoted()
	case badFormat:
		return "is not a valid " + r.Format.Name
	case badMinItems:
		return countMessage("at least", r.MinItems, "element")
	case badMaxItems:
		return countMessage("at most", *r.MaxItems, "element")
	case badUnique:
		return fmt.Sprintf("repeats element %d", b.repeated)
	case badMinContains:
		return countMessage("at least", r.MinContains, "element") + ` matching "contains"`
	case badMaxContains:
		return countMessage("at most", *r.MaxContains, "element") + ` matching "contains"`
	case badKey:
		return "unknown key"
	case badKeyName:
		_, message := c.explain(c.check(r.PropertyNames, b.pos))
		return "key " + message
	case badRequired:
		key, _ := c.missingKey(r, b.pos)
		return "missing key " + quote(key)
	case badMinProperties:
		return countMessage("at least", r.MinProperties, "key")
	case badMaxProperties:
		return countMessage("at most", *r.MaxProperties, "key")
	case badNot:
		return `matches the schema under "not"`
	}
	return `matches more than one alternative of "oneOf"`
}

// countMessage words a limit on a length: "must have at least 2 elements".
func countMessage(relation string, n int64, noun string) string {
	if n == 1 && relation == "at least" && noun == "character" {
		return "must not be empty"
	}
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("must have %s %d %s", relation, n, noun)
}

// oneOfMessage words the failure to be one of values, which are JSON. It leaves room for the value that came.
func oneOfMessage(values []string) string {
	const mostValues, mostBytes = 12, 140
	list, shown := shorten(values[0], mostBytes), 1
	if len(values) == 1 {
		return "must be " + list
	}
	for ; shown < min(len(values), mostValues) && len(list)+len(values[shown]) <= mostBytes; shown++ {
		list += ", " + values[shown]
	}
	if shown < len(values) {
		list += fmt.Sprintf(" and %d more", len(values)-shown)
	}
	return "must be one of " + list
}

// showItem words the item at pos for a message: a scalar as itself, and a container by its kind.
func showItem(src string, pos int) string {
	switch kind := KindAt(src, pos); kind {
	case Array, Object:
		return kind.String()
	case String:
		text, _ := textAt(src, pos)
		return quote(text)
	}
	return string(AppendJSON(nil, src[pos:skip(src, pos)]))
}

// shorten cuts s to at most the given bytes, and marks the cut.
func shorten(s string, most int) string {
	if len(s) <= most {
		return s
	}
	for most > 0 && !utf8.RuneStart(s[most]) {
		most--
	}
	return s[:most] + "..."
}
