package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

// Inlined code is a shortcut for the engine. It has no messages, trials or tolerance: it
// gives up wherever it would refuse, and the engine then reads or writes the message again.

// A wireFormat is what a function reads or writes. One walk of the plan gives the code for both.
type wireFormat string

const (
	inCBOR wireFormat = "CBOR"
	inJSON wireFormat = "JSON"
)

var wireFormats = []wireFormat{inCBOR, inJSON}

// A function is the state of writing one function's body.
type function struct {
	*emitter
	format wireFormat
	locals map[string]int
}

func (e *emitter) function(format wireFormat) *function {
	return &function{emitter: e, format: format, locals: map[string]int{}}
}

func (f *function) isJSON() bool { return f.format == inJSON }

// decoderName and encoderName name the functions for a declared type.
func (f *function) decoderName(t *plan.Type) *jen.Statement {
	return jen.Id("decode" + string(f.format) + "Of" + t.Name)
}

func (f *function) encoderName(t *plan.Type) *jen.Statement {
	return jen.Id("append" + string(f.format) + "Of" + t.Name)
}

// fromImpl names what package impl has for the function's format: the name between a prefix and a suffix.
func (f *function) fromImpl(prefix, suffix string) *jen.Statement {
	return jen.Qual(implPath, prefix+string(f.format)+suffix)
}

// fresh returns a name that the function does not have yet.
func (f *function) fresh(name string) operand {
	if f.locals[name]++; f.locals[name] > 1 {
		name += strconv.Itoa(f.locals[name])
	}
	return local(name)
}

// An operand makes the expression for a variable or a part of one. Statements grow in
// place, so each use needs a new one.
type operand struct {
	value func() *jen.Statement
	// pointer is set where the variable is what that points to.
	pointer func() *jen.Statement
}

func local(name string) operand { return operand{value: func() *jen.Statement { return jen.Id(name) }} }

// pointee is the variable that o points to.
func (o operand) pointee() operand {
	return operand{func() *jen.Statement { return jen.Op("*").Add(o.value()) }, o.value}
}

func (o operand) dot(name string) operand {
	owner := o.value
	if o.pointer != nil {
		owner = o.pointer
	}
	return operand{value: func() *jen.Statement { return owner().Dot(name) }}
}

func (o operand) index(i operand) operand {
	return operand{value: func() *jen.Statement { return o.primary().Index(i.value()) }}
}

// primary is the value in a form that an index or a type assertion can follow.
func (o operand) primary() *jen.Statement {
	if o.pointer != nil {
		return jen.Parens(o.value())
	}
	return o.value()
}

func (o operand) address() *jen.Statement {
	if o.pointer != nil {
		return o.pointer()
	}
	return jen.Op("&").Add(o.value())
}

func (o operand) set(value jen.Code) jen.Code { return o.value().Op("=").Add(value) }

func (f *function) readerParam() jen.Code { return jen.Id("r").Op("*").Add(f.fromImpl("", "Reader")) }

func (f *function) writerParams() jen.Code {
	return jen.List(jen.Id("w").Op("*").Add(f.fromImpl("", "Writer")), jen.Id("b").Index().Byte())
}

// inlined returns the functions of a declared type.
func (e *emitter) inlined(t *plan.Type) (decls []jen.Code) {
	param, v := jen.Id("v").Op("*").Id(t.Name), local("v").pointee()
	for _, format := range wireFormats {
		decoder, encoder := e.function(format), e.function(format)
		decls = append(decls,
			jen.Func().Add(decoder.decoderName(t)).Params(decoder.readerParam(), param).Block(decoder.decodeBody(v, t)...),
			jen.Func().Add(encoder.encoderName(t)).Params(encoder.writerParams(), param).Index().Byte().
				Block(append(encoder.encodeBody("", v, t), jen.Return(jen.Id("b")))...))
	}
	return decls
}

func shortcutName(d *plan.Decl) string { return "inline" + strings.TrimPrefix(d.Table, "table") }

func directName(d *plan.Decl) string { return "direct" + strings.TrimPrefix(d.Table, "table") }

// shortcut returns the type through which the engine calls the inlined code for d.
func (e *emitter) shortcut(d *plan.Decl) []jen.Code {
	decls := []jen.Code{jen.Type().Id(shortcutName(d)).Struct()}
	for _, format := range wireFormats {
		decoder, encoder := e.function(format), e.function(format)
		method := func(verb string) *jen.Statement {
			return jen.Func().Params(jen.Id(shortcutName(d))).Id(verb + string(format))
		}
		typed := func() jen.Code { return jen.Id("v").Op(":=").Id("pointer").Assert(jen.Op("*").Add(goType(d.Ref))) }
		v, param := local("v").pointee(), jen.Id("pointer").Any()
		decode, encode := decoder.decode(v, d.Ref), encoder.encode("", v, d.Ref)
		if usesValue(d.Ref) {
			decode, encode = append([]jen.Code{typed()}, decode...), append([]jen.Code{typed()}, encode...)
		}
		decls = append(decls,
			method("Decode").Params(decoder.readerParam(), param).Block(decode...),
			method("Append").Params(encoder.writerParams(), param).Index().Byte().Block(append(encode, jen.Return(jen.Id("b")))...))
	}
	if d.Codec != "" {
		decls = append(decls, e.direct(d)...)
	}
	return decls
}

