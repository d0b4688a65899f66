package diff

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/planner"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/solve"
	"github.com/protogen/protogen/runtime/impl"
)

// rangeChanges finds the messages that both schemas accept and only one side's generated code
// can hold, as after a change from int64 to uint64.
func (c comparison) rangeChanges(ctx context.Context) (changes []difference) {
	writes, reads := newRangeView(c.from), newRangeView(c.to)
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

// A rangeView keeps each number and string to the range of its Go type.
type rangeView struct {
	*side
	// values holds the view of each schema where it is all that applies to a value, and parts
	// where a $ref or an allOf joins it to others, which have a say in the type.
	values, parts map[*model.Schema]*model.Schema
	originals     map[*model.Schema]*model.Schema
	// ranges holds the Go type of each schema that was made to bound a value.
	ranges map[*model.Schema]string
	// goTypes holds the plan's answers, by the content of the schema.
	goTypes map[string]string
}

func newRangeView(s *side) *rangeView {
	type schemas = map[*model.Schema]*model.Schema
	return &rangeView{s, schemas{}, schemas{}, schemas{}, map[*model.Schema]string{}, map[string]string{}}
}

func (v *rangeView) hasOtherThanInt64() bool {
	return slices.ContainsFunc(v.All, func(p *model.Schema) bool { return cmp.Or(v.goType(p), "int64") != "int64" })
}

func (v *rangeView) value(p *model.Schema) *model.Schema {
	if seen := v.values[p]; seen != nil {
		return seen
	}
	goType := v.goType(p)
	if goType == "" {
		return v.part(p)
	}
	bounds := rangeOf(goType)
	bounds.Pos, bounds.Pointer, v.ranges[bounds] = p.Pos, p.Pointer, goType
	both := inPlaceOf(p, model.Schema{})
	v.values[p], v.originals[both] = both, p
	both.AllOf = []*model.Schema{v.part(p), bounds}
	return both
}

// shaping holds the keywords whose schemas become Go types. Those under the others are only checks.
const shaping = model.KeyAnyOf | model.KeyOneOf | model.KeyProperties | model.KeyPatternProperties |
	model.KeyAdditionalProperties | model.KeyPrefixItems | model.KeyItems

func (v *rangeView) part(p *model.Schema) *model.Schema {
	if seen := v.parts[p]; seen != nil {
		return seen
	}
	q := p.Without(0)
	v.parts[p], v.originals[q] = q, p
	q.Replace(model.KeyRef|model.KeyAllOf, v.part)
	q.Replace(shaping, v.value)
	return q
}

// goType asks the plan for the type in which generated code holds the numbers, or else the strings,
// of p. It is empty where that type holds them all.
func (v *rangeView) goType(p *model.Schema) string {
	const deciding = model.KeyType | model.KeyFormat | model.KeyAnnotations |
		model.KeyMinimum | model.KeyExclusiveMinimum | model.KeyMaximum | model.KeyExclusiveMaximum
	root, format := &model.Schema{Kinds: impl.AnyKind, GoName: "Value"}, ""
	for _, part := range catalog.Conjunction(p) {
		if root.Kinds &= part.Kinds; part.Enum != nil {
			return ""
		}
		if format = cmp.Or(format, part.Format); part.Annotation("contentEncoding") != nil {
			format = strings.ToLower(part.Annotation("contentEncoding").Text)
		}
		root.AllOf = append(root.AllOf, part.Only(deciding))
	}
	switch {
	case root.Kinds&impl.Number == impl.Integer:
		root.Kinds = impl.Integer
	case root.Kinds == impl.AnyKind && strings.Contains(format, "int"): // it may add to a property that another part of an allOf declares
		root.Kinds = impl.Integer
	case !v.TypedFormats || format == "":
		return ""
	case root.Kinds&impl.String != 0:
		root.Kinds = impl.String
	default:
		root.Kinds &= impl.Number
	}
	key := root.Content(deciding|model.KeyAllOf, func(_ model.Keywords, part *model.Schema) string { return part.Content(deciding, nil) })
	if _, asked := v.goTypes[key]; !asked {
		v.goTypes[key] = ""
		planned, err := planner.Make(&model.Document{Root: root, All: append([]*model.Schema{root}, root.AllOf...)}, plan.Options{TypedFormats: v.TypedFormats})
		if err == nil {
			v.goTypes[key] = planned.Symbols()[0].Type
		}
		if v.goTypes[key] == "[]byte" && format == "base64url" {
			v.goTypes[key] += " in base64url"
		}
	}
	if rangeOf(v.goTypes[key]) == nil {
		return ""
	}
	return v.goTypes[key]
}

// rangeOf returns a new schema for the values that a Go type can hold, or nil where it knows of no limit.
func rangeOf(goType string) *model.Schema {
	s := &model.Schema{Kinds: impl.AnyKind}
	switch bits, err := strconv.Atoi(strings.TrimPrefix(strings.TrimPrefix(goType, "u"), "int")); {
	case err == nil:
		low, high := int64(math.MinInt64)>>(64-bits), uint64(math.MaxInt64)>>(64-bits)
		if goType[0] == 'u' {
			low, high = 0, high<<1|1
		}
		s.Minimum, s.Maximum = model.Number(strconv.FormatInt(low, 10)), model.Number(strconv.FormatUint(high, 10))
	case goType == "float32":
		s.Maximum = model.Number(strconv.FormatFloat(math.MaxFloat32, 'g', -1, 64))
		s.Minimum = "-" + s.Maximum
	case goType == "time.Time":
		s.Format, s.AssertFormat = "date-time", true
	case base64Patterns[goType] != "":
		s.Pattern, _ = ecma.Compile(base64Patterns[goType]) // a test holds that they compile
	default:
		return nil
	}
	return s
}

var base64Patterns = map[string]string{
	"[]byte":              `^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}(==|[A-Za-z0-9+/]=))?$`,
	"[]byte in base64url": `^([\w-]{4})*([\w-]{2}(==|[\w-]=?)?)?$`,
}
