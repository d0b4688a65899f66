package engine

import (
	"cmp"
	"math"
	"reflect"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/convert"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// value reads the next value into p, which points to a zero value of n's Go type.
func (d *Decoder) value(n *node, p unsafe.Pointer) {
	start := d.in.Pos
	switch n.op {
	case opString:
		*(*string)(p) = d.readText()
	case opInt:
		*(*int64)(p) = d.readInt()
	case opFloat:
		*(*float64)(p) = d.readFloat()
	case opBool:
		*(*bool)(p) = d.readBool()
	case opOpaque:
		*(*tree.Value)(p) = d.readOpaque()
	case opEnum, opText:
		d.checkedText(n, (*string)(p))
	case opNumber:
		if n.sure.count == 0 {
			d.number(n, p)
		} else if v := d.readInt(); n.sure.has(v) || d.in.Failed {
			*(*int64)(p) = v
		} else {
			d.in.Pos = start
			d.number(n, p)
		}
	case opFlag:
		*(*bool)(p) = d.readBool()
		d.listedNumber(n, uint64(One(*(*bool)(p))), start)
	case opConstant:
		d.constant(n)
	case opStruct, opMap:
		d.object(n, p)
	case opRareStruct:
		d.rareStruct(n, p)
	case opList:
		d.list(n, p)
	case opTuple:
		d.tuple(n, p)
	case opUnion:
		d.decide(n.union.decision, p)
		return
	default:
		d.wrapped(n, p)
		return
	}
	if d.in.Failed {
		d.diagnose(n, start)
	}
}

// wrapped is value for the nodes that only lead to another.
func (d *Decoder) wrapped(n *node, p unsafe.Pointer) {
	switch n.op {
	case opNullable:
		if !d.readNull() {
			*flagAt(p, n.valid) = true
			d.value(n.elem, p)
		}
	case opPointer:
		if d.in.Spend(int64(n.elem.size)); !d.in.Failed {
			target := reflect.New(n.elem.goType).UnsafePointer()
			*(*unsafe.Pointer)(p) = target
			d.value(n.elem, target)
		}
	case opBox, opSecret:
		d.value(n.elem, p)
	case opChecked:
		d.checked(n, p)
	case opConverted:
		d.converted(n, p)
	case opUnknown:
		d.reject(d.in.Pos, msgUnknownVariant)
	default:
		d.stop(failure{cause: syntax.Malformed, offset: d.in.Pos, text: n.problem})
	}
}

// These read in the format of the message.

func (d *Decoder) readText() string {
	if d.isJSON {
		return d.json.Text()
	}
	return d.cbor.Text()
}

// readKey reads a string that is only compared. It is borrowed, and of CBOR not checked.
func (d *Decoder) readKey() string {
	if d.isJSON {
		return d.json.Key()
	}
	return d.cbor.Key()
}

// keep checks and copies what readKey has returned.
func (d *Decoder) keep(text string) string {
	if d.isJSON {
		return d.in.Arena.Clone(text)
	}
	return d.cbor.Keep(text)
}

func (d *Decoder) readInt() int64 {
	if d.isJSON {
		return d.json.Int()
	}
	return d.cbor.Int()
}

func (d *Decoder) readUint() uint64 {
	if d.isJSON {
		return d.json.Uint()
	}
	return d.cbor.Uint()
}

func (d *Decoder) readFloat() float64 {
	if d.isJSON {
		return d.json.Float()
	}
	return d.cbor.Float()
}

func (d *Decoder) readBool() bool {
	if d.isJSON {
		return d.json.Bool()
	}
	return d.cbor.Bool()
}

func (d *Decoder) readNull() bool {
	if d.isJSON {
		return d.json.Null()
	}
	return d.cbor.Null()
}

func (d *Decoder) readOpaque() (v tree.Value) {
	start := d.in.Pos
	if d.isJSON {
		v = tree.ReadJSON(&d.json.Reader)
	} else {
		v = tree.ReadCBOR(&d.cbor.Reader)
	}
	d.undeclared += d.in.Pos - start
	return v
}

// skip checks the next value, and passes over it.
func (d *Decoder) skip() {
	if d.isJSON {
		d.json.Skip()
	} else {
		d.cbor.Skip()
	}
}

// checkedText reads a string that has conditions. That of an enum is not copied.
func (d *Decoder) checkedText(n *node, p *string) {
	start := d.in.Pos
	if n.enum == nil {
		*p = d.readText()
	} else {
		text := d.readKey()
		if i := n.enum.texts.Find(text); i >= 0 {
			*p = n.enum.texts.Texts[i]
		} else if *p = d.keep(text); !d.in.Failed {
			d.unlisted(n.enum, start)
		}
	}
	if n.limits != nil && !n.sure.has(int64(len(*p))) && !d.in.Failed {
		d.used = d.used || n.limits.patterns != nil
		if message := n.limits.ofText(*p, &d.checker, start); !d.stopIfFatal() && message != "" {
			d.breaks(start, message)
		}
	}
}

// number reads a number that has conditions, or that is no int64 or float64.
func (d *Decoder) number(n *node, p unsafe.Pointer) {
	var (
		start, kind = d.in.Pos, n.goKind
		lim         = cmp.Or(n.limits, &noLimits)
		bits        uint64
		message     string
	)
	switch {
	case n.kinds != syntax.Integer:
		f := d.float(n, p)
		bits, message = floatBits(f), lim.ofFloat(f)
		if kind == reflect.Float32 { // rounding can cross a bound either way
			message = cmp.Or(message, lim.ofFloat(convert.Widen(*(*float32)(p))))
		}
	case isUnsigned(kind):
		bits = d.readUint()
		if message = lim.ofUint(bits); !storeUint(kind, p, bits) {
			d.in.Fail()
		}
	default:
		v := d.readInt()
		if bits, message = uint64(v), lim.ofInt(v); !storeInt(kind, p, v) {
			d.in.Fail()
		}
	}
	if d.listedNumber(n, bits, start); message != "" && !d.in.Failed {
		d.breaks(start, message)
	}
}

var noLimits = limits{most: math.MaxInt64}

// float reads a float64 or a float32, and returns the float64 that came.
func (d *Decoder) float(n *node, p unsafe.Pointer) float64 {
	start := d.in.Pos
	f := d.readFloat()
	if d.in.Failed {
		return 0
	}
	if n.exactIntegers && d.in.Rounded == start {
		if came := d.doc().Number(start); came.Kind() == syntax.Integer && came != came.Rounded() {
			d.reject(start, "is an integer that a float64 would change")
		}
	}
	if n.size == 8 {
		*(*float64)(p) = f
		return f
	}
	rounded := float32(f)
	if *(*float32)(p) = rounded; convert.Widen(rounded) != f {
		if d.in.Rounded = start; !convert.Narrows(f, rounded) {
			d.reject(start, doesNotFit(reflect.Float32))
		}
	}
	return f
}

// storeInt stores v in an integer of the given kind, and reports whether it fits.
func storeInt(kind reflect.Kind, p unsafe.Pointer, v int64) bool {
	switch kind {
	case reflect.Int:
		*(*int)(p) = int(v)
	case reflect.Int8, reflect.Uint8:
		*(*int8)(p) = int8(v)
	case reflect.Int16, reflect.Uint16:
		*(*int16)(p) = int16(v)
	case reflect.Int32, reflect.Uint32:
		*(*int32)(p) = int32(v)
	default:
		*(*int64)(p) = v
	}
	return loadInt(kind, p) == v
}

func loadInt(kind reflect.Kind, p unsafe.Pointer) int64 {
	switch kind {
	case reflect.Int:
		return int64(*(*int)(p))
	case reflect.Int8:
		return int64(*(*int8)(p))
	case reflect.Uint8:
		return int64(*(*uint8)(p))
	case reflect.Int16:
		return int64(*(*int16)(p))
	case reflect.Uint16:
		return int64(*(*uint16)(p))
	case reflect.Int32:
		return int64(*(*int32)(p))
	case reflect.Uint32:
		return int64(*(*uint32)(p))
	}
	return *(*int64)(p)
}

func storeUint(kind reflect.Kind, p unsafe.Pointer, v uint64) bool {
	if kind == reflect.Uint {
		*(*uint)(p) = uint(v)
	} else {
		*(*uint64)(p) = v
	}
	return loadUint(kind, p) == v
}

func loadUint(kind reflect.Kind, p unsafe.Pointer) uint64 {
	if kind == reflect.Uint {
		return uint64(*(*uint)(p))
	}
	return *(*uint64)(p)
}

// listedNumber holds the number or boolean just read to n's enum, if there is one.
func (d *Decoder) listedNumber(n *node, bits uint64, start int) {
	if n.enum != nil && !d.in.Failed && !n.enum.numbers[bits] {
		d.unlisted(n.enum, start)
	}
}

// constant reads a scalar that can have only one value.
func (d *Decoder) constant(n *node) {
	start, c := d.in.Pos, n.constant
	if !d.expect(n.kinds, start) {
		return
	}
	tag := d.doc().Tag(start)
	same := tag == c.tag || (tag == c.alias && tag != "")
	if c.kind&syntax.Numeric != 0 && !same {
		came := d.doc().Number(start)
		same = !came.IsInt64 && came.Rounded() == cbor.NumberAt(c.cbor, 0)
	}
	if d.skip(); !same && !d.in.Failed {
		d.stop(failure{cause: syntax.Schema, reason: unlistedValue, offset: start, listed: []string{c.json}})
	}
}

// checked reads a value, and then holds what came to a rule.
func (d *Decoder) checked(n *node, p unsafe.Pointer) {
	start := d.in.Pos
	d.value(n.elem, p)
	tolerated := d.toleratedFrom(start)
	if d.in.Failed || (n.when == whenStrict && tolerated) || (n.when == whenTolerated && !tolerated) {
		return
	}
	d.doc()
	d.checker.AllowOverlap = d.Options.AllowOverlap
	switch accepted := d.checker.Accepts(n.rule, start); {
	case d.stopIfFatal():
	case !accepted:
		d.breaksRule(failure{cause: syntax.Schema, reason: brokenRule, offset: start, rule: n.rule})
	case d.in.Rounded >= start && !tolerated:
		d.encodesAgain(n, p, start)
	}
}

// encodesAgain fails the value just read, which its Go type has changed, unless that can be encoded. So whatever decodes also encodes.
func (d *Decoder) encodesAgain(n *node, p unsafe.Pointer, start int) {
	e := newEncoder(&d.Options)
	defer e.Release()
	e.Options.MaxBytes, e.Options.RoundNumbers = syntax.BytesCeiling, true
	if _, f := e.run(e.buffer.Bytes, n, p, d.isJSON); f != nil {
		const because = " once it is converted to its Go type"
		d.breaksRule(failure{cause: f.Cause, offset: d.doc().Follow(start, f.Path), text: f.Message + because, redacted: cmp.Or(f.Redacted, f.Message) + because})
	}
}
