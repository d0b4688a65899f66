package core

import (
	"slices"
	"sync"
)

// SortedKeys holds the keys of a map in the order that they are written.
type SortedKeys struct{ List []string }

var (
	sortedKeys = sync.Pool{New: func() any { return new(SortedKeys) }}
	noKeys     SortedKeys
)

// SortKeys returns m's keys. Release must follow.
//
//go:noinline
func SortKeys[T any](m map[string]T) *SortedKeys {
	if len(m) == 0 {
		return &noKeys
	}
	keys := takeKeys(len(m))
	i := 0
	for key := range m {
		keys.List[i] = key
		i++
	}
	keys.sort()
	return keys
}

func takeKeys(n int) *SortedKeys {
	keys := sortedKeys.Get().(*SortedKeys) //nolint:errcheck // the pool holds nothing else
	keys.List = slices.Grow(keys.List[:0], n)[:n]
	return keys
}

//go:noinline
func (k *SortedKeys) sort() { slices.Sort(k.List) }

// Release gives up k.
//
//go:noinline
func (k *SortedKeys) Release() {
	if k != &noKeys && cap(k.List) <= keptSlots {
		clear(k.List)
		sortedKeys.Put(k)
	}
}
