package plan

import (
	"cmp"
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
)

// declareTypes finds the types in use, and decides which get a declaration and from which definition.
func (p *planner) declareTypes() {
	p.collectTypes()
	for _, t := range p.types {
		t.declared = t.Form.IsStruct() || t.Form == Union && !t.byKind || t.isEnum() ||
			(t.Form != Opaque && t.Form != Bound && t.chosenName() != "")
	}
	p.assignRoles(false)
	for _, t := range p.types {
		declareIfCyclic(t)
	}
	p.assignRoles(true)
	for _, t := range p.types {
		if t.Form == Union {
			p.settleMembers(t)
		}
	}
	// Flattening has dropped some unions and wrapping has added some variants.
	p.collectTypes()
	for _, t := range p.types {
		t.declared = t.declared || t.Form == Union
	}
	p.findNarrowed()
}

func (p *planner) findNarrowed() {
	definers := map[*model.Schema]*Type{}
	for _, d := range p.plan.Decls {
		if d.Role == Defines {
			definers[d.schema] = d.Ref.Type
		}
	}
	for _, t := range p.types {
		for _, a := range t.shape.atoms {
			if base := definers[a.source]; base != nil && !t.declared && base.Form == t.Form && base.Sized == t.Sized &&
				slices.EqualFunc(base.refs(), t.refs(), func(a, b *Ref) bool { return *a == *b }) {
				t.Narrows = base
			}
		}
	}
}

func (p *planner) collectTypes() {
	p.types = nil
	seen := map[*Type]bool{}
	add := func(t *Type) {
		if !seen[t] {
			seen[t], p.types = true, append(p.types, t)
		}
	}
	for _, d := range p.plan.Decls {
		add(d.Ref.Type)
	}
	for i := 0; i < len(p.types); i++ {
		for _, ref := range p.types[i].refs() {
			add(ref.Type)
		}
		for _, b := range p.types[i].branches {
			add(b.typ)
		}
	}
}

func (t *Type) isConstant() bool {
	return t.HasOneValue() && slices.ContainsFunc(t.shape.atoms, func(a *atom) bool { return a.Const })
}

func (t *Type) isEnum() bool { return len(t.values) > 0 && t.Form != Bool && !t.isConstant() }

// chosenName is the x-go-type-name of the schema that t was made from.
func (t *Type) chosenName() string {
	if source := t.source(); source != nil {
		return source.GoTypeName
	}
	return ""
}

// declareIfCyclic declares the slices and maps that hold themselves, since those cannot be spelled out.
func declareIfCyclic(t *Type) {
	chain := map[*Type]bool{}
	next := t
	for !next.declared && (next.Form == Slice || next.Form == Map) && !chain[next] {
		chain[next] = true
		next = next.refs()[0].Type
	}
	if next == t {
		for each := range chain {
			each.declared = true
		}
	}
}

// assignRoles lets the innermost of the definitions that mean one type define it. The
// others are aliases. A scalar, slice or map is defined only by the schema that spells it out.
func (p *planner) assignRoles(final bool) {
	heights := map[*model.Schema]int{}
	definers := map[*Type]*Decl{}
	for _, d := range p.plan.Decls {
		if d.Role == Uses {
			continue
		}
		d.Role = Aliases
		t := d.Ref.Type
		spells := slices.ContainsFunc(t.shape.atoms, func(a *atom) bool { return a.source == d.schema })
		if p.plan.HTTP != nil && p.doc.Bodies[d.schema] != 0 { // a method returns []Book, which its own name would only hide
			spells = false
		}
		switch {
		case t.isConstant() && !t.declared && !d.Ref.Nullable:
			d.Role = Declares
		case t.Form == Opaque || t.Form == Null || t.Form == Bound:
		case t.declared || spells || t.Form == Union:
			if rival := definers[t]; rival == nil || cmp.Or(
				cmp.Compare(height(d.schema, heights), height(rival.schema, heights)),
				cmp.Compare(d.schema.Name, rival.schema.Name),
			) < 0 {
				definers[t] = d
			}
		}
	}
	for t, d := range definers {
		if t.declared = true; final {
			d.Role, t.defined, t.root = Defines, true, d.schema == p.doc.Root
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
func (p *planner) settleMembers(t *Type) {
	if t.Members != nil {
		return
	}
	var (
		branches []branch
		seen     = map[*Type]bool{}
		add      func(from []branch, schema *model.Schema)
	)
	add = func(from []branch, schema *model.Schema) {
		for _, b := range from {
			b.schema = cmp.Or(b.schema, schema)
			switch {
			case b.typ.byKind && !b.typ.declared:
				add(b.typ.branches, b.schema)
			case seen[b.typ.unwrapped()]:
				t.overlaps()
			default:
				seen[b.typ.unwrapped()] = true
				branches = append(branches, branch{b.typ.unwrapped().asVariant(), b.schema})
			}
		}
	}
	add(t.branches, nil)
	t.branches = branches
	for _, b := range branches {
		t.Members = append(t.Members, b.typ)
		b.typ.ByValue = b.typ.Form.IsScalar() || b.typ.Form == Unit || b.typ.isPlainBox()
	}
}

// overlaps notes that a value may match two variants, which a oneOf must then count.
func (t *Type) overlaps() {
	if t.oneOf != nil {
		t.Check = t.oneOf.Schema
	}
}

func (t *Type) unwrapped() *Type { return cmp.Or(t.wraps, t) }

// asVariant returns t, or where t is spelled out a declared copy of it.
func (t *Type) asVariant() *Type {
	if t.declared && (t.defined || !t.HasOneValue()) {
		return t
	}
	variant := *t
	variant.declared, variant.wraps = true, t
	switch {
	case t.Form == Opaque || t.Form == Bound:
		variant.Form = Box
	case t.HasOneValue():
		variant.Form = Unit
	}
	return &variant
}
