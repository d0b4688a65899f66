package engine

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// This file has what inlined code works with, besides the readers and writers of the two formats.

// A JSONReader reads JSON for inlined code, and for the engine.
type JSONReader struct {
	json.Reader
	engine *Decoder
}

// A CBORReader reads CBOR for inlined code, and for the engine.
type CBORReader struct {
	cbor.Reader
	engine *Decoder
}

// A JSONWriter writes JSON for inlined code, and for the engine.
type JSONWriter struct {
	json.Writer
	engine *Encoder
}

// A CBORWriter writes CBOR for inlined code, and for the engine. One on the stack has no engine until it needs one.
type CBORWriter struct {
	cbor.Writer
	engine  *Encoder
	options *Options
	start   int
}

// JSONKeys returns the keys of t's struct.
func (t *Table) JSONKeys() *json.Keys { return &t.keys().jsonKeys }

// CBORKeys returns the keys of t's struct.
func (t *Table) CBORKeys() *cbor.Keys { return &t.keys().cborKeys }

func (t *Table) keys() *object {
	if n := t.linked.Load(); n != nil && n.object != nil {
		return n.object
	}
	return t.linkKeys()
}

func (t *Table) linkKeys() *object {
	if o := t.node().unwrapped().object; o != nil {
		return o
	}
	o := &object{index: syntax.NewIndex(nil)} // the table is broken, and inlined code gives up at the first key
	o.jsonKeys, o.cborKeys = json.NewKeys(nil, &o.index), cbor.NewKeys(nil, &o.index)
	return o
}

// pointerFor returns the address in pointer, which must be to the type of t.
func (t *Table) pointerFor(pointer any) unsafe.Pointer {
	if reflect.TypeOf(pointer) != reflect.TypeOf(t.Type) {
		panic(fmt.Sprintf("protogen: the table of %T is used for a %T", t.Type, pointer))
	}
	return reflect.ValueOf(pointer).UnsafePointer()
}

// DecodeJSON has the engine read the next value, of t's type. It returns that by value, so that the caller's variable can stay on the stack.
func DecodeJSON[T any](r *JSONReader, t *Table) T { return delegated[T](r.engine, t) }

// DecodeCBOR is DecodeJSON for CBOR.
func DecodeCBOR[T any](r *CBORReader, t *Table) T { return delegated[T](r.engine, t) }

func delegated[T any](d *Decoder, t *Table) (v T) {
	n := t.node()
	held := d.variables.take(n.variable)
	if !d.in.Failed {
		d.value(n, held.p)
	}
	p := held.pointer.(*T) //nolint:errcheck // generated code gives the table of T
	v, *p = *p, v
	d.variables.put(held)
	return v
}

// Put stores an entry of a map within the memory limit, and fails on a repeated key.
func Put[M ~map[string]T, T any](in *syntax.Input, m *M, key string, v T) { put(in, m, key, v) }

// A List gathers the elements of a JSON array until their number is known.
type List[T any] struct {
	json.Elements
	buffer  *variable
	waiting *[]T
}

// Next returns a zero element for the next value of the array, or nil at its end.
func (l *List[T]) Next(r *JSONReader) *T {
	if !r.More(&l.Elements) {
		return nil
	}
	if l.buffer == nil {
		l.buffer = r.engine.variables.take(keyFor(reflect.TypeFor[[]T](), true))
		l.waiting = (*[]T)(l.buffer.p)
	}
	list := *l.waiting
	if r.Spend(int64(unsafe.Sizeof(list[0]))); len(list) == cap(list) {
		list = slices.Grow(list, max(len(list), 1))
		*l.waiting = list
	}
	*l.waiting = (*l.waiting)[:len(list)+1]
	return &(*l.waiting)[len(list)]
}

// End returns the elements, after any that the caller has read itself, in a slice of exactly their number.
func (l *List[T]) End(r *JSONReader, first ...T) []T {
	if l.buffer == nil {
		list := make([]T, len(first))
		copy(list, first)
		return list
	}
	waiting := *l.waiting
	list := make([]T, len(first)+len(waiting))
	copy(list[copy(list, first):], waiting)
	clear(waiting)
	r.engine.variables.putBuffer(l.buffer, unsafe.Sizeof(list[0]))
	return list
}

// Texts reads an array of strings. The first wait on the stack, so a short array needs no buffer.
func (r *JSONReader) Texts() []string {
	var (
		rest List[string]
		few  [8]string
	)
	for n := range few {
		if !r.More(&rest.Elements) {
			return rest.End(r, few[:n]...)
		}
		r.Spend(int64(unsafe.Sizeof(few[0])))
		few[n] = r.Text()
	}
	for element := rest.Next(r); element != nil; element = rest.Next(r) {
		*element = r.Text()
	}
	return rest.End(r, few[:]...)
}

// Floats reads an array of numbers.
func (r *JSONReader) Floats() []float64 { return numbers[float64](r, true) }

// Ints reads an array of integers.
func (r *JSONReader) Ints() []int64 { return numbers[int64](r, false) }

// numbers reads an array whose first elements wait on the stack. A short one goes into the arena.
func numbers[T int64 | float64](r *JSONReader, isFloat bool) []T {
	var (
		array json.Elements
		few   [16]T
	)
	waiting := few[:0]
	for r.More(&array) {
		if isFloat {
			waiting = append(waiting, T(r.Float()))
		} else {
			waiting = append(waiting, T(r.Int()))
		}
		if r.Memory -= 8; r.Memory < 0 || r.Failed {
			r.Fail()
			return nil
		}
	}
	var list []T
	if room := r.Arena.Words(len(waiting)); room != nil {
		list = unsafe.Slice((*T)(room), len(waiting))
	} else {
		list = make([]T, len(waiting))
	}
	copy(list, waiting)
	return list
}

