package engine

import (
	"slices"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// union appends the variant that the interface at p holds.
func (e *Encoder) union(b []byte, n *node, p unsafe.Pointer) []byte {
	v, source := n.union.variantAt(p), (*interfaceWords)(p).data
	switch {
	case v == nil:
		return e.reject(b, "is nil, or no variant of "+n.goType.Name())
	case v.hold == holdAny:
		held := e.variables.take(v.node.variable)
		held.value.Set(at(n.goType, p).Elem())
		b = e.value(b, v.node, held.p)
		held.value.SetZero()
		e.variables.put(held)
		return b
	case source == nil:
		return e.reject(b, msgNilPointer)
	case v.node.op == opStruct && e.isJSON && v.tags == nil:
		return e.jsonObject(b, v.node, source)
	}
	start := len(b)
	if b = e.value(b, v.node, source); e.failed() || e.Options.Redact {
		return b
	}
	if v.node.op == opUnknown { // a program can make one of anything, so it is held to what a decoder tolerates
		if _, f := e.readBack(n, b[start:]); f != nil {
			f.Path = nil
			return e.stopAt(b, start-e.start+f.Offset, f)
		}
	}
	for _, tag := range v.tags {
		b = e.fillTag(b, start, n, v, tag, source)
	}
	return b
}

// readBack decodes a value that was just written as the union n, and returns the method table of its variant.
func (e *Encoder) readBack(n *node, written []byte) (methods unsafe.Pointer, f *syntax.Fault) {
	d := newDecoder(n, &e.Options)
	defer d.Release()
	if d.Options.Report = nil; e.forwardedEnd > 0 {
		d.Options.Tolerance = max(d.Options.Tolerance, Tolerant)
	}
	if e.isJSON {
		f = d.JSON(mem.Borrow(written[:len(written)-1]))
	} else {
		f = d.CBOR(mem.Borrow(written))
	}
	return (*interfaceWords)(d.root.variable.p).methods, f
}

// fillTag adds a tag that the variant at source leaves out to the object that b
// ends in, which began at start, unless that is read as the same variant without.
func (e *Encoder) fillTag(b []byte, start int, n *node, v *heldVariant, tag absentTag, source unsafe.Pointer) []byte {
	o := v.node.unwrapped().object
	if o == nil || o.index.Find(tag.key) < 0 || o.fields[o.index.Find(tag.key)].isPresent(source) || e.out.Failed(b) {
		return b
	}
	methods, untagged := e.readBack(n, b[start:])
	if methods == v.methods {
		return b
	}
	tagged := withTag(b[start:], e.isJSON, o, tag)
	if _, f := e.readBack(n, tagged); f != nil && untagged == nil {
		return b // the variant's other rules, or a limit, forbid the tag here
	}
	b = append(b[:start], tagged...)
	e.doc(b)
	e.checker.Reopen(mem.Borrow(b[e.start:]))
	return b
}

// withTag returns a copy of a written object of o, with the tag in its place among the keys.
func withTag(written []byte, isJSON bool, o *object, tag absentTag) []byte {
	var doc tree.Doc
	doc.Open(mem.Borrow(written), isJSON)
	index, at := o.index.Find(tag.key), -1
	for c := doc.Children(0); at < 0 && doc.Next(&c); {
		if i := o.index.Find(c.Key); i < 0 || i > index {
			at = c.KeyAt
		}
	}
	if !isJSON {
		_, count, first := cbor.Head(doc.Src, 0)
		if at < 0 {
			at = len(written)
		}
		entry := append(cbor.AppendText(nil, tag.key), tag.value.cbor...)
		return slices.Concat(cbor.AppendHead(nil, cbor.MajorMap, count+1), written[first:at], entry, written[at:])
	}
	entry := json.KeyText(tag.key) + tag.value.json
	if at >= 0 {
		entry += ","
	} else if at = len(written) - len("},"); at > len("{") {
		entry = "," + entry
	}
	return slices.Concat(written[:at], []byte(entry), written[at:])
}
