package plan

import (
	"go/token"
	"maps"
	"path/filepath"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// An Import is a schema file whose types another generated package has.
type Import struct {
	// Path is that package's import path, and Document and Options are what it is generated from.
	Path     string
	Document *model.Document
	Options  Options
}

// A location is a schema of any document.
type location struct{ file, pointer string }

func locate(s *model.Schema) location { return location{filepath.Clean(s.File), s.Pointer} }

// planImports plans each imported package, to learn its names.
func (p *planner) planImports() {
	for _, each := range p.Imports {
		file := filepath.Clean(each.Document.File)
		other, err := Make(each.Document, each.Options)
		if problems, ok := err.(diag.Problems); ok { //nolint:errorlint // Make returns them as they are
			p.problems = append(p.problems, problems...)
			continue
		}
		maps.Copy(p.plan.foreign, other.foreign)
		for _, d := range other.Decls {
			if d.schema != nil && d.Role != Uses && locate(d.schema).file != filepath.Clean(p.doc.File) {
				p.plan.foreign[locate(d.schema)] = importOf(each.Path, d)
			}
		}
		used := false
		for _, s := range p.doc.All {
			at := locate(s)
			_, known := p.plan.foreign[at]
			if used = used || at.file == file; at.file == file && !known && s.Name != "" && at.pointer != "" && each.Document.Root == nil {
				p.problems.Addf(s.Pos, "%s has no type for %q; add it to that target's -select", each.Path, s.Name)
			}
		}
		if !used {
			p.plan.Warnings.Addf(diag.Pos{File: p.doc.File, Line: 1, Col: 1}, "-import has no effect: no reference leads into %s", file)
		}
	}
}

// importOf returns how to use d from another package, or nil where its type is better spelled out again.
func importOf(path string, d *Decl) *Binding {
	b := &Binding{Via: ViaCodec, Path: path, Name: d.Name, Codec: d.Codec, Nullable: d.Ref.Nullable}
	t := d.Ref.Type
	if d.Role == Aliases && (d.Ref.Nullable || t.Name != "") {
		b.Name = t.Name
	}
	if d.Role == Declares || t.Form == Opaque || t.Form == Null || b.Name == "" {
		return nil
	}
	return b
}

// dropImported takes the definitions that other packages have out of the plan, and binds their shapes.
func (p *planner) dropImported() {
	p.plan.Decls = slices.DeleteFunc(p.plan.Decls, func(d *Decl) bool {
		b, foreign := p.plan.foreign[locate(d.schema)]
		if b != nil {
			s := p.shapeOf(d.schema)
			s.kinds &^= impl.Null
			if first := p.imported[s.key()]; len(s.atoms) > 0 && (first == nil || (first.Codec != first.Name+"Codec" && token.IsExported(b.Codec))) {
				p.imported[s.key()] = b
			}
		}
		return foreign
	})
}

// collectImports lists the packages of bound types, and reports a type in use that its package has no exported codec for.
func (p *planner) collectImports() {
	for _, t := range p.types {
		b := t.Binding
		if b != nil && b.Path != "" && !slices.Contains(p.plan.Imports, b.Path) {
			p.plan.Imports = append(p.plan.Imports, b.Path)
		}
		if b != nil && b.Via == ViaCodec && !token.IsExported(b.Codec) {
			p.problems.Addf(t.source().Pos, "%s exports no codec for %s; add it to that target's -codecs", b.Path, b.Name)
		}
	}
}
