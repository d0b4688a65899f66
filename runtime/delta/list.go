package delta

import "slices"

// A list is an immutable B-tree indexed by position. The nil list is empty.
// Nodes are never merged, so the height follows the most items it has had.
type list[T any] struct {
	count    int
	items    []T
	children []*list[T]
}

const fanout = 16

func (l *list[T]) len() int {
	if l == nil {
		return 0
	}
	return l.count
}

// child returns the child that holds item i, and the item's place in it.
func (l *list[T]) child(i int) (c, rest int) {
	// From the end, where growing values change most.
	rest = i - l.count
	for c = len(l.children) - 1; ; c-- {
		if rest += l.children[c].count; rest >= 0 {
			return c, rest
		}
	}
}

func (l *list[T]) at(i int) *T {
	for l.children != nil {
		var c int
		c, i = l.child(i)
		l = l.children[c]
	}
	return &l.items[i]
}

// search finds an item in a sorted list, as slices.BinarySearchFunc does.
func (l *list[T]) search(compare func(*T) int) (int, bool) {
	low, high := 0, l.len()
	for low < high {
		middle := low + (high-low)/2
		switch order := compare(l.at(middle)); {
		case order == 0:
			return middle, true
		case order < 0:
			low = middle + 1
		default:
			high = middle
		}
	}
	return low, false
}

func (l *list[T]) each(yield func(T) bool) bool {
	if l == nil {
		return true
	}
	for _, item := range l.items {
		if !yield(item) {
			return false
		}
	}
	for _, child := range l.children {
		if !child.each(yield) {
			return false
		}
	}
	return true
}

// with returns l with item i replaced.
func (l *list[T]) with(i int, item T) *list[T] {
	next := &list[T]{count: l.count}
	if l.children == nil {
		next.items = slices.Clone(l.items)
		next.items[i] = item
		return next
	}
	c, rest := l.child(i)
	next.children = slices.Clone(l.children)
	next.children[c] = l.children[c].with(rest, item)
	return next
}

// splice returns l with items in place of those from start up to end.
func (l *list[T]) splice(start, end int, items []T) *list[T] {
	if l == nil {
		l = &list[T]{}
	}
	nodes := l.cut(start, end, items)
	for len(nodes) > 1 {
		nodes = parents(nodes)
	}
	if len(nodes) == 0 {
		return nil
	}
	root := nodes[0]
	for len(root.children) == 1 {
		root = root.children[0]
	}
	return root
}

// cut is splice for one node. It returns the nodes, of the same height, that take its place.
func (l *list[T]) cut(start, end int, items []T) []*list[T] {
	if l.children == nil {
		return divide(slices.Concat(l.items[:start], items, l.items[end:]), func(part []T) *list[T] {
			return &list[T]{count: len(part), items: part}
		})
	}
	first, from := l.child(start)
	last, to := first, from
	if end > start {
		last, to = l.child(end - 1)
		to++
	}
	var middle []*list[T]
	if first == last {
		middle = l.children[first].cut(from, to, items)
	} else {
		middle = append(l.children[first].cut(from, l.children[first].count, items), l.children[last].cut(0, to, nil)...)
	}
	return parents(slices.Concat(l.children[:first], middle, l.children[last+1:]))
}

func parents[T any](nodes []*list[T]) []*list[T] {
	return divide(nodes, func(part []*list[T]) *list[T] {
		parent := &list[T]{children: part}
		for _, child := range part {
			parent.count += child.count
		}
		return parent
	})
}

// divide makes as few nodes of even size as will hold all.
func divide[E, T any](all []E, node func([]E) *list[T]) []*list[T] {
	nodes := make([]*list[T], (len(all)+fanout-1)/fanout)
	for i := range nodes {
		n := len(all) / (len(nodes) - i)
		nodes[i], all = node(slices.Clone(all[:n])), all[n:]
	}
	return nodes
}
