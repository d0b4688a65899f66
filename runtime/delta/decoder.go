package delta

import (
	"reflect"

	"github.com/protogen/protogen/runtime/impl/outline"
	"github.com/protogen/protogen/runtime/wire"
)

// A Decoder decodes one version of a Tree after another, at the cost of what has changed. The values
// share their unchanged parts, and the Decoder never changes one that it has returned; nor may
// the caller. It is not safe for concurrent use.
//
// It has the codec decode a sketch of the Tree, in which stand-ins take the place of the long texts
// and of the large parts that are as they were, and then grafts the real ones on. An outline of the
// schema says where a stand-in cannot change the verdict.
type Decoder[T any] struct {
	codec *wire.Codec[T]
	root  *outline.Node

	sketch sketch
	tree   Tree
	value  *T // of tree, and nil before the first
}

// NewDecoder returns a decoder for codec's schema. Without an outline it decodes every Tree whole.
func NewDecoder[T any](codec *wire.Codec[T], root *outline.Node) *Decoder[T] {
	return &Decoder[T]{codec: codec, root: root}
}

// Decode returns what the function [Decode] would.
func (d *Decoder[T]) Decode(t Tree) (T, error) {
	v, ok := d.graft(t)
	if !ok {
		var err error
		if v, err = Decode(t, d.codec); err != nil {
			return v, err
		}
	}
	d.tree, d.value = t, &v
	return v, nil
}

// graft decodes t by way of a sketch. Where that fails, decoding all of t finds out why.
func (d *Decoder[T]) graft(t Tree) (v T, ok bool) {
	if d.value == nil || d.root == nil {
		return v, false
	}
	defer d.sketch.reset()
	finish := d.sketch.draw(d.root, version{d.tree, reflect.ValueOf(d.value).Elem()}, t)
	v, err := d.codec.DecodeCBOR(d.sketch.cbor, treeLimits...)
	return v, err == nil && finish.apply(reflect.ValueOf(&v).Elem())
}
