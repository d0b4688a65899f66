package engine

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/convert"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// value appends the value of n at p. After a failure the result is of no use but as a buffer.
func (e *Encoder) value(b []byte, n *node, p unsafe.Pointer) []byte {
	var longer []byte
	switch n.op {
	case opString:
		longer = e.writeText(b, *(*string)(p))
	case opInt:
		longer = e.writeInt(b, *(*int64)(p))
	case opFloat:
		longer = e.writeFloat(b, *(*float64)(p))
	case opBool:
		return e.writeBool(b, *(*bool)(p))
	case opOpaque:
		longer = e.writeOpaque(b, *(*tree.Value)(p))
	case opEnum, opText:
		longer = e.checkedText(b, n, *(*string)(p))
	case opNumber:
		longer = e.number(b, n, p)
	case opFlag:
		return e.listedNumber(e.writeBool(b, *(*bool)(p)), len(b), n, uint64(One(*(*bool)(p))))
	case opConstant:
		return e.constant(b, n.constant)
	case opStruct, opRareStruct, opMap:
		if e.isJSON {
			return e.jsonObject(b, n, p)
		}
		return e.cborObject(b, n, p)
	case opList:
		return e.list(b, n, (*sliceHeader)(p))
	case opTuple:
		return e.tuple(b, n, p)
	case opUnion:
		return e.union(b, n, p)
	default:
		return e.wrapped(b, n, p)
	}
	if e.failed() {
		return e.diagnose(longer[:len(b)], n, p)
	}
	return longer
}

// wrapped is value for the nodes that only lead to another.
func (e *Encoder) wrapped(b []byte, n *node, p unsafe.Pointer) []byte {
	switch n.op {
	case opNullable:
		if !*flagAt(p, n.valid) {
			return e.writeNull(b)
		}
	case opPointer:
		if p = *(*unsafe.Pointer)(p); p == nil {
			return e.reject(b, msgNilPointer)
		}
	case opBox:
	case opSecret:
		if e.Options.Redact {
			return e.writeText(b, Redacted)
		}
	case opChecked:
		return e.checked(b, n, p)
	case opConverted:
		return e.converted(b, n, p)
	case opUnknown:
		if e.forward(b, len(b), syntax.Fault{Message: msgUnknownVariant}); e.failed() {
			return b
		}
		return e.value(b, &opaqueNode, unsafe.Pointer(&(*unknownVariant)(p).value))
	default:
		return e.fail(b, syntax.Malformed, n.problem)
	}
	return e.value(b, n.elem, p)
}

const msgNilPointer = "is a nil pointer"

var opaqueNode = node{op: opOpaque}

// These write in the format of the message.

func (e *Encoder) writeText(b []byte, s string) []byte {
	if e.isJSON {
		return e.json.Text(b, "", s)
	}
	return e.cbor.Text(b, s)
}

func (e *Encoder) writeInt(b []byte, v int64) []byte {
	if e.isJSON {
		return e.json.Int(b, "", v)
	}
	return e.cbor.Int(b, v)
}

func (e *Encoder) writeUint(b []byte, v uint64) []byte {
	if e.isJSON {
		return e.json.Uint(b, "", v)
	}
	return e.cbor.Uint(b, v)
}

func (e *Encoder) writeInteger(b []byte, n syntax.Number) []byte {
	if n.Negative {
		return e.writeInt(b, -int64(n.Magnitude))
	}
	return e.writeUint(b, n.Magnitude)
}

func (e *Encoder) writeFloat(b []byte, v float64) []byte {
	if e.isJSON {
		return e.json.Float(b, "", v)
	}
	return e.cbor.Float(b, v)
}

func (e *Encoder) writeBool(b []byte, v bool) []byte {
	if e.isJSON {
		return e.json.Bool(b, "", v)
	}
	return e.cbor.Bool(b, v)
}

func (e *Encoder) writeNull(b []byte) []byte {
	if e.isJSON {
		return e.json.Null(b, "")
	}
	return e.cbor.Null(b)
}

func (e *Encoder) writeOpaque(b []byte, v tree.Value) []byte {
	if e.isJSON {
		return tree.WriteJSON(&e.json.Writer, b, "", v)
	}
	return tree.WriteCBOR(&e.cbor.Writer, b, v)
}

// diagnose finds why the writer has refused to append the value of n at p to b.
func (e *Encoder) diagnose(b []byte, n *node, p unsafe.Pointer) []byte {
	switch {
	case e.fault != nil:
		return b
	case n.op == opOpaque:
		return e.diagnoseOpaque(b, *(*tree.Value)(p))
	case n.kinds == syntax.String:
		return e.diagnoseText(b, *(*string)(p))
	case n.kinds == syntax.Numeric && !(math.Abs(loadFloat(n, p)) <= math.MaxFloat64):
		return e.fail(b, syntax.Malformed, syntax.NotFinite)
	}
	return e.fail(b, syntax.Malformed, syntax.UnsafeNumber)
}

func (e *Encoder) diagnoseText(b []byte, s string) []byte {
	if uint64(len(b)-e.start)+uint64(len(s)) <= uint64(e.Options.MaxBytes) || !syntax.ValidText(s) {
		return e.fail(b, syntax.Malformed, syntax.BadUTF8)
	}
	return e.stop(b, syntax.GrewTooLong(0, e.Options.MaxBytes))
}

