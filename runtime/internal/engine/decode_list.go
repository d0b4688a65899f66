package engine

import (
	"cmp"
	"reflect"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/check"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// A layout is that of a list's elements, where a plain Go type has the same. Such a list is made without reflection.
type layout uint8

const (
	anyLayout  layout = iota
	wordLayout        // eight bytes that are no pointer
	stringLayout
	interfaceLayout
	sliceLayout
	opaqueLayout
)

func layoutOf(elem reflect.Type) layout {
	switch kind := elem.Kind(); {
	case kind == reflect.Int64 || kind == reflect.Uint64 || kind == reflect.Float64:
		return wordLayout
	case kind == reflect.String:
		return stringLayout
	case kind == reflect.Interface && elem.NumMethod() > 0:
		return interfaceLayout
	case kind == reflect.Slice:
		return sliceLayout
	case kind == reflect.Struct && elem.ConvertibleTo(opaqueType):
		return opaqueLayout
	}
	return anyLayout
}

// noElements is what an empty list points to, which tells it from a nil one.
var noElements struct{}

// allocate returns a list of n's type with the given length. The elements of a wordLayout are not cleared.
func (d *Decoder) allocate(n *node, length int) sliceHeader {
	data := unsafe.Pointer(&noElements)
	switch {
	case length == 0:
	case n.layout == wordLayout:
		if data = d.in.Arena.Words(length); data == nil {
			data = unsafe.Pointer(unsafe.SliceData(make([]uint64, length)))
		}
	case n.layout == stringLayout:
		data = unsafe.Pointer(unsafe.SliceData(make([]string, length)))
	case n.layout == interfaceLayout:
		data = unsafe.Pointer(unsafe.SliceData(make([]error, length)))
	case n.layout == sliceLayout:
		data = unsafe.Pointer(unsafe.SliceData(make([][]byte, length)))
	case n.layout == opaqueLayout:
		data = unsafe.Pointer(unsafe.SliceData(make([]tree.Value, length)))
	case length == 1:
		data = reflect.New(n.elem.goType).UnsafePointer()
	default:
		v := d.variables.take(n.variable)
		v.value.Grow(length)
		data, *v.list() = v.list().data, sliceHeader{}
		d.variables.put(v)
	}
	return sliceHeader{data, length, length}
}

// move copies the elements of a list of n's type to a new one of exactly that length, and clears the old ones.
func (d *Decoder) move(n *node, from *variable) sliceHeader {
	old := from.list()
	list := d.allocate(n, old.len)
	switch n.layout {
	case wordLayout:
		copy(elements[uint64](list), elements[uint64](*old))
	case stringLayout:
		moveElements[string](list, *old)
	case interfaceLayout:
		moveElements[error](list, *old)
	case sliceLayout:
		moveElements[[]byte](list, *old)
	case opaqueLayout:
		moveElements[tree.Value](list, *old)
	default:
		v := d.variables.take(n.variable)
		*v.list() = list
		reflect.Copy(v.value, from.value)
		from.value.Clear()
		*v.list() = sliceHeader{}
		d.variables.put(v)
	}
	return list
}

func elements[T any](list sliceHeader) []T { return *(*[]T)(unsafe.Pointer(&list)) }

func moveElements[T any](to, from sliceHeader) {
	copy(elements[T](to), elements[T](from))
	clear(elements[T](from))
}

func (h *sliceHeader) element(i int, size uintptr) unsafe.Pointer {
	return unsafe.Add(h.data, uintptr(i)*size)
}

// list reads an array into a slice.
func (d *Decoder) list(n *node, p unsafe.Pointer) {
	if d.isJSON {
		d.jsonList(n, p)
		return
	}
	start := d.in.Pos
	if d.nullAsEmpty() {
		*(*sliceHeader)(p) = d.allocate(n, 0)
		return
	}
	count := d.cbor.Array()
	d.cborElements(n, (*sliceHeader)(p), count)
	d.cbor.Leave()
	d.checkLength(n, count, (*sliceHeader)(p).len, start)
}

func (d *Decoder) cborElements(n *node, list *sliceHeader, count int) {
	elem, depth, kept := n.elem, d.in.Depth, 0
	*list = d.allocate(n, d.cbor.Reserve(count, elem.size))
	for range list.len {
		pos := d.in.Pos
		if d.value(elem, list.element(kept, elem.size)); !d.in.Failed {
			kept++
		} else if !d.skipElement(n, list.element(kept, elem.size), pos, depth) {
			break
		}
	}
	list.len, list.cap = kept, kept
}

func (d *Decoder) jsonList(n *node, p unsafe.Pointer) {
	var array json.Elements
	start := d.in.Pos
	switch {
	case d.nullAsEmpty() || !d.json.More(&array):
		*(*sliceHeader)(p) = sliceHeader{data: unsafe.Pointer(&noElements)}
	default:
		*(*sliceHeader)(p) = d.jsonElements(n, &array)
	}
	if n.limits != nil {
		d.checkLength(n, array.Len, (*sliceHeader)(p).len, start)
	}
}

// jsonElements reads the rest of an array, which has at least one more element. Their number is not known, so they wait in a buffer.
func (d *Decoder) jsonElements(n *node, array *json.Elements) (list sliceHeader) {
	r, elem, depth := &d.json, n.elem, d.in.Depth
	buffer := d.variables.take(n.buffer)
	waiting := buffer.list()
	for more := true; more; more = r.More(array) {
		if r.Memory -= int64(elem.size); r.Memory < 0 {
			r.Fail()
			break
		}
		if waiting.len == waiting.cap {
			buffer.value.Grow(max(waiting.len, 1))
		}
		pos, target := r.Pos, waiting.element(waiting.len, elem.size)
		switch waiting.len++; elem.op {
		case opString:
			*(*string)(target) = r.Text()
		case opInt:
			*(*int64)(target) = r.Int()
		case opFloat:
			*(*float64)(target) = r.Float()
		case opStruct:
			d.jsonObject(elem, target)
		case opList:
			d.jsonList(elem, target)
		default:
			d.value(elem, target)
		}
		if r.Failed {
			if d.diagnose(elem, pos); !d.skipElement(n, target, pos, depth) {
				break
			}
			waiting.len--
		}
	}
	if r.Failed {
		buffer.value.Clear()
	} else {
		list = d.move(n, buffer)
	}
	d.variables.putBuffer(buffer, elem.size)
	return list
}

// checkLength holds the array at start to n's limits: both the elements that came, and those that were kept.
func (d *Decoder) checkLength(n *node, came, kept, start int) {
	if n.limits == nil || d.in.Failed {
		return
	}
	if message := cmp.Or(n.limits.ofLength(came), n.limits.ofLength(kept)); message != "" {
		d.breaks(start, message)
	}
}

// tuple reads an array into a struct.
func (d *Decoder) tuple(n *node, p unsafe.Pointer) {
	var (
		o, start = n.object, d.in.Pos
		array    json.Elements
		count    int
		more     bool
	)
	if !d.isJSON {
		count = d.cbor.Array()
	}
	for i := 0; !d.in.Failed; i++ {
		if more = i < count; d.isJSON {
			more = d.json.More(&array)
		}
		if !more || i == len(o.fields) {
			break
		}
		if f := &o.fields[i]; f.optional {
			*flagAt(p, f.present) = true
		}
		d.value(o.fields[i].node, unsafe.Add(p, o.fields[i].offset))
	}
	switch {
	case !more || d.in.Failed:
	case o.rest == nil:
		d.reject(start, check.CountMessage("at most", int64(len(o.fields)), "element"))
	case d.isJSON:
		*(*sliceHeader)(unsafe.Add(p, o.rest.offset)) = d.jsonElements(o.rest.node, &array)
	default:
		d.cborElements(o.rest.node, (*sliceHeader)(unsafe.Add(p, o.rest.offset)), count-len(o.fields))
	}
	if count = max(count, array.Len); !d.isJSON {
		d.cbor.Leave()
	}
	if n.limits != nil && !d.in.Failed && n.limits.ofLength(count) != "" { // a missing element is never filled in
		d.reject(start, n.limits.ofLength(count))
	}
}
