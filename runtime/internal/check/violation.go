package check

import (
	"cmp"
	"fmt"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A violation is a keyword of a rule that the item at pos breaks. Its message is made only if it is reported.
type violation struct {
	rule    *Rule
	keyword keyword
	pos     int
	// repeated is the index of the element that this one equals, where uniqueItems is broken.
	repeated int
}

func broken(r *Rule, k keyword, pos int) violation { return violation{rule: r, keyword: k, pos: pos} }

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

// explain returns the fault for b, or for the nearest alternative where b is a union's.
func (c *Checker) explain(b violation) *syntax.Fault {
	blamed := b
	for blamed.alternatives() != nil {
		blamed = c.nearest(blamed)
	}
	f := &syntax.Fault{Cause: syntax.Schema, Offset: blamed.pos}
	switch blamed.keyword {
	case badKind, badEnum:
	case badKeyName:
		name := c.explain(c.check(blamed.rule.PropertyNames, blamed.pos))
		f.Message, f.Redacted = "key "+name.Message, "key "+cmp.Or(name.Redacted, name.Message)
		return f
	default:
		f.Message = c.describe(blamed)
		return f
	}
	w := wanted{pos: blamed.pos, seen: map[violation]bool{}}
	if c.gather(&w, b); len(w.values) == 0 {
		f.Message = syntax.WrongKind(w.kinds, c.Doc.Kind(w.pos))
		return f
	}
	if f.Redacted = OneOfMessage(w.values); w.kinds != 0 {
		f.Redacted += ", or " + w.kinds.String()
	}
	f.Message = f.Redacted + ", not " + c.Doc.Show(w.pos)
	return f
}

func (c *Checker) describe(b violation) string {
	r := b.rule
	switch b.keyword {
	case badBound:
		return r.parsed().brokenBound(c.Doc.Number(b.pos)).message
	case badMultiple:
		return "must be a multiple of " + r.MultipleOf
	case badMinLength:
		return CountMessage("at least", r.MinLength, "character")
	case badMaxLength:
		return CountMessage("at most", *r.MaxLength, "character")
	case badPattern:
		return r.Pattern.Mismatch()
	case badFormat:
		return "is not a valid " + r.Format.Name
	case badMinItems:
		return CountMessage("at least", r.MinItems, "element")
	case badMaxItems:
		return CountMessage("at most", *r.MaxItems, "element")
	case badUnique:
		return fmt.Sprintf("repeats element %d", b.repeated)
	case badMinContains:
		return CountMessage("at least", r.MinContains, "element") + ` matching "contains"`
	case badMaxContains:
		return CountMessage("at most", *r.MaxContains, "element") + ` matching "contains"`
	case badKey:
		return "unknown key"
	case badRequired:
		key, _ := c.missingKey(r, b.pos)
		return "missing key " + syntax.Quote(key)
	case badMinProperties:
		return CountMessage("at least", r.MinProperties, "key")
	case badMaxProperties:
		return CountMessage("at most", *r.MaxProperties, "key")
	case badNot:
		return `matches the schema under "not"`
	}
	return `matches more than one alternative of "oneOf"`
}

// CountMessage words a limit on a length: "must have at least 2 elements".
func CountMessage(relation string, n int64, noun string) string {
	if n == 1 && relation == "at least" && noun == "character" {
		return "must not be empty"
	}
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("must have %s %d %s", relation, n, noun)
}

// OneOfMessage words the failure to be one of values, which are JSON. It leaves room for the value that came.
func OneOfMessage(values []string) string {
	const mostValues, mostBytes = 12, 140
	list, shown := syntax.Shorten(values[0], mostBytes), 1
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
