package emit

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/ecma"
)

// A wireFormat is what a function reads or writes. One walk of the plan gives the code for both.
//
// The code for JSON has no messages, checks or trials. It gives up wherever it would refuse, and
// the runtime then gets the verdict from the code for CBOR, which it also calls for single values.
type wireFormat uint8

const (
	inCBOR wireFormat = iota
	inJSON
)

// A function is the state of writing one function's body.
type function struct {
	*emitter
	format wireFormat
	locals map[string]int
	// top holds the declarations that begin a declared type's function, and is nil in any other.
	top *[]jen.Code
}

func (e *emitter) function(format wireFormat) *function {
	return &function{emitter: e, format: format, locals: map[string]int{}}
}

// asCBOR continues f, for a value of JSON that goes by way of CBOR.
func (f *function) asCBOR() *function {
	return &function{emitter: f.emitter, locals: f.locals, top: f.top}
}

func (f *function) isJSON() bool { return f.format == inJSON }

// decoderName and encoderName name the functions for a declared type.
func (f *function) decoderName(t *plan.Type) *jen.Statement {
	return jen.Id([...]string{"decode", "jsonDecode"}[f.format] + t.Name)
}

func (f *function) encoderName(t *plan.Type) *jen.Statement {
	return jen.Id([...]string{"append", "jsonAppend"}[f.format] + t.Name)
}

// fresh returns a name that the function does not have yet.
func (f *function) fresh(name string) operand {
	if f.locals[name]++; f.locals[name] > 1 {
		name += strconv.Itoa(f.locals[name])
	}
	return local(name)
}

// body is the whole of a declared type's function.
func (f *function) body(statements func() []jen.Code) []jen.Code {
	f.top = new([]jen.Code)
	code := statements()
	return append(*f.top, code...)
}

// declareAtTop declares v, the value of a map's entry, outside any loop if its address is taken, and reports
// whether it has. Inside one, a call that recurs would move each value to the heap.
func (f *function) declareAtTop(v operand, r plan.Ref) bool {
	if f.top == nil || !r.Type.Form.IsStruct() || r.Pointer {
		return false
	}
	*f.top = append(*f.top, jen.Var().Add(v()).Add(goType(r)))
	return true
}

// An operand makes the expression for a variable or a part of one. Statements grow in
// place, so each use needs a new one.
type operand func() *jen.Statement

func local(name string) operand { return func() *jen.Statement { return jen.Id(name) } }

func (o operand) dot(name string) operand { return func() *jen.Statement { return o().Dot(name) } }

func (o operand) index(i operand) operand { return func() *jen.Statement { return o().Index(i()) } }

func (o operand) address() *jen.Statement { return jen.Op("&").Add(o()) }

func (f *function) decoderParam() jen.Code {
	return f.receiver(decoder).Op("*").Qual(implPath, [...]string{"Decoder", "JSONReader"}[f.format])
}

func dec(method string, args ...jen.Code) *jen.Statement {
	return jen.Id("d").Dot(method).Call(args...)
}

// enc calls a method of the encoder, which takes the buffer first.
func enc(method string, args ...jen.Code) *jen.Statement {
	return jen.Id("e").Dot(method).Call(append([]jen.Code{jen.Id("b")}, args...)...)
}

// A side is the decoder or the encoder.
type side uint8

const (
	decoder side = iota
	encoder
)

// receiver is the variable that holds s.
func (f *function) receiver(s side) *jen.Statement {
	return jen.Id([...][2]string{inCBOR: {"d", "e"}, inJSON: {"r", "w"}}[f.format][s])
}

// call calls a method of s that both formats have.
func (f *function) call(s side, method string, args ...jen.Code) *jen.Statement {
	if s == encoder && !f.isJSON() {
		return enc(method, args...)
	}
	return f.receiver(s).Dot(method).Call(args...)
}

// read calls a method of the decoder.
func (f *function) read(method string, args ...jen.Code) *jen.Statement {
	return f.call(decoder, method, args...)
}

// refuse calls a method of s that fails the message.
func (f *function) refuse(s side, method string, args ...jen.Code) *jen.Statement {
	if f.isJSON() {
		return f.call(s, "GiveUp")
	}
	return f.call(s, method, args...)
}

