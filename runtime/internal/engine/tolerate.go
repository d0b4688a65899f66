package engine

import (
	"slices"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// Tolerated is the kind of thing that a tolerant decoder has let pass.
type Tolerated uint8

// The kinds. Package wire says what each means.
const (
	UnknownKey Tolerated = iota + 1
	UnknownValue
	UnknownVariant
	DroppedValue
	HalfSurrogate
	BadUTF8
	NullValue
	BrokenRule
	MissingValue
)

// A Toleration is one thing that was let pass.
type Toleration struct {
	What    Tolerated
	Path    string
	Message string
	// Tag is the value as a tag, if it is a scalar that was kept. It is borrowed.
	Tag string
}

// MaxReported is the most tolerations that one decode reports.
const MaxReported = 1000

// tolerations is what one decode has let pass.
type tolerations struct {
	// toleratedEnd is one more than the greatest offset of those, or 0.
	toleratedEnd int
	// noted holds the first of them, where a report is wanted.
	noted []noted
}

type noted struct {
	what    Tolerated
	offset  int
	failure failure
}

// toleratedFrom reports whether anything has been let pass in the value that starts at start.
func (t *tolerations) toleratedFrom(start int) bool { return t.toleratedEnd > start }

// forgetTolerationsFrom drops the notes about a value that is to be read again. toleratedEnd can stay: a value in which
// something was tolerated has failed the strict round of its trial, so whatever it becomes has something tolerated in it too.
func (t *tolerations) forgetTolerationsFrom(start int) {
	for len(t.noted) > 0 && t.noted[len(t.noted)-1].offset >= start {
		t.noted = t.noted[:len(t.noted)-1]
	}
}

func (d *Decoder) note(what Tolerated, offset int, f failure) {
	d.used, d.toleratedEnd = true, max(d.toleratedEnd, offset+1)
	if d.Options.Report != nil && len(d.noted) < MaxReported {
		d.noted = append(d.noted, noted{what, offset, f})
	}
}

// tolerate lets f pass if the decoder is at least at the given level, and otherwise fails with it.
func (d *Decoder) tolerate(level Tolerance, what Tolerated, f failure) {
	if d.level >= level && f.cause == syntax.Schema {
		d.note(what, f.offset, f)
	} else {
		d.stop(f)
	}
}

// unlisted deals with the scalar at start, which e does not list.
func (d *Decoder) unlisted(e *enum, start int) {
	f := failure{cause: syntax.Schema, reason: unlistedValue, offset: start, listed: e.listed}
	if e.tolerated {
		d.tolerate(Tolerant, UnknownValue, f)
	} else {
		d.tolerate(Lenient, UnknownValue, f)
	}
}

// breaks deals with the value at start, which its Go type holds although it breaks a limit.
func (d *Decoder) breaks(start int, message string) {
	d.breaksRule(failure{cause: syntax.Schema, offset: start, text: message})
}

func (d *Decoder) breaksRule(f failure) { d.tolerate(Lenient, BrokenRule, f) }

// nullAsEmpty reads null in place of a list or a map, if the decoder is lenient.
func (d *Decoder) nullAsEmpty() bool { return d.level >= Lenient && d.toleratesNull() }

func (d *Decoder) toleratesNull() bool {
	start := d.in.Pos
	if !d.readNull() {
		return false
	}
	d.note(NullValue, start, failure{cause: syntax.Schema, offset: start, text: "must not be null"})
	return true
}

// missing deals with a required field that the object at start lacks.
func (d *Decoder) missing(f *field, p unsafe.Pointer, start int) {
	level, target := ZeroMissing, unsafe.Add(p, f.offset)
	switch n := f.node.unwrapped(); {
	case f.fixed || f.optional || n.op == opNullable || n.op == opOpaque:
		level = Lenient
	case n.op == opList && d.level >= Lenient:
		level, *(*sliceHeader)(target) = Lenient, d.allocate(n, 0)
	case n.op == opMap && d.level >= Lenient:
		level = Lenient
		d.emptyMap(n, target)
	case f.node.op == opStruct && !slices.ContainsFunc(n.object.fields, func(inner field) bool { return inner.fixed || inner.required[d.Options.Direction] }):
		level = Lenient // like a map, it is then empty
	}
	d.tolerate(level, MissingValue, failure{cause: syntax.Schema, reason: missingKey, offset: start, text: f.key})
}

// recoverField follows a failure in the value of f, which starts at start. It reports
// whether the decoder has passed over that value and left the field zero.
func (d *Decoder) recoverField(f *field, p unsafe.Pointer, start int, depth int32) bool {
	if d.diagnose(f.node, start); d.failure.cause != syntax.Schema || d.level == Strict || f.forbidden {
		return false
	}
	what := DroppedValue
	// The value itself is at fault, and not a part of it.
	itself := d.failure.offset == start && d.failure.reason != missingKey
	switch isNull := d.doc().Kind(start) == syntax.Null; {
	case isNull && (!f.required[d.Options.Direction] || d.level == ZeroMissing):
		what = NullValue
	case f.dropInvalid, d.level >= Lenient && itself && f.optional, d.level == ZeroMissing && (itself || f.optional):
	default:
		return false
	}
	if f.clear(p); f.fallback != "" {
		*(*string)(unsafe.Add(p, f.offset)) = f.fallback
	}
	return d.passOver(what, start, depth)
}

// skipElement is recoverField for the element at p of the list n.
func (d *Decoder) skipElement(n *node, p unsafe.Pointer, start int, depth int32) bool {
	if !n.skipInvalid || d.failure.cause != syntax.Schema || d.level == Strict {
		return false
	}
	at(n.elem.goType, p).SetZero()
	return d.passOver(DroppedValue, start, depth)
}

func (d *Decoder) passOver(what Tolerated, start int, depth int32) bool {
	failed, m := d.failure, d.mark()
	if m.pos, m.depth = start, depth; !d.rewind(&m) {
		return false
	}
	d.note(what, start, failed)
	d.skip()
	return !d.in.Failed
}

// report hands over what a decode that has succeeded let pass, in the order of the message.
func (d *Decoder) report(repairs []json.Repair) {
	all := d.noted
	for _, repair := range repairs[:min(len(repairs), MaxReported)] {
		n := noted{BadUTF8, repair.Start, failure{cause: syntax.Malformed, offset: repair.Start, text: syntax.BadUTF8}}
		if repair.HalfSurrogate {
			n.what, n.failure.text = HalfSurrogate, "string has half a surrogate pair"
		}
		all = append(all, n)
	}
	if len(all) == 0 {
		return
	}
	slices.SortStableFunc(all, func(a, b noted) int { return a.offset - b.offset })
	offsets := make([]int, min(len(all), MaxReported))
	for i := range offsets {
		offsets[i] = all[i].offset
	}
	d.doc().Paths(offsets, func(i int, path []string) { (*d.Options.Report)(d.toleration(&all[i], path)) })
}

func (d *Decoder) toleration(n *noted, path []string) Toleration {
	f := n.failure.fault(d)
	f.Path = slices.Concat(path, d.doc().PathFrom(n.offset, f.Offset))
	redact(d.root.node, f)
	steps := min(len(path), len(f.Path))
	t := Toleration{What: n.what, Path: syntax.Pointer(f.Path[:steps]...), Message: f.Message}
	switch inner := syntax.Pointer(f.Path[steps:]...); {
	case n.what == BrokenRule:
		t.Path += inner
	case inner != "":
		t.Message = inner + " " + t.Message
	}
	if n.what == UnknownValue || n.what == BrokenRule {
		t.Tag = d.doc().Tag(f.Offset)
	}
	return t
}
