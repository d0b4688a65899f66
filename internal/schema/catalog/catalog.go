// Package catalog says which schemas of a document are its messages, and gives a
// name to each that is used by name.
package catalog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// A Catalog is a document's messages and named schemas.
type Catalog struct {
	*model.Document
	// Library is set where the document is one of definitions alone: its root asks
	// nothing of a value, or only that it be an object.
	Library bool
	// Messages holds the root, or a library's definitions that no others use.
	Messages []*model.Schema
	// Named holds the definitions and each other schema that is referred to, but not the root.
	Named []*model.Schema
	// Payloads holds the definitions that stand for the calls, results and states of services.
	Payloads []*model.Schema
	// Any accepts what any of Messages does.
	Any *model.Schema

	names map[*model.Schema]string
}

// New catalogues a document, and takes it over. One without a root becomes a library.
func New(d *model.Document) *Catalog {
	c := &Catalog{Document: d}
	if d.Root == nil {
		d.Root = c.newSchema(diag.Pos{File: d.File, Line: 1, Col: 1}, "", impl.AnyKind)
	}
	c.Messages, c.Any = []*model.Schema{d.Root}, d.Root
	c.addPayloads()
	rest := *d.Root
	if rest.Kinds == impl.Object {
		rest.Kinds = impl.AnyKind
	}
	// A definition that asks nothing is a placeholder, or holds others.
	defs := slices.DeleteFunc(slices.Clone(d.Defs), func(p *model.Schema) bool { return !p.Constrains() })
	if c.Library = !rest.Constrains() && len(defs) > 0; c.Library {
		c.Messages = unused(defs)
		c.Any = &model.Schema{Pos: d.Root.Pos, Kinds: impl.AnyKind, AnyOf: c.Messages}
	}
	uses := map[*model.Schema]int{}
	for _, p := range d.Defs {
		uses[p] += 2
	}
	var others []*model.Schema
	walk(append([]*model.Schema{d.Root}, d.Defs...), (*model.Schema).Subschemas, map[*model.Schema]bool{}, func(p *model.Schema) {
		if others = append(others, p); p.Ref != nil || p.Name != "" {
			uses[cmp.Or(p.Ref, p)] += 2
		}
		for _, next := range p.Subschemas() {
			uses[next]++
		}
	})
	for _, p := range slices.Concat(d.Defs, others) {
		if p != d.Root && uses[p] > 1 {
			c.Named, uses[p] = append(c.Named, p), 0
		}
	}
	c.names = c.Spell("", func(name string) string { return name })
	return c
}

// Name returns the name of the root or of one of Named, which no other has. It is empty for other schemas.
func (c *Catalog) Name(p *model.Schema) string { return c.names[p] }

// Spell gives the root and each of Named a name of its own, as spell writes it. Names that
// clash get those of the definitions around them in front, and failing that a number.
func (c *Catalog) Spell(root string, spell func(string) string) map[*model.Schema]string {
	plain := func(p *model.Schema) string {
		if p == c.Root {
			return cmp.Or(root, p.Name, p.Title, model.Stem(c.File))
		}
		return cmp.Or(p.Name, p.Title, p.Pointer[strings.LastIndex(p.Pointer, "/")+1:], model.Stem(p.Pos.File))
	}
	all := append(slices.Clone(c.Named), c.Root)
	if root != "" {
		all = append([]*model.Schema{c.Root}, c.Named...)
	}
	claims := map[string]int{}
	for _, p := range c.Named {
		claims[spell(plain(p))]++
	}
	names, taken, numbers := map[*model.Schema]string{}, map[string]bool{}, map[string]int{}
	for _, p := range all {
		stem := spell(plain(p))
		if claims[stem] > 1 && p != c.Root {
			stem = spell(strings.Join(append(slices.Clip(p.Scope), plain(p)), "."))
		}
		name := stem
		for taken[name] {
			numbers[stem]++
			name = stem + strconv.Itoa(numbers[stem]+1)
		}
		names[p], taken[name] = name, true
	}
	return names
}

// Target follows references that have nothing beside them.
func Target(p *model.Schema) *model.Schema {
	for !p.HasOwnConstraint() && p.AnyOf == nil && p.OneOf == nil {
		switch {
		case p.Ref != nil && p.AllOf == nil:
			p = p.Ref
		case p.Ref == nil && len(p.AllOf) == 1:
			p = p.AllOf[0]
		default:
			return p
		}
	}
	return p
}

// walk visits each schema that is not yet seen and that next leads to from start.
func walk(start []*model.Schema, next func(*model.Schema) []*model.Schema, seen map[*model.Schema]bool, visit func(*model.Schema)) {
	for _, p := range start {
		if !seen[p] {
			seen[p] = true
			visit(p)
			walk(next(p), next, seen, visit)
		}
	}
}

// unused returns the definitions that are used only by those they use themselves.
func unused(defs []*model.Schema) []*model.Schema {
	var starts []*model.Schema
	seen, users := map[*model.Schema]bool{}, map[*model.Schema][]*model.Schema{}
	for i, def := range defs {
		if !seen[def] {
			starts = append(starts, def)
		}
		walk(defs[i:i+1], (*model.Schema).Subschemas, seen, func(p *model.Schema) {
			for _, used := range p.Subschemas() {
				users[used] = append(users[used], p)
			}
		})
	}
	// A start that no later one reaches is used only from its own cycle.
	reached, top := map[*model.Schema]bool{}, map[*model.Schema]bool{}
	for i, start := range slices.Backward(starts) {
		if !reached[start] {
			walk(starts[i:i+1], (*model.Schema).Subschemas, reached, func(*model.Schema) {})
			walk(starts[i:i+1], func(p *model.Schema) []*model.Schema { return users[p] }, top, func(*model.Schema) {})
		}
	}
	return slices.DeleteFunc(defs, func(p *model.Schema) bool { return !top[p] })
}
