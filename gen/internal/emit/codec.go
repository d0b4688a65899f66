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
	if d.Role != plan.Defines {
		return s
	}
	t := d.Ref.Type
	if t.HasMarshalers() {
		r := plan.Ref{Type: t}
		s.decls = append(s.decls, e.marshalers(d)...)
		s.decls = append(s.decls, jen.Func().Id("rootDecode"+t.Name).Add(e.rootDecoder(r)), jen.Func().Id("rootAppend"+t.Name).Add(e.rootEncoder(r)))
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
	parts := composite{
		jen.Id("Limits").Op(":").Add(e.limits()),
		jen.Id("Decode").Op(":").Add(e.decoderOf(d.Ref)),
		jen.Id("Encode").Op(":").Add(e.encoderOf(d.Ref)),
	}
	return comment(d.Codec+" encodes, decodes and checks "+d.Name+".").Var().Id(d.Codec).Op("=").Op("&").Qual(wirePath, "Codec").Types(goType(d.Ref)).
		Values(jen.Id("Impl").Op(":").Qual(implPath, "Parts").Types(goType(d.Ref)).Add(parts.code()))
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

// hasRoots reports whether the functions that take r as a whole message are declared, as marshalers need them.
func hasRoots(r plan.Ref) bool { return r.Type.HasMarshalers() && r == plan.Ref{Type: r.Type} }

// decoderOf is a function that reads r as a whole message.
func (e *emitter) decoderOf(r plan.Ref) jen.Code {
	if hasRoots(r) {
		return jen.Id("rootDecode" + r.Type.Name)
	}
	return jen.Func().Add(e.rootDecoder(r))
}

// encoderOf is a function that writes r as a whole message.
func (e *emitter) encoderOf(r plan.Ref) jen.Code {
	if hasRoots(r) {
		return jen.Id("rootAppend" + r.Type.Name)
	}
	return jen.Func().Add(e.rootEncoder(r))
}

// rootDecoder and rootEncoder are a function's signature and body. They take and return the
// value itself, since a pointer that is passed through a codec would move it to the heap.
func (e *emitter) rootDecoder(r plan.Ref) jen.Code {
	code := e.function(inCBOR).decode(local("v"), r)
	if !r.Type.ConvertsJSON {
		direct := e.function(inJSON).decode(local("v"), r)
		code = []jen.Code{jen.If(jen.Id("r").Op(":=").Add(dec("JSON")), jen.Id("r").Op("!=").Nil()).Block(direct...).Else().Block(code...)}
	}
	return jen.Params(decoderParam()).Params(jen.Id("v").Add(goType(r))).Block(append(code, jen.Return(jen.Id("v")))...)
}

func (e *emitter) rootEncoder(r plan.Ref) jen.Code {
	var code []jen.Code
	if !r.Type.ConvertsJSON {
		direct := append(e.function(inJSON).encode(jen.Lit(""), local("v"), r), jen.Return(jen.Nil(), jen.Nil()))
		code = append(code, jen.If(jen.Id("w").Op(":=").Id("out").Dot("JSON").Call(), jen.Id("w").Op("!=").Nil()).Block(direct...))
	}
	f := e.function(inCBOR)
	f.encoderByValue = true
	code = append(code, jen.Var().Id("e").Qual(implPath, "Encoder"), jen.Id("b").Op(":=").Id("e").Dot("Start").Call(jen.Id("out")))
	code = append(code, f.encode(nil, local("v"), r)...)
	return jen.Params(jen.Id("out").Qual(implPath, "Output"), jen.Id("v").Add(goType(r))).Params(jen.Index().Byte(), jen.Op("*").Qual(implPath, "Fault")).
		Block(append(code, jen.Return(jen.Id("b"), enc("Fault")))...)
}

// codecMarshalers is the methods that marshal value, and unmarshal into target, by a codec.
func codecMarshalers(typeName, codec string, value, target operand) []jen.Code {
	var methods []jen.Code
	for _, f := range marshalerFormats {
		methods = append(methods,
			marshalMethod(f, typeName).Block(jen.Return(jen.Id(codec).Dot("Append"+f[0]).Call(jen.Nil(), value()))),
			unmarshalMethod(f, typeName).Block(
				jen.List(jen.Id("decoded"), jen.Err()).Op(":=").Id(codec).Dot("Decode"+f[0]).Call(jen.Id("data")),
				jen.If(jen.Err().Op("==").Nil()).Block(target().Op("=").Id("decoded")),
				jen.Return(jen.Err()),
			))
	}
	return methods
}

// marshalers call the type's codec, or without one spell out their passes. A generic
// helper would be two more functions to compile for each.
func (e *emitter) marshalers(d *plan.Decl) []jen.Code {
	t := d.Ref.Type
	if d.Codec != "" && hasRoots(d.Ref) {
		return codecMarshalers(t.Name, d.Codec, local("v"), func() *jen.Statement { return jen.Op("*").Id("v") })
	}
	var methods []jen.Code
	r, m, u := plan.Ref{Type: t}, local("m"), local("u")
	for _, f := range marshalerFormats {
		route := f[0]
		if route == "JSON" && t.ConvertsJSON {
			route = "ConvertedJSON"
		}
		methods = append(methods,
			marshalMethod(f, t.Name).Block(
				m().Op(":=").Qual(implPath, "Marshal").Call(jen.Qual(implPath, route), e.limits()),
				jen.For(m().Dot("Again").Call(jen.Add(e.encoderOf(r)).Call(m().Dot("Output"), jen.Id("v")))).Block(),
				jen.Return(jen.Qual(implPath, "Marshaled").Call(m.address())),
			),
			unmarshalMethod(f, t.Name).Block(
				u().Op(":=").Qual(implPath, "Unmarshal").Call(jen.Qual(implPath, route), e.limits(), jen.Id("data")),
				jen.For(u().Dot("Decoder").Op("!=").Nil()).Block(
					jen.If(jen.Id("decoded").Op(":=").Add(e.decoderOf(r)).Call(u().Dot("Decoder")), u().Dot("Finish").Call()).
						Block(jen.Op("*").Id("v").Op("=").Id("decoded")),
				),
				jen.Return(u().Dot("Err")),
			),
		)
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
