package engine

import (
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/convert"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// A conversion is a way between a value of the wire and a Go type that a generated package does not declare.
type conversion uint8

const (
	toTime conversion = iota + 1
	toBase64
	toBase64URL
	// toDigits is for an integer that travels as a string, and toNumber for a number that may come as one too.
	toDigits
	toNumber
	// toMarshaledText and toMarshaledValue go through the type's own methods.
	toMarshaledText
	toMarshaledValue
)

var conversionNames = [...]string{
	toTime: "time", toBase64: "base64", toBase64URL: "base64url", toDigits: "digits", toNumber: "numberOrDigits",
	toMarshaledText: "marshaledText", toMarshaledValue: "marshaledValue",
}

// converted links the rest of `CONVERSION TYPE`, where the type is that of the value on the wire.
func (l *linker) converted(n *node, c conversion, text *line) {
	n.op, n.conversion, n.marshalers = opConverted, c, l.table.Marshalers
	wire, fits := reflect.TypeFor[string](), n.marshalers != nil
	switch kind := n.goType.Kind(); c {
	case toTime:
		fits = n.goType.ConvertibleTo(reflect.TypeFor[time.Time]()) && kind == reflect.Struct
	case toBase64, toBase64URL:
		fits = kind == reflect.Slice && n.goType.Elem().Kind() == reflect.Uint8
	case toDigits:
		fits = kind == reflect.Int64 || kind == reflect.Uint64
	case toNumber:
		wire, fits = opaqueType, kind >= reflect.Int && kind <= reflect.Float64 && kind != reflect.Uintptr
	case toMarshaledValue:
		wire = opaqueType
	}
	if n.elem = l.typeOf(text, wire); !fits {
		l.failf("%s does not fit %s", conversionNames[c], n.goType)
	}
}

// converted checks a value of the wire, and then converts it.
func (d *Decoder) converted(n *node, p unsafe.Pointer) {
	start := d.in.Pos
	var err error
	if d.used = true; n.elem.goType == opaqueType {
		if d.value(n.elem, unsafe.Pointer(&d.opaque)); !d.in.Failed {
			err = d.fromOpaque(n, p, start)
		}
	} else if d.value(n.elem, unsafe.Pointer(&d.text)); !d.in.Failed {
		err = d.fromText(n, p, start)
	}
	switch {
	case err != nil && n.conversion >= toMarshaledText:
		d.stop(failure{cause: syntax.Schema, offset: start, text: err.Error(), redacted: "does not fit in " + n.goType.String()})
	case err != nil:
		d.reject(start, err.Error())
	case d.in.Rounded == start && !d.in.Failed && n.elem.op != opString && !d.toleratedFrom(start):
		d.encodesAgain(n, p, start)
	}
}

// fromText converts d.text, and notes where that may not be written back the same.
func (d *Decoder) fromText(n *node, p unsafe.Pointer, start int) (err error) {
	text, same := d.text, true
	switch n.conversion {
	case toTime:
		err = convert.ParseTime((*time.Time)(p), text)
		same = err == nil && convert.IsWrittenBack(text)
	case toBase64:
		err = convert.ParseBase64((*[]byte)(p), text)
	case toBase64URL:
		err, same = convert.ParseBase64URL((*[]byte)(p), text), !strings.HasSuffix(text, "=")
	case toDigits:
		err = parseNumber(n.goType.Kind(), p, text)
		same = err == nil && text == formatNumber(n.goType.Kind(), p)
	default:
		err, same = viaCopy(n, p, func(target any) error { return n.marshalers.FromText(target, text) }), false
	}
	if !same {
		d.in.Rounded = start
	}
	return err
}

func (d *Decoder) fromOpaque(n *node, p unsafe.Pointer, start int) error {
	d.in.Rounded = start
	if n.conversion == toMarshaledValue {
		return viaCopy(n, p, func(target any) error { return n.marshalers.FromValue(target, d.opaque) })
	}
	text, end := d.doc().Text(start)
	if end < 0 {
		text = d.doc().Number(start).String()
	}
	return parseNumber(n.goType.Kind(), p, text)
}

// viaCopy calls fill with a pointer to a new value, and copies that to p. The methods of a user's type may keep their receiver.
func viaCopy(n *node, p unsafe.Pointer, fill func(target any) error) error {
	target := reflect.New(n.goType)
	err := fill(target.Interface())
	at(n.goType, p).Set(target.Elem())
	return err
}

// parseNumber stores a number that is written as JSON writes one, but for leading zeros, in a Go number of the given kind.
func parseNumber(kind reflect.Kind, p unsafe.Pointer, text string) error {
	digits, negative := strings.CutPrefix(text, "-")
	for len(digits) > 1 && digits[0] == '0' && digits[1]-'0' < 10 {
		digits = digits[1:]
	}
	var s json.Source
	s.Open("-"[:One(negative)] + digits)
	_, n, end := s.NumberAt(0)
	fits := false
	switch {
	case end != One(negative)+len(digits):
		return errors.New("is not a number")
	case kind == reflect.Float64:
		*(*float64)(p), fits = n.Float, !math.IsInf(n.Float, 0)
	case kind == reflect.Float32:
		*(*float32)(p), fits = float32(n.Float), convert.Narrows(n.Float, float32(n.Float))
	case isUnsigned(kind):
		v, ok := n.Uint64()
		fits = storeUint(kind, p, v) && ok
	default:
		v, ok := n.Int64()
		fits = storeInt(kind, p, v) && ok
	}
	if !fits {
		return errors.New(doesNotFit(kind))
	}
	return nil
}

func formatNumber(kind reflect.Kind, p unsafe.Pointer) string {
	switch {
	case kind == reflect.Float64:
		return strconv.FormatFloat(*(*float64)(p), 'g', -1, 64)
	case kind == reflect.Float32:
		return strconv.FormatFloat(convert.Widen(*(*float32)(p)), 'g', -1, 64)
	case isUnsigned(kind):
		return strconv.FormatUint(loadUint(kind, p), 10)
	}
	return strconv.FormatInt(loadInt(kind, p), 10)
}

// converted converts a value, and then checks what comes of it.
func (e *Encoder) converted(b []byte, n *node, p unsafe.Pointer) []byte {
	var err error
	switch e.used = true; n.conversion {
	case toTime:
		e.text, err = convert.FormatTimeTo((*time.Time)(p), func(text string) bool { return e.accepts(n.elem, text) })
	case toBase64:
		e.text = convert.FormatBase64(*(*[]byte)(p))
	case toBase64URL:
		e.text = convert.FormatBase64URL(*(*[]byte)(p), func(text string) bool { return e.accepts(n.elem, text) })
	case toDigits:
		e.text = formatNumber(n.goType.Kind(), p)
	case toNumber:
		var f *syntax.Fault
		if e.opaque, f = tree.FromJSON(formatNumber(n.goType.Kind(), p), &syntax.Loosest); f != nil {
			return e.fail(b, syntax.Malformed, syntax.NotFinite)
		}
	default:
		source := reflect.New(n.goType)
		if source.Elem().Set(at(n.goType, p)); n.conversion == toMarshaledText {
			e.text, err = n.marshalers.ToText(source.Interface())
		} else {
			e.opaque, err = n.marshalers.ToValue(source.Interface())
		}
	}
	switch {
	case err != nil:
		return e.stop(b, &syntax.Fault{Cause: syntax.Schema, Message: err.Error(), Redacted: "cannot be written"})
	case n.elem.goType == opaqueType:
		return e.value(b, n.elem, unsafe.Pointer(&e.opaque))
	}
	return e.value(b, n.elem, unsafe.Pointer(&e.text))
}

// accepts reports whether text is within the limits of the string n.
func (e *Encoder) accepts(n *node, text string) bool {
	lim := n.unwrapped().limits
	return lim == nil || lim.ofText(text, &e.checker, 0) == ""
}
