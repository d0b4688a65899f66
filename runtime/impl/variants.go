package impl

import "github.com/protogen/protogen/runtime/internal/core"

// What unions stand on.
type (
	// A VariantTable holds the keys of variants that no tag tells apart.
	VariantTable = core.VariantTable
	// A VariantKeys is the keys of one of them.
	VariantKeys = core.VariantKeys
)

// WriteTag adds entry, a tag's key and value, to the object that b ends in, which began at start, unless
// decode reads it as a V without. The entry follows the keys in before.
func WriteTag[V, U any](e *Encoder, b []byte, start int, decode func(*Decoder) U, entry string, before ...string) []byte {
	return core.WriteTag(e, b, start, func(d *Decoder) bool {
		_, same := any(decode(d)).(V)
		return same
	}, entry, before)
}
