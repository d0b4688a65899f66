package impl

import (
	"github.com/protogen/protogen/runtime/internal/core"
	"github.com/protogen/protogen/runtime/wire"
)

// This file has the maps of opaque values: a struct's field Extra, and objects that may hold anything.
// Protocols have hundreds of them, so their code is not generated.

// ReadValues reads an object that may hold anything.
func ReadValues(d *Decoder) map[string]wire.Value {
	var m map[string]wire.Value
	entries := d.Object()
	for d.Next(&entries) {
		key := d.Keep(d.Key())
		core.Put(d, &m, key, ReadValue(d))
	}
	d.End(entries)
	return notNil(d, m)
}

// ReadJSONValues is ReadValues for JSON.
func ReadJSONValues(r *JSONReader) map[string]wire.Value {
	var m map[string]wire.Value
	entries := r.Object(nil)
	for r.Next(&entries) {
		ReadExtra(r, entries.Key, &m)
	}
	return notNil(&r.Decoder, m)
}

func notNil(d *Decoder, m map[string]wire.Value) map[string]wire.Value {
	if m == nil {
		Allocated(d, EmptyMap)
		return map[string]wire.Value{}
	}
	return m
}

// AppendValues appends an object that may hold anything.
func AppendValues(e *Encoder, b []byte, m map[string]wire.Value) []byte {
	b, ok := e.EnterObject(b, len(m))
	if ok {
		b = AppendExtra(e, b, nil, m)
		e.Leave()
	}
	return b
}

// WriteJSONValues is AppendValues for JSON.
//
//go:noinline
func WriteJSONValues(w *JSONWriter, key string, m map[string]wire.Value) {
	if w.Object(key, len(m)) {
		WriteExtra(w, nil, m)
		w.EndObject()
	}
}

// DecodeExtra reads the value of the key just read, which is not in its struct's table, into m.
//
//go:noinline
func DecodeExtra(d *Decoder, m *map[string]wire.Value) {
	key := d.OtherKey()
	core.Put(d, m, key, ReadValue(d))
}

// AppendExtra appends the entries of m, whose keys must not be in table where there is one.
//
//go:noinline
func AppendExtra(e *Encoder, b []byte, table *KeyTable, m map[string]wire.Value) []byte {
	if len(m) == 0 {
		return b
	}
	keys := core.SortKeys(m)
	for _, key := range keys.List {
		if table != nil {
			e.Declared(b, table, key, "Extra")
		}
		if b = e.Text(b, key); table != nil && table.Tolerant {
			e.TolerateKey(b)
		}
		b = AppendValue(e, b, m[key])
	}
	keys.Release()
	return b
}

// ReadExtra reads any value into the entry of extra for key.
//
//go:noinline
func ReadExtra(r *JSONReader, key string, extra *map[string]wire.Value) {
	core.Put(&r.Decoder, extra, key, wire.Value(core.ReadJSONValue(r)))
}

// WriteExtra writes the entries of extra, whose keys must not be in table where there is one.
func WriteExtra(w *JSONWriter, table *core.KeyTable, extra map[string]wire.Value) {
	if len(extra) > 0 {
		writeExtra(w, table, extra)
	}
}

func writeExtra(w *JSONWriter, table *core.KeyTable, extra map[string]wire.Value) {
	if table != nil && table.Tolerant {
		w.GiveUp()
		return
	}
	if len(extra) <= fewEntries {
		writeFew(w, table, extra)
		return
	}
	keys := core.SortKeys(extra)
	for _, key := range keys.List {
		w.Key(table, key)
		core.WriteJSONValue(w, "", core.Value(extra[key]))
	}
	keys.Release()
}

// fewEntries is the most that are sorted on the stack, with their values, which spares looking those up.
const fewEntries = 8

// writeFew counts the keys that sort before each. A map's order is random, so a sort would take branches that cannot be foreseen.
func writeFew(w *JSONWriter, table *core.KeyTable, extra map[string]wire.Value) {
	var (
		keys                [fewEntries]string
		values              [fewEntries]wire.Value
		first, ranks, order [fewEntries]uint8
		n                   int
	)
	for keys[n], values[n] = range extra {
		if keys[n] != "" {
			first[n] = keys[n][0]
		}
		if n++; n == len(extra) {
			break
		}
	}
	for i := range n {
		for j := range i {
			later := uint8(One(first[i] > first[j]))
			if first[i] == first[j] {
				later = uint8(One(keys[i] > keys[j]))
			}
			ranks[i], ranks[j] = ranks[i]+later, ranks[j]+1-later
		}
	}
	for i, rank := range ranks[:n] {
		order[rank] = uint8(i)
	}
	for _, i := range order[:n] {
		w.Key(table, keys[i])
		core.WriteJSONValue(w, "", core.Value(values[i]))
	}
}
