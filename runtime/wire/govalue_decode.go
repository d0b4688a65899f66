package wire

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"

	"github.com/fxamacker/cbor/v2"

	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// A goDecoder fills Go values for [Value.Decode]. Each pos is the offset of a value in its Doc.
type goDecoder struct {
	tree.Doc
	// cause is the first failure, which was at failedAt.
	cause    error
	failedAt int
}

// check fails the value at pos unless err is nil, and reports whether all is still well.
func (d *goDecoder) check(pos int, err error) bool {
	if d.cause == nil {
		d.cause, d.failedAt = err, pos
	}
	return d.cause == nil
}

// is fails the value at pos unless it is of one of the given kinds, and reports whether all is still well.
func (d *goDecoder) is(pos int, kinds syntax.Kind) bool {
	if kind := d.Kind(pos); kind&kinds == 0 {
		return d.check(pos, errors.New(syntax.WrongKind(kinds, kind)))
	}
	return d.cause == nil
}

func (d *goDecoder) item(pos int) Value { return part(&d.Doc, pos, d.End(pos)) }

func (d *goDecoder) text(pos int) string {
	text, _ := d.Text(pos)
	return strings.Clone(text)
}

// value reads into v, which can be set.
func (d *goDecoder) value(v reflect.Value, pos int) {
	isNull := d.Kind(pos) == syntax.Null
	for range maxHops {
		switch kind := v.Kind(); {
		case kind == reflect.Interface && !isNull && leadsOn(v):
			v = v.Elem().Elem()
		case kind == reflect.Pointer && !v.CanSet() && (isNull || v.IsNil()):
			d.check(pos, unexported(v))
			return
		case kind == reflect.Pointer && !isNull:
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		case goTypeOf(v.Type()).decode == byHolder && !isNull:
			v = hold(v)
		default:
			d.store(v, goTypeOf(v.Type()), pos)
			return
		}
	}
	d.check(pos, errors.New("the Go value is cyclic"))
}

func unexported(v reflect.Value) error {
	return fmt.Errorf("cannot set the embedded %s, which is not exported", v.Type())
}

// leadsOn reports whether the interface v holds a pointer, to something other than itself.
func leadsOn(v reflect.Value) bool {
	return v.Elem().Kind() == reflect.Pointer && !v.Elem().IsNil() && !v.Elem().Equal(v.Addr())
}

func (d *goDecoder) store(v reflect.Value, t *goType, pos int) {
	by := t.decode
	if !v.CanInterface() || (by == byTextMethod && d.Kind(pos) == syntax.Null) {
		by = byKind
	}
	// A type with both methods gets JSON where CBOR would lose a number.
	if by == byCBORMethod && d.IsJSON && reflect.PointerTo(v.Type()).Implements(unmarshalers[byJSONMethod]) && tree.Inexact(tree.Value(d.item(pos))) {
		by = byJSONMethod
	}
	switch by {
	case byHolder:
		d.check(pos, holdNull(v, d.item(pos).Decode))
	case byCopy:
		v.Set(reflect.ValueOf(d.item(pos)))
	case byCBORMethod, byCBORLibrary:
		payload, err := d.item(pos).MarshalCBOR()
		if u, ok := methodsOf[cbor.Unmarshaler](v); d.check(pos, err) && ok {
			d.check(pos, u.UnmarshalCBOR(payload))
		} else if err == nil {
			d.check(pos, unmarshal(payload, v.Addr().Interface()))
		}
	case byJSONMethod:
		u, _ := methodsOf[json.Unmarshaler](v)
		d.check(pos, u.UnmarshalJSON(plainJSON(d.item(pos))))
	case byTextMethod:
		if d.is(pos, syntax.String) {
			d.check(pos, unmarshalText(v, d.text(pos)))
		}
	default:
		d.plain(v, t, pos)
	}
}

// plainJSON returns v as JSON. A whole float has its digits where encoding/json would write them, since a big.Int takes no exponent.
func plainJSON(v Value) []byte {
	text := v.AppendJSON(nil)
	if v.Kind() == KindNumber && !tree.Inexact(tree.Value(v)) && bytes.ContainsAny(text, ".eE") {
		if n := v.open(new(tree.Doc)).Number(0); n.Kind() == syntax.Integer && n == n.Rounded() && math.Abs(n.Float) < 1e21 {
			return strconv.AppendFloat(text[:0], n.Float, 'f', -1, 64)
		}
	}
	return text
}

