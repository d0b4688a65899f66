package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

func (f *function) encodeFields(out *statements, v operand, t *plan.Type) {
	for _, field := range t.Fields {
		if field.Forbidden {
			continue
		}
		target, value := out, v.dot(field.Name)
		if !field.Required {
			target, value = new(statements), value.dot("Value")
		}
		if t.Form == plan.Struct {
			target.constant(plan.TextValue(field.Key))
		}
		if field.Fixed {
			target.fixed(field.Ref.Type)
		} else {
			target.add(f.encode(value, field.Ref)...)
		}
		if !field.Required {
			out.add(jen.If(v().Dot(field.Name).Dot("Present")).Block(target.done()...))
		}
	}
}

// childCount returns how many children t always has, and the terms for those it may have besides.
func childCount(v operand, t *plan.Type) (always int, terms []jen.Code) {
	var present []jen.Code
	for _, field := range t.Fields {
		if field.Required {
			always++
		} else if !field.Forbidden {
			present = append(present, v().Dot(field.Name).Dot("Present"))
		}
	}
	if present != nil {
		terms = append(terms, jen.Qual(implPath, "Count").Call(wrapped(present)...))
	}
	for _, g := range t.Groups {
		if !g.Forbidden {
			terms = append(terms, jen.Len(groupOf(v, t, g)()))
		}
	}
	if t.Elem.Type != nil {
		terms = append(terms, jen.Len(elementsOf(v, t)()))
	}
	return always, terms
}

func elementsOf(v operand, t *plan.Type) operand {
	if t.Form == plan.Tuple {
		return v.dot("Rest")
	}
	return v
}

// encodeContainer writes an object or array. A declared type's function returns early instead of nesting.
func (f *function) encodeContainer(v operand, t *plan.Type) []jen.Code {
	var (
		code          []jen.Code
		out           statements
		always, terms = childCount(v, t)
		n             = operand(func() *jen.Statement { return jen.Lit(always) })
		head, major   = "Object", 0xa0
	)
	if t.Form == plan.Slice || t.Form == plan.Tuple {
		head, major, code = "Array", 0x80, tupleGaps(v, t)
	}
	switch {
	case always == 0 && len(terms) == 1 && t.Fields == nil:
		n = func() *jen.Statement { return jen.Add(terms[0]) }
	case terms != nil:
		if always > 0 {
			terms = append([]jen.Code{n()}, terms...)
		}
		n = f.fresh("n")
		code = append(code, n().Op(":=").Custom(jen.Options{Separator: "+"}, terms...))
	}
	if !t.SureLength {
		code = append(code, f.tests(n, t, enc)...)
	}
	if terms == nil && always < 24 {
		out.raw, out.size = fmt.Sprintf(`\x%02x`, major|always), 1
	} else {
		out.add(grow(enc(head, n())))
	}
	f.encodeFields(&out, v, t)
	f.encodeGroups(&out, v, t)
	f.encodeElements(&out, elementsOf(v, t), t)
	out.add(jen.Id("e").Dot("Leave").Call())
	if t.Name == "" {
		return append(code, jen.If(enc("Enter", n())).Block(out.done()...).Else().Block(enc("Refuse", n())))
	}
	code = append(code, jen.If(jen.Op("!").Add(enc("Enter", n()))).Block(enc("Refuse", n()), jen.Return(jen.Id("b"))))
	return append(code, out.done()...)
}

func (f *function) encodeElements(out *statements, elements operand, t *plan.Type) {
	if t.Elem.Type == nil {
		return
	}
	i := f.fresh("i")
	loop := jen.For(i().Op(":=").Range().Add(elements()))
	if t.Elem.Type.Form == plan.Null {
		loop = jen.For(jen.Range().Add(elements()))
	}
	out.add(loop.Block(f.encode(elements.index(i), t.Elem)...))
}

// tupleGaps rejects a tuple that has an element after an absent one.
func tupleGaps(v operand, t *plan.Type) []jen.Code {
	var code []jen.Code
	for i, field := range t.Fields {
		var later jen.Code
		switch {
		case field.Required:
			continue
		case i+1 < len(t.Fields):
			later = v().Dot(t.Fields[i+1].Name).Dot("Present")
		case t.Elem.Type != nil:
			later = jen.Len(v().Dot("Rest")).Op(">").Lit(0)
		default:
			continue
		}
		code = append(code, jen.If(jen.Op("!").Add(v()).Dot(field.Name).Dot("Present").Op("&&").Add(later)).
			Block(enc("Reject", jen.Lit("has an element after the absent "+field.Name))))
	}
	return code
}

func (f *function) encodeGroups(out *statements, v operand, t *plan.Type) {
	for i, g := range t.Groups {
		if g.Forbidden {
			continue
		}
		m, key := groupOf(v, t, g), f.fresh("key")
		body := append(f.strayKeys(key, t, i), grow(enc("Text", key())))
		value := f.fresh("value")
		if g.Ref.Type.Form != plan.Null {
			body = append(body, value().Op(":=").Add(m()).Index(key()))
		}
		out.add(jen.For(jen.List(jen.Id("_"), key()).Op(":=").Range().Qual(implPath, "Keys").Call(m())).
			Block(append(body, f.encode(value, g.Ref)...)...))
	}
}

// strayKeys rejects a key of a group that decoding would put elsewhere.
func (f *function) strayKeys(key operand, t *plan.Type, group int) []jen.Code {
	var code, fields []jen.Code
	for _, field := range t.Fields {
		fields = append(fields, jen.Lit(field.Key))
	}
	declared := enc("Reject", jen.Lit("is a declared key, and cannot be in "+t.Groups[group].Name))
	if len(fields) == 1 {
		code = append(code, jen.If(key().Op("==").Add(fields[0])).Block(declared))
	} else if fields != nil {
		code = append(code, jen.Switch(key()).Block(caseOf(fields).Block(declared)))
	}
	for i, g := range t.Groups[:group+1] {
		matches := enc("Matches", jen.Id(f.patterns[g.Pattern]), key())
		if i < group {
			code = append(code, jen.If(matches).Block(enc("Reject", jen.Lit("key matches a pattern that its map is not for"))))
		} else if g.Pattern != nil {
			code = append(code, jen.If(jen.Op("!").Add(matches)).Block(enc("Reject", jen.Lit("key does not match pattern"))))
		}
	}
	return code
}
