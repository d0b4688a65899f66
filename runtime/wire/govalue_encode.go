package wire

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/fxamacker/cbor/v2"

	strictcbor "github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// A goEncoder writes Go values as CBOR for [ValueOf], which checks the result. Its limits only end a cycle.
type goEncoder struct {
	syntax.Output
	// entries is a stack of those of the objects being written.
	entries []goEntry
	// hasJSON is set where a byte string holds JSON that CBOR cannot.
	hasJSON bool
	fault   *syntax.Fault
	// cause is the error behind the fault, where there is one.
	cause error
}

// stop fails the item that is about to be appended to b, and returns b.
func (e *goEncoder) stop(b []byte, f *syntax.Fault) []byte {
	if e.Fail(); e.fault == nil {
		f.Offset, f.Path = len(b), (&tree.Doc{Src: mem.Borrow(b)}).Path(len(b))
		e.fault = f
	}
	return b
}

func (e *goEncoder) fail(b []byte, err error) []byte {
	if e.fault == nil {
		e.cause = err
	}
	return e.stop(b, &syntax.Fault{Cause: syntax.Schema, Message: err.Error()})
}

// bytes appends a text or a byte string.
func (e *goEncoder) bytes(b []byte, major byte, s string) []byte {
	if len(s) > e.End-len(b) {
		return e.stop(b, syntax.GrewTooLong(0, e.Limits.MaxBytes))
	}
	return append(strictcbor.AppendHead(b, major, uint64(len(s))), s...)
}

func (e *goEncoder) text(b []byte, s string) []byte { return e.bytes(b, strictcbor.MajorText, s) }

func (e *goEncoder) value(b []byte, v reflect.Value) []byte {
	for range maxHops {
		if !v.IsValid() {
			return append(b, strictcbor.Null)
		}
		if v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
			v = v.Elem()
			continue
		}
		switch t := goTypeOf(v.Type()); {
		case t.encode == byHolder:
			v = held(v)
		case t.encode == byKind || !v.CanInterface():
			return e.plain(b, v, t)
		default:
			item, err := e.convert(v, t.encode)
			return e.item(b, item, err)
		}
	}
	return e.fail(b, errorf(ErrLimit, "value is cyclic"))
}

func (e *goEncoder) item(b []byte, item Value, err error) []byte {
	if err != nil {
		return e.fail(b, err)
	}
	if raw, _ := item.raw(); tree.Inexact(tree.Value(item)) && !e.Limits.RoundNumbers {
		e.hasJSON = true
		return e.bytes(b, strictcbor.MajorBytes, raw)
	}
	return item.AppendCBOR(b)
}

// convert leaves v to its marshaler, or to fxamacker/cbor.
func (e *goEncoder) convert(v reflect.Value, by route) (Value, error) {
	switch by {
	case byCopy:
		item, _ := reflect.TypeAssert[Value](v)
		return item, nil
	case byCBORMethod:
		m, _ := methodsOf[cbor.Marshaler](v)
		payload, err := m.MarshalCBOR()
		if _, givesJSON := methodsOf[json.Marshaler](v); givesJSON && isInexact(err) {
			return e.convert(v, byJSONMethod)
		} else if err != nil {
			return Value{}, err
		}
		return parseCBOR(payload, e.Limits)
	case byJSONMethod:
		m, _ := methodsOf[json.Marshaler](v)
		text, err := m.MarshalJSON()
		if err != nil {
			return Value{}, err
		}
		return parseJSON(text, e.Limits)
	case byTextMethod:
		text, err := marshalText(v)
		if err != nil {
			return Value{}, err
		}
		return ValueOf(text, MaxBytes(int64(e.Limits.MaxBytes)))
	}
	payload, err := marshal(v.Interface(), e.Limits)
	if err != nil {
		return Value{}, err
	}
	return parseCBOR(payload, e.Limits)
}

func marshalText(v reflect.Value) (string, error) {
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		if v.IsNil() {
			return "", nil
		}
		return marshalText(v.Elem())
	}
	m, ok := methodsOf[encoding.TextMarshaler](v)
	if !ok {
		return "", fmt.Errorf("a Go %s cannot be a key", v.Type())
	}
	text, err := m.MarshalText()
	return string(text), err
}

func (e *goEncoder) plain(b []byte, v reflect.Value, t *goType) []byte {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return append(b, strictcbor.False+byte(engine.One(v.Bool())))
	case v.CanInt():
		return strictcbor.AppendInt(b, v.Int())
	case v.CanUint():
		return strictcbor.AppendHead(b, strictcbor.MajorUint, v.Uint())
	case kind == reflect.Float64:
		return strictcbor.AppendFloat(b, v.Float())
	case kind == reflect.Float32:
		f, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, 32), 64) // so that 0.1 stays 0.1
		return strictcbor.AppendFloat(b, f)
	case v.Type() == numberType:
		number, err := parseNumber(v.String(), e.Limits)
		return e.item(b, number, err)
	case kind == reflect.String:
		return e.text(b, v.String())
	case kind == reflect.Struct:
		return e.structOf(b, v, t)
	case kind == reflect.Map:
		return e.mapOf(b, v)
	case kind == reflect.Slice && isByte(v.Type().Elem()):
		if v.IsNil() {
			return append(b, strictcbor.Null)
		}
		return e.text(b, base64.StdEncoding.EncodeToString(v.Bytes()))
	case kind == reflect.Slice || kind == reflect.Array:
		return e.array(b, v)
	}
	return e.fail(b, fmt.Errorf("a Go %s has no JSON form", v.Type()))
}

