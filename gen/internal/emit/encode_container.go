package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/runtime/wire"
)

func (f *function) encodeFields(out *statements, v operand, t *plan.Type) {
	for _, field := range t.Fields {
		if field.Forbidden {
			continue
		}
		value := v.dot(field.Name)
		if field.Always() {
			f.encodeEntry(out, value, field.Ref, t, field)
			continue
		}
		r, given, null := field.Ref, f.statements(), f.statements()
		r.Nullable = r.Nullable && !field.Flat
		f.encodeEntry(given, value.dot("Value"), r, t, field)
		code := jen.If(value().Dot("Present")).Block(given.done()...)
		if field.Flat {
			null.key(field.Key)
			null.constant(wire.Value{})
			code.Else().If(value().Dot("Null")).Block(null.done()...)
		}
		out.add(code)
	}
}

// encodeEntry writes a field of t with its key, if it has one. v is of type r.
func (f *function) encodeEntry(out *statements, v operand, r plan.Ref, t *plan.Type, field *plan.Field) {
	if t.Form == plan.Struct {
		out.key(field.Key)
	}
	switch {
	case !field.Fixed:
		out.add(f.encode(out.before(), v, r)...)
	case isLongNumber(r.Type.Value):
		out.add(f.encodeFixed(out.before(), r.Type)...)
	default:
		out.constant(r.Type.Value)
	}
}

// childCount returns how many children t always has, and the terms for those it may have besides.
// For JSON a struct's count need only be an upper bound.
func (f *function) childCount(v operand, t *plan.Type) (always int, terms []jen.Code) {
	for _, field := range t.Fields {
		if field.Always() || (f.isJSON() && t.Form == plan.Struct) {
			always++
		} else if !field.Forbidden {
			terms = append(terms, jen.Qual(implPath, "One").Call(present(v.dot(field.Name), field)))
		}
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

// encodeContainer writes an object or array.
func (f *function) encodeContainer(before jen.Code, v operand, t *plan.Type) []jen.Code {
	if isPlainMap(t) {
		return []jen.Code{f.writeWith(jen.Qual(implPath, [...]string{"AppendValues", "WriteJSONValues"}[f.format]), before, v())}
	}
	var (
		code          = f.tupleGaps(v, t)
		always, terms = f.childCount(v, t)
		n             = operand(func() *jen.Statement { return jen.Lit(always) })
	)
	switch {
	case always == 0 && len(terms) == 1 && t.Fields == nil:
		n = func() *jen.Statement { return jen.Add(terms[0]) }
	case terms != nil:
		if always > 0 {
			terms = append([]jen.Code{n()}, terms...)
		}
		n = f.fresh("n")
		code = append(code, n().Op(":=").Custom(jen.Options{Separator: "+"}, wrappedBy(3, terms)...))
	}
	if !t.SureLength {
		code = append(code, f.tests(n, t, encoder)...)
	}
	const oneByteHeads = 24
	switch {
	case f.listMethod(t) != "":
		return append(code, f.write(f.listMethod(t), before, v()))
	case f.isJSON():
		children := append(f.encodeChildren(f.statements(), v, t), f.call(encoder, "End"+containerKind(t)))
		return append(code, jen.If(f.write(containerKind(t), before, n())).Block(children...))
	case terms == nil && always < oneByteHeads && t.Name != "":
		return append(code, f.encodeFixedLength(v, t, always)...)
	}
	return append(code, f.encodeAnyLength(v, t, n)...)
}

func containerKind(t *plan.Type) string {
	if t.Form == plan.Slice || t.Form == plan.Tuple {
		return "Array"
	}
	return "Object"
}

// encodeFixedLength is the body of a function that writes n children in CBOR. Their head joins the first key.
func (f *function) encodeFixedLength(v operand, t *plan.Type, n int) []jen.Code {
	out := f.statements()
	out.add(jen.If(jen.Op("!").Add(enc("Enter", jen.Lit(n)))).Block(enc("Refuse", jen.Lit(n)), jen.Return(jen.Id("b"))))
	major := map[string]int{"Array": 0x80, "Object": 0xa0}[containerKind(t)]
	out.raw, out.size = fmt.Sprintf(`\x%02x`, major|n), 1
	return append(f.encodeChildren(out, v, t), jen.Id("e").Dot("Leave").Call())
}

// encodeAnyLength writes n children in CBOR. A declared type's function returns early instead of nesting.
func (f *function) encodeAnyLength(v operand, t *plan.Type, n operand) []jen.Code {
	ok, enter := f.fresh("ok"), enc("Enter"+containerKind(t), n())
	children := append(f.encodeChildren(f.statements(), v, t), jen.Id("e").Dot("Leave").Call())
	if t.Name == "" {
		return []jen.Code{jen.Var().Add(ok()).Bool(), jen.If(jen.List(jen.Id("b"), ok()).Op("=").Add(enter), ok()).Block(children...)}
	}
	return append([]jen.Code{jen.List(jen.Id("b"), ok()).Op(":=").Add(enter), jen.If(jen.Op("!").Add(ok())).Block(jen.Return(jen.Id("b")))}, children...)
}

func (f *function) encodeChildren(out *statements, v operand, t *plan.Type) []jen.Code {
	f.encodeFields(out, v, t)
	f.encodeGroups(out, v, t)
	f.encodeElements(out, elementsOf(v, t), t)
	return out.done()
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
	out.add(loop.Block(f.encode(jen.Lit(""), elements.index(i), t.Elem)...))
}

// tupleGaps rejects a tuple that has an element after an absent one.
func (f *function) tupleGaps(v operand, t *plan.Type) []jen.Code {
	if t.Form != plan.Tuple {
		return nil
	}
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
			Block(f.refuse(encoder, "Reject", jen.Lit("has an element after the absent "+field.Name))))
	}
	return code
}

