// Package syntax holds what the two wire formats have in common: the kinds of value, numbers, limits,
// faults, and the state of reading or writing one message.
package syntax

import "strings"

// Kind is a set of the kinds of JSON value.
type Kind uint8

// The kinds. A number is an Integer where it has no fraction, however it was written.
const (
	Null Kind = 1 << iota
	Boolean
	Integer
	Fraction
	String
	Array
	Object

	Numeric = Integer | Fraction
	AnyKind = Null | Boolean | Numeric | String | Array | Object
)

// String names the kinds as a message would: "a string or null".
func (k Kind) String() string {
	var names []string
	for _, each := range []struct {
		kind Kind
		name string
	}{
		{Object, "an object"}, {Array, "an array"}, {String, "a string"}, {Numeric, "a number"},
		{Integer, "an integer"}, {Fraction, "a fraction"}, {Boolean, "a boolean"}, {Null, "null"},
	} {
		if k&each.kind == each.kind {
			names = append(names, each.name)
			k &^= each.kind
		}
	}
	if len(names) == 0 {
		return "nothing"
	}
	return strings.Join(names, " or ")
}

// WrongKind is the message for a value that is of none of the wanted kinds.
func WrongKind(want, got Kind) string {
	if want == 0 {
		return "no value is allowed here"
	}
	return "must be " + want.String() + ", not " + got.String()
}

// A tag is the value by which a union's variant is chosen. A string is its own tag, and these are
// the tags of other values. No valid text starts with their first byte.
const (
	TagAbsent = "\xffabsent"
	TagOther  = "\xffother"
	TagNull   = "\xffnull"
	TagTrue   = "\xfftrue"
	TagFalse  = "\xfffalse"
	TagNumber = "\xff" // followed by the number's shortest decimal
)
