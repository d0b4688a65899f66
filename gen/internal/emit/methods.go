package emit

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

const (
	showPath = implPath + "/show"
	yamlPath = implPath + "/yamlbridge"
)

// methods is what d declares for its users besides a type and a codec.
func (e *emitter) methods(d *plan.Decl) []jen.Code {
	var (
		t    = d.Ref.Type
		code []jen.Code
	)
	if d.Role == plan.Defines && t.HasMarshalers() {
		code = marshalers(t.Name, t.Table(), t.HoldsSecret, local("v"), jen.Id("v"))
	}
	if d.Role == plan.Defines && t.HasMarshalers() && e.plan.YAML {
		code = append(code, yamlMethods(t.Name)...)
	}
	if d.Predicate != "" {
		code = append(code, predicate(d))
	}
	if d.Known {
		code = append(code, knownMethod(d))
	}
	for _, field := range t.Fields {
		if d.Role == plan.Defines && field.Getter != "" {
			code = append(code, getter(t, field))
		}
	}
	if d.Stringer {
		code = append(code, stringMethod(t))
	}
	if d.GoStringer {
		code = append(code, method("implements fmt.GoStringer, so that %#v shows no secret.", t.Name, "GoString").Params().String().
			Add(oneLine(jen.Return(printed(t)))))
	}
	if d.LogValuer {
		code = append(code, logMethod(t))
	}
	if d.Holder != "" {
		code = append(code, holder(d)...)
	}
	if d.Holder != "" && e.plan.YAML {
		code = append(code, yamlMethods(d.Holder)...)
	}
	if d.SchemaName != "" {
		code = append(code, comment(d.SchemaName+" is the JSON Schema of ["+d.Name+"], with the definitions that it needs.").
			Const().Id(d.SchemaName).Op("=").Add(message(d.SchemaJSON)))
	}
	return code
}

func method(about, receiver, name string) *jen.Statement {
	return comment(name + " " + about).Func().Params(jen.Id("v").Id(receiver)).Id(name)
}

func stringMethod(t *plan.Type) jen.Code {
	return method("implements fmt.Stringer.", t.Name, "String").Params().String().Add(oneLine(jen.Return(printed(t))))
}

// printed is the text for v, a value of t.
func printed(t *plan.Type) jen.Code {
	switch {
	case t.Secret:
		return jen.Qual(showPath, "Redacted")
	case t.Form == plan.Unit:
		return jen.Lit(plan.ValueText(t.Value))
	case t.Form == plan.Box && t.ByValue:
		return jen.Qual(showPath, "Scalar").Call(jen.Id("v").Dot("Value"))
	}
	return jen.Qual(showPath, "String").Call(jen.Id("v"))
}

func logMethod(t *plan.Type) jen.Code {
	value := jen.Qual(showPath, "Log").Call(jen.Id("v"))
	if t.HoldsSecret {
		value = jen.Qual(showPath, "LogRedacted").Call(address(t.Table()), local("v").address())
	}
	return method("implements slog.LogValuer.", t.Name, "LogValue").Params().Qual("log/slog", "Value").Add(oneLine(jen.Return(value)))
}

func knownMethod(d *plan.Decl) jen.Code {
	var names []jen.Code
	for _, c := range d.Constants {
		names = append(names, jen.Id(c.Name))
	}
	known := method("reports whether v is one of the schema's values.", d.Name, "Known").Params().Bool()
	if len(names) == 1 {
		return known.Block(jen.Return(jen.Id("v").Op("==").Add(names[0])))
	}
	return known.Block(jen.Switch(jen.Id("v")).Block(caseOf(names).Block(jen.Return(jen.True()))), jen.Return(jen.False()))
}