// match refuses text unless it matches p. method is the one that does all that for CBOR.
func (f *function) match(s side, method string, p *ecma.Pattern, text jen.Code) jen.Code {
	if f.isJSON() {
		return jen.If(jen.Op("!").Add(f.call(s, "Matches", jen.Id(f.patterns[p]), text))).Block(f.call(s, "GiveUp"))
	}
	return f.call(s, method, jen.Id(f.patterns[p]), text)
}

// unlisted refuses v for being none of the test's values. An encoder writes it first, to show it.
func (f *function) unlisted(s side, v operand, t *plan.Type, test plan.Test) jen.Code {
	method := "Unlisted"
	if test.Tolerated {
		method = "TolerateValue"
	}
	if s == encoder && !f.isJSON() {
		return jen.Id("e").Dot(method).Call(enc(scalarMethods[t.Form], plain(v, t)), jen.Len(jen.Id("b")), message(test.Message))
	}
	return f.refuse(s, method, message(test.Message))
}

// listMethods names the methods for JSON that read and write a whole slice of each form.
var listMethods = map[plan.Form]string{plan.Int: "Ints", plan.Float: "Floats", plan.String: "Texts"}

// listMethod is the method for t, where that is a slice of scalars with no rules of their own and f is for JSON.
func (f *function) listMethod(t *plan.Type) string {
	if elem := t.Elem.Type; f.isJSON() && t.Form == plan.Slice && t.Elem == (plan.Ref{Type: elem}) && goName(elem) == "" && elem.Sized == "" && elem.Tests == nil && elem.Check == nil {
		return listMethods[elem.Form]
	}
	return ""
}

// scalarMethods names the methods that read and write each scalar form.
var scalarMethods = map[plan.Form]string{plan.Bool: "Bool", plan.Int: "Int", plan.Uint: "Uint", plan.Float: "Float", plan.String: "Text"}

// plain converts a scalar of a named type to the type under it.
func plain(v operand, t *plan.Type) *jen.Statement {
	if t.Sized != "" {
		return widened(v, t)
	}
	if goName(t) == "" {
		return v()
	}
	return underlying(t).Call(v())
}

// tests refuses v where it fails a test of t. For an array, v is its length.
func (f *function) tests(v operand, t *plan.Type, s side) []jen.Code {
	var code []jen.Code
	for _, test := range t.Tests {
		switch {
		case test.Op == plan.Unmatched:
			code = append(code, f.match(s, "Match", test.Pattern, plain(v, t)))
		case test.Op != plan.Unlisted:
			code = append(code, jen.If(failing(v, t, test)).Block(f.refuse(s, "Reject", message(test.Message))))
		case len(test.Values) > 1:
			code = append(code, jen.Switch(v()).Block(caseOf(f.listed(t, test)).Block(), jen.Default().Block(f.unlisted(s, v, t, test))))
		default:
			code = append(code, jen.If(differs(v(), test.Values[0])).Block(f.unlisted(s, v, t, test)))
		}
	}
	return code
}

// failing is the condition that v is past a bound.
func failing(v operand, t *plan.Type, test plan.Test) jen.Code {
	switch {
	case t.Sized != "":
		return failing(func() *jen.Statement { return widened(v, t) }, &plan.Type{Form: t.Form}, test)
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

func wrapped(values []jen.Code) []jen.Code { return wrappedBy(4, values) }

func wrappedBy(perLine int, values []jen.Code) []jen.Code {
	for i := perLine; i < len(values); i += perLine {
		values[i] = jen.Line().Add(values[i])
	}
	return values
}

// checked wraps the code that reads or writes an item of t in t's check.
func (f *function) checked(t *plan.Type, s side, body func() []jen.Code) []jen.Code {
	if t.Check == nil {
		return body()
	}
	start, offset := f.fresh("start"), dec("Offset")
	if s == encoder {
		offset = jen.Len(jen.Id("b"))
	}
	code, check := []jen.Code{start().Op(":=").Add(offset)}, f.call(s, "Check", start(), f.ruleRef("rules", t.Check))
	if t.Loosens {
		before := f.fresh("tolerated")
		code = append(code, before().Op(":=").Add(f.receiver(s)).Dot("Tolerated").Call())
		if check = jen.If(f.receiver(s).Dot("Tolerated").Call().Op("==").Add(before())).Block(check); t.FirmCheck != nil {
			check.Else().Block(f.call(s, "Check", start(), f.ruleRef("rules", t.FirmCheck)))
		}
	}
	return append(append(code, body()...), check)
}
