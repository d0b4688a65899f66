package engine

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

const msgWriteOnly = "is writeOnly, so a response may not have it"

// count returns how many entries the struct or map at p has.
func (e *Encoder) count(o *object, p unsafe.Pointer) int {
	n := 0
	for i := range o.fields {
		n += One(e.writes(&o.fields[i], p))
	}
	return n + o.others(p)
}

// others returns how many entries the groups hold.
func (o *object) others(p unsafe.Pointer) (n int) {
	for i := range o.groups {
		if g := &o.groups[i]; g.node != nil {
			n += g.len(unsafe.Add(p, g.offset))
		}
	}
	return n
}

// len returns the length of the map at p.
func (g *group) len(p unsafe.Pointer) int {
	if g.node.op == opOpaque {
		return len(*(*map[string]tree.Value)(p))
	}
	return at(g.mapType, p).Len()
}

// writes reports whether f of the struct at p is written.
func (e *Encoder) writes(f *field, p unsafe.Pointer) bool {
	return f.isPresent(p) && (!f.writeOnly || e.Options.Direction != Response)
}

// jsonObject and cborObject are the same loop, on which encoding spends most of its time. They write the commonest fields in place.
func (e *Encoder) jsonObject(b []byte, n *node, p unsafe.Pointer) []byte {
	w, o, others := &e.json, n.object, 0
	if o.extra {
		others = len(*(*map[string]tree.Value)(unsafe.Add(p, o.groups[0].offset)))
	} else if o.groups != nil {
		others = o.others(p)
	}
	count := len(o.fields) + others
	if w.Depth <= 0 || uint(count) > uint(w.MaxItems) {
		count = e.count(o, p)
	}
	if !w.Enter(b, count) {
		return e.stop(b, e.out.Refusal(count))
	}
	start := len(b)
	b = append(b, '{')
	for steps, i := o.jsonSteps, 0; i < len(steps); i++ {
		s := &steps[i]
		if s.optional && !*flagAt(p, s.present) {
			if s.maybe && *flagAt(p, s.field.null) {
				b = w.Null(b, s.lead.Text)
			}
			continue
		}
		before, source := len(b), unsafe.Add(p, s.offset)
		switch s.op {
		case opString:
			b = w.Text(b, s.lead.Text, *(*string)(source))
		case opText, opEnum:
			if text := *(*string)(source); s.node.sure.has(int64(len(text))) || (s.op == opEnum && s.node.enum.texts.Find(text) >= 0) {
				b = w.Text(b, s.lead.Text, text)
			} else {
				b = e.value(json.Raw(b, s.lead.Text), s.node, source)
			}
		case opInt:
			b = w.IntAfter(b, &s.lead, *(*int64)(source))
		case opNumber:
			if s.node.sure.count > 0 && s.node.sure.has(*(*int64)(source)) {
				b = w.IntAfter(b, &s.lead, *(*int64)(source))
			} else {
				b = e.value(json.Raw(b, s.lead.Text), s.node, source)
			}
		case opFloat:
			b = w.Float(b, s.lead.Text, *(*float64)(source))
		case opBool:
			b = w.Bool(b, s.lead.Text, *(*bool)(source))
		case opStruct:
			b = e.jsonObject(s.lead.Append(b), s.node, source)
		case opList:
			b = e.jsonList(s.lead.Append(b), s.node, (*sliceHeader)(source))
		case opUnion:
			b = e.union(s.lead.Append(b), s.node, source)
		case opFixed:
			b = s.lead.Append(b)
		case opSpecial:
			b = e.specialField(b, start, s.field, p)
		default:
			b = e.value(s.lead.Append(b), s.node, source)
		}
		if w.End < 0 {
			return e.diagnose(b[:min(before+len(s.lead.Text), len(b))], s.node, source)
		}
	}
	if others > 0 {
		b = e.groups(b, o, p)
	}
	return w.Close(b, '}')
}

