package delta

import "slices"

// A run says where items of a list come from in an earlier version of it.
type run struct {
	// kept is set for count items that are as they were. Otherwise the run is one item that
	// has changed, or with a negative from is new.
	kept            bool
	from, to, count int
}

// align returns the runs that make up after, in order. It takes time in proportion to the
// changes where the lists share their nodes, and otherwise to their length.
func align(before, after *list[Tree]) []run {
	var runs []run
	equal := func(i, j int) bool { return i < before.len() && j < after.len() && same(*before.at(i), *after.at(j)) }
	tries := before.len() + after.len()
	for i, j := 0, 0; j < after.len(); {
		if n := common(before, after, i, j, same); n > 0 {
			runs, i, j = append(runs, run{true, i, j, n}), i+n, j+n
			continue
		}
		// The nearest match tells a deletion and an insertion from a change.
		deleted, inserted := 0, 0
		for d := 1; i < before.len() && tries > 0 && deleted+inserted == 0 && (i+d < before.len() || j+d < after.len()); d++ {
			if tries--; equal(i+d, j+d) {
				break
			} else if equal(i+d, j) {
				deleted = d
			} else if equal(i, j+d) {
				inserted = d
			}
		}
		switch {
		case deleted > 0:
			i += deleted
		case inserted > 0 || i == before.len():
			for range max(1, inserted) {
				runs, j = append(runs, run{false, -1, j, 1}), j+1
			}
		default:
			runs, i, j = append(runs, run{false, i, j, 1}), i+1, j+1
		}
	}
	return runs
}

// changedFields returns the fields of after that are not as they were, and the keys that only before has.
func changedFields(before, after *list[field]) (changed []field, gone []string) {
	equal := func(a, b field) bool { return a.key == b.key && same(a.value, b.value) }
	for i, j := 0, 0; ; {
		n := common(before, after, i, j, equal)
		switch i, j = i+n, j+n; {
		case i == before.len() && j == after.len():
			return changed, gone
		case j == after.len() || i < before.len() && before.at(i).key < after.at(j).key:
			gone, i = append(gone, before.at(i).key), i+1
		default:
			if i < before.len() && before.at(i).key == after.at(j).key {
				i++
			}
			changed, j = append(changed, *after.at(j)), j+1
		}
	}
}

// common returns how many items of a from i on equal those of b from j on. It steps over the nodes that they share.
func common[T any](a, b *list[T], i, j int, equal func(T, T) bool) (n int) {
	for i+n < a.len() && j+n < b.len() {
		x, y := a.cursor(i+n), b.cursor(j+n)
		if shared := x.shared(&y); shared > 0 {
			n += shared
			continue
		}
		for k := range min(len(x.items), len(y.items)) {
			if !equal(x.items[k], y.items[k]) {
				return n
			}
			n++
		}
	}
	return n
}

// A cursor is a place in a list: the items of its leaf from there on, and
// for each level from the leaves up, the nodes that begin there and their later siblings.
type cursor[T any] struct {
	items  []T
	levels [][]*list[T]
}

func (l *list[T]) cursor(i int) cursor[T] {
	if l.children == nil {
		return cursor[T]{items: l.items[i:]}
	}
	c, rest := l.child(i)
	at := l.children[c].cursor(rest)
	if rest == 0 {
		at.levels = append(at.levels, l.children[c:])
	}
	return at
}

// shared returns the number of items in the nodes that follow both cursors alike.
func (x *cursor[T]) shared(y *cursor[T]) (n int) {
	for level, nodes := range slices.Backward(x.levels[:min(len(x.levels), len(y.levels))]) {
		for k := 0; k < min(len(nodes), len(y.levels[level])) && nodes[k] == y.levels[level][k]; k++ {
			n += nodes[k].count
		}
		if n > 0 {
			break
		}
	}
	return n
}
