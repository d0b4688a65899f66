package bundle

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/graph"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// MaxInlined is the most bytes of a schema whose references are replaced by their targets.
const MaxInlined = 256 << 10

// maxInlinedSchemas is more schemas than fit in MaxInlined.
const maxInlinedSchemas = MaxInlined / 16

// Inlined returns the JSON of an object's schema for a reader that may not follow references, such as an MCP client.
// Only recursive ones are left, unless that makes it longer than MaxInlined. The schema is that of a request, for the
// direction Received, or of a response. It is nil for a response that is longer than that even with references.
func Inlined(p *model.Schema, direction model.Direction) []byte {
	all := model.Reachable(p)
	if direction == model.Sent && len(all) > maxInlinedSchemas/2 {
		return nil
	}
	cycles, sizes := graph.Components(slices.Collect(maps.Keys(all)), (*model.Schema).Subschemas), map[int]int{}
	for s := range all {
		sizes[cycles[s]]++
	}
	var text []byte
	for _, stays := range []func(*model.Schema) bool{
		func(target *model.Schema) bool { return sizes[cycles[target]] > 1 },
		func(*model.Schema) bool { return true },
	} {
		in := inliner{direction: direction, stays: stays, copies: map[*model.Schema]*model.Schema{}, names: map[string]bool{}}
		root := in.copyOf(p)
		for root.BareRef() != nil { // the object's own keywords must be at the top
			root = root.Ref
		}
		if root = root.Without(0); text == nil && in.size(root, map[*model.Schema]int{}) > maxInlinedSchemas {
			text = []byte{}
			continue
		}
		root.Kinds, root.Name = impl.Object, ""
		w := writer{kept: model.AllKeywords, inlined: true}
		top, defs := object(), object()
		w.keywords(top, root)
		for _, def := range in.defs {
			set(defs, def.Name, w.body(def))
		}
		setFilled(top, "$defs", defs)
		if text = top.AppendJSON(nil); len(text) <= MaxInlined {
			return text
		}
	}
	if direction == model.Sent {
		return nil
	}
	return text
}

// An inliner copies schemas, with only the keywords that say something to a reader.
type inliner struct {
	direction model.Direction
	// stays reports whether references to a schema are kept. Those schemas are in defs, each with a name of its own.
	stays  func(*model.Schema) bool
	defs   []*model.Schema
	names  map[string]bool
	copies map[*model.Schema]*model.Schema
}

var readable = model.Constraints | model.KeyTitle | model.KeyDescription | model.KeyDeprecated | model.KeyFormat | model.KeyDefault | model.KeyExamples

func (in *inliner) copyOf(s *model.Schema) *model.Schema {
	if c := in.copies[s]; c != nil {
		return c
	}
	c := s.Only(readable)
	in.copies[s] = c
	in.keepForDirection(s, c)
	c.Replace(model.AllKeywords&^model.KeyRef, in.copyOf)
	if s.Ref == nil {
		return c
	}
	switch c.Ref = in.copyOf(s.Ref); {
	case in.stays(s.Ref):
		in.define(c.Ref, cmp.Or(s.Ref.Name, "Schema"))
	case c.BareRef() != nil:
		own := *c
		*c = *c.Ref.Only(readable)
		c.Annotations, c.Deprecated = own.Ref.Annotations, own.Deprecated || c.Deprecated
		c.Title, c.Description, c.Default = cmp.Or(own.Title, c.Title), cmp.Or(own.Description, c.Description), cmp.Or(own.Default, c.Default)
	default:
		c.AllOf, c.Ref = append([]*model.Schema{c.Ref}, c.AllOf...), nil
	}
	return c
}

// keepForDirection takes out of c, a copy of s, what does not travel in the direction, and what would make a reader refuse a valid value.
func (in *inliner) keepForDirection(s, c *model.Schema) {
	hidden := func(p model.Property) bool { return in.direction == model.Sent && p.Schema.IsWriteOnly() }
	c.Required = slices.Clone(c.Required)
	for _, p := range c.Properties {
		oneWay := s.Annotation(model.OneWayKey)
		switch {
		case hidden(p):
			c.Required = slices.DeleteFunc(c.Required, func(key string) bool { return key == p.Key })
		case oneWay != nil && p.Schema.IsWriteOnly() == (in.direction == model.Received):
			for _, key := range oneWay.Items {
				if key.Text == p.Key {
					c.Required = append(c.Required, p.Key)
				}
			}
		}
	}
	c.Properties = slices.DeleteFunc(slices.Clone(c.Properties), hidden)
	for _, m := range s.Annotations {
		if slices.Contains([]string{"contentEncoding", "contentMediaType", "readOnly", "writeOnly"}, m.Key) {
			c.Annotations = append(c.Annotations, m)
		}
	}
	if s.IsMarkedSecret() {
		c.Default, c.Examples = nil, nil
	}
	if in.direction == model.Sent {
		// Clients check a result with validators that assert formats, know only draft 7, and stop at a pattern that JavaScript's Unicode mode lacks.
		if c.Examples = nil; !c.AssertFormat {
			c.Format = ""
		}
		if c.PrefixItems != nil {
			c.Items = nil
		}
		if c.Pattern != nil && !c.Pattern.IsUnicode() {
			c.Pattern = nil
		}
	}
}

func (in *inliner) define(c *model.Schema, name string) {
	if slices.Contains(in.defs, c) {
		return
	}
	stem := strings.Map(func(r rune) rune {
		if r > 'z' || strings.ContainsRune(" \"#%/<>?[\\]^`", r) || r < ' ' {
			return '_'
		}
		return r
	}, name)
	name = stem
	for n := 2; in.names[name]; n++ {
		name = stem + strconv.Itoa(n)
	}
	c.Name, in.names[name], in.defs = name, true, append(in.defs, c)
}

// size counts the schemas that are written for s and for the definitions, up to just past maxInlinedSchemas.
func (in *inliner) size(s *model.Schema, known map[*model.Schema]int) int {
	var count func(*model.Schema) int
	count = func(s *model.Schema) int {
		if known[s] == 0 {
			known[s] = 1
			for _, part := range s.Under(model.AllKeywords &^ model.KeyRef) {
				known[s] = min(known[s]+count(part), maxInlinedSchemas+1)
			}
		}
		return known[s]
	}
	total := count(s)
	for _, def := range in.defs {
		total += count(def)
	}
	return total
}
