package impl

import (
	"github.com/protogen/protogen/runtime/internal/core"
	"github.com/protogen/protogen/runtime/wire"
)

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

// AppendUnknown appends v, the value of a variant for unknown tags, if the caller forwards such and decode would take it.
func AppendUnknown[U any](e *Encoder, b []byte, v wire.Value, decode func(*Decoder) U) []byte {
	return core.AppendUnknown(e, b, core.Value(v), func(d *Decoder) { decode(d) })
}

// RefuseUnknown is the outcome of marshalling such a variant, which no option can ask for.
func RefuseUnknown() ([]byte, error) {
	return nil, &wire.Error{Message: core.NotForwarded(core.UnknownVariantMessage), Err: wire.ErrSchema}
}
