package layout

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/runtime/impl/outline"
)

type outliner struct {
	*step
	made map[*plan.Type]*plan.Outline
	open map[*plan.Type]bool // those that are being made
}

// outlineStates gives each state its Outline.
func (p *step) outlineStates() {
	o := outliner{p, map[*plan.Type]*plan.Outline{}, map[*plan.Type]bool{}}
	for _, s := range p.Plan.Services {
		for _, m := range s.Members {
			if m.IsState {
				m.Outline = o.of(m.Value.Ref.Type)
			}
		}
	}
	slices.SortFunc(p.Plan.Outlines, func(a, b *plan.Outline) int { return cmp.Compare(a.Name, b.Name) })
}

func (o outliner) of(t *plan.Type) *plan.Outline {
	if made, ok := o.made[t]; ok {
		if o.open[t] {
			made.Recursive = true
		}
		return made
	}
	made := bareOutline(t)
	if o.made[t] = made; made == nil || made.Kind == outline.Any || made.Kind == outline.Text {
		return made
	}
	o.open[t] = true
	defer delete(o.open, t)
	switch made.Kind {
	case outline.List:
		made.Item = o.of(t.Elem.Type)
	case outline.Map:
		made.Item = o.of(t.Groups[0].Ref.Type)
	case outline.Struct:
		made.Parts = o.fields(t)
	case outline.Union:
		made.Parts = o.variants(t)
	}
	if t.Name != "" || made.Recursive {
		made.Name = o.Scope.Fresh("outlineOf" + t.Name)
		o.Plan.Outlines = append(o.Plan.Outlines, made)
	}
	return made
}

// bareOutline returns the outline of t without its parts, or nil.
func bareOutline(t *plan.Type) *plan.Outline {
	if t.Check != nil || t.Binding != nil || t.SkipInvalid {
		return nil
	}
	made := new(plan.Outline)
	for _, test := range t.Tests {
		n, err := strconv.ParseInt(test.Number, 10, 64)
		switch {
		case err == nil && test.Op == plan.Shorter:
			made.Min = max(made.Min, n)
		case err == nil && test.Op == plan.Longer && n > 0 && made.Max == 0:
			made.Max = n
		default:
			return nil
		}
	}
	switch {
	case t.Form == plan.Opaque:
		made.Kind = outline.Any
	case t.Form == plan.String:
		made.Kind = outline.Text
	case t.Form == plan.Slice:
		made.Kind = outline.List
	case t.Form == plan.Map && t.Groups[0].Pattern == nil && !t.Groups[0].Forbidden && !t.Groups[0].Tolerated:
		made.Kind = outline.Map
	case t.Form == plan.Struct:
		made.Kind = outline.Struct
	case t.Form == plan.Union:
		made.Kind = outline.Union
	default:
		return nil
	}
	return made
}

func (o outliner) fields(t *plan.Type) (parts []plan.OutlinePart) {
	for _, f := range t.Fields {
		if f.Name == "" || f.Conditional || f.DropInvalid || isTag(t, f.Key) {
			continue
		}
		if made := o.of(f.Ref.Type); made != nil {
			parts = append(parts, plan.OutlinePart{Key: f.Key, Name: f.Name, Outline: made})
		}
	}
	return parts
}

// isTag reports whether some union chooses t by the value of key.
func isTag(t *plan.Type, key string) bool {
	return slices.ContainsFunc(t.Unions, func(union *plan.Type) bool {
		return slices.ContainsFunc(union.Dispatch.All(), func(d *plan.Decision) bool { return d.By == plan.ByTag && d.Key == key })
	})
}

func (o outliner) variants(union *plan.Type) (parts []plan.OutlinePart) {
	for _, leaf := range union.Leaves {
		if (leaf.Form != plan.Struct && leaf.Form != plan.Slice && leaf.Form != plan.String) || !o.comesFirst(leaf, union) {
			continue
		}
		if made := o.of(leaf); made != nil {
			parts = append(parts, plan.OutlinePart{Name: leaf.Name, Outline: made})
		}
	}
	return parts
}

// comesFirst reports whether union, wherever it may choose leaf, tries no other variant before.
// A tolerant trial tries them all strictly before it tolerates anything.
func (o outliner) comesFirst(leaf, union *plan.Type) bool {
	if union.Check != nil {
		return false
	}
	for _, d := range union.Dispatch.All() {
		if d.By == plan.ByValue && leaf.Form == plan.String {
			return false
		}
		for i, member := range d.Members {
			nested := member.Form == plan.Union && slices.Contains(member.Leaves, leaf)
			if (member == leaf || nested) && (i > 0 || o.Tolerant && len(d.Members) > 1 || !d.Keys.FirstDeclaresAll() || nested && !o.comesFirst(leaf, member)) {
				return false
			}
		}
	}
	return true
}
