package plan

import (
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
)

// markSecrets finds the values that printing, logs and errors must not show.
func (p *planner) markSecrets() {
	if len(p.nearSecret) == 0 {
		return
	}
	for _, d := range p.plan.Decls {
		if d.Role == Defines && p.secrets.IsSecret(d.schema) {
			d.Ref.Type.Secret = true
		}
	}
	users := map[*Type][]*Type{}
	var queue []*Type
	for _, t := range p.types {
		for _, b := range t.branches {
			users[b.typ] = append(users[b.typ], t)
			// A scalar variant that is printed on its own has no field to say that it is secret.
			b.typ.Secret = b.typ.Secret || (!b.typ.defined && (p.secrets.IsSecret(b.schema) || t.byKind && p.isSecret(t.shape)))
		}
		for _, ref := range t.refs() {
			users[ref.Type] = append(users[ref.Type], t)
		}
		for _, f := range t.Fields {
			f.Secret = slices.ContainsFunc(f.sources, p.secrets.IsSecret) || p.spellsSecret(f.Ref.Type, f.sources)
		}
		for _, g := range t.Groups {
			g.Secret = slices.ContainsFunc(g.sources, p.secrets.IsSecret) || p.spellsSecret(g.Ref.Type, g.sources)
		}
		if t.Form == Slice || t.Form == Tuple {
			items, _ := schemasForIndex(t.shape, len(t.Fields))
			t.Secret = t.Secret || slices.ContainsFunc(items, p.secrets.IsSecret) || p.spellsSecret(t.Elem.Type, items)
		}
		t.Secret = t.Secret || (t.Form == Map && t.Groups[0].Secret) || (t.Form == Box && p.reachesSecret(t.shape))
	}
	for _, t := range p.types {
		if t.ShowsSecret() {
			queue = append(queue, t)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if t := queue[0]; !t.HoldsSecret {
			t.HoldsSecret, queue = true, append(queue, users[t]...)
		}
	}
}

func (p *planner) isSecret(s shape) bool {
	return slices.ContainsFunc(s.atoms, func(a *atom) bool { return p.secrets.IsSecret(a.source) })
}

func (p *planner) reachesSecret(s shape) bool {
	return slices.ContainsFunc(s.atoms, func(a *atom) bool { return p.nearSecret[a.source] })
}

// spellsSecret reports whether a value of t, which may be nil, has a secret inside that
// no declared type would hide: in an opaque or bound value, or in a slice or map of scalars.
func (p *planner) spellsSecret(t *Type, sources []*model.Schema) bool {
	for t != nil && !t.declared && (t.Form == Slice || t.Form == Map) {
		t = t.refs()[0].Type
	}
	hidesItself := t == nil || t.Form.IsStruct() || t.Form == Union || (t.declared && !t.Form.IsScalar()) || (t.Binding != nil && t.Binding.Via == ViaCodec)
	return !hidesItself && slices.ContainsFunc(sources, func(s *model.Schema) bool { return p.nearSecret[s] })
}

// ShowsSecret reports whether printing t's Go value field by field would show a secret that no inner type hides.
func (t *Type) ShowsSecret() bool {
	return t.Secret || slices.ContainsFunc(t.Fields, func(f *Field) bool { return f.Secret }) ||
		slices.ContainsFunc(t.Groups, func(g *Group) bool { return g.Secret })
}
