package shapes

import (
	"go/token"
	"maps"
	"path/filepath"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

func locate(s *model.Schema) plan.Location {
	return plan.Location{File: filepath.Clean(s.File), Pointer: s.Pointer}
}

// planImports plans each imported package, to learn its names.
func (p *Graph) planImports(makePlan func(*model.Document, plan.Options) (*plan.Plan, error)) {
	for _, each := range p.Imports {
		file := filepath.Clean(each.Document.File)
		other, err := makePlan(each.Document, each.Options)
		if problems, ok := err.(diag.Problems); ok { //nolint:errorlint // the planner returns them as they are
			p.Problems = append(p.Problems, problems...)
			continue
		}
		maps.Copy(p.Plan.Foreign, other.Foreign)
		for _, d := range other.Decls {
			if d.Schema != nil && d.Role != plan.Uses && locate(d.Schema).File != filepath.Clean(p.Doc.File) {
				p.Plan.Foreign[locate(d.Schema)] = importOf(each.Path, d)
			}
		}
		used := false
		for _, s := range p.Doc.All {
			at := locate(s)
			_, known := p.Plan.Foreign[at]
			if used = used || at.File == file; at.File == file && !known && s.Name != "" && at.Pointer != "" && each.Document.Root == nil {
				p.Problems.Addf(s.Pos, "%s has no type for %q; add it to that target's -select", each.Path, s.Name)
			}
		}
		if !used {
			p.Plan.Warnings.Addf(diag.Pos{File: p.Doc.File, Line: 1, Col: 1}, "-import has no effect: no reference leads into %s", file)
		}
	}
}

// importOf returns how to use d from another package, or nil where its type is better spelled out again.
func importOf(path string, d *plan.Decl) *plan.Binding {
	b := &plan.Binding{Via: plan.ViaCodec, Path: path, Name: d.Name, Codec: d.Codec, Nullable: d.Ref.Nullable}
	t := d.Ref.Type
	if d.Role == plan.Aliases && (d.Ref.Nullable || t.Name != "") {
		b.Name = t.Name
	}
	if d.Role == plan.Declares || t.Form == plan.Opaque || t.Form == plan.Null || b.Name == "" {
		return nil
	}
	return b
}

// dropImported takes the definitions that other packages have out of the plan, and binds their shapes.
func (p *Graph) dropImported() {
	p.Plan.Decls = slices.DeleteFunc(p.Plan.Decls, func(d *plan.Decl) bool {
		b, foreign := p.Plan.Foreign[locate(d.Schema)]
		if b != nil {
			s := p.ShapeOf(d.Schema)
			s.Kinds &^= impl.Null
			if first := p.imported[s.Key()]; len(s.Atoms) > 0 && (first == nil || (first.Codec != first.Name+"Codec" && token.IsExported(b.Codec))) {
				p.imported[s.Key()] = b
			}
		}
		return foreign
	})
}
