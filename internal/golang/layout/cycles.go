package layout

import (
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/graph"
)

// maxEmbedded is the most words of a struct that another holds by value. Structs that each
// hold the next one twice would otherwise double in size at every level.
const maxEmbedded = 4096

// breakCycles turns fields into pointers where a struct would contain itself: the optional
// and nullable fields of a cycle, and all the fields of one that has none.
func (p *typeStep) breakCycles() {
	for _, evenRequired := range []bool{false, true} {
		component := graph.Components(p.Used, func(t *plan.Type) (inner []*plan.Type) {
			for _, f := range embedded(t) {
				inner = append(inner, f.Ref.Type)
			}
			return inner
		})
		for _, t := range p.Used {
			for _, f := range embedded(t) {
				if component[f.Ref.Type] == component[t] && (evenRequired || !f.Required || f.Ref.Nullable) {
					f.Ref.Pointer = true
				}
			}
		}
	}
	sizes := map[*plan.Type]int{}
	for _, t := range p.Used {
		wordsOf(t, sizes)
	}
}

// embedded returns the fields of t that hold a struct by value.
func embedded(t *plan.Type) []*plan.Field {
	var fields []*plan.Field
	for _, f := range t.Fields {
		if !f.Ref.Pointer && f.Ref.Type.Form.IsStruct() {
			fields = append(fields, f)
		}
	}
	return fields
}

func wordsOf(t *plan.Type, sizes map[*plan.Type]int) int {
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
