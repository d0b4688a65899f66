package plan

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/protogen/protogen/runtime/impl/outline"
)

// An Outline is what a state's decoder may take for granted of a type: see [outline.Node].
// A type that promises none of the kinds there has no Outline, and is always decoded whole.
type Outline struct {
	// Name is that of its variable, and empty for one that is spelled out where it is used.
	Name     string
	Kind     outline.Kind
	Min, Max int64
	Item     *Outline
	Parts    []OutlinePart
	// Recursive is set where it leads back to itself.
	Recursive bool
}

// An OutlinePart is a field of a struct, or with an empty Key a variant.
type OutlinePart struct {
	Key, Name string
	Outline   *Outline
}

type outliner struct {
	*planner
	made map[*Type]*Outline
	open map[*Type]bool // those that are being made
}

// outlineStates gives each state its Outline.
func (p *planner) outlineStates() {
	o := outliner{p, map[*Type]*Outline{}, map[*Type]bool{}}
	for _, s := range p.plan.Services {
		for _, m := range s.Members {
			if m.IsState {
				m.Outline = o.of(m.Value.Ref.Type)
			}
		}
	}
	slices.SortFunc(p.plan.Outlines, func(a, b *Outline) int { return cmp.Compare(a.Name, b.Name) })
}

func (o outliner) of(t *Type) *Outline {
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
		made.Name = o.scope.Fresh("outlineOf" + t.Name)
		o.plan.Outlines = append(o.plan.Outlines, made)
	}
	return made
}

// bareOutline returns the outline of t without its parts, or nil.
func bareOutline(t *Type) *Outline {
	if t.Check != nil || t.Binding != nil || t.SkipInvalid {
		return nil
	}
	made := new(Outline)
	for _, test := range t.Tests {
		n, err := strconv.ParseInt(test.Number, 10, 64)
		switch {
		case err == nil && test.Op == Shorter:
			made.Min = max(made.Min, n)
		case err == nil && test.Op == Longer && n > 0 && made.Max == 0:
			made.Max = n
		default:
			return nil
		}
	}
	switch {
	case t.Form == Opaque:
		made.Kind = outline.Any
	case t.Form == String:
		made.Kind = outline.Text
	case t.Form == Slice:
		made.Kind = outline.List
	case t.Form == Map && t.Groups[0].Pattern == nil && !t.Groups[0].Forbidden && !t.Groups[0].Tolerated:
		made.Kind = outline.Map
	case t.Form == Struct:
		made.Kind = outline.Struct
	case t.Form == Union:
		made.Kind = outline.Union
	default:
		return nil
	}
	return made
}

func (o outliner) fields(t *Type) (parts []OutlinePart) {
	for _, f := range t.Fields {
		if f.Name == "" || f.Conditional || f.DropInvalid || isTag(t, f.Key) {
			continue
		}
		if made := o.of(f.Ref.Type); made != nil {
			parts = append(parts, OutlinePart{f.Key, f.Name, made})
		}
	}
	return parts
}

// isTag reports whether some union chooses t by the value of key.
func isTag(t *Type, key string) bool {
	return slices.ContainsFunc(t.Unions, func(union *Type) bool {
		return slices.ContainsFunc(union.Dispatch.all(), func(d *Decision) bool { return d.By == ByTag && d.Key == key })
	})
}

func (o outliner) variants(union *Type) (parts []OutlinePart) {
	for _, leaf := range union.Leaves {
		if (leaf.Form != Struct && leaf.Form != Slice && leaf.Form != String) || !o.comesFirst(leaf, union) {
			continue
		}
		if made := o.of(leaf); made != nil {
			parts = append(parts, OutlinePart{Name: leaf.Name, Outline: made})
		}
	}
	return parts
}

// comesFirst reports whether union, wherever it may choose leaf, tries no other variant before.
// A tolerant trial tries them all strictly before it tolerates anything.
func (o outliner) comesFirst(leaf, union *Type) bool {
	if union.Check != nil {
		return false
	}
	for _, d := range union.Dispatch.all() {
		if d.By == ByValue && leaf.Form == String {
			return false
		}
		for i, member := range d.Members {
			nested := member.Form == Union && slices.Contains(member.Leaves, leaf)
			if (member == leaf || nested) && (i > 0 || o.Tolerant && len(d.Members) > 1 || !d.Keys.firstDeclaresAll() || nested && !o.comesFirst(leaf, member)) {
				return false
			}
		}
	}
	return true
}

// firstDeclaresAll reports whether no keys can rank another variant above the first. table may be nil.
func (table *VariantTable) firstDeclaresAll() bool {
	if table == nil {
		return true
	}
	first := slices.Concat(table.Variants[0].Required, table.Variants[0].Optional)
	return !slices.ContainsFunc(table.Variants[1:], func(v VariantKeys) bool {
		return slices.ContainsFunc(slices.Concat(v.Required, v.Optional), func(key string) bool { return !slices.Contains(first, key) })
	})
}
