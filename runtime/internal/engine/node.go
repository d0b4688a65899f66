package engine

import (
	"reflect"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/check"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// An op says how a node's Go type is read and written.
type op uint8

const (
	// These have no rules of their own, so the loops over a struct's fields do them in place.
	opString op = iota + 1
	opInt
	opFloat
	opBool
	opOpaque
	opEnum // a string that is one of a list, and has no other rule
	opStruct

	opText     // any other string
	opNumber   // any other number
	opFlag     // a boolean that must have one value
	opConstant // a value that its Go type does not hold, since it can be only one
	opList
	opTuple
	opMap
	opRareStruct // a struct with conditional fields, or with more keys than a mask has bits
	opUnion
	opUnknown // a union's variant for unknown tags
	opNullable
	opPointer
	opBox // a struct whose one field is the value
	opChecked
	opConverted
	opSecret
	opBroken // the table does not fit its Go type

	// These are only for fields.
	opSpecial // a field that needs more than its node: see field
	opFixed   // a key with one value, which has no Go field
)

// A node is a linked table, or a part of one: how one Go type is read, written and checked.
type node struct {
	op op
	// kinds holds the kinds of value that can be read.
	kinds  syntax.Kind
	goType reflect.Type
	goKind reflect.Kind
	size   uintptr
	// sure holds the values of an int64, or the lengths in bytes of a string, that pass all its conditions for certain.
	sure interval
	// variable finds the reusable variables of goType, and buffer those in which a list waits until its length is known.
	variable, buffer variableKey

	// elem is an element, what a wrapper holds, or what a converted value is on the wire.
	elem *node
	// valid is the offset of a nullable's flag.
	valid uintptr

	limits   *limits
	enum     *enum
	constant *constant
	object   *object
	union    *union

	rule *check.Rule
	// when says for which values the rule holds.
	when checkedWhen

	conversion conversion
	marshalers *Marshalers
	layout     layout
	// skipInvalid is set on a list whose invalid elements a tolerant decoder leaves out.
	skipInvalid bool
	// exactIntegers is set on a float64 that must not change an integer.
	exactIntegers bool
	problem       string // of an opBroken
}

// An interval is the integers from low on, and below low+count. The zero interval is empty.
type interval struct {
	low   int64
	count uint64
}

func (i interval) has(v int64) bool { return uint64(v-i.low) < i.count }

type checkedWhen uint8

// The zero checkedWhen is for every value.
const (
	// whenStrict is for the values in which nothing was tolerated, and whenTolerated for the others.
	whenStrict checkedWhen = iota + 1
	whenTolerated
)

func newNode(o op, goType reflect.Type) *node {
	return &node{op: o, kinds: syntax.AnyKind, goType: goType, goKind: goType.Kind(), size: goType.Size(), variable: keyFor(goType, false)}
}

// A constant is one scalar, in the forms that are compared and written.
type constant struct {
	kind       syntax.Kind
	tag        string
	json, cbor string
	// alias is the tag of another value that is read as this one, or is empty.
	alias string
	shape syntax.Shape
}

// An object is the keys of a struct or a map, or the positions of a tuple.
type object struct {
	fields []field
	groups []group
	// wanted has, for each direction, a bit for each of the first fields whose absence needs a look.
	wanted   [3]uint64
	index    syntax.Index
	jsonKeys json.Keys
	cborKeys cbor.Keys
	// jsonSteps is the fields as they are written in JSON.
	jsonSteps []jsonStep
	// extra is set where the only group takes any key with any value.
	extra bool
	// rest is the slice for a tuple's further elements, or nil.
	rest *field
}

// A field is a declared key, or a position of a tuple.
type field struct {
	// op is that of the node where nothing below is set, and else opSpecial or opFixed.
	op op
	// optional is set where the value has a flag at present, and maybe where it has another at null.
	optional, maybe bool
	offset          uintptr // of the value
	present, null   uintptr
	node            *node
	// jsonKey and cborKey are what is written before the value. Those of an opFixed include it.
	jsonKey, cborKey string

	key string
	// goType is that of the Go field, which starts at offset too.
	goType   reflect.Type
	goName   string
	required [3]bool // by direction
	// fixed is set where there is no Go field, and forbidden where the key can have no value either.
	fixed, forbidden bool
	secret           bool
	writeOnly        bool
	// dropInvalid is set where a tolerant decoder takes an invalid value for the zero value.
	dropInvalid bool
	// conditional is set where a value that does not fit goes to the first group. The node
	// is sure to apply where the object passes condition, if there is one.
	conditional bool
	condition   *check.Rule
	// fallback, of a string, is read where the key is absent and written where the field is empty.
	fallback string
}

// A jsonStep writes a field. It is small, so that passing over absent fields costs little.
type jsonStep struct {
	op op
	// optional is set where the step is left out unless the flag at present is set, and maybe where null may be written then.
	optional, maybe bool
	present, offset uintptr
	*jsonLead
}

// A jsonLead is what comes before a field's value: its key, and the fixed keys before that.
type jsonLead struct {
	lead  json.Lead
	node  *node
	field *field
}

// A group is the map for the keys that match a pattern, or for all the rest.
type group struct {
	pattern *check.Pattern
	// names, for a map whose keys are an enum, lists them.
	names *enum
	// node is nil where such keys are forbidden.
	node    *node
	mapType reflect.Type
	// values finds the lists in which a map's values wait to be written in the order of their keys.
	values variableKey
	offset uintptr
	goName string
	// tolerated is set where only a tolerant decoder takes such keys.
	tolerated bool
	secret    bool
}

// A sliceHeader has the layout of every slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// An interfaceWords has the layout of every interface with methods.
type interfaceWords struct{ methods, data unsafe.Pointer }

// at returns the Go value of the given type at p.
func at(goType reflect.Type, p unsafe.Pointer) reflect.Value { return reflect.NewAt(goType, p).Elem() }

func flagAt(p unsafe.Pointer, offset uintptr) *bool { return (*bool)(unsafe.Add(p, offset)) }

// isPresent reports whether the struct at p has a value, or null, for f.
func (f *field) isPresent(p unsafe.Pointer) bool {
	return !f.forbidden && (!f.optional || *flagAt(p, f.present) || (f.maybe && *flagAt(p, f.null)))
}
