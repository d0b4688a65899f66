package engine

import (
	"cmp"
	"math/bits"
	"reflect"
	"strings"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// decide reads the next value into the interface at p, as the variant that the decision leads to.
func (d *Decoder) decide(step *decision, p unsafe.Pointer) {
	for step != nil {
		switch step.by {
		case byName:
			d.variant(step.variant.held(), p)
			return
		case byTrial:
			d.try(step, p)
			return
		case byKey:
			d.byKey(step, p)
			return
		case byKind:
			step = d.byKind(step)
		default:
			step = d.byTag(step, p)
		}
	}
}

func (d *Decoder) variant(v *heldVariant, p unsafe.Pointer) {
	n, start := v.node, d.in.Pos
	if v.hold == holdUnion {
		d.value(n, p)
		return
	}
	if d.in.Spend(int64(n.size) * int64(One(v.hold == holdPointer))); d.in.Failed {
		return
	}
	value := reflect.New(n.goType)
	switch data := value.UnsafePointer(); {
	case n.op != opStruct:
		d.value(n, data)
	case d.isJSON:
		d.jsonObject(n, data)
	default:
		d.cborObject(n, data)
	}
	switch {
	case d.in.Failed:
		d.diagnose(n, start)
	case v.hold == holdAny:
		at(v.union, p).Set(value.Elem())
	default:
		*(*interfaceWords)(p) = interfaceWords{v.methods, value.UnsafePointer()}
	}
}

// byKind returns the next step, or fails.
func (d *Decoder) byKind(step *decision) *decision {
	var kind syntax.Kind
	if d.isJSON {
		kind = d.json.Kind()
	} else {
		kind = d.cbor.Kind()
	}
	if kind&step.kinds == 0 {
		d.expect(step.kinds, d.in.Pos)
		return nil
	}
	return step.cases[bits.TrailingZeros8(uint8(kind))]
}

// tag looks ahead at the tag that step goes by.
func (d *Decoder) tag(step *decision) string {
	switch {
	case step.by == byTag && d.isJSON:
		return d.json.Tag(step.key)
	case step.by == byTag:
		return d.cbor.Tag(step.key)
	case step.by == byValue && d.isJSON:
		return d.json.Scalar()
	case step.by == byValue:
		return d.cbor.Scalar()
	case d.isJSON:
		return d.json.FirstKey()
	}
	return d.cbor.FirstKey()
}

// byTag returns the next step, or nil where it has failed or has read an unknown variant into p.
func (d *Decoder) byTag(step *decision, p unsafe.Pointer) *decision {
	tag := d.tag(step)
	switch i := step.tags.Find(tag); {
	case i >= 0:
		return step.cases[i]
	case tag == syntax.TagAbsent && step.absent != nil:
		return step.absent
	case step.otherwise != nil:
		return step.otherwise
	}
	doc, start := d.doc(), d.in.Pos
	f := failure{cause: syntax.Schema, reason: unlistedValue, offset: start, listed: step.listed}
	switch {
	case step.by != byValue && !d.expect(syntax.Object, start):
		return nil
	case step.by == byTag && tag == syntax.TagAbsent:
		d.stop(failure{cause: syntax.Schema, reason: missingKey, offset: start, text: step.key})
		return nil
	case step.by == byTag:
		f.offset = doc.Find(start, step.key)
	case step.by == byFirstKey:
		f.reason = unlistedKey
	}
	tagAt := f.offset
	if c := doc.Children(start); step.by == byFirstKey && doc.Len(start) == 1 && doc.Next(&c) {
		tagAt = c.KeyAt
	}
	if step.variant == nil || doc.Kind(tagAt)&step.unknownKinds == 0 || d.level == Strict {
		d.stop(f)
	} else {
		d.note(UnknownVariant, tagAt, f)
		d.unknownVariant(step.variant.held(), p, strings.TrimPrefix(tag, syntax.TagNumber))
	}
	return nil
}

const msgUnknownVariant = "is an unknown variant"

func (d *Decoder) unknownVariant(v *heldVariant, p unsafe.Pointer, tag string) {
	if v.node.op != opUnknown || v.hold != holdPointer {
		d.stop(failure{cause: syntax.Malformed, offset: d.in.Pos, text: cmp.Or(v.node.problem, msgUnknownVariant)})
		return
	}
	d.in.Spend(int64(v.node.size))
	unknown := &unknownVariant{d.in.Arena.Clone(tag), d.readOpaque()}
	*(*interfaceWords)(p) = interfaceWords{v.methods, unsafe.Pointer(unknown)}
}

func (d *Decoder) byKey(step *decision, p unsafe.Pointer) {
	start, next := d.in.Pos, step.absent
	if (d.isJSON && d.json.Has(step.key)) || (!d.isJSON && d.cbor.Has(step.key)) {
		next = step.otherwise
	}
	if d.decide(next, p); step.ranks != nil && d.failure.cause == syntax.Schema {
		keys := step.ranks.keysAt(d.doc(), start)
		d.blame(start, &keys)
	}
}
