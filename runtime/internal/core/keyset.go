package core

import "hash/maphash"

// A keySet finds a repeated key of a large map. It holds offsets, in a tenth of the
// memory of a Go map, and grows with the keys that come, not with the number claimed.
type keySet struct {
	slots []uint32 // where a key starts, which is never 0
	used  int
	full  int // the slots that all the keys need
}

// keptSlots is the largest table that stays with a pooled decoder.
const keptSlots = 16 << 10

var keySeed = maphash.MakeSeed()

// newKeySet returns a set for n keys, in the table of an earlier map where that is large enough.
func (s *scanner) newKeySet(n int) keySet {
	k := keySet{full: n + n/3 + 1}
	if cap(s.spare) < k.full {
		k.slots = make([]uint32, min(k.full, 256))
		return k
	}
	k.slots, s.spare = s.spare[:k.full], nil
	clear(k.slots)
	return k
}

// add records key, which starts at offset at of src, and reports whether it is new.
func (k *keySet) add(src, key string, at int) bool {
	if old := k.slots; len(old) < k.full && k.used >= len(old)/2 {
		k.slots, k.used = make([]uint32, min(4*len(old), k.full)), 0
		for _, start := range old {
			if start != 0 {
				earlier, _ := textAt(src, int(start))
				k.add(src, earlier, int(start))
			}
		}
	}
	i := int(maphash.String(keySeed, key) % uint64(len(k.slots)))
	for k.slots[i] != 0 {
		if earlier, _ := textAt(src, int(k.slots[i])); earlier == key {
			return false
		}
		if i++; i == len(k.slots) {
			i = 0
		}
	}
	k.slots[i] = uint32(at)
	k.used++
	return true
}
