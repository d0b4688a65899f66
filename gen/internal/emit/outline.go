package emit

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/runtime/impl/outline"
)

const outlinePath = implPath + "/outline"

var outlineKinds = map[outline.Kind]string{
	outline.Any: "Any", outline.Text: "Text", outline.List: "List",
	outline.Map: "Map", outline.Struct: "Struct", outline.Union: "Union",
}

// outlines is the variables that tell Views which parts of a state stand alone.
func (e *emitter) outlines() (all []jen.Code) {
	for _, o := range e.plan.Outlines {
		decls := []jen.Code{jen.Var().Id(o.Name).Op("=").Add(outlineLiteral(o))}
		if o.Recursive { // Go refuses a variable whose value leads back to it
			decls = []jen.Code{
				jen.Var().Id(o.Name).Qual(outlinePath, "Node"),
				jen.Func().Id("init").Params().Block(jen.Id(o.Name).Op("=").Add(outlineLiteral(o))),
			}
		}
		all = append(all, decls...)
	}
	return all
}

// withOutline is the call that gives a state's Remote its outline, if it has one.
func withOutline(o *plan.Outline) jen.Code {
	if o == nil {
		return jen.Null()
	}
	return jen.Op(".").Line().Id("WithOutline").Call(outlineAddress(o))
}

func outlineAddress(o *plan.Outline) jen.Code {
	switch {
	case o.Name != "":
		return jen.Op("&").Id(o.Name)
	case o.Kind == outline.Any:
		return jen.Op("&").Qual(outlinePath, "AnyValue")
	case o.Kind == outline.Text && o.Min == 0 && o.Max == 0:
		return jen.Op("&").Qual(outlinePath, "AnyText")
	}
	return jen.Op("&").Add(outlineLiteral(o))
}

func outlineLiteral(o *plan.Outline) jen.Code {
	items := []jen.Code{jen.Id("Kind").Op(":").Qual(outlinePath, outlineKinds[o.Kind])}
	for i, bound := range []int64{o.Min, o.Max} {
		if bound != 0 {
			items = append(items, jen.Id([]string{"Min", "Max"}[i]).Op(":").Op(strconv.FormatInt(bound, 10)))
		}
	}
	if o.Item != nil {
		items = append(items, jen.Id("Item").Op(":").Add(outlineAddress(o.Item)))
	}
	var parts []jen.Code
	for _, part := range o.Parts {
		fields := []jen.Code{jen.Id("Name").Op(":").Lit(part.Name), jen.Id("Node").Op(":").Add(outlineAddress(part.Outline))}
		if o.Kind == outline.Struct {
			fields = append([]jen.Code{jen.Id("Key").Op(":").Lit(part.Key)}, fields...)
		}
		parts = append(parts, jen.Values(fields...))
	}
	if parts != nil {
		items = append(items, jen.Id("Parts").Op(":").Index().Qual(outlinePath, "Part").Custom(lines("{", "}"), parts...))
	}
	return jen.Qual(outlinePath, "Node").Values(items...)
}
