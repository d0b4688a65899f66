package delta

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
	"github.com/protogen/protogen/runtime/wire"
)

// Limits on what ops may build. Past them [Tree.Apply] fails with [wire.ErrLimit].
const (
	// MaxSize is about the most bytes that a Tree may take as CBOR.
	MaxSize = 256 << 20
	// MaxDepth is the deepest that a Tree may nest.
	MaxDepth = syntax.DepthCeiling
)

// ErrMisfit is the cause where an op does not fit the value it is applied to.
var ErrMisfit = errors.New("does not fit the value")

func misfit(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrMisfit, fmt.Sprintf(format, args...))
}

// Apply returns t after ops, in order. If one fails it returns t as it was.
func (t Tree) Apply(ops ...Op) (Tree, error) {
	next := t
	for i := range ops {
		var err error
		if next, err = next.apply(&ops[i], ops[i].Path); err == nil && next.Size() > MaxSize {
			err = fmt.Errorf("%w: the value would pass %d MiB", wire.ErrLimit, MaxSize>>20)
		}
		if err != nil {
			return t, fmt.Errorf("op %d at %.200q: %w", i, ops[i].Path.String(), err)
		}
	}
	return next, nil
}

// apply does op at the end of path, which is the part of op.Path below t.
func (t Tree) apply(op *Op, path Path) (Tree, error) {
	switch kind := t.Kind(); {
	case len(path) == 0:
		return t.applyHere(op)
	case kind == wire.KindArray:
		return t.open().applyToElement(op, path)
	case kind == wire.KindObject:
		return t.open().applyToField(op, path)
	default:
		return t, misfit("found %s where the path goes on", kind)
	}
}

func (t Tree) applyHere(op *Op) (Tree, error) {
	switch op.Verb {
	case Set:
		return plant(op.Value, len(op.Path))
	case Append, Truncate:
		return t.applyToText(op)
	case Splice, Move:
		if t.Kind() != wire.KindArray {
			return t, misfit("found %s, not an array", t.Kind())
		}
		if op.Verb == Move {
			return t.open().move(op.Order)
		}
		return t.open().applySplice(op)
	}
	return t, misfit("verb %d cannot act here", op.Verb)
}

// plant makes a Tree of a value that is to stand at the given depth.
func plant(v wire.Value, depth int) (Tree, error) {
	if depth+int(tree.Shape(tree.Value(v)).Depth) > MaxDepth {
		return Tree{}, fmt.Errorf("%w: the value would nest deeper than %d", wire.ErrLimit, MaxDepth)
	}
	return TreeOf(v), nil
}

func (t Tree) applyToText(op *Op) (Tree, error) {
	s, ok := t.Text()
	if !ok {
		return t, misfit("found %s, not a string", t.Kind())
	}
	next := text{bytes: mem.Lend(s)}
	if t.big != nil {
		next = t.big.text
	}
	if op.Verb == Append {
		if !utf8.ValidString(op.Text) {
			return t, misfit("the text is not UTF-8")
		}
		next = next.add(op.Text)
	} else if n, ok := offsetOf(s, op.Count); ok {
		next = next.from(n)
	} else {
		return t, misfit("%d UTF-16 code units do not end between characters", op.Count)
	}
	return Tree{big: &branch{kind: wire.KindString, size: len(next.bytes), text: next}}, nil
}

func (b *branch) applyToField(op *Op, path Path) (Tree, error) {
	key, last := path[0].Key(), len(path) == 1
	i, found := b.find(key)
	next := *b
	switch {
	case found && last && op.Verb == Delete:
		next.size -= b.fields.at(i).size()
		next.fields = b.fields.splice(i, i+1, nil)
	case found:
		f := *b.fields.at(i)
		value, err := f.value.apply(op, path[1:])
		if err != nil {
			return Tree{}, err
		}
		next.size += value.Size() - f.value.Size()
		f.value = value
		next.fields = b.fields.with(i, f)
	case last && op.Verb == Set && utf8.ValidString(key):
		value, err := plant(op.Value, len(op.Path))
		if err != nil {
			return Tree{}, err
		}
		f := field{strings.Clone(key), b.nextRank, value}
		next.size, next.nextRank = b.size+f.size(), b.nextRank+1
		next.fields = b.fields.splice(i, i, []field{f})
	case !last || op.Verb != Delete:
		return Tree{}, misfit("there is no key %.60q", key)
	}
	return Tree{big: &next}, nil
}

func (b *branch) applyToElement(op *Op, path Path) (Tree, error) {
	index, ok := path[0].Index()
	length, last := b.elements.len(), len(path) == 1
	switch {
	case !ok:
		return Tree{}, misfit("an array has no key %.60q", path[0].Key())
	case index == int64(length) && last && op.Verb == Set:
		return b.splice(length, length, []wire.Value{op.Value}, len(op.Path))
	case index < 0 || index >= int64(length):
		return Tree{}, misfit("an array of %d has no index %d", length, index)
	case last && op.Verb == Delete:
		return b.splice(int(index), int(index)+1, nil, len(op.Path))
	}
	old := *b.elements.at(int(index))
	element, err := old.apply(op, path[1:])
	if err != nil {
		return Tree{}, err
	}
	return array(b.size+element.Size()-old.Size(), b.elements.with(int(index), element)), nil
}

func array(size int, elements *list[Tree]) Tree {
	return Tree{big: &branch{kind: wire.KindArray, size: size, elements: elements}}
}

func (b *branch) applySplice(op *Op) (Tree, error) {
	if op.Index < 0 || op.Count < 0 {
		return Tree{}, misfit("the index or count is negative")
	}
	length := int64(b.elements.len())
	start := min(op.Index, length)
	return b.splice(int(start), int(start+min(op.Count, length-start)), op.Items, len(op.Path)+1)
}

func (b *branch) splice(start, end int, values []wire.Value, depth int) (Tree, error) {
	size, items := b.size, make([]Tree, len(values))
	for i, v := range values {
		var err error
		if items[i], err = plant(v, depth); err != nil {
			return Tree{}, err
		}
		size += items[i].Size()
	}
	for i := start; i < end; i++ {
		size -= b.elements.at(i).Size()
	}
	return array(size, b.elements.splice(start, end, items)), nil
}

func (b *branch) move(order []int64) (Tree, error) {
	if len(order) != b.elements.len() {
		return Tree{}, misfit("an order of %d is given for an array of %d", len(order), b.elements.len())
	}
	for i, from := range slices.Sorted(slices.Values(order)) {
		if from != int64(i) {
			return Tree{}, misfit("the order does not name each index once")
		}
	}
	moved := make([]Tree, len(order))
	for i, from := range order {
		moved[i] = *b.elements.at(int(from))
	}
	return array(b.size, (*list[Tree])(nil).splice(0, 0, moved)), nil
}
