package emit

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// checks is the patterns, and the rules for what the Go types cannot express.
func (e *emitter) checks() []section {
	var sections []section
	for _, p := range e.plan.Patterns {
		sections = append(sections, section{[]jen.Code{jen.Var().Id(p.Name).Op("=").Add(pattern(p.Value))}, 3})
	}
	if e.plan.Rules == nil {
		return sections
	}
	var fields, body []jen.Code
	for _, r := range e.plan.Rules {
		fields = append(fields, jen.Id(r.Name).Qual(implPath, "Rule"))
		body = append(body, jen.Id("r").Dot(r.Name).Op("=").Qual(implPath, "Rule").Add(e.ruleFields(r.Value)))
	}
	return append(sections, section{decls: []jen.Code{
		comment("A ruleSet holds the keywords that have no Go shape, which the codecs check beside the types.").
			Type().Id("ruleSet").Struct(fields...),
		jen.Var().Id("rules").Op("=").Id("newRuleSet").Call(),
		jen.Func().Id("newRuleSet").Params().Op("*").Id("ruleSet").
			Block(append(append([]jen.Code{jen.Id("r").Op(":=").New(jen.Id("ruleSet"))}, body...), jen.Return(jen.Id("r")))...),
	}})
}

func pattern(p *ecma.Pattern) jen.Code {
	switch {
	case p.Backtrack:
		return jen.Qual(backtrackPath, "Pattern").Custom(lines("(", ")"), message(p.Source), message(p.Expr))
	case p.Layout == "":
		return jen.Qual(implPath, "LinearPattern").Custom(lines("(", ")"), message(p.Source), message(p.Expr))
	}
	args := []jen.Code{message(p.Source), jen.Lit(p.Layout)}
	for _, class := range p.Classes {
		args = append(args, jen.Lit(class))
	}
	return jen.Qual(implPath, "FixedPattern").Custom(lines("(", ")"), args...)
}

// ruleRef points to a named rule in the given set.
func (e *emitter) ruleRef(set string, s *model.Schema) jen.Code {
	return jen.Op("&").Id(set).Dot(e.rules[s])
}

func (e *emitter) rule(s *model.Schema) jen.Code {
	if e.rules[s] != "" {
		return e.ruleRef("r", s)
	}
	return jen.Op("&").Qual(implPath, "Rule").Add(e.ruleFields(s))
}

// element is rule for the inside of a slice or map, where Go lets the type be left out.
func (e *emitter) element(s *model.Schema) jen.Code {
	if e.rules[s] != "" {
		return e.ruleRef("r", s)
	}
	return e.ruleFields(s)
}

// A composite is the items of a composite literal.
type composite []jen.Code

func (c *composite) set(name string, when bool, value func() jen.Code) {
	if when {
		*c = append(*c, jen.Id(name).Op(":").Add(value()))
	}
}

func (c composite) code() jen.Code {
	if len(c) > 1 {
		return jen.Custom(lines("{", "}"), c...)
	}
	return jen.Values(c...)
}

func (e *emitter) ruleFields(s *model.Schema) jen.Code {
	var c composite
	number := func(name string, n model.Number) { c.set(name, n != "", func() jen.Code { return jen.Lit(string(n)) }) }
	least := func(name string, n int64) {
		c.set(name, n > 0, func() jen.Code { return jen.Op(strconv.FormatInt(n, 10)) })
	}
	most := func(name string, n *int64) { c.set(name, n != nil, func() jen.Code { return jen.New(jen.Lit(*n)) }) }
	one := func(name string, s *model.Schema) { c.set(name, s != nil, func() jen.Code { return e.rule(s) }) }
	list := func(name string, schemas []*model.Schema) {
		c.set(name, schemas != nil, func() jen.Code {
			return jen.Index().Op("*").Qual(implPath, "Rule").Add(compose(schemas, e.element))
		})
	}
	c.set("Except", s.Kinds != impl.AnyKind, func() jen.Code {
		if s.Kinds == 0 {
			return kindSet(impl.AnyKind)
		}
		if allowed := kindSet(s.Kinds); len(kindList(s.Kinds, false)) > 1 {
			return kindSet(impl.AnyKind).Op("&^").Parens(allowed)
		}
		return kindSet(impl.AnyKind).Op("&^").Add(kindSet(s.Kinds))
	})
	c.set("Enum", s.Enum != nil, func() jen.Code {
		return jen.Index().String().Add(compose(s.Enum, func(v wire.Value) jen.Code { return message(v.String()) }))
	})
	number("Minimum", s.Minimum)
	number("ExclusiveMinimum", s.ExclusiveMinimum)
	number("Maximum", s.Maximum)
	number("ExclusiveMaximum", s.ExclusiveMaximum)
	number("MultipleOf", s.MultipleOf)
	least("MinLength", s.MinLength)
	most("MaxLength", s.MaxLength)
	c.set("Pattern", s.Pattern != nil, func() jen.Code { return jen.Id(e.patterns[s.Pattern]) })
	c.set("Format", s.AssertFormat, func() jen.Code { return jen.Qual(formatsPath, "Named").Call(jen.Lit(s.Format)) })
	list("PrefixItems", s.PrefixItems)
	one("Items", s.Items)
	least("MinItems", s.MinItems)
	most("MaxItems", s.MaxItems)
	c.set("UniqueItems", s.UniqueItems, func() jen.Code { return jen.True() })
	one("Contains", s.Contains)
	least("MinContains", s.MinContains)
	most("MaxContains", s.MaxContains)
	e.keyedRules(&c, s)
	one("AdditionalProperties", s.AdditionalProperties)
	one("PropertyNames", s.PropertyNames)
	least("MinProperties", s.MinProperties)
	most("MaxProperties", s.MaxProperties)
	list("AllOf", s.Conjuncts())
	list("AnyOf", s.AnyOf)
	list("OneOf", s.OneOf)
	one("Not", s.Not)
	one("If", s.If)
	one("Then", s.Then)
	one("Else", s.Else)
	return c.code()
}

func (e *emitter) keyedRules(c *composite, s *model.Schema) {
	c.set("Properties", s.Properties != nil, func() jen.Code {
		return jen.Map(jen.String()).Op("*").Qual(implPath, "Rule").Add(compose(s.Properties, func(p model.Property) jen.Code {
			return jen.Lit(p.Key).Op(":").Add(e.element(p.Schema))
		}))
	})
	c.set("PatternProperties", s.PatternProperties != nil, func() jen.Code {
		return jen.Index().Qual(implPath, "PatternRule").Add(compose(s.PatternProperties, func(p model.PatternProperty) jen.Code {
			return jen.Values(jen.Id("Pattern").Op(":").Id(e.patterns[p.Pattern]), jen.Id("Rule").Op(":").Add(e.rule(p.Schema)))
		}))
	})
	c.set("Required", s.Required != nil, func() jen.Code {
		return jen.Index().String().Add(compose(s.Required, func(key string) jen.Code { return jen.Lit(key) }))
	})
	c.set("Dependents", s.Dependents != nil, func() jen.Code {
		return jen.Index().Qual(implPath, "KeyRule").Add(compose(s.Dependents, func(p model.Property) jen.Code {
			return jen.Values(jen.Id("Key").Op(":").Lit(p.Key), jen.Id("Rule").Op(":").Add(e.rule(p.Schema)))
		}))
	})
}

func compose[T any](items []T, code func(T) jen.Code) jen.Code {
	c := make(composite, len(items))
	for i, item := range items {
		c[i] = code(item)
	}
	return c.code()
}