func unmarshalText(v reflect.Value, text string) error {
	u, _ := methodsOf[encoding.TextUnmarshaler](v)
	return u.UnmarshalText([]byte(text))
}

func (d *goDecoder) plain(v reflect.Value, t *goType, pos int) {
	switch kind := v.Kind(); {
	case d.Kind(pos) == syntax.Null:
		if isNilable(kind) {
			v.SetZero()
		}
	case kind == reflect.Interface && v.NumMethod() == 0:
		if untyped, _ := d.untyped(pos); d.cause == nil {
			v.Set(reflect.ValueOf(untyped))
		}
	case isScalar(kind):
		d.scalar(v, pos)
	case kind == reflect.Struct:
		d.fields(v, t, pos)
	case kind == reflect.Map:
		d.entries(v, pos)
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 && d.Kind(pos) == syntax.String:
		bytes, err := base64.StdEncoding.DecodeString(d.text(pos))
		d.check(pos, err)
		v.SetBytes(bytes)
	case kind == reflect.Slice || kind == reflect.Array:
		d.elements(v, pos)
	default:
		d.check(pos, fmt.Errorf("cannot be stored in a Go %s", v.Type()))
	}
}

func isNilable(k reflect.Kind) bool {
	return k == reflect.Pointer || k == reflect.Interface || k == reflect.Map || k == reflect.Slice
}

// untyped returns what an empty interface gets, and the value's end.
func (d *goDecoder) untyped(pos int) (v any, end int) {
	switch kind, c := d.Kind(pos), d.Children(pos); kind {
	case syntax.Array:
		list := []any{}
		for d.Next(&c) {
			v, c.End = d.untyped(c.At)
			list = append(list, v)
		}
		return list, d.EndOfAll(&c)
	case syntax.Object:
		entries := map[string]any{}
		for d.Next(&c) {
			entries[strings.Clone(c.Key)], c.End = d.untyped(c.At)
		}
		return entries, d.EndOfAll(&c)
	case syntax.String:
		v = d.text(pos)
	case syntax.Boolean:
		v = d.Tag(pos) == syntax.TagTrue
	case syntax.Integer, syntax.Fraction:
		v = d.untypedNumber(pos)
	}
	return v, d.End(pos)
}

func (d *goDecoder) untypedNumber(pos int) any {
	const longestInteger = 10_000 // digits, since reading more takes too long
	n, item := d.Number(pos), d.item(pos)
	if text := item.String(); !n.FitsCBOR() && len(text) <= longestInteger {
		if large, ok := new(big.Int).SetString(text, 10); ok {
			return *large
		}
	}
	if math.IsInf(n.Float, 0) {
		d.check(pos, errors.New("does not fit in a Go float64"))
	}
	var v any
	d.check(pos, unmarshal(item.AppendCBOR(nil), &v))
	return v
}

// scalar leaves v as it was where it fails.
func (d *goDecoder) scalar(v reflect.Value, pos int) {
	fits := func(is bool) bool { return is || d.check(pos, fmt.Errorf("does not fit in a Go %s", v.Kind())) }
	switch {
	case v.Kind() == reflect.Bool:
		if d.is(pos, syntax.Boolean) {
			v.SetBool(d.Tag(pos) == syntax.TagTrue)
		}
	case v.CanInt():
		if !d.is(pos, syntax.Integer) {
			break
		} else if n, ok := d.Number(pos).Int64(); fits(ok && !v.OverflowInt(n)) {
			v.SetInt(n)
		}
	case v.CanUint():
		if !d.is(pos, syntax.Integer) {
			break
		} else if n, ok := d.Number(pos).Uint64(); fits(ok && !v.OverflowUint(n)) {
			v.SetUint(n)
		}
	case v.CanFloat():
		if !d.is(pos, syntax.Numeric) {
			break
		} else if f, err := strconv.ParseFloat(d.item(pos).String(), v.Type().Bits()); fits(err == nil) { // from its digits, since rounding twice can miss
			v.SetFloat(f)
		}
	case v.Type() == numberType:
		text, isText := d.item(pos).Text()
		if !isText {
			text = string(plainJSON(d.item(pos)))
		}
		if fits(isNumber(text)) {
			v.SetString(text)
		}
	case d.is(pos, syntax.String):
		v.SetString(d.text(pos))
	}
}

