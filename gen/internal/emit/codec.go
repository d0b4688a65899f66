package emit

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

// codec is d's codec and, where d defines a type, the functions behind it.
func (e *emitter) codec(d *plan.Decl) section {
	t := d.Ref.Type
	s := section{decls: []jen.Code{e.codecVar(d.Codec, d.Name, d.Ref)}, lines: 14}
	if d.Role != plan.Defines {
		return s
	}
	if t.Form != plan.Union && !t.Form.IsScalar() {
		if d.PlainCodec != d.Codec {
			s.decls = append(s.decls, e.codecVar(d.PlainCodec, d.Name, plan.Ref{Type: t}))
		}
		s.decls = append(s.decls, marshalers(t.Name, d.PlainCodec)...)
	}
	s.decls = append(s.decls, e.decodeFunc(t), e.encodeFunc(t))
	s.lines += 50 + 11*len(t.Fields) + 9*len(t.Leaves) + 2*len(d.Constants)
	return s
}

func (e *emitter) codecVar(name, typeName string, r plan.Ref) jen.Code {
	s := comment(name + " encodes, decodes and checks " + typeName + ".").Var().Id(name).Op("=")
	if d := e.definers[r.Type]; d != nil && d.Ref == r && d.Codec != name {
		return s.Id(d.Codec)
	}
	profile := "ProfileDefault"
	if e.Pi {
		profile = "ProfilePi"
	}
	decode := jen.Id("decode" + r.Type.Name)
	if r.Type.Name == "" || r.Nullable || r.Type.Form.IsStruct() {
		decode = jen.Func().Params(decoderParam()).Params(jen.Id("v").Add(goType(r))).
			Block(append(e.function().decode(local("v"), r), jen.Return(jen.Id("v")))...)
	}
	f := e.function()
	f.encoderByValue = true
	encode := jen.Func().Params(jen.Id("out").Qual(implPath, "Output"), jen.Id("v").Add(goType(r))).
		Params(jen.Index().Byte(), jen.Op("*").Qual(implPath, "Fault")).
		Block(slices.Concat(
			[]jen.Code{jen.Var().Id("e").Qual(implPath, "Encoder"), jen.Id("b").Op(":=").Id("e").Dot("Start").Call(jen.Id("out"))},
			f.encode(local("v"), r),
			[]jen.Code{jen.Return(jen.Id("b"), enc("Fault"))},
		)...)
	return s.Qual(implPath, "NewCodec").Custom(lines("(", ")"), jen.Qual(implPath, profile), decode, encode)
}

func marshalers(name, codec string) []jen.Code {
	var methods []jen.Code
	for _, f := range [][2]string{{"JSON", "json"}, {"CBOR", "cbor"}} {
		methods = append(methods,
			comment("Marshal"+f[0]+" implements "+f[1]+".Marshaler.").
				Func().Params(jen.Id("v").Id(name)).Id("Marshal"+f[0]).Params().Params(jen.Index().Byte(), jen.Error()).
				Block(jen.Return(jen.Id(codec).Dot("Append"+f[0]).Call(jen.Nil(), jen.Id("v")))),
			comment("Unmarshal"+f[0]+" implements "+f[1]+".Unmarshaler.").
				Func().Params(jen.Id("v").Op("*").Id(name)).Id("Unmarshal"+f[0]).Params(jen.Id("data").Index().Byte()).Error().
				Block(jen.Return(jen.Qual(implPath, "Assign").Call(jen.Id("v"), jen.Id(codec).Dot("Decode"+f[0]), jen.Id("data")))),
		)
	}
	return methods
}

// A function is the state of writing one function's body.
type function struct {
	*emitter
	locals         map[string]int
	encoderByValue bool
}

func (e *emitter) function() *function { return &function{emitter: e, locals: map[string]int{}} }

// fresh returns a name that the function does not have yet.
func (f *function) fresh(name string) operand {
	if f.locals[name]++; f.locals[name] > 1 {
		name += strconv.Itoa(f.locals[name])
	}
	return local(name)
}

// An operand makes the expression for a variable or a part of one. Statements grow in
// place, so each use needs a new one.
type operand func() *jen.Statement

