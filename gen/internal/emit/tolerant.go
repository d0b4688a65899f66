package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

// Only the code for CBOR tolerates anything. That for JSON gives up instead, and so comes here.

// unknownVariants declares each union's variant for unknown tags.
func (e *emitter) unknownVariants() []section {
	var sections []section
	for _, union := range e.plan.Unknowns {
		t := union.Unknown
		decls := []jen.Code{
			comment(t.Name+" is a ["+union.Name+"] with a tag that the schema does not have, as a newer peer may send.",
				"It is encoded only under [wire.Forward].").Type().Id(t.Name).Struct(
				comment("Tag is the tag's text, or a number's digits.").Id("Tag").String(),
				comment("Value is all that came, with the tag. It alone is forwarded.").Id("Value").Qual(wirePath, "Value"),
			),
			markers(t),
		}
		for _, f := range marshalerFormats {
			decls = append(decls, marshalMethod(f, t.Name).Block(jen.Return(jen.Qual(implPath, "RefuseUnknown").Call())))
		}
		sections = append(sections, section{append(decls, stringMethod(t), logMethod(t)), 30 + len(t.Unions)})
	}
	return sections
}

// decodeUnknown sets v to the union's variant for unknown tags, and where d's tag cannot be one goes on with otherwise.
func (f *function) decodeUnknown(d *plan.Decision, otherwise ...jen.Code) jen.Code {
	look := dec("UnknownOnlyKey", message(d.Message))
	switch d.By {
	case plan.ByTag:
		look = dec("UnknownTag", jen.Lit(d.Key), kindSet(d.TagKinds), message(d.Message))
	case plan.ByValue:
		look = dec("UnknownScalar", kindSet(d.TagKinds), message(d.Message))
	}
	return jen.If(jen.List(jen.Id("tag"), jen.Id("ok")).Op(":=").Add(look), jen.Id("ok")).Block(
		jen.Id("v").Op("=").Op("&").Id(d.Unknown.Name).Values(
			jen.Id("Tag").Op(":").Id("tag"), jen.Id("Value").Op(":").Qual(implPath, "ReadValue").Call(jen.Id("d"))),
		f.allocated("UnknownVariant"),
	).Else().Block(otherwise...)
}

// noCase is what d does with a value that it has no case for. refuse fails it.
func (f *function) noCase(union *plan.Type, d *plan.Decision, refuse jen.Code) []jen.Code {
	switch tolerates := d.Unknown != nil && !f.isJSON(); {
	case d.Else == nil && tolerates:
		return []jen.Code{f.decodeUnknown(d, refuse)}
	case d.Else == nil:
		return []jen.Code{refuse}
	case !tolerates:
		return f.dispatch(union, d.Else)
	}
	// The first round of a trial is strict, so a valid value is never taken for an unknown one.
	return []jen.Code{either(f.fresh("trial"), union.Name+"/"+d.Key, []jen.Code{f.decodeUnknown(d, refuse)}, f.dispatch(union, d.Else))}
}

// encodeUnknown writes v, the variant for unknown tags of union or of a union in it.
func (f *function) encodeUnknown(v operand, union *plan.Type) jen.Code {
	if f.isJSON() {
		return f.call(encoder, "GiveUp")
	}
	return f.unlessNil(v, grow(jen.Qual(implPath, "AppendUnknown").Call(jen.Id("e"), jen.Id("b"), v().Dot("Value"), f.decoderName(union))))
}

// testName tolerates a key of g that its enum does not list.
func (f *function) testName(key operand, g *plan.Group, s side) []jen.Code {
	if g.Names == nil {
		return nil
	}
	return f.tests(key, g.Names, s)
}

// dropping wraps the code that reads an item. Where that fails the schema, the item is passed over and undo runs.
func (f *function) dropping(read []jen.Code, undo ...jen.Code) []jen.Code {
	mark := f.fresh("mark")
	code := append([]jen.Code{mark().Op(":=").Add(dec("Mark"))}, read...)
	return append(code, jen.If(dec("Recover", mark.address())).Block(undo...))
}

// skip takes back element i of list, which leaves the list one shorter.
func skip(list, i operand) []jen.Code {
	return []jen.Code{
		jen.Clear(list().Index(i(), i().Op("+").Lit(1))),
		jen.List(list(), i()).Op("=").List(list().Index(jen.Empty(), jen.Len(list()).Op("-").Lit(1)), i().Op("-").Lit(1)),
	}
}
