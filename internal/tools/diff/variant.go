package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/solve"
	"github.com/protogen/protogen/runtime/impl"
)

// A variant is a shape and what it is recognised by.
type variant struct {
	solve.Shape
	// at stands for the variant in its file.
	at   *model.Schema
	name string
	tags []solve.Tag
	keys []string
	// values holds what each of keys may be.
	values map[string]solve.Term
}

func (d *direction) variants(schemas []*model.Schema, at *model.Schema) []*variant {
	var variants []*variant
	for _, shape := range d.Shapes(schemas...) {
		v := &variant{Shape: shape, at: cmp.Or(shape.Variant, at).Target(), tags: d.Tags(shape), keys: shape.Keys()}
		v.name = cmp.Or(v.at.Name, v.at.Title)
		v.values = make(map[string]solve.Term, len(v.keys))
		for _, part := range shape.Parts {
			for _, property := range part.Properties {
				v.values[property.Key] = d.And(v.values[property.Key], d.Of(property.Schema))
			}
		}
		variants = append(variants, v)
	}
	return variants
}

// ownTags words the tags that not all of siblings have.
func (v *variant) ownTags(siblings []*variant) []string {
	var tags []string
	for _, tag := range v.tags {
		if slices.ContainsFunc(siblings, func(other *variant) bool { return !slices.ContainsFunc(other.tags, tag.Same) }) {
			tags = append(tags, tag.Key+": "+tag.Value.String())
		}
	}
	return tags
}

// label names a variant for a person.
func (v *variant) label(siblings []*variant) string {
	switch tags := v.ownTags(siblings); {
	case tags != nil:
		return strings.TrimSpace(v.name + " {" + strings.Join(tags, ", ") + "}")
	case v.name == "" && v.keys != nil:
		return "{" + strings.Join(v.keys, ", ") + "}"
	}
	return cmp.Or(v.name, "#"+v.at.Pointer)
}

// A visitKey identifies a comparison, so that each is made once however many paths lead to it.
type visitKey struct {
	from, to *model.Schema
	gap      solve.Term
}

// differing returns the one alternative of the union p that other lacks, and otherwise p.
// A recursive type that many variants each make nullable is then compared once, not once for each.
func (d *direction) differing(p, other *model.Schema) *model.Schema {
	const few = 8 // a larger union is no mere wrapper
	if p.Has(model.Constraints&^(model.KeyAnyOf|model.KeyOneOf)) != 0 || len(p.AnyOf)+len(p.OneOf)+len(other.AnyOf)+len(other.OneOf) > 2*few {
		return p
	}
	shared := map[solve.Term]bool{}
	for _, alternative := range other.Under(model.KeyAnyOf | model.KeyOneOf) {
		shared[d.Of(alternative)] = true
	}
	own := slices.DeleteFunc(p.Under(model.KeyAnyOf|model.KeyOneOf), func(alternative *model.Schema) bool { return shared[d.Of(alternative)] })
	if len(own) != 1 {
		return p
	}
	return own[0].Target()
}

// visit names the differences at a site, and queues the sites below it that have any.
func (d *direction) visit(at *site) {
	const maxDepth = 128 // a deeper change is reported for the message as a whole
	if strings.Count(at.path, "/") > maxDepth {
		return
	}
	target := d.Of(at.to...)
	gap := d.And(d.Of(at.from...), target.Not())
	if d.Find(gap).Empty() {
		return
	}
	from, to := at.fromAt.Target(), at.toAt.Target()
	key := visitKey{d.differing(from, to), d.differing(to, from), gap}
	visited := d.visited.has(key, at.message)
	if (visited && at.message.explained) || d.Find(at.rejected(gap)).Empty() {
		return
	}
	if visited {
		at.message.explained = true
		return
	}
	if !d.takingPostponed && d.masked(at, gap) {
		d.postponed = append(d.postponed, at)
		return
	}
	d.visited.add(key, at.message)
	if d.Kinds(target) != impl.AnyKind && d.Find(d.Of(at.from...).Not()).Empty() {
		// Where one side allows anything, its one finding says all.
		d.reportType(at, gap, impl.AnyKind, d.Kinds(target), from, to)
		return
	}
	ours, theirs := d.variants(at.from, at.fromAt), d.variants(at.to, at.toAt)
	var lost impl.Kind
	for _, x := range ours {
		outside := d.outside(x, theirs, target)
		for _, kind := range []impl.Kind{impl.Object, impl.Array, impl.String, impl.Number, impl.Boolean, impl.Null} {
			goal := d.And(outside, d.Kind(kind))
			if d.Find(goal).Empty() {
				continue
			}
			rivals := d.ofKind(theirs, kind)
			if len(rivals) == 0 && (x.tags == nil || len(ours) == 1) {
				lost |= kind
			} else if y := d.counterpart(x, d.ofKind(ours, kind), rivals, kind); y != nil {
				inside := *at
				inside.tags = slices.Concat(at.tags, x.ownTags(ours))
				(&pair{d, &inside, x, y, goal, false}).compare(kind)
			} else if listed := d.Listed(goal); listed != nil {
				d.report(at, goal, d.valuesChange(listed, x.at, to))
			} else {
				d.report(at, goal, change{
					rule: d.pick("variant-removed", "variant-added"), text: "variant " + x.label(slices.Concat(ours, theirs)) + d.pick(" is removed", " is new"),
					from: x.at, to: to,
				})
			}
		}
	}
	if lost != 0 {
		d.reportType(at, d.And(gap, d.Kind(lost)), d.Kinds(d.Of(at.from...)), d.Kinds(target), from, to)
	}
}

