package lower

import (
	"path"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// A variant is an alternative of a union with a discriminator.
type variant struct {
	// member stands in the union, and target is the definition that it refers to, or itself.
	member, target *model.Schema
	property       string
	// listed holds the values that it limits the property to already, or nil.
	listed []wire.Value
	// values holds those that name it. Where there are none, it may have any but those of others.
	values, others []wire.Value
	// alias is the last of values where only the variant's name has put it there, and is otherwise empty.
	alias string
	// needsTag is set where an object without the tag belongs to another variant.
	needsTag bool
	// unmapped is set on a child that neither a union nor the mapping of its parent mentions.
	unmapped bool
}

// discriminate narrows the tag of each variant under a discriminator to the values that name it.
// The variants are then apart, so the one that is named is the only one that can fit.
func (g *Graph) discriminate() {
	parents := slices.DeleteFunc(slices.Clone(g.All), func(s *model.Schema) bool { return g.noted(s).Discriminator == nil })
	if len(parents) == 0 {
		return
	}
	made := g.separateParents(parents)
	var all []*variant
	for _, parent := range parents {
		if unionOf(parent) != 0 && g.spend(len(parent.Under(unionOf(parent)))<<4, parent, "discriminator") {
			all = append(all, g.variantsOf(parent, made)...)
		}
	}
	all = slices.DeleteFunc(all, func(v *variant) bool { return !v.needsNarrowing() })
	own := g.ownTargets(all, made)
	narrowed := map[*model.Schema]bool{}
	for _, v := range all {
		s := v.member
		if own[v.target] {
			s = v.target
		}
		if !narrowed[s] || !own[v.target] {
			narrowed[s], s.AllOf = true, append(slices.Clip(s.AllOf), g.tagOf(v))
		}
	}
}

// variantsOf finds the values that name each alternative of parent, and records them there.
func (g *Graph) variantsOf(parent *model.Schema, made lineage) []*variant {
	d := g.noted(parent).Discriminator
	parent.Discriminator = &model.Discriminator{Property: d.Property, Decides: true}
	var (
		variants []*variant
		// rest takes the tags that name no child of a parent, and defaultVariant is that of a defaultMapping.
		rest, defaultVariant *variant
	)
	listers, mapped := map[wire.Value]int{}, map[string]bool{}
	fallback := g.noted(parent).DefaultVariant
	isFallback := func(member *model.Schema) bool {
		return fallback != nil && slices.Contains(merged(member)[:min(2, len(merged(member)))], fallback)
	}
	if fallback != nil && !slices.ContainsFunc(parent.Under(unionOf(parent)), isFallback) {
		if parent.OneOf != nil {
			parent.OneOf = append(parent.OneOf, g.ref(parent, fallback))
		} else {
			parent.AnyOf = append(parent.AnyOf, g.ref(parent, fallback))
		}
	}
	members := parent.Under(unionOf(parent))
	for i := 0; i < len(members); i++ {
		v := &variant{member: members[i], target: definitionOf(members[i]), property: d.Property}
		v.listed = listedFor(v.member, d.Property)
		for _, m := range d.Mapping {
			if v.isNamedBy(m) {
				v.values, mapped[m.Value] = append(v.values, v.tagValue(m.Value)), true
			}
		}
		switch nested := v.target.Under(unionOf(v.target)); {
		case made.bases[v.target]:
			continue
		case isFallback(v.member):
			v.values, defaultVariant = nil, v
			continue
		case made.rests[v.target]:
			rest = v
			continue
		case v.values == nil && nested != nil && g.decidesBy(v.target, d.Property):
			continue // it narrows its own variants
		case v.values == nil && nested != nil && v.target.Has(model.KeyProperties) == 0:
			members = append(members, slices.DeleteFunc(nested, func(s *model.Schema) bool { return slices.Contains(members, s) })...)
			continue
		}
		for _, value := range v.listed {
			listers[value]++
		}
		variants = append(variants, v)
	}
	for _, m := range d.Mapping {
		if !mapped[m.Value] && !slices.Contains(reach(under(model.Combinators), parent), m.Schema) {
			g.Warnings.Addf(parent.Pos, "the discriminator maps %q to a schema that is none of the alternatives", m.Value)
		}
	}
	var named []wire.Value
	for _, v := range variants {
		v.unmapped = rest != nil && d.Mapping != nil && v.values == nil
		v.needsTag = defaultVariant != nil
		v.settle(listers, mapped, g.isComponent(v.target))
		named = append(named, v.values...)
	}
	for _, v := range variants {
		if v.values == nil {
			v.others = named
		}
		if slices.Contains(parent.Under(unionOf(parent)), v.member) {
			for _, value := range v.values {
				parent.Discriminator.Mapping = append(parent.Discriminator.Mapping, model.Mapping{Value: textOf(value), Schema: v.member})
			}
		}
	}
	if g.sharesTag(parent, d.Property) { // then the tag does not decide, and the first variant that fits is meant
		parent.AnyOf, parent.OneOf = parent.Under(unionOf(parent)), nil
	}
	if defaultVariant != nil {
		defaultVariant.others, variants = named, append(variants, defaultVariant)
		if rest != nil {
			parent.AnyOf, rest.target.Name, rest = slices.DeleteFunc(parent.AnyOf, func(s *model.Schema) bool { return s == rest.member }), "", nil
		}
	}
	if rest == nil {
		return variants
	}
	if rest.others = named; rest.isImpossible() {
		parent.AnyOf = slices.DeleteFunc(parent.AnyOf, func(s *model.Schema) bool { return s == rest.member })
		rest.target.Name = ""
		return variants
	}
	return append(variants, rest)
}

// isComponent reports whether s is one of the main document's components, which a discriminator knows by name.
func (g *Graph) isComponent(s *model.Schema) bool {
	table, _ := path.Split(s.Pointer)
	return s.Name != "" && s.File == g.MainFile && (table == "/components/schemas/" || table == "/definitions/")
}

// sharesTag reports whether two alternatives of the oneOf of parent, or of the unions in those, have the same one value for the tag.
func (g *Graph) sharesTag(parent *model.Schema, property string) bool {
	if parent.OneOf == nil || parent.AnyOf != nil {
		return false
	}
	owners := map[wire.Value]int{}
	for i, member := range parent.OneOf {
		leaves := reach(func(s *model.Schema) []*model.Schema {
			if target := definitionOf(s); target != parent {
				return target.Under(unionOf(target))
			}
			return nil
		}, member)
		for _, leaf := range leaves {
			if listed := listedFor(leaf, property); g.spend(1, parent, "discriminator") && len(listed) == 1 {
				if owner, taken := owners[listed[0]]; taken && owner != i {
					return true
				}
				owners[listed[0]] = i
			}
		}
	}
	return false
}

// isImpossible reports whether v needs a tag, and others have all that it lists.
func (v *variant) isImpossible() bool {
	return v.listed != nil && !slices.ContainsFunc(v.listed, func(value wire.Value) bool { return !slices.ContainsFunc(v.others, value.Equal) }) &&
		slices.ContainsFunc(merged(v.member), func(s *model.Schema) bool { return slices.Contains(s.Required, v.property) })
}

// definitionOf follows references from an alternative to the first schema with a name.
func definitionOf(member *model.Schema) *model.Schema {
	for _, s := range merged(member) {
		if s.Name != "" || s.Has(model.Constraints&^(model.KeyType|model.KeyRef|model.KeyAllOf)) != 0 || len(s.Conjuncts()) != 1 {
			return s
		}
	}
	return member
}

func (v *variant) isNamedBy(m model.Mapping) bool {
	if v.target.Name == "" {
		return slices.Contains(merged(v.target), m.Schema)
	}
	return m.Schema == v.target || m.Schema.BareRef() == v.target || m.Schema == v.target.BareRef()
}

// settle completes the values that the mapping gives v. It goes by its name too, if it is a
// component or has no such values. A value that it lists and no other variant does names it too.
func (v *variant) settle(listers map[wire.Value]int, mapped map[string]bool, isComponent bool) {
	name, explicit := v.target.Name, v.values != nil
	if v.listed == nil {
		if byName := v.tagValue(name); name != "" && !mapped[name] && (!explicit || (isComponent && v.values[0].Kind() == wire.KindString)) {
			if v.values = append(v.values, byName); explicit {
				v.alias = name
			}
		}
		return
	}
	named := v.values
	v.values = nil
	for _, value := range v.listed {
		text := textOf(value)
		if slices.ContainsFunc(named, value.Equal) || (!mapped[text] && (listers[value] == 1 || text == name || (!explicit && strings.EqualFold(text, name)))) {
			v.values = append(v.values, value)
		}
	}
}

// tagValue returns the value that a key of the mapping stands for: a string, unless the tag cannot be one.
func (v *variant) tagValue(text string) wire.Value {
	notText := slices.ContainsFunc(declarations(v.member, v.property), func(s *model.Schema) bool { return s.Kinds&impl.String == 0 })
	if value, err := model.ParseValue([]byte(text)); err == nil && value.Kind() != wire.KindString && (notText || slices.Contains(v.listed, value)) {
		return value
	}
	value, _ := model.ParseValue(doc.AppendQuote(nil, text)) // a quoted text is JSON
	return value
}

func textOf(v wire.Value) string {
	var text string
	if v.Kind() != wire.KindString || v.Decode(&text) != nil {
		return v.String()
	}
	return text
}

func (v *variant) needsNarrowing() bool {
	if slices.ContainsFunc(merged(v.member), func(s *model.Schema) bool { return s.Kinds&impl.Object == 0 }) {
		return false
	}
	if v.values == nil {
		return v.others != nil && (v.listed == nil || slices.ContainsFunc(v.listed, func(value wire.Value) bool { return slices.Contains(v.others, value) }))
	}
	return len(v.values) != len(v.listed) || (v.needsTag && !slices.ContainsFunc(merged(v.member), func(s *model.Schema) bool { return slices.Contains(s.Required, v.property) }))
}

// ownTargets returns the definitions that are narrowed themselves, so that they stay the Go types
// of their variants. That takes one set of values in all unions, no variant that extends the
// definition, and no use outside the unions unless it inherits the discriminator. An unmapped child
// that has such a use may be no more than its parent with some fields added.
func (g *Graph) ownTargets(variants []*variant, made lineage) map[*model.Schema]bool {
	uses := map[*model.Schema]int{}
	for _, s := range g.All {
		for _, part := range g.parts(s) {
			uses[part]++
		}
	}
	first, shared := map[*model.Schema]*variant{}, map[*model.Schema]bool{}
	for _, v := range variants {
		if uses[v.target]--; first[v.target] == nil {
			first[v.target] = v
		}
		if other := first[v.target]; v.values == nil || other.property != v.property || !slices.Equal(other.values, v.values) {
			shared[v.target] = true
		}
		for _, part := range merged(v.target)[1:] {
			shared[part] = true
		}
	}
	own := map[*model.Schema]bool{}
	for target, v := range first {
		inherits := slices.ContainsFunc(merged(target), func(s *model.Schema) bool { return made.bases[s] || g.decidesBy(s, v.property) })
		own[target] = made.rests[target] || (!shared[target] && ((inherits && !v.unmapped) || uses[target] <= 0))
	}
	return own
}

// tagOf returns the schema that holds v's tag to its values.
func (g *Graph) tagOf(v *variant) *model.Schema {
	object := g.derive(v.member, "discriminator")
	tag := g.derive(object, model.Token(v.property))
	if tag.Enum, tag.Const = v.values, len(v.values) == 1; v.values == nil {
		tag.Not = g.derive(tag, "not")
		tag.Not.Enum = v.others
	}
	if v.alias != "" {
		tag.Annotations = []doc.Member{{Key: model.TagAliasKey, Pos: tag.Pos, Value: &doc.Node{Kind: doc.String, Pos: tag.Pos, Text: v.alias}}}
	}
	if v.needsTag {
		object.Required = []string{v.property}
	}
	object.Properties = []model.Property{{Key: v.property, Schema: tag}}
	return object
}
