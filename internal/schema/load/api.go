package load

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/front/api"
	"github.com/protogen/protogen/internal/schema/model"
)

// readAPI fills d from an API document. All of it is loaded even where a part is asked for, since
// the rest says which way that part travels and what extends it. Faults in the rest are held back.
func (l *loader) readAPI(d *model.Document) {
	f := l.main
	contents := f.format.Read(api.Site{Node: f.root, File: f.path}, frontLoader{l}, l.WholeOperations)
	d.Root = l.New(f.root.Pos, f.path, "")
	d.Root.Title, d.Root.Description, d.Defs = contents.Title, contents.Description, contents.Defs
	for _, node := range f.defs {
		if s := l.schema(node); f.format.Name != "Swagger" || s.Scope != nil { // its own definitions are its components
			d.Defs = append(d.Defs, s)
		}
	}
	if d.RPC == nil {
		d.RPC = contents.RPC
	}
	l.Requests, l.Responses, l.Components = contents.Requests, contents.Responses, d.Defs
	d.API, d.Bodies, l.owned = &contents.API, contents.Bodies, contents.Owned
	if l.partial() && (len(d.Defs) > 0 || contents.Operations != nil) {
		l.held = map[diag.Pos]findings{}
		d.RPC = l.selectedTable(d.RPC, d.RPC == contents.RPC, d.Defs)
		return
	}
	l.Problems, l.Warnings = append(l.Problems, contents.Problems...), append(l.Warnings, contents.Warnings...)
	d.Services = l.services(f)
	usable := slices.ContainsFunc(contents.Operations, func(op *model.Operation) bool { return op.Messages != nil || op.HTTP != nil })
	if len(d.Defs) == 0 && !usable && d.RPC == nil && len(l.Problems) == 0 && !l.partial() {
		l.Problems.Addf(f.root.Pos, "this %s document has no JSON schema, in its components or in its operations", f.format)
		for _, skipped := range contents.Warnings {
			l.Problems = append(l.Problems, skipped.Problem)
		}
	}
}

// selectedTable keeps those of a document's own methods that are selected, and takes their names out of the selection.
func (l *loader) selectedTable(table *model.RPC, own bool, defs []*model.Schema) *model.RPC {
	if table == nil || !own {
		return table
	}
	table.Methods = slices.DeleteFunc(table.Methods, func(m *model.RPCMethod) bool { return !slices.Contains(l.Select, m.Name) })
	l.Select = slices.DeleteFunc(slices.Clone(l.Select), func(name string) bool {
		return slices.ContainsFunc(table.Methods, func(m *model.RPCMethod) bool { return m.Name == name }) &&
			!slices.ContainsFunc(defs, func(s *model.Schema) bool { return s.Name == name })
	})
	if len(table.Methods) == 0 {
		return nil
	}
	return table
}

// findings is what is wrong with one schema.
type findings struct {
	problems diag.Problems
	warnings diag.Warnings
}

// blame runs a step that finds faults in s. Where only a part of the schemas is wanted, they are held back.
func (l *loader) blame(s *model.Schema, step func()) {
	problems, warnings := len(l.Problems), len(l.Warnings)
	step()
	for i := warnings; i < len(l.Warnings); i++ {
		l.Warnings[i].Schema = s.Pos
	}
	if l.held != nil && (len(l.Problems) > problems || len(l.Warnings) > warnings) {
		held := l.held[s.Pos]
		l.held[s.Pos] = findings{append(held.problems, l.Problems[problems:]...), append(held.warnings, l.Warnings[warnings:]...)}
		l.Problems, l.Warnings = l.Problems[:problems], l.Warnings[:warnings]
	}
}

// release reports what was held back of the schemas that are kept.
func (l *loader) release() {
	for _, s := range l.All {
		l.Problems, l.Warnings = append(l.Problems, l.held[s.Pos].problems...), append(l.Warnings, l.held[s.Pos].warnings...)
	}
}

// A located node is one with the place that it has or would have.
type located struct {
	node  *doc.Node
	place place
}

// frontLoader is the loader as a front end sees it.
type frontLoader struct{ *loader }

func (l frontLoader) placeOf(at api.Site) place {
	// A site was reached from the root of its file, so the pointer leads somewhere.
	_, p, _ := l.locate(l.files[filepath.Clean(at.File)].root, at.Pointer)
	return p
}

func (l frontLoader) Resolve(ref string, from api.Site) (api.Site, error) {
	target, pointer, err := l.split(ref, new(l.placeOf(from)), true)
	if err != nil {
		return api.Site{}, err
	}
	if pointer != "" && pointer[0] != '/' {
		return api.Site{}, errors.New("its fragment is not a JSON Pointer")
	}
	node, p, err := l.locate(target.root, pointer)
	if err != nil {
		return api.Site{}, err
	}
	l.tables[from.Node] = &located{node, p}
	return api.Site{Node: node, File: p.file.path, Pointer: p.pointer}, nil
}

func (l frontLoader) Schema(at api.Site, name string) *model.Schema {
	p := l.placeOf(at)
	p.name = name
	l.index(at.Node, p)
	s := l.schema(at.Node)
	if name != "" {
		s.Name, s.Scope = name, nil
	}
	return s
}

func (l frontLoader) OnlyRefers(at api.Site) bool {
	if at.Node.Get("$ref") == nil {
		return false
	}
	p := l.placeOf(at)
	r := &reader{node: at.Node, at: &p, onlyRef: p.refAlone}
	return !slices.ContainsFunc(at.Node.Members, func(m doc.Member) bool {
		k, known := keywords[m.Key]
		return known && !k.annotation && m.Key != "$ref" && r.get(m.Key) != nil && (m.Key != "nullable" || m.Value.IsTrue())
	})
}

func (l frontLoader) Forward(from, to api.Site) {
	p := l.placeOf(from)
	p.sameAs = to.Node
	l.places[from.Node] = &p
}

func (l frontLoader) New(at api.Site) *model.Schema {
	return l.Graph.New(at.Node.Pos, at.File, at.Pointer)
}
