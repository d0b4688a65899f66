package check

import (
	"slices"
	"sync"

	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// A Rule is a JSON Schema as data. The zero Rule accepts everything, and a rule must not change once it is used.
type Rule struct {
	// Except holds the kinds that are refused.
	Except syntax.Kind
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

	// Secret is set where no error may quote the value.
	Secret bool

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
	enumKinds      syntax.Kind
	enumTags       map[string]bool
	enumNumbers    map[syntax.Number]bool
	enumContainers []string
	hasConstants   bool // among the properties
	bounds         []bound
	multipleOf     syntax.Number
	unions         [2]*tagIndex // of AnyOf and of OneOf
	requiredOnce   sync.Once
	required       []string
}

// A bound fails the numbers that compare with it as side, or as equal where it is exclusive.
type bound struct {
	number    syntax.Number
	side      int
	exclusive bool
	message   string
}

// brokenBound returns the first bound that n is beyond, or nil.
func (p *prepared) brokenBound(n syntax.Number) *bound {
	for i := range p.bounds {
		limit := &p.bounds[i]
		if side := n.Compare(limit.number); side == limit.side || (side == 0 && limit.exclusive) {
			return limit
		}
	}
	return nil
}

func (r *Rule) parsed() *prepared {
	r.once.Do(func() {
		p := &prepared{multipleOf: parseNumber(r.MultipleOf)}
		for _, text := range r.Enum {
			p.list(text)
		}
		for _, property := range r.Properties {
			p.hasConstants = p.hasConstants || property.isConstant()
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

// requiresAllOf reports whether r requires every key that other does. Either may be nil.
func (r *Rule) requiresAllOf(other *Rule) bool {
	own := r.requiredKeys()
	return !slices.ContainsFunc(other.requiredKeys(), func(key string) bool {
		_, found := slices.BinarySearch(own, key)
		return !found
	})
}

// requiredKeys returns, in order, the keys that r or one of its parts requires.
func (r *Rule) requiredKeys() []string {
	if r == nil {
		return nil
	}
	p := r.parsed()
	p.requiredOnce.Do(func() {
		keys := slices.Clone(r.Required)
		for _, part := range r.AllOf {
			keys = append(keys, part.requiredKeys()...)
		}
		slices.Sort(keys)
		p.required = slices.Compact(keys)
	})
	return p.required
}

func parseNumber(text string) syntax.Number {
	n, _ := syntax.ParseNumber(text)
	return n
}

// list adds a member of an enum. A number that CBOR carries as its nearest float64 is listed as that too.
func (p *prepared) list(text string) {
	if p.enumTags == nil {
		p.enumTags, p.enumNumbers = map[string]bool{}, map[syntax.Number]bool{}
	}
	var doc tree.Doc
	doc.Open(text, true)
	kind := doc.Kind(0)
	switch p.enumKinds |= kind; kind {
	case syntax.Array, syntax.Object:
		p.enumContainers = append(p.enumContainers, text)
	case syntax.Integer, syntax.Fraction:
		n := doc.Number(0)
		if p.enumNumbers[n] = true; !n.IsInt64 {
			p.enumNumbers[n.Rounded()], p.enumKinds = true, p.enumKinds|n.Rounded().Kind()
		}
	default:
		p.enumTags[doc.Tag(0)] = true
	}
}

// isConstant reports whether r, which may be nil, lists one value.
func (r *Rule) isConstant() bool { return r != nil && len(r.Enum) == 1 }

// IntegerFor returns an integer that rounds to f, a float64 beyond ±2^53, where
// r lists that integer or has it as a bound, and would refuse f itself.
func (r *Rule) IntegerFor(f float64) (meant syntax.Number, ok bool) {
	p, n := r.parsed(), syntax.FloatNumber(f)
	if p.enumNumbers[n] {
		return meant, false
	}
	for _, text := range r.Enum {
		if text[0] == '-' || text[0]-'0' <= 9 {
			if member := parseNumber(text); member.Float == f && !meant.IsInt64 {
				meant = member
			}
		}
	}
	for _, b := range p.bounds {
		if !b.exclusive && b.number.Float == f && n.Compare(b.number) == b.side {
			meant = b.number
		}
	}
	for _, part := range r.AllOf {
		if !meant.IsInt64 {
			meant, _ = part.IntegerFor(f)
		}
	}
	return meant, meant.IsInt64
}
