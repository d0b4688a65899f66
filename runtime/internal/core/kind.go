package core

import (
	"math"
	"strings"
)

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

	Number  = Integer | Fraction
	AnyKind = Null | Boolean | Number | String | Array | Object
)

// String names the kinds as a message would: "a string or null".
func (k Kind) String() string {
	var names []string
	for _, each := range []struct {
		kind Kind
		name string
	}{
		{Object, "an object"}, {Array, "an array"}, {String, "a string"}, {Number, "a number"},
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

// KindAt gives the kind of the item at pos, or none where it is no JSON value.
func KindAt(src string, pos int) Kind {
	if uint(pos) >= uint(len(src)) {
		return 0
	}
	switch b := src[pos]; b & 0xe0 {
	case majorUint, majorNegint:
		return Integer
	case majorText:
		return String
	case majorArray:
		return Array
	case majorMap:
		return Object
	case majorSimple:
		switch b {
		case itemFalse, itemTrue:
			return Boolean
		case itemNull:
			return Null
		case itemFloat16, itemFloat32, itemFloat64:
			_, bits, _ := head(src, pos)
			if f := floatOf(b, bits); f == math.Trunc(f) {
				return Integer
			}
			return Fraction
		}
	}
	return 0
}

func wrongKind(want, got Kind) string {
	if want == 0 {
		return "no value is allowed here"
	}
	return "must be " + want.String() + ", not " + got.String()
}
