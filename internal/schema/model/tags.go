package model

import (
	"slices"

	"github.com/protogen/protogen/runtime/impl"
)

// UsualTags holds the keys that commonly tell variants apart, the most common first.
var UsualTags = []string{"type", "kind", "role", "op", "method", "command", "event", "action", "tag"}

// A TagClaim is what speaks for a key as the tag of a union, which a tolerant reader
// must know: a new value of the tag is a new variant, and one of another key is not.
type TagClaim struct {
	Key string
	// Named is set where a discriminator names the key.
	Named bool
	// Missing counts the variants that need not have one of its listed values.
	Missing int
	// Constant is set where no variant lists several values, and Switch where they are booleans.
	Constant, Switch bool
}

// Compare is negative where c is the better claim.
func (c TagClaim) Compare(other TagClaim) int { return slices.Compare(c.doubts(), other.doubts()) }

func (c TagClaim) doubts() []int {
	return []int{impl.One(!c.Named), c.Missing, impl.One(c.Switch), impl.One(!c.Constant), impl.One(!slices.Contains(UsualTags, c.Key))}
}
