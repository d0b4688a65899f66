package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

// decodeFunc fills a struct in place, and returns any other type.
func (f *function) decodeFunc(t *plan.Type) jen.Code {
	param := f.decoderParam()
	s, body := jen.Func().Add(f.decoderName(t)), f.body(func() []jen.Code { return f.decodeBody(local("v"), t) })
	if t.Form.IsStruct() {
		return s.Params(param, jen.Id("v").Op("*").Id(t.Name)).Block(body...)
	}
	return s.Params(param).Params(jen.Id("v").Id(t.Name)).Block(append(body, jen.Return(jen.Id("v")))...)
}

// decode reads the next item into v, which holds its zero value.
func (f *function) decode(v operand, r plan.Ref) []jen.Code {
	t := r.Type
	switch {
	case r.Nullable:
		r.Nullable = false
		return []jen.Code{jen.If(jen.Op("!").Add(f.read("Null"))).Block(append([]jen.Code{v().Dot("Valid").Op("=").True()}, f.decode(v.dot("Value"), r)...)...)}
	case r.Pointer:
		return []jen.Code{v().Op("=").Add(f.decodePointer(t))}
	case t.Name == "":
		return f.decodeBody(v, t)
	case t.Form.IsStruct():
		return []jen.Code{f.decoderName(t).Call(f.receiver(decoder), v.address())}
	}
	return []jen.Code{v().Op("=").Add(f.decoderName(t)).Call(f.receiver(decoder))}
}

// memory is the Decoder that values are allocated by.
func (f *function) memory() jen.Code {
	if f.isJSON() {
		return local("r").dot("Decoder").address()
	}
	return jen.Id("d")
}

// allocated tells the decoder of an allocation that the code makes itself. size names a constant of package impl.
func (f *function) allocated(size string) jen.Code {
	return jen.Qual(implPath, "Allocated").Call(f.memory(), jen.Qual(implPath, size))
}

// decodePointer is a pointer to the next item, a struct.
func (f *function) decodePointer(t *plan.Type) jen.Code {
	return jen.Qual(implPath, [...]string{"Pointer", "ReadPointer"}[f.format]).Call(f.receiver(decoder), f.decoderName(t))
}

// decodeByCBOR reads a value of JSON with the code for CBOR. Where t is declared, f is its function.
func (f *function) decodeByCBOR(v operand, t *plan.Type) []jen.Code {
	begin, end, cbor := f.read("BeginCBOR"), f.read("EndCBOR"), f.asCBOR()
	switch {
	case t.Name == "":
		return []jen.Code{jen.Block(slices.Concat([]jen.Code{jen.Id("d").Op(":=").Add(begin)}, cbor.decodeBody(v, t), []jen.Code{end})...)}
	case t.Form.IsStruct():
		return []jen.Code{cbor.decoderName(t).Call(begin, v()), end}
	}
	return []jen.Code{v().Op("=").Add(cbor.decoderName(t)).Call(begin), end}
}

// needsCBOR reports whether a value of t in JSON goes by way of CBOR, for a check or a trial of its own.
func needsCBOR(t *plan.Type) bool {
	return t.Check != nil || slices.ContainsFunc(t.Fields, isConditional)
}

func isConditional(field *plan.Field) bool { return field.Conditional }

func (f *function) decodeBody(v operand, t *plan.Type) []jen.Code {
	if f.isJSON() && needsCBOR(t) {
		return f.decodeByCBOR(v, t)
	}
	return f.checked(t, decoder, func() []jen.Code {
		switch t.Form {
		case plan.Opaque:
			return []jen.Code{v().Op("=").Add(f.readValue())}
		case plan.Box:
			return f.decode(v.dot("Value"), t.Boxed())
		case plan.Bound:
			return f.decodeBound(v, t)
		case plan.Null, plan.Unit:
			return []jen.Code{f.decodeFixed(t)}
		case plan.Slice, plan.Tuple:
			return f.decodeArray(v, t)
		case plan.Struct:
			return f.decodeStruct(v, t)
		case plan.Map:
			return f.decodeMap(v, t)
		case plan.Union:
			return f.dispatch(t, t.Dispatch)
		}
		if t.ByConstant {
			return []jen.Code{f.decodeEnum(v, t)}
		}
		if t.Sized != "" {
			return f.decodeSized(v, t)
		}
		read := f.read(scalarMethods[t.Form])
		if goName(t) != "" {
			read = jen.Id(goName(t)).Call(read)
		}
		return append([]jen.Code{v().Op("=").Add(read)}, f.tests(v, t, decoder)...)
	})
}

