package layout

import (
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
)

// nameTables finds the table for each Decl that a codec, a predicate or a stub needs one for.
func (p *step) nameTables() {
	definers := map[*plan.Type]*plan.Decl{}
	for _, d := range p.Plan.Decls {
		if d.Role == plan.Defines {
			definers[d.Ref.Type] = d
		}
		if d.Role != plan.Uses {
			d.Direction = p.Doc.Bodies[d.Schema]
		}
	}
	for _, d := range p.Plan.Decls {
		if definer := definers[d.Ref.Type]; definer != nil && d.Codec != "" && definer.Direction != d.Direction {
			d.Table, d.OwnTable = p.Scope.Fresh("tableFor"+d.Name), true
			continue
		}
		switch t := d.Ref.Type; {
		case d.Codec == "" && d.Predicate == "" && !d.InStubs:
		case t.Name != "" && d.Ref == plan.Ref{Type: t} && (d.Direction == 0 || d.Role == plan.Defines):
			d.Table = t.Table()
		default:
			d.Table, d.OwnTable = p.Scope.Fresh("tableFor"+d.Name), true
		}
	}
}

// smallPackage is the most declared types of a package that gets inlined code by default.
const smallPackage = 150

// chooseInlined finds the types that get inlined code: the chosen ones and all that they hold, as far as such code can do.
func (p *step) chooseInlined() {
	chosen := func(d *plan.Decl) bool { return d.Codec != "" || d.InStubs }
	switch declared := slices.DeleteFunc(slices.Clone(p.Used), func(t *plan.Type) bool { return t.Name == "" }); {
	case slices.Equal(p.Inline, []string{"none"}), p.Inline == nil && len(declared) > smallPackage:
		return
	case p.Inline != nil && !slices.Equal(p.Inline, []string{"all"}):
		named := p.chosenDecls(p.Plan.Decls, p.Inline, "inline")
		chosen = func(d *plan.Decl) bool { return named[d] }
	}
	for _, d := range p.Plan.Decls {
		if t := d.Ref.Type; chosen(d) && canInline(t) {
			markInlined(t)
		}
	}
	for _, d := range p.Plan.Decls {
		t := d.Ref.Type
		d.Shortcut = (d.Codec != "" || d.InStubs) && (t.Inlined || (t.Name == "" && chosen(d) && canInline(t)))
	}
}

func markInlined(t *plan.Type) {
	if t.Inlined {
		return
	}
	t.Inlined = t.Name != ""
	inner := slices.Concat(t.Members, t.Leaves)
	for _, r := range t.Refs() {
		inner = append(inner, r.Type)
	}
	for _, each := range inner {
		if canInline(each) {
			markInlined(each)
		}
	}
}

// canInline reports whether inlined code can read and write t, with the types that are spelled out in it. Such code has
// no checks by rule, trials or conversions. Where a tolerant decoder would let something pass, it gives up.
func canInline(t *plan.Type) bool {
	if t.Check != nil || t.Sized != "" || t.ExactIntegers || slices.ContainsFunc(t.Tests, func(test plan.Test) bool { return test.Pattern != nil && test.Pattern.Extended }) {
		return false
	}
	switch t.Form {
	case plan.Bound, plan.Box, plan.Tuple, plan.Unknown:
		return false
	case plan.Union:
		return !slices.ContainsFunc(t.Dispatch.All(), func(d *plan.Decision) bool { return len(d.Members) > 1 }) &&
			!slices.ContainsFunc(t.Leaves, func(leaf *plan.Type) bool { return t.AbsentTags[leaf] != nil })
	case plan.Struct, plan.Map:
		const maskedKeys = 64
		if len(t.Fields) > maskedKeys || len(t.Groups) > 1 || (t.Groups != nil && !t.Groups[0].TakesAnything() && (t.Form != plan.Map || !t.Groups[0].TakesAnyKey())) ||
			slices.ContainsFunc(t.Fields, func(f *plan.Field) bool {
				return f.Conditional || f.Forbidden || f.WriteOnly || f.RequiredIn != 0
			}) {
			return false
		}
	}
	return !slices.ContainsFunc(t.Refs(), func(r *plan.Ref) bool { return r.Type.Name == "" && !canInline(r.Type) })
}
