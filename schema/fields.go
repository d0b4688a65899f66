package schema

import (
	"reflect"

	"github.com/protogen/protogen/internal/structkeys"
)

// A field is one that encoding/json writes.
type field struct {
	structkeys.Field
	omitted bool // when it is empty
	quoted  bool // by the "string" option
}

func jsonFields(t reflect.Type) (fields []field) {
	for _, f := range structkeys.Of(t, structkeys.JSONTag) {
		t := indirect(f.Type)
		fields = append(fields, field{
			Field:   f,
			omitted: f.Has("omitempty") || f.Has("omitzero"),
			quoted:  f.Has("string") && !marshals(t) && (t.Kind() == reflect.String || quotedPattern(t) != ""),
		})
	}
	return fields
}

// omitsZero reports whether JSON lacks f when it is zero. "omitempty" does not do that for a struct.
func (f field) omitsZero() bool {
	return f.omitted && (f.Type.Kind() != reflect.Struct || f.Has("omitzero"))
}
