package engine

import (
	"cmp"
	"math/bits"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A union is an interface, and the way to tell its variants apart.
type union struct {
	goType   reflect.Type
	decision *decision
	// variants holds those that the decision names. One may be a union itself.
	variants []*variant
	// absentTags holds, by the name of a variant, the tags that an encoder may have to fill in.
	absentTags map[string][]absentTag
	// held finds a variant by the method table of an interface that holds it. It grows as encoders meet them.
	held atomic.Pointer[heldTable]
}

// An absentTag is a tag that a variant may go without, and the value that is
// written for it where the message would otherwise be read as another variant.
type absentTag struct {
	key   string
	value *constant
}

// A decision is one step of telling a union's variants apart.
type decision struct {
	by by
	// key is the one that byTag and byKey look at.
	key string
	// cases holds the next step for each of tags, or for byKind by the number of the kind's bit.
	tags  syntax.Index
	cases []*decision
	// listed holds the tags as JSON, and kinds those that byKind has a case for.
	listed []string
	kinds  syntax.Kind
	// absent is taken where the key is, and otherwise where no case is. Either may be nil.
	absent, otherwise *decision
	// variant is that of a byName, or the one for an unknown tag of one of unknownKinds.
	variant      *variant
	unknownKinds syntax.Kind
	// choices are what byTrial tries. If ranks is set they are tried by how many of the keys
	// present they declare. For byKey it serves to blame the nearest variant for a failure.
	choices []*decision
	ranks   *ranks
}

type by uint8

const (
	byName by = iota
	byKind
	byValue
	byTag
	byFirstKey
	byKey
	byTrial
)

// A variant is a type that a union holds. It is linked when a message first has it.
type variant struct {
	table  *Table
	union  *union
	linked atomic.Pointer[heldVariant]
}

// A heldVariant is a linked variant, in one of the ways that an interface can hold it.
type heldVariant struct {
	node    *node
	union   reflect.Type
	methods unsafe.Pointer // the interface's method table
	hold    hold
	name    string
	tags    []absentTag
}

type hold uint8

const (
	holdPointer hold = iota
	// holdCopy is for a scalar or an empty struct, of which an interface points to a copy.
	holdCopy
	// holdAny is for any other value. Only package reflect knows how an interface holds that.
	holdAny
	// holdUnion is for a union inside another. Its node is linked to the outer one's Go type.
	holdUnion
)

func (v *variant) held() *heldVariant {
	if h := v.linked.Load(); h != nil {
		return h
	}
	return v.link()
}

func (v *variant) link() *heldVariant {
	goType, outer := v.table.goType(), v.union.goType
	h := &heldVariant{union: outer, name: v.table.name()}
	holder := reflect.New(outer)
	switch pointer := reflect.New(goType); {
	case goType.Kind() == reflect.Interface:
		h.hold, h.node = holdUnion, withLinker(v.table, func(l *linker) (n *node) {
			l.within(v.table, func(text *line) { n = l.typeOf(text, outer) })
			return n
		})
	case goType.Implements(outer):
		if h.hold, h.node = holdCopy, v.table.node(); goType.Size() > 0 && !isScalar(goType.Kind()) {
			h.hold = holdAny
		}
		holder.Elem().Set(pointer.Elem())
	case pointer.Type().Implements(outer):
		h.hold, h.node = holdPointer, v.table.node()
		holder.Elem().Set(pointer)
	default:
		h.hold, h.node = holdUnion, withLinker(v.table, func(l *linker) *node { return l.failf("the type is no %s", outer) })
	}
	h.methods = (*interfaceWords)(holder.UnsafePointer()).methods
	v.linked.Store(h)
	return h
}

func isScalar(kind reflect.Kind) bool { return kind <= reflect.Float64 || kind == reflect.String }

// unwrapped returns n without its checks and the like.
func (n *node) unwrapped() *node {
	for n.op == opChecked || n.op == opSecret {
		n = n.elem
	}
	return n
}

// A heldTable is a hash table of variants by their method tables. It does not change once it is in use.
type heldTable struct {
	slots []*heldVariant
	count int
}

func (t *heldTable) slot(methods unsafe.Pointer) **heldVariant {
	mask := uint64(len(t.slots) - 1)
	for i := uint64(uintptr(methods)) * 0x9e3779b97f4a7c15 >> 40; ; i++ {
		if slot := &t.slots[i&mask]; *slot == nil || (*slot).methods == methods {
			return slot
		}
	}
}

// variantAt returns the variant that the interface at p holds, or nil where it holds none.
func (u *union) variantAt(p unsafe.Pointer) *heldVariant {
	if t := u.held.Load(); t != nil {
		if h := *t.slot((*interfaceWords)(p).methods); h != nil {
			return h
		}
	}
	return u.addVariantAt(p)
}

func (u *union) addVariantAt(p unsafe.Pointer) *heldVariant {
	value := at(u.goType, p).Elem()
	if !value.IsValid() {
		return nil
	}
	found := u.search(value.Type(), map[*Table]bool{})
	if found == nil {
		return nil
	}
	h := *found
	h.methods, h.tags = (*interfaceWords)(p).methods, u.absentTags[h.name]
	if value.Kind() == reflect.Pointer { // a pointer to a scalar has its methods too
		h.hold = holdPointer
	}
	old := cmp.Or(u.held.Load(), new(heldTable))
	t := &heldTable{slots: make([]*heldVariant, 4<<bits.Len(uint(old.count))), count: old.count + 1}
	for _, each := range append(slices.Clone(old.slots), &h) {
		if each != nil {
			*t.slot(each.methods) = each
		}
	}
	u.held.Store(t)
	return &h
}

// search finds the variant of the given type, or that it points to, at any depth.
func (u *union) search(held reflect.Type, seen map[*Table]bool) *heldVariant {
	for _, v := range u.variants {
		switch goType := v.table.goType(); {
		case goType == held || (held.Kind() == reflect.Pointer && goType == held.Elem()):
			return v.held()
		case goType.Kind() == reflect.Interface && !seen[v.table] && held.Implements(goType):
			if seen[v.table] = true; v.held().node.unwrapped().union != nil {
				if h := v.held().node.unwrapped().union.search(held, seen); h != nil {
					return h
				}
			}
		}
	}
	return nil
}
