package shapes

import (
	"cmp"
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
)

// declareTypes finds the types in use, and decides which get a declaration and from which definition.
func (p *Graph) declareTypes() {
	p.collectTypes()
	for _, t := range p.Used {
		t.Declared = t.Form.IsStruct() || t.Form == plan.Union && !t.ByKind || t.IsEnum() ||
			(t.Form != plan.Opaque && t.Form != plan.Bound && t.ChosenName() != "")
	}
	p.assignRoles(false)
	for _, t := range p.Used {
		declareIfCyclic(t)
	}
	p.assignRoles(true)
	for _, t := range p.Used {
		if t.Form == plan.Union {
			p.settleMembers(t)
		}
	}
	// Flattening has dropped some unions and wrapping has added some variants.
	p.collectTypes()
	for _, t := range p.Used {
		t.Declared = t.Declared || t.Form == plan.Union
	}
	p.findNarrowed()
}

func (p *Graph) findNarrowed() {
	definers := map[*model.Schema]*plan.Type{}
	for _, d := range p.Plan.Decls {
		if d.Role == plan.Defines {
			definers[d.Schema] = d.Ref.Type
		}
	}
	for _, t := range p.Used {
		for _, a := range t.Shape.Atoms {
			if base := definers[a.Source]; base != nil && !t.Declared && base.Form == t.Form && base.Sized == t.Sized &&
				slices.EqualFunc(base.Refs(), t.Refs(), func(a, b *plan.Ref) bool { return *a == *b }) {
				t.Narrows = base
			}
		}
	}
}

func (p *Graph) collectTypes() {
	p.Used = nil
	seen := map[*plan.Type]bool{}
	add := func(t *plan.Type) {
		if !seen[t] {
			seen[t], p.Used = true, append(p.Used, t)
		}
	}
	for _, d := range p.Plan.Decls {
		add(d.Ref.Type)
	}
	for i := 0; i < len(p.Used); i++ {
		for _, ref := range p.Used[i].Refs() {
			add(ref.Type)
		}
		for _, b := range p.Used[i].Branches {
			add(b.Type)
		}
	}
}

// declareIfCyclic declares the slices and maps that hold themselves, since those cannot be spelled out.
func declareIfCyclic(t *plan.Type) {
	chain := map[*plan.Type]bool{}
	next := t
	for !next.Declared && (next.Form == plan.Slice || next.Form == plan.Map) && !chain[next] {
		chain[next] = true
		next = next.Refs()[0].Type
	}
	if next == t {
		for each := range chain {
			each.Declared = true
		}
	}
}

// assignRoles lets the innermost of the definitions that mean one type define it. The
// others are aliases. A scalar, slice or map is defined only by the schema that spells it out.
func (p *Graph) assignRoles(final bool) {
	heights := map[*model.Schema]int{}
	definers := map[*plan.Type]*plan.Decl{}
	for _, d := range p.Plan.Decls {
		if d.Role == plan.Uses {
			continue
		}
		d.Role = plan.Aliases
		t := d.Ref.Type
		spells := slices.ContainsFunc(t.Shape.Atoms, func(a *plan.Atom) bool { return a.Source == d.Schema })
		if p.Plan.HTTP != nil && p.Doc.Bodies[d.Schema] != 0 { // a method returns []Book, which its own name would only hide
			spells = false
		}
		switch {
		case t.IsConstant() && !t.Declared && !d.Ref.Nullable:
			d.Role = plan.Declares
		case t.Form == plan.Opaque || t.Form == plan.Null || t.Form == plan.Bound:
		case t.Declared || spells || t.Form == plan.Union:
			if rival := definers[t]; rival == nil || cmp.Or(
				cmp.Compare(height(d.Schema, heights), height(rival.Schema, heights)),
				cmp.Compare(d.Schema.Name, rival.Schema.Name),
			) < 0 {
				definers[t] = d
			}
		}
	}
	for t, d := range definers {
		if t.Declared = true; final {
			d.Role, t.Defined, t.Root = plan.Defines, true, d.Schema == p.Doc.Root
		}
	}
}

func height(s *model.Schema, known map[*model.Schema]int) int {
	if known[s] == 0 {
		h := 1
		for part := range s.InPlace() {
			h = max(h, 1+height(part, known))
		}
		known[s] = h
	}
	return known[s]
}

// settleMembers gives each variant of t a declared type, on which the marker method can hang.
func (p *Graph) settleMembers(t *plan.Type) {
	if t.Members != nil {
		return
	}
	var (
		branches []plan.Branch
		seen     = map[*plan.Type]bool{}
		add      func(from []plan.Branch, schema *model.Schema)
	)
	add = func(from []plan.Branch, schema *model.Schema) {
		for _, b := range from {
			b.Schema = cmp.Or(b.Schema, schema)
			switch {
			case b.Type.ByKind && !b.Type.Declared:
				add(b.Type.Branches, b.Schema)
			case seen[b.Type.Unwrapped()]:
				Overlaps(t)
			default:
				seen[b.Type.Unwrapped()] = true
				branches = append(branches, plan.Branch{Type: asVariant(b.Type.Unwrapped()), Schema: b.Schema})
			}
		}
	}
	add(t.Branches, nil)
	t.Branches = branches
	for _, b := range branches {
		t.Members = append(t.Members, b.Type)
		b.Type.ByValue = b.Type.Form.IsScalar() || b.Type.Form == plan.Unit || b.Type.IsPlainBox()
	}
}

// Overlaps notes that a value may match two variants, which a oneOf must then count.
func Overlaps(t *plan.Type) {
	if t.OneOf != nil {
		t.Check = t.OneOf.Schema
	}
}

// asVariant returns t, or where t is spelled out a declared copy of it.
func asVariant(t *plan.Type) *plan.Type {
	if t.Declared && (t.Defined || !t.HasOneValue()) {
		return t
	}
	variant := *t
	variant.Declared, variant.Wraps = true, t
	switch {
	case t.Form == plan.Opaque || t.Form == plan.Bound:
		variant.Form = plan.Box
	case t.HasOneValue():
		variant.Form = plan.Unit
	}
	return &variant
}
