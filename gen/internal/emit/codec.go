package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/runtime/wire"
)

// codec is d's codec and, where d defines a type, the functions behind it.
func (e *emitter) codec(d *plan.Decl) section {
	var s section
	if d.Codec != "" {
		s = section{decls: []jen.Code{e.codecVar(d)}, lines: 14}
	}
	if !codecServes(d) && (d.Predicate != "" || (d.Role == plan.Defines && d.Ref.Type.HasMarshalers())) {
		s.decls = append(s.decls, jen.Var().Id("partsOf"+d.Name).Op("=").Add(e.parts(plan.Ref{Type: d.Ref.Type})))
	}
	if d.Role != plan.Defines {
		return s
	}
	t := d.Ref.Type
	if t.HasMarshalers() {
		s.decls = append(s.decls, marshalers(t.Name, partsOf(d), func() *jen.Statement { return jen.Id(t.Name) }, local("v").address, local("v"))...)
	}
	if t.Form == plan.Struct {
		s.decls = append(s.decls, keyTable(t))
	}
	s.decls = append(s.decls, e.function(inCBOR).decodeFunc(t), e.function(inCBOR).encodeFunc(t))
	if !t.ConvertsJSON {
		s.decls = append(s.decls, e.function(inJSON).decodeFunc(t), e.function(inJSON).encodeFunc(t))
	}
	s.lines += 100 + 17*len(t.Fields) + 20*len(t.Leaves) + 4*len(d.Constants)
	return s
}

// codecVar declares a codec as a literal, which the linker drops where nothing uses it.
func (e *emitter) codecVar(d *plan.Decl) jen.Code {
	return comment(d.Codec+" encodes, decodes and checks "+d.Name+".").Var().Id(d.Codec).Op("=").Op("&").Qual(wirePath, "Codec").Types(goType(d.Ref)).
		Values(jen.Id("Impl").Op(":").Add(e.parts(d.Ref)))
}

// parts is the functions that take r as a whole message.
func (e *emitter) parts(r plan.Ref) jen.Code {
	parts := composite{
		jen.Id("Limits").Op(":").Add(e.limits()),
		jen.Id("Decode").Op(":").Add(e.function(inCBOR).rootDecoder(r)),
		jen.Id("Append").Op(":").Add(e.function(inCBOR).rootEncoder(r)),
	}
	if !r.Type.ConvertsJSON {
		parts = append(parts,
			jen.Id("DecodeJSON").Op(":").Add(e.function(inJSON).rootDecoder(r)),
			jen.Id("AppendJSON").Op(":").Add(e.function(inJSON).rootEncoder(r)))
	}
	return jen.Qual(implPath, "Parts").Types(goType(r)).Add(parts.code())
}

func (e *emitter) limits() jen.Code {
	name := "DefaultLimits"
	if e.Pi {
		name = "PiLimits"
	}
	if e.plan.Tolerant {
		name = "Tolerant" + name
	}
	return jen.Op("&").Qual(implPath, name)
}

// fillsInPlace reports whether the functions of r's type take a pointer to an r.
func fillsInPlace(r plan.Ref) bool {
	return r.Type.Name != "" && r.Type.Form.IsStruct() && r == plan.Ref{Type: r.Type}
}

// pointee is what the parameter v points to, and whether code can take it as it stands. Code for a
// container would have to put it in brackets.
func pointee(r plan.Ref) (_ operand, plain bool) {
	if r.Nullable {
		return local("v"), true
	}
	t := r.Type
	return func() *jen.Statement { return jen.Op("*").Id("v") }, r.Pointer || t.Form == plan.Opaque || t.Form.IsScalar() || t.Name != ""
}