func (e *Encoder) cborObject(b []byte, n *node, p unsafe.Pointer) []byte {
	const oneByteHeads = 24
	w, o := &e.cbor, n.object
	others := o.others(p)
	count := len(o.fields) + others // a head of one byte is corrected afterwards
	if count >= oneByteHeads || w.Depth <= 0 || uint(count) > uint(w.MaxItems) {
		count = e.count(o, p)
	}
	start, written := len(b), others
	b, ok := w.Object(b, count)
	if !ok {
		return e.stop(b, e.out.Refusal(count))
	}
	for i := range o.fields {
		f := &o.fields[i]
		if f.optional && !*flagAt(p, f.present) && f.op != opSpecial {
			if f.maybe && *flagAt(p, f.null) {
				b, written = w.Null(append(b, f.cborKey...)), written+1
			}
			continue
		}
		if f.op == opSpecial {
			before := len(b)
			if b = e.specialField(b, start, f, p); w.End < 0 {
				return b
			}
			written += One(len(b) > before)
			continue
		}
		b, written = append(b, f.cborKey...), written+1
		before, source := len(b), unsafe.Add(p, f.offset)
		switch f.op {
		case opString:
			b = w.Text(b, *(*string)(source))
		case opInt:
			b = w.Int(b, *(*int64)(source))
		case opStruct:
			b = e.cborObject(b, f.node, source)
		case opFixed:
		default:
			b = e.value(b, f.node, source)
		}
		if w.End < 0 {
			return e.diagnose(b[:min(before, len(b))], f.node, source)
		}
	}
	if others > 0 {
		b = e.groups(b, o, p)
	}
	if w.Leave(); count < oneByteHeads {
		b[start] = cbor.MajorMap | byte(written)
	}
	return b
}

// specialField appends the key and the value of a field that needs more than its node, or nothing. Its object starts at start.
func (e *Encoder) specialField(b []byte, start int, f *field, p unsafe.Pointer) []byte {
	if !e.writes(f, p) {
		if f.required[e.Options.Direction] && !e.Options.Redact {
			e.stopAt(b, start-e.start, &syntax.Fault{Cause: syntax.Schema, Message: "missing key " + syntax.Quote(f.key)})
		}
		return b
	}
	if e.isJSON {
		b = json.Raw(b, f.jsonKey)
	} else {
		b = append(b, f.cborKey...)
	}
	switch source := unsafe.Add(p, f.offset); {
	case f.optional && !*flagAt(p, f.present):
		return e.writeNull(b)
	case f.secret && e.Options.Redact:
		return e.writeText(b, Redacted)
	case f.fallback != "" && *(*string)(source) == "":
		return e.value(b, f.node, unsafe.Pointer(&f.fallback))
	default:
		return e.value(b, f.node, source)
	}
}

// An entry is a key of a map, with its value or the index of that in a list.
type entry struct {
	key    string
	opaque tree.Value
	index  int
}

// groups appends the entries of the groups of the struct or map at p, each in the order of its keys.
func (e *Encoder) groups(b []byte, o *object, p unsafe.Pointer) []byte {
	if o.extra && e.isJSON && !e.Options.Redact { // the quick way, which does not say why it fails
		end, depth := e.out.End, e.out.Depth
		longer := e.extra(b, o, *(*map[string]tree.Value)(unsafe.Add(p, o.groups[0].offset)))
		if !e.failed() || end < 0 {
			return longer
		}
		b, e.out.End, e.out.Depth = longer[:len(b)], end, depth
	}
	for i := range o.groups {
		g, first := &o.groups[i], len(e.entries)
		if g.node == nil || e.failed() {
			continue
		}
		values := e.collect(g, unsafe.Add(p, g.offset))
		entries := e.entries[first:]
		sortEntries(entries)
		for j := 0; j < len(entries) && !e.failed(); j++ {
			source := unsafe.Pointer(&entries[j].opaque)
			if values != nil {
				source = values.list().element(entries[j].index, g.node.size)
			}
			b = e.entry(b, o, i, p, entries[j].key, source)
		}
		clear(e.entries[first:])
		if e.entries = e.entries[:first]; values != nil {
			values.value.Clear()
			e.variables.putBuffer(values, g.node.size)
		}
	}
	if len(e.entries) == 0 && cap(e.entries) > keptBuffer {
		e.entries = nil
	}
	return b
}

