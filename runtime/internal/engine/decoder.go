package engine

import (
	"reflect"
	"sort"
	"sync"

	"github.com/protogen/protogen/runtime/internal/check"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// A Decoder decodes one message into a variable of its own, from which the caller copies the value:
//
//	d := NewDecoder(table, nil)
//	fault := d.JSON(text)
//	v := *d.Value().(*T)
//	d.Release()
type Decoder struct {
	// Options may be changed before decoding.
	Options Options

	table *Table
	root  root

	json JSONReader
	cbor CBORReader
	// in is the state of the reader that is in use.
	in     *syntax.Input
	isJSON bool
	// level is the tolerance in force, which a trial lowers for its first rounds.
	level Tolerance
	// undeclared counts the bytes of opaque values, of which the schema has nothing to say.
	undeclared int

	// used is set where any of the state below may have changed.
	used    bool
	failure failure
	checker check.Checker
	trials  trials
	tolerations
	// seen is a stack of the masks for the keys of large structs, and spills one of conditional fields that await a look.
	seen   []uint64
	spills []spill
	// text and opaque hold what a converted value is on the wire.
	text   string
	opaque tree.Value

	variables variables
}

var decoders = sync.Pool{New: func() any {
	d := new(Decoder)
	d.json.engine, d.cbor.engine = d, d
	return d
}}

// NewDecoder returns a decoder for the type of t. Where options is nil it has those of the table's profile.
func NewDecoder(t *Table, options *Options) *Decoder {
	if options == nil {
		options = t.Profile.Options()
	}
	d := newDecoder(t.node(), options)
	d.table = t
	return d
}

// noTable stands for the table of a node that is decoded on its own.
var noTable Table

func newDecoder(n *node, options *Options) *Decoder {
	d := decoders.Get().(*Decoder) //nolint:errcheck // the pool holds nothing else
	d.Options.set(options)
	d.table = &noTable
	d.root.use(n, &d.variables)
	return d
}

// Value returns a pointer to the decoded value, which is zero after a fault. It is valid until Release.
func (d *Decoder) Value() any { return d.root.variable.pointer }

// Store copies the decoded value to what target points to.
func (d *Decoder) Store(target any) { reflect.ValueOf(target).Elem().Set(d.root.variable.value) }

// Release gives d back to its pool.
func (d *Decoder) Release() {
	d.root.variable.value.SetZero()
	d.release()
}

func (d *Decoder) release() {
	d.forget()
	if d.isJSON {
		d.json.Release()
	} else {
		d.cbor.Src = ""
	}
	decoders.Put(d)
}

// forget drops what the engine has noted about the message.
func (d *Decoder) forget() {
	if d.undeclared = 0; d.used {
		d.used, d.failure, d.trials, d.tolerations = false, failure{}, trials{}, tolerations{}
		d.text, d.opaque = "", tree.Value{}
		d.checker.Reset()
	}
}

// doc returns the message, for looking at it again.
func (d *Decoder) doc() *tree.Doc {
	if d.checker.Doc.Src == "" {
		d.used = true
		d.checker.Doc.Open(d.in.Src, d.isJSON)
	}
	return &d.checker.Doc
}

// CBOR decodes a payload of exactly one item.
func (d *Decoder) CBOR(payload string) *syntax.Fault {
	d.in, d.isJSON = &d.cbor.Input, false
	if d.Options.Invalid != nil {
		return d.Options.Invalid
	}
	r, shortcut := &d.cbor, d.root.triesShortcut(d.table, &d.Options)
	if shortcut && !d.Options.ShortcutTried {
		r.Reset(payload, &d.Options.Limits)
		d.level = Strict
		if d.table.Inline.DecodeCBOR(r, d.Value()); !r.Failed && r.Pos == len(payload) {
			return nil
		} else if d.discard(); d.Options.OnlyShortcut {
			return gaveUp()
		}
	}
	r.Reset(payload, &d.Options.Limits)
	if d.walk(); !r.Failed && r.Pos == len(payload) {
		d.succeed(shortcut, nil)
		return nil
	}
	_, _, f := tree.CheckCBOR(payload, &d.Options.Limits)
	return d.explain(f)
}

// JSON decodes exactly one value.
func (d *Decoder) JSON(text string) *syntax.Fault {
	d.in, d.isJSON = &d.json.Input, true
	if d.Options.Invalid != nil {
		return d.Options.Invalid
	}
	f := d.decodeJSON(text, nil)
	if f == nil || f.Cause != syntax.Malformed || d.Options.Tolerance == Strict || d.Options.OnlyShortcut {
		return f
	}
	mended, repairs := json.Mend(text)
	if repairs == nil {
		return f
	}
	d.forget()
	if f = d.decodeJSON(mem.Borrow(mended), repairs); f != nil {
		if i := sort.Search(len(repairs), func(i int) bool { return repairs[i].End > f.Offset }); i > 0 {
			f.Offset -= repairs[i-1].Growth
		}
	}
	return f
}

func (d *Decoder) decodeJSON(text string, repairs []json.Repair) *syntax.Fault {
	r, limits := &d.json, &d.Options.Limits
	fits := false // the text is known to be within the limit on bytes
	if !json.SurelyFits(len(text), 0, limits) {
		if _, f := json.Check(text, limits); f != nil {
			return d.explain(f)
		}
		fits = true
	}
	shortcut := repairs == nil && d.root.triesShortcut(d.table, &d.Options)
	if shortcut && !d.Options.ShortcutTried {
		r.Reset(text, limits)
		d.level = Strict
		if d.table.Inline.DecodeJSON(r, d.Value()); r.AtEnd() && (fits || json.SurelyFits(len(text), r.Growth, limits)) {
			return nil
		} else if d.discard(); d.Options.OnlyShortcut {
			return gaveUp()
		}
	}
	r.Reset(text, limits)
	d.walk()
	var f *syntax.Fault
	if !r.AtEnd() || (!fits && !json.SurelyFits(len(text), r.Growth, limits)) {
		_, f = json.Check(text, limits)
	}
	if f != nil || !r.AtEnd() {
		return d.explain(f)
	}
	d.succeed(shortcut, repairs)
	return nil
}

// discard undoes a decode that has failed.
func (d *Decoder) discard() {
	d.root.variable.value.SetZero()
	d.forget()
}

func (d *Decoder) walk() {
	if d.level = d.Options.Tolerance; !d.in.Failed {
		d.value(d.root.node, d.root.variable.p)
	}
}

func (d *Decoder) succeed(afterShortcut bool, repairs []json.Repair) {
	if afterShortcut {
		d.root.skip = shortcutPause
	}
	if d.Options.Report != nil {
		d.report(repairs)
	}
}

// explain returns the fault of a decode that has failed. A fault of syntax comes before one of the schema, wherever it lies.
func (d *Decoder) explain(f *syntax.Fault) *syntax.Fault {
	d.root.variable.value.SetZero()
	if f == nil {
		f = d.failure.fault(d)
		f.Path = d.doc().Path(f.Offset)
	}
	redact(d.root.node, f)
	return f
}

// DecodeField decodes JSON that the generator has checked as the value of a key of owner's struct. target points to the
// type of that value, which is nullable where the field is a Maybe.
func DecodeField(owner *Table, key string, target any, text string) {
	o, into := owner.keys(), reflect.ValueOf(target).Elem()
	i := o.index.Find(key)
	if i < 0 {
		return
	}
	if o.fields[i].maybe {
		into.Field(1).SetBool(true)
		into = into.Field(0)
	}
	d := newDecoder(o.fields[i].node, &Options{Limits: syntax.Loosest})
	defer d.Release()
	if d.JSON(text) == nil {
		into.Set(d.root.variable.value)
	}
}