// getter makes a new value of a default each time, since a caller may change it.
func getter(t *plan.Type, field *plan.Field) jen.Code {
	held := local("v").dot(field.Name)
	given := held.dot("Value").value()
	if field.Flat {
		given = goType(field.Ref).Values(jen.Id("Value").Op(":").Add(given), jen.Id("Valid").Op(":").Add(held.dot("Present").value()))
	}
	body := []jen.Code{jen.If(present(held, field)).Block(jen.Return(given))}
	switch {
	case field.PlainDefault && field.Flat:
		body = append(body, jen.Return(goType(field.Ref).Values(jen.Id("Value").Op(":").Add(literal(field.Default)), jen.Id("Valid").Op(":").True())))
	case field.PlainDefault:
		body = append(body, jen.Return(literal(field.Default)))
	default:
		body = append(body, jen.Var().Id("value").Add(goType(field.Ref)),
			jen.Qual(implPath, "Default").Call(address(t.Table()), jen.Lit(field.Key), local("value").address(), message(field.Default.String())),
			jen.Return(jen.Id("value")))
	}
	return method(fmt.Sprintf("returns %s, or the schema's default where that is absent.", field.Name), t.Name, field.Getter).
		Params().Add(goType(field.Ref)).Block(body...)
}

// marshalers is the methods for encoding/json and fxamacker/cbor. They marshal held, and unmarshal into what target points to, if there is one.
func marshalers(typeName, table string, holdsSecret bool, held operand, target jen.Code) (methods []jen.Code) {
	for _, format := range []wireFormat{inJSON, inCBOR} {
		implements, marshal, unmarshal := "implements "+strings.ToLower(string(format)), "Marshal"+string(format), "Unmarshal"+string(format)
		encoder := implPath
		if holdsSecret && format == inJSON {
			encoder = showPath
		}
		methods = append(methods, method(implements+".Marshaler.", typeName, marshal).Params().Params(jen.Index().Byte(), jen.Error()).
			Add(oneLine(jen.Return(jen.Qual(encoder, marshal).Call(address(table), held.value())))))
		if target != nil {
			methods = append(methods, method(implements+".Unmarshaler.", "*"+typeName, unmarshal).Params(jen.Id("data").Index().Byte()).Error().
				Add(oneLine(jen.Return(jen.Qual(implPath, unmarshal).Call(address(table), target, jen.Id("data"))))))
		}
	}
	return methods
}

// yamlMethods is the methods that YAML libraries look for. They go by way of those for JSON.
func yamlMethods(typeName string) []jen.Code {
	return []jen.Code{
		method("lets a YAML library write the type, with every check.", typeName, "MarshalYAML").Params().Params(jen.Any(), jen.Error()).
			Add(oneLine(jen.Return(jen.Qual(yamlPath, "Marshal").Call(jen.Id("v"))))),
		method("lets a YAML library read the type, with every check.", "*"+typeName, "UnmarshalYAML").Params(jen.Id("read").Func().Params(jen.Any()).Error()).Error().
			Add(oneLine(jen.Return(jen.Qual(yamlPath, "Unmarshal").Call(jen.Id("v"), jen.Id("read"))))),
	}
}

func holder(d *plan.Decl) []jen.Code {
	code := []jen.Code{comment(d.Holder + " holds a [" + d.Name + "] in a struct of your own, where encoding/json could not fill the interface.").
		Type().Id(d.Holder).Struct(jen.Id("Value").Add(goType(d.Ref)))}
	return append(code, marshalers(d.Holder, d.Table, d.Ref.Type.HoldsSecret, local("v").dot("Value"), local("v").dot("Value").address())...)
}

func predicate(d *plan.Decl) jen.Code {
	t, v, table := d.Ref.Type, local("v").address(), d.Table
	if goName(t) != "" {
		v = jen.Parens(jen.Op("*").Id(goName(t))).Call(v)
	}
	if t.Name != "" {
		table = t.Table()
	}
	return comment(d.Predicate + " reports whether the schema accepts v as " + d.Name + ".").
		Func().Id(d.Predicate).Params(jen.Id("v").Add(underlying(t))).Bool().
		Block(jen.Return(jen.Qual(implPath, "Valid").Call(address(table), v)))
}
