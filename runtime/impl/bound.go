package impl

import (
	"github.com/protogen/protogen/runtime/internal/core"
	"github.com/protogen/protogen/runtime/wire"
)

// DecodeWith reads the next item with another package's codec.
func DecodeWith[T any](d *Decoder, c *wire.Codec[T]) (v T) {
	core.CodecOf(c).DecodeItem(d, &v)
	return v
}

// ReadWith is DecodeWith for JSON.
func ReadWith[T any](r *JSONReader, c *wire.Codec[T]) (v T) {
	core.CodecOf(c).ReadItem(r, &v)
	return v
}

// AppendWith appends v with another package's codec.
func AppendWith[T any](e *Encoder, b []byte, v T, c *wire.Codec[T]) []byte {
	return core.CodecOf(c).AppendItem(e, b, &v)
}

// WriteWith is AppendWith for JSON.
func WriteWith[T any](w *JSONWriter, key string, v T, c *wire.Codec[T]) {
	core.CodecOf(c).WriteItem(w, key, &v)
}

// Constant returns a decoder for CBOR that the generator wrote.
func Constant(cbor string) *Decoder { return core.Constant(cbor) }

// Uncounted says that the value being decoded holds memory that d has not allocated, and so is to share a block with no other.
func Uncounted(d *Decoder) { core.EndEra(d) }
