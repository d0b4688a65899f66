package plan

import (
	"cmp"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// Always reports whether the key is in every message that is written.
func (f *Field) Always() bool { return f.Required || f.Fixed || f.Fill != "" }

// Annotation returns the last value that the field's schemas have for key, or nil.
func (f *Field) Annotation(key string) *doc.Node {
	var found *doc.Node
	for _, s := range f.Sources {
		found = cmp.Or(s.Annotation(key), found)
	}
	return found
}

// TakesAnything reports whether g is a map of any keys to unchecked opaque values.
func (g *Group) TakesAnything() bool {
	t := g.Ref.Type
	return g.TakesAnyKey() && !g.Ref.Nullable && t.Form == Opaque && t.Check == nil && t.Name == ""
}

// TakesAnyKey reports whether g puts no condition on a key.
func (g *Group) TakesAnyKey() bool { return g.Pattern == nil && g.Names == nil && !g.Forbidden }

// Form is the Go form of a type.
type Form uint8

// The forms.
const (
	Opaque Form = iota // wire.Value
	Null               // wire.Null
	Bool
	Int
	Uint
	Float
	String
	Slice
	Map
	Bound // a type that the package does not declare
	Struct
	Tuple
	Union
	Unit    // an empty struct, for a variant with one value
	Box     // a struct around a wire.Value or a bound type, for a variant
	Unknown // the variant of a tolerant union for a tag that it does not know
)

// Scalar returns the form of the one value of t, which is a Unit or a scalar.
func (t *Type) Scalar() Form { return t.Unwrapped().Form }

// IsScalar reports whether f is a boolean, number or string.
func (f Form) IsScalar() bool { return f >= Bool && f <= String }

// IsStruct reports whether f is a Go struct, which generated functions take by pointer.
func (f Form) IsStruct() bool { return f >= Struct && f != Union }

// A Ref is a use of a type.
type Ref struct {
	Type     *Type
	Nullable bool
	// Pointer is set where the type would otherwise contain itself, or be huge.
	Pointer bool
}

// A Type is a Go type for values other than null. Only the forms Opaque and Null hold that.
//
// Its fields stand under the step of the planner that sets them. Later steps only read them, but for Check and Ref.Pointer.
type Type struct {
	// Set by package shapes.

	Form  Form
	Kinds impl.Kind
	// Tests are the conditions on a scalar or on a slice's length.
	Tests []Test
	// Check is what the form and the tests leave unenforced, or nil. A oneOf whose variants overlap gets one too.
	Check *model.Schema
	// Value is the one value of a Unit or a constant.
	Value wire.Value
	// Sized is the Go type of a number that has fewer bits than its form, such as int32.
	Sized string
	// ExactIntegers is set on a Float that refuses an integer which it would change.
	ExactIntegers bool
	// Binding is set on a Bound type and its Box. Wire is what that converts from and to, unless it has a codec.
	Binding  *Binding
	Wire     *Type
	View     *Type // what a bound type would be without its binding
	Shape    Shape
	Values   []Listed // of an enum, open or closed
	Closed   bool     // Values is all there is
	Branches []Branch
	OneOf    *Atom // must be proved or checked
	ByKind   bool  // a union that the schema wrote as several types

	// Fields is in wire order.
	Fields []*Field
	// Groups takes the keys that are no field: the first whose pattern matches. A Map has one.
	Groups []*Group
	// Elem is a slice's element. It is also that of a tuple's rest, where Elem.Type is not nil.
	Elem Ref
	// SureLength is set on a tuple of which every Go value passes the tests.
	SureLength bool

	// InResponse is set on a type that an HTTP client reads.
	InResponse bool

	// Members holds a union's direct variants in the schema's order.
	Members []*Type
	// Narrows is the definition that a spelled-out type only adds conditions to. Uses have its Go type.
	Narrows *Type
	// ByValue is set on a variant that its unions hold as it is, and not by a pointer.
	ByValue  bool
	Declared bool
	Defined  bool // by a definition, whose name it has
	Root     bool
	Wraps    *Type // the spelled-out type that this variant is a copy of

	// Set by package dispatch.

	Dispatch *Decision
	// Leaves holds a union's variants that are no union, at any depth, and Unions each union
	// that the type is in, directly or not. Both are sorted by name.
	Leaves, Unions []*Type

	// Unknown is a union's variant for unknown tags, or nil.
	Unknown *Type
	// AbsentTags holds, for a union, the tags to fill in for each leaf.
	AbsentTags map[*Type][]AbsentTag

	// Set by package names.

	// Name is empty for a type that is spelled out where it is used.
	Name string

	// Set by package layout.

	// Loosens is set where Check is for values in which nothing was tolerated. FirmCheck, if any, is for the others.
	Loosens   bool
	FirmCheck *model.Schema
	// SkipInvalid is set on one field's own copy of a slice, whose invalid elements a tolerant decoder leaves out.
	SkipInvalid bool

	// Secret is set where no value of the type may be shown, and HoldsSecret where some part of one may not.
	Secret, HoldsSecret bool

	// Reuses is the definition whose struct a variant is declared as.
	Reuses *Type

	// Inlined is set on a declared type that has functions of its own. Inlined code leaves any other to the engine.
	Inlined bool
}

// HasMarshalers reports whether t is declared with the methods of encoding/json and cbor.
func (t *Type) HasMarshalers() bool { return t.Name != "" && t.Form != Union && !t.Form.IsScalar() }

// A Field is a key of a struct or a position of a tuple.
type Field struct {
	Key      string
	Name     string // empty where Fixed or Forbidden
	Doc      Doc
	Ref      Ref
	Required bool
	// TypeAlias is the name by which the field's declaration calls the declared type that Ref is or holds, where that type
	// is named after another place that has the same shape.
	TypeAlias string
	// Fixed is set on a key that can have only the value Ref.Type.Value, and is always written.
	Fixed bool
	// Forbidden is set on a key that can have no value.
	Forbidden bool
	// Flat is set where one type holds absent, null and a value.
	Flat bool
	// Conditional is set on a key whose value, where it does not fit Ref, goes to the last group.
	// So does one that its Go type would change, unless the object passes When.
	Conditional bool
	When        *model.Schema
	// Fill is the text that is read for an absent key and written for an empty field, which is then a plain string.
	Fill string
	// DropInvalid is set on a key whose invalid value a tolerant decoder takes for the zero value.
	DropInvalid bool
	// Alias is another text that is read as the one value of a Fixed key, or is empty.
	Alias string
	// WriteOnly is set on a key that no response carries. RequiredIn is the direction in which a key that is not Required must be present.
	WriteOnly  bool
	RequiredIn model.Direction
	// Secret is set where the key's value may not be shown.
	Secret bool
	// Getter names the method that gives Default for an absent key. PlainDefault says that Go has a literal for that.
	Getter       string
	Default      wire.Value
	PlainDefault bool
	Tags         map[string]string

	Shape   Shape
	Origin  *Atom
	Sources []*model.Schema
}

// A Group is the map for the keys that match a pattern, or for all the rest.
type Group struct {
	Pattern   *ecma.Pattern
	Name      string
	Ref       Ref
	Forbidden bool
	// Secret is set where the values may not be shown.
	Secret bool
	// Tolerated is set on the group for the keys that the schema refuses.
	Tolerated bool
	// Names, for a tolerant map whose keys are an enum, has the test of a key.
	Names *Type
	Tags  map[string]string

	Origin  *Atom
	Sources []*model.Schema
}

// A Test is a condition that is written out in Go.
type Test struct {
	Op Op
	// Number is the operand of a comparison or a length, as a Go literal.
	Number  string
	Pattern *ecma.Pattern
	Values  []wire.Value
	// Tolerated is set where a tolerant codec keeps a value that fails.
	Tolerated bool
}

// Op is the way a value fails a Test.
type Op uint8

// The ways.
const (
	Below Op = iota
	BelowOrAt
	Above
	AboveOrAt
	Shorter
	Longer
	Unmatched
	Unlisted
)
