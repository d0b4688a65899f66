package lower

import (
	"cmp"
	"slices"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// demanding holds the keywords under which a looser schema makes a looser whole.
var demanding = model.AllKeywords &^ (model.KeyNot | model.KeyIf)

// relaxOneWay stops requiring a readOnly property in a schema that a request may use, and a
// writeOnly one in a schema that a response may use. A component that no message uses may be in either.
func (g *Graph) relaxOneWay() {
	if g.ByDirection {
		g.separateDirections()
	}
	next := func(s *model.Schema) []*model.Schema { return append(s.Under(demanding), s.Then, s.Else) }
	requests, responses := reach(next, g.Requests...), reach(next, g.Responses...)
	used := setOf(slices.Concat(requests, responses))
	unused := slices.DeleteFunc(reach(next, g.Components...), func(s *model.Schema) bool { return used[s] })
	g.relax(slices.Concat(requests, unused), "readOnly")
	g.relax(slices.Concat(responses, unused), "writeOnly")
}

// separateDirections leads requests and responses to copies of the schemas that both use, which
// keep their name and place. It copies nothing where no property travels one way.
func (g *Graph) separateDirections() {
	requests, responses := g.Reach(g.Requests...), g.Reach(g.Responses...)
	if !slices.ContainsFunc(slices.Concat(requests, responses), func(s *model.Schema) bool {
		return s.Annotation("readOnly").IsTrue() || s.Annotation("writeOnly").IsTrue()
	}) {
		return
	}
	isRoot, inResponses := setOf(slices.Concat(g.Requests, g.Responses)), setOf(responses)
	shared := slices.DeleteFunc(slices.Clone(requests), func(s *model.Schema) bool { return isRoot[s] || !inResponses[s] })
	for _, schemas := range [][]*model.Schema{requests, responses} {
		copies := map[*model.Schema]*model.Schema{}
		for _, s := range shared {
			c := g.copy(s)
			c.Name, c.Pointer, copies[s] = s.Name, s.Pointer, c
		}
		own := func(s *model.Schema) *model.Schema { return cmp.Or(copies[s], s) }
		for _, s := range schemas {
			own(s).Replace(model.AllKeywords, own)
			if p := g.pending[own(s)]; p != nil {
				for _, part := range p.schemas() {
					*part = own(*part)
				}
			}
		}
	}
}

// noteOneWay records on s that some keys are required in one direction.
func noteOneWay(s *model.Schema, keys []string) {
	for _, key := range keys {
		list := s.Annotation(model.OneWayKey)
		if list == nil {
			list = &doc.Node{Kind: doc.Array, Pos: s.Pos}
			s.Annotations = append(slices.Clip(s.Annotations), doc.Member{Key: model.OneWayKey, Pos: s.Pos, Value: list})
		}
		list.Items = append(list.Items, &doc.Node{Kind: doc.String, Pos: s.Pos, Text: key})
	}
}

// relax takes the properties that have an annotation out of "required". The two may stand in
// different parts of an allOf, or the second in an alternative.
func (g *Graph) relax(schemas []*model.Schema, annotation string) {
	known := map[*model.Schema]bool{}
	marked := func(property *model.Schema) bool {
		if _, ok := known[property]; !ok {
			known[property] = slices.ContainsFunc(merged(property), func(s *model.Schema) bool { return s.Annotation(annotation).IsTrue() })
		}
		return known[property]
	}
	for _, s := range schemas {
		optional := map[string]bool{}
		for _, part := range merged(s) {
			if !g.spend(1+len(part.Properties), s, annotation) {
				return
			}
			for _, p := range part.Properties {
				if marked(p.Schema) {
					optional[p.Key] = true
				}
			}
		}
		if len(optional) == 0 {
			continue
		}
		for _, part := range reach(under(model.Combinators), s) {
			// Without its keys, an alternative that is nothing else would fit every object.
			if part.Has(model.Constraints) == model.KeyRequired && !slices.Contains(merged(s), part) {
				continue
			}
			relaxed := slices.DeleteFunc(slices.Clone(part.Required), func(key string) bool { return !optional[key] })
			if part.Has(model.Constraints&^model.KeyRequired) != 0 {
				noteOneWay(part, relaxed)
			} else if slices.Contains(merged(s), part) {
				noteOneWay(s, relaxed)
			}
			if part.Required = slices.DeleteFunc(slices.Clone(part.Required), func(key string) bool { return optional[key] }); len(part.Required) == 0 {
				part.Required = nil
			}
		}
	}
}
