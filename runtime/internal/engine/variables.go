package engine

import (
	"reflect"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A variable is a Go variable on the heap that an encoder or a decoder reuses. Package reflect
// works on it without allocating, and a caller's value that is copied to it can stay on the stack.
type variable struct {
	key   variableKey
	value reflect.Value
	p     unsafe.Pointer
	// pointer is p with its type.
	pointer any
	next    *variable
}

// A variableKey finds the variables of one type. A buffer is a slice that keeps its capacity between uses. Any other variable is zero.
type variableKey struct {
	goType   reflect.Type
	chain    uint8
	isBuffer bool
}

func keyFor(goType reflect.Type, isBuffer bool) variableKey {
	// The address of the type's descriptor serves as a hash, and is never made a pointer again.
	return variableKey{goType, uint8(uint64(reflect.ValueOf(goType).Pointer()) * 0x9e3779b97f4a7c15 >> 56), isBuffer}
}

// variables holds the variables that are not in use.
type variables struct {
	chains [256]*variable
	count  int
}

// These bound what stays with a pooled encoder or decoder.
const (
	keptVariables = 1024
	keptBuffer    = 64 << 10
)

// take returns a variable that nobody else uses until put.
func (vs *variables) take(key variableKey) *variable {
	for link := &vs.chains[key.chain]; *link != nil; link = &(*link).next {
		if v := *link; v.key.isBuffer == key.isBuffer && v.key.goType == key.goType {
			*link = v.next
			return v
		}
	}
	if vs.count++; vs.count > keptVariables {
		*vs = variables{}
	}
	pointer := reflect.New(key.goType)
	return &variable{key: key, value: pointer.Elem(), p: pointer.UnsafePointer(), pointer: pointer.Interface()}
}

// put takes back a variable that is zero, or a buffer that is empty.
func (vs *variables) put(v *variable) {
	chain := &vs.chains[v.key.chain]
	v.next, *chain = *chain, v
}

// list returns the slice that v is.
func (v *variable) list() *sliceHeader { return (*sliceHeader)(v.p) }

// putBuffer takes back a buffer whose elements have been cleared.
func (vs *variables) putBuffer(v *variable, elemSize uintptr) {
	if uintptr(v.list().cap)*elemSize > keptBuffer && v.list().len < v.list().cap/4 {
		v.value.SetZero()
	}
	v.list().len = 0
	vs.put(v)
}

// A root is the variable that holds the value of a whole message.
type root struct {
	node     *node
	variable *variable
	// skip is how many more calls leave the shortcut out, after it has given up on a message that the engine took.
	skip int
}

// shortcutPause is the number of calls that skip starts from.
const shortcutPause = 64

// use makes r the root for n.
func (r *root) use(n *node, vs *variables) {
	if r.node == n {
		return
	}
	if r.variable != nil {
		vs.put(r.variable)
	}
	r.node, r.variable, r.skip = n, vs.take(n.variable), 0
}

// isPaused reports whether the shortcut of t is being left out.
func (r *root) isPaused(t *Table) bool { return r.skip > 0 && r.node == t.linked.Load() }

// triesShortcut reports whether a call begins with the shortcut, or has done so already if o says that.
func (r *root) triesShortcut(t *Table, o *Options) bool {
	if t.Inline == nil || o.NoShortcut || o.Redact {
		return false
	}
	if r.skip > 0 && !o.OnlyShortcut {
		r.skip--
		return false
	}
	return true
}

func gaveUp() *syntax.Fault { return syntax.Faultf(syntax.Schema, 0, "the shortcut has given up") }
