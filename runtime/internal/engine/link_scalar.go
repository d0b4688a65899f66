package engine

import (
	"math"
	"reflect"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/check"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// scalar links a boolean, a number or a string, and reports whether it fits its Go type.
func (l *linker) scalar(n *node, form string, conditions []line) bool {
	var (
		kind        = n.goType.Kind()
		plain, fits bool
	)
	switch form {
	case "bool":
		n.op, n.kinds, fits = opFlag, syntax.Boolean, kind == reflect.Bool
	case "string":
		n.op, n.kinds, fits = opText, syntax.String, kind == reflect.String
	case "float":
		n.op, n.kinds, fits = opNumber, syntax.Numeric, kind == reflect.Float64 || kind == reflect.Float32
	default:
		n.op, n.kinds, fits = opNumber, syntax.Integer, kind >= reflect.Int && kind <= reflect.Uint64
	}
	if !fits {
		return false
	}
	if l.conditions(n, conditions); n.limits != nil && n.enum == nil {
		n.sure = n.limits.sure(kind)
	}
	switch plain = n.limits == nil && n.enum == nil && !n.exactIntegers; {
	case kind == reflect.String && n.limits == nil && n.enum != nil:
		n.op = opEnum
	case plain && kind == reflect.String:
		n.op = opString
	case plain && kind == reflect.Int64:
		n.op = opInt
	case plain && kind == reflect.Float64:
		n.op = opFloat
	case plain && kind == reflect.Bool:
		n.op = opBool
	}
	return true
}

// isUnsigned reports whether a number of the kind is read as a uint64. Smaller ones are read as an int64.
func isUnsigned(kind reflect.Kind) bool { return kind == reflect.Uint64 || kind == reflect.Uint }

// conditions links those of a scalar or an array.
func (l *linker) conditions(n *node, lines []line) {
	lim := limits{most: math.MaxInt64}
	limited := false
	for _, text := range lines {
		switch name := text.take().text; name {
		case "enum", "openEnum":
			n.enum = l.addToEnum(n.enum, n.goType.Kind(), text)
			n.enum.tolerated = name == "openEnum"
		case "skipInvalid":
			n.skipInvalid = true
		case "exactIntegers":
			n.exactIntegers = true
		default:
			l.addLimit(&lim, n, name, text.take())
			limited = true
		}
	}
	if limited {
		n.limits = &lim
	}
	if n.enum != nil {
		n.enum.texts = syntax.NewIndex(n.enum.texts.Texts)
	}
}

func (l *linker) addLimit(lim *limits, n *node, name string, value term) {
	noun := "character"
	if n.kinds == syntax.Array {
		noun = "element"
	}
	switch name {
	case "pattern":
		p := l.pattern(value)
		lim.patterns, lim.mismatches = append(lim.patterns, p), append(lim.mismatches, p.Mismatch())
	case "minLength":
		if least := l.count(value); least > lim.least {
			if lim.least, lim.tooShort = least, check.CountMessage("at least", least, noun); least == 1 {
				lim.tooShort = "must not be empty"
			}
		}
	case "maxLength":
		if most := l.count(value); most < lim.most {
			lim.most, lim.tooLong = most, check.CountMessage("at most", most, noun)
		}
	case "atLeast", "above", "atMost", "below":
		number := l.number(value)
		words := map[string]string{"atLeast": "at least ", "above": "greater than ", "atMost": "at most ", "below": "less than "}[name]
		b := bound{upper: name == "atMost" || name == "below", exclusive: name == "above" || name == "below", float: number.Float, message: "must be " + words + value.text}
		b.int, _ = number.Int64()
		b.uint, _ = number.Uint64()
		lim.bounds = append(lim.bounds, b)
	default:
		l.failf("%q is no condition", name)
	}
}

// addToEnum adds values of the given Go kind to e, which may be nil. The caller indexes the texts.
func (l *linker) addToEnum(e *enum, kind reflect.Kind, values line) *enum {
	if e == nil {
		e = &enum{numbers: map[uint64]bool{}}
	}
	for _, value := range values {
		switch e.listed = append(e.listed, value.raw); kind {
		case reflect.String:
			e.texts.Texts = append(e.texts.Texts, value.text)
		case reflect.Bool:
			e.numbers[uint64(One(value.text == "true"))] = true
		case reflect.Float64, reflect.Float32:
			e.numbers[floatBits(l.number(value).Float)] = true
		default:
			bits, _ := l.number(value).Int64()
			e.numbers[uint64(bits)] = true
		}
	}
	if len(e.listed) == 0 {
		l.failf("an enum is empty")
	}
	return e
}

func (l *linker) number(t term) syntax.Number {
	var s json.Source
	s.Open(t.raw)
	_, literal, end := s.NumberAt(0)
	if end != len(t.raw) {
		l.failf("%q is no number", t.raw)
	}
	return literal
}

func (l *linker) count(t term) int64 {
	n, ok := l.number(t).Int64()
	if !ok || n < 0 {
		l.failf("%q is no count", t.raw)
	}
	return n
}

func (l *linker) pattern(t term) *check.Pattern {
	for _, p := range l.table.Patterns {
		if p.Source == t.text {
			return p
		}
	}
	l.failf("%s is not among its Patterns", t.raw)
	return new(check.Pattern)
}

// constant links a scalar that is written as JSON.
func (l *linker) constant(t term) *constant {
	v, f := tree.FromJSON(t.raw, &syntax.Loosest)
	if f != nil {
		l.failf("%q is no constant", t.raw)
	}
	c := &constant{cbor: tree.CBOR(v), shape: tree.Shape(v)}
	c.kind, c.tag, c.json = cbor.KindAt(c.cbor, 0), cbor.TagAt(c.cbor, 0), string(tree.AppendJSON(nil, c.cbor))
	return c
}

// kinds returns the kinds that are compared with c, and not refused for their kind alone.
func (c *constant) kinds() syntax.Kind {
	if c.kind == syntax.Fraction {
		return syntax.Numeric
	}
	return c.kind
}

// One returns 1 for true and 0 for false.
func One(is bool) int {
	if is {
		return 1
	}
	return 0
}