// usesValue reports whether the code for r mentions its variable, as that for null does not.
func usesValue(r plan.Ref) bool { return r.Type.Form != plan.Null }

// direct returns the functions through which the codec of d calls inlined code, with the value on the stack.
func (e *emitter) direct(d *plan.Decl) (decls []jen.Code) {
	var (
		functions []jen.Code
		v, b, dst = local("v"), local("b"), local("dst")
		bytes     = func(name operand) jen.Code { return name.value().Index().Byte() }
		options   = func() jen.Code { return jen.Id("options").Op("*").Qual(implPath, "Options") }
	)
	for _, format := range wireFormats {
		f := e.function(format)
		decoder, encoder := directName(d)+"Decode"+string(format), directName(d)+"Append"+string(format)
		decode := jen.Func().Id(decoder).Params(bytes(local("input")), options()).Params(v.value().Add(goType(d.Ref)), jen.Id("ok").Bool()).Block(slices.Concat(
			[]jen.Code{jen.Id("r").Op(":=").Add(f.fromImpl("Read", "")).Call(address(d.Table), jen.Id("input"), jen.Id("options"))},
			f.decode(v, d.Ref), []jen.Code{jen.Id("ok").Op("=").Add(read("Finish")), jen.Return()})...)
		buffer, finish := b, jen.Return(b.value(), jen.Id("w").Dot("Finish").Call(b.value()))
		begin := []jen.Code{jen.Id("w").Op(":=").New(jen.Qual(implPath, "CBORWriter")), jen.Id("w").Dot("Begin").Call(b.value(), jen.Id("options"))}
		if f.isJSON() {
			buffer, finish = dst, jen.Return(jen.Id("w").Dot("Finish").Call(dst.value(), b.value()))
			begin = []jen.Code{jen.List(jen.Id("w"), b.value()).Op(":=").Qual(implPath, "WriteJSON").Call(address(d.Table), jen.Id("options"))}
		}
		encode := jen.Func().Id(encoder).Params(bytes(buffer), v.value().Add(goType(d.Ref)), options()).Params(jen.Index().Byte(), jen.Bool()).
			Block(slices.Concat(begin, e.function(format).encode("", v, d.Ref), []jen.Code{finish})...)
		decls, functions = append(decls, decode, encode), append(functions, keyed("Decode"+string(format), jen.Id(decoder)), keyed("Append"+string(format), jen.Id(encoder)))
	}
	return append(decls, jen.Var().Id(directName(d)).Op("=").Qual(implPath, "Direct").Types(goType(d.Ref)).Add(composite(functions).code()))
}

// scalarMethods names the methods that read and write each scalar form.
var scalarMethods = map[plan.Form]string{plan.Bool: "Bool", plan.Int: "Int", plan.Uint: "Uint", plan.Float: "Float", plan.String: "Text"}

// plain converts a scalar of a named type to the type under it.
func plain(v operand, t *plan.Type) *jen.Statement {
	if goName(t) == "" {
		return v.value()
	}
	return underlying(t).Call(v.value())
}

// giveUp is the statement by which the reader or writer with the given name gives up.
func giveUp(name string) jen.Code { return jen.Id(name).Dot("Fail").Call() }

// tests has the reader or writer with the given name give up where v fails a test of t. For an array, v is its length.
func (f *function) tests(v operand, t *plan.Type, name string) []jen.Code {
	var code []jen.Code
	for _, test := range t.Tests {
		if test.Op == plan.Unlisted && len(test.Values) > 1 {
			code = append(code, jen.Switch(v.value()).Block(caseOf(f.listed(t, test)).Block(), jen.Default().Block(giveUp(name))))
		} else {
			code = append(code, jen.If(f.failing(v, t, test)).Block(giveUp(name)))
		}
	}
	return code
}

func (f *function) failing(v operand, t *plan.Type, test plan.Test) jen.Code {
	switch {
	case test.Op == plan.Unlisted:
		return differs(v.value(), test.Values[0])
	case test.Op == plan.Unmatched:
		return jen.Op("!").Id(f.patternNames[test.Pattern]).Dot("MatchString").Call(plain(v, t))
	case t.Form != plan.String:
		operators := [...]string{plan.Below: "<", plan.BelowOrAt: "<=", plan.Above: ">", plan.AboveOrAt: ">=", plan.Shorter: "<", plan.Longer: ">"}
		return v.value().Op(operators[test.Op]).Op(test.Number)
	case test.Op == plan.Longer:
		return jen.Qual(implPath, "Longer").Call(plain(v, t), jen.Op(test.Number))
	case test.Number == "1":
		return v.value().Op("==").Lit("")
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

// constantsOf returns the constants of a declared enum of strings, or nil for another type.
func (f *function) constantsOf(t *plan.Type) []plan.Constant {
	if t.Form != plan.String || !t.IsClosed() || t.Name == "" {
		return nil
	}
	return f.definers[t].Constants
}

// caseOf starts a case, with a line break after every few values.
func caseOf(values []jen.Code) *jen.Statement { return jen.Case(wrapped(4, values)...) }

func wrapped(perLine int, values []jen.Code) []jen.Code {
	for i := perLine; i < len(values); i += perLine {
		values[i] = jen.Line().Add(values[i])
	}
	return values
}

func lengthOf(v operand) operand {
	return operand{value: func() *jen.Statement { return jen.Len(v.value()) }}
}
