package plan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/schema/bundle"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// A Toolset is a function that adds the methods of one handler to an MCP server.
type Toolset struct {
	// Name names the function, and Handler the interface that it takes.
	Name, Handler string
	Tools         []*Tool
}

// A Tool is a request of a method table, or an HTTP operation.
type Tool struct {
	Name, Description string
	// Input and Output are JSON Schemas. Output is empty where there is no result, or its schema is too long.
	Input, Output string
	// ParamsKey, BodyKey and ResultKey are the keys that hold those values, which otherwise are the object itself.
	ParamsKey, BodyKey, ResultKey string
	// One of these is set.
	Method    *RPCMethod
	Operation *Operation

	source model.Label
}

// planTools makes a tool of each request and each operation that can be one.
func (p *planner) planTools() {
	if !p.Tools {
		return
	}
	if r := p.plan.RPC; r != nil {
		for _, side := range r.Sides {
			set := &Toolset{Handler: side.Handler()}
			for _, m := range side.Methods {
				if !m.Notification && (r.Table.Cancel == nil || r.Table.Cancel.Declared != m.Source) {
					set.Tools = append(set.Tools, p.methodTool(m))
				}
			}
			p.addToolset(set, func() string {
				return "Add" + p.firstFree(side.Name, "Side", func(stem string) []string { return []string{"Add" + stem + "Tools"} }) + "Tools"
			})
		}
	}
	if stubs := p.plan.HTTP; stubs != nil {
		p.addToolset(&Toolset{Handler: stubs.Handler, Tools: p.operationTools()}, func() string { return p.fixedName("Add", "Tools") })
	}
	if p.plan.Toolsets == nil {
		p.problems.Addf(diag.Pos{File: p.doc.File, Line: 1, Col: 1}, "-mcp-tools needs a method table with requests, or -http and an operation that takes no file and is no stream")
	}
}

// notInToolName matches what MCP does not allow in a tool's name, which may have at most maxToolName characters.
var notInToolName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

const maxToolName = 128

func (p *planner) addToolset(set *Toolset, name func() string) {
	if set.Tools == nil {
		return
	}
	set.Name, p.plan.Toolsets = name(), append(p.plan.Toolsets, set)
	owners := map[string]*Tool{}
	for _, t := range set.Tools {
		t.Name = cmp.Or(strings.Trim(notInToolName.ReplaceAllString(t.Name, "_"), "_"), "_")
		t.Name = t.Name[:min(len(t.Name), maxToolName)]
		if other := owners[t.Name]; other != nil {
			p.problems.Addf(t.source.Pos, "%q and %q would both be the tool %q; rename one, or leave it out with -select", other.source.Name, t.source.Name, t.Name)
		}
		owners[t.Name], t.Description = t, strings.TrimSpace(t.source.Description)
	}
}

func isObject(d *Decl) bool { return d.Ref.Type.Kinds == impl.Object && !d.Ref.Nullable }

func (p *planner) methodTool(m *RPCMethod) *Tool {
	t, input := &Tool{Name: m.Key, Method: m, source: m.Source.Label}, m.Source.Params
	if input == nil {
		input = model.ClosedObject(nil)
	} else if !isObject(m.Params) {
		t.ParamsKey = "value"
		input = model.ClosedObject([]model.Property{{Key: t.ParamsKey, Schema: input}}, t.ParamsKey)
	}
	p.describeTool(t, input, m.Source.Result, m.Result, false)
	return t
}

func (p *planner) operationTools() (tools []*Tool) {
	var leftOut []string
	ids := map[string]int{}
	for _, o := range p.plan.HTTP.Operations {
		ids[o.ID]++
	}
	for _, o := range p.plan.HTTP.Operations {
		if !o.HasPlainAnswer() || o.FileResult || o.Bodies != nil && (o.Body == nil || o.Body.Ref.Type.holdsFile(3)) {
			leftOut = append(leftOut, o.Label.Name)
			continue
		}
		input, bodyKey := o.Arguments()
		t := &Tool{Name: o.ID, Operation: o, BodyKey: bodyKey, source: o.Label}
		if o.ID == "" || ids[o.ID] > 1 {
			t.Name = naming.Unexported(o.Name)
		}
		t.source.Description = cmp.Or(t.source.Description, o.Label.Name)
		p.describeTool(t, input, o.ResultSchema, o.Result, o.OptionalResult)
		tools = append(tools, t)
	}
	p.noteList("are no tools, since they carry files or only stream", leftOut)
	var untyped []string
	for _, t := range tools {
		if t.Output == "" && t.Operation.Result != nil {
			untyped = append(untyped, t.source.Name)
		}
	}
	p.noteList(fmt.Sprintf("publish no output schema, since it would be longer than %d KiB", bundle.MaxInlined>>10), untyped)
	return tools
}

// noteList adds a note about some operations, if there are any.
func (p *planner) noteList(what string, names []string) {
	const shown = 10
	if len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("and %d more", len(names)-shown))
	}
	if names != nil {
		p.plan.Notes = append(p.plan.Notes, diag.Printable(fmt.Sprintf("%s: note: these operations %s: %s", p.doc.File, what, strings.Join(names, ", "))))
	}
}

// holdsFile reports whether t is a file, or has one at most depth levels down.
func (t *Type) holdsFile(depth int) bool {
	return t.Binding == &fileBinding ||
		slices.ContainsFunc(t.branches, func(b branch) bool { return b.typ.holdsFile(depth) }) ||
		depth > 0 && slices.ContainsFunc(t.refs(), func(r *Ref) bool { return r.Type.holdsFile(depth - 1) })
}

// describeTool gives t its schemas. The result, which may be nil, is wrapped in an object unless it always is one.
func (p *planner) describeTool(t *Tool, input, output *model.Schema, result *Decl, optional bool) {
	t.Input = string(bundle.Inlined(input, model.Received))
	if output == nil {
		return
	}
	if optional || !isObject(result) {
		t.ResultKey = "result"
		if output = model.ClosedObject([]model.Property{{Key: t.ResultKey, Schema: output}}, t.ResultKey); optional {
			output.Required = nil
		}
	}
	t.Output = string(bundle.Inlined(output, model.Sent))
}