// rootDecoder is a function that reads an r into what its parameter points to.
func (f *function) rootDecoder(r plan.Ref) jen.Code {
	if fillsInPlace(r) {
		return f.decoderName(r.Type)
	}
	head := jen.Func().Params(f.decoderParam(), jen.Id("v").Op("*").Add(goType(r)))
	if v, plain := pointee(r); plain {
		return head.Block(f.decode(v, r)...)
	}
	decoded := f.fresh("decoded")
	return head.Block(append(f.decodeNew(decoded, r), jen.Op("*").Id("v").Op("=").Add(decoded()))...)
}

// rootEncoder is a function that writes the r that its parameter points to.
func (f *function) rootEncoder(r plan.Ref) jen.Code {
	if fillsInPlace(r) {
		return f.encoderName(r.Type)
	}
	var code []jen.Code
	v, plain := pointee(r)
	if t := r.Type; t.Name != "" && r == (plan.Ref{Type: t}) && !f.isJSON() {
		return f.encoderHead(jen.Func(), jen.Op("*").Id(t.Name)).Block(jen.Return(f.encoderName(t).Call(jen.Id("e"), jen.Id("b"), v())))
	}
	if !plain && r.Type.Form != plan.Null {
		value := f.fresh("value")
		code, v = []jen.Code{value().Op(":=").Add(v())}, value
	}
	return f.encoderFunc(jen.Func(), jen.Op("*").Add(goType(r)), append(code, f.encode(jen.Id("before"), v, r)...))
}

// codecServes reports whether d has a codec that takes its type as it is, without null.
func codecServes(d *plan.Decl) bool { return d.Codec != "" && d.Ref == plan.Ref{Type: d.Ref.Type} }

// partsOf points to the functions for d's type. The runtime trusts that they are for the value beside them.
func partsOf(d *plan.Decl) operand {
	if codecServes(d) {
		return partsOfCodec(d)
	}
	return local("partsOf" + d.Name).address
}

func partsOfCodec(d *plan.Decl) operand { return local(d.Codec).dot("Impl").address }

// marshalers is the methods that marshal what source points to, and unmarshal into target, both of type held.
func marshalers(typeName string, parts, held, source, target operand) []jen.Code {
	var methods []jen.Code
	for _, f := range marshalerFormats {
		methods = append(methods,
			marshalMethod(f, typeName).Block(jen.Return(jen.Qual(implPath, "Marshal"+f[0]).Call(parts(), source()))),
			unmarshalMethod(f, typeName).Block(jen.Return(jen.Qual(implPath, "Unmarshal"+f[0]).Call(parts(), target(), jen.New(held()), jen.Id("data")))))
	}
	return methods
}

// keyTable declares the keys of a struct, which the runtime reads it by.
func keyTable(t *plan.Type) jen.Code {
	var names, required, constants []jen.Code
	for _, field := range t.Fields {
		if names = append(names, jen.Lit(field.Key)); field.Required {
			required = append(required, jen.Lit(field.Key))
		}
		if constants = append(constants, jen.Lit("")); inTable(field) {
			constants[len(constants)-1] = message(field.Ref.Type.Value.String())
		}
	}
	var c composite
	list := func(name string, texts []jen.Code) {
		if texts != nil {
			c = append(c, jen.Id(name).Op(":").Index().String().Values(wrapped(texts)...))
		}
	}
	list("Names", names)
	list("Required", required)
	if slices.ContainsFunc(t.Fields, inTable) {
		list("Constants", constants)
	}
	if toleratesKeys(t) {
		c = append(c, jen.Id("Tolerant").Op(":").True())
	} else if t.Groups != nil {
		c = append(c, jen.Id("Open").Op(":").True())
	}
	return jen.Var().Id("keysOf"+t.Name).Op("=").Qual(implPath, "KeyTable").Add(c.code())
}

func keysOf(t *plan.Type) jen.Code { return jen.Op("&").Id("keysOf" + t.Name) }

// inTable reports whether a struct's table holds the one value of field, so that decoders need no code for it.
func inTable(field *plan.Field) bool {
	return field.Fixed && field.Ref.Type.Value.Kind() != wire.KindNumber
}
