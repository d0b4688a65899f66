package ops

import (
	"slices"
	"strconv"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/wire"
)

// An Encoder remembers at most maxPaths paths, each of at most maxPathBytes. When it is full it
// starts again from id 0, so the peer's dictionary is bounded too.
const (
	maxPaths     = 1024
	maxPathBytes = 512
)

const seenOnce = -1

// An Encoder holds the dictionary of one state of one subscription. The zero Encoder is empty.
type Encoder struct {
	ids  map[string]int64 // or seenOnce
	next int64
}

// Encode writes a batch from [delta.Derive]. A path is written in full on its first
// use, gets an id on its second, and is left out where the op before has the same.
func (e *Encoder) Encode(ops []delta.Op) []chord.Op {
	batch := make([]chord.Op, 0, len(ops)+1)
	for i, op := range ops {
		switch {
		case isReplace(op):
			*e = Encoder{}
			batch = append(batch, &chord.Replace{Value: op.Value})
		case i > 0 && !isReplace(ops[i-1]) && slices.Equal(op.Path, ops[i-1].Path):
			batch = append(batch, short(op))
		default:
			ref, define := e.refer(op.Path)
			if define != nil {
				batch = append(batch, define)
			}
			batch = append(batch, long(op, ref))
		}
	}
	return batch
}

// Skip writes a batch that stands for several, by setting the whole state to value. It does so
// twice, first to null. That is valid for any consumer, and tells [Skips] that values are left out.
func (e *Encoder) Skip(value wire.Value) []chord.Op {
	return e.Encode([]delta.Op{{Verb: delta.Set}, {Verb: delta.Set, Value: value}})
}

// Skips reports whether a batch is one that [Encoder.Skip] wrote.
func Skips(batch []delta.Op) bool {
	return len(batch) == 2 && isReplace(batch[0]) && batch[0].Value.Kind() == wire.KindNull && isReplace(batch[1])
}

func isReplace(op delta.Op) bool { return op.Verb == delta.Set && len(op.Path) == 0 }

func (e *Encoder) refer(path delta.Path) (chord.Ref, *chord.Define) {
	key := keyOf(path)
	switch id, seen := e.ids[key]; {
	case seen && id != seenOnce:
		return chord.PathID(id), nil
	case seen:
		id, e.ids[key] = e.next, e.next
		e.next++
		return chord.PathID(id), &chord.Define{ID: id, Path: wirePath(path)}
	case len(key) <= maxPathBytes:
		if e.ids == nil || len(e.ids) == maxPaths {
			*e = Encoder{ids: map[string]int64{}}
		}
		e.ids[key] = seenOnce
	}
	return new(wirePath(path)), nil
}

func keyOf(path delta.Path) string {
	key := make([]byte, 0, 64)
	for _, s := range path {
		if i, ok := s.Index(); ok {
			key = append(strconv.AppendInt(key, i, 10), '/')
		} else {
			key = append(append(strconv.AppendInt(key, int64(len(s.Key())), 10), ':'), s.Key()...)
		}
	}
	return string(key)
}

func wirePath(path delta.Path) chord.Path {
	segments := make(chord.Path, len(path))
	for i, s := range path {
		if index, ok := s.Index(); ok {
			segments[i] = chord.Index(index)
		} else {
			segments[i] = chord.Key(s.Key())
		}
	}
	return segments
}

// long and short return nil for Move, which Chord 0.85.1 does not know. No codec encodes that.
func long(op delta.Op, ref chord.Ref) chord.Op {
	switch op.Verb {
	case delta.Set:
		return &chord.Set{Ref: ref, Value: op.Value}
	case delta.Delete:
		return &chord.Delete{Ref: ref}
	case delta.Append:
		return &chord.Append{Ref: ref, Text: op.Text}
	case delta.Truncate:
		return &chord.Truncate{Ref: ref, Count: op.Count}
	case delta.Splice:
		return &chord.Splice{Ref: ref, Index: op.Index, Count: op.Count, Items: op.Items}
	}
	return nil
}

func short(op delta.Op) chord.Op {
	switch op.Verb {
	case delta.Set:
		return &chord.ShortSet{Value: op.Value}
	case delta.Delete:
		return &chord.ShortDelete{}
	case delta.Append:
		return &chord.ShortAppend{Text: op.Text}
	case delta.Truncate:
		return &chord.ShortTruncate{Count: op.Count}
	case delta.Splice:
		return &chord.ShortSplice{Index: op.Index, Count: op.Count, Items: op.Items}
	}
	return nil
}