func local(name string) operand { return func() *jen.Statement { return jen.Id(name) } }

func (o operand) dot(name string) operand { return func() *jen.Statement { return o().Dot(name) } }

func (o operand) index(i operand) operand { return func() *jen.Statement { return o().Index(i()) } }

func (o operand) address() *jen.Statement { return jen.Op("&").Add(o()) }

func decoderParam() jen.Code { return jen.Id("d").Op("*").Qual(implPath, "Decoder") }

func dec(method string, args ...jen.Code) *jen.Statement {
	return jen.Id("d").Dot(method).Call(args...)
}

// enc calls a method of the encoder, which takes the buffer first.
func enc(method string, args ...jen.Code) *jen.Statement {
	return jen.Id("e").Dot(method).Call(append([]jen.Code{jen.Id("b")}, args...)...)
}

// scalarMethods names the methods that read and write each scalar form.
var scalarMethods = map[plan.Form]string{plan.Bool: "Bool", plan.Int: "Int", plan.Uint: "Uint", plan.Float: "Float", plan.String: "Text"}

// plain converts a scalar of a named type to the type under it.
func plain(v operand, t *plan.Type) *jen.Statement {
	if goName(t) == "" {
		return v()
	}
	return underlying(t).Call(v())
}

// tests rejects v where it fails a test of t. call is dec or enc. For an array, v is its length.
func (f *function) tests(v operand, t *plan.Type, call func(string, ...jen.Code) *jen.Statement) []jen.Code {
	var code []jen.Code
	for _, test := range t.Tests {
		reject := call("Reject", message(test.Message))
		if test.Op == plan.Unlisted && len(test.Values) > 1 {
			code = append(code, jen.Switch(v()).Block(caseOf(f.listed(t, test)).Block(), jen.Default().Block(reject)))
		} else {
			code = append(code, jen.If(f.failing(v, t, test, call)).Block(reject))
		}
	}
	return code
}

func (f *function) failing(v operand, t *plan.Type, test plan.Test, call func(string, ...jen.Code) *jen.Statement) jen.Code {
	switch {
	case test.Op == plan.Unmatched:
		return jen.Op("!").Add(call("Matches", jen.Id(f.patterns[test.Pattern]), plain(v, t)))
	case test.Op == plan.Unlisted:
		return differs(v(), test.Values[0])
	case t.Form != plan.String:
		operators := [...]string{plan.Below: "<", plan.BelowOrAt: "<=", plan.Above: ">", plan.AboveOrAt: ">=", plan.Shorter: "<", plan.Longer: ">"}
		return v().Op(operators[test.Op]).Op(test.Number)
	case test.Op == plan.Longer:
		return jen.Qual(implPath, "Longer").Call(plain(v, t), jen.Op(test.Number))
	case test.Number == "1":
		return v().Op("==").Lit("")
	}
	return jen.Qual(implPath, "Shorter").Call(plain(v, t), jen.Op(test.Number))
}

func (f *function) listed(t *plan.Type, test plan.Test) []jen.Code {
	var values []jen.Code
	if d := f.definers[t]; d != nil {
		for _, c := range d.Constants {
			values = append(values, jen.Id(c.Name))
		}
		return values
	}
	for _, v := range test.Values {
		values = append(values, literal(v))
	}
	return values
}

// caseOf starts a case, with a line break after every few values.
func caseOf(values []jen.Code) *jen.Statement { return jen.Case(wrapped(values)...) }

func wrapped(values []jen.Code) []jen.Code {
	const perLine = 4
	for i := perLine; i < len(values); i += perLine {
		values[i] = jen.Line().Add(values[i])
	}
	return values
}

// checked wraps the code that reads or writes an item of t in t's check. offset is where the next item starts.
func (f *function) checked(t *plan.Type, offset jen.Code, call func(string, ...jen.Code) *jen.Statement, body func() []jen.Code) []jen.Code {
	if t.Check == nil {
		return body()
	}
	start := f.fresh("start")
	code := append([]jen.Code{start().Op(":=").Add(offset)}, body()...)
	return append(code, call("Check", start(), f.ruleRef("rules", t.Check)))
}
