package load

import (
	"cmp"
	"errors"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/front/methods"
	"github.com/protogen/protogen/internal/schema/model"
)

// rpc loads f's method table, or returns nil where it has none or none is wanted.
// It takes the names of methods out of l.Select.
func (l *loader) rpc(f *file) *model.RPC {
	table, at := l.methodTable(f)
	if table == nil {
		return nil
	}
	for _, e := range l.selectedMethods(f, table) {
		at := at.child("methods").child(e.Name)
		e.Params, e.Result = l.methodSchema(e.ParamsNode, at.child("params")), l.methodSchema(e.ResultNode, at.child("result"))
		for i, declared := range e.Errors {
			declared.Data = l.methodSchema(e.DataNodes[i], at.child("errors").child(declared.Name).child("data"))
		}
		table.Methods = append(table.Methods, &e.RPCMethod)
	}
	if table.Methods == nil {
		return nil
	}
	for _, e := range table.Entries {
		if table.Cancel != nil && table.Cancel.Method == e.Name {
			table.Cancel.Declared = &e.RPCMethod
		}
	}
	return &table.RPC
}

// methodTable finds the table that the options ask for, and the place of the schemas in it.
func (l *loader) methodTable(f *file) (*methods.Table, place) {
	at := l.places[f.root].child(methods.Key)
	if derive := methods.Conventions[l.RPC]; derive != nil {
		return derive(f.root, &l.Problems), at
	}
	node := f.root.Get(methods.Key)
	if l.RPC != "" {
		// The file stands in for the schema's own key, so "#" means the schema. Paths start beside the file.
		node, at.file = l.tableFile(f), &file{path: l.RPC, root: f.root}
	} else if node != nil && !methods.IsMeant(node) {
		l.Warnings.Addf(node.Pos, `%q has no effect: a method table has "sides" and "methods"`, methods.Key)
		return nil, at
	}
	if node == nil {
		return nil, at
	}
	return methods.Read(node, &l.Problems), at
}

// tableFile reads the file that Options.RPC names. The table is all of it, or its x-rpc.
func (l *loader) tableFile(f *file) *doc.Node {
	data, err := l.ReadFile(l.RPC)
	if err != nil {
		l.Problems.Addf(f.root.Pos, "-rpc takes mcp, acp, dap or a file, and cannot read %s: %v", l.RPC, withoutPath(err))
		return nil
	}
	root, err := doc.Parse(l.RPC, data)
	if problem, ok := errors.AsType[diag.Problem](err); ok {
		l.Problems = append(l.Problems, problem)
		return nil
	}
	return cmp.Or(root.Get(methods.Key), root)
}

// selectedMethods returns the entries that l.Select names. Where it names none, they are all
// wanted, unless only part of the file is and no option has asked for the table.
func (l *loader) selectedMethods(f *file, table *methods.Table) []*methods.Entry {
	var named []*methods.Entry
	onlyMethod := map[string]bool{}
	for _, e := range table.Entries {
		if slices.Contains(l.Select, e.Name) {
			named = append(named, e)
			onlyMethod[e.Name] = !slices.ContainsFunc(f.defs, func(def *doc.Node) bool { return l.places[def].name == e.Name })
		}
	}
	if named == nil && (l.RPC != "" || (len(l.Select) == 0 && l.Pointer == "")) {
		return table.Entries
	}
	l.Select = slices.DeleteFunc(slices.Clone(l.Select), func(name string) bool { return onlyMethod[name] })
	return named
}

// methodSchema loads node, which may be nil. at is its place unless it stands in a schema.
func (l *loader) methodSchema(node *doc.Node, at place) *model.Schema {
	if node == nil {
		return nil
	}
	l.index(node, at)
	return l.schema(node)
}
