package plan

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// scalar plans a boolean, a number or a string.
func (p *planner) scalar(s shape) *Type {
	t := &Type{Kinds: s.kinds, shape: s}
	t.values, t.closed = p.listing(s)
	t.Form = scalarForm(s, t.values, t.closed)
	if t.closed {
		t.enumerate()
		return t
	}
	// An open enum's constants are those that its form can hold.
	t.values = slices.DeleteFunc(t.values, func(l listed) bool { return t.Form == Bool || !holds(t.Form, l.value) })
	p.addTests(t)
	return t
}

// addTests gives a scalar that is no closed enum its tests, and a check for what they cannot express.
func (p *planner) addTests(t *Type) {
	s := t.shape
	var more []*model.Schema
	if s.kinds == impl.Fraction {
		more = append(more, &model.Schema{Kinds: s.kinds})
	}
	for _, a := range s.atoms {
		if t.Form == String {
			t.Tests = append(t.Tests, lengthTests(a.MinLength, a.MaxLength)...)
			if a.Pattern != nil && !a.Pattern.Everything {
				t.Tests = append(t.Tests, Test{Op: Unmatched, Pattern: a.Pattern})
			}
		} else if t.Form != Bool && !t.addBounds(a.Schema) {
			more = append(more, a.Schema)
		}
	}
	t.Check = p.checkFor(s, t.Form, more...)
	t.ExactIntegers = t.Form == Float && slices.ContainsFunc(s.atoms, func(a *atom) bool { return p.namesInteger(a.Schema) })
}

// namesInteger reports whether s, which also takes fractions, has an alternative for integers.
func (p *planner) namesInteger(s *model.Schema) bool {
	return s.Annotation(model.ExactIntegersKey).IsTrue() || slices.ContainsFunc(s.Under(model.Combinators), func(part *model.Schema) bool {
		return p.spend(1) && (p.kinds(part)&impl.Number == impl.Integer || p.namesInteger(part))
	})
}

// enumerate makes the list of values the only test, since each passed all the others.
func (t *Type) enumerate() {
	if t.Form == Bool && len(t.values) == 2 {
		t.values, t.closed = nil, false
		return
	}
	values := valuesOf(t.values)
	if len(values) == 1 {
		t.Value = values[0]
	}
	if t.Form == Float && len(values) > 1 { // two of them may round to one float64
		t.Check = &model.Schema{Kinds: impl.AnyKind, Enum: values}
		return
	}
	t.Tests = []Test{{Op: Unlisted, Values: values}}
}

// IsClosed reports whether t is an enum that allows no value besides its constants.
func (t *Type) IsClosed() bool { return t.closed }

// HasOneValue reports whether t allows only t.Value.
func (t *Type) HasOneValue() bool { return t.Form == Null || (t.closed && len(t.values) == 1) }

func valuesOf(list []listed) []wire.Value {
	values := make([]wire.Value, len(list))
	for i, l := range list {
		values[i] = l.value
	}
	return values
}

func unsignedFormat(s *model.Schema) bool {
	return s.Format == "uint64" || (s.Format == "uint" && s.Minimum != "" && s.Minimum.Rat().Sign() >= 0)
}

func scalarForm(s shape, values []listed, closed bool) Form {
	switch {
	case s.kinds == impl.Boolean:
		return Bool
	case s.kinds == impl.String:
		return String
	case closed:
		for _, form := range []Form{Int, Uint} {
			if !slices.ContainsFunc(values, func(l listed) bool { return !holds(form, l.value) }) {
				return form
			}
		}
		return Float
	case s.kinds != impl.Integer:
		return Float
	}
	var natural, large bool
	for _, a := range s.atoms {
		if unsignedFormat(a.Schema) {
			return Uint
		}
		for _, low := range []model.Number{a.Minimum, a.ExclusiveMinimum} {
			natural = natural || (low != "" && low.Rat().Sign() >= 0)
		}
		for _, n := range []model.Number{a.Minimum, a.Maximum, a.ExclusiveMaximum} {
			large = large || (n != "" && n.Rat().Cmp(big.NewRat(math.MaxInt64, 1)) > 0)
		}
	}
	if natural && large {
		return Uint
	}
	return Int
}

// holds reports whether a Go value of the form can be v, which is of the form's kind.
func holds(form Form, v wire.Value) bool {
	if form != Int && form != Uint {
		return true
	}
	n := model.Number(v.String()).Rat()
	return n.IsInt() && fits(form, n.Num()) && n.Num().String() == v.String()
}

// holds reports whether a Go literal of the scalar type t can be v, which is of t's kind.
func (t *Type) holds(v wire.Value) bool {
	var err error
	switch bits, _ := strconv.Atoi(strings.TrimLeft(t.Sized, "uintfloa")); {
	case t.Sized == "":
	case t.Form == Float:
		_, err = strconv.ParseFloat(v.String(), bits)
	case t.Sized[0] == 'u':
		_, err = strconv.ParseUint(v.String(), 10, cmp.Or(bits, 32))
	default:
		_, err = strconv.ParseInt(v.String(), 10, cmp.Or(bits, 32))
	}
	return err == nil && holds(t.Form, v)
}

func fits(form Form, n *big.Int) bool {
	return (form == Int && n.IsInt64()) || (form == Uint && n.IsUint64())
}

// addBounds adds tests for s's bounds, and reports whether Go can express them all.
func (t *Type) addBounds(s *model.Schema) bool {
	expressed := true
	for _, b := range []struct {
		number model.Number
		op     Op
	}{
		{s.Minimum, Below}, {s.ExclusiveMinimum, BelowOrAt}, {s.Maximum, Above}, {s.ExclusiveMaximum, AboveOrAt},
	} {
		if b.number == "" {
			continue
		}
		test := Test{Op: b.op, Number: string(b.number)}
		if t.Form == Float && amongWideIntegers(b.number) {
			expressed = false
			continue
		}
		if t.Form != Float {
			n, lower := b.number.Rat(), b.op == Below || b.op == BelowOrAt
			floor := new(big.Int).Div(n.Num(), n.Denom())
			if test.Number = floor.String(); !n.IsInt() && lower {
				test.Op = BelowOrAt
			} else if !n.IsInt() {
				test.Op = Above
			}
			if !fits(t.Form, floor) {
				expressed = expressed && lower == (floor.Sign() < 0) // else every value of the form passes
				continue
			}
			if beyond := new(big.Int); (test.Op == Below && !fits(t.Form, beyond.Sub(floor, big.NewInt(1)))) ||
				(test.Op == Above && !fits(t.Form, beyond.Add(floor, big.NewInt(1)))) {
				continue // the bound is the form's own
			}
		}
		t.Tests = append(t.Tests, test)
	}
	return expressed
}

// amongWideIntegers reports whether n lies where a message can tell apart integers that a float64 cannot.
func amongWideIntegers(n model.Number) bool {
	f, _ := n.Rat().Float64()
	return math.Abs(f) >= 1<<53 && f >= math.MinInt64 && f <= 1<<64
}

func lengthTests(least int64, most *int64) []Test {
	var tests []Test
	if least > 0 {
		tests = append(tests, Test{Op: Shorter, Number: fmt.Sprint(min(least, math.MaxInt32))})
	}
	if most != nil && *most < math.MaxInt32 {
		tests = append(tests, Test{Op: Longer, Number: fmt.Sprint(*most)})
	}
	return tests
}
