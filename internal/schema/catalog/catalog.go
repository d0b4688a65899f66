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
	// Messages holds the root, or a library's definitions that no others use and what its exchanges carry.
	Messages []*model.Schema
	// Named holds the definitions and each other schema that is referred to, but not the root.
	Named []*model.Schema
	// Payloads holds the definitions that stand for the calls, results and states of services.
	Payloads []*model.Schema
	// Any accepts what any of Messages does.
	Any *model.Schema
	// Exchanges holds the methods of a table, or the operations of an API document, between two Sides.
	Exchanges []*Exchange
	Sides     [2]string
	// Host is the side that an API document describes. It is empty for other documents.
	Host string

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
	c.addExchanges()
	lenient := d.Root.Has(model.Constraints&^model.KeyType) == 0 && (d.Root.Kinds == impl.Object || d.Root.Kinds == impl.AnyKind)
	// A definition that asks nothing is a placeholder, or holds others.
	defs := slices.DeleteFunc(slices.Clone(d.Defs), func(p *model.Schema) bool { return !p.Constrains() })
	if c.Library = lenient && (len(defs) > 0 || len(c.Exchanges) > 0); c.Library {
		c.Messages = c.libraryMessages(defs)
		if c.Any = (&model.Schema{Pos: d.Root.Pos, Kinds: impl.AnyKind, AnyOf: c.Messages}); c.Messages == nil {
			c.Any.Kinds = 0
		}
	}
	c.findNamed()
	c.names = c.Spell("", func(name string) string { return name })
	return c
}

// findNamed lists the schemas that have a name, are referred to, or stand in several places.
func (c *Catalog) findNamed() {
	var all []*model.Schema
	named, held, seen := map[*model.Schema]bool{}, map[*model.Schema]bool{}, map[*model.Schema]bool{}
	hold := func(p *model.Schema) { named[p], held[p] = named[p] || held[p], true }
	visit := func(p *model.Schema) {
		if all = append(all, p); p.Ref != nil || p.Name != "" {
			named[cmp.Or(p.Ref, p)] = true
		}
		for _, next := range p.Subschemas() {
			hold(next)
		}
	}
	for _, p := range c.Defs {
		named[p] = true
	}
	walk(append([]*model.Schema{c.Root}, c.Defs...), (*model.Schema).Subschemas, seen, visit)
	// A method may use a nameless part of a definition, which is then written twice.
	for _, p := range c.Carried() {
		if !seen[p] {
			hold(p)
			walk([]*model.Schema{p}, (*model.Schema).Subschemas, seen, visit)
		}
	}
	for _, p := range slices.Concat(c.Defs, all) {
		if p != c.Root && named[p] {
			c.Named, named[p] = append(c.Named, p), false
		}
	}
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

// Conjunction returns p and all that $ref and allOf join to it.
func Conjunction(p *model.Schema) []*model.Schema {
	parts := []*model.Schema{p}
	for i := 0; i < len(parts); i++ {
		for _, next := range parts[i].Conjuncts() {
			if !slices.Contains(parts, next) {
				parts = append(parts, next)
			}
		}
	}
	return parts
}

// Reach returns the set of the roots and of all that they lead to.
func Reach(roots ...*model.Schema) map[*model.Schema]bool {
	seen := map[*model.Schema]bool{}
	walk(roots, (*model.Schema).Subschemas, seen, func(*model.Schema) {})
	return seen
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
