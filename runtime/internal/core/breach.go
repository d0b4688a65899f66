package core

import (
	"fmt"
	"slices"
	"strings"
)

// wanted is what the alternatives of a union would each have taken at one place.
type wanted struct {
	kinds  Kind
	values []string
	seen   map[*Rule]bool
}

func (c *checker) gather(w *wanted, b breach, pos int) {
	const enough = 1000
	switch {
	case b.union != nil && !w.seen[b.union]:
		w.seen[b.union] = true
		for _, each := range slices.Concat(b.union.AnyOf, b.union.OneOf) {
			c.gather(w, c.check(each, b.unionAt), pos)
		}
	case b.pos != pos || len(w.values) > enough:
	case b.keyword == badKind && b.rule.Enum == nil:
		w.kinds |= AnyKind &^ b.rule.Except
	case b.keyword == badKind || b.keyword == badEnum:
		for _, value := range b.rule.Enum[:min(len(b.rule.Enum), enough)] {
			if !slices.Contains(w.values, value) {
				w.values = append(w.values, value)
			}
		}
	}
}

func (c *checker) describe(b breach) string {
	r := b.rule
	switch b.keyword {
	case badKind, badEnum:
		w := wanted{seen: map[*Rule]bool{}}
		if c.gather(&w, b, b.pos); w.values == nil {
			return wrongKind(w.kinds, KindAt(c.src, b.pos))
		} else if w.kinds != 0 {
			return oneOfMessage(w.values) + ", or " + w.kinds.String()
		}
		return oneOfMessage(w.values)
	case badBound:
		return r.parsed().bounds[b.n].message
	case badMultiple:
		return "must be a multiple of " + r.MultipleOf
	case badMinLength:
		return countMessage("at least", r.MinLength, "character")
	case badMaxLength:
		return countMessage("at most", *r.MaxLength, "character")
	case badPattern:
		return "does not match pattern"
	case badFormat:
		return "is not a valid " + r.Format.Name
	case badMinItems:
		return countMessage("at least", r.MinItems, "element")
	case badMaxItems:
		return countMessage("at most", *r.MaxItems, "element")
	case badUnique:
		return fmt.Sprintf("repeats element %d", b.n)
	case badMinContains:
		return countMessage("at least", r.MinContains, "element") + ` matching "contains"`
	case badMaxContains:
		return countMessage("at most", *r.MaxContains, "element") + ` matching "contains"`
	case badKey:
		return "unknown key"
	case badKeyName:
		return "key " + c.describe(c.check(r.PropertyNames, b.pos))
	case badRequired:
		return "missing key " + quote(r.Required[b.n])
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

// oneOfMessage words the failure to be one of values, which are JSON.
func oneOfMessage(values []string) string {
	const most = 12
	switch {
	case len(values) == 0:
		return wrongKind(0, 0)
	case len(values) == 1:
		return "must be " + values[0]
	case len(values) > most:
		return fmt.Sprintf("must be one of %s and %d more", strings.Join(values[:most], ", "), len(values)-most)
	}
	return "must be one of " + strings.Join(values, ", ")
}
