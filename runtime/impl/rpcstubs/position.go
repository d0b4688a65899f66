package rpcstubs

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/wire"
)

// A Position is a place in an array of parameters.
type Position struct {
	Key string
	// NullIsAbsent is set on an optional parameter that cannot be null. Null then only holds its place.
	NullIsAbsent bool
}

// toArray returns the array for an object of parameters. Where names may
// be sent and an array would have a gap or lose a key, it returns the object.
func (m *Method) toArray(object []byte) (_ []byte, err error) {
	values, length := make([][]byte, len(m.Positions)), 0
	rawjson.Members(object, func(key, value []byte) {
		if i := slices.IndexFunc(m.Positions, func(p Position) bool { return p.Key == string(key) }); i >= 0 {
			values[i], length = value, max(length, i+1)
		} else {
			err = &wire.Error{Path: "/" + tokenEscaper.Replace(string(key)), Message: "has no position", Err: wire.ErrSchema}
		}
	})
	values = values[:length]
	whole := err == nil
	for i, value := range values {
		if value == nil {
			values[i], whole = []byte("null"), false
		}
	}
	if m.ByName && !whole {
		return object, nil
	}
	return slices.Concat([]byte("["), bytes.Join(values, []byte(",")), []byte("]")), err
}

func (m *Method) isArray(params []byte) bool {
	return m.Positions != nil && bytes.HasPrefix(rawjson.Trim(params), []byte("["))
}

// toObject returns the parameters that a peer has sent as their codec takes them.
func (m *Method) toObject(params []byte) ([]byte, error) {
	if m.MethodKey != "" && len(params) >= len("{}") { // the connection has taken the key out
		object := append(rawjson.AppendQuote(append(make([]byte, 0, len(params)+len(m.Name)+16), '{'), m.MethodKey), ':')
		if object = rawjson.AppendQuote(object, m.Name); len(params) > len("{}") {
			object = append(object, ',')
		}
		return append(object, params[1:]...), nil
	}
	if !m.isArray(params) {
		if m.Positions != nil && !m.ByName && params != nil {
			return nil, &wire.Error{Message: "must be an array: the method takes its parameters by position", Err: wire.ErrSchema}
		}
		return params, nil
	}
	object, count := append(make([]byte, 0, len(params)+16*len(m.Positions)), '{'), 0
	rawjson.Elements(params, func(value []byte) {
		if count++; count > len(m.Positions) || (m.Positions[count-1].NullIsAbsent && rawjson.IsNothing(value)) {
			return
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = append(append(rawjson.AppendQuote(object, m.Positions[count-1].Key), ':'), value...)
	})
	if n := len(m.Positions); count > n {
		return nil, &wire.Error{Path: "/" + strconv.Itoa(n), Message: fmt.Sprintf("too many parameters: the method takes %d", n), Err: wire.ErrSchema}
	}
	return append(object, '}'), nil
}

var tokenEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// pointerInto turns a pointer into the object into one into the parameters that were sent.
func (m *Method) pointerInto(sent []byte, pointer string) string {
	if m.isArray(sent) {
		for i, p := range m.Positions {
			if rest, ok := strings.CutPrefix(pointer, "/"+tokenEscaper.Replace(p.Key)); ok && (rest == "" || rest[0] == '/') {
				return "/" + strconv.Itoa(i) + rest
			}
		}
	}
	return pointer
}
