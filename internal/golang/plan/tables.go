package plan

import "slices"

// Table names the table of a declared type.
func (t *Type) Table() string { return "tableOf" + t.Name }

// nameTables finds the table for each Decl that a codec, a predicate or a stub needs one for.
func (p *planner) nameTables() {
	definers := map[*Type]*Decl{}
	for _, d := range p.plan.Decls {
		if d.Role == Defines {
			definers[d.Ref.Type] = d
		}
		if d.Role != Uses {
			d.Direction = p.doc.Bodies[d.schema]
		}
	}
	for _, d := range p.plan.Decls {
		if definer := definers[d.Ref.Type]; definer != nil && d.Codec != "" && definer.Direction != d.Direction {
			d.Table, d.OwnTable = p.scope.Fresh("tableFor"+d.Name), true
			continue
		}
		switch t := d.Ref.Type; {
		case d.Codec == "" && d.Predicate == "" && !d.inStubs:
		case t.Name != "" && d.Ref == Ref{Type: t} && (d.Direction == 0 || d.Role == Defines):
			d.Table = t.Table()
		default:
			d.Table, d.OwnTable = p.scope.Fresh("tableFor"+d.Name), true
		}
	}
}

// smallPackage is the most declared types of a package that gets inlined code by default.
const smallPackage = 150

// chooseInlined finds the types that get inlined code: the chosen ones and all that they hold, as far as such code can do.
func (p *planner) chooseInlined() {
	chosen := func(d *Decl) bool { return d.Codec != "" || d.inStubs }
	switch declared := slices.DeleteFunc(slices.Clone(p.types), func(t *Type) bool { return t.Name == "" }); {
	case slices.Equal(p.Inline, []string{"none"}), p.Inline == nil && len(declared) > smallPackage:
		return
	case p.Inline != nil && !slices.Equal(p.Inline, []string{"all"}):
		named := p.chosenDecls(p.plan.Decls, p.Inline, "inline")
		chosen = func(d *Decl) bool { return named[d] }
	}
	for _, d := range p.plan.Decls {
		if t := d.Ref.Type; chosen(d) && t.canInline() {
			t.inline()
		}
	}
	for _, d := range p.plan.Decls {
		t := d.Ref.Type
		d.Shortcut = (d.Codec != "" || d.inStubs) && (t.Inlined || (t.Name == "" && chosen(d) && t.canInline()))
	}
}

func (t *Type) inline() {
	if t.Inlined {
		return
	}
	t.Inlined = t.Name != ""
	inner := slices.Concat(t.Members, t.Leaves)
	for _, r := range t.refs() {
		inner = append(inner, r.Type)
	}
	for _, each := range inner {
		if each.canInline() {
			each.inline()
		}
	}
}

// canInline reports whether inlined code can read and write t, with the types that are spelled out in it. Such code has
// no checks by rule, trials or conversions. Where a tolerant decoder would let something pass, it gives up.
func (t *Type) canInline() bool {
	if t.Check != nil || t.Sized != "" || t.ExactIntegers || slices.ContainsFunc(t.Tests, func(test Test) bool { return test.Pattern != nil && test.Pattern.Extended }) {
		return false
	}
	switch t.Form {
	case Bound, Box, Tuple, Unknown:
		return false
	case Union:
		return !slices.ContainsFunc(t.Dispatch.all(), func(d *Decision) bool { return len(d.Members) > 1 }) &&
			!slices.ContainsFunc(t.Leaves, func(leaf *Type) bool { return t.AbsentTags[leaf] != nil })
	case Struct, Map:
		const maskedKeys = 64
		if len(t.Fields) > maskedKeys || len(t.Groups) > 1 || (t.Groups != nil && !t.Groups[0].TakesAnything() && (t.Form != Map || !t.Groups[0].takesAnyKey())) ||
			slices.ContainsFunc(t.Fields, func(f *Field) bool {
				return f.Conditional || f.Forbidden || f.WriteOnly || f.RequiredIn != 0
			}) {
			return false
		}
	}
	return !slices.ContainsFunc(t.refs(), func(r *Ref) bool { return r.Type.Name == "" && !r.Type.canInline() })
}

// TakesAnything reports whether g is a map of any keys to unchecked opaque values.
func (g *Group) TakesAnything() bool {
	t := g.Ref.Type
	return g.takesAnyKey() && !g.Ref.Nullable && t.Form == Opaque && t.Check == nil && t.Name == ""
}

func (g *Group) takesAnyKey() bool { return g.Pattern == nil && g.Names == nil && !g.Forbidden }
