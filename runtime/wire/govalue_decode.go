package wire

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/fxamacker/cbor/v2"

	"github.com/protogen/protogen/runtime/internal/core"
)

// A goDecoder fills Go values for [Value.Decode].
type goDecoder struct {
	*core.Decoder
	raw string
	// cause is the error behind the Decoder's fault, where there is one.
	cause error
}

// check fails the item just read, unless err is nil.
func (d *goDecoder) check(err error) {
	if err != nil && !core.Failed(d.Decoder) {
		d.cause = err
		d.Reject(err.Error())
	}
}

func (d *goDecoder) item() Value { return Value(core.ReadValue(d.Decoder)) }

// refuse fails the next item, whatever it is.
func (d *goDecoder) refuse(format string, args ...any) {
	d.item()
	d.check(fmt.Errorf(format, args...))
}

// value reads the next item into v, which can be set.
func (d *goDecoder) value(v reflect.Value) {
	isNull := d.Kind() == core.Null
	for range maxHops {
		switch kind := v.Kind(); {
		case core.Failed(d.Decoder):
			return
		case kind == reflect.Interface && !isNull && leadsOn(v):
			v = v.Elem().Elem()
		case kind == reflect.Pointer && !v.CanSet() && (isNull || v.IsNil()):
			d.refuse("cannot set the embedded %s, which is not exported", v.Type())
			return
		case kind == reflect.Pointer && !isNull:
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		case goTypeOf(v.Type()).decode == byHolder && !isNull:
			v = hold(v)
		default:
			d.store(v, goTypeOf(v.Type()))
			return
		}
	}
	d.refuse("the Go value is cyclic")
}

// leadsOn reports whether the interface v holds a pointer, to something other than itself.
func leadsOn(v reflect.Value) bool {
	return v.Elem().Kind() == reflect.Pointer && !v.Elem().IsNil() && !v.Elem().Equal(v.Addr())
}

func (d *goDecoder) store(v reflect.Value, t *goType) {
	by := t.decode
	if !v.CanInterface() || (by == byTextMethod && d.Kind() == core.Null) {
		by = byKind
	}
	switch by {
	case byHolder:
		d.check(holdNull(v, d.item().Decode))
	case byCopy:
		v.Set(reflect.ValueOf(d.item()))
	case byCBORMethod:
		u, _ := methodsOf[cbor.Unmarshaler](v)
		d.check(u.UnmarshalCBOR(d.item().AppendCBOR(nil)))
	case byJSONMethod:
		u, _ := methodsOf[json.Unmarshaler](v)
		d.check(u.UnmarshalJSON(plainJSON(d.item())))
	case byTextMethod:
		if text := d.Text(); !core.Failed(d.Decoder) {
			d.check(unmarshalText(v, text))
		}
	case byCBORLibrary:
		d.check(unmarshal(d.item().AppendCBOR(nil), v.Addr().Interface()))
	default:
		d.plain(v, t)
	}
}

// plainJSON returns v as JSON. A whole float has its digits where encoding/json would write them, since a big.Int takes no exponent.
func plainJSON(v Value) []byte {
	text := v.AppendJSON(nil)
	if v.Kind() == KindNumber && bytes.Contains(text, []byte("e+")) {
		if f, err := strconv.ParseFloat(string(text), 64); err == nil && math.Abs(f) < 1e21 {
			return strconv.AppendFloat(text[:0], f, 'f', -1, 64)
		}
	}
	return text
}

func unmarshalText(v reflect.Value, text string) error {
	u, _ := methodsOf[encoding.TextUnmarshaler](v)
	return u.UnmarshalText([]byte(text))
}

func (d *goDecoder) plain(v reflect.Value, t *goType) {
	switch kind := v.Kind(); {
	case d.Null():
		if isNilable(kind) {
			v.SetZero()
		}
	case kind == reflect.Interface && v.NumMethod() == 0:
		var tree any
		if d.check(unmarshal(core.Lend(d.item().raw()), &tree)); tree != nil {
			v.Set(reflect.ValueOf(tree))
		}
	case isScalar(kind):
		d.scalar(v)
	case kind == reflect.Struct:
		d.fields(v, t)
	case kind == reflect.Map:
		d.entries(v)
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 && d.Kind() == core.String:
		bytes, err := base64.StdEncoding.DecodeString(d.Text())
		d.check(err)
		v.SetBytes(bytes)
	case kind == reflect.Slice:
		d.slice(v)
	case kind == reflect.Array:
		d.array(v)
	default:
		d.refuse("cannot be stored in a Go %s", v.Type())
	}
}

