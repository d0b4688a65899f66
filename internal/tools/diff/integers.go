package diff

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/solve"
	"github.com/protogen/protogen/runtime/impl"
)

// integerChanges finds the messages that both schemas accept and only one side's generated code
// can hold, as after a change from int64 to uint64.
func (c comparison) integerChanges(ctx context.Context) (changes []difference) {
	writes, reads := newIntegerView(c.from), newIntegerView(c.to)
	if !writes.hasOtherThanInt64() && !reads.hasOtherThanInt64() {
		return nil
	}
	for _, d := range c.newDirection(writes.value, reads.value).run(ctx) {
		ours, theirs := writes.ranges[d.change.from], reads.ranges[d.change.to]
		if theirs == "" || (ours == "" && theirs == "int64") {
			continue
		}
		// What the reader's schema itself refuses has a finding already.
		if witness, err := solve.Parse(d.Witness); err == nil && !check.Accepts(reads.originals[d.message.to], witness) {
			continue
		}
		if d.Message = c.changes("the Go type", cmp.Or(ours, "another"), theirs); d.Breaks != Unknown {
			d.Rule = c.pick("range-narrowed", "range-widened")
		}
		changes = append(changes, d)
	}
	return changes
}

// An integerView keeps each integer to the range of its Go type.
type integerView struct {
	*side
	// values holds the view of each schema where it is all that applies to a value, and parts
	// where a $ref or an allOf joins it to others, which have a say in the type.
	values, parts map[*model.Schema]*model.Schema
	originals     map[*model.Schema]*model.Schema
	// ranges holds the Go type of each schema that was made to bound an integer.
	ranges map[*model.Schema]string
}

func newIntegerView(s *side) *integerView {
	type schemas = map[*model.Schema]*model.Schema
	return &integerView{s, schemas{}, schemas{}, schemas{}, map[*model.Schema]string{}}
}

func (v *integerView) hasOtherThanInt64() bool {
	return slices.ContainsFunc(v.All, func(p *model.Schema) bool {
		t, ok := v.integerType(p)
		return ok && t != goInteger{64, false}
	})
}

func (v *integerView) value(p *model.Schema) *model.Schema {
	if seen := v.values[p]; seen != nil {
		return seen
	}
	t, ok := v.integerType(p)
	if !ok {
		return v.part(p)
	}
	bounds := t.bounds()
	bounds.Pos, bounds.Pointer, v.ranges[bounds] = p.Pos, p.Pointer, t.String()
	both := inPlaceOf(p, model.Schema{})
	v.values[p], v.originals[both] = both, p
	both.AllOf = []*model.Schema{v.part(p), bounds}
	return both
}

// shaping holds the keywords whose schemas become Go types. Those under the others are only checks.
const shaping = model.KeyAnyOf | model.KeyOneOf | model.KeyProperties | model.KeyPatternProperties |
	model.KeyAdditionalProperties | model.KeyPrefixItems | model.KeyItems

func (v *integerView) part(p *model.Schema) *model.Schema {
	if seen := v.parts[p]; seen != nil {
		return seen
	}
	q := p.Without(0)
	v.parts[p], v.originals[q] = q, p
	q.Replace(model.KeyRef|model.KeyAllOf, v.part)
	q.Replace(shaping, v.value)
	return q
}

// integerType returns the Go type in which generated code holds the integers of p. It is not ok
// where that is a float, an enum or a wire.Value.
func (v *integerView) integerType(p *model.Schema) (t goInteger, ok bool) {
	kinds, natural, large := impl.AnyKind, false, false
	parts := catalog.Conjunction(p)
	for _, part := range parts {
		if kinds &= part.Kinds; part.Enum != nil {
			return t, false
		}
		atLeastZero := func(n model.Number) bool { return n != "" && n.Rat().Sign() >= 0 }
		natural = natural || atLeastZero(part.Minimum) || atLeastZero(part.ExclusiveMinimum)
		large = large || slices.ContainsFunc([]model.Number{part.Minimum, part.Maximum, part.ExclusiveMaximum}, func(n model.Number) bool {
			return n != "" && n.Rat().Cmp(big.NewRat(math.MaxInt64, 1)) > 0
		})
		if part.HasOwnConstraint() { // the generator passes over the others
			t.unsigned = t.unsigned || part.Format == "uint64" || (part.Format == "uint" && atLeastZero(part.Minimum))
		}
	}
	// A format with no type may add to a property that another part of an allOf declares.
	ok = kinds&impl.Number == impl.Integer || (kinds == impl.AnyKind && t.unsigned)
	return goInteger{64, t.unsigned || (natural && large)}, ok
}

// A goInteger is one of Go's sized integer types.
type goInteger struct {
	bits     int
	unsigned bool
}

func (t goInteger) String() string {
	if t.unsigned {
		return "uint" + strconv.Itoa(t.bits)
	}
	return "int" + strconv.Itoa(t.bits)
}

func (t goInteger) bounds() *model.Schema {
	low, high := int64(math.MinInt64)>>(64-t.bits), uint64(math.MaxInt64)>>(64-t.bits)
	if t.unsigned {
		low, high = 0, high<<1|1
	}
	return &model.Schema{Kinds: impl.AnyKind, Minimum: model.Number(strconv.FormatInt(low, 10)), Maximum: model.Number(strconv.FormatUint(high, 10))}
}
