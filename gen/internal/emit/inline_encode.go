package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/runtime/wire"
)

// In JSON a scalar is written together with the text before it, such as its key. The functions here
// pass that text along as before, which is always empty in CBOR.

// grow keeps the buffer that call returns.
func grow(call jen.Code) jen.Code { return jen.Id("b").Op("=").Add(call) }

// write calls a method of the writer that appends a scalar.
func (f *function) write(method, before string, args ...jen.Code) jen.Code {
	return grow(jen.Id("w").Dot(method).Call(f.afterBuffer(before, args...)...))
}

func (f *function) afterBuffer(before string, args ...jen.Code) []jen.Code {
	if f.isJSON() {
		return append([]jen.Code{jen.Id("b"), message(before)}, args...)
	}
	return append([]jen.Code{jen.Id("b")}, args...)
}

// statements is an encoder's code, with keys and constants that follow each other joined into few writes.
type statements struct {
	f    *function
	code []jen.Code
	raw  string // what is yet to be written: JSON, or CBOR as the inside of a literal
	size int    // of that CBOR
}

// inlineCopy is the most bytes that the compiler appends without a call.
const inlineCopy = 16

func (f *function) statements(before string) *statements { return &statements{f: f, raw: before} }

func (s *statements) add(code ...jen.Code) *statements {
	s.code = append(s.done(), code...)
	return s
}

func (s *statements) done() []jen.Code {
	text := jen.Op(`"` + s.raw + `"`)
	if s.f.isJSON() {
		text = message(s.raw)
	}
	if s.raw != "" {
		s.code = append(s.code, grow(jen.Append(jen.Id("b"), text.Op("..."))))
	}
	s.raw, s.size = "", 0
	return s.code
}

// before takes the JSON that is yet to be written, for the next value to be written with.
func (s *statements) before() (text string) {
	if s.f.isJSON() {
		text, s.raw = s.raw, ""
	}
	return text
}

// scalar adds v, and in JSON the punctuation after it.
func (s *statements) scalar(v wire.Value, after string) *statements {
	if s.f.isJSON() {
		s.raw += v.String() + after
		return s
	}
	size := len(v.AppendCBOR(nil))
	if s.size+size > inlineCopy {
		s.done()
	}
	s.raw, s.size = s.raw+escapedCBOR(v), s.size+size
	return s
}

// constant adds the one value of t. A long number goes through the writer, whose limits may refuse it.
func (s *statements) constant(t *plan.Type) *statements {
	const longest = 5
	if t.Value.Kind() != wire.KindNumber || len(t.Value.AppendCBOR(nil)) <= longest {
		return s.scalar(t.Value, ",")
	}
	return s.add(grow(s.f.fromImpl("Append", "Value").Call(append([]jen.Code{jen.Id("w")}, s.f.afterBuffer(s.before(), jen.Qual(implPath, "Constant").Call(jen.Lit(string(t.Value.AppendCBOR(nil)))))...)...)))
}

func (f *function) encode(before string, v operand, r plan.Ref) []jen.Code {
	t := r.Type
	switch {
	case r.Nullable:
		r.Nullable = false
		return []jen.Code{jen.If(v.dot("Valid").value()).Block(f.encode(before, v.dot("Value"), r)...).Else().Block(f.write("Null", before))}
	case r.Pointer:
		return []jen.Code{jen.If(v.value().Op("!=").Nil()).Block(f.encode(before, v.pointee(), plan.Ref{Type: t})...).Else().Block(giveUp("w"))}
	case t.Name == "":
		return f.encodeBody(before, v, t)
	case t.Inlined:
		return f.statements(before).add(grow(f.encoderName(t).Call(jen.Id("w"), jen.Id("b"), v.address()))).done()
	}
	return f.statements(before).add(grow(f.fromImpl("Encode", "").Call(jen.Id("w"), jen.Id("b"), address(t.Table()), v.value()))).done()
}

func (f *function) encodeBody(before string, v operand, t *plan.Type) []jen.Code {
	switch t.Form {
	case plan.Opaque:
		return []jen.Code{grow(f.fromImpl("Append", "Value").Call(append([]jen.Code{jen.Id("w")}, f.afterBuffer(before, v.value())...)...))}
	case plan.Null, plan.Unit:
		return f.statements(before).constant(t).done()
	case plan.Slice, plan.Map, plan.Struct:
		return f.encodeContainer(before, v, t)
	case plan.Union:
		return []jen.Code{f.encodeUnion(v, t)}
	}
	if constants := f.constantsOf(t); constants != nil {
		return []jen.Code{jen.Switch(v.value()).BlockFunc(func(g *jen.Group) {
			for _, c := range constants {
				g.Case(jen.Id(c.Name)).Block(f.statements(before).scalar(c.Value, ",").done()...)
			}
			g.Default().Block(giveUp("w"))
		})}
	}
	return append(f.tests(v, t, "w"), f.write(scalarMethods[t.Form], before, plain(v, t)))
}

// encodeUnion gives up for a pointer to a variant that is held by value, and for an unknown variant.
func (f *function) encodeUnion(v operand, t *plan.Type) jen.Code {
	var cases []jen.Code
	for _, leaf := range t.Leaves {
		if leaf.Form != plan.Unknown {
			cases = append(cases, jen.Case(held(leaf)).Block(f.encode("", local("variant"), plan.Ref{Type: leaf, Pointer: !leaf.ByValue})...))
		}
	}
	return jen.Switch(jen.Id("variant").Op(":=").Add(v.primary()).Assert(jen.Type())).Block(append(cases, jen.Default().Block(giveUp("w")))...)
}

