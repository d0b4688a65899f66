// Package plan decides everything about a generated package: its Go types, their names,
// which checks go where, and how each union tells its variants apart.
package plan

import (
	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// A Plan is a package ready to be written out.
type Plan struct {
	// Decls is sorted by name.
	Decls []*Decl
	// Rules holds the schemas that checks refer to, and Patterns the patterns of checks and tests.
	Rules    []Named[*model.Schema]
	Patterns []Named[*ecma.Pattern]
	Services []*Service
	// Warnings are for parts of the schema that can have no effect.
	Warnings diag.Warnings
	// Notes are advice on flags.
	Notes []string
}

// Named is something with an unexported Go name.
type Named[T any] struct {
	Name  string
	Value T
}

// A Decl is a name that the package declares, with its codec.
type Decl struct {
	Role Role
	Name string
	Doc  Doc
	Ref  Ref
	// Codec names the codec for Ref.
	Codec string
	// PlainCodec names a codec for the type without null, for its marshalling methods.
	// It equals Codec unless Ref is nullable.
	PlainCodec string
	// Predicate names the function that checks a scalar, and Match the one that visits a union.
	Predicate, Match string
	// Constants holds an enum's values.
	Constants []Constant

	schema *model.Schema // of a definition or a use
	hint   string        // names the nameless type of a use
}

// Role is what a Decl declares.
type Role uint8

// The roles.
const (
	Defines  Role = iota // Ref.Type itself
	Aliases              // another name for Ref
	Declares             // a constant, the one value of Ref.Type
	Uses                 // only an unexported codec
)

// A Constant is a named value of an enum.
type Constant struct {
	Name  string
	Value wire.Value
	Doc   Doc
}

// Doc is what a schema says about something.
type Doc struct {
	// Summary ends the sentence "Name is ...", for where Description does not.
	Summary     string
	Description string
	// Default is JSON.
	Default    string
	Deprecated bool
}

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
	Struct
	Tuple
	Union
	Unit // an empty struct, for a variant with one value
	Box  // a struct around a wire.Value, for a variant of no particular shape
)

// Scalar returns the form of the one value of t, which is a Unit or a scalar.
func (t *Type) Scalar() Form { return t.unwrapped().Form }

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
type Type struct {
	Form Form
	// Name is empty for a type that is spelled out where it is used.
	Name  string
	Kinds impl.Kind

	// Narrows is the definition that a spelled-out type only adds conditions to. Uses have its Go type.
	Narrows *Type

	// Tests are the conditions on a scalar or on a slice's length.
	Tests []Test
	// SureLength is set on a tuple of which every Go value passes the tests.
	SureLength bool
	// Check is what the form and the tests leave unenforced, or nil.
	Check *model.Schema

	// Elem is a slice's element. It is also that of a tuple's rest, where Elem.Type is not nil.
	Elem Ref
	// Fields is in wire order.
	Fields []*Field
	// Groups takes the keys that are no field: the first whose pattern matches. A Map has one.
	Groups []*Group
	// Value is the one value of a Unit or a constant.
	Value wire.Value

	// Members holds a union's direct variants in the schema's order. Leaves holds those
	// that are no union, at any depth, by name.
	Members, Leaves []*Type
	Dispatch        *Decision
	// Unions holds each union that the type is in, directly or not, by name.
	Unions []*Type

	shape    shape
	declared bool
	defined  bool // by a definition, whose name it has
	root     bool
	wraps    *Type    // the spelled-out type that this variant is a copy of
	values   []listed // of an enum, open or closed
	closed   bool     // values is all there is
	branches []branch
	oneOf    *atom    // must be proved or checked
	byKind   bool     // a union that the schema wrote as several types
	stems    []string // what the names of its children start with, for Name and then each alias
	places   []place
	segment  string // the end of the name, that says what the type is to its parent
	doc      Doc
}

// A Field is a key of a struct or a position of a tuple.
type Field struct {
	Key      string
	Name     string // empty where Fixed or Forbidden
	Doc      Doc
	Ref      Ref
	Required bool
	// Fixed is set on a required key that can have only the value Ref.Type.Value.
	Fixed bool
	// Forbidden is set on a key that can have no value.
	Forbidden bool

	shape   shape
	origin  *atom
	sources []*model.Schema
}

// A Group is the map for the keys that match a pattern, or for all the rest.
type Group struct {
	Pattern   *ecma.Pattern
	Name      string
	Ref       Ref
	Forbidden bool

	origin  *atom
	sources []*model.Schema
}

// A Test is a condition that is written out in Go.
type Test struct {
	Op Op
	// Number is the operand of a comparison or a length, as a Go literal.
	Number  string
	Pattern *ecma.Pattern
	Values  []wire.Value
	Message string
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

// A Decision is one step of telling a union's variants apart.
type Decision struct {
	By By
	// Key is the key that ByTag and ByKey look at.
	Key   string
	Cases []Case
	// Absent, where set, is taken by ByTag for a value without the key.
	Absent *Decision
	// Else is taken where no case is. Where it is nil the value is refused with Message,
	// or for not being of Kinds.
	Else    *Decision
	Message string
	Kinds   impl.Kind
	// Members are tried in order, for ByTrial. Usually there is one.
	Members []*Type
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

// Options are the choices that a user has.
type Options struct {
	// Name is the root's name.
	Name string
	// Rename maps generated names and #/pointers to other names.
	Rename map[string]string
	// Codecs names the types that get an exported codec. Empty means all.
	Codecs  []string
	Edition diag.Edition
	// Tolerant plans for what a peer with a newer schema sends.
	Tolerant bool
}

// Make plans the package for d. An error is a diag.Problems.
func Make(d *model.Document, options Options) (*Plan, error) {
	p := newPlanner(d, options)
	stages := []func(){
		p.renamePointers, p.resolveDefinitions, p.resolveServices, p.fillShapes,
		p.declareTypes, p.dispatchUnions, p.breakCycles,
		p.nameDefinitions, p.nameServices, p.nameRest, p.collectRules, p.warnOfEmpty,
	}
	for _, stage := range stages {
		if stage(); len(p.problems) > 0 {
			return nil, p.problems.Err()
		}
	}
	return &p.plan, nil
}

func docOf(s *model.Schema) Doc {
	d := Doc{Description: s.Description, Deprecated: s.Deprecated}
	if s.Default != nil && s.Default.Kind != doc.Null {
		d.Default = string(s.Default.AppendJSON(nil))
	}
	return d
}
