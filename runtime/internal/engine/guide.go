package engine

import (
	"reflect"
	"slices"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A Guide says which kinds of value a type has room for, and likewise for its keys and elements. It
// lets text without types of its own, such as a query string, be turned into JSON. The zero Guide allows anything.
type Guide struct {
	// Kinds is 0 where nothing is known.
	Kinds syntax.Kind
	nodes []*node
	// converted holds the Go types that the value may be converted to.
	converted []reflect.Type
}

// Guide returns that of t's type.
func (t *Table) Guide() (g Guide) {
	g.add(t.node())
	return g
}

func (g *Guide) add(n *node) {
	switch n.op {
	case opNullable:
		g.Kinds |= syntax.Null
		g.add(n.elem)
	case opConverted:
		if g.converted = append(g.converted, n.goType); n.conversion == toNumber {
			g.Kinds |= syntax.Numeric
		} else {
			g.add(n.elem)
		}
	case opPointer, opBox, opSecret, opChecked:
		g.add(n.elem)
	case opUnion:
		for _, v := range n.union.variants {
			g.add(v.held().node)
		}
	case opUnknown, opBroken:
	default:
		g.Kinds, g.nodes = g.Kinds|n.kinds, append(g.nodes, n)
	}
}

// Variants returns the Go types of the direct variants of t's type, or nil if that is no union.
func (t *Table) Variants() (types []reflect.Type) {
	n := t.node()
	for n.op == opChecked {
		n = n.elem
	}
	if n.op == opUnion {
		for _, v := range n.union.variants {
			types = append(types, v.table.goType())
		}
	}
	return types
}

// IsAny reports whether g says nothing of a value.
func (g Guide) IsAny() bool { return g.Kinds == 0 || g.Kinds|syntax.Null == syntax.AnyKind }

// Becomes reports whether the value may be converted to a Go type.
func (g Guide) Becomes(goType reflect.Type) bool { return slices.Contains(g.converted, goType) }

// Key returns the guide for the value of a key, and whether some struct declares the key.
func (g Guide) Key(key string) (inner Guide, declared bool) {
	var others Guide
	for _, n := range g.nodes {
		if n.object == nil || n.op == opTuple {
			continue
		}
		if i := n.object.index.Find(key); i >= 0 {
			inner.add(n.object.fields[i].node)
			if declared = true; n.object.fields[i].maybe {
				inner.Kinds |= syntax.Null
			}
		}
		for _, group := range n.object.groups {
			if group.node != nil && !group.tolerated {
				others.add(group.node)
			}
		}
	}
	if declared {
		return inner, true
	}
	return others, false
}

// Required returns the keys that a request must have, where the value can be only one struct.
func (g Guide) Required() (keys []string) {
	if len(g.nodes) == 1 && g.nodes[0].object != nil {
		for _, f := range g.nodes[0].object.fields {
			if f.required[Request] {
				keys = append(keys, f.key)
			}
		}
	}
	return keys
}

// Requires reports whether the value is some struct that a response must have a key in, whichever struct that is.
func (g Guide) Requires(key string) bool {
	return g.nodes != nil && !slices.ContainsFunc(g.nodes, func(n *node) bool {
		return n.object == nil || !slices.ContainsFunc(n.object.fields, func(f field) bool { return f.key == key && f.required[Response] })
	})
}

// DeclaresKeys reports whether the value may be a struct with fields.
func (g Guide) DeclaresKeys() bool {
	return slices.ContainsFunc(g.nodes, func(n *node) bool { return n.object != nil && n.op != opTuple && n.object.fields != nil })
}

// Element returns the guide for an element of an array.
func (g Guide) Element(i int) (inner Guide) {
	for _, n := range g.nodes {
		switch {
		case n.op == opList:
			inner.add(n.elem)
		case n.op == opTuple && i < len(n.object.fields):
			inner.add(n.object.fields[i].node)
		case n.op == opTuple && n.object.rest != nil:
			inner.add(n.object.rest.node.elem)
		}
	}
	return inner
}