func (e *Encoder) diagnoseOpaque(b []byte, v tree.Value) []byte {
	switch shape := tree.Shape(v); {
	case int32(shape.Depth) > max(e.out.Depth, 0):
		return e.stop(b, syntax.TooDeep(0, e.Options.MaxDepth))
	case shape.Items > e.Options.MaxItems:
		return e.stop(b, syntax.TooMany(0, uint64(shape.Items), e.Options.MaxItems))
	case shape.Wide && !e.Options.Wide:
		return e.fail(b, syntax.Malformed, syntax.UnsafeNumber)
	case tree.Inexact(v) && !e.isJSON && !e.Options.RoundNumbers:
		return e.stop(b, tree.InexactFault(v))
	}
	return e.stop(b, syntax.GrewTooLong(0, e.Options.MaxBytes))
}

func (e *Encoder) checkedText(b []byte, n *node, s string) []byte {
	longer := e.writeText(b, s)
	if e.failed() {
		return longer
	}
	if n.enum != nil && n.enum.texts.Find(s) < 0 {
		e.unlisted(longer, len(b), n.enum)
	}
	if n.limits != nil {
		e.used = e.used || n.limits.patterns != nil
		if message := n.limits.ofText(s, &e.checker, 0); e.checker.Fatal != nil {
			e.stop(b, e.checker.Fatal)
		} else if message != "" {
			e.breaks(longer, len(b), message)
		}
	}
	return longer
}

// unlisted deals with the scalar or key at start of b, which the enum does not list.
func (e *Encoder) unlisted(b []byte, start int, listed *enum) {
	if e.echoes(b, start) {
		return
	}
	f := syntax.Fault{Cause: syntax.Schema}
	if f.Message, f.Redacted = unlisted(listed.listed, e.doc(b).Show(start-e.start)); (listed.tolerated || e.Options.Tolerance >= Lenient) && e.Options.Echo == nil {
		e.forward(b, start, f)
	} else {
		e.stopAt(b, start-e.start, &f)
	}
}

// breaks deals with the scalar at start of b, which breaks a limit.
func (e *Encoder) breaks(b []byte, start int, message string) {
	if !e.echoes(b, start) {
		e.stopAt(b, start-e.start, &syntax.Fault{Cause: syntax.Schema, Message: message})
	}
}

// echoes lets the scalar at start of b pass if the peer has sent it before.
func (e *Encoder) echoes(b []byte, start int) bool {
	if e.Options.Echo == nil || !(*e.Options.Echo)(e.doc(b).Tag(start-e.start)) {
		return false
	}
	e.forwardedEnd = max(e.forwardedEnd, start+1)
	return true
}

func loadFloat(n *node, p unsafe.Pointer) float64 {
	if n.size == 8 {
		return *(*float64)(p)
	}
	return convert.Widen(*(*float32)(p))
}

func (e *Encoder) number(b []byte, n *node, p unsafe.Pointer) []byte {
	var (
		kind, lim = n.goKind, cmp.Or(n.limits, &noLimits)
		longer    []byte
		bits      uint64
		message   string
	)
	switch {
	case n.kinds != syntax.Integer:
		f := loadFloat(n, p)
		if whole := syntax.FloatNumber(f); (n.exactIntegers || n.size != 8) && whole.Magnitude > syntax.MaxSafeInteger {
			longer = e.writeInteger(b, whole)
		} else {
			longer = e.writeFloat(b, f)
		}
		bits, message = floatBits(f), lim.ofFloat(f)
	case isUnsigned(kind):
		bits = loadUint(kind, p)
		longer, message = e.writeUint(b, bits), lim.ofUint(bits)
	default:
		v := loadInt(kind, p)
		longer, bits, message = e.writeInt(b, v), uint64(v), lim.ofInt(v)
	}
	if message != "" {
		e.breaks(longer, len(b), message)
	}
	return e.listedNumber(longer, len(b), n, bits)
}

// listedNumber holds the number or boolean at start of b to n's enum, if there is one. It returns b.
func (e *Encoder) listedNumber(b []byte, start int, n *node, bits uint64) []byte {
	if n.enum != nil && !e.failed() && !n.enum.numbers[bits] {
		e.unlisted(b, start, n.enum)
	}
	return b
}

func (e *Encoder) constant(b []byte, c *constant) []byte {
	switch {
	case !e.out.Allows(c.shape):
		return e.fail(b, syntax.Malformed, syntax.UnsafeNumber)
	case e.isJSON:
		e.json.Growth += int64(len(c.cbor) * One(c.kind&syntax.Numeric != 0))
		return append(append(b, c.json...), ',')
	}
	return append(b, c.cbor...)
}

// checked appends a value, and then holds what it has written to a rule.
func (e *Encoder) checked(b []byte, n *node, p unsafe.Pointer) []byte {
	start := len(b)
	b = e.value(b, n.elem, p)
	forwarded := e.forwardedEnd > start
	if e.failed() || e.Options.Redact || (n.when == whenStrict && forwarded) || (n.when == whenTolerated && !forwarded) {
		return b
	}
	if n.elem.kinds == syntax.Numeric && n.elem.op != opConstant && math.Abs(loadFloat(n.elem, p)) > syntax.MaxSafeInteger {
		if meant, ok := n.rule.IntegerFor(loadFloat(n.elem, p)); ok {
			b = e.writeInteger(b[:start], meant)
		}
	}
	e.checker.AllowOverlap = e.Options.AllowOverlap
	if e.doc(b); e.checker.Accepts(n.rule, start-e.start) && e.checker.Fatal == nil {
		return b
	}
	if f := e.checker.Explain(n.rule, start-e.start); f.Cause != syntax.Schema || !e.echoes(b, e.start+f.Offset) {
		e.stopAt(b, f.Offset, f)
	}
	return b
}
