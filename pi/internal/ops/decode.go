// Package ops converts between delta ops and their wire form, in which a dictionary
// for each state numbers the paths.
package ops

import (
	"errors"
	"fmt"
	"strings"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/wire"
)

// MaxDictionary is about the most bytes of memory that one Decoder's dictionary may take.
const MaxDictionary = 16 << 20

// ErrMalformed is the cause where ops break the rules of the wire form.
var ErrMalformed = errors.New("malformed op")

// A Decoder holds the dictionary of one state of one subscription. The zero Decoder is empty.
type Decoder struct {
	paths map[int64]delta.Path
	size  int
}

// Size is about the bytes that the dictionary takes.
func (d *Decoder) Size() int { return d.size }

// Decode resolves the paths of a batch.
func (d *Decoder) Decode(batch []chord.Op) ([]delta.Op, error) {
	var (
		ops     = make([]delta.Op, 0, len(batch))
		last    delta.Path
		hasLast bool
	)
	for i, raw := range batch {
		var err error
		switch raw := raw.(type) {
		case *chord.Replace:
			*d, hasLast = Decoder{}, false
			ops = append(ops, delta.Op{Verb: delta.Set, Value: raw.Value})
		case *chord.Define:
			err = d.define(raw.ID, pathOf(raw.Path))
		default:
			op, ref := split(raw)
			if ref != nil {
				last, err = d.resolve(ref)
				hasLast = true
			}
			switch op.Path = last; {
			case err != nil:
			case !hasLast:
				err = fmt.Errorf("%w: a short op has no path before it", ErrMalformed)
			case len(last) == 0 && op.Verb != delta.Splice && op.Verb != delta.Move:
				err = fmt.Errorf("%w: the path is empty", ErrMalformed)
			}
			ops = append(ops, op)
		}
		if err != nil {
			return nil, fmt.Errorf("op %d: %w", i, err)
		}
	}
	return ops, nil
}

// split returns what an op does, and where, which is nil for a short op.
func split(op chord.Op) (delta.Op, chord.Ref) {
	switch op := op.(type) {
	case *chord.Set:
		return delta.Op{Verb: delta.Set, Value: op.Value}, op.Ref
	case *chord.ShortSet:
		return delta.Op{Verb: delta.Set, Value: op.Value}, nil
	case *chord.Delete:
		return delta.Op{Verb: delta.Delete}, op.Ref
	case *chord.ShortDelete:
		return delta.Op{Verb: delta.Delete}, nil
	case *chord.Append:
		return delta.Op{Verb: delta.Append, Text: op.Text}, op.Ref
	case *chord.ShortAppend:
		return delta.Op{Verb: delta.Append, Text: op.Text}, nil
	case *chord.Truncate:
		return delta.Op{Verb: delta.Truncate, Count: op.Count}, op.Ref
	case *chord.ShortTruncate:
		return delta.Op{Verb: delta.Truncate, Count: op.Count}, nil
	case *chord.Splice:
		return delta.Op{Verb: delta.Splice, Index: op.Index, Count: op.Count, Items: op.Items}, op.Ref
	case *chord.ShortSplice:
		return delta.Op{Verb: delta.Splice, Index: op.Index, Count: op.Count, Items: op.Items}, nil
	case *chord.Move:
		return delta.Op{Verb: delta.Move, Order: op.Order}, op.Ref
	case *chord.ShortMove:
		return delta.Op{Verb: delta.Move, Order: op.Order}, nil
	}
	panic(fmt.Sprintf("ops: the schema has gained the op %T", op))
}

func (d *Decoder) resolve(ref chord.Ref) (delta.Path, error) {
	var err error
	path := chord.MatchRef(ref, func(path *chord.Path) delta.Path { return pathOf(*path) }, func(id chord.PathID) delta.Path {
		path, ok := d.paths[int64(id)]
		if !ok {
			err = fmt.Errorf("%w: path id %d is not defined", ErrMalformed, id)
		}
		return path
	})
	return path, err
}

func (d *Decoder) define(id int64, path delta.Path) error {
	size := d.size + sizeOf(path)
	if old, ok := d.paths[id]; ok {
		size -= sizeOf(old)
	}
	if size > MaxDictionary {
		return fmt.Errorf("%w: the path dictionary would pass %d MiB", wire.ErrLimit, MaxDictionary>>20)
	}
	if d.paths == nil {
		d.paths = map[int64]delta.Path{}
	}
	for i, s := range path {
		if _, isIndex := s.Index(); !isIndex {
			path[i] = delta.Key(strings.Clone(s.Key())) // so as not to keep the message alive
		}
	}
	d.paths[id], d.size = path, size
	return nil
}

func sizeOf(path delta.Path) int {
	const entry, segment = 64, 32
	size := entry
	for _, s := range path {
		size += segment + len(s.Key())
	}
	return size
}

func pathOf(segments chord.Path) delta.Path {
	path := make(delta.Path, len(segments))
	for i, segment := range segments {
		path[i] = chord.MatchSegment(segment,
			func(index chord.Index) delta.Segment { return delta.Index(int64(index)) },
			func(key chord.Key) delta.Segment { return delta.Key(string(key)) })
	}
	return path
}
