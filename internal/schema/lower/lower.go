// Package lower puts the keywords that the model lacks in terms of those that it has, so that
// no later stage knows of them. It changes schemas in place: a pointer to one stays good.
//
// The loader adds schemas to a Graph and notes what is Pending for each. It then calls Bind,
// drops what it does not want with Keep, and calls Close.
package lower

import (
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// A Graph is the schemas of a document, and their keywords that are still to be lowered.
type Graph struct {
	// All holds the schemas, in the order made.
	All []*model.Schema
	// Requests and Responses hold an API's messages, in which readOnly and writeOnly count.
	// Components holds its other schemas, which may be either.
	Requests, Responses, Components []*model.Schema
	// MainFile is the file that was asked for.
	MainFile string
	// ByDirection gives requests and responses each their own copy of the schemas that they share.
	ByDirection bool

	Problems diag.Problems
	Warnings diag.Warnings

	pending map[*model.Schema]*Pending
	// checks holds the schemas made here that only refuse values, and evaluate no keys or elements.
	checks map[*model.Schema]bool
	// work counts steps, and exhausted is set once spend has found them to be too many.
	work      int
	exhausted bool
}

// Pending is what a schema says beyond its fields.
type Pending struct {
	// Anchors holds the dynamic anchors of the schema's resource.
	Anchors Anchors
	// DynamicAnchor is set where Ref gives way to the outermost anchor of this name.
	DynamicAnchor string

	UnevaluatedProperties, UnevaluatedItems *model.Schema
	// LoneIf is an "if" without "then" and "else", which refuses nothing and still evaluates.
	LoneIf *model.Schema
	// IgnoreContains is set in draft 2019-09, where "contains" evaluates no element.
	IgnoreContains bool

	// Discriminator is one that decides, as written: its mapping may name any schema.
	Discriminator *model.Discriminator
	// DefaultVariant is the schema that the discriminator's defaultMapping names.
	DefaultVariant *model.Schema
	// InAPI is set on a schema of an API document. LikelyKinds, where it has no "type", is what its other keywords suggest.
	InAPI       bool
	LikelyKinds impl.Kind
	// ItemValues is an "enum" that stands on an array and is meant for its elements.
	ItemValues []wire.Value
	// Nullable lets null pass, whatever the other keywords say.
	Nullable bool
}

// New adds a schema that accepts everything.
func (g *Graph) New(pos diag.Pos, file, pointer string) *model.Schema {
	s := &model.Schema{Pos: pos, File: file, Pointer: pointer, Kinds: impl.AnyKind}
	g.All = append(g.All, s)
	return s
}

// Pending returns the notes on s, for the caller to fill.
func (g *Graph) Pending(s *model.Schema) *Pending {
	if g.pending[s] == nil {
		if g.pending == nil {
			g.pending, g.checks = map[*model.Schema]*Pending{}, map[*model.Schema]bool{}
		}
		g.pending[s] = new(Pending)
	}
	return g.pending[s]
}

// Bind lowers what decides which schemas are in use: dynamic references, discriminators, and
// the required properties that travel one way. It reports whether some may have fallen out of use.
func (g *Graph) Bind() bool {
	rebound := g.bindDynamic()
	g.inferKinds()
	g.listItems()
	g.discriminate()
	g.openInherited()
	g.relaxOneWay()
	return rebound
}

// Reach returns roots, of which some may be nil, and all that they lead to.
func (g *Graph) Reach(roots ...*model.Schema) []*model.Schema { return reach(g.parts, roots...) }

// Keep drops the schemas that roots do not lead to.
func (g *Graph) Keep(roots []*model.Schema) {
	reached := setOf(g.Reach(roots...))
	g.All = slices.DeleteFunc(g.All, func(s *model.Schema) bool { return !reached[s] })
}

// Close lowers the rest, and refuses a graph that has no meaning.
func (g *Graph) Close() {
	order := g.innermostFirst()
	if len(g.Problems) > 0 {
		return
	}
	before := len(g.All)
	for _, s := range order {
		g.closeUnevaluated(s)
	}
	for _, s := range g.All {
		if g.noted(s).Nullable {
			g.allowNull(s)
		}
	}
	if len(g.All) > before && len(g.Problems) == 0 {
		g.referAroundCycles()
		g.innermostFirst()
	}
}

// Lowering may take maxWork steps, and making a schema counts as schemaWork of them.
const (
	maxWork    = 50_000_000
	schemaWork = 200
)

// spend counts work that a keyword at s causes, and reports whether lowering may go on.
func (g *Graph) spend(steps int, s *model.Schema, keyword string) bool {
	if g.work += steps; g.work > maxWork && !g.exhausted {
		g.exhausted = true
		g.Problems.Addf(s.Pos, "the uses of %s around here multiply out past the limit on work", keyword)
	}
	return !g.exhausted
}

func (g *Graph) noted(s *model.Schema) Pending {
	if p := g.pending[s]; p != nil {
		return *p
	}
	return Pending{}
}

// derive adds a schema that stands for a keyword of s.
func (g *Graph) derive(s *model.Schema, keyword string) *model.Schema {
	g.work += schemaWork
	return g.New(s.Pos, s.File, s.Pointer+"/"+keyword)
}

// ref adds a bare reference to target, at the place of at.
func (g *Graph) ref(at, target *model.Schema) *model.Schema {
	s := g.derive(at, "$ref")
	s.Ref = target
	return s
}

// copy adds a nameless copy of s, with its notes.
func (g *Graph) copy(s *model.Schema) *model.Schema {
	c := s.Without(model.KeyGoTypeName)
	if s.Name != "" {
		c.Name, c.GoName, c.Pointer = "", "", s.Pointer+"/$ref"
	}
	if g.pending[s] != nil {
		*g.Pending(c) = *g.pending[s]
	}
	g.All, g.work = append(g.All, c), g.work+schemaWork
	return c
}

// parts returns the schemas that s holds, in its fields and in its notes.
func (g *Graph) parts(s *model.Schema) []*model.Schema {
	parts := s.Subschemas()
	if p := g.pending[s]; p != nil {
		for _, part := range p.schemas() {
			parts = append(parts, *part)
		}
	}
	return parts
}

func (p *Pending) schemas() []**model.Schema {
	return slices.DeleteFunc([]**model.Schema{&p.UnevaluatedProperties, &p.UnevaluatedItems, &p.LoneIf},
		func(s **model.Schema) bool { return *s == nil })
}

// allowNull adds null to the type and the values of s, or where other keywords may refuse it
// makes s a union of what it was and null.
func (g *Graph) allowNull(s *model.Schema) {
	if s.Has(model.Combinators|model.KeyNot|model.KeyIf) == 0 {
		if s.Kinds |= impl.Null; s.Enum != nil && !slices.Contains(s.Enum, null) {
			s.Enum, s.Const = append(slices.Clip(s.Enum), null), false
		}
		return
	}
	moved := model.Constraints | model.KeyFormat | model.KeyEnumNames | model.KeyDiscriminator
	if s.Name == "" {
		moved |= model.KeyGoTypeName
	}
	value, none := g.split(s, moved, "nullable"), g.derive(s, "nullable")
	none.Kinds, s.AnyOf = impl.Null, []*model.Schema{value, none}
}

// split moves some keywords of s to a new schema.
func (g *Graph) split(s *model.Schema, moved model.Keywords, keyword string) *model.Schema {
	part := g.derive(s, keyword)
	pointer := part.Pointer
	*part, *s = *s.Only(moved), *s.Without(moved)
	part.Pos, part.Pointer, part.File = s.Pos, pointer, s.File
	return part
}