// elements fills a slice or an array.
func (d *goDecoder) elements(v reflect.Value, pos int) {
	if !d.is(pos, syntax.Array) {
		return
	}
	n := d.Len(pos)
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	} else if n > v.Len() {
		d.check(pos, fmt.Errorf("has %d elements, which do not fit in a Go %s", n, v.Type()))
	}
	for c := d.Children(pos); d.cause == nil && d.Next(&c); {
		if v.Kind() == reflect.Slice {
			v.Grow(1)
			v.SetLen(c.Index + 1)
		}
		d.value(v.Index(c.Index), c.At)
	}
	for ; n < v.Len() && d.cause == nil; n++ {
		v.Index(n).SetZero()
	}
}

func (d *goDecoder) entries(v reflect.Value, pos int) {
	t := v.Type()
	if d.is(pos, syntax.Object) && v.IsNil() {
		v.Set(reflect.MakeMap(t))
	}
	for c := d.Children(pos); d.cause == nil && d.Next(&c); {
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		if !d.check(c.KeyAt, setKey(key, strings.Clone(c.Key))) {
			break
		}
		if d.value(value, c.At); d.cause == nil {
			v.SetMapIndex(key, value)
		}
	}
}

func setKey(key reflect.Value, text string) error {
	switch t := key.Type(); {
	case reflect.PointerTo(t).Implements(unmarshalers[byTextMethod]):
		return unmarshalText(key, text)
	case t.Kind() == reflect.String:
		key.SetString(text)
		return nil
	case t.Kind() == reflect.Interface && t.NumMethod() == 0:
		key.Set(reflect.ValueOf(text))
		return nil
	case key.CanInt():
		if n, err := strconv.ParseInt(text, 10, t.Bits()); err == nil {
			key.SetInt(n)
			return nil
		}
	case key.CanUint():
		if n, err := strconv.ParseUint(text, 10, t.Bits()); err == nil {
			key.SetUint(n)
			return nil
		}
	}
	return fmt.Errorf("key does not fit in a Go %s", key.Type())
}

func (d *goDecoder) fields(v reflect.Value, t *goType, pos int) {
	var exact map[*goField]bool // the fields whose own keys the object has, once that matters
	for c := d.Children(pos); d.is(pos, syntax.Object) && d.Next(&c); {
		f := t.field(c.Key)
		if f != nil && f.key != c.Key && exact == nil {
			exact = map[*goField]bool{}
			for other := d.Children(pos); d.Next(&other); {
				exact[t.byKey[other.Key]] = true
			}
		}
		if f != nil && (f.key == c.Key || !exact[f]) {
			d.field(v, f, c.At)
		}
	}
}

// field reads into f of the struct v, and makes the embedded structs on the way there.
func (d *goDecoder) field(v reflect.Value, f *goField, pos int) {
	for _, i := range f.index {
		if v.Kind() == reflect.Pointer && v.IsNil() {
			if !v.CanSet() {
				d.check(pos, unexported(v))
				return
			}
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = reflect.Indirect(v).Field(i)
	}
	if !f.quoted || d.Kind(pos) == syntax.Null {
		d.value(v, pos)
	} else if d.is(pos, syntax.String) {
		d.check(pos, unquote(v, d.text(pos)))
	}
}

// unquote fills a field that has the option "string". The rules for that are odd enough to be left to encoding/json.
func unquote(v reflect.Value, text string) error {
	field := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "F", Type: v.Type(), Tag: `json:",string"`}}))
	field.Elem().Field(0).Set(v)
	object, err := json.Marshal(map[string]string{"F": text})
	if err != nil || json.Unmarshal(object, field.Interface()) != nil {
		return errors.New("must hold the JSON of a Go " + strings.TrimPrefix(v.Type().String(), "*"))
	}
	v.Set(field.Elem().Field(0))
	return nil
}
