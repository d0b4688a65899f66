package engine

import (
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// object reads a struct or a map.
func (d *Decoder) object(n *node, p unsafe.Pointer) {
	if n.op == opMap && d.nullAsEmpty() {
		d.emptyMap(n, p)
		return
	}
	if d.isJSON {
		d.jsonObject(n, p)
	} else {
		d.cborObject(n, p)
	}
	if n.op == opMap && !d.in.Failed && n.object.others(p) == 0 {
		d.emptyMap(n, p)
	}
}

func (d *Decoder) emptyMap(n *node, p unsafe.Pointer) {
	if n.object.extra {
		*(*map[string]tree.Value)(p) = map[string]tree.Value{}
	} else {
		at(n.goType, p).Set(reflect.MakeMap(n.goType))
	}
}

// jsonObject and cborObject are the same loop, on which decoding spends most of its time. They read the commonest fields in place.
func (d *Decoder) jsonObject(n *node, p unsafe.Pointer) {
	r, o := &d.json, n.object
	start, depth := r.Pos, r.Depth-1
	var fields json.Fields
	for r.Field(&fields, &o.jsonKeys) {
		if fields.Index < 0 {
			d.otherKey(o, p, r.OtherKey(&fields), fields.KeyAt)
			continue
		}
		f := &o.fields[fields.Index]
		pos, target := r.Pos, unsafe.Add(p, f.offset)
		if f.optional {
			if f.maybe && f.op != opSpecial && r.Null() {
				*flagAt(p, f.null) = true
				continue
			}
			*flagAt(p, f.present) = true
		}
		switch f.op {
		case opString:
			*(*string)(target) = r.Text()
		case opInt:
			*(*int64)(target) = r.Int()
		case opFloat:
			*(*float64)(target) = r.Float()
		case opBool:
			*(*bool)(target) = r.Bool()
		case opText, opEnum:
			d.checkedText(f.node, (*string)(target))
		case opStruct:
			d.jsonObject(f.node, target)
		case opList:
			d.jsonList(f.node, target)
		case opUnion:
			d.decide(f.node.union.decision, target)
		case opSpecial, opFixed:
			d.specialField(o, fields.Index, p)
		default:
			d.value(f.node, target)
		}
		if r.Failed && !d.recoverField(f, p, pos, depth) {
			return
		}
	}
	if wanted := o.wanted[d.Options.Direction]; fields.Seen&wanted != wanted && !r.Failed {
		d.absentFields(o, 0, wanted&^fields.Seen, p, start)
	}
}

func (d *Decoder) cborObject(n *node, p unsafe.Pointer) {
	r, o := &d.cbor, n.object
	start, depth := r.Pos, r.Depth-1
	var fields cbor.Fields
	for r.Field(&fields, &o.cborKeys) {
		if fields.Index < 0 {
			if d.otherKey(o, p, r.OtherKey(&fields), fields.KeyAt); r.Failed {
				return
			}
			continue
		}
		f := &o.fields[fields.Index]
		pos, target := r.Pos, unsafe.Add(p, f.offset)
		if f.optional {
			if f.maybe && f.op != opSpecial && r.Null() {
				*flagAt(p, f.null) = true
				continue
			}
			*flagAt(p, f.present) = true
		}
		switch f.op {
		case opString:
			*(*string)(target) = r.Text()
		case opInt:
			*(*int64)(target) = r.Int()
		case opFloat:
			*(*float64)(target) = r.Float()
		case opBool:
			*(*bool)(target) = r.Bool()
		case opStruct:
			d.cborObject(f.node, target)
		case opUnion:
			d.decide(f.node.union.decision, target)
		case opSpecial, opFixed:
			d.specialField(o, fields.Index, p)
		default:
			d.value(f.node, target)
		}
		if r.Failed && !d.recoverField(f, p, pos, depth) {
			return
		}
	}
	if wanted := o.wanted[d.Options.Direction]; fields.Seen&wanted != wanted && !r.Failed {
		d.absentFields(o, 0, wanted&^fields.Seen, p, start)
	}
}

// specialField reads the value of a field that needs more than its node. Its flag for being present is set already.
func (d *Decoder) specialField(o *object, i int, p unsafe.Pointer) {
	f, start := &o.fields[i], d.in.Pos
	if i >= syntax.MaskedKeys {
		word, bit := &d.seen[len(d.seen)-i/syntax.MaskedKeys], uint64(1)<<(i%syntax.MaskedKeys)
		if *word&bit != 0 {
			d.in.Fail()
			return
		}
		*word |= bit
	}
	if f.writeOnly && d.Options.Direction == Response {
		d.tolerate(Tolerant, UnknownKey, failure{cause: syntax.Schema, offset: start, text: msgWriteOnly})
	}
	switch {
	case d.in.Failed:
	case f.forbidden:
		d.reject(start, msgForbiddenKey)
	case f.maybe && d.readNull():
		*flagAt(p, f.present), *flagAt(p, f.null) = false, true
	case f.conditional:
		d.conditionalField(o, f, p)
	default:
		d.value(f.node, unsafe.Add(p, f.offset))
	}
}

// clear makes f of the struct at p zero.
func (f *field) clear(p unsafe.Pointer) {
	if !f.fixed {
		at(f.goType, unsafe.Add(p, f.offset)).SetZero()
	}
}

// absentFields deals with the fields that the object at start lacks. absent has a bit for each, from the field first on.
func (d *Decoder) absentFields(o *object, first int, absent uint64, p unsafe.Pointer, start int) {
	for ; absent != 0 && !d.in.Failed; absent &= absent - 1 {
		f := &o.fields[first+bits.TrailingZeros64(absent)]
		if f.fallback != "" && !f.required[d.Options.Direction] {
			*(*string)(unsafe.Add(p, f.offset)) = f.fallback
		} else {
			d.missing(f, p, start)
		}
	}
}

// otherKey reads the value of a key that is no field into the first group that takes it.
func (d *Decoder) otherKey(o *object, p unsafe.Pointer, key string, keyAt int) {
	if d.undeclared += len(key) + 1; o.extra {
		d.putOpaque((*map[string]tree.Value)(unsafe.Add(p, o.groups[0].offset)), key)
		return
	}
	for i := range o.groups {
		g := &o.groups[i]
		if g.pattern != nil {
			if d.used = true; !d.checker.Matches(g.pattern, key, keyAt) {
				d.stopIfFatal()
				continue
			}
		}
		if g.names != nil && g.names.texts.Find(key) < 0 {
			d.unlisted(g.names, keyAt)
		}
		if g.tolerated {
			d.tolerate(Tolerant, UnknownKey, failure{cause: syntax.Schema, offset: keyAt, text: msgUnknownKey})
		}
		if g.node == nil {
			d.reject(keyAt, msgForbiddenKey)
		} else if !d.in.Failed {
			d.entry(g, unsafe.Add(p, g.offset), key)
		}
		return
	}
	if !d.in.Failed {
		d.reject(keyAt, msgUnknownKey)
	}
}

// spendOnEntry counts an entry towards the memory limit. A Go map has room for at least eight, and may be less than half full.
func spendOnEntry(in *syntax.Input, size uintptr, isFirst bool) {
	in.Spend(int64(unsafe.Sizeof("")+size) * int64(2+8*One(isFirst)))
}

// put stores an entry, making the map where it is nil, and fails on a repeated key.
func put[M ~map[string]T, T any](in *syntax.Input, m *M, key string, v T) {
	if spendOnEntry(in, unsafe.Sizeof(v), *m == nil); *m == nil {
		*m = M{}
	}
	n := len(*m)
	if (*m)[key] = v; len(*m) == n {
		in.Fail()
	}
}

func (d *Decoder) putOpaque(m *map[string]tree.Value, key string) { put(d.in, m, key, d.readOpaque()) }

// entry reads a value into the map of g at p.
func (d *Decoder) entry(g *group, p unsafe.Pointer, key string) {
	if g.node.op == opOpaque {
		d.putOpaque((*map[string]tree.Value)(p), key)
		return
	}
	value := d.variables.take(g.node.variable)
	if d.value(g.node, value.p); g.node.goType.Kind() == reflect.String {
		put(d.in, (*map[string]string)(p), key, *(*string)(value.p))
	} else if !d.in.Failed {
		m, name := at(g.mapType, p), d.variables.take(stringKey)
		if spendOnEntry(d.in, g.node.size, m.IsNil()); m.IsNil() {
			m.Set(reflect.MakeMap(g.mapType))
		}
		n := m.Len()
		*(*string)(name.p) = key
		if m.SetMapIndex(name.value, value.value); m.Len() == n {
			d.in.Fail()
		}
		*(*string)(name.p) = ""
		d.variables.put(name)
	}
	value.value.SetZero()
	d.variables.put(value)
}

var stringKey = variableKey{goType: reflect.TypeFor[string]()}

// A spill is a conditional field whose Go type has changed its value.
type spill struct {
	field *field
	pos   int
}

// rareStruct reads a struct that has conditional fields, or more keys than one mask has bits.
func (d *Decoder) rareStruct(n *node, p unsafe.Pointer) {
	o, start, seen, spills := n.object, d.in.Pos, len(d.seen), len(d.spills)
	words := (len(o.fields) - 1) / syntax.MaskedKeys
	d.seen = append(d.seen, make([]uint64, words)...)
	d.object(n, p)
	for word := 1; word <= words && !d.in.Failed; word++ {
		var wanted uint64
		for bit, f := range o.fields[word*syntax.MaskedKeys : min((word+1)*syntax.MaskedKeys, len(o.fields))] {
			wanted |= uint64(One(f.required[d.Options.Direction] || f.fallback != "")) << bit
		}
		d.absentFields(o, word*syntax.MaskedKeys, wanted&^d.seen[len(d.seen)-word], p, start)
	}
	for _, s := range d.spills[spills:] {
		if d.doc(); !d.in.Failed && !d.checker.Accepts(s.field.condition, start) {
			end := d.in.Pos
			d.in.Pos = s.pos
			d.spill(o, s.field, p)
			d.in.Pos = max(end, d.in.Pos)
		}
	}
	d.seen, d.spills = d.seen[:seen], d.spills[:spills]
}

// conditionalField reads a key that has a type only under some condition. Any other value goes to the first group.
func (d *Decoder) conditionalField(o *object, f *field, p unsafe.Pointer) {
	mark, level := d.mark(), d.level
	d.level = Strict
	d.value(f.node, unsafe.Add(p, f.offset))
	switch d.level = level; {
	case !d.in.Failed && d.in.Rounded >= mark.pos && f.condition != nil:
		d.spills = append(d.spills, spill{f, mark.pos})
	case d.failure.cause == syntax.Schema && d.rewind(&mark):
		d.spill(o, f, p)
	}
}

func (d *Decoder) spill(o *object, f *field, p unsafe.Pointer) {
	f.clear(p)
	d.putOpaque((*map[string]tree.Value)(unsafe.Add(p, o.groups[0].offset)), f.key)
}
