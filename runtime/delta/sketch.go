package delta

import (
	"reflect"
	"slices"

	"github.com/protogen/protogen/runtime/impl/outline"
	"github.com/protogen/protogen/runtime/wire"
)

// A sketch is the CBOR of a Tree with stand-ins for some of its parts. See [Decoder].
type sketch struct {
	cbor   []byte
	spares []reflect.Value // the slices that grew last, with the room behind them
}

// A version is a part of a Tree and the Go value that it was decoded to.
type version struct {
	tree  Tree
	value reflect.Value
}

// A graft turns the Go value that was decoded from a part of a sketch into that of the real part.
// It reports false where the value is not what the sketch was drawn for. The nil graft has nothing to do.
type graft func(fresh reflect.Value) bool

func (g graft) apply(fresh reflect.Value) bool { return g == nil || g(fresh) }

// keptSketch is the largest buffer that is kept for the next sketch.
const keptSketch = 64 << 10

func (s *sketch) reset() {
	if s.cbor = s.cbor[:0]; cap(s.cbor) > keptSketch {
		s.cbor = nil
	}
}

// same reports, at little cost, that two Trees are equal. It may miss that they are.
func same(a, b Tree) bool { return a.big == b.big && a.raw == b.raw }

// draw appends the sketch of t, which stands where old did.
func (s *sketch) draw(node *outline.Node, old version, t Tree) graft {
	if node == nil || t.Size() <= smallContainer || t.Kind() != old.tree.Kind() || !old.value.IsValid() {
		return s.whole(t)
	}
	if !same(old.tree, t) {
		return s.drawParts(node, old, t)
	}
	if node.Kind == outline.Any {
		s.whole(Tree{})
	} else {
		s.drawParts(node, old, t)
	}
	return func(fresh reflect.Value) bool {
		fresh.Set(old.value)
		return true
	}
}

func (s *sketch) whole(t Tree) graft {
	s.cbor = t.appendCBOR(s.cbor)
	return nil
}

func (s *sketch) drawParts(node *outline.Node, old version, t Tree) graft {
	var inner graft
	old.value = unwrap(old.value)
	switch kind, goKind := t.Kind(), old.value.Kind(); {
	case node.Kind == outline.Text && kind == wire.KindString && goKind == reflect.String:
		inner = s.drawText(node, t)
	case node.Kind == outline.List && kind == wire.KindArray && goKind == reflect.Slice:
		inner = s.drawList(node, old, t)
	case node.Kind == outline.Map && kind == wire.KindObject && goKind == reflect.Map:
		inner = s.drawMap(node, old, t)
	case node.Kind == outline.Struct && kind == wire.KindObject && goKind == reflect.Struct:
		inner = s.drawStruct(node, old, t)
	case node.Kind == outline.Union && goKind == reflect.Interface && !old.value.IsNil():
		inner = s.drawVariant(node, old, t)
	default:
		return s.whole(t)
	}
	if inner == nil {
		return nil
	}
	return func(fresh reflect.Value) bool {
		fresh = unwrap(fresh)
		return fresh.IsValid() && inner(fresh)
	}
}

var wirePackage = reflect.TypeFor[wire.Value]().PkgPath()

// unwrap returns what is inside pointers and the wrappers for absent and null, which is nothing for a nil pointer.
func unwrap(v reflect.Value) reflect.Value {
	for {
		switch {
		case v.Kind() == reflect.Pointer:
			v = v.Elem()
		case v.Kind() == reflect.Struct && v.Type().PkgPath() == wirePackage:
			v = v.FieldByName("Value")
		default:
			return v
		}
	}
}

// drawText needs no earlier version: a Tree's text is valid, and the Go string can share its bytes.
func (s *sketch) drawText(node *outline.Node, t Tree) graft {
	const longestRune = 4
	text, _ := t.Text()
	if size := int64(len(text)); node.Max > 0 && size > node.Max || size/longestRune <= node.Min {
		return s.whole(t)
	}
	s.cbor = appendHead(s.cbor, headText, int(node.Min))
	for range node.Min {
		s.cbor = append(s.cbor, ' ')
	}
	return func(fresh reflect.Value) bool {
		fresh.SetString(text)
		return true
	}
}

