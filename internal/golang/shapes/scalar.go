package shapes

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// scalar plans a boolean, a number or a string.
func (p *Graph) scalar(s plan.Shape) *plan.Type {
	t := &plan.Type{Kinds: s.Kinds, Shape: s}
	t.Values, t.Closed = p.Listing(s)
	t.Form = scalarForm(s, t.Values, t.Closed)
	if t.Closed {
		enumerate(t)
		return t
	}
	// An open enum's constants are those that its form can hold.
	t.Values = slices.DeleteFunc(t.Values, func(l plan.Listed) bool { return t.Form == plan.Bool || !holds(t.Form, l.Value) })
	p.addTests(t)
	return t
}

// addTests gives a scalar that is no closed enum its tests, and a check for what they cannot express.
func (p *Graph) addTests(t *plan.Type) {
	s := t.Shape
	var more []*model.Schema
	if s.Kinds == impl.Fraction {
		more = append(more, &model.Schema{Kinds: s.Kinds})
	}
	for _, a := range s.Atoms {
		if t.Form == plan.String {
			t.Tests = append(t.Tests, lengthTests(a.MinLength, a.MaxLength)...)
			if a.Pattern != nil && !a.Pattern.Everything {
				t.Tests = append(t.Tests, plan.Test{Op: plan.Unmatched, Pattern: a.Pattern})
			}
		} else if t.Form != plan.Bool && !addBounds(t, a.Schema) {
			more = append(more, a.Schema)
		}
	}
	t.Check = p.checkFor(s, t.Form, more...)
	t.ExactIntegers = t.Form == plan.Float && slices.ContainsFunc(s.Atoms, func(a *plan.Atom) bool { return p.namesInteger(a.Schema) })
}

// namesInteger reports whether s, which also takes fractions, has an alternative for integers.
func (p *Graph) namesInteger(s *model.Schema) bool {
	return s.Annotation(model.ExactIntegersKey).IsTrue() || slices.ContainsFunc(s.Under(model.Combinators), func(part *model.Schema) bool {
		return p.Spend(1) && (p.kinds(part)&impl.Number == impl.Integer || p.namesInteger(part))
	})
}

// enumerate makes the list of values the only test, since each passed all the others.
func enumerate(t *plan.Type) {
	if t.Form == plan.Bool && len(t.Values) == 2 {
		t.Values, t.Closed = nil, false
		return
	}
	values := plan.ValuesOf(t.Values)
	if len(values) == 1 {
		t.Value = values[0]
	}
	if t.Form == plan.Float && len(values) > 1 { // two of them may round to one float64
		t.Check = &model.Schema{Kinds: impl.AnyKind, Enum: values}
		return
	}
	t.Tests = []plan.Test{{Op: plan.Unlisted, Values: values}}
}

func unsignedFormat(s *model.Schema) bool {
	return s.Format == "uint64" || (s.Format == "uint" && s.Minimum != "" && s.Minimum.Rat().Sign() >= 0)
}

func scalarForm(s plan.Shape, values []plan.Listed, closed bool) plan.Form {
	switch {
	case s.Kinds == impl.Boolean:
		return plan.Bool
	case s.Kinds == impl.String:
		return plan.String
	case closed:
		for _, form := range []plan.Form{plan.Int, plan.Uint} {
			if !slices.ContainsFunc(values, func(l plan.Listed) bool { return !holds(form, l.Value) }) {
				return form
			}
		}
		return plan.Float
	case s.Kinds != impl.Integer:
		return plan.Float
	}
	var natural, large bool
	for _, a := range s.Atoms {
		if unsignedFormat(a.Schema) {
			return plan.Uint
		}
		for _, low := range []model.Number{a.Minimum, a.ExclusiveMinimum} {
			natural = natural || (low != "" && low.Rat().Sign() >= 0)
		}
		for _, n := range []model.Number{a.Minimum, a.Maximum, a.ExclusiveMaximum} {
			large = large || (n != "" && n.Rat().Cmp(big.NewRat(math.MaxInt64, 1)) > 0)
		}
	}
	if natural && large {
		return plan.Uint
	}
	return plan.Int
}

// holds reports whether a Go value of the form can be v, which is of the form's kind.
func holds(form plan.Form, v wire.Value) bool {
	if form != plan.Int && form != plan.Uint {
		return true
	}
	n := model.Number(v.String()).Rat()
	return n.IsInt() && fits(form, n.Num()) && n.Num().String() == v.String()
}

// typeHolds reports whether a Go literal of the scalar type t can be v, which is of t's kind.
func typeHolds(t *plan.Type, v wire.Value) bool {
	var err error
	switch bits, _ := strconv.Atoi(strings.TrimLeft(t.Sized, "uintfloa")); {
	case t.Sized == "":
	case t.Form == plan.Float:
		_, err = strconv.ParseFloat(v.String(), bits)
	case t.Sized[0] == 'u':
		_, err = strconv.ParseUint(v.String(), 10, cmp.Or(bits, 32))
	default:
		_, err = strconv.ParseInt(v.String(), 10, cmp.Or(bits, 32))
	}
	return err == nil && holds(t.Form, v)
}

func fits(form plan.Form, n *big.Int) bool {
	return (form == plan.Int && n.IsInt64()) || (form == plan.Uint && n.IsUint64())
}

// addBounds adds tests for s's bounds, and reports whether Go can express them all.
func addBounds(t *plan.Type, s *model.Schema) bool {
	expressed := true
	for _, b := range []struct {
		number model.Number
		op     plan.Op
	}{
		{s.Minimum, plan.Below}, {s.ExclusiveMinimum, plan.BelowOrAt}, {s.Maximum, plan.Above}, {s.ExclusiveMaximum, plan.AboveOrAt},
	} {
		if b.number == "" {
			continue
		}
		test := plan.Test{Op: b.op, Number: string(b.number)}
		if t.Form == plan.Float && amongWideIntegers(b.number) {
			expressed = false
			continue
		}
		if t.Form != plan.Float {
			n, lower := b.number.Rat(), b.op == plan.Below || b.op == plan.BelowOrAt
			floor := new(big.Int).Div(n.Num(), n.Denom())
			if test.Number = floor.String(); !n.IsInt() && lower {
				test.Op = plan.BelowOrAt
			} else if !n.IsInt() {
				test.Op = plan.Above
			}
			if !fits(t.Form, floor) {
				expressed = expressed && lower == (floor.Sign() < 0) // else every value of the form passes
				continue
			}
			if beyond := new(big.Int); (test.Op == plan.Below && !fits(t.Form, beyond.Sub(floor, big.NewInt(1)))) ||
				(test.Op == plan.Above && !fits(t.Form, beyond.Add(floor, big.NewInt(1)))) {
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

func lengthTests(least int64, most *int64) []plan.Test {
	var tests []plan.Test
	if least > 0 {
		tests = append(tests, plan.Test{Op: plan.Shorter, Number: fmt.Sprint(min(least, math.MaxInt32))})
	}
	if most != nil && *most < math.MaxInt32 {
		tests = append(tests, plan.Test{Op: plan.Longer, Number: fmt.Sprint(*most)})
	}
	return tests
}
