package layout

import (
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/schema/model"
)

// markSecrets finds the values that printing, logs and errors must not show.
func (p *typeStep) markSecrets() {
	if len(p.NearSecret) == 0 {
		return
	}
	for _, d := range p.Plan.Decls {
		if d.Role == plan.Defines && p.Secrets.IsSecret(d.Schema) {
			d.Ref.Type.Secret = true
		}
	}
	users := map[*plan.Type][]*plan.Type{}
	var queue []*plan.Type
	for _, t := range p.Used {
		for _, b := range t.Branches {
			users[b.Type] = append(users[b.Type], t)
			// A scalar variant that is printed on its own has no field to say that it is secret.
			b.Type.Secret = b.Type.Secret || (!b.Type.Defined && (p.Secrets.IsSecret(b.Schema) || t.ByKind && p.isSecret(t.Shape)))
		}
		for _, ref := range t.Refs() {
			users[ref.Type] = append(users[ref.Type], t)
		}
		for _, f := range t.Fields {
			f.Secret = slices.ContainsFunc(f.Sources, p.Secrets.IsSecret) || p.spellsSecret(f.Ref.Type, f.Sources)
		}
		for _, g := range t.Groups {
			g.Secret = slices.ContainsFunc(g.Sources, p.Secrets.IsSecret) || p.spellsSecret(g.Ref.Type, g.Sources)
		}
		if t.Form == plan.Slice || t.Form == plan.Tuple {
			items, _ := shapes.SchemasForIndex(t.Shape, len(t.Fields))
			t.Secret = t.Secret || slices.ContainsFunc(items, p.Secrets.IsSecret) || p.spellsSecret(t.Elem.Type, items)
		}
		t.Secret = t.Secret || (t.Form == plan.Map && t.Groups[0].Secret) || (t.Form == plan.Box && p.reachesSecret(t.Shape))
	}
	for _, t := range p.Used {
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

func (p *typeStep) isSecret(s plan.Shape) bool {
	return slices.ContainsFunc(s.Atoms, func(a *plan.Atom) bool { return p.Secrets.IsSecret(a.Source) })
}

func (p *typeStep) reachesSecret(s plan.Shape) bool {
	return slices.ContainsFunc(s.Atoms, func(a *plan.Atom) bool { return p.NearSecret[a.Source] })
}

// spellsSecret reports whether a value of t, which may be nil, has a secret inside that
// no declared type would hide: in an opaque or bound value, or in a slice or map of scalars.
func (p *typeStep) spellsSecret(t *plan.Type, sources []*model.Schema) bool {
	t = t.Innermost()
	hidesItself := t == nil || t.Form.IsStruct() || t.Form == plan.Union || (t.Declared && !t.Form.IsScalar()) || (t.Binding != nil && t.Binding.Via == plan.ViaCodec)
	return !hidesItself && slices.ContainsFunc(sources, func(s *model.Schema) bool { return p.NearSecret[s] })
}