func (s *sketch) drawStruct(node *outline.Node, old version, t Tree) graft {
	var grafts []graft
	s.cbor = appendHead(s.cbor, headObject, t.Len())
	t.open().fields.each(func(f field) bool {
		s.cbor = append(appendHead(s.cbor, headText, len(f.key)), f.key...)
		if g := s.drawField(node, old, f); g != nil {
			grafts = append(grafts, g)
		}
		return true
	})
	if grafts == nil {
		return nil
	}
	return func(fresh reflect.Value) bool {
		return !slices.ContainsFunc(grafts, func(g graft) bool { return !g(fresh) })
	}
}

func (s *sketch) drawField(node *outline.Node, old version, f field) graft {
	if f.value.Size() <= smallContainer {
		return s.whole(f.value)
	}
	i := slices.IndexFunc(node.Parts, func(part outline.Part) bool { return part.Key == f.key })
	before, had := old.tree.get(f.key)
	if i < 0 || !had {
		return s.whole(f.value)
	}
	name := node.Parts[i].Name
	inner := s.draw(node.Parts[i].Node, version{before, old.value.FieldByName(name)}, f.value)
	if inner == nil {
		return nil
	}
	return func(fresh reflect.Value) bool { return inner(fresh.FieldByName(name)) }
}

// drawVariant expects the variant to stay the same.
func (s *sketch) drawVariant(node *outline.Node, old version, t Tree) graft {
	variant := old.value.Elem()
	name := variant.Type().Name()
	if variant.Kind() == reflect.Pointer {
		name = variant.Type().Elem().Name()
	}
	i := slices.IndexFunc(node.Parts, func(part outline.Part) bool { return part.Name == name })
	if i < 0 || changesTag(node.Parts[i].Node, old.tree, t) {
		return s.whole(t)
	}
	start := len(s.cbor)
	inner := s.drawParts(node.Parts[i].Node, version{old.tree, variant}, t)
	if inner == nil { // then any variant may come of it, and an opaque one keeps the order of the keys
		s.cbor = s.cbor[:start]
		return s.whole(t)
	}
	return func(fresh reflect.Value) bool {
		if fresh.IsNil() || fresh.Elem().Type() != variant.Type() {
			return false
		}
		held := reflect.New(variant.Type()).Elem() // a variant that is no pointer cannot be changed in place
		held.Set(fresh.Elem())
		defer fresh.Set(held)
		return inner(held)
	}
}

// changesTag reports whether an object may have become another variant, for which all of the Tree
// would have to be decoded: it has other keys than before, or another text where a tag may be.
func changesTag(node *outline.Node, before, t Tree) bool {
	if t.Kind() != wire.KindObject || same(before, t) {
		return false
	}
	return before.Len() != t.Len() || !t.open().fields.each(func(f field) bool {
		old, had := before.get(f.key)
		return had && (same(old, f.value) || f.value.Kind() != wire.KindString ||
			slices.ContainsFunc(node.Parts, func(part outline.Part) bool { return part.Key == f.key }))
	})
}

// drawMap leaves out the entries that are as they were.
func (s *sketch) drawMap(node *outline.Node, old version, t Tree) graft {
	changed, gone := changedFields(old.tree.open().fields, t.open().fields)
	keyOf := func(key string) reflect.Value { return reflect.ValueOf(key).Convert(old.value.Type().Key()) }
	grafts := make([]graft, len(changed))
	s.cbor = appendHead(s.cbor, headObject, len(changed))
	for i, f := range changed {
		s.cbor = append(appendHead(s.cbor, headText, len(f.key)), f.key...)
		before, _ := old.tree.get(f.key)
		grafts[i] = s.draw(node.Item, version{before, old.value.MapIndex(keyOf(f.key))}, f.value)
	}
	return func(fresh reflect.Value) bool {
		next := reflect.MakeMapWithSize(fresh.Type(), t.Len())
		key, value := reflect.New(fresh.Type().Key()).Elem(), reflect.New(fresh.Type().Elem()).Elem()
		for entries := old.value.MapRange(); entries.Next(); {
			key.SetIterKey(entries)
			value.SetIterValue(entries)
			next.SetMapIndex(key, value)
		}
		for _, name := range gone {
			next.SetMapIndex(keyOf(name), reflect.Value{})
		}
		for i, f := range changed {
			if value.Set(fresh.MapIndex(keyOf(f.key))); !grafts[i].apply(value) {
				return false
			}
			next.SetMapIndex(keyOf(f.key), value)
		}
		fresh.Set(next)
		return true
	}
}

