package engine

import "github.com/protogen/protogen/runtime/internal/syntax"

// redact removes from f all that it tells of a secret. Its path starts at a value of n.
// Where a secret may lie on that path in any variant of a union, it is taken to.
func redact(n *node, f *syntax.Fault) {
	nodes := []*node{n}
	for steps := 0; len(nodes) > 0; steps++ {
		w := secretWalk{seen: map[*node]bool{}, path: f.Path[steps:], secretAt: len(f.Path) + 1}
		for _, each := range nodes {
			w.visit(each)
		}
		if steps+w.secretAt <= len(f.Path) {
			f.Redact(steps + w.secretAt)
			return
		}
		nodes = w.inner
	}
}

// A secretWalk looks at all the nodes that one value may have.
type secretWalk struct {
	// path is what remains from that value on, and secretAt how many of its steps lead to a secret.
	path     []string
	secretAt int
	// inner holds the nodes of the child that the path goes on with.
	inner []*node
	seen  map[*node]bool
}

func (w *secretWalk) visit(n *node) {
	if n == nil || w.seen[n] {
		return
	}
	switch w.seen[n] = true; n.op {
	case opSecret:
		w.secretAt = 0
	case opChecked:
		if steps := n.rule.SecretAt(w.path); steps >= 0 {
			w.secretAt = min(w.secretAt, steps)
		}
		w.visit(n.elem)
	case opNullable, opPointer, opBox, opConverted:
		w.visit(n.elem)
	case opUnion:
		for _, v := range n.union.variants {
			w.visit(v.held().node)
		}
	default:
		if len(w.path) > 0 {
			w.enter(n, w.path[0])
		}
	}
}

func (w *secretWalk) enter(n *node, step string) {
	add := func(child *node, secret bool) {
		if w.inner = append(w.inner, child); secret {
			w.secretAt = min(w.secretAt, 1)
		}
	}
	if n.object == nil {
		add(n.elem, false)
		return
	}
	for i := range n.object.fields {
		if f := &n.object.fields[i]; f.key == step {
			add(f.node, f.secret)
			return
		}
	}
	for _, g := range n.object.groups {
		add(g.node, g.secret)
	}
	if rest := n.object.rest; rest != nil {
		add(rest.node.elem, false)
	}
}
