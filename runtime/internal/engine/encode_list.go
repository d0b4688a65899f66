package engine

import (
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/cbor"
)

// list appends a slice.
func (e *Encoder) list(b []byte, n *node, list *sliceHeader) []byte {
	if e.isJSON {
		return e.jsonList(b, n, list)
	}
	b, ok := e.openArray(b, n, list.len)
	if !ok {
		return b
	}
	return e.closeArray(e.elements(b, n.elem, list))
}

func (e *Encoder) jsonList(b []byte, n *node, list *sliceHeader) []byte {
	var ok bool
	w, elem := &e.json, n.elem
	switch {
	case n.limits == nil && list.len == 0:
		return append(b, "[],"...)
	case n.limits == nil && w.Enter(b, list.len):
		b = append(b, '[')
	default:
		if b, ok = e.openArray(b, n, list.len); !ok {
			return b
		}
	}
	for i := range list.len {
		before, source := len(b), list.element(i, elem.size)
		switch elem.op {
		case opString:
			b = w.Text(b, "", *(*string)(source))
		case opInt:
			b = w.Int(b, "", *(*int64)(source))
		case opFloat:
			b = w.Float(b, "", *(*float64)(source))
		case opStruct:
			b = e.jsonObject(b, elem, source)
		case opList:
			b = e.jsonList(b, elem, (*sliceHeader)(source))
		case opUnion:
			b = e.union(b, elem, source)
		default:
			b = e.value(b, elem, source)
		}
		if w.End < 0 {
			return e.diagnose(b[:min(before, len(b))], elem, source)
		}
	}
	return w.Close(b, ']')
}

func (e *Encoder) elements(b []byte, elem *node, list *sliceHeader) []byte {
	for i := 0; i < list.len && !e.failed(); i++ {
		b = e.value(b, elem, list.element(i, elem.size))
	}
	return b
}

// openArray begins an array of n with the given length. Where it reports true, closeArray must follow.
func (e *Encoder) openArray(b []byte, n *node, length int) (_ []byte, ok bool) {
	switch {
	case n.limits != nil && n.limits.ofLength(length) != "":
		return e.reject(b, n.limits.ofLength(length)), false
	case !e.out.Enter(b, length):
		return e.stop(b, e.out.Refusal(length)), false
	case e.isJSON:
		return append(b, '['), true
	}
	return cbor.AppendHead(b, cbor.MajorArray, uint64(length)), true
}

func (e *Encoder) closeArray(b []byte) []byte {
	if e.isJSON {
		return e.json.Close(b, ']')
	}
	e.out.Leave()
	return b
}

// tuple appends a struct as an array.
func (e *Encoder) tuple(b []byte, n *node, p unsafe.Pointer) []byte {
	o, rest, given := n.object, new(sliceHeader), 0
	if o.rest != nil {
		rest = (*sliceHeader)(unsafe.Add(p, o.rest.offset))
	}
	for given < len(o.fields) && o.fields[given].isPresent(p) {
		given++
	}
	for i := given; i < len(o.fields); i++ {
		if rest.len > 0 || o.fields[i].isPresent(p) {
			return e.reject(b, "has an element after the absent "+o.fields[given].goName)
		}
	}
	b, ok := e.openArray(b, n, given+rest.len)
	if !ok {
		return b
	}
	for i := 0; i < given && !e.failed(); i++ {
		b = e.value(b, o.fields[i].node, unsafe.Add(p, o.fields[i].offset))
	}
	if o.rest != nil {
		b = e.elements(b, o.rest.node.elem, rest)
	}
	return e.closeArray(b)
}
