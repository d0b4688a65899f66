package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/gen/internal/plan"
	"github.com/protogen/protogen/runtime/wire"
)

func (e *emitter) encodeFunc(t *plan.Type) jen.Code {
	param := jen.Id(t.Name)
	if t.Form.IsStruct() {
		param = jen.Op("*").Id(t.Name)
	}
	return jen.Func().Id("encode"+t.Name).Params(jen.Id("e").Op("*").Qual(implPath, "Encoder"), jen.Id("v").Add(param)).
		Block(e.function().encodeBody(local("v"), t)...)
}

func (f *function) encoder() jen.Code {
	if f.encoderByValue {
		return local("e").address()
	}
	return jen.Id("e")
}

func (f *function) encode(v operand, r plan.Ref) []jen.Code {
	t := r.Type
	switch {
	case r.Nullable:
		r.Nullable = false
		return []jen.Code{jen.If(v().Dot("Valid")).Block(f.encode(v.dot("Value"), r)...).Else().Block(enc("Null"))}
	case r.Pointer:
		return []jen.Code{f.encodePointer(v, t)}
	case t.Name == "":
		return f.encodeBody(v, t)
	case t.Form.IsStruct():
		return []jen.Code{jen.Id("encode"+t.Name).Call(f.encoder(), v.address())}
	}
	return []jen.Code{jen.Id("encode"+t.Name).Call(f.encoder(), v())}
}

func (f *function) encodePointer(v operand, t *plan.Type) jen.Code {
	arg := v()
	if !t.Form.IsStruct() {
		arg = jen.Op("*").Add(arg)
	}
	return jen.If(jen.Qual(implPath, "NotNil").Call(f.encoder(), v())).Block(jen.Id("encode"+t.Name).Call(f.encoder(), arg))
}

func (f *function) encodeBody(v operand, t *plan.Type) []jen.Code {
	return f.checked(t, enc, func() []jen.Code {
		switch t.Form {
		case plan.Opaque:
			return []jen.Code{jen.Qual(implPath, "WriteValue").Call(f.encoder(), v())}
		case plan.Box:
			return []jen.Code{jen.Qual(implPath, "WriteValue").Call(f.encoder(), v().Dot("Value"))}
		case plan.Null, plan.Unit:
			var out statements
			out.fixed(t)
			return out.done()
		case plan.Slice, plan.Tuple:
			return f.encodeArray(v, t)
		case plan.Map, plan.Struct:
			return f.encodeObject(v, t)
		case plan.Union:
			return f.encodeUnion(t)
		}
		return append(f.tests(v, t, enc), enc(scalarMethods[t.Form], plain(v, t)))
	})
}

func (f *function) encodeUnion(t *plan.Type) []jen.Code {
	var cases []jen.Code
	for _, leaf := range t.Leaves {
		cases = append(cases, jen.Case(jen.Op("*").Id(leaf.Name)).Block(f.encodePointer(local("v"), leaf)))
	}
	cases = append(cases, jen.Default().Block(enc("Reject", jen.Lit("is nil, or no variant of "+t.Name))))
	return []jen.Code{jen.Switch(jen.Id("v").Op(":=").Id("v").Assert(jen.Type())).Block(cases...)}
}

// statements joins keys and constants that follow each other into one write.
type statements struct {
	code []jen.Code
	raw  string
}

func (s *statements) add(code ...jen.Code) { s.code = append(s.done(), code...) }

func (s *statements) done() []jen.Code {
	if s.raw != "" {
		s.code, s.raw = append(s.code, enc("Raw", jen.Op(`"`+s.raw+`"`))), ""
	}
	return s.code
}

func (s *statements) key(key string) { s.raw += escapedCBOR(plan.TextValue(key)) }

// fixed writes t's one value. A long number goes through the encoder, whose profile may refuse it.
func (s *statements) fixed(t *plan.Type) {
	const longest = 5
	if t.Value.Kind() == wire.KindNumber && len(t.Value.AppendCBOR(nil)) > longest {
		s.add(enc(scalarMethods[t.Scalar()], literal(t.Value)))
	} else {
		s.raw += escapedCBOR(t.Value)
	}
}

// encodeFields writes a struct's or tuple's fields, and returns the terms of their number.
func (f *function) encodeFields(out *statements, v operand, t *plan.Type) []jen.Code {
	var (
		required int
		present  []jen.Code
	)
	for _, field := range t.Fields {
		if field.Forbidden {
			continue
		}
		target, value := out, v.dot(field.Name)
		if field.Required {
			required++
		} else {
			target, value = new(statements), value.dot("Value")
		}
		if t.Form == plan.Struct {
			target.key(field.Key)
		}
		if field.Fixed {
			target.fixed(field.Ref.Type)
		} else {
			target.add(f.encode(value, field.Ref)...)
		}
		if !field.Required {
			present = append(present, v().Dot(field.Name).Dot("Present"))
			out.add(jen.If(v().Dot(field.Name).Dot("Present")).Block(target.done()...))
		}
	}
	var terms []jen.Code
	if required > 0 {
		terms = append(terms, jen.Lit(required))
	}
	if present != nil {
		terms = append(terms, jen.Qual(implPath, "Count").Call(wrapped(present)...))
	}
	return terms
}

func sum(terms []jen.Code) *jen.Statement {
	if terms == nil {
		return jen.Lit(0)
	}
	return jen.Custom(jen.Options{Separator: "+"}, terms...)
}

// container wraps body in the opening and closing of an object or array. A declared
// type's function returns early instead of nesting.
func container(t *plan.Type, open jen.Code, body []jen.Code) []jen.Code {
	if body = append(body, enc("End")); t.Name == "" {
		return []jen.Code{jen.If(open).Block(body...)}
	}
	return append([]jen.Code{jen.If(jen.Op("!").Add(open)).Block(jen.Return())}, body...)
}

func (f *function) encodeArray(v operand, t *plan.Type) []jen.Code {
	var out statements
	terms, code, elements := f.encodeFields(&out, v, t), tupleGaps(v, t), v
	if t.Form == plan.Tuple {
		elements = v.dot("Rest")
	}
	if t.Elem.Type != nil {
		i := f.fresh("i")
		terms = append(terms, jen.Len(elements()))
		loop := jen.For(i().Op(":=").Range().Add(elements()))
		if t.Elem.Type.Form == plan.Null {
			loop = jen.For(jen.Range().Add(elements()))
		}
		out.add(loop.Block(f.encode(elements.index(i), t.Elem)...))
	}
	length := func() *jen.Statement { return sum(terms) }
	if !t.SureLength {
		code = append(code, f.tests(length, t, enc)...)
	}
	return append(code, container(t, enc("Array", length()), out.done())...)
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

func (f *function) encodeObject(v operand, t *plan.Type) []jen.Code {
	var out statements
	terms := f.encodeFields(&out, v, t)
	for i, g := range t.Groups {
		if g.Forbidden {
			continue
		}
		m, key := groupOf(v, t, g), f.fresh("key")
		terms = append(terms, jen.Len(m()))
		body := append(f.strayKeys(key, t, i), enc("Text", key()))
		value := f.fresh("value")
		if g.Ref.Type.Form != plan.Null {
			body = append(body, value().Op(":=").Add(m()).Index(key()))
		}
		out.add(jen.For(jen.List(jen.Id("_"), key()).Op(":=").Range().Qual(implPath, "Keys").Call(m())).
			Block(append(body, f.encode(value, g.Ref)...)...))
	}
	return container(t, enc("Object", sum(terms)), out.done())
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
