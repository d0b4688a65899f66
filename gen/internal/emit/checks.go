package emit

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/schema/check"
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
	case p.Extended:
		return jen.Qual(implPath, "ExtendedPattern").Custom(lines("(", ")"), message(p.Source), message(p.Expr))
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

func (e *emitter) ruleFields(s *model.Schema) jen.Code {
	return compose(check.Fields(s), func(f check.Field) jen.Code { return jen.Id(f.Name).Op(":").Add(e.ruleValue(f)) })
}

func (e *emitter) ruleValue(f check.Field) jen.Code {
	switch v := f.Value.(type) {
	case bool:
		return jen.Lit(v)
	case int64:
		return jen.Op(strconv.FormatInt(v, 10))
	case *int64:
		return jen.New(jen.Lit(*v))
	case []string:
		return jen.Index().String().Add(compose(v, func(key string) jen.Code { return jen.Lit(key) }))
	case check.Allowed:
		return kindsBut(impl.Kind(v))
	case check.Format:
		return jen.Qual(formatsPath, "Named").Call(jen.Lit(string(v)))
	case model.Number:
		return jen.Lit(string(v))
	case []wire.Value:
		return jen.Index().String().Add(compose(v, func(v wire.Value) jen.Code { return message(v.String()) }))
	case *ecma.Pattern:
		return jen.Id(e.patterns[v])
	case *model.Schema:
		return e.rule(v)
	case []*model.Schema:
		return jen.Index().Op("*").Qual(implPath, "Rule").Add(compose(v, e.element))
	case []model.Property:
		return jen.Map(jen.String()).Op("*").Qual(implPath, "Rule").Add(compose(v, func(p model.Property) jen.Code {
			return jen.Lit(p.Key).Op(":").Add(e.element(p.Schema))
		}))
	case []model.PatternProperty:
		return jen.Index().Qual(implPath, "PatternRule").Add(compose(v, func(p model.PatternProperty) jen.Code {
			return jen.Values(jen.Id("Pattern").Op(":").Id(e.patterns[p.Pattern]), jen.Id("Rule").Op(":").Add(e.rule(p.Schema)))
		}))
	case check.Dependents:
		return jen.Index().Qual(implPath, "KeyRule").Add(compose(v, func(p model.Property) jen.Code {
			return jen.Values(jen.Id("Key").Op(":").Lit(p.Key), jen.Id("Rule").Op(":").Add(e.rule(p.Schema)))
		}))
	}
	panic("emit: no literal for the field " + f.Name + " of a rule")
}

func kindsBut(allowed impl.Kind) jen.Code {
	switch {
	case allowed == 0:
		return kindSet(impl.AnyKind)
	case len(kindList(allowed, false)) > 1:
		return kindSet(impl.AnyKind).Op("&^").Parens(kindSet(allowed))
	}
	return kindSet(impl.AnyKind).Op("&^").Add(kindSet(allowed))
}

// A composite is the items of a composite literal.
type composite []jen.Code

func (c composite) code() jen.Code {
	if len(c) > 1 {
		return jen.Custom(lines("{", "}"), c...)
	}
	return jen.Values(c...)
}

func compose[T any](items []T, code func(T) jen.Code) jen.Code {
	c := make(composite, len(items))
	for i, item := range items {
		c[i] = code(item)
	}
	return c.code()
}