func (f *function) readValue() jen.Code {
	return jen.Qual(implPath, [...]string{"ReadValue", "ReadJSONValue"}[f.format]).Call(f.receiver(decoder))
}

// decodeEnum sets v to a constant, which spares a copy of the text.
func (f *function) decodeEnum(v operand, t *plan.Type) jen.Code {
	subject, otherwise := f.read("Key"), []jen.Code{f.unlisted(decoder, v, t, t.Tests[0])}
	if t.Tests[0].Tolerated && !f.isJSON() {
		subject = jen.Id("key").Op(":=").Add(subject).Op(";").Id("key")
		otherwise = append(otherwise, v().Op("=").Id(t.Name).Call(dec("Keep", jen.Id("key"))))
	}
	return jen.Switch(subject).BlockFunc(func(g *jen.Group) {
		for _, c := range f.definers[t].Constants {
			g.Case(literal(c.Value)).Block(v().Op("=").Id(c.Name))
		}
		g.Default().Block(otherwise...)
	})
}

// decodeFixed reads an item that can have only one value.
func (f *function) decodeFixed(t *plan.Type) jen.Code {
	if t.Form == plan.Null {
		return jen.If(jen.Op("!").Add(f.read("Null"))).Block(f.refuse(decoder, "Expect", jen.Qual(implPath, "Null")))
	}
	method := scalarMethods[t.Scalar()]
	if t.Scalar() == plan.String {
		method = "Key"
	}
	return jen.If(differs(f.read(method), t.Value)).Block(f.unlisted(decoder, nil, t, t.Tests[0]))
}

// decodeField reads a field of v, which is of type t.
func (f *function) decodeField(v operand, t *plan.Type, field *plan.Field) []jen.Code {
	target := v.dot(field.Name)
	switch {
	case field.Fixed:
		return []jen.Code{f.decodeFixed(field.Ref.Type)}
	case field.Forbidden:
		return []jen.Code{f.refuse(decoder, "Reject", jen.Lit("key is not allowed"))}
	case field.DropInvalid && !f.isJSON():
		return f.dropping(f.decodeHeld(target, field), target().Op("=").Add(zeroValue(field)))
	case !field.Conditional:
		return f.decodeHeld(target, field)
	}
	return []jen.Code{either(f.fresh("trial"), t.Name+"."+field.Name, f.decodeHeld(target, field), []jen.Code{
		target().Op("=").Add(zeroValue(field)),
		jen.Qual(implPath, "Put").Call(f.memory(), v.dot(t.Groups[0].Name).address(), jen.Lit(field.Key), f.readValue()),
	})}
}

// decodeHeld reads the value of a key into v, its field.
func (f *function) decodeHeld(v operand, field *plan.Field) []jen.Code {
	r := field.Ref
	if field.Required {
		return f.decode(v, r)
	}
	r.Nullable = r.Nullable && !field.Flat
	code := append([]jen.Code{v().Dot("Present").Op("=").True()}, f.decode(v.dot("Value"), r)...)
	if field.Flat {
		return []jen.Code{jen.If(f.read("Null")).Block(v().Dot("Null").Op("=").True()).Else().Block(code...)}
	}
	return code
}

// decodeNew declares v and reads the next item into it.
func (f *function) decodeNew(v operand, r plan.Ref) []jen.Code {
	switch t := r.Type; {
	case f.declareAtTop(v, r):
		return append([]jen.Code{v().Op("=").Add(goType(r)).Values()}, f.decode(v, r)...)
	case r.Nullable || t.Form.IsStruct() || t.Form == plan.Null || t.Narrows != nil || (t.Name == "" && (t.Check != nil || t.Sized != "")):
	case t.Name != "":
		return []jen.Code{v().Op(":=").Add(f.decoderName(t)).Call(f.receiver(decoder))}
	case t.Form == plan.Opaque:
		return []jen.Code{v().Op(":=").Add(f.readValue())}
	case t.Form.IsScalar():
		return append([]jen.Code{v().Op(":=").Add(f.read(scalarMethods[t.Form]))}, f.tests(v, t, decoder)...)
	}
	return append([]jen.Code{jen.Var().Add(v()).Add(goType(r))}, f.decode(v, r)...)
}
