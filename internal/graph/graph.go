// Package graph finds the cycles of a directed graph.
package graph

// Components numbers the strongly connected components from 1, by Tarjan's algorithm. Two
// nodes have the same number where each leads to the other. next returns where a node leads.
func Components[T comparable](nodes []T, next func(T) []T) map[T]int {
	var (
		component = map[T]int{}
		order     = map[T]int{}
		stack     []T
		visit     func(node T) int
	)
	visit = func(node T) int {
		order[node] = len(order) + 1
		low, base := order[node], len(stack)
		stack = append(stack, node)
		for _, each := range next(node) {
			if order[each] == 0 {
				low = min(low, visit(each))
			} else if component[each] == 0 {
				low = min(low, order[each])
			}
		}
		if low == order[node] {
			for _, member := range stack[base:] {
				component[member] = low
			}
			stack = stack[:base]
		}
		return low
	}
	for _, node := range nodes {
		if order[node] == 0 {
			visit(node)
		}
	}
	return component
}
