package engine

import (
	"cmp"
	"math"
	"reflect"
	"sync"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/check"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// An Encoder encodes one value, and checks it as it goes:
//
//	e := NewEncoder(table, nil)
//	*e.Value().(*T) = v
//	out, fault := e.JSON(dst)
//	e.Release()
type Encoder struct {
	// Options may be changed before encoding.
	Options Options

	table *Table
	root  root
	// source points to the value, which is in root unless the caller has given another.
	source  unsafe.Pointer
	pointer any

	json JSONWriter
	cbor CBORWriter
	// out is the state of the writer that is in use.
	out    *syntax.Output
	isJSON bool
	// buffer is what JSON is written to, and start is where the message begins in the buffer that is in use.
	buffer mem.Buffer
	start  int

	// used is set where any of the state below may have changed.
	used  bool
	fault *syntax.Fault
	// forwardedEnd is one more than the offset of the latest thing that only a tolerant decoder accepts, or 0.
	forwardedEnd int
	checker      check.Checker
	// text and opaque hold what a converted value is on the wire.
	text   string
	opaque tree.Value

	// entries is a stack of the keys of the maps that are being written.
	entries   []entry
	variables variables
}

var encoders = sync.Pool{New: func() any {
	e := new(Encoder)
	e.json.engine, e.cbor.engine = e, e
	return e
}}

// NewEncoder returns an encoder for the type of t. Where options is nil it has those of the table's profile.
func NewEncoder(t *Table, options *Options) *Encoder {
	if options == nil {
		options = t.Profile.Options()
	}
	e := newEncoder(options)
	e.table = t
	e.root.use(t.node(), &e.variables)
	return e
}

func newEncoder(options *Options) *Encoder {
	e := encoders.Get().(*Encoder) //nolint:errcheck // the pool holds nothing else
	e.Options.set(options)
	return e
}

// Value returns a pointer to a zero variable, for the caller to put the value in.
func (e *Encoder) Value() any {
	e.source, e.pointer = e.root.variable.p, e.root.variable.pointer
	return e.pointer
}

// Set copies v, which is of the table's type or a variant of it, to Value.
func (e *Encoder) Set(v any) {
	if e.Value(); v != nil {
		e.root.variable.value.Set(reflect.ValueOf(v))
	}
}

// From takes a pointer to the value, in place of a copy in Value.
func (e *Encoder) From(pointer any) { e.source, e.pointer = e.table.pointerFor(pointer), pointer }

// Release gives e back to its pool.
func (e *Encoder) Release() {
	if e.source != nil && e.source == e.root.variable.p {
		e.root.variable.value.SetZero()
	}
	e.source, e.pointer = nil, nil
	e.forget()
	e.buffer.Reset()
	encoders.Put(e)
}

// forget drops what the engine has noted about the message.
func (e *Encoder) forget() {
	if e.used {
		e.used, e.fault, e.forwardedEnd, e.text, e.opaque = false, nil, 0, "", tree.Value{}
		e.checker.Reset()
	}
}

// begin starts on a message that follows the first start bytes of its buffer.
func (e *Encoder) begin(start int, isJSON bool) {
	e.forget()
	if e.start, e.isJSON, e.out = start, isJSON, &e.cbor.Output; isJSON {
		e.out, e.json.Growth = &e.json.Output, 0
	}
	e.out.Reset(start, &e.Options.Limits)
}

// run appends the value of n at p to b, without a shortcut. JSON is followed by a comma.
func (e *Encoder) run(b []byte, n *node, p unsafe.Pointer, isJSON bool) ([]byte, *syntax.Fault) {
	e.begin(len(b), isJSON)
	return e.finish(e.value(b, n, p), n)
}

func (e *Encoder) finish(b []byte, n *node) ([]byte, *syntax.Fault) {
	switch {
	case e.fault != nil:
		redact(n, e.fault)
		return b, e.fault
	case len(b)-One(e.isJSON) > e.out.End:
		return b, syntax.TooLong(len(b)-One(e.isJSON)-e.start, e.Options.MaxBytes)
	}
	return b, nil
}

// CBOR appends the value to dst. After a fault it returns dst.
func (e *Encoder) CBOR(dst []byte) ([]byte, *syntax.Fault) {
	if e.Options.Invalid != nil {
		return dst, e.Options.Invalid
	}
	shortcut := e.root.triesShortcut(e.table, &e.Options)
	if shortcut && !e.Options.ShortcutTried {
		e.begin(len(dst), false)
		if out := e.table.Inline.AppendCBOR(&e.cbor, dst, e.pointer); !e.out.Failed(out) {
			return out, nil
		} else if e.Options.OnlyShortcut {
			return dst, gaveUp()
		}
	}
	out, f := e.run(dst, e.root.node, e.source, false)
	if f != nil {
		return dst, f
	}
	if shortcut {
		e.root.skip = shortcutPause
	}
	return out, nil
}

// JSON appends the value to dst as compact JSON. After a fault it returns dst.
func (e *Encoder) JSON(dst []byte) ([]byte, *syntax.Fault) {
	text, f := e.BorrowJSON()
	if f != nil {
		return dst, f
	}
	return appendExactly(dst, text), nil
}

// BorrowJSON is JSON into a buffer of e's own, which is valid until Release.
func (e *Encoder) BorrowJSON() ([]byte, *syntax.Fault) {
	if e.Options.Invalid != nil {
		return nil, e.Options.Invalid
	}
	limits, shortcut := &e.Options.Limits, e.root.triesShortcut(e.table, &e.Options)
	if shortcut && !e.Options.ShortcutTried {
		e.begin(0, true)
		b := e.table.Inline.AppendJSON(&e.json, e.buffer.Bytes[:0], e.pointer)
		if e.buffer.Bytes = b; !e.out.Failed(b) && json.SurelyFits(len(b), e.json.Growth, limits) {
			return b[:len(b)-1], nil
		} else if e.Options.OnlyShortcut {
			return nil, gaveUp()
		}
	}
	b, f := e.run(e.buffer.Bytes[:0], e.root.node, e.source, true)
	if (f == nil && !json.SurelyFits(len(b), e.json.Growth, limits)) || (f != nil && f.Cause == syntax.Limit) {
		b, f = e.nearTheLimit(b)
	}
	if e.buffer.Bytes = b; f != nil {
		return nil, f
	}
	if shortcut {
		e.root.skip = shortcutPause
	}
	return b[:len(b)-1], nil
}

// nearTheLimit writes JSON that may be past the limit on bytes, which holds for the value's size as CBOR.
func (e *Encoder) nearTheLimit(b []byte) ([]byte, *syntax.Fault) {
	options := e.Options
	e.Options.RoundNumbers, e.Options.KeepFloats = true, false
	b, f := e.run(b[:0], e.root.node, e.source, false)
	if e.Options = options; f != nil {
		return b, f
	}
	e.begin(0, true)
	e.out.End = math.MaxInt
	return e.finish(e.value(b[:0], e.root.node, e.source), e.root.node)
}

// doc returns the message so far, which ends b, for looking at it again.
func (e *Encoder) doc(b []byte) *tree.Doc {
	if src := mem.Borrow(b[e.start:]); e.checker.Doc.Src == "" {
		e.used = true
		e.checker.Doc.Open(src, e.isJSON)
	} else {
		e.checker.Doc.Extend(src)
	}
	return &e.checker.Doc
}

// stop fails the value that would be appended to b next, unless the message has a fault already. It returns b.
func (e *Encoder) stop(b []byte, f *syntax.Fault) []byte { return e.stopAt(b, len(b)-e.start, f) }

// stopAt fails the value at an offset in the message. The path that f has goes on from there.
func (e *Encoder) stopAt(b []byte, offset int, f *syntax.Fault) []byte {
	if e.out.Fail(); e.fault == nil {
		f.Offset, f.Path = offset, append(e.doc(b).Path(offset), f.Path...)
		e.used, e.fault = true, f
	}
	return b
}

func (e *Encoder) fail(b []byte, cause syntax.Cause, message string) []byte {
	return e.stop(b, &syntax.Fault{Cause: cause, Message: message})
}

func (e *Encoder) reject(b []byte, message string) []byte { return e.fail(b, syntax.Schema, message) }

// failed reports whether the writer has failed, with or without a fault.
func (e *Encoder) failed() bool { return e.out.End < 0 }

// forward fails the value at start of b, which only a tolerant decoder accepts, unless the caller has asked to forward such.
func (e *Encoder) forward(b []byte, start int, f syntax.Fault) {
	if e.Options.Forward || e.Options.Redact {
		e.used, e.forwardedEnd = true, max(e.forwardedEnd, start+1)
		return
	}
	const cure = "; wire.Forward() writes what a newer peer sent"
	f.Cause, f.Redacted, f.Message = syntax.Schema, cmp.Or(f.Redacted, f.Message)+cure, f.Message+cure
	e.stopAt(b, start-e.start, new(f))
}