// outside returns the values of x that are not in target, whose variants are theirs.
// Where x can meet only a few of those, the rest are left out of the question.
func (d *direction) outside(x *variant, theirs []*variant, target solve.Term) solve.Term {
	const few = 4
	terms := []solve.Term{x.Term}
	for _, y := range theirs {
		if !d.Apart(x.Term, y.Term) {
			terms = append(terms, y.Term.Not())
		}
		if len(terms) > 1+few {
			return d.And(x.Term, target.Not())
		}
	}
	return d.And(terms...)
}

func (d *direction) ofKind(variants []*variant, kind impl.Kind) []*variant {
	return slices.DeleteFunc(slices.Clone(variants), func(v *variant) bool { return d.Kinds(v.Term)&kind == 0 })
}

func (d *direction) reportType(at *site, goal solve.Term, ours, theirs impl.Kind, from, to *model.Schema) bool {
	words := func(kinds impl.Kind) string {
		if kinds == impl.AnyKind {
			return "anything"
		}
		return kinds.String()
	}
	text := d.changes("type", words(ours), words(theirs))
	return d.report(at, goal, change{rule: d.pick("type-narrowed", "type-widened"), text: text, from: from, to: to})
}

func (d *direction) valuesChange(values []*solve.Value, from, to *model.Schema) change {
	return change{
		rule: d.pick("enum-value-removed", "enum-value-added"), text: d.pick("no longer allows ", "now allows ") + diag.List(values),
		from: from, to: to,
	}
}

// counterpart returns the rival that x is taken to have become, or nil.
func (d *direction) counterpart(x *variant, ours, rivals []*variant, kind impl.Kind) *variant {
	if len(rivals) == 1 && (len(ours) == 1 || kind&(impl.Object|impl.Array) == 0) {
		return rivals[0]
	}
	var (
		best *variant
		most float64
	)
	for _, y := range rivals {
		if score, ok := d.likeness(x, y, ours, rivals); ok && (best == nil || score > most) {
			best, most = y, score
		}
	}
	if best == nil || kind&(impl.Object|impl.Array) == 0 {
		if most == 0 && d.Listed(x.Term) != nil {
			return nil
		}
		return best
	}
	for _, other := range ours {
		score, ok := d.likeness(other, best, ours, rivals)
		if ok && score > most && (other.Term == best.Term || d.Find(x.Term, best.Term, d.Kind(kind)).Empty()) {
			return nil
		}
	}
	return best
}

// likeness scores two variants. It is not ok where their tags say that they are different ones.
func (d *direction) likeness(x, y *variant, ours, rivals []*variant) (score float64, ok bool) {
	named := x.name != "" && x.name == y.name
	var (
		shared   []solve.Tag
		conflict bool
	)
	for _, tag := range x.tags {
		if slices.ContainsFunc(y.tags, tag.Same) {
			shared = append(shared, tag)
		} else if !d.Holds(y.values[tag.Key], tag.Value) {
			conflict = true
		}
	}
	for _, tag := range y.tags {
		conflict = conflict || !d.Holds(x.values[tag.Key], tag.Value)
	}
	// A constant may change where the other tags still single out both variants.
	alone := func(v *variant, among []*variant) bool {
		return shared != nil && !slices.ContainsFunc(among, func(other *variant) bool {
			return other != v && !slices.ContainsFunc(shared, func(tag solve.Tag) bool { return !slices.ContainsFunc(other.tags, tag.Same) })
		})
	}
	if conflict && !named && (!alone(x, ours) || !alone(y, rivals)) {
		return 0, false
	}
	common := 0
	for _, key := range x.keys {
		if _, ok := y.values[key]; ok {
			common++
		}
	}
	score = 4*float64(len(shared)) + 2*float64(common)/float64(max(1, len(x.keys)+len(y.keys)-common))
	if x.Term == y.Term {
		score += 100
	}
	if named {
		score += 3
	}
	if !d.Apart(x.Term, y.Term) && !d.Find(x.Term, y.Term).Empty() {
		score++
	}
	return score, true
}
