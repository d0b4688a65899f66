package engine

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// linking lets one goroutine link at a time. A node is published only once all that it leads to is complete.
var linking sync.Mutex

// A linker joins tables to their Go types. It checks each step, so a table that
// does not fit its type gives an error and never a write to the wrong place.
type linker struct {
	table *Table // whose text is being read
	begun map[*Table]*node
	rules []*Table
	err   error
}

// link links t and the tables that it leads to, but for the variants of unions, which wait until a message has them.
func (t *Table) link() *node {
	return withLinker(t, func(l *linker) *node { return l.named(t) })
}

func withLinker(t *Table, link func(*linker) *node) *node {
	linking.Lock()
	defer linking.Unlock()
	l := &linker{table: t, begun: map[*Table]*node{}}
	n := link(l)
	if l.err != nil {
		for _, each := range l.rules {
			each.rule = nil
		}
		broken := newNode(opBroken, cmp.Or(t.goType(), reflect.TypeFor[struct{}]()))
		broken.problem = "generated code is damaged, so run go generate: " + l.err.Error()
		return broken
	}
	for each, linked := range l.begun {
		each.linked.Store(linked)
	}
	return n
}

// failf records the first problem, and returns a node to go on with.
func (l *linker) failf(format string, args ...any) *node {
	if l.err == nil {
		l.err = fmt.Errorf("in the table of %s, %s", l.table.name(), fmt.Sprintf(format, args...))
	}
	return newNode(opBroken, reflect.TypeFor[struct{}]())
}

// within runs read on the text of t.
func (l *linker) within(t *Table, read func(text *line)) {
	outer := l.table
	l.table = t
	if text, err := parse(t.Text); err != nil {
		l.failf("%v", err)
	} else if read(&text); len(text) > 0 {
		l.failf("%q is not expected", text[0].raw)
	}
	l.table = outer
}

// named returns the node of a table, which is not complete yet where the table leads back to itself.
func (l *linker) named(t *Table) *node {
	if n := cmp.Or(t.linked.Load(), l.begun[t]); n != nil {
		return n
	}
	if t.goType() == nil {
		return l.failf("%s is no type", t.name())
	}
	n := newNode(opPointer, t.goType()) // until it is complete, any op will do that no field does in place
	l.begun[t] = n
	l.within(t, func(text *line) {
		inner := l.typeOf(text, t.goType())
		if core := inner.unwrapped(); core.op == opPointer && core.elem == nil {
			l.failf("the type is only another name for itself")
		}
		*n = *inner
	})
	return n
}

// used finds a table that the present one names.
func (l *linker) used(name string) *Table {
	for _, ref := range l.table.Uses {
		if t := ref.Table(); t.name() == name {
			return t
		}
	}
	if l.table.name() != name {
		l.failf("%q is not among its Uses", name)
	}
	return l.table
}

// imported links a type of another package, whose table is for the type or for a nullable of it.
func (l *linker) imported(goType reflect.Type) *node {
	for _, ref := range l.table.Uses {
		switch t := ref.Table(); {
		case t.goType() == goType:
			return l.named(t)
		case t.goType() != nil && isHolder(t.goType(), "Nullable") && t.goType().Field(0).Type == goType && l.named(t).op == opNullable:
			return l.named(t).elem
		}
	}
	return l.failf("no table is for %s", goType)
}

// isHolder reports whether t is the type of package wire with the given name, such as Optional[string].
func isHolder(t reflect.Type, name string) bool {
	return t.Kind() == reflect.Struct && strings.HasPrefix(t.Name(), name+"[") && strings.HasSuffix(t.PkgPath(), "/runtime/wire")
}

var opaqueType = reflect.TypeFor[tree.Value]()

// typeOf takes a type from text, and links it to goType.
func (l *linker) typeOf(text *line, goType reflect.Type) *node {
	first := text.take()
	if l.err != nil || first.kind != word {
		return l.failf("a type is expected for %s", goType)
	}
	n, kind := newNode(0, goType), goType.Kind()
	var fits bool
	switch first.text {
	case "any":
		n.op, fits = opOpaque, kind == reflect.Struct && goType.ConvertibleTo(opaqueType)
	case "bool", "int", "uint", "float", "string":
		fits = l.scalar(n, first.text, text.takeBlock())
	case "const":
		n.op, n.constant = opConstant, l.constant(text.take())
		n.kinds, fits = n.constant.kinds(), goType.Size() == 0
	case "list":
		if fits = kind == reflect.Slice; fits {
			l.list(n, text)
		}
	case "map":
		if fits = kind == reflect.Map; fits {
			l.mapOf(n, text.takeBlock())
		}
	case "struct", "tuple":
		if fits = kind == reflect.Struct; fits {
			l.structOf(n, first.text == "tuple", text)
		}
	case "union":
		if fits = kind == reflect.Interface && goType.NumMethod() > 0; fits {
			l.union(n, text.takeBlock())
		}
	case "unknown":
		n.op = opUnknown
		fits = kind == reflect.Struct && isUnknownVariant(goType)
	case "imported":
		return l.imported(goType)
	default:
		return l.wrapper(n, first.text, text)
	}
	if !fits {
		return l.failf("%s does not fit %s", first.text, goType)
	}
	return n
}

// wrapper links what stands before another type, or else a name.
func (l *linker) wrapper(n *node, name string, text *line) *node {
	switch goType := n.goType; {
	case name == "nullable" && isHolder(goType, "Nullable"):
		n.op, n.valid, n.elem = opNullable, goType.Field(1).Offset, l.typeOf(text, goType.Field(0).Type)
	case name == "pointer" && goType.Kind() == reflect.Pointer:
		n.op, n.elem = opPointer, l.typeOf(text, goType.Elem())
	case name == "box" && goType.Kind() == reflect.Struct && goType.NumField() == 1:
		n.op, n.elem = opBox, l.typeOf(text, goType.Field(0).Type)
	case name == "secret":
		n.op, n.elem = opSecret, l.typeOf(text, goType)
	case name == "check" || name == "strictCheck" || name == "tolerantCheck":
		n.op, n.when = opChecked, map[string]checkedWhen{"strictCheck": whenStrict, "tolerantCheck": whenTolerated}[name]
		n.rule = l.rule(text.take())
		n.elem = l.typeOf(text, goType)
	case slices.Contains(conversionNames[1:], name):
		l.converted(n, conversion(slices.Index(conversionNames[:], name)), text)
	default:
		t := l.used(name)
		if t.goType() != goType {
			return l.failf("%s does not fit %s", name, goType)
		}
		return l.named(t)
	}
	return n
}

// unknownVariant has the layout of every union's variant for unknown tags.
type unknownVariant struct {
	tag   string
	value tree.Value
}

func isUnknownVariant(t reflect.Type) bool {
	return t.NumField() == 2 && t.Field(0).Type.Kind() == reflect.String && t.Field(1).Type.Kind() == reflect.Struct && t.Field(1).Type.ConvertibleTo(opaqueType)
}

// list links the rest of `list(conditions) ELEMENT`.
func (l *linker) list(n *node, text *line) {
	n.op, n.kinds, n.buffer = opList, syntax.Array, keyFor(n.goType, true)
	n.layout = layoutOf(n.goType.Elem())
	l.conditions(n, text.takeBlock())
	n.elem = l.typeOf(text, n.goType.Elem())
}
