package schema

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// A field is one that encoding/json writes.
type field struct {
	reflect.StructField
	owner   reflect.Type // the struct that declares it, which may be embedded
	key     string
	keyed   bool // its tag gives the key
	omitted bool // when it is empty
	quoted  bool // by the "string" option
	// via has the embedded fields that lead to it, outermost first.
	via []*embedding
}

// An embedding is a struct whose fields JSON has in the object of the struct that embeds it.
type embedding struct{ reflect.StructField }

func (e *embedding) isPointer() bool { return e.Type.Kind() == reflect.Pointer }

// omitsZero reports whether JSON lacks f when it is zero. "omitempty" does not do that for a struct.
func (f field) omitsZero() bool {
	return f.omitted && (f.Type.Kind() != reflect.Struct || slices.Contains(strings.Split(f.Tag.Get("json"), ",")[1:], "omitzero"))
}

// jsonFields lists t's fields by the rules of encoding/json: of several with one key
// the least deep wins, then the one whose tag gives the key, and otherwise none.
func jsonFields(t reflect.Type) []field {
	all := appendFields(nil, []reflect.Type{t}, nil)
	var fields []field
	for i, f := range all {
		hidden := false
		for j, rival := range all {
			hidden = hidden || j != i && rival.key == f.key && (len(rival.via) < len(f.via) || len(rival.via) == len(f.via) && (rival.keyed || !f.keyed))
		}
		if !hidden {
			fields = append(fields, f)
		}
	}
	return fields
}

// appendFields appends those of the last struct in path, each of which embeds the next.
func appendFields(fields []field, path []reflect.Type, via []*embedding) []field {
	owner := path[len(path)-1]
	for f := range owner.Fields() {
		tag := strings.Split(f.Tag.Get("json"), ",")
		key, options := tag[0], tag[1:]
		if strings.ContainsFunc(key, func(r rune) bool {
			return notInName(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^{|}~ ", r)
		}) {
			key = "" // encoding/json passes over such a name
		}
		t := indirect(f.Type)
		embedsStruct := f.Anonymous && t.Kind() == reflect.Struct
		switch {
		case f.Tag.Get("json") == "-" || !f.IsExported() && !embedsStruct:
		case embedsStruct && key == "":
			if !slices.Contains(path, t) {
				fields = appendFields(fields, append(slices.Clip(path), t), append(slices.Clip(via), &embedding{f}))
			}
		default:
			fields = append(fields, field{
				StructField: f, owner: owner, key: cmp.Or(key, f.Name), keyed: key != "", via: via,
				omitted: slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero"),
				quoted:  slices.Contains(options, "string") && !marshals(t) && (t.Kind() == reflect.String || quotedPattern(t) != ""),
			})
		}
	}
	return fields
}
