package lower

import (
	"fmt"
	"maps"
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
)

// Anchors maps the names of dynamic anchors to their schemas.
type Anchors map[string]*model.Schema

// A binder gives a schema an instance for each way in which the dynamic references below it
// can resolve. So a list of $dynamicRef "#T" that is reached from a resource where T is a
// string becomes a list of strings there, and stays as it was everywhere else.
type binder struct {
	*Graph
	// needs holds, in order, the anchors that a schema leads to a reference to.
	needs     map[*model.Schema][]string
	instances map[instanceKey]*model.Schema
	unbound   []instance
}

type instanceKey struct {
	schema *model.Schema
	scope  string
}

// An instance is a schema, or a copy of it, and the outermost anchors on the way there.
type instance struct {
	*model.Schema
	scope Anchors
}

func (g *Graph) bindDynamic() bool {
	b := &binder{Graph: g, needs: map[*model.Schema][]string{}, instances: map[instanceKey]*model.Schema{}}
	if b.findNeeds(); len(b.needs) == 0 {
		return false
	}
	// A schema is its own instance for a value that starts there.
	var originals []instance
	for _, s := range g.All {
		if b.needs[s] != nil {
			scope, key := b.enter(s, nil)
			b.instances[key], originals = s, append(originals, instance{s, scope})
		}
	}
	// Copies are made from the originals, so those change last.
	for _, each := range originals {
		b.bind(instance{each.Without(0), each.scope}, new(g.noted(each.Schema)))
	}
	for i := 0; i < len(b.unbound); i++ {
		b.bind(b.unbound[i], g.Pending(b.unbound[i].Schema))
	}
	for _, each := range originals {
		b.bind(each, g.Pending(each.Schema))
	}
	return true
}

func (b *binder) findNeeds() {
	references := map[string][]*model.Schema{}
	for _, s := range b.All {
		if name := b.noted(s).DynamicAnchor; name != "" {
			references[name] = append(references[name], s)
		}
	}
	if len(references) == 0 {
		return
	}
	users := map[*model.Schema][]*model.Schema{}
	for _, s := range b.All {
		for _, part := range b.parts(s) {
			users[part] = append(users[part], s)
		}
		for name, anchor := range b.noted(s).Anchors {
			if anchor == s {
				users[s] = append(users[s], references[name]...)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(references)) {
		for _, s := range reach(func(s *model.Schema) []*model.Schema { return users[s] }, references[name]...) {
			if b.needs[s] = append(b.needs[s], name); !b.spend(10, s, "$dynamicRef") {
				return
			}
		}
	}
}

// enter returns what s needs of the scope that it is reached in, with the anchors of its own resource added.
func (b *binder) enter(s *model.Schema, outer Anchors) (Anchors, instanceKey) {
	scope, key := Anchors{}, []byte{}
	for _, name := range b.needs[s] {
		if scope[name] = outer[name]; scope[name] == nil {
			scope[name] = b.noted(s).Anchors[name]
		}
		key = fmt.Appendf(key, "%p ", scope[name])
	}
	return scope, instanceKey{s, string(key)}
}

// bind makes in refer to the instances for its scope.
func (b *binder) bind(in instance, notes *Pending) {
	instanceOf := func(s *model.Schema) *model.Schema {
		if b.needs[s] == nil || !b.spend(40*len(b.needs[s]), s, "$dynamicRef") {
			return s
		}
		scope, key := b.enter(s, in.scope)
		if b.instances[key] == nil {
			b.instances[key] = b.copy(s)
			b.unbound = append(b.unbound, instance{b.instances[key], scope})
		}
		return b.instances[key]
	}
	if outermost := in.scope[notes.DynamicAnchor]; outermost != nil {
		in.Ref = outermost
	}
	in.Replace(model.AllKeywords, instanceOf)
	for _, part := range notes.schemas() {
		*part = instanceOf(*part)
	}
}
