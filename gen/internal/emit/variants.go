package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

// variantTables is the keys of the variants that no tag tells apart.
func (e *emitter) variantTables() []section {
	var sections []section
	for _, table := range e.plan.VariantTables {
		var variants []jen.Code
		for _, keys := range table.Variants {
			var items []jen.Code
			for i, list := range [][]string{keys.Required, keys.Optional} {
				if list != nil {
					items = append(items, jen.Id([]string{"Required", "Optional"}[i]).Op(":").Index().String().Values(wrapped(texts(list))...))
				}
			}
			if keys.Closed {
				items = append(items, jen.Id("Closed").Op(":").True())
			}
			variants = append(variants, jen.Values(items...))
		}
		sections = append(sections, section{[]jen.Code{jen.Var().Id(table.Name).Op("=").Qual(implPath, "VariantTable").Values(
			jen.Id("Variants").Op(":").Index().Qual(implPath, "VariantKeys").Custom(lines("{", "}"), variants...))}, 3 + len(variants)})
	}
	return sections
}

func texts(list []string) []jen.Code {
	code := make([]jen.Code, len(list))
	for i, text := range list {
		code[i] = jen.Lit(text)
	}
	return code
}

// writeAbsentTags follows the encoding of v, a leaf of union, which began at start.
func (f *function) writeAbsentTags(v, start operand, union, leaf *plan.Type) []jen.Code {
	var code []jen.Code
	for _, tag := range union.AbsentTags[leaf] {
		args := []jen.Code{
			jen.Id("e"), jen.Id("b"), start(), jen.Id("decode" + union.Name),
			jen.Op(`"` + escapedCBOR(plan.TextValue(tag.Field.Key)) + escapedCBOR(tag.Value) + `"`),
		}
		for _, field := range leaf.Fields {
			if field == tag.Field {
				break
			}
			args = append(args, jen.Lit(field.Key))
		}
		code = append(code, jen.If(absent(v.dot(tag.Field.Name), tag.Field)).
			Block(grow(jen.Qual(implPath, "WriteTag").Types(jen.Op("*").Id(leaf.Name)).Call(args...))))
	}
	return code
}
