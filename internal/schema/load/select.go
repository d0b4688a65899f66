package load

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/front/api"
	"github.com/protogen/protogen/internal/schema/model"
)

// selectDefinitions keeps the definitions and operations that Options.Select names. It returns the nodes that pointers have led to.
func (l *loader) selectDefinitions(d *model.Document) (pointed []*doc.Node) {
	f, offered := l.main, d.Defs
	var (
		names                []string
		operations, selected []*model.Operation
	)
	for _, s := range offered {
		names = append(names, s.Name)
	}
	for _, node := range f.defs {
		names = append(names, l.places[node].name)
	}
	if d.API != nil {
		operations = d.API.Operations
	}
	d.Root, d.Defs, l.offered = nil, nil, append(operationNames(operations), names...)
	for _, want := range l.Select {
		i, matches := slices.Index(names, want), operationsNamed(operations, want, func(text string) string { return text })
		if i < 0 && matches == nil && f.format != nil && !strings.HasPrefix(want, "#") { // as Go spells it
			i, matches = slices.IndexFunc(names, func(name string) bool { return api.Fold(name) == api.Fold(want) }), operationsNamed(operations, want, api.Fold)
		}
		switch node := l.pointedTo(want); {
		case matches != nil && (i < 0 || l.WholeOperations):
			selected = append(selected, matches...)
		case i >= len(offered):
			d.Defs = append(d.Defs, l.schema(f.defs[i-len(offered)]))
		case i >= 0:
			d.Defs = append(d.Defs, offered[i])
		case node != nil:
			if want == "#" {
				d.Root = l.schema(node)
			}
			d.Defs, pointed = append(d.Defs, l.schema(node)), append(pointed, node)
		default:
			l.sought = append(l.sought, want)
		}
	}
	l.keepOperations(d, selected)
	if l.sought != nil && f.format == nil { // the rest of the file says which others there are
		l.held = map[diag.Pos]findings{}
		for _, node := range append([]*doc.Node{f.root}, f.defs...) {
			l.schema(node)
		}
	}
	return pointed
}

func (l *loader) pointedTo(want string) (node *doc.Node) {
	if pointer, ok := strings.CutPrefix(want, "#"); ok {
		node, _ = l.follow(l.main.root, pointer)
	}
	return node
}

// keepOperations leaves d with only the selected operations, and gives it the types that are named after them.
func (l *loader) keepOperations(d *model.Document, selected []*model.Operation) {
	if selected == nil {
		d.API = nil
		return
	}
	d.API.Operations = slices.DeleteFunc(slices.Clone(d.API.Operations), func(op *model.Operation) bool { return !slices.Contains(selected, op) })
	for _, op := range d.API.Operations {
		d.Defs = append(d.Defs, l.owned[op]...)
	}
}

// namesOf returns all by which a selection may name op.
func namesOf(op *model.Operation) []string {
	names := []string{op.Name}
	if e := op.HTTP; e != nil {
		if e.ID != "" {
			names = append(names, e.ID)
		}
		for _, tag := range e.Tags {
			names = append(names, "tag:"+tag)
		}
	}
	return names
}

func operationNames(operations []*model.Operation) (names []string) {
	for _, op := range operations {
		names = append(names, namesOf(op)...)
	}
	return names
}

// operationsNamed returns those that have a name which is the same as want, once both are folded.
func operationsNamed(operations []*model.Operation, want string, fold func(string) string) (found []*model.Operation) {
	for _, op := range operations {
		if slices.ContainsFunc(namesOf(op), func(name string) bool { return fold(name) == fold(want) }) || (op.HTTP != nil && op.HTTP.Stem == want) {
			found = append(found, op)
		}
	}
	return found
}

// selectFromOtherFiles looks for the selected names that the main file lacks, once the files that it refers to are read.
// A name may have that of its file or folder before it, as the generated type then does.
func (l *loader) selectFromOtherFiles(d *model.Document) {
	for _, want := range l.sought {
		before := len(d.Defs)
		for _, s := range l.All {
			if s.Name == "" || s.File == l.main.path {
				continue
			}
			qualifiers := []string{"", model.Stem(s.File), filepath.Base(filepath.Dir(s.File))}
			if l.offered = append(l.offered, s.Name); slices.ContainsFunc(qualifiers, func(q string) bool { return api.Fold(q+" "+s.Name) == api.Fold(want) }) {
				d.Defs = append(d.Defs, s)
			}
		}
		if what := "definition"; len(d.Defs) == before {
			if len(l.owned) > 0 || l.WholeOperations {
				what = "definition, operation or tag"
			}
			l.Problems.Addf(l.main.root.Pos, "no %s is named %q%s%s", what, want, diag.Suggest(want, l.offered), l.otherFileHint())
		}
	}
}
