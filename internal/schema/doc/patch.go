package doc

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/textfile"
	"github.com/protogen/protogen/runtime/wire"
)

// MaxCopied is the most values that the "copy" operations of one patch may add.
const MaxCopied = 1_000_000

// Patch applies a JSON Patch (RFC 6902) to root, which it changes, and returns the new root.
// Each node keeps its place, in whichever file it was written. An error is a Problem in the patch.
func Patch(root, patch *Node) (*Node, error) {
	if patch.Kind != Array {
		return nil, diag.Problemf(patch.Pos, `a patch is an array of operations such as {"op": "remove", "path": "/a"}, not %s`, patch.Kind)
	}
	p := &patcher{top: &Node{Kind: Array, Items: []*Node{root}}}
	for _, operation := range patch.Items {
		if err := p.apply(operation); err != nil {
			return nil, err
		}
	}
	if len(p.top.Items) == 0 {
		return nil, diag.Problemf(patch.Pos, "the patch removes the whole document")
	}
	return p.top.Items[0], nil
}

type patcher struct {
	// top holds the root as its element, so that every value has a parent.
	top    *Node
	copied int
}

// operands holds the keys that each operation needs besides "op".
var operands = map[string][]string{
	"add": {"path", "value"}, "remove": {"path"}, "replace": {"path", "value"},
	"move": {"path", "from"}, "copy": {"path", "from"}, "test": {"path", "value"},
}

func (p *patcher) apply(operation *Node) error {
	op := operation.Get("op")
	if op == nil {
		return diag.Problemf(operation.Pos, `an operation is an object with "op" and "path"`)
	}
	keys, ok := operands[op.Text]
	if !ok {
		return diag.Problemf(op.Pos, "unknown op %q; there are add, remove, replace, move, copy and test", op.Text)
	}
	for _, key := range keys {
		if v := operation.Get(key); v == nil {
			return diag.Problemf(operation.Pos, "%s needs a %q", op.Text, key)
		} else if key != "value" && (v.Kind != String || (v.Text != "" && v.Text[0] != '/')) {
			return diag.Problemf(v.Pos, `%q needs a JSON Pointer, which starts with "/" and not with "#"`, key)
		}
	}
	if err := p.run(op.Text, operation.Get("path"), operation.Get("from"), operation.Get("value")); err != nil {
		return diag.Problemf(operation.Pos, "cannot apply %s at %q: %v", op.Text, operation.Get("path").Text, err)
	}
	return nil
}

func (p *patcher) run(op string, path, from, value *Node) error {
	if op == "move" || op == "copy" {
		source, err := p.find(from.Text, true)
		if err != nil {
			return err
		}
		switch value = source.value(); {
		case op == "copy":
			if value = p.clone(value); p.copied > MaxCopied {
				return fmt.Errorf("the patch copies more than the limit of %d values", MaxCopied)
			}
		case from.Text == path.Text:
			return nil
		case strings.HasPrefix(path.Text, from.Text+"/"):
			return errors.New("a value cannot be moved into itself")
		default:
			source.remove()
		}
	}
	target, err := p.find(path.Text, op == "remove" || op == "replace" || op == "test")
	switch {
	case err != nil:
		return err
	case op == "remove":
		target.remove()
	case op == "test":
		return sameValue(target.value(), value)
	case strings.Count(path.Text, "/")+value.depth() > MaxDepth:
		return fmt.Errorf("the result is nested deeper than the limit of %d", MaxDepth)
	default:
		target.put(value, path.Pos, op == "replace" || (path.Text == "" && len(p.top.Items) > 0))
	}
	return nil
}

// A slot is a key of an object, or an index of an array up to its length.
type slot struct {
	parent *Node
	token  string
}

// find returns the slot at pointer. It must hold a value where filled is set.
func (p *patcher) find(pointer string, filled bool) (slot, error) {
	tokens, err := Tokens(pointer)
	if err != nil {
		return slot{}, err
	}
	at, escaped := slot{p.top, "0"}, strings.Split(pointer, "/")
	if at.value() == nil && (filled || tokens != nil) {
		return at, errors.New("the whole document has been removed")
	}
	for i, token := range tokens {
		at = slot{at.value(), token}
		if at.value() == nil && (filled || i < len(tokens)-1 || !at.free()) {
			return at, at.parent.Lacks(strings.Join(escaped[:i+1], "/"), token)
		}
	}
	return at, nil
}

func (s slot) value() *Node { return s.parent.Child(s.token) }

// free reports whether a value can be added at a slot that has none.
func (s slot) free() bool {
	return s.parent.Kind == Object || (s.parent.Kind == Array && (s.token == "-" || index(s.token) == len(s.parent.Items)))
}

func (s slot) member() int {
	return slices.IndexFunc(s.parent.Members, func(m Member) bool { return m.Key == s.token })
}

func (s slot) remove() {
	if n := s.parent; n.Kind == Array {
		n.Items = slices.Delete(n.Items, index(s.token), index(s.token)+1)
	} else {
		n.Members = slices.Delete(n.Members, s.member(), s.member()+1)
		delete(n.byKey, s.token)
	}
}

// put stores a value. A key that exists keeps its place in the order, which is that of a struct's fields.
func (s slot) put(value *Node, pos diag.Pos, replace bool) {
	switch n := s.parent; {
	case n.Kind == Array && replace:
		n.Items[index(s.token)] = value
	case n.Kind == Array && s.token == "-":
		n.Items = append(n.Items, value)
	case n.Kind == Array:
		n.Items = slices.Insert(n.Items, index(s.token), value)
	case s.value() == nil:
		n.add(Member{s.token, pos, value})
	default:
		if n.Members[s.member()].Value = value; n.byKey != nil {
			n.byKey[s.token] = value
		}
	}
}

func (p *patcher) clone(n *Node) *Node {
	p.copied += 1 + len(n.Text)/32
	c := &Node{Kind: n.Kind, Pos: n.Pos, Text: n.Text}
	for _, item := range n.Items {
		c.Items = append(c.Items, p.clone(item))
	}
	for _, m := range n.Members {
		c.add(Member{m.Key, m.Pos, p.clone(m.Value)})
	}
	return c
}

// depth returns the number of containers around the innermost value of n.
func (n *Node) depth() int {
	depth := 0
	for _, item := range n.Items {
		depth = max(depth, 1+item.depth())
	}
	for _, m := range n.Members {
		depth = max(depth, 1+m.Value.depth())
	}
	return depth
}

func sameValue(got, want *Node) error {
	var values [2]wire.Value
	for i, n := range []*Node{got, want} {
		var err error
		if values[i], err = wire.ParseJSON(n.AppendJSON(nil), wire.MaxDepth(MaxDepth+1), wire.MaxBytes(textfile.MaxBytes)); err != nil {
			return err
		}
	}
	if !values[0].Equal(values[1]) {
		return fmt.Errorf("the value there, from %s, is %.100s", got.Pos, values[0].String())
	}
	return nil
}
