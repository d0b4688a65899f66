package core

import "sync"

// A Rule is a JSON Schema as data, checked against CBOR. Generated code uses rules
// for the keywords that have no Go shape. The zero Rule accepts everything, and a
// rule must not change once used.
type Rule struct {
	// Except holds the kinds that are refused.
	Except Kind
	// Enum holds the allowed values as JSON, where it is not nil.
	Enum []string

	// The numbers are JSON, or empty.
	Minimum, ExclusiveMinimum, Maximum, ExclusiveMaximum, MultipleOf string

	MinLength int64
	MaxLength *int64
	Pattern   *Pattern
	Format    *Format

	PrefixItems []*Rule
	Items       *Rule
	MinItems    int64
	MaxItems    *int64
	UniqueItems bool
	// MinContains is not implied: it is 1 for a plain "contains".
	Contains    *Rule
	MinContains int64
	MaxContains *int64

	Properties           map[string]*Rule
	PatternProperties    []PatternRule
	AdditionalProperties *Rule
	PropertyNames        *Rule
	Required             []string
	MinProperties        int64
	MaxProperties        *int64
	Dependents           []KeyRule

	AllOf, AnyOf, OneOf []*Rule
	Not, If, Then, Else *Rule

	once     sync.Once
	prepared *prepared
}

// A PatternRule holds for the values whose keys match.
type PatternRule struct {
	Pattern *Pattern
	Rule    *Rule
}

// A KeyRule holds for the objects that have the key.
type KeyRule struct {
	Key  string
	Rule *Rule
}

// A Format is a named check of strings.
type Format struct {
	Name  string
	Valid func(string) bool
}

// prepared is the parsed form of a rule's JSON.
type prepared struct {
	enum        map[string]bool
	enumKinds   Kind
	longestEnum int
	bounds      []bound
	multipleOf  number
	unions      [2]*tagIndex // of AnyOf and of OneOf
}

// A bound fails the numbers that compare with it as side, or as equal where it is exclusive.
type bound struct {
	number    number
	side      int
	exclusive bool
	message   string
}

// brokenBound returns the first bound that n is beyond, or nil.
func (p *prepared) brokenBound(n number) *bound {
	for i := range p.bounds {
		limit := &p.bounds[i]
		if side := n.compare(limit.number); side == limit.side || (side == 0 && limit.exclusive) {
			return limit
		}
	}
	return nil
}

func (r *Rule) parsed() *prepared {
	r.once.Do(func() {
		p := &prepared{enum: make(map[string]bool, len(r.Enum)), multipleOf: parseNumber(r.MultipleOf)}
		for _, text := range r.Enum {
			if raw, f := AppendFromJSON(nil, []byte(text), Loosest()); f == nil {
				identity := Identity(Borrow(raw))
				p.enum[identity], p.longestEnum = true, max(p.longestEnum, len(identity))
				p.enumKinds |= KindAt(Borrow(raw), 0)
			}
		}
		add := func(text string, side int, exclusive bool, words string) {
			if text != "" {
				p.bounds = append(p.bounds, bound{parseNumber(text), side, exclusive, words + text})
			}
		}
		add(r.Minimum, -1, false, "must be at least ")
		add(r.ExclusiveMinimum, -1, true, "must be greater than ")
		add(r.Maximum, 1, false, "must be at most ")
		add(r.ExclusiveMaximum, 1, true, "must be less than ")
		p.unions = [2]*tagIndex{indexByTag(r.AnyOf), indexByTag(r.OneOf)}
		r.prepared = p
	})
	return r.prepared
}