func isNilable(k reflect.Kind) bool {
	return k == reflect.Pointer || k == reflect.Interface || k == reflect.Map || k == reflect.Slice
}

// scalar leaves v as it was where it fails.
func (d *goDecoder) scalar(v reflect.Value) {
	fits := func(overflows bool) bool {
		if overflows {
			d.check(fmt.Errorf("does not fit in a Go %s", v.Kind()))
		}
		return !core.Failed(d.Decoder)
	}
	switch {
	case v.Kind() == reflect.Bool:
		if b := d.Bool(); fits(false) {
			v.SetBool(b)
		}
	case v.CanInt():
		if n := d.Int(); fits(v.OverflowInt(n)) {
			v.SetInt(n)
		}
	case v.CanUint():
		if n := d.Uint(); fits(v.OverflowUint(n)) {
			v.SetUint(n)
		}
	case v.CanFloat():
		f, err := d.Float(), error(nil)
		if v.Kind() == reflect.Float32 { // from its digits, since rounding twice can miss
			f, err = strconv.ParseFloat(strconv.FormatFloat(f, 'g', -1, 64), 32)
		}
		if fits(err != nil) {
			v.SetFloat(f)
		}
	case v.Type() == numberType:
		item := d.item()
		text, isText := item.Text()
		if !isText {
			text = string(plainJSON(item))
		}
		if fits(!isNumber(text)) {
			v.SetString(text)
		}
	default:
		if text := d.Text(); fits(false) {
			v.SetString(text)
		}
	}
}

func (d *goDecoder) slice(v reflect.Value) {
	span := d.Array()
	if core.Failed(d.Decoder) {
		return
	}
	v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	for i := 0; d.Next(&span); i++ {
		v.Grow(1)
		v.SetLen(i + 1)
		d.value(v.Index(i))
	}
	d.End(span)
}

func (d *goDecoder) array(v reflect.Value) {
	span := d.Array()
	if span.Left > v.Len() {
		d.check(fmt.Errorf("has %d elements, which do not fit in a Go %s", span.Left, v.Type()))
	}
	for i := 0; i < v.Len() && !core.Failed(d.Decoder); i++ {
		if d.Next(&span) {
			d.value(v.Index(i))
		} else {
			v.Index(i).SetZero()
		}
	}
	d.End(span)
}

func (d *goDecoder) entries(v reflect.Value) {
	span, t := d.Object(), v.Type()
	if v.IsNil() && !core.Failed(d.Decoder) {
		v.Set(reflect.MakeMap(t))
	}
	for d.Next(&span) {
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		d.check(setKey(key, d.Text()))
		if d.value(value); !core.Failed(d.Decoder) {
			v.SetMapIndex(key, value)
		}
	}
	d.End(span)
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

func (d *goDecoder) fields(v reflect.Value, t *goType) {
	span := d.Object()
	var exact map[*goField]bool // the fields whose own keys the object has, once that matters
	for d.Next(&span) {
		key := d.Key()
		f := t.field(key)
		if f != nil && f.key != key {
			if exact == nil {
				exact = map[*goField]bool{}
				for key := range core.Children(d.raw[span.Start:]) {
					exact[t.byKey[key]] = true
				}
			}
			if exact[f] {
				f = nil
			}
		}
		if f == nil {
			d.item()
		} else {
			d.field(v, f)
		}
	}
	d.End(span)
}

// field reads the next item into f of the struct v, and makes the embedded structs on the way there.
func (d *goDecoder) field(v reflect.Value, f *goField) {
	for _, i := range f.index {
		if v.Kind() == reflect.Pointer && v.IsNil() {
			if !v.CanSet() {
				d.refuse("cannot set the embedded %s, which is not exported", v.Type())
				return
			}
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = reflect.Indirect(v).Field(i)
	}
	if !f.quoted || d.Kind() == core.Null {
		d.value(v)
	} else if text := d.Text(); !core.Failed(d.Decoder) {
		d.check(unquote(v, text))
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
