package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

// decodeFunc fills a struct in place, and returns any other type.
func (e *emitter) decodeFunc(t *plan.Type) jen.Code {
	s, body := jen.Func().Id("decode"+t.Name), e.function().decodeBody(local("v"), t)
	if t.Form.IsStruct() {
		return s.Params(decoderParam(), jen.Id("v").Op("*").Id(t.Name)).Block(body...)
	}
	return s.Params(decoderParam()).Params(jen.Id("v").Id(t.Name)).Block(append(body, jen.Return(jen.Id("v")))...)
}

// decode reads the next item into v, which holds its zero value.
func (f *function) decode(v operand, r plan.Ref) []jen.Code {
	t := r.Type
	switch {
	case r.Nullable:
		r.Nullable = false
		return []jen.Code{jen.If(jen.Op("!").Add(dec("Null"))).Block(append([]jen.Code{v().Dot("Valid").Op("=").True()}, f.decode(v.dot("Value"), r)...)...)}
	case r.Pointer:
		return []jen.Code{v().Op("=").Add(allocate(t)), jen.Id("decode"+t.Name).Call(jen.Id("d"), v())}
	case t.Name == "":
		return f.decodeBody(v, t)
	case t.Form.IsStruct():
		return []jen.Code{jen.Id("decode"+t.Name).Call(jen.Id("d"), v.address())}
	}
	return []jen.Code{v().Op("=").Id("decode" + t.Name).Call(jen.Id("d"))}
}

func allocate(t *plan.Type) jen.Code {
	return jen.Qual(implPath, "New").Types(jen.Id(t.Name)).Call(jen.Id("d"))
}

func (f *function) decodeBody(v operand, t *plan.Type) []jen.Code {
	return f.checked(t, dec("Offset"), dec, func() []jen.Code {
		switch t.Form {
		case plan.Opaque:
			return []jen.Code{v().Op("=").Qual(implPath, "ReadValue").Call(jen.Id("d"))}
		case plan.Box:
			return []jen.Code{v().Dot("Value").Op("=").Qual(implPath, "ReadValue").Call(jen.Id("d"))}
		case plan.Null, plan.Unit:
			return []jen.Code{decodeFixed(t)}
		case plan.Slice, plan.Tuple:
			return f.decodeArray(v, t)
		case plan.Map, plan.Struct:
			return f.decodeObject(v, t)
		case plan.Union:
			return f.dispatch(t, t.Dispatch)
		}
		if t.ByConstant {
			return []jen.Code{f.decodeEnum(v, t)}
		}
		read := dec(scalarMethods[t.Form])
		if goName(t) != "" {
			read = jen.Id(goName(t)).Call(read)
		}
		return append([]jen.Code{v().Op("=").Add(read)}, f.tests(v, t, dec)...)
	})
}

// decodeEnum sets v to a constant, which spares a copy of the text.
func (f *function) decodeEnum(v operand, t *plan.Type) jen.Code {
	return jen.Switch(dec("Key")).BlockFunc(func(g *jen.Group) {
		for _, c := range f.definers[t].Constants {
			g.Case(literal(c.Value)).Block(v().Op("=").Id(c.Name))
		}
		g.Default().Block(dec("Reject", message(t.Tests[0].Message)))
	})
}

// decodeFixed reads an item that can have only one value.
func decodeFixed(t *plan.Type) jen.Code {
	if t.Form == plan.Null {
		return jen.If(jen.Op("!").Add(dec("Null"))).Block(dec("Expect", jen.Qual(implPath, "Null")))
	}
	method := scalarMethods[t.Scalar()]
	if t.Scalar() == plan.String {
		method = "Key"
	}
	return jen.If(differs(dec(method), t.Value)).Block(dec("Reject", message(t.Tests[0].Message)))
}

func (f *function) decodeField(v operand, field *plan.Field) []jen.Code {
	switch v = v.dot(field.Name); {
	case field.Fixed:
		return []jen.Code{decodeFixed(field.Ref.Type)}
	case field.Forbidden:
		return []jen.Code{dec("Reject", jen.Lit("key is not allowed"))}
	case field.Required:
		return f.decode(v, field.Ref)
	}
	return append([]jen.Code{v().Dot("Present").Op("=").True()}, f.decode(v.dot("Value"), field.Ref)...)
}

func (f *function) decodeArray(v operand, t *plan.Type) []jen.Code {
	items := f.fresh("items")
	code := append([]jen.Code{items().Op(":=").Add(dec("Array"))}, f.tests(items.dot("Left"), t, dec)...)
	for _, field := range t.Fields {
		code = append(code, jen.If(dec("Next", items.address())).Block(f.decodeField(v, field)...))
	}
	elements := func(v operand) []jen.Code {
		i := f.fresh("i")
		return []jen.Code{
			v().Op("=").Qual(implPath, "Slice").Types(goType(t.Elem)).Call(jen.Id("d"), items()),
			jen.For(i().Op(":=").Lit(0), dec("Next", items.address()), i().Op("++")).Block(f.decode(v.index(i), t.Elem)...),
		}
	}
	if t.Form == plan.Slice {
		code = append(code, elements(v)...)
	} else if t.Elem.Type != nil {
		code = append(code, jen.If(items().Dot("Left").Op(">").Lit(0)).Block(elements(v.dot("Rest"))...))
	}
	return append(code, dec("End", items()))
}

