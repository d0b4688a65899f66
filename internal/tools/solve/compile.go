package solve

import (
	"math"
	"strconv"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// understood holds the keywords that become terms. A solver that meets another constraint decides nothing.
const understood = model.Combinators | model.KeyType | model.KeyEnum | model.KeyNot | model.KeyIf |
	model.KeyMinimum | model.KeyExclusiveMinimum | model.KeyMaximum | model.KeyExclusiveMaximum | model.KeyMultipleOf |
	model.KeyMinLength | model.KeyMaxLength | model.KeyPattern | model.KeyAssertedFormat |
	model.KeyPrefixItems | model.KeyItems | model.KeyContains | model.KeyMinItems | model.KeyMaxItems | model.KeyUniqueItems |
	model.KeyProperties | model.KeyPatternProperties | model.KeyAdditionalProperties | model.KeyPropertyNames |
	model.KeyRequired | model.KeyDependents | model.KeyMinProperties | model.KeyMaxProperties

// Of returns the values that all the schemas accept. A nil schema accepts everything.
// Each must be one given to New, be reached from one, or only apply such schemas in place.
func (s *Solver) Of(schemas ...*model.Schema) Term {
	if len(schemas) == 1 {
		return s.compile(schemas[0])
	}
	return s.And(s.each(schemas)...)
}

func (s *Solver) each(schemas []*model.Schema) []Term {
	terms := make([]Term, len(schemas))
	for i, schema := range schemas {
		terms[i] = s.compile(schema)
	}
	return terms
}

func (s *Solver) compile(p *model.Schema) Term {
	if p == nil {
		return Anything
	}
	if t, ok := s.compiled[p]; ok {
		return t
	}
	terms := append(s.each(p.AllOf), s.compile(p.Ref))
	for _, union := range [][]*model.Schema{p.AnyOf, p.OneOf} {
		if union != nil {
			terms = append(terms, s.Or(s.each(union)...))
		}
	}
	s.own[p] = s.compileOwn(p)
	s.compiled[p] = s.And(append(terms, s.own[p])...)
	return s.compiled[p]
}

// compileOwn leaves out $ref and allOf, and that some alternative of a union must hold.
func (s *Solver) compileOwn(p *model.Schema) Term {
	if others := p.Has(model.Constraints &^ understood); others != 0 {
		s.blindTo = others.Names()[0]
	}
	var terms []Term
	for _, k := range s.Keywords(p) {
		terms = append(terms, k.Term)
	}
	for _, c := range s.Conditions(p) {
		terms = append(terms, s.Or(c.If.Not(), s.compile(c.Then)))
	}
	for i, item := range p.PrefixItems {
		terms = append(terms, s.item(i, s.child(item)))
	}
	terms = append(terms, s.only(impl.Array, s.count(len(p.PrefixItems), s.child(p.Items).Not(), 1).Not()))
	for _, property := range p.Properties {
		terms = append(terms, s.property(property.Key, s.child(property.Schema)))
	}
	for _, c := range s.KeyClasses(p) {
		terms = append(terms, s.every(c.If, s.child(c.Then)))
	}
	if _, ok := formatExamples[p.Format]; ok {
		terms = append(terms, s.atom(label{op: opHint, kinds: impl.String, text: p.Format}))
	}
	return s.And(terms...)
}

// child returns the term of a schema that applies to a child of a value.
func (s *Solver) child(p *model.Schema) Term {
	if ref, ok := s.refs[p]; ok {
		return ref
	}
	return s.compile(p)
}

// A Condition is a schema and where it applies.
type Condition struct {
	If   Term
	Then *model.Schema
}

// Conditions returns p's then, else and dependent schemas, each with the values it applies to.
func (s *Solver) Conditions(p *model.Schema) []Condition {
	var conditions []Condition
	if p.Then != nil {
		conditions = append(conditions, Condition{s.compile(p.If), p.Then})
	}
	if p.Else != nil {
		conditions = append(conditions, Condition{s.compile(p.If).Not(), p.Else})
	}
	for _, d := range p.Dependents {
		conditions = append(conditions, Condition{s.AtKey(d.Key, Anything), d.Schema})
	}
	return conditions
}

// KeyClasses returns p's pattern and additional properties, each with the keys it applies to.
func (s *Solver) KeyClasses(p *model.Schema) []Condition {
	var (
		classes []Condition
		taken   []Term
	)
	for _, each := range p.PatternProperties {
		keys := s.pattern(each.Pattern)
		classes, taken = append(classes, Condition{keys, each.Schema}), append(taken, keys)
	}
	if p.AdditionalProperties != nil {
		taken = append(taken, s.Strings(Shape{Parts: []*model.Schema{p}}.Keys()...))
		classes = append(classes, Condition{s.Or(taken...).Not(), p.AdditionalProperties})
	}
	return classes
}

// A Keyword is one demand that a schema makes of a value as a whole.
type Keyword struct {
	Name string
	// Value is the keyword's argument, where that is short: for "required", one key.
	Value string
	Term  Term
}

// Keywords returns p's demands, but for those that pass a value or a child on to other
// schemas. Of "oneOf" it has only the demand that no two alternatives match.
func (s *Solver) Keywords(p *model.Schema) []Keyword {
	var keywords []Keyword
	add := func(name, value string, t Term) {
		if t != Anything {
			keywords = append(keywords, Keyword{name, value, t})
		}
	}
	number := func(name string, n model.Number, o op, upper bool) {
		if n == "" {
			return
		}
		t := s.numeric(o, n.Rat())
		if upper {
			t = s.only(impl.Number, t.Not())
		}
		add(name, string(n), t)
	}
	size := func(noun string, kind impl.Kind, least int64, most *int64) {
		if least > 0 {
			add("min"+noun, strconv.FormatInt(least, 10), s.atLeast(kind, least))
		}
		if most != nil {
			add("max"+noun, strconv.FormatInt(*most, 10), s.atMost(kind, *most))
		}
	}
	if p.Kinds != impl.AnyKind {
		add("type", p.Kinds.String(), s.Kind(p.Kinds))
	}
	if p.Enum != nil {
		values := make([]*Value, len(p.Enum))
		for i, v := range p.Enum {
			values[i] = ValueOf(v)
		}
		add("enum", diag.List(values), s.among(values...))
	}
	number("minimum", p.Minimum, opAtLeast, false)
	number("exclusiveMinimum", p.ExclusiveMinimum, opAbove, false)
	number("maximum", p.Maximum, opAbove, true)
	number("exclusiveMaximum", p.ExclusiveMaximum, opAtLeast, true)
	number("multipleOf", p.MultipleOf, opMultiple, false)
	size("Length", impl.String, p.MinLength, p.MaxLength)
	size("Items", impl.Array, p.MinItems, p.MaxItems)
	size("Properties", impl.Object, p.MinProperties, p.MaxProperties)
	if p.Pattern != nil {
		add("pattern", p.Pattern.Source, s.pattern(p.Pattern))
	}
	if p.AssertFormat {
		add("format", p.Format, s.atom(label{op: opFormat, kinds: impl.String, text: p.Format}))
	}
	if p.UniqueItems {
		add("uniqueItems", "", s.atom(label{op: opUnique, kinds: impl.Array}))
	}
	if p.Contains != nil {
		add("contains", "", s.count(0, s.child(p.Contains), p.MinContains))
	}
	if most := p.MaxContains; most != nil && *most < math.MaxInt64 {
		add("maxContains", strconv.FormatInt(*most, 10), s.only(impl.Array, s.count(0, s.child(p.Contains), *most+1).Not()))
	}
	for _, key := range p.Required {
		add("required", key, s.has(key))
	}
	if p.PropertyNames != nil {
		add("propertyNames", "", s.every(s.child(p.PropertyNames).Not(), Nothing))
	}
	if p.Not != nil {
		add("not", "", s.compile(p.Not).Not())
	}
	if p.OneOf != nil {
		add("oneOf", "", s.atMostOne(s.each(p.OneOf)))
	}
	return keywords
}
