package emit

import (
	"path"
	"regexp"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

const bindPath = implPath + "/bind"

func boundType(b *plan.Binding) *jen.Statement {
	if b.Path == "" {
		return jen.Id(b.Prefix + b.Name)
	}
	if b.Prefix == "" {
		return jen.Qual(b.Path, b.Name)
	}
	return jen.Op(b.Prefix).Qual(b.Path, b.Name)
}

// localName matches the variables of generated functions, which would hide an import.
var localName = regexp.MustCompile(`^([a-z]|absent|args|before|ctx|data|decoded|entries|era|list|err|fields|guess|items|keys?|mark|ok|out|params|raw|request|result|rules|` +
	`server|start|tag|tolerated|trial|values?|variant|zero)\d*$`)

// nameImports keeps the packages of bound types apart from those variables.
func (e *emitter) nameImports(f *jen.File) {
	for _, each := range e.plan.Imports {
		if name := strings.ToLower(path.Base(each)); localName.MatchString(name) {
			f.ImportAlias(each, name+"pkg")
		}
	}
}

// converter names the function of package bind that does verb, Parse or Format, for t.
func converter(verb string, t *plan.Type) *jen.Statement {
	noun := [...]string{plan.ViaMarshalers: "Text", plan.ViaTime: "Time", plan.ViaBase64: "Base64", plan.ViaBase64URL: "Base64URL"}[t.Binding.Via]
	if t.Wire.Form == plan.Opaque {
		noun = "Value"
	}
	return jen.Qual(bindPath, verb+noun)
}

// decodeBound checks a value of the wire, and then converts it.
func (f *function) decodeBound(v operand, t *plan.Type) []jen.Code {
	b, raw := t.Binding, f.fresh("raw")
	if b.Via != plan.ViaCodec {
		code := f.decodeNew(raw, plan.Ref{Type: t.Wire})
		if b.Via == plan.ViaTime {
			code = append(code, f.allocated("TimeZone"))
		} else {
			code = append(code, jen.Qual(implPath, "Uncounted").Call(f.memory()))
		}
		return append(code,
			jen.If(jen.Err().Op(":=").Add(converter("Parse", t)).Call(v.address(), raw()), jen.Err().Op("!=").Nil()).
				Block(f.refuse(decoder, "Reject", jen.Err().Dot("Error").Call())))
	}
	call := jen.Qual(implPath, [...]string{"DecodeWith", "ReadWith"}[f.format]).Call(f.receiver(decoder), jen.Qual(b.Path, b.Codec))
	if !b.Nullable {
		return []jen.Code{v().Op("=").Add(call)}
	}
	return []jen.Code{jen.If(raw().Op(":=").Add(call), raw().Dot("Valid")).Block(v().Op("=").Add(raw()).Dot("Value")).
		Else().Block(f.refuse(decoder, "Reject", jen.Lit("must not be null")))}
}

// encodeBound converts v, and then checks what comes of it.
func (f *function) encodeBound(before jen.Code, v operand, t *plan.Type) []jen.Code {
	b, raw := t.Binding, f.fresh("raw")
	if b.Via != plan.ViaCodec {
		convert := converter("Format", t).Call(v.address())
		if b.Via == plan.ViaTime && t.Wire.Tests != nil {
			convert = jen.Qual(bindPath, "FormatTimeTo").Call(v.address(), jen.Func().Params(raw().String()).Bool().Block(jen.Return(f.passes(raw, t.Wire))))
		}
		return []jen.Code{jen.If(jen.List(raw(), jen.Err()).Op(":=").Add(convert), jen.Err().Op("!=").Nil()).
			Block(f.refuse(encoder, "Reject", jen.Err().Dot("Error").Call())).Else().Block(f.encode(before, raw, plan.Ref{Type: t.Wire})...)}
	}
	value := v()
	if b.Nullable {
		value = jen.Qual(wirePath, "NonNull").Call(value)
	}
	return []jen.Code{f.writeWith(jen.Qual(implPath, [...]string{"AppendWith", "WriteWith"}[f.format]), before, jen.List(value, jen.Qual(b.Path, b.Codec)))}
}

// passes is the condition that text, which is to be written, passes the tests of t.
func (f *function) passes(text operand, t *plan.Type) jen.Code {
	var terms []jen.Code
	for _, test := range t.Tests {
		switch test.Op {
		case plan.Unmatched:
			terms = append(terms, f.call(encoder, "Matches", jen.Id(f.patterns[test.Pattern]), text()))
		case plan.Shorter:
			terms = append(terms, jen.Len(text()).Op(">=").Op(test.Number))
		default:
			terms = append(terms, jen.Len(text()).Op("<=").Op(test.Number))
		}
	}
	return jen.Custom(jen.Options{Separator: "&&"}, terms...)
}

// decodeSized reads a number that Go holds in fewer bits than the decoder gives.
func (f *function) decodeSized(v operand, t *plan.Type) []jen.Code {
	n := f.fresh("n")
	code := []jen.Code{n().Op(":=").Add(f.read(scalarMethods[t.Form])), v().Op("=").Add(goType(plan.Ref{Type: t})).Call(n())}
	lost := plain(v, t).Op("!=").Add(n())
	if t.Form == plan.Float { // rounding can cross a bound either way
		lost = jen.Op("!").Qual(bindPath, "Narrows").Call(n(), jen.Float32().Call(n()))
		code = append(code, f.tests(n, &plan.Type{Form: t.Form, Tests: t.Tests}, decoder)...)
	}
	article := "a "
	if strings.HasPrefix(t.Sized, "int") {
		article = "an "
	}
	code = append(code, jen.If(lost).Block(f.refuse(decoder, "Reject", jen.Lit("does not fit in "+article+t.Sized))))
	return append(code, f.tests(v, t, decoder)...)
}

// widened converts a sized number to the type that encoders take.
func widened(v operand, t *plan.Type) *jen.Statement {
	switch {
	case t.Form != plan.Float:
		return underlying(&plan.Type{Form: t.Form}).Call(v())
	case goName(t) != "":
		return jen.Qual(bindPath, "Widen").Call(jen.Float32().Call(v()))
	}
	return jen.Qual(bindPath, "Widen").Call(v())
}
