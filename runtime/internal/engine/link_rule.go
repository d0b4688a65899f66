package engine

import (
	"slices"
	"strings"

	"github.com/protogen/protogen/runtime/internal/check"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// rule links a block of keywords, or the name of a shared rule.
func (l *linker) rule(t term) *check.Rule {
	r := new(check.Rule)
	if t.kind == block {
		l.fillRule(r, t.lines)
		return r
	}
	shared := l.used(t.text)
	if shared.Name == "" {
		l.failf("%q is no rule", t.raw)
		return r
	}
	if shared.rule == nil {
		shared.rule, l.rules = r, append(l.rules, shared)
		l.within(shared, func(text *line) { l.fillRule(r, text.takeBlock()) })
	}
	return shared.rule
}

// fillRule reads keywords, each on a line of its own under its name in JSON Schema.
func (l *linker) fillRule(r *check.Rule, lines []line) {
	numbers := map[string]*string{
		"minimum": &r.Minimum, "exclusiveMinimum": &r.ExclusiveMinimum, "maximum": &r.Maximum, "exclusiveMaximum": &r.ExclusiveMaximum, "multipleOf": &r.MultipleOf,
	}
	least := map[string]*int64{"minLength": &r.MinLength, "minItems": &r.MinItems, "minContains": &r.MinContains, "minProperties": &r.MinProperties}
	most := map[string]**int64{"maxLength": &r.MaxLength, "maxItems": &r.MaxItems, "maxContains": &r.MaxContains, "maxProperties": &r.MaxProperties}
	for _, text := range lines {
		switch name := text.take().text; {
		case l.err != nil:
		case numbers[name] != nil:
			if n := l.number(text.peek()); name == "multipleOf" && n.Float <= 0 {
				l.failf("multipleOf is not above zero")
			}
			*numbers[name] = text.take().text
		case least[name] != nil:
			*least[name] = l.count(text.take())
		case most[name] != nil:
			*most[name] = new(l.count(text.take()))
		default:
			l.keyword(r, name, text)
		}
	}
}

func (l *linker) keyword(r *check.Rule, name string, text line) {
	switch name {
	case "type":
		r.Except = syntax.AnyKind &^ l.kinds(&text)
	case "enum":
		for r.Enum = append([]string{}, r.Enum...); len(text) > 0; {
			r.Enum = append(r.Enum, l.member(&text))
		}
	case "pattern":
		r.Pattern = l.pattern(text.take())
	case "format":
		if l.table.Formats == nil {
			l.failf("it has no Formats")
			return
		}
		r.Format = l.table.Formats(text.take().text)
	case "uniqueItems":
		r.UniqueItems = true
	case "required":
		for _, key := range text {
			r.Required = append(r.Required, key.text)
		}
	case "properties", "patternProperties", "dependentSchemas":
		for _, entry := range text.takeBlock() {
			l.keyedRule(r, name, entry.take(), l.rule(entry.take()))
		}
	default:
		l.subschemas(r, name, text)
	}
}

func (l *linker) keyedRule(r *check.Rule, keyword string, key term, rule *check.Rule) {
	switch keyword {
	case "patternProperties":
		r.PatternProperties = append(r.PatternProperties, check.PatternRule{Pattern: l.pattern(key), Rule: rule})
	case "dependentSchemas":
		r.Dependents = append(r.Dependents, check.KeyRule{Key: key.text, Rule: rule})
	default:
		if r.Properties == nil {
			r.Properties = map[string]*check.Rule{}
		}
		r.Properties[key.text] = rule
	}
}

func (l *linker) subschemas(r *check.Rule, name string, text line) {
	single := map[string]**check.Rule{
		"items": &r.Items, "contains": &r.Contains, "additionalProperties": &r.AdditionalProperties, "propertyNames": &r.PropertyNames,
		"not": &r.Not, "if": &r.If, "then": &r.Then, "else": &r.Else,
	}[name]
	list := map[string]*[]*check.Rule{"prefixItems": &r.PrefixItems, "allOf": &r.AllOf, "anyOf": &r.AnyOf, "oneOf": &r.OneOf}[name]
	switch {
	case single != nil:
		*single = l.rule(text.take())
	case list != nil:
		for _, each := range text.takeBlock() {
			*list = append(*list, l.rule(each.take()))
		}
	default:
		l.failf("%q is no keyword", name)
	}
}

// member takes a value of an enum, and returns it as JSON. An array or object is written as `json "TEXT"`.
func (l *linker) member(text *line) string {
	member := text.take().raw
	if member == "json" {
		member = text.take().text
	}
	if _, f := json.Check(member, &syntax.Loosest); f != nil || strings.TrimSpace(member) != member {
		l.failf("%q is no JSON", member)
	}
	return member
}

// kinds takes the names of kinds, for as long as they come.
func (l *linker) kinds(text *line) (kinds syntax.Kind) {
	names := [...]string{"null", "boolean", "integer", "fraction", "string", "array", "object"}
	for text.peek().kind == word {
		if i := slices.Index(names[:], text.peek().text); i >= 0 {
			kinds |= 1 << i
		} else if text.peek().text == "number" {
			kinds |= syntax.Numeric
		} else {
			break
		}
		text.take()
	}
	return kinds
}