func isByte(t reflect.Type) bool { return t.Kind() == reflect.Uint8 && goTypeOf(t).encode == byKind }

// parseNumber reads a json.Number, of which the empty one is 0.
func parseNumber(text string, limits *syntax.Limits) (Value, error) {
	if text == "" {
		text = "0"
	}
	if !isNumber(text) {
		return Value{}, fmt.Errorf("%.60q is not a JSON number", text)
	}
	return parseJSON([]byte(text), limits)
}

func isNumber(text string) bool {
	return strings.Trim(text, "+-.0123456789eE") == "" && json.Valid([]byte(text))
}

// enter opens a container of n children, or fails.
func (e *goEncoder) enter(b []byte, n int) bool {
	ok := e.Enter(b, n)
	if !ok {
		e.stop(b, e.Refusal(n))
	}
	return ok
}

func (e *goEncoder) array(b []byte, v reflect.Value) []byte {
	if !e.enter(b, v.Len()) {
		return b
	}
	b = strictcbor.AppendHead(b, strictcbor.MajorArray, uint64(v.Len()))
	for i := 0; i < v.Len() && e.fault == nil; i++ {
		b = e.value(b, v.Index(i))
	}
	e.Leave()
	return b
}

// A goEntry is a key of a struct or a map, and its value.
type goEntry struct {
	key    string
	value  reflect.Value
	quoted bool
}

// object writes the entries from first on, and takes them off the stack.
func (e *goEncoder) object(b []byte, first int) []byte {
	entries := e.entries[first:]
	defer func() { e.entries = e.entries[:first] }()
	if !e.enter(b, len(entries)) {
		return b
	}
	b = strictcbor.AppendHead(b, strictcbor.MajorMap, uint64(len(entries)))
	for _, entry := range entries {
		if b = e.text(b, entry.key); e.fault != nil {
			break
		}
		if entry.quoted {
			b = e.quoted(b, entry.value)
		} else {
			b = e.value(b, entry.value)
		}
	}
	e.Leave()
	return b
}

// quoted writes a scalar's JSON as a string, unless it is nil or marshals itself.
func (e *goEncoder) quoted(b []byte, v reflect.Value) []byte {
	if v = reflect.Indirect(v); !v.IsValid() || goTypeOf(v.Type()).encode != byKind {
		return e.value(b, v)
	}
	text, err := json.Marshal(v.Interface())
	if err != nil {
		return e.fail(b, err)
	}
	return e.text(b, string(text))
}

func (e *goEncoder) structOf(b []byte, v reflect.Value, t *goType) []byte {
	first := len(e.entries)
	e.entries = slices.Grow(e.entries, len(t.fields))
	for _, f := range t.fields {
		value, err := v.FieldByIndexErr(f.index) // it fails below a nil embedded pointer
		if err == nil && (!f.omitEmpty || !isEmpty(value)) && (!f.omitZero || !isZero(value)) {
			e.entries = append(e.entries, goEntry{f.key, value, f.quoted})
		}
	}
	return e.object(b, first)
}

func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice, reflect.String:
		return v.Len() == 0
	case reflect.Pointer, reflect.Interface:
		return v.IsNil()
	}
	return isScalar(v.Kind()) && v.IsZero()
}

type zeroer interface{ IsZero() bool }

func isZero(v reflect.Value) bool {
	zeroerType := reflect.TypeFor[zeroer]()
	switch t := v.Type(); {
	case !v.CanInterface():
	case t.Implements(zeroerType):
		if t.Kind() == reflect.Interface {
			v = v.Elem()
		}
		if !v.IsValid() || (v.Kind() == reflect.Pointer && v.IsNil()) {
			return true
		}
		z, _ := reflect.TypeAssert[zeroer](v)
		return z.IsZero()
	case reflect.PointerTo(t).Implements(zeroerType):
		z, _ := methodsOf[zeroer](v)
		return z.IsZero()
	}
	return v.IsZero()
}

func (e *goEncoder) mapOf(b []byte, v reflect.Value) []byte {
	first, key := len(e.entries), reflect.New(v.Type().Key()).Elem()
	values := reflect.MakeSlice(reflect.SliceOf(v.Type().Elem()), v.Len(), v.Len())
	for i, entries := 0, v.MapRange(); entries.Next(); i++ {
		key.SetIterKey(entries)
		text, err := keyText(key)
		if err != nil {
			return e.fail(b, err)
		}
		values.Index(i).SetIterValue(entries)
		e.entries = append(e.entries, goEntry{key: text, value: values.Index(i)})
	}
	slices.SortFunc(e.entries[first:], func(a, b goEntry) int { return strings.Compare(a.key, b.key) })
	return e.object(b, first)
}

func keyText(key reflect.Value) (string, error) {
	switch {
	case key.Kind() == reflect.String:
		return key.String(), nil
	case key.Type().Implements(marshalers[byTextMethod]):
	case key.Kind() == reflect.Interface && !key.IsNil():
		return keyText(key.Elem())
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10), nil
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10), nil
	case !reflect.PointerTo(key.Type()).Implements(marshalers[byTextMethod]):
		return "", fmt.Errorf("a Go %s cannot be a key", key.Type())
	}
	return marshalText(key)
}

// isInexact reports whether err is for a number that only JSON can hold.
func isInexact(err error) bool {
	own, ok := errors.AsType[*Error](err)
	return ok && own.Message == tree.InexactMessage
}
