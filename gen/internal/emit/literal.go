package emit

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// message spells text as a raw string where that saves escapes.
func message(text string) *jen.Statement {
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) && diag.Printable(text) == text {
		return jen.Op("`" + text + "`")
	}
	return jen.Lit(text)
}

// differs is the condition that x is not the scalar v.
func differs(x *jen.Statement, v wire.Value) jen.Code {
	switch v.String() {
	case "true":
		return jen.Op("!").Add(x)
	case "false":
		return x
	}
	return x.Op("!=").Add(literal(v))
}

// escapedCBOR spells a scalar's CBOR for the inside of a string literal, with its text left readable.
func escapedCBOR(v wire.Value) string {
	text, _ := v.Text()
	cbor := v.AppendCBOR(nil)
	var b strings.Builder
	for _, c := range cbor[:len(cbor)-len(text)] {
		fmt.Fprintf(&b, `\x%02x`, c)
	}
	quoted := strconv.Quote(text)
	return b.String() + quoted[1:len(quoted)-1]
}

// tagLiteral spells what the decoder's look-ahead returns for v.
func tagLiteral(v wire.Value) jen.Code {
	switch v.Kind() {
	case wire.KindString:
		return literal(v)
	case wire.KindNumber:
		return jen.Qual(implPath, "TagNumber").Op("+").Lit(v.String())
	}
	return jen.Qual(implPath, map[string]string{"null": "TagNull", "true": "TagTrue", "false": "TagFalse"}[v.String()])
}

var kindNames = []struct {
	kinds impl.Kind
	name  string
}{
	{impl.Null, "Null"}, {impl.Boolean, "Boolean"}, {impl.Number, "Number"}, {impl.Integer, "Integer"},
	{impl.Fraction, "Fraction"}, {impl.String, "String"}, {impl.Array, "Array"}, {impl.Object, "Object"},
}

// singleKinds names kinds one by one, as a case needs them.
func singleKinds(kinds impl.Kind) []jen.Code {
	var names []jen.Code
	for _, each := range kindNames {
		if kinds&each.kinds != 0 && each.kinds != impl.Number {
			names = append(names, jen.Qual(implPath, each.name))
		}
	}
	return names
}
