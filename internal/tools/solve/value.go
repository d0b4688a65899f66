package solve

import (
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/impl/formats"
	"github.com/protogen/protogen/runtime/wire"
)

// A scalar is the identity of a value that has no children.
type scalar struct {
	kind impl.Kind
	// text is a string's content, or the JSON of another scalar.
	text string
}

// A Value is an immutable JSON value. Values share children.
type Value struct {
	scalar
	number   *big.Rat
	keys     []string
	children []*Value
	// size is about the length of the JSON.
	size int
}

func literal(kind impl.Kind, text string) *Value {
	return &Value{scalar: scalar{kind, text}, size: len(text) + 2}
}

func stringValue(text string) *Value { return literal(impl.String, text) }

func container(kind impl.Kind, keys []string, children []*Value) *Value {
	v := &Value{scalar: scalar{kind: kind}, keys: keys, children: children, size: 4}
	for i, child := range children {
		if v.size = min(v.size+child.size, MaxSize+1); kind == impl.Object {
			v.size += len(keys[i]) + 4
		}
	}
	return v
}

// Parse reads the JSON of a Value as a decoder would.
func Parse(text []byte) (wire.Value, error) {
	return model.ParseValue(text, wire.MaxDepth(512), wire.RoundNumbers(true))
}

// ValueOf converts a value.
func ValueOf(w wire.Value) *Value {
	var (
		keys     []string
		children []*Value
	)
	switch w.Kind() {
	case wire.KindNull:
		return literal(impl.Null, "null")
	case wire.KindBool:
		return literal(impl.Boolean, w.String())
	case wire.KindNumber:
		return numberValue(w.String())
	case wire.KindString:
		text, _ := w.Text()
		return stringValue(text)
	case wire.KindArray:
		for child := range w.Elements() {
			children = append(children, ValueOf(child))
		}
		return container(impl.Array, nil, children)
	}
	for key, child := range w.Entries() {
		keys, children = append(keys, key), append(children, ValueOf(child))
	}
	return container(impl.Object, keys, children)
}

func numberValue(text string) *Value {
	v := literal(impl.Fraction, text)
	if v.number, _ = new(big.Rat).SetString(text); v.number.IsInt() {
		v.kind = impl.Integer
	}
	if v.number.Sign() == 0 {
		v.text = "0"
	}
	return v
}

// Kind returns v's one kind, which for a number is Integer or Fraction.
func (v *Value) Kind() impl.Kind { return v.kind }

// Text returns the content of a string.
func (v *Value) Text() string { return v.text }

// String returns v as compact JSON.
func (v *Value) String() string { return string(v.appendJSON(nil)) }

func (v *Value) appendJSON(dst []byte) []byte {
	brackets := "{}"
	switch v.kind {
	case impl.String:
		return doc.AppendQuote(dst, v.text)
	case impl.Array:
		brackets = "[]"
	case impl.Object:
	default:
		return append(dst, v.text...)
	}
	dst = append(dst, brackets[0])
	for i, child := range v.children {
		if i > 0 {
			dst = append(dst, ',')
		}
		if v.kind == impl.Object {
			dst = append(doc.AppendQuote(dst, v.keys[i]), ':')
		}
		dst = child.appendJSON(dst)
	}
	return append(dst, brackets[1])
}

func (v *Value) get(key string) *Value {
	if i := slices.Index(v.keys, key); i >= 0 {
		return v.children[i]
	}
	return nil
}

func (v *Value) length() int64 {
	if v.kind == impl.String {
		return int64(utf8.RuneCountInString(v.text))
	}
	return int64(len(v.children))
}

func (v *Value) equal(w *Value) bool {
	if v.scalar != w.scalar || len(v.children) != len(w.children) {
		return false
	}
	for i, child := range v.children {
		other := w.children[i]
		if v.kind == impl.Object {
			other = w.get(v.keys[i])
		}
		if other == nil || (child != other && !child.equal(other)) {
			return false
		}
	}
	return true
}

type membership struct {
	node  *node
	value *Value
}

// Holds reports whether v is in t.
func (s *Solver) Holds(t Term, v *Value) bool {
	// costly is the number of steps from which an outcome is remembered.
	const costly = 64
	s.steps++
	n := s.node(t)
	if n.may[0]&n.may[1]&v.kind == 0 {
		return s.Kinds(t)&v.kind != 0
	}
	if n.op > opRef {
		return s.evaluate(n, v) != t.negated()
	}
	holds, ok := s.held[membership{n, v}]
	if !ok {
		before := s.steps
		if holds = s.evaluate(n, v); s.steps-before > costly {
			s.held[membership{n, v}] = holds
		}
	}
	return holds != t.negated()
}

func (s *Solver) holdAll(terms []Term, v *Value) bool {
	return !slices.ContainsFunc(terms, func(t Term) bool { return !s.Holds(t, v) })
}

// evaluate judges a value of a kind that n is about.
func (s *Solver) evaluate(n *node, v *Value) bool {
	switch n.op {
	case opAnd, opRef:
		if len(n.kids) >= largeUnion {
			return s.matchesNone(n, v)
		}
		return s.holdAll(n.kids, v)
	case opAtMostOne:
		holds := func(t Term) bool { return s.Holds(t, v) }
		first := slices.IndexFunc(n.kids, holds)
		return first < 0 || !slices.ContainsFunc(n.kids[first+1:], holds)
	case opEnum:
		return n.has[v.scalar]
	case opSize:
		return v.length() >= n.n
	case opAtLeast:
		return v.number.Cmp(n.number) >= 0
	case opAbove:
		return v.number.Cmp(n.number) > 0
	case opMultiple:
		return divides(n.number, v.number)
	case opPattern:
		s.steps += 4 + len(v.text)/4
		return n.pattern.MatchString(v.text)
	case opFormat:
		return formats.Named(n.text).Valid(v.text)
	case opItem:
		return n.n >= v.length() || s.Holds(n.kids[0], v.children[n.n])
	case opCount:
		missing := n.n
		for _, child := range v.children[min(n.from, v.length()):] {
			if missing > 0 && s.Holds(n.kids[0], child) {
				missing--
			}
		}
		return missing == 0
	case opUnique:
		for i, child := range v.children {
			if s.steps += i / 4; slices.ContainsFunc(v.children[:i], child.equal) {
				return false
			}
		}
	case opHas:
		return v.get(n.text) != nil
	case opProperty:
		child := v.get(n.text)
		return child == nil || s.Holds(n.kids[0], child)
	case opEvery:
		for i, key := range v.keys {
			if s.Holds(n.kids[0], stringValue(key)) && !s.Holds(n.kids[1], v.children[i]) {
				return false
			}
		}
	}
	return true
}
