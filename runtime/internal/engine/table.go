// Package engine encodes, decodes and checks every generated type, in JSON and in CBOR, by walking the type's [Table].
//
// A table is linked to its Go type by reflection when it is first used. From then on the engine reads and writes the
// fields of a value through typed pointers at the offsets that reflection gave. Every pointer that it follows leads
// into the heap, so the garbage collector and the race detector see all that it does.
//
// A small package also has inlined code, which is only a [Shortcut]. No verdict, value or byte depends on it.
package engine

import (
	"reflect"
	"sync/atomic"

	"github.com/protogen/protogen/runtime/internal/check"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// A Table describes one generated type, or a rule that several types share. Generated code writes it as a literal,
// which costs nothing at start-up and is not linked into a program that does not use it. docs/internals.md has the syntax of Text.
type Table struct {
	// Type is a nil pointer to the Go type. A rule has a Name instead.
	Type any
	Name string
	Text string
	// Uses holds the tables that Text names.
	Uses []Ref
	// Patterns, Formats and Marshalers are set where Text needs them.
	Patterns   []*check.Pattern
	Formats    func(name string) *check.Format
	Marshalers *Marshalers
	Profile    Profile
	Inline     Shortcut

	linked atomic.Pointer[node]
	rule   *check.Rule // guarded by linking
}

// A Ref leads to a table. Go refuses variables that refer to each other, so generated
// code closes each cycle with a type of its own, whose method returns the table.
type Ref interface{ Table() *Table }

// Table returns t.
func (t *Table) Table() *Table { return t }

// goType returns the type that t describes, or nil for a rule.
func (t *Table) goType() reflect.Type {
	if pointer := reflect.TypeOf(t.Type); pointer != nil && pointer.Kind() == reflect.Pointer {
		return pointer.Elem()
	}
	return nil
}

func (t *Table) name() string {
	if goType := t.goType(); goType != nil {
		return goType.Name()
	}
	return t.Name
}

// node returns the linked form of t.
func (t *Table) node() *node {
	if n := t.linked.Load(); n != nil {
		return n
	}
	return t.link()
}

// RuleTable returns the table of a T that is any value which rule accepts. T must be wire.Value.
func RuleTable[T any](rule *check.Rule, profile Profile) *Table {
	t := &Table{Type: (*T)(nil), Profile: profile}
	value := newNode(opOpaque, t.goType())
	checked := newNode(opChecked, t.goType())
	checked.elem, checked.rule = value, rule
	t.linked.Store(checked)
	return t
}

// A Shortcut is the inlined code for one type. Each method takes a pointer to a value of
// that type, and succeeds or gives up. Where it gives up, the engine decides.
type Shortcut interface {
	DecodeJSON(r *JSONReader, v any)
	DecodeCBOR(r *CBORReader, v any)
	AppendJSON(w *JSONWriter, b []byte, v any) []byte
	AppendCBOR(w *CBORWriter, b []byte, v any) []byte
}

// Marshalers carry a user's Go type through its own marshaling methods. Each target or source is a pointer to one.
type Marshalers struct {
	FromText  func(target any, text string) error
	FromValue func(target any, v tree.Value) error
	ToText    func(source any) (string, error)
	ToValue   func(source any) (tree.Value, error)
}
