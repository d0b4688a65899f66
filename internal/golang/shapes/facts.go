package shapes

import (
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// kindGroups splits kinds into those that have one Go form each.
func kindGroups(kinds impl.Kind) []impl.Kind {
	var groups []impl.Kind
	for _, group := range []impl.Kind{impl.Boolean, impl.Number, impl.String, impl.Array, impl.Object} {
		if kinds&group != 0 {
			groups = append(groups, kinds&group)
		}
	}
	return groups
}

// facts answers questions about single schemas. Each answer errs on the safe side.
type facts struct {
	whole    map[*model.Schema]impl.Kind
	possible map[*model.Schema]impl.Kind
	listings map[*model.Schema]listing
}

// newFacts finds the whole kinds as a greatest fixed point: a recursive schema accepts
// everything unless some part of it is seen not to.
func newFacts(all []*model.Schema) facts {
	f := facts{map[*model.Schema]impl.Kind{}, map[*model.Schema]impl.Kind{}, map[*model.Schema]listing{}}
	users := map[*model.Schema][]*model.Schema{}
	queued := map[*model.Schema]bool{}
	for _, s := range all {
		f.whole[s], queued[s] = impl.AnyKind, true
		for _, part := range s.Subschemas() {
			users[part] = append(users[part], s)
		}
	}
	queue := slices.Clone(all)
	for slices.Reverse(queue); len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		queued[s] = false
		if whole := f.wholeKindsFromParts(s); whole != f.whole[s] {
			f.whole[s] = whole
			for _, user := range users[s] {
				if !queued[user] {
					queue, queued[user] = append(queue, user), true
				}
			}
		}
	}
	return f
}

// wholeKinds returns kinds of which s accepts every value. s may be nil.
func (f facts) wholeKinds(s *model.Schema) impl.Kind {
	if s == nil {
		return impl.AnyKind
	}
	whole, ok := f.whole[s]
	if !ok {
		whole = f.wholeKindsFromParts(s)
		f.whole[s] = whole
	}
	return whole
}

func (f facts) acceptsAll(s *model.Schema) bool { return f.wholeKinds(s) == impl.AnyKind }

func (f facts) wholeKindsFromParts(s *model.Schema) impl.Kind {
	const below = model.KeyType | model.Combinators | model.KeyNot | model.KeyIf
	whole := s.Kinds &^ (s.Binding(f.wholeKinds) &^ below).Kinds() & f.wholeKinds(s.Ref) & f.wholeKinds(s.Then) & f.wholeKinds(s.Else)
	if s.Not != nil {
		whole &^= s.Not.Kinds
	}
	for _, each := range s.AllOf {
		whole &= f.wholeKinds(each)
	}
	if s.AnyOf != nil {
		whole &= f.wholeKindsOfAny(s.AnyOf)
	}
	if s.OneOf != nil {
		whole &= f.wholeKindsOfAny(s.OneOf) &^ kindsOfSeveral(s.OneOf, writtenKinds)
	}
	return whole
}

// writtenKinds is what "type" allows, looking through references.
func writtenKinds(s *model.Schema) impl.Kind {
	if s.Ref != nil {
		return s.Kinds & writtenKinds(s.Ref)
	}
	return s.Kinds
}

func (f facts) wholeKindsOfAny(schemas []*model.Schema) impl.Kind {
	var kinds impl.Kind
	for _, s := range schemas {
		kinds |= f.wholeKinds(s)
	}
	return kinds
}

// kindsOfSeveral returns the kinds that at least two of the schemas have.
func kindsOfSeveral(schemas []*model.Schema, kindsOf func(*model.Schema) impl.Kind) impl.Kind {
	var once, again impl.Kind
	for _, s := range schemas {
		kinds := kindsOf(s)
		once, again = once|kinds, again|once&kinds
	}
	return again
}

// kinds returns the kinds of which s may accept some value.
func (f facts) kinds(s *model.Schema) impl.Kind {
	kinds, ok := f.possible[s]
	if ok {
		return kinds
	}
	kinds = s.Kinds
	if s.Enum != nil {
		var listed impl.Kind
		for _, v := range s.Enum {
			listed |= plan.KindOf(v)
		}
		kinds &= listed
	}
	if s.Not != nil {
		kinds &^= f.wholeKinds(s.Not)
	}
	for _, each := range s.Conjuncts() {
		kinds &= f.kinds(each)
	}
	for _, branches := range [][]*model.Schema{s.AnyOf, s.OneOf} {
		var some impl.Kind
		for _, each := range branches {
			some |= f.kinds(each)
		}
		if branches != nil {
			kinds &= some
		}
	}
	kinds &^= kindsOfSeveral(s.OneOf, f.wholeKinds)
	f.possible[s] = kinds
	return kinds
}

// A listing is the values that a schema lists. It is complete where the schema accepts no other.
type listing struct {
	values   []plan.Listed
	complete bool
}

var zero, _ = model.ParseValue([]byte("0"))

func (f facts) listed(s *model.Schema) listing {
	l, ok := f.listings[s]
	if ok {
		return l
	}
	options := []listing{f.listedByBranches(s.AnyOf), f.listedByBranches(s.OneOf), suggestedBy(s)}
	for _, each := range s.Conjuncts() {
		options = append(options, f.listed(each))
	}
	switch {
	case s.Enum != nil:
		for _, v := range s.Enum {
			if v.Kind() == wire.KindNumber && strings.TrimPrefix(v.String(), "-") == "0" {
				v = zero
			}
			l.values = append(l.values, plan.Listed{Value: v, Source: s})
		}
		l.values, l.complete = distinct(l.values), true
	case f.kinds(s)&plan.NonNull == 0:
		l = listing{[]plan.Listed{{Value: wire.Value{}, Source: s}}, true}
	default:
		l = bestListing(options)
	}
	f.listings[s] = l
	return l
}

// suggestedBy returns the values under _enum, as DAP names those that it knows of an open enum.
func suggestedBy(s *model.Schema) listing {
	var l listing
	if values := s.Annotation("_enum"); values != nil {
		for i, item := range values.Items {
			if v, err := model.ParseValue(item.AppendJSON(nil)); err == nil && plan.KindOf(v)&(plan.Containers|impl.Null) == 0 {
				source := &model.Schema{Pos: item.Pos, Enum: []wire.Value{v}}
				if about := s.Annotation("enumDescriptions"); about != nil && i < len(about.Items) {
					source.Description = about.Items[i].Text
				}
				l.values = append(l.values, plan.Listed{Value: v, Source: source})
			}
		}
	}
	l.values = distinct(l.values)
	return l
}

func (f facts) listedByBranches(branches []*model.Schema) listing {
	l := listing{complete: branches != nil}
	for _, each := range branches {
		part := f.listed(each)
		l.values, l.complete = append(l.values, part.values...), l.complete && part.complete
	}
	l.values = distinct(l.values)
	return l
}

// bestListing picks among listings that all hold: a complete one, and the shortest of those.
func bestListing(options []listing) listing {
	var best listing
	for _, l := range options {
		if (l.complete && (!best.complete || len(l.values) < len(best.values))) || (!best.complete && best.values == nil) {
			best = l
		}
	}
	return best
}

func distinct(values []plan.Listed) []plan.Listed {
	return distinctBy(values, func(l plan.Listed) wire.Value { return l.Value })
}

// distinctBy keeps, in place, the first element of list for each key.
func distinctBy[T any, K comparable](list []T, keyOf func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(list, func(element T) bool {
		key := keyOf(element)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
