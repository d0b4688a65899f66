package plan

import (
	"encoding/binary"
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// GivesShape reports whether a says something about what an object or array holds.
func (a *Atom) GivesShape() bool {
	return a.Properties != nil || a.PatternProperties != nil || a.PrefixItems != nil || a.Items != nil ||
		(a.AdditionalProperties != nil && a.AdditionalProperties.Kinds&impl.AnyKind != 0)
}

// A Listed value comes with the schema that lists it.
type Listed struct {
	Value  wire.Value
	Source *model.Schema
}

// An Atom is a part of a schema that cannot be split further by "and": the schema's
// own keywords, its anyOf, or its oneOf.
type Atom struct {
	*model.Schema // with only that part
	ID            int
	Source        *model.Schema
	// CheckOnly is set on the twin of a union that is enforced but not made a Go union.
	CheckOnly bool
	Twin      *Atom
	// Bound is set on an atom that only marks its source as bound to a Go type.
	Bound *Binding

	ByKey     map[string]*model.Schema
	Leftovers map[Form]*model.Schema
	// ByValue holds the branches that list each value, and Unlisted those that may take any.
	ByValue  map[string][]*model.Schema
	Unlisted []*model.Schema
}

// Branches returns the alternatives of a's oneOf or anyOf.
func (a *Atom) Branches() []*model.Schema {
	if a.OneOf != nil {
		return a.OneOf
	}
	return a.AnyOf
}

// A Shape is the values of some kinds that all of some atoms accept. With $ref and allOf
// flattened into it, equal shapes get one type, and that also ends recursive merges.
type Shape struct {
	Atoms []*Atom // in the order written, which becomes the order of fields
	Kinds impl.Kind
}

// Key returns a text that is the same for shapes with the same atoms and kinds.
func (s Shape) Key() string {
	ids := make([]int, len(s.Atoms))
	for i, a := range s.Atoms {
		ids[i] = a.ID
	}
	slices.Sort(ids)
	key := []byte{byte(s.Kinds)}
	for _, id := range ids {
		key = binary.AppendUvarint(key, uint64(id))
	}
	return string(key)
}

// Without returns s without the atoms that drop chooses.
func (s Shape) Without(drop func(*Atom) bool) Shape {
	return Shape{slices.DeleteFunc(slices.Clone(s.Atoms), drop), s.Kinds}
}

// A Branch is a variant and the alternative it comes from, which is nil in a union by kind.
type Branch struct {
	Type   *Type
	Schema *model.Schema
}
