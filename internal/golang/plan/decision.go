package plan

import (
	"slices"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// A Decision is one step of telling a union's variants apart.
type Decision struct {
	By By
	// Key is the key that ByTag and ByKey look at.
	Key   string
	Cases []Case
	// Absent, where set, is taken by ByTag for a value without the key.
	Absent *Decision
	// Else is taken where no case is. Where it is nil the value is refused.
	Else *Decision
	// Members are tried in order, for ByTrial. Usually there is one.
	Members []*Type
	// Keys, on a trial, has an entry for each of Members, which are then tried by how many of the
	// keys present they declare. On ByKey it serves to blame the nearest variant for a failure.
	Keys *VariantTable

	// Unknown, where set, is the variant that a tolerant decoder makes of a tag that no case has, if that is of TagKinds.
	// It comes before Else.
	Unknown  *Type
	TagKinds impl.Kind

	Candidates []Candidate // all that are left, or for ByTag those that Else or Absent has
}

// All returns d and every decision below it.
func (d *Decision) All() []*Decision {
	all := []*Decision{d}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Next()...)
	}
	return all
}

// Next returns the decisions that d leads to.
func (d *Decision) Next() []*Decision {
	var next []*Decision
	for _, c := range d.Cases {
		next = append(next, c.Then)
	}
	for _, other := range []*Decision{d.Absent, d.Else} {
		if other != nil {
			next = append(next, other)
		}
	}
	return next
}

// MayGuess reports whether d goes by a tag that is costly to look up and safe to guess: each
// case is one struct, which has a container before the tag and refuses all tags but its own.
func (d *Decision) MayGuess() bool {
	if d.By != ByTag || d.Absent != nil || d.Else != nil || d.Unknown != nil {
		return false
	}
	return !slices.ContainsFunc(d.Cases, func(c Case) bool {
		return c.Then.By != ByTrial || len(c.Then.Members) != 1 || !c.Then.Members[0].hasLateTag(d.Key)
	})
}

func (t *Type) hasLateTag(key string) bool {
	i := slices.IndexFunc(t.Fields, func(f *Field) bool { return f.Key == key })
	if t.Form != Struct || i < 0 {
		return false
	}
	tag := t.Fields[i]
	return tag.Required && tag.Fixed && tag.Ref.Type.Value.Kind() == wire.KindString &&
		slices.ContainsFunc(t.Fields[:i], func(f *Field) bool { return f.Required && f.Ref.Type.Kinds&Containers != 0 })
}

// By is what a Decision looks at.
type By uint8

// What a Decision can look at.
const (
	ByTrial    By = iota
	ByKind        // the value's kind
	ByValue       // a scalar value
	ByTag         // the value of a key
	ByFirstKey    // the only key
	ByKey         // whether a key is there; the one case is for where it is
)

// A Case is a branch of a Decision.
type Case struct {
	Kinds  impl.Kind
	Values []wire.Value
	Then   *Decision
}

// A Candidate is a leaf that a value may still be, and the direct member it lies under.
// A step drops only the candidates that cannot match, so where every route ends at one
// Member the variants are proved disjoint.
type Candidate struct {
	Member *Type
	*Traits
}

// Traits is what dispatch can see of a leaf.
type Traits struct {
	// Variant is the Go type, and leaf the type of its values. They differ for a bound type.
	Variant, Leaf *Type
	Fields        map[string]*Field
	Tags          map[string][]wire.Value // the scalars that a key is limited to
}

// Allows reports whether a value of the variant may have a key.
func (t *Traits) Allows(key string) bool {
	if f := t.Fields[key]; f != nil {
		return !f.Forbidden
	}
	return t.Leaf.Form != Struct || t.Leaf.Groups != nil
}

// Requires reports whether every value of the variant has a key.
func (t *Traits) Requires(key string) bool { return t.Fields[key] != nil && t.Fields[key].Required }

// FirstDeclaresAll reports whether no keys can rank another variant above the first. table may be nil.
func (table *VariantTable) FirstDeclaresAll() bool {
	if table == nil {
		return true
	}
	first := slices.Concat(table.Variants[0].Required, table.Variants[0].Optional)
	return !slices.ContainsFunc(table.Variants[1:], func(v VariantKeys) bool {
		return slices.ContainsFunc(slices.Concat(v.Required, v.Optional), func(key string) bool { return !slices.Contains(first, key) })
	})
}

// A VariantTable holds the keys of the variants that a decision chooses among.
type VariantTable struct {
	Variants []VariantKeys
}

// A VariantKeys is the keys that an object variant declares.
type VariantKeys struct {
	// Variant is the Go type. Own is set where that declares these keys itself, as a bound type does not.
	Variant            *Type
	Own                bool
	Required, Optional []string
	// Closed is set where the schema refuses all others.
	Closed bool
}

// An AbsentTag is a tag that a variant may go without, and the value that is written for it
// where the message would otherwise be read as another variant.
type AbsentTag struct {
	Field *Field
	Value wire.Value
}
