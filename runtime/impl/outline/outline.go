// Package outline is for generated service code only. It describes where the parts of a state are
// checked apart from each other, so that a part which has not changed need not be checked again.
package outline

// A Node describes the values of one schema, other than null. Where a Node is nil, nothing is known.
type Node struct {
	Kind Kind
	// Min and Max bound the code points of a Text and the items of a List. A Max of 0 is no bound.
	Min, Max int64
	// Item is the item of a List or the value of a Map.
	Item *Node
	// Parts are the fields of a Struct or the variants of a Union. Nothing is known of the others.
	Parts []Part
}

// A Part is a field or a variant.
type Part struct {
	// Key is a field's key on the wire.
	Key string
	// Name is the Go name of the field, or of the variant's type.
	Name string
	Node *Node
}

// A Kind says what a Node promises.
type Kind uint8

// The kinds.
const (
	// Any takes every value.
	Any Kind = iota + 1
	// Text is a Go string that takes every text of the right length.
	Text
	// List is a Go slice that takes any items, in any order, that are valid and of the right number.
	List
	// Map is a Go map that takes any keys with valid values.
	Map
	// Struct is a Go struct that checks no field's value but by that field's own schema.
	Struct
	// Union is a Go interface. One of its Parts is chosen whenever it fits, and by nothing
	// but the kind of the value, its keys, and fields that are not among the variant's Parts.
	Union
)

// Leaves that need no Node of their own.
var (
	// AnyValue takes every value.
	AnyValue = Node{Kind: Any}
	// AnyText takes every text.
	AnyText = Node{Kind: Text}
)
