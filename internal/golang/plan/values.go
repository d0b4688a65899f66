package plan

import (
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/textfile"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// TextValue returns a schema's text as a value.
func TextValue(text string) wire.Value {
	v, _ := model.ParseValue(doc.AppendQuote(nil, text), wire.MaxBytes(textfile.MaxBytes)) // the text was JSON before
	return v
}

// Sets of kinds.
const (
	NonNull    = impl.AnyKind &^ impl.Null
	Containers = impl.Array | impl.Object
)

// KindOf returns the kind of a value. A number is an integer or a fraction.
func KindOf(v wire.Value) impl.Kind {
	if v.Kind() == wire.KindNumber {
		if model.Number(v.String()).Rat().IsInt() {
			return impl.Integer
		}
		return impl.Fraction
	}
	return [...]impl.Kind{impl.Null, impl.Boolean, 0, impl.String, impl.Array, impl.Object}[v.Kind()]
}

// ValuesOf returns the values of list.
func ValuesOf(list []Listed) []wire.Value {
	values := make([]wire.Value, len(list))
	for i, l := range list {
		values[i] = l.Value
	}
	return values
}

// ValueText returns the content of a string, and the JSON of any other value.
func ValueText(v wire.Value) string {
	if text, ok := v.Text(); ok {
		return text
	}
	return v.String()
}
