package wire

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/fxamacker/cbor/v2"

	"github.com/protogen/protogen/internal/structkeys"
)

// A goType is how the values of one Go type cross to and from a [Value].
type goType struct {
	encode, decode route
	// fields are a struct's keys, in the order that they are written.
	fields []goField
	byKey  map[string]*goField
}

// A route is who converts a value.
type route uint8

const (
	byKind route = iota
	byHolder
	// byCopy is for a Value, which is checked already.
	byCopy
	byCBORMethod
	byJSONMethod
	byTextMethod
	// byCBORLibrary is for the struct options that only fxamacker/cbor knows.
	byCBORLibrary
)

var (
	marshalers = map[route]reflect.Type{
		byCBORMethod: reflect.TypeFor[cbor.Marshaler](),
		byJSONMethod: reflect.TypeFor[json.Marshaler](),
		byTextMethod: reflect.TypeFor[encoding.TextMarshaler](),
	}
	unmarshalers = map[route]reflect.Type{
		byCBORMethod: reflect.TypeFor[cbor.Unmarshaler](),
		byJSONMethod: reflect.TypeFor[json.Unmarshaler](),
		byTextMethod: reflect.TypeFor[encoding.TextUnmarshaler](),
	}
)

var goTypes sync.Map // from reflect.Type to *goType

func goTypeOf(t reflect.Type) *goType {
	if known, ok := goTypes.Load(t); ok {
		return known.(*goType) //nolint:errcheck // the map holds nothing else
	}
	g := &goType{encode: routeOf(t, marshalers), decode: routeOf(t, unmarshalers)}
	if t.Kind() == reflect.Struct {
		g.fields, g.byKey = fieldsOf(t), map[string]*goField{}
		for i, f := range g.fields {
			g.byKey[f.key] = &g.fields[i]
		}
	}
	goTypes.Store(t, g)
	return g
}

func routeOf(t reflect.Type, interfaces map[route]reflect.Type) route {
	if isHolder(t) {
		return byHolder
	}
	if t == reflect.TypeFor[Value]() {
		return byCopy
	}
	for r := byCBORMethod; r <= byTextMethod; r++ {
		if reflect.PointerTo(t).Implements(interfaces[r]) {
			return r
		}
	}
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if tag := f.Tag.Get("cbor"); (f.Name == "_" && strings.Contains(tag, ",toarray")) || strings.Contains(tag, ",keyasint") {
				return byCBORLibrary
			}
		}
	}
	return byKind
}

// tagOf returns f's cbor tag, or failing that its json tag.
func tagOf(f reflect.StructField) string { return cmp.Or(f.Tag.Get("cbor"), structkeys.JSONTag(f)) }

// A goField is a field of a struct, or of one that it embeds, that has a key.
type goField struct {
	key   string
	index []int
	// exactCase is set where the field has a cbor tag.
	exactCase           bool
	omitEmpty, omitZero bool
	// quoted is the json option "string", on a type that it applies to.
	quoted bool
}

func fieldsOf(t reflect.Type) (fields []goField) {
	for _, f := range structkeys.Of(t, tagOf) {
		var index []int
		for _, embedded := range f.Via {
			index = append(index, embedded.Index...)
		}
		isCBOR, inner := f.Tag.Get("cbor") != "", f.Type
		if inner.Kind() == reflect.Pointer && inner.Name() == "" {
			inner = inner.Elem()
		}
		fields = append(fields, goField{
			key: f.Key, index: append(index, f.Index...), exactCase: isCBOR,
			omitEmpty: f.Has("omitempty"), omitZero: f.Has("omitzero"), quoted: !isCBOR && f.Has("string") && isScalar(inner.Kind()),
		})
	}
	return fields
}

func isScalar(k reflect.Kind) bool {
	return (reflect.Bool <= k && k <= reflect.Float64) || k == reflect.String
}

// field returns the field that key names in any letter case, or nil.
func (g *goType) field(key string) *goField {
	if f := g.byKey[key]; f != nil {
		return f
	}
	if i := slices.IndexFunc(g.fields, func(f goField) bool { return !f.exactCase && strings.EqualFold(f.key, key) }); i >= 0 {
		return &g.fields[i]
	}
	return nil
}

var numberType = reflect.TypeFor[json.Number]()

// methodsOf returns v, or a copy, as the interface I that a pointer to it implements.
// It fails on an embedded struct of an unexported type.
func methodsOf[I any](v reflect.Value) (methods I, ok bool) {
	switch {
	case !v.CanInterface():
		return methods, false
	case v.CanAddr():
		return reflect.TypeAssert[I](v.Addr())
	}
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	return reflect.TypeAssert[I](pointer)
}