// Extra writes the entries of a map that the struct of t keeps its other keys in. t is nil for a plain map.
func (w *JSONWriter) Extra(b []byte, t *Table, extra map[string]tree.Value) []byte {
	return w.engine.extra(b, t.declaredKeys(), extra)
}

// declaredKeys returns the keys of t's struct, or nil where t is nil.
func (t *Table) declaredKeys() *object {
	if t == nil {
		return nil
	}
	return t.keys()
}

// extra writes entries in the order of their keys, and fails without a fault for a key of declared, which may be nil.
func (e *Encoder) extra(b []byte, declared *object, extra map[string]tree.Value) []byte {
	if len(extra) > fewEntries {
		first := len(e.entries)
		e.pushEntries(extra)
		entries := e.entries[first:]
		sortEntries(entries)
		for i := range entries {
			b = e.extraEntry(b, declared, entries[i].key, &entries[i].opaque)
		}
		clear(entries)
		e.entries = e.entries[:first]
		return b
	}
	var (
		keys   [fewEntries]string
		values [fewEntries]tree.Value
		order  uint64 // a byte for each entry so far, with its index, in the order of the keys
		n      int
	)
	for key, value := range extra {
		keys[n%fewEntries], values[n%fewEntries] = key, value
		place := 0
		for _, earlier := range keys[:n] {
			place += 8 * One(precedes(earlier, key))
		}
		before := uint64(1)<<place - 1
		order = order&before | uint64(n)<<place | order&^before<<8
		if n++; n == len(extra) { // which spares the search for a further entry
			break
		}
	}
	for ; n > 0; n, order = n-1, order>>8 {
		b = e.extraEntry(b, declared, keys[order%fewEntries], &values[order%fewEntries])
	}
	return b
}

func (e *Encoder) extraEntry(b []byte, declared *object, key string, value *tree.Value) []byte {
	if declared != nil && declared.fields != nil && declared.index.Find(key) >= 0 {
		e.out.Fail()
	}
	if e.isJSON {
		return tree.WriteJSON(&e.json.Writer, e.json.Key(b, key), "", *value)
	}
	return tree.WriteCBOR(&e.cbor.Writer, e.cbor.Text(b, key), *value)
}

// Values reads an object of any values.
func (r *JSONReader) Values() map[string]tree.Value {
	m := map[string]tree.Value{}
	var fields json.Fields
	for key, more := r.NextKey(&fields); more; key, more = r.NextKey(&fields) {
		n := len(m)
		spendOnEntry(&r.Input, unsafe.Sizeof(tree.Value{}), n == 0)
		if m[key] = tree.ReadJSON(&r.Reader); len(m) == n {
			r.Fail()
		}
	}
	return m
}

// A KeyList holds the keys of a map in order.
type KeyList struct{ Keys []string }

var keyLists = sync.Pool{New: func() any { return new(KeyList) }}

// SortedKeys returns the keys of m. Release must follow.
func SortedKeys[M ~map[string]T, T any](m M) *KeyList {
	l := keyLists.Get().(*KeyList) //nolint:errcheck // the pool holds nothing else
	for key := range m {
		l.Keys = append(l.Keys, key)
	}
	slices.Sort(l.Keys)
	return l
}

// Release gives l back to its pool.
func (l *KeyList) Release() {
	if clear(l.Keys); cap(l.Keys) <= keptBuffer {
		l.Keys = l.Keys[:0]
		keyLists.Put(l)
	}
}

// Begin readies a writer on the stack for a message that follows dst. Finish must follow.
func (w *CBORWriter) Begin(dst []byte, options *Options) {
	w.options, w.start = options, len(dst)
	w.Reset(len(dst), &options.Limits)
}

// Finish reports whether the message that b ends in has been written.
func (w *CBORWriter) Finish(b []byte) bool {
	if w.engine != nil {
		w.engine.Release()
	}
	return !w.Failed(b)
}

// handOver returns the engine in the writer's present state. takeBack must follow its work.
func (w *CBORWriter) handOver() *Encoder {
	if w.engine == nil {
		w.engine = newEncoder(w.options)
		w.engine.begin(w.start, false)
	}
	w.engine.cbor.End, w.engine.cbor.Depth = w.End, w.Depth
	return w.engine
}

func (w *CBORWriter) takeBack() { w.End = w.engine.cbor.End }

// Extra is that of a JSONWriter.
func (w *CBORWriter) Extra(b []byte, t *Table, extra map[string]tree.Value) []byte {
	b = w.handOver().extra(b, t.declaredKeys(), extra)
	w.takeBack()
	return b
}

// EncodeCBOR has the engine append v, of t's type. It takes v by value, so that the caller's variable can stay on the stack.
func EncodeCBOR[T any](w *CBORWriter, b []byte, t *Table, v T) []byte {
	held := w.handOver().variables.take(t.node().variable)
	*held.pointer.(*T) = v //nolint:errcheck // generated code gives the table of T
	b = w.engine.delegated(b, t, held)
	w.takeBack()
	return b
}

// EncodeJSON is EncodeCBOR for JSON.
func EncodeJSON[T any](w *JSONWriter, b []byte, t *Table, v T) []byte {
	held := w.engine.variables.take(t.node().variable)
	*held.pointer.(*T) = v //nolint:errcheck // generated code gives the table of T
	return w.engine.delegated(b, t, held)
}

func (e *Encoder) delegated(b []byte, t *Table, held *variable) []byte {
	if !e.out.Failed(b) {
		b = e.value(b, t.node(), held.p)
	}
	held.value.SetZero()
	e.variables.put(held)
	return b
}