func (f *function) encodeGroups(out *statements, v operand, t *plan.Type) {
	switch {
	case hasPlainExtra(t) && f.isJSON():
		out.add(jen.Qual(implPath, "WriteExtra").Call(jen.Id("w"), keysOf(t), v().Dot("Extra")))
		return
	case hasPlainExtra(t):
		out.add(grow(jen.Qual(implPath, "AppendExtra").Call(jen.Id("e"), jen.Id("b"), keysOf(t), v().Dot("Extra"))))
		return
	}
	for i, g := range t.Groups {
		if g.Forbidden {
			continue
		}
		m, keys, key := groupOf(v, t, g), f.fresh("keys"), f.fresh("key")
		body := append(f.testName(key, g, encoder), f.encodeKey(v, key, t, i)...)
		if g.Tolerated {
			body = append(body, f.refuse(encoder, "TolerateKey"))
		}
		value := f.fresh("value")
		if f.declareAtTop(value, g.Ref) {
			body = append(body, value().Op("=").Add(m()).Index(key()))
		} else if g.Ref.Type.Form != plan.Null {
			body = append(body, value().Op(":=").Add(m()).Index(key()))
		}
		out.add(
			keys().Op(":=").Qual(implPath, "SortKeys").Call(m()),
			jen.For(jen.List(jen.Id("_"), key()).Op(":=").Range().Add(keys()).Dot("List")).Block(append(body, f.encode(jen.Lit(""), value, g.Ref)...)...),
			keys().Dot("Release").Call(),
		)
	}
}

// encodeKey writes a key of a group, and refuses one that decoding would put elsewhere.
func (f *function) encodeKey(v, key operand, t *plan.Type, group int) []jen.Code {
	var code []jen.Code
	table := jen.Code(jen.Nil())
	if t.Fields != nil {
		if table = keysOf(t); !f.isJSON() {
			code = append(code, unlessSpilled(v, key, t, enc("Declared", table, key(), jen.Lit(t.Groups[group].Name))))
		}
	}
	for _, g := range t.Groups[:group] {
		code = append(code, jen.If(f.call(encoder, "Matches", jen.Id(f.patterns[g.Pattern]), key())).
			Block(f.refuse(encoder, "Reject", jen.Lit("key matches a pattern that its map is not for"))))
	}
	if p := t.Groups[group].Pattern; p != nil {
		code = append(code, f.match(encoder, "MatchKey", p, key()))
	}
	if f.isJSON() {
		return append(code, f.call(encoder, "Key", table, key()))
	}
	return append(code, grow(enc("Text", key())))
}

// unlessSpilled runs code unless key is that of an absent conditional field, whose value a group may hold.
func unlessSpilled(v, key operand, t *plan.Type, code jen.Code) jen.Code {
	var cases []jen.Code
	for _, field := range t.Fields {
		if field.Conditional {
			cases = append(cases, jen.Case(key().Op("==").Lit(field.Key).Op("&&").Add(absent(v.dot(field.Name), field))))
		}
	}
	if cases == nil {
		return code
	}
	return jen.Switch().Block(append(cases, jen.Default().Block(code))...)
}
