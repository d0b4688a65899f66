package engine

import (
	"reflect"
	"strings"

	"github.com/protogen/protogen/runtime/internal/check"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A failure is a fault that costs no allocation, since a trial may discard it. The zero
// failure beside a reader that has failed stands for bad syntax, or for a limit.
type failure struct {
	cause      syntax.Cause
	reason     reason
	want       syntax.Kind
	offset     int
	reached    int // how far the input had been read
	understood int // how much of that the schema had something to say about
	// text is the message, or the key that is missing. redacted takes its place for a secret, where it may quote that.
	text, redacted string
	listed         []string
	rule           *check.Rule
}

// A reason says how a failure's message is made.
type reason uint8

const (
	asWritten reason = iota
	wrongKind
	missingKey
	unlistedValue
	unlistedKey
	brokenRule
)

const (
	msgUnknownKey   = "unknown key"
	msgForbiddenKey = "key is not allowed"
)

// fault words f, and leaves the path to the caller.
func (f *failure) fault(d *Decoder) *syntax.Fault {
	fault := &syntax.Fault{Cause: f.cause, Offset: f.offset, Message: f.text, Redacted: f.redacted}
	switch doc := d.doc(); {
	case f.cause == syntax.None && d.in.Memory < 0:
		return syntax.Faultf(syntax.Limit, d.in.FailedAt, "decoded value exceeds the memory limit")
	case f.cause == syntax.None:
		return syntax.Faultf(syntax.Malformed, d.in.FailedAt, "the message cannot be read")
	case f.reason == wrongKind:
		fault.Message = syntax.WrongKind(f.want, doc.Kind(f.offset))
	case f.reason == missingKey:
		fault.Message = "missing key " + syntax.Quote(f.text)
	case f.reason == unlistedValue:
		fault.Message, fault.Redacted = unlisted(f.listed, doc.Show(f.offset))
	case f.reason == unlistedKey:
		fault.Message = "must have one of the keys " + strings.TrimPrefix(strings.TrimPrefix(check.OneOfMessage(f.listed), "must be "), "one of ")
		if c := doc.Children(f.offset); doc.Len(f.offset) == 1 && doc.Next(&c) {
			fault.Redacted, fault.Message = fault.Message, fault.Message+", not "+syntax.Quote(c.Key)
		}
	case f.reason == brokenRule:
		return d.checker.Explain(f.rule, f.offset)
	}
	return fault
}

// stop fails the message, unless it has a failure already.
func (d *Decoder) stop(f failure) {
	d.in.Fail()
	if d.used = true; d.failure.cause == syntax.None {
		f.reached, f.understood = max(f.reached, d.in.FailedAt), max(f.understood, d.in.FailedAt-d.undeclared)
		d.failure = f
	}
}

// reject fails the value at offset.
func (d *Decoder) reject(offset int, message string) {
	d.stop(failure{cause: syntax.Schema, offset: offset, text: message})
}

// expect fails the value at offset, unless it is of one of the given kinds. It reports whether it is.
func (d *Decoder) expect(kinds syntax.Kind, offset int) bool {
	switch kind := d.doc().Kind(offset); {
	case kind&kinds != 0:
		return true
	case kind == 0:
		d.in.Fail()
	default:
		d.stop(failure{cause: syntax.Schema, reason: wrongKind, offset: offset, want: kinds})
	}
	return false
}

// diagnose finds why the reader has failed at a value of n that starts at start, where that is the schema's business.
func (d *Decoder) diagnose(n *node, start int) {
	if d.failure.cause != syntax.None || d.in.Memory < 0 || !d.expect(n.kinds, start) {
		return
	}
	switch n.kinds {
	case syntax.Integer:
		d.reject(start, doesNotFit(n.goType.Kind()))
	case syntax.Numeric:
		d.stop(failure{cause: syntax.Malformed, offset: start, text: syntax.NotFinite})
	}
}

func doesNotFit(kind reflect.Kind) string {
	if name := kind.String(); name[0] == 'i' {
		return "does not fit in an " + name
	}
	return "does not fit in a " + kind.String()
}

// stopIfFatal fails the message where a pattern has reached the limit of work, and reports whether it has.
func (d *Decoder) stopIfFatal() bool {
	f := d.checker.Fatal
	if f != nil {
		d.stop(failure{cause: f.Cause, offset: f.Offset, text: f.Message})
	}
	return f != nil
}
