package params

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A tree is the value of names such as a[b][0].
type tree struct {
	values   []Pair
	keys     []string
	children map[string]*tree
}

func (t *tree) child(key string) *tree {
	if key == "" { // a[] adds an element
		key = strconv.Itoa(len(t.keys))
	}
	if t.children == nil {
		t.children = map[string]*tree{}
	}
	if t.children[key] == nil {
		t.keys, t.children[key] = append(t.keys, key), new(tree)
	}
	return t.children[key]
}

// nested appends the value of pairs that have brackets after p's name.
func (p *Parameter) nested(dst []byte, pairs []Pair, g engine.Guide) ([]byte, error) {
	root := new(tree)
	for _, pair := range pairs {
		at := root
		if rest := strings.TrimPrefix(pair.Name, p.Name); rest != "" {
			if len(rest) < 2 || rest[0] != '[' || rest[len(rest)-1] != ']' {
				return dst, errors.New("has a name with unbalanced brackets")
			}
			keys := strings.SplitN(rest[1:len(rest)-1], "][", MaxDepth+1)
			if len(keys) > MaxDepth {
				return dst, fmt.Errorf("is nested deeper than the limit of %d", MaxDepth)
			}
			for _, key := range keys {
				at = at.child(key)
			}
		}
		at.values = append(at.values, pair)
	}
	return p.tree(dst, root, g)
}

func (p *Parameter) tree(dst []byte, t *tree, g engine.Guide) (_ []byte, err error) {
	switch {
	case t.values != nil && t.keys != nil:
		return dst, errors.New("has both a value and parts")
	case t.values != nil:
		leaf := *p
		leaf.Name, leaf.Explode, leaf.Style = t.values[0].Name, true, "deepObject"
		for i := range t.values {
			t.values[i].Name = leaf.Name
		}
		return leaf.own(dst, t.values, g)
	case t.isArray() && (g.Kinds&syntax.Array != 0 || g.IsAny()):
		slices.SortStableFunc(t.keys, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
		dst = append(dst, '[')
		for i := 0; i < len(t.keys) && err == nil; i++ {
			dst, err = p.tree(dst, t.children[t.keys[i]], g.Element(i))
			dst = append(dst, ',')
		}
		return closed(dst, ']'), err
	}
	dst = append(dst, '{')
	for i := 0; i < len(t.keys) && err == nil; i++ {
		inner, _ := g.Key(t.keys[i])
		if dst, err = appendKey(dst, t.keys[i]); err == nil {
			dst, err = p.tree(dst, t.children[t.keys[i]], inner)
		}
		dst = append(dst, ',')
	}
	return closed(dst, '}'), err
}

func (t *tree) isArray() bool {
	return !slices.ContainsFunc(t.keys, func(key string) bool { return strings.Trim(key, "0123456789") != "" })
}
