package validate

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/wire"
)

// This file holds the parts of a message to a method table, as generated stubs would. An absent value is null.

func faultf(path, format string, args ...any) error {
	return &wire.Error{Path: path, Message: fmt.Sprintf(format, args...), Err: wire.ErrSchema}
}

// under puts the pointer of a value before the path of an error in it, which may be nil.
func under(pointer string, err error) error {
	if fault, ok := errors.AsType[*wire.Error](err); ok {
		return &wire.Error{Path: pointer + fault.Path, Message: fault.Message, Err: fault.Err}
	}
	return err
}

// pointerTo returns the pointer to a key, or to the object itself for an empty key.
func pointerTo(key string) string {
	if key == "" {
		return ""
	}
	return "/" + model.Token(key)
}

// Lookup returns the value at a JSON Pointer that leads through objects, and whether there is one.
func Lookup(v wire.Value, pointer string) (_ wire.Value, found bool) {
	tokens, _ := doc.Tokens(pointer)
	for _, token := range tokens {
		if v, found = v.Get(token); !found {
			return wire.Value{}, false
		}
	}
	return v, true
}

// A Member is a key of an object and its value.
type Member struct {
	Key   string
	Value wire.Value
}

// Members returns those of an object, without the given keys.
func Members(object wire.Value, without ...string) (members []Member) {
	for key, value := range object.Entries() {
		if key == "" || !slices.Contains(without, key) {
			members = append(members, Member{key, value})
		}
	}
	return members
}

// Object returns the object of members, whose keys must differ.
func Object(members ...Member) wire.Value {
	text := []byte{'{'}
	for i, m := range members {
		if i > 0 {
			text = append(text, ',')
		}
		text = m.Value.AppendJSON(append(doc.AppendQuote(text, m.Key), ':'))
	}
	return parsed(append(text, '}'))
}

// Text returns a string as a value.
func Text(text string) wire.Value { return parsed(doc.AppendQuote(nil, text)) }

// parsed returns the value of JSON that is made of checked parts.
func parsed(text []byte) wire.Value {
	v, _ := wire.ParseJSON(text, wire.MaxBytes(MaxText), wire.MaxDepth(512))
	return v
}

// Payload holds parameters, a result or an error's data to a schema, which is nil for a method that ignores them.
func Payload(s *model.Schema, v wire.Value) (err error) {
	if s == nil {
		return nil
	}
	if err = check.Value(s, v); err != nil && v.Kind() == wire.KindNull && !check.Accepts(s, parsed([]byte("[]"))) {
		return check.Value(s, Object())
	} else if v.Kind() == wire.KindNull {
		return nil
	}
	return err
}

// Params holds the parameters of m, as they travel in an envelope, to their schema.
func Params(f envelope.Format, m *model.RPCMethod, params wire.Value) error {
	key, nested := f.Method, f.Params != ""
	if m.Notification {
		key, nested = f.NotificationMethod, f.NotificationParams != ""
	}
	switch {
	case !nested && m.Params != nil && Declares(m.Params, key):
		params = Object(append([]Member{{key, Text(m.Name)}}, Members(params, key)...)...)
	case m.Positional != nil && params.Kind() == wire.KindArray:
		var members []Member
		for i, element := range slices.Collect(params.Elements()) {
			if i == len(m.Positional) {
				return faultf("/"+strconv.Itoa(i), "too many parameters: the method takes %d", i)
			}
			if own := m.Params.Target().Declared(m.Positional[i]); element.Kind() != wire.KindNull || own == nil || check.Accepts(own, element) {
				members = append(members, Member{m.Positional[i], element})
			}
		}
		params = Object(members...)
	case m.Positional != nil && !m.ByName && params.Kind() != wire.KindNull:
		return faultf("", "must be an array: the method takes its parameters by position")
	}
	return Payload(m.Params, params)
}

// Declares reports whether s, or a schema that applies to the same value, has a property.
func Declares(s *model.Schema, key string) bool {
	return s.Declared(key) != nil || slices.ContainsFunc(s.Under(model.Combinators), func(part *model.Schema) bool { return Declares(part, key) })
}

// ErrorData holds the data of a failure to the schema that m declares for its code, if any.
func ErrorData(m *model.RPCMethod, code int, data wire.Value) error {
	for _, e := range m.Errors {
		if e.Code == code {
			return Payload(e.Data, data)
		}
	}
	return nil
}

// Named returns the methods of a table that have a name, or an error that suggests a near one.
func Named(table *model.RPC, name string) (found []*model.RPCMethod, _ error) {
	var names []string
	for _, m := range table.Methods {
		if names = append(names, m.Name); m.Name == name {
			found = append(found, m)
		}
	}
	if c := table.Cancel; found == nil && c != nil && c.Method == name {
		return []*model.RPCMethod{{Label: model.Label{Name: name}, From: model.Both, Notification: true}}, nil
	} else if found == nil {
		return nil, faultf("", "the table has no method %.100q%s", name, diag.Suggest(name, names))
	}
	return found, nil
}
