package solve

import (
	"math/rand/v2"
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// intended narrows a shape without "type" to the kinds that its keywords are about, if it has such values.
func (s *Solver) intended(shape Shape) Term {
	var kinds impl.Kind
	for _, p := range shape.Parts {
		kinds |= p.ConstrainedKinds()
	}
	if t := s.And(shape.Term, s.Kind(kinds)); s.Find(t).Value != nil {
		return t
	}
	return shape.Term
}

// Example returns a small value of p.
func (s *Solver) Example(p *model.Schema) Answer {
	var a Answer
	for _, shape := range s.Shapes(p) {
		if a = a.or(s.Find(s.intended(shape))); a.Value != nil {
			return found(s.Arrange(a.Value, p))
		}
	}
	return a
}

// A Variant is an alternative of a union, and a whole message that holds it.
type Variant struct {
	Schema *model.Schema
	Answer
}

// Variants returns a small message for each variant of p that may have one. With
// nested, it goes on to the variants of each union inside that no message has shown yet.
func (s *Solver) Variants(p *model.Schema, nested bool) []Variant {
	type place struct {
		schemas []*model.Schema
		// whole returns the messages that have a value of t at this place.
		whole func(t Term) Term
	}
	var (
		variants []Variant
		shown    = map[string]bool{}
		visited  = map[Term]bool{}
	)
	show := func(v Variant) {
		if v.Value = s.Arrange(v.Value, p); !shown[v.Value.String()] {
			variants, shown[v.Value.String()] = append(variants, v), true
		}
	}
	queue := []place{{[]*model.Schema{p}, func(t Term) Term { return t }}}
	for i := 0; i < len(queue) && !s.Spent(); i++ {
		at := queue[i]
		shapes := s.Shapes(at.schemas...)
		for _, shape := range shapes {
			if visited[shape.Term] && i > 0 {
				continue
			}
			// A message shows its variant best if it is no other variant too.
			own := s.intended(shape)
			a := s.Find(at.whole(own))
			if a.Value != nil && i == 0 && shown[s.Arrange(a.Value, p).String()] {
				a = s.Find(own, s.among(a.Value).Not()).or(a)
			}
			if a.Empty() {
				continue
			}
			visited[shape.Term] = true
			variant := Variant{p, a}
			if shape.Variant != nil {
				variant.Schema = shape.Variant
			}
			switch {
			case i > 0 && len(shapes) == 1:
			case a.Value == nil:
				variants = append(variants, variant)
			default:
				show(variant)
			}
			// The cases of an if are variants too.
			for _, part := range shape.Parts {
				for _, c := range s.Conditions(part) {
					if v := s.Find(at.whole(s.And(own, c.If))).Value; v != nil {
						show(Variant{c.Then, found(v)})
					}
				}
			}
			if !nested || a.Value == nil {
				continue
			}
			for _, key := range append(shape.Keys(), s.OtherKeys(shape, Anything)...) {
				queue = append(queue, place{shape.Property(key), func(t Term) Term { return at.whole(s.And(shape.Term, s.AtKey(key, t))) }})
			}
			for index := range shape.Prefix() + 1 {
				if schemas := shape.Element(index); schemas != nil {
					queue = append(queue, place{schemas, func(t Term) Term { return at.whole(s.And(shape.Term, s.AtIndex(index, t))) }})
				}
			}
		}
	}
	return variants
}

// Random returns a random value of p.
func (s *Solver) Random(p *model.Schema, random *rand.Rand) Answer {
	s.trimMemo()
	d := drawing{Solver: s, random: random, room: 10 << random.IntN(5)}
	if v := d.draw([]*model.Schema{p}, 0); v != nil && v.size <= MaxSize {
		return found(s.Arrange(v, p))
	}
	return s.Example(p)
}

// A drawing makes one random message.
type drawing struct {
	*Solver
	random *rand.Rand
	// room is the number of values that may still be drawn.
	room int
}

// draw starts from the small value of a random variant and kind, and keeps each random
// change that leaves it valid. It may return nil.
func (d *drawing) draw(schemas []*model.Schema, depth int) *Value {
	const maxDepth = 8
	if d.room--; d.room < 0 || depth > maxDepth {
		return nil
	}
	shapes := d.Shapes(schemas...)
	if shapes == nil {
		return nil
	}
	shape := shapes[d.random.IntN(len(shapes))]
	t := shape.Term
	if d.random.IntN(4) > 0 {
		t = d.intended(shape)
	}
	for _, i := range d.random.Perm(len(kindOrder)) {
		kind := kindOrder[i]
		switch v := d.Find(t, d.Kind(kind)).Value; {
		case v == nil:
		case kind == impl.Object:
			return d.varyObject(shape, v, depth)
		case kind == impl.Array:
			return d.varyArray(shape, v, depth)
		default:
			d.steps, d.stepLimit = 0, MaxSteps/100
			return d.search(t, kind, d.random).or(found(v)).Value
		}
	}
	return nil
}

// try returns v with child i replaced or added, if that is still of the shape.
func (d *drawing) try(shape Shape, v *Value, keys []string, i int, child *Value) *Value {
	if child == nil || i > len(v.children) {
		return v
	}
	children := slices.Concat(v.children[:i], []*Value{child}, v.children[min(i+1, len(v.children)):])
	if changed := container(v.kind, keys, children); d.Holds(shape.Term, changed) {
		return changed
	}
	return v
}

func (d *drawing) varyObject(shape Shape, v *Value, depth int) *Value {
	keys := shape.Keys()
	if keys == nil || d.random.IntN(4) == 0 {
		keys = append(keys, d.OtherKeys(shape, Anything)...)
		keys = append(keys, string(plainCharacters[d.random.IntN(26)]))
	}
	for _, k := range d.random.Perm(len(keys)) {
		key := keys[k]
		if i := slices.Index(v.keys, key); i >= 0 {
			v = d.try(shape, v, v.keys, i, d.draw(shape.Property(key), depth+1))
		} else if d.random.IntN(2) == 0 {
			v = d.try(shape, v, append(slices.Clip(v.keys), key), len(v.keys), d.draw(shape.Property(key), depth+1))
		}
	}
	return v
}

func (d *drawing) varyArray(shape Shape, v *Value, depth int) *Value {
	for i := range len(v.children) + d.random.IntN(shape.Prefix()+4) {
		v = d.try(shape, v, nil, i, d.draw(shape.Element(i), depth+1))
	}
	return v
}
