package wire

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/fxamacker/cbor/v2"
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
	for r := byCBORMethod; r <= byTextMethod; r++ {
		if reflect.PointerTo(t).Implements(interfaces[r]) {
			return r
		}
	}
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if tag := tagOf(f); (f.Name == "_" && tag.has("toarray")) || (tag.isCBOR && tag.has("keyasint")) {
				return byCBORLibrary
			}
		}
	}
	return byKind
}

// A fieldTag is a field's cbor tag, or failing that its json tag.
type fieldTag struct {
	text   string
	isCBOR bool
}

func tagOf(f reflect.StructField) fieldTag {
	if text := f.Tag.Get("cbor"); text != "" {
		return fieldTag{text, true}
	}
	return fieldTag{f.Tag.Get("json"), false}
}

// key returns the key that the tag gives, or nothing where encoding/json would not take it.
func (tag fieldTag) key() string {
	key, _, _ := strings.Cut(tag.text, ",")
	if !tag.isCBOR && strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	}) {
		return ""
	}
	return key
}

func (tag fieldTag) has(option string) bool {
	return slices.Contains(strings.Split(tag.text, ",")[1:], option)
}

// A goField is a field of a struct, or of one that it embeds, that has a key.
type goField struct {
	key   string
	index []int
	// named is set where the key is a tag's, and exactCase where that is a cbor tag.
	named, exactCase    bool
	omitEmpty, omitZero bool
	// quoted is the option "string", on a type that it applies to.
	quoted bool
}

// fieldsOf follows encoding/json: of the fields with one key, the least deeply embedded
// wins, then the only one whose tag names it, and else none.
func fieldsOf(t reflect.Type) []goField {
	all := reachableFields(t)
	rank := func(f goField) int {
		if f.named {
			return 2 * len(f.index)
		}
		return 2*len(f.index) + 1
	}
	slices.SortFunc(all, func(a, b goField) int { return cmp.Or(cmp.Compare(a.key, b.key), rank(a)-rank(b)) })
	var fields []goField
	for i, f := range all {
		first := i == 0 || all[i-1].key != f.key
		tied := i+1 < len(all) && all[i+1].key == f.key && rank(all[i+1]) == rank(f)
		if first && !tied {
			fields = append(fields, f)
		}
	}
	slices.SortFunc(fields, func(a, b goField) int { return slices.Compare(a.index, b.index) })
	return fields
}

// reachableFields lists the fields of t and of the structs that it embeds, level by level.
func reachableFields(t reflect.Type) (all []goField) {
	type embedded struct {
		reflect.Type
		index []int
	}
	depths := map[reflect.Type]int{}
	for queue := []embedded{{Type: t}}; len(queue) > 0; queue = queue[1:] {
		outer := queue[0]
		depth, met := depths[outer.Type]
		if met && depth < len(outer.index) {
			continue
		}
		depths[outer.Type] = len(outer.index)
		for f := range outer.Fields() {
			tag, inner, index := tagOf(f), f.Type, slices.Concat(outer.index, f.Index)
			if inner.Kind() == reflect.Pointer && inner.Name() == "" {
				inner = inner.Elem()
			}
			switch embeds := f.Anonymous && inner.Kind() == reflect.Struct; {
			case tag.text == "-" || (!f.IsExported() && !embeds):
			case !embeds || tag.key() != "":
				all = append(all, goField{
					key: cmp.Or(tag.key(), f.Name), index: index, named: tag.key() != "", exactCase: tag.isCBOR,
					omitEmpty: tag.has("omitempty"), omitZero: tag.has("omitzero"),
					quoted: !tag.isCBOR && tag.has("string") && isScalar(inner.Kind()),
				})
			case !met:
				queue = append(queue, embedded{inner, index})
			}
		}
	}
	return all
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
