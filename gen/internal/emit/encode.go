package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

// In JSON each value is written with the text that comes before it, such as its key. The
// functions here pass that along as before, which has no use in CBOR.

func (f *function) encodeFunc(t *plan.Type) jen.Code {
	param := jen.Id(t.Name)
	if t.Form.IsStruct() {
		param = jen.Op("*").Id(t.Name)
	}
	return f.encoderFunc(jen.Func().Add(f.encoderName(t)), param, f.body(func() []jen.Code { return f.encodeBody(jen.Id("before"), local("v"), t) }))
}

// encoderFunc completes a function that writes v, which is of type param.
func (f *function) encoderFunc(s *jen.Statement, param jen.Code, body []jen.Code) jen.Code {
	if !f.isJSON() {
		body = append(body, jen.Return(jen.Id("b")))
	}
	return f.encoderHead(s, param).Block(body...)
}

func (f *function) encoderHead(s *jen.Statement, param jen.Code) *jen.Statement {
	v := jen.Id("v").Add(param)
	if f.isJSON() {
		return s.Params(jen.Id("w").Op("*").Qual(implPath, "JSONWriter"), jen.Id("before").String(), v)
	}
	return s.Params(jen.Id("e").Op("*").Qual(implPath, "Encoder"), jen.Id("b").Index().Byte(), v).Index().Byte()
}

// grow keeps the buffer that call returns.
func grow(call jen.Code) jen.Code { return jen.Id("b").Op("=").Add(call) }

// write calls a method of the encoder that writes a value.
func (f *function) write(method string, before jen.Code, args ...jen.Code) jen.Code {
	if f.isJSON() {
		return f.call(encoder, method, append([]jen.Code{before}, args...)...)
	}
	return grow(enc(method, args...))
}

// writeWith calls a function that writes v.
func (f *function) writeWith(function *jen.Statement, before, v jen.Code) jen.Code {
	if f.isJSON() {
		return function.Call(jen.Id("w"), before, v)
	}
	return grow(function.Call(jen.Id("e"), jen.Id("b"), v))
}

func (f *function) encode(before jen.Code, v operand, r plan.Ref) []jen.Code {
	t := r.Type
	switch {
	case r.Nullable:
		r.Nullable = false
		return []jen.Code{jen.If(v().Dot("Valid")).Block(f.encode(before, v.dot("Value"), r)...).Else().Block(f.write("Null", before))}
	case r.Pointer:
		return []jen.Code{f.encodePointer(before, v, t)}
	case t.Name == "":
		return f.encodeBody(before, v, t)
	case t.Form.IsStruct():
		return []jen.Code{f.writeWith(f.encoderName(t), before, v.address())}
	}
	return []jen.Code{f.writeWith(f.encoderName(t), before, v())}
}

func (f *function) encodePointer(before jen.Code, v operand, t *plan.Type) jen.Code {
	arg := v()
	if !t.Form.IsStruct() {
		arg = jen.Op("*").Add(arg)
	}
	return f.unlessNil(v, f.writeWith(f.encoderName(t), before, arg))
}

func (f *function) unlessNil(v operand, code ...jen.Code) jen.Code {
	return jen.If(v().Op("!=").Nil()).Block(code...).Else().Block(f.refuse(encoder, "Reject", jen.Lit("is a nil pointer")))
}

// encodeByCBOR writes a value of JSON with the code for CBOR. Where t is declared, f is its function.
func (f *function) encodeByCBOR(before jen.Code, v operand, t *plan.Type) []jen.Code {
	begin, cbor := jen.List(jen.Id("e"), jen.Id("b")).Op(":=").Add(f.call(encoder, "BeginCBOR", before)), f.asCBOR()
	if t.Name != "" {
		return []jen.Code{begin, f.call(encoder, "EndCBOR", cbor.encoderName(t).Call(jen.Id("e"), jen.Id("b"), v()))}
	}
	return []jen.Code{jen.Block(slices.Concat([]jen.Code{begin}, cbor.encodeBody(nil, v, t), []jen.Code{f.call(encoder, "EndCBOR", jen.Id("b"))})...)}
}

func (f *function) encodeBody(before jen.Code, v operand, t *plan.Type) []jen.Code {
	if f.isJSON() && needsCBOR(t) {
		return f.encodeByCBOR(before, v, t)
	}
	return f.checked(t, encoder, func() []jen.Code {
		switch t.Form {
		case plan.Opaque:
			return []jen.Code{f.writeValue(before, v())}
		case plan.Box:
			return f.encode(before, v.dot("Value"), t.Boxed())
		case plan.Bound:
			return f.encodeBound(before, v, t)
		case plan.Null, plan.Unit:
			return f.encodeFixed(before, t)
		case plan.Slice, plan.Tuple, plan.Map, plan.Struct:
			return f.encodeContainer(before, v, t)
		case plan.Union:
			return f.encodeUnion(before, t)
		}
		return append(f.tests(v, t, encoder), f.write(scalarMethods[t.Form], before, plain(v, t)))
	})
}

func (f *function) writeValue(before, v jen.Code) jen.Code {
	return f.writeWith(jen.Qual(implPath, [...]string{"AppendValue", "WriteJSONValue"}[f.format]), before, v)
}

func (f *function) encodeFixed(before jen.Code, t *plan.Type) []jen.Code {
	switch {
	case isLongNumber(t.Value):
		return []jen.Code{f.write(scalarMethods[t.Scalar()], before, literal(t.Value))}
	case f.isJSON():
		return []jen.Code{f.write("Const", before, message(t.Value.String()))}
	}
	out := f.statements()
	out.constant(t.Value)
	return out.done()
}

func (f *function) encodeUnion(before jen.Code, t *plan.Type) []jen.Code {
	var cases []jen.Code
	for _, leaf := range t.Leaves {
		cases = append(cases, jen.Case(held(leaf)).Block(f.encodeVariant(before, local("v"), t, leaf)))
		if leaf.ByValue { // a pointer to it has its methods too
			cases = append(cases, jen.Case(jen.Op("*").Id(leaf.Name)).Block(f.encodePointer(before, local("v"), leaf)))
		}
	}
	cases = append(cases, jen.Default().Block(f.refuse(encoder, "Reject", jen.Lit("is nil, or no variant of "+t.Name))))
	return []jen.Code{jen.Switch(jen.Id("v").Op(":=").Id("v").Assert(jen.Type())).Block(cases...)}
}

// encodeVariant writes v, a leaf of union. Only the code for CBOR adds a tag that v leaves out.
func (f *function) encodeVariant(before jen.Code, v operand, union, leaf *plan.Type) jen.Code {
	tags := union.AbsentTags[leaf]
	switch {
	case leaf.Form == plan.Unknown:
		return f.encodeUnknown(v, union)
	case leaf.ByValue:
		return f.encode(before, v, plan.Ref{Type: leaf})[0]
	case tags == nil:
		return f.encodePointer(before, v, leaf)
	}
	write := f.writeWith(f.encoderName(leaf), before, v())
	if f.isJSON() {
		complete := v().Op("!=").Nil()
		for _, tag := range tags {
			complete.Op("&&").Add(v()).Dot(tag.Field.Name).Dot("Present")
		}
		return jen.If(complete).Block(write).Else().Block(f.encodeByCBOR(before, v, union)...)
	}
	start := f.fresh("start")
	return f.unlessNil(v, append([]jen.Code{start().Op(":=").Len(jen.Id("b")), write}, f.writeAbsentTags(v, start, union, leaf)...)...)
}
