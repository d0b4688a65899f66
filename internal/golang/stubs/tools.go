package stubs

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/bundle"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// planTools makes a tool of each request and each operation that can be one.
func (p *builder) planTools() {
	if !p.Tools {
		return
	}
	if r := p.Plan.RPC; r != nil {
		for _, side := range r.Sides {
			set := &plan.Toolset{Handler: side.Handler()}
			for _, m := range side.Methods {
				if !m.Notification && (r.Table.Cancel == nil || r.Table.Cancel.Declared != m.Source) {
					set.Tools = append(set.Tools, p.methodTool(m))
				}
			}
			p.addToolset(set, func() string {
				return "Add" + p.FirstFree(side.Name, "Side", func(stem string) []string { return []string{"Add" + stem + "Tools"} }) + "Tools"
			})
		}
	}
	if stubs := p.Plan.HTTP; stubs != nil {
		p.addToolset(&plan.Toolset{Handler: stubs.Handler, Tools: p.operationTools()}, func() string { return p.FixedName("Add", "Tools") })
	}
	if p.Plan.Toolsets == nil {
		p.Problems.Addf(diag.Pos{File: p.Doc.File, Line: 1, Col: 1}, "-mcp-tools needs a method table with requests, or -http and an operation that takes no file and is no stream")
	}
}

// notInToolName matches what MCP does not allow in a tool's name, which may have at most maxToolName characters.
var notInToolName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

const maxToolName = 128

func (p *builder) addToolset(set *plan.Toolset, name func() string) {
	if set.Tools == nil {
		return
	}
	set.Name, p.Plan.Toolsets = name(), append(p.Plan.Toolsets, set)
	owners := map[string]*plan.Tool{}
	for _, t := range set.Tools {
		t.Name = cmp.Or(strings.Trim(notInToolName.ReplaceAllString(t.Name, "_"), "_"), "_")
		if len(t.Name) > maxToolName { // the names of long paths differ in their verbs and at their ends
			t.Name = t.Name[:maxToolName/2-1] + "_" + t.Name[len(t.Name)-maxToolName/2:]
		}
		if other := owners[t.Name]; other != nil {
			p.Problems.Addf(t.Source.Pos, "%q and %q would both be the tool %q; rename one, or leave it out with -select", other.Source.Name, t.Source.Name, t.Name)
		}
		owners[t.Name], t.Description = t, strings.TrimSpace(t.Source.Description)
	}
}

func isObject(d *plan.Decl) bool { return d.Ref.Type.Kinds == impl.Object && !d.Ref.Nullable }

func (p *builder) methodTool(m *plan.RPCMethod) *plan.Tool {
	t, input := &plan.Tool{Name: m.Key, Method: m, Source: m.Source.Label}, m.Source.Params
	if input == nil {
		input = model.ClosedObject(nil)
	} else if !isObject(m.Params) {
		t.ParamsKey = "value"
		input = model.ClosedObject([]model.Property{{Key: t.ParamsKey, Schema: input}}, t.ParamsKey)
	}
	p.describeTool(t, input, m.Source.Result, m.Result, false)
	return t
}

func (p *builder) operationTools() (tools []*plan.Tool) {
	var leftOut []string
	ids := map[string]int{}
	for _, o := range p.Plan.HTTP.Operations {
		ids[o.ID]++
	}
	for _, o := range p.Plan.HTTP.Operations {
		if !o.HasPlainAnswer() || o.FileResult || o.Bodies != nil && (o.Body == nil || holdsFile(o.Body.Ref.Type, 3)) {
			leftOut = append(leftOut, o.Label.Name)
			continue
		}
		input, bodyKey := o.Arguments()
		t := &plan.Tool{Name: o.ID, Operation: o, BodyKey: bodyKey, Source: o.Label}
		if o.ID == "" || ids[o.ID] > 1 {
			t.Name = naming.Unexported(o.Name)
		}
		t.Source.Description = cmp.Or(t.Source.Description, o.Label.Name)
		p.describeTool(t, input, o.ResultSchema, o.Result, o.OptionalResult)
		tools = append(tools, t)
	}
	p.noteList("are no tools, since they carry files or only stream", leftOut)
	var untyped []string
	for _, t := range tools {
		if t.Output == "" && t.Operation.Result != nil {
			untyped = append(untyped, t.Source.Name)
		}
	}
	p.noteList(fmt.Sprintf("publish no output schema, since it would be longer than %d KiB", bundle.MaxInlined>>10), untyped)
	return tools
}

// noteList adds a note about some operations, if there are any.
func (p *builder) noteList(what string, names []string) {
	const shown = 10
	if len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("and %d more", len(names)-shown))
	}
	if names != nil {
		p.Plan.Notes = append(p.Plan.Notes, diag.Printable(fmt.Sprintf("%s: note: these operations %s: %s", p.Doc.File, what, strings.Join(names, ", "))))
	}
}

// holdsFile reports whether t is a file, or has one at most depth levels down.
func holdsFile(t *plan.Type, depth int) bool {
	return t.Binding == &plan.FileBinding ||
		slices.ContainsFunc(t.Branches, func(b plan.Branch) bool { return holdsFile(b.Type, depth) }) ||
		depth > 0 && slices.ContainsFunc(t.Refs(), func(r *plan.Ref) bool { return holdsFile(r.Type, depth-1) })
}

// describeTool gives t its schemas. The result, which may be nil, is wrapped in an object unless it always is one.
func (p *builder) describeTool(t *plan.Tool, input, output *model.Schema, result *plan.Decl, optional bool) {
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