// drawList leaves out the items that are as they were, but for as many as the schema demands.
func (s *sketch) drawList(node *outline.Node, old version, t Tree) graft {
	if old.value.Len() != old.tree.Len() || node.Max > 0 && int64(t.Len()) > node.Max {
		return s.whole(t)
	}
	before, after := old.tree.open().elements, t.open().elements
	runs, drawn := align(before, after), 0
	for _, r := range runs {
		if !r.kept {
			drawn += r.count
		}
	}
	padding := int(max(0, min(node.Min, int64(t.Len()))-int64(drawn)))
	s.cbor = appendHead(s.cbor, headArray, drawn+padding)
	item := func(from, to int) graft {
		if from < 0 {
			return s.whole(*after.at(to))
		}
		return s.draw(node.Item, version{*before.at(from), old.value.Index(from)}, *after.at(to))
	}
	grafts := make([]graft, 0, drawn)
	for _, r := range runs {
		if !r.kept {
			grafts = append(grafts, item(r.from, r.to))
		}
	}
	for left, i := padding, 0; left > 0; i++ {
		for r, n := runs[i], 0; r.kept && n < r.count && left > 0; n, left = n+1, left-1 {
			item(r.from+n, r.to+n)
		}
	}
	return func(fresh reflect.Value) bool {
		if fresh.Len() != drawn+padding {
			return false
		}
		for i, g := range grafts {
			if !g.apply(fresh.Index(i)) {
				return false
			}
		}
		if drawn < t.Len() {
			fresh.Set(s.join(runs, old.value, fresh.Slice(0, drawn), t.Len()))
		}
		return true
	}
}

// join returns the slice of length items that runs make of the old items and the drawn ones.
func (s *sketch) join(runs []run, old, drawn reflect.Value, length int) reflect.Value {
	if first := runs[0]; first.kept && first.from+first.count == old.Len() && first.count+drawn.Len() == length {
		return s.extend(old.Slice(first.from, old.Len()), drawn)
	}
	next, taken := reflect.MakeSlice(old.Type(), length, length), 0
	for _, r := range runs {
		if r.kept {
			reflect.Copy(next.Slice(r.to, length), old.Slice(r.from, r.from+r.count))
		} else {
			next.Index(r.to).Set(drawn.Index(taken))
			taken++
		}
	}
	return next
}

// mostSpares is how many slices can grow in turn without being copied each time.
const mostSpares = 8

// extend appends to head, in the room behind it where that is known and unused. The result
// has no spare capacity, so that nobody else can write there.
func (s *sketch) extend(head, tail reflect.Value) reflect.Value {
	last := func(slice reflect.Value) uintptr { return slice.Index(slice.Len() - 1).UnsafeAddr() }
	head = head.Slice3(0, head.Len(), head.Len())
	i := slices.IndexFunc(s.spares, func(spare reflect.Value) bool {
		return spare.Type() == head.Type() && spare.Len() >= head.Len() && last(spare) == last(head)
	})
	if i >= 0 {
		spare := s.spares[i]
		head, s.spares = spare.Slice(spare.Len()-head.Len(), spare.Len()), slices.Delete(s.spares, i, i+1)
	} else if len(s.spares) == mostSpares {
		s.spares = slices.Delete(s.spares, 0, 1)
	}
	grown := reflect.AppendSlice(head, tail)
	s.spares = append(s.spares, grown)
	return grown.Slice3(0, grown.Len(), grown.Len())
}
