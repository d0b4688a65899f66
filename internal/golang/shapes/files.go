package shapes

import (
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// A fileBinder gives the files of multipart forms their Go type.
type fileBinder struct {
	*Graph
	// shared holds the schemas that other bodies use too. A form gets a copy of such a one, since JSON cannot carry a file.
	shared map[*model.Schema]bool
	done   map[formPart]*model.Schema
}

// A formPart is a schema of a whole form, at depth 0, of a field, or of a field's elements.
type formPart struct {
	schema *model.Schema
	depth  int
}

// BindFiles gives the files in the operations' multipart forms their Go type.
func (p *Graph) BindFiles(operations []*plan.Operation) {
	var forms []*plan.Operation
	var others []*model.Schema
	for _, o := range operations {
		if o.Bodies != nil && o.Bodies[0].Encoding == model.Multipart {
			forms, others = append(forms, o), append(others, o.Answers()...)
		} else {
			others = append(others, o.Schemas()...)
		}
	}
	if forms == nil {
		return
	}
	b := fileBinder{p, model.Reachable(others...), map[formPart]*model.Schema{}}
	for _, o := range forms {
		if form := b.withFiles(formPart{o.Bodies[0].Schema, 0}); form != nil {
			o.Bodies[0].Schema, o.Bodies = form, o.Bodies[:1]
		}
	}
}

// withFiles returns the schema that has a file's type wherever part has a file, or nil where it has none.
func (b fileBinder) withFiles(part formPart) *model.Schema {
	s := part.schema
	if changed, ok := b.done[part]; ok || b.bound[s] != nil {
		return changed
	}
	b.done[part] = nil
	// OpenAPI 3.1 describes a file by a schema that says nothing.
	if part.depth > 0 && s.Kinds&impl.String != 0 && (s.IsFile() || !s.Constrains()) {
		file := s.Only(model.KeyDescription | model.KeyDeprecated | model.KeyGoName)
		file.Pos, file.File, file.Pointer, file.Kinds = s.Pos, s.File, s.Pointer, impl.String
		b.bound[file], b.done[part] = &plan.FileBinding, file
		return file
	}
	changed, files := s.Without(0), map[*model.Schema]bool{}
	replace := func(under model.Keywords, depth int) {
		changed.Replace(under, func(inner *model.Schema) *model.Schema {
			if file := b.withFiles(formPart{inner, depth}); file != nil {
				files[file] = true
				return file
			}
			return inner
		})
	}
	switch replace(model.Combinators, part.depth); part.depth {
	case 0:
		replace(model.KeyProperties, 1)
	case 1:
		replace(model.KeyItems, 2)
	}
	if len(files) == 0 {
		return nil
	}
	if part.depth > 0 && changed.AnyOf == nil && changed.OneOf != nil { // while it is checked, a file is a string
		changed.AnyOf, changed.OneOf = changed.OneOf, nil
	}
	if part.depth > 0 {
		slices.SortStableFunc(changed.AnyOf, func(x, y *model.Schema) int { return impl.One(files[y]) - impl.One(files[x]) })
	}
	if b.shared[s] {
		changed.Name, s = "", changed
	} else {
		changed.Annotations = s.Annotations
		*s = *changed
	}
	b.done[part] = s
	return s
}
