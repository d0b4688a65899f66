package syntax

import "hash/maphash"

// A KeySet finds a repeated key of a large object. It holds the keys' offsets, in a tenth of the
// memory of a Go map, and grows with the keys that come, not with the number that is claimed.
type KeySet struct {
	slots []uint32 // where a key starts, which is never 0
	used  int
}

// keySeed is random, so that no sender can choose keys whose hashes collide.
var keySeed = maphash.MakeSeed()

// Add records the key that starts at offset, and reports whether it is new. keyAt reads a key.
func (k *KeySet) Add(offset int, keyAt func(offset int) string) bool {
	if old := k.slots; k.used >= len(old)/2 {
		k.slots, k.used = make([]uint32, max(4*len(old), 256)), 0
		for _, earlier := range old {
			if earlier != 0 {
				k.Add(int(earlier), keyAt)
			}
		}
	}
	key := keyAt(offset)
	i := maphash.String(keySeed, key) & uint64(len(k.slots)-1)
	for ; k.slots[i] != 0; i = (i + 1) & uint64(len(k.slots)-1) {
		if keyAt(int(k.slots[i])) == key {
			return false
		}
	}
	k.slots[i] = uint32(offset)
	k.used++
	return true
}
