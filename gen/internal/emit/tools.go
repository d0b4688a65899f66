package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

const (
	toolsPath     = runtimePath + "mcptools"
	toolStubsPath = implPath + "/toolstubs"
	mcpPath       = "github.com/modelcontextprotocol/go-sdk/mcp"
)

// toolsets is the functions that add tools to an MCP server.
func (e *emitter) toolsets() (decls []jen.Code) {
	for _, set := range e.plan.Toolsets {
		var tools []jen.Code
		for _, t := range set.Tools {
			tools = append(tools, jen.Custom(lines("{", "}"), toolFields(t)...))
		}
		decls = append(decls, comment(fmt.Sprintf("%s adds a tool to server for each method of h that can be one. Package [mcptools] says how they behave.", set.Name)).
			Func().Id(set.Name).Params(jen.Id("server").Op("*").Qual(mcpPath, "Server"), jen.Id("h").Id(set.Handler), jen.Id("options").Op("...").Qual(toolsPath, "Option")).Block(
			jen.Qual(toolsPath, "Add").Call(jen.Id("server"), jen.Index().Qual(toolStubsPath, "Tool").Custom(lines("{", "}"), tools...), jen.Id("options"))))
	}
	return decls
}

func toolFields(t *plan.Tool) []jen.Code {
	fields := withText(withText(withText(withText(nil, "Name", t.Name), "Description", t.Description), "Input", t.Input), "Output", t.Output)
	fields = withText(withText(withText(fields, "ParamsKey", t.ParamsKey), "BodyKey", t.BodyKey), "ResultKey", t.ResultKey)
	withTables := func(params, result *plan.Decl) {
		if params != nil {
			fields = append(fields, keyed("Params", address(params.Table)))
		}
		if result != nil {
			fields = append(fields, keyed("Result", address(result.Table)))
		}
	}
	if o := t.Operation; o != nil {
		withTables(o.Params, o.Result)
		return append(fields, keyed("Operation", address(o.Descriptor)), keyed("Handle", handleFunc(o.Name, operationArgs(o), o.HasResult())))
	}
	m, args := t.Method, []jen.Code{jen.Id("ctx")}
	if withTables(m.Params, m.Result); m.Params != nil {
		args = append(args, fromInput("Params", goType(m.Params.Ref)))
	}
	return append(fields, keyed("Handle", handleFunc(m.Name, args, m.Result != nil)))
}
