package solve

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/protogen/protogen/runtime/impl"
)

var one = big.NewRat(1, 1)

func divides(divisor, n *big.Rat) bool { return new(big.Rat).Quo(n, divisor).IsInt() }

func commonMultiple(a, b *big.Rat) *big.Rat {
	if a == nil {
		return b
	}
	return new(big.Rat).Mul(a, new(big.Rat).SetInt(new(big.Rat).Quo(a, b).Denom()))
}

// A bound is one end of an interval. It is missing where at is nil.
type bound struct {
	at   *big.Rat
	open bool
}

// admits reports whether n is on the given side of the bound: 1 above, or -1 below.
func (e bound) admits(n *big.Rat, side int) bool {
	return e.at == nil || n.Cmp(e.at) == side || (!e.open && n.Cmp(e.at) == 0)
}

// A numberSet is the multiples of step, if there is one, between two bounds,
// less the multiples of each of avoid and at most skipped single numbers.
type numberSet struct {
	low, high bound
	step      *big.Rat
	avoid     []*big.Rat
	skipped   int
}

func (b *search) numberSet() numberSet {
	set := numberSet{step: one}
	if b.kind == impl.Fraction {
		set = numberSet{avoid: []*big.Rat{one}}
	}
	for _, t := range b.atoms {
		switch n := b.node(t); {
		case n.op == opEnum:
			set.skipped += len(n.values)
		case n.op == opMultiple && t.negated():
			set.avoid = append(set.avoid, n.number)
		case n.op == opMultiple:
			set.step = commonMultiple(set.step, n.number)
		case t.negated():
			if set.high.admits(n.number, -1) {
				set.high = bound{n.number, n.op == opAtLeast}
			}
		case set.low.admits(n.number, 1):
			set.low = bound{n.number, n.op == opAbove}
		}
	}
	return set
}

// number reasons about exact numbers, and answers only with those that a message can carry.
func (b *search) number() Answer {
	set := b.numberSet()
	low, high := set.low.at, set.high.at
	switch {
	case low != nil && high != nil && (!set.low.admits(high, 1) || !set.high.admits(low, -1)):
		return Answer{}
	case set.step != nil && slices.ContainsFunc(set.avoid, func(n *big.Rat) bool { return divides(n, set.step) }):
		return Answer{}
	case low != nil && high != nil && low.Cmp(high) == 0:
		return b.pick([]*Value{asDecoded(low)})
	}
	// Where many different numbers are wanted, those taken so far are most likely the first.
	if set.skipped > 16 && set.step != nil {
		next := new(big.Rat).Mul(set.step, big.NewRat(int64(set.skipped), 1))
		if low != nil && low.Sign() > 0 {
			next.Add(next, low)
		}
		if v := asDecoded(next); b.fits(v) {
			return found(v)
		}
	}
	// Beyond 2^53 a neighbour of a bound is the bound itself to many validators, so go well past it.
	for _, end := range []*big.Rat{low, high} {
		if end != nil && end.Num().BitLen()-end.Denom().BitLen() > 53 && (!set.low.admits(one, 1) || !set.high.admits(one, -1)) {
			if v := asDecoded(new(big.Rat).Add(end, end)); b.fits(v) {
				return found(v)
			}
		}
	}
	if set.step != nil {
		if a := b.multiple(set, set.step); a.Undecided == "" {
			return a
		}
	}
	for step, i := big.NewRat(1, 2), 0; set.step == nil && i < 40; i++ {
		if a := b.multiple(set, step); a.Value != nil {
			return a
		}
		step = new(big.Rat).Quo(step, big.NewRat(int64(5-i%2*3), 1))
	}
	for _, end := range []*big.Rat{low, high} {
		for _, toward := range []float64{math.Inf(1), math.Inf(-1)} {
			if end == nil {
				continue
			}
			f, _ := end.Float64()
			if v := asDecoded(new(big.Rat).SetFloat64(math.Nextafter(f, toward))); b.fits(v) {
				return found(v)
			}
		}
	}
	return Answer{Undecided: "no number that 64 bits can hold was found"}
}

func (b *search) fits(v *Value) bool { return v != nil && v.kind == b.kind && b.holdAll(b.atoms, v) }

// multiple tries the multiples of step in the set, outward from the one nearest to zero.
func (b *search) multiple(set numberSet, step *big.Rat) Answer {
	start := new(big.Rat)
	if b.random != nil {
		reach := int64(1) << b.random.IntN(12)
		start.Mul(step, big.NewRat(b.random.Int64N(4*reach)-reach, 1))
	}
	if !set.low.admits(start, 1) {
		start = set.low.at
	} else if !set.high.admits(start, -1) {
		start = set.high.at
	}
	quotient := new(big.Rat).Quo(start, step)
	down := new(big.Rat).SetInt(new(big.Int).Div(quotient.Num(), quotient.Denom()))
	down.Mul(down, step)
	up := new(big.Rat).Add(down, step)
	var a Answer
	for range 64 + 4*set.skipped {
		if !set.low.admits(down, 1) && !set.high.admits(up, -1) {
			return a
		}
		for _, n := range []*big.Rat{down, up} {
			if b.steps += 20; !set.low.admits(n, 1) || !set.high.admits(n, -1) {
				continue
			}
			v := asDecoded(n)
			if b.fits(v) {
				return found(v)
			}
			if v == nil || v.number.Cmp(n) != 0 {
				a.Undecided = tooLarge
			}
		}
		down.Sub(down, step)
		up.Add(up, step)
	}
	return Answer{Undecided: tooHard}
}

// asDecoded returns n as a decoder would round it, or nil where it is out of range.
func asDecoded(n *big.Rat) *Value {
	if n == nil {
		return nil
	}
	text := n.RatString()
	if !n.IsInt() {
		f, _ := n.Float64()
		text = strconv.FormatFloat(f, 'g', -1, 64)
	}
	w, err := Parse([]byte(text))
	if err != nil {
		return nil
	}
	return numberValue(w.String())
}