// decodeObject reads a struct or a map.
func (f *function) decodeObject(v operand, t *plan.Type) []jen.Code {
	var (
		code, cases, after []jen.Code
		entries, key       = f.fresh("entries"), f.fresh("key")
		bits               = map[*plan.Field]jen.Code{}
	)
	for _, word := range t.Seen {
		seen := f.fresh("seen")
		code = append(code, jen.Var().Add(seen()).Uint64())
		missing := []jen.Code{jen.Id("absent")}
		for bit, field := range word {
			if bits[field] = dec("Once", seen.address(), jen.Lit(bit)); field.Required {
				missing = append(missing, jen.Lit(field.Key))
			}
		}
		if n := len(missing) - 1; n > 0 {
			mask := jen.Op(fmt.Sprintf("%#x", ^uint64(0)>>(plan.WordBits-n)))
			after = append(after, jen.If(jen.Id("absent").Op(":=").Add(mask).Op("&^").Add(seen()), jen.Id("absent").Op("!=").Lit(0)).
				Block(dec("Missing", missing...)))
		}
	}
	for _, field := range t.Fields {
		cases = append(cases, jen.Case(jen.Lit(field.Key)).Block(append([]jen.Code{bits[field]}, f.decodeField(v, field)...)...))
	}
	var loop []jen.Code
	switch others := f.decodeOthers(v, t, key); {
	case cases == nil && t.Groups == nil:
		loop = append([]jen.Code{dec("Key")}, others...)
	case cases == nil:
		loop = append([]jen.Code{key().Op(":=").Add(dec("Keep", dec("Key")))}, others...)
	case t.Groups == nil:
		loop = []jen.Code{jen.Switch(dec("Key")).Block(append(cases, jen.Default().Block(others...))...)}
	default:
		others = append([]jen.Code{key().Op("=").Add(dec("Keep", key()))}, others...)
		loop = []jen.Code{jen.Switch(key().Op(":=").Add(dec("Key")), key()).Block(append(cases, jen.Default().Block(others...))...)}
	}
	code = append(code, entries().Op(":=").Add(dec("Object")), jen.For(dec("Next", entries.address())).Block(loop...), dec("End", entries()))
	if t.Form == plan.Map {
		after = append(after, jen.If(v().Op("==").Nil()).Block(v().Op("=").Add(goType(plan.Ref{Type: t})).Values()))
	}
	return append(code, after...)
}

// decodeOthers reads the value of a key that is no field.
func (f *function) decodeOthers(v operand, t *plan.Type, key operand) []jen.Code {
	var cases []jen.Code
	rest := []jen.Code{dec("Unknown")}
	for _, g := range t.Groups {
		code := []jen.Code{dec("Reject", jen.Lit("key is not allowed"))}
		if !g.Forbidden {
			value := f.fresh("value")
			code = append(f.decodeNew(value, g.Ref), jen.Qual(implPath, "Put").Call(jen.Id("d"), groupOf(v, t, g).address(), key(), value()))
		}
		if g.Pattern == nil {
			rest = code
		} else {
			cases = append(cases, jen.Case(dec("Matches", jen.Id(f.patterns[g.Pattern]), key())).Block(code...))
		}
	}
	if cases == nil {
		return rest
	}
	return []jen.Code{jen.Switch().Block(append(cases, jen.Default().Block(rest...))...)}
}

// decodeNew declares v and reads the next item into it.
func (f *function) decodeNew(v operand, r plan.Ref) []jen.Code {
	switch t := r.Type; {
	case r.Nullable || t.Form.IsStruct() || t.Form == plan.Null || t.Narrows != nil || (t.Name == "" && t.Check != nil):
	case t.Name != "":
		return []jen.Code{v().Op(":=").Id("decode" + t.Name).Call(jen.Id("d"))}
	case t.Form == plan.Opaque:
		return []jen.Code{v().Op(":=").Qual(implPath, "ReadValue").Call(jen.Id("d"))}
	case t.Form.IsScalar():
		return append([]jen.Code{v().Op(":=").Add(dec(scalarMethods[t.Form]))}, f.tests(v, t, dec)...)
	}
	return append([]jen.Code{jen.Var().Add(v()).Add(goType(r))}, f.decode(v, r)...)
}

func groupOf(v operand, t *plan.Type, g *plan.Group) operand {
	if t.Form == plan.Map {
		return v
	}
	return v.dot(g.Name)
}