// childCount returns how many children t always has, and the terms for those it may have besides.
// For JSON a struct's count need only be an upper bound.
func (f *function) childCount(v operand, t *plan.Type) (always int, terms []jen.Code) {
	for _, field := range t.Fields {
		if field.Always() || f.isJSON() {
			always++
		} else {
			terms = append(terms, jen.Qual(implPath, "One").Call(present(v.dot(field.Name), field)))
		}
	}
	if t.Form != plan.Struct {
		terms = append(terms, jen.Len(v.value()))
	} else if t.Groups != nil {
		terms = append(terms, jen.Len(v.dot(t.Groups[0].Name).value()))
	}
	return always, terms
}

// encodeContainer writes an object or an array.
func (f *function) encodeContainer(before string, v operand, t *plan.Type) []jen.Code {
	const oneByteHeads = 24
	kind, brackets, major := "Object", "{}", 0xa0
	if t.Form == plan.Slice {
		kind, brackets, major = "Array", "[]", 0x80
	}
	always, terms := f.childCount(v, t)
	isFixed := terms == nil && always < oneByteHeads
	if always > 0 || terms == nil {
		terms = append([]jen.Code{jen.Lit(always)}, terms...)
	}
	var (
		count = jen.Custom(jen.Options{Separator: "+"}, wrapped(3, terms)...)
		code  = f.tests(lengthOf(v), t, "w")
		out   = f.statements(before)
		enter = jen.If(jen.Id("w").Dot("Enter").Call(jen.Id("b"), count))
		leave = jen.Code(jen.Id("w").Dot("Leave").Call())
	)
	switch {
	case f.isJSON():
		out.raw, leave = before+brackets[:1], grow(jen.Id("w").Dot("Close").Call(jen.Id("b"), jen.LitRune(rune(brackets[1]))))
	case isFixed: // the head joins the first key
		out.raw, out.size = fmt.Sprintf(`\x%02x`, major|always), 1
	default:
		ok := f.fresh("ok")
		code = append(code, jen.Var().Add(ok.value()).Bool())
		enter = jen.If(jen.List(jen.Id("b"), ok.value()).Op("=").Id("w").Dot(kind).Call(jen.Id("b"), count), ok.value())
	}
	f.encodeChildren(out, v, t)
	return append(code, enter.Block(out.add(leave).done()...))
}

func (f *function) encodeChildren(out *statements, v operand, t *plan.Type) {
	for _, field := range t.Fields {
		f.encodeField(out, v.dot(field.Name), field)
	}
	entries := func(table jen.Code, m operand) {
		out.add(grow(f.fromImpl("Append", "Entries").Call(jen.Id("w"), jen.Id("b"), table, m.value())))
	}
	switch {
	case t.Form == plan.Slice && t.Elem.Type.Form == plan.Null:
		out.add(jen.For(jen.Range().Add(v.value())).Block(f.encode("", v, t.Elem)...))
	case t.Form == plan.Slice:
		i := f.fresh("i")
		out.add(jen.For(i.value().Op(":=").Range().Add(v.value())).Block(f.encode("", v.index(i), t.Elem)...))
	case t.Form == plan.Map && t.Groups[0].TakesAnything():
		entries(jen.Nil(), v)
	case t.Form == plan.Map:
		out.add(f.encodeEntries(v, t.Groups[0].Ref)...)
	case t.Groups == nil:
	case t.Groups[0].Tolerated:
		out.add(jen.If(jen.Len(v.dot(t.Groups[0].Name).value()).Op(">").Lit(0)).Block(giveUp("w")))
	default:
		entries(address(t.Table()), v.dot(t.Groups[0].Name))
	}
}

// encodeEntries writes the entries of the map v in the order of their keys.
func (f *function) encodeEntries(v operand, values plan.Ref) []jen.Code {
	sorted, key, value, method := f.fresh("sorted"), f.fresh("key"), f.fresh("value"), "Text"
	if f.isJSON() {
		method = "Key"
	}
	body := []jen.Code{grow(jen.Id("w").Dot(method).Call(jen.Id("b"), key.value()))}
	if usesValue(values) && values.Type.Form != plan.Unit || values.Type.Name != "" {
		body = append(body, value.value().Op(":=").Add(v.index(key).value()))
	}
	return []jen.Code{
		sorted.value().Op(":=").Qual(implPath, "SortedKeys").Call(v.value()),
		jen.For(jen.List(jen.Id("_"), key.value()).Op(":=").Range().Add(sorted.dot("Keys").value())).Block(append(body, f.encode("", value, values)...)...),
		sorted.dot("Release").value().Call(),
	}
}

func (f *function) encodeField(out *statements, v operand, field *plan.Field) {
	r, key := field.Ref, plan.TextValue(field.Key)
	switch {
	case field.Fixed:
		out.scalar(key, ":").constant(r.Type)
	case field.Fill != "":
		filled := f.fresh("filled")
		declare := filled.value().Op(":=").Qual("cmp", "Or").Call(v.value(), jen.Lit(field.Fill))
		out.add(append([]jen.Code{declare}, f.encode(out.scalar(key, ":").before(), filled, r)...)...)
	case field.Required:
		out.add(f.encode(out.scalar(key, ":").before(), v, r)...)
	default:
		r.Nullable = false
		given := f.statements("").scalar(key, ":")
		code := jen.If(v.dot("Present").value()).Block(given.add(f.encode(given.before(), v.dot("Value"), r)...).done()...)
		if field.Flat {
			code.Else().If(v.dot("Null").value()).Block(f.statements("").scalar(key, ":").scalar(wire.Value{}, ",").done()...)
		}
		out.add(code)
	}
}
