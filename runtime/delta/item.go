package delta

import (
	"iter"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// A state is held as CBOR, whatever format its values came in. These functions look into a checked item.

// children yields the keys and items of a map, or the items of an array with empty keys.
func children(raw string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		doc := tree.Doc{Src: raw}
		for c := doc.Children(0); doc.Next(&c); {
			if c.End = doc.End(c.At); !yield(c.Key, raw[c.At:c.End]) {
				return
			}
		}
	}
}

func length(raw string) int { return (&tree.Doc{Src: raw}).Len(0) }

func textOf(raw string) (string, bool) {
	text, end := cbor.TextAt(raw, 0)
	return text, end >= 0
}

func sameValue(a, b string) bool {
	same, _, _ := tree.Equal(&tree.Doc{Src: a}, 0, &tree.Doc{Src: b}, 0)
	return same
}