// collect pushes the entries of the map at p. Unless the values are opaque, it returns a buffer with copies of them.
func (e *Encoder) collect(g *group, p unsafe.Pointer) (values *variable) {
	if g.node.op == opOpaque {
		e.pushEntries(*(*map[string]tree.Value)(p))
		return nil
	}
	m, key := at(g.mapType, p), e.variables.take(stringKey)
	values = e.variables.take(g.values)
	values.value.Grow(m.Len())
	values.value.SetLen(m.Len())
	var each reflect.MapIter
	each.Reset(m)
	for i := 0; each.Next(); i++ {
		key.value.SetIterKey(&each)
		values.value.Index(i).SetIterValue(&each)
		e.entries = append(e.entries, entry{key: *(*string)(key.p), index: i})
	}
	*(*string)(key.p) = ""
	e.variables.put(key)
	return values
}

func (e *Encoder) pushEntries(m map[string]tree.Value) {
	for key, value := range m {
		e.entries = append(e.entries, entry{key: key, opaque: value})
	}
}

func sortEntries(entries []entry) {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
}

// fewEntries is the most entries that are sorted on the stack.
const fewEntries = 8

// precedes is a < b. Most keys differ in their first byte.
func precedes(a, b string) bool {
	if a != "" && b != "" && a[0] != b[0] {
		return a[0] < b[0]
	}
	return a < b
}

// entry appends a key of a group with the value at source. It refuses a key that decoding would put elsewhere.
func (e *Encoder) entry(b []byte, o *object, index int, p unsafe.Pointer, key string, source unsafe.Pointer) []byte {
	g, start := &o.groups[index], len(b)
	if e.isJSON {
		b = e.json.Key(b, key)
	} else {
		b = e.cbor.Text(b, key)
	}
	if e.failed() {
		return e.diagnoseText(b[:start], key)
	}
	secret := g.secret
	if i := o.index.Find(key); i >= 0 {
		if f := &o.fields[i]; !f.conditional || f.isPresent(p) {
			return e.reject(b, "is a declared key, and cannot be in "+g.goName)
		} else if f.writeOnly && e.Options.Direction == Response {
			return e.reject(b, msgWriteOnly)
		}
		secret = secret || o.fields[i].secret
	}
	if !o.extra {
		e.checkKey(b, start, o, index, key)
	}
	switch {
	case e.failed():
		return b
	case secret && e.Options.Redact:
		return e.writeText(b, Redacted)
	}
	return e.value(b, g.node, source)
}

// checkKey holds the key that b ends in, from start on, to the group with the given index.
func (e *Encoder) checkKey(b []byte, start int, o *object, index int, key string) {
	g := &o.groups[index]
	for _, earlier := range o.groups[:index+1] {
		if earlier.pattern == nil {
			continue
		}
		e.used = true
		switch matches := e.checker.Matches(earlier.pattern, key, 0); {
		case e.checker.Fatal != nil:
			e.stop(b, e.checker.Fatal)
		case matches && earlier.pattern != g.pattern:
			e.reject(b, "key matches a pattern that its map is not for")
		case !matches && earlier.pattern == g.pattern:
			e.reject(b, "key "+g.pattern.Mismatch())
		}
	}
	if g.names != nil && g.names.texts.Find(key) < 0 {
		e.unlisted(b, start, g.names)
	}
	if g.tolerated {
		e.forward(b, start, syntax.Fault{Message: msgUnknownKey})
	}
}
