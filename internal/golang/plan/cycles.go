package plan

import "github.com/protogen/protogen/internal/graph"

// maxEmbedded is the most words of a struct that another holds by value. Structs that each
// hold the next one twice would otherwise double in size at every level.
const maxEmbedded = 4096

// breakCycles turns fields into pointers where a struct would contain itself: the optional
// and nullable fields of a cycle, and all the fields of one that has none.
func (p *planner) breakCycles() {
	for _, evenRequired := range []bool{false, true} {
		component := graph.Components(p.types, func(t *Type) (inner []*Type) {
			for _, f := range embedded(t) {
				inner = append(inner, f.Ref.Type)
			}
			return inner
		})
		for _, t := range p.types {
			for _, f := range embedded(t) {
				if component[f.Ref.Type] == component[t] && (evenRequired || !f.Required || f.Ref.Nullable) {
					f.Ref.Pointer = true
				}
			}
		}
	}
	sizes := map[*Type]int{}
	for _, t := range p.types {
		wordsOf(t, sizes)
	}
}

// embedded returns the fields of t that hold a struct by value.
func embedded(t *Type) []*Field {
	var fields []*Field
	for _, f := range t.Fields {
		if !f.Ref.Pointer && f.Ref.Type.Form.IsStruct() {
			fields = append(fields, f)
		}
	}
	return fields
}

func wordsOf(t *Type, sizes map[*Type]int) int {
	if sizes[t] == 0 {
		size := 1 + 4*len(t.Fields)
		for _, f := range embedded(t) {
			inner := wordsOf(f.Ref.Type, sizes)
			if f.Ref.Pointer = inner > maxEmbedded; !f.Ref.Pointer {
				size += inner
			}
		}
		sizes[t] = size
	}
	return sizes[t]
}
