package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/runtime/wire"
)

func (e *emitter) encodeFunc(t *plan.Type) jen.Code {
	param := jen.Id(t.Name)
	if t.Form.IsStruct() {
		param = jen.Op("*").Id(t.Name)
	}
	return jen.Func().Id("append"+t.Name).Params(jen.Id("e").Op("*").Qual(implPath, "Encoder"), jen.Id("b").Index().Byte(), jen.Id("v").Add(param)).
		Index().Byte().Block(append(e.function().encodeBody(local("v"), t), jen.Return(jen.Id("b")))...)
}

// grow keeps the buffer that call returns.
func grow(call jen.Code) jen.Code { return jen.Id("b").Op("=").Add(call) }

// appendWith calls a function that takes the encoder, the buffer and v.
func (f *function) appendWith(function *jen.Statement, v jen.Code) jen.Code {
	return grow(function.Call(f.encoder(), jen.Id("b"), v))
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
		return []jen.Code{jen.If(v().Dot("Valid")).Block(f.encode(v.dot("Value"), r)...).Else().Block(grow(enc("Null")))}
	case r.Pointer:
		return []jen.Code{f.encodePointer(v, t)}
	case t.Name == "":
		return f.encodeBody(v, t)
	case t.Form.IsStruct():
		return []jen.Code{f.appendWith(jen.Id("append"+t.Name), v.address())}
	}
	return []jen.Code{f.appendWith(jen.Id("append"+t.Name), v())}
}

func (f *function) encodePointer(v operand, t *plan.Type) jen.Code {
	arg := v()
	if !t.Form.IsStruct() {
		arg = jen.Op("*").Add(arg)
	}
	return jen.If(jen.Qual(implPath, "NotNil").Call(f.encoder(), jen.Id("b"), v())).Block(f.appendWith(jen.Id("append"+t.Name), arg))
}

func (f *function) encodeBody(v operand, t *plan.Type) []jen.Code {
	return f.checked(t, jen.Len(jen.Id("b")), enc, func() []jen.Code {
		switch t.Form {
		case plan.Opaque:
			return []jen.Code{f.appendWith(jen.Qual(implPath, "AppendValue"), v())}
		case plan.Box:
			return []jen.Code{f.appendWith(jen.Qual(implPath, "AppendValue"), v().Dot("Value"))}
		case plan.Null, plan.Unit:
			var out statements
			out.fixed(t)
			return out.done()
		case plan.Slice, plan.Tuple, plan.Map, plan.Struct:
			return f.encodeContainer(v, t)
		case plan.Union:
			return f.encodeUnion(t)
		}
		return append(f.tests(v, t, enc), grow(enc(scalarMethods[t.Form], plain(v, t))))
	})
}

func (f *function) encodeUnion(t *plan.Type) []jen.Code {
	var cases []jen.Code
	for _, leaf := range t.Leaves {
		cases = append(cases, jen.Case(jen.Op("*").Id(leaf.Name)).Block(f.encodeVariant(local("v"), t, leaf)))
	}
	cases = append(cases, jen.Default().Block(enc("Reject", jen.Lit("is nil, or no variant of "+t.Name))))
	return []jen.Code{jen.Switch(jen.Id("v").Op(":=").Id("v").Assert(jen.Type())).Block(cases...)}
}

func (f *function) encodeVariant(v operand, union, leaf *plan.Type) jen.Code {
	if union.AbsentTags[leaf] == nil {
		return f.encodePointer(v, leaf)
	}
	start := f.fresh("start")
	code := []jen.Code{start().Op(":=").Len(jen.Id("b")), f.appendWith(jen.Id("append"+leaf.Name), v())}
	return jen.If(jen.Qual(implPath, "NotNil").Call(f.encoder(), jen.Id("b"), v())).Block(append(code, f.writeAbsentTags(v, start, union, leaf)...)...)
}

// statements joins keys and constants that follow each other into few appends.
type statements struct {
	code []jen.Code
	raw  string // the inside of a literal
	size int
}

// inlineCopy is the most bytes that the compiler appends without a call.
const inlineCopy = 16

func (s *statements) add(code ...jen.Code) { s.code = append(s.done(), code...) }

func (s *statements) done() []jen.Code {
	if s.raw != "" {
		s.code = append(s.code, grow(jen.Append(jen.Id("b"), jen.Op(`"`+s.raw+`"`).Op("..."))))
		s.raw, s.size = "", 0
	}
	return s.code
}

func (s *statements) constant(v wire.Value) {
	size := len(v.AppendCBOR(nil))
	if s.size+size > inlineCopy {
		s.done()
	}
	s.raw, s.size = s.raw+escapedCBOR(v), s.size+size
}

// fixed writes t's one value. A long number goes through the encoder, whose profile may refuse it.
func (s *statements) fixed(t *plan.Type) {
	const longest = 5
	if t.Value.Kind() == wire.KindNumber && len(t.Value.AppendCBOR(nil)) > longest {
		s.add(grow(enc(scalarMethods[t.Scalar()], literal(t.Value))))
	} else {
		s.constant(t.Value)
	}
}
