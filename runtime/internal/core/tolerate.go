package core

import (
	"slices"
	"strconv"
	"strings"
)

// Tolerated is the kind of thing that a tolerant decoder let pass.
type Tolerated uint8

// The kinds.
const (
	UnknownKey Tolerated = iota + 1
	UnknownValue
	UnknownVariant
	DroppedValue
	HalfSurrogate
)

// A Toleration is one thing that was let pass. Path is found from Offset, once the decode has succeeded.
type Toleration struct {
	What    Tolerated
	Offset  int
	Path    string
	Message string
}

// MaxReported is the most tolerations that one decode reports.
const MaxReported = 1000

const msgUnknownKey = "unknown key"

// UnknownVariantMessage is the message for encoding a union's variant for unknown tags.
const UnknownVariantMessage = "is an unknown variant"

// TolerantDefaults is Defaults for a tolerant package.
func TolerantDefaults(wide bool) Limits {
	return Limits{MaxMemory: DefaultMaxMemory, MaxBytes: DefaultMaxBytes, MaxItems: DefaultMaxItems, MaxDepth: DefaultMaxDepth, Wide: wide, Tolerant: true}
}

// tolerance is what one decode has let pass.
type tolerance struct {
	// strict is set while a trial looks for a variant that needs nothing let pass.
	strict bool
	count  int
	// kept holds the first of them, where a report is wanted.
	kept []Toleration
}

func (t *tolerance) forgetAfter(count int) { t.count, t.kept = count, t.kept[:min(count, len(t.kept))] }

func (d *Decoder) tolerant() bool { return d.limits.Tolerant && !d.trials.strict }

func (d *Decoder) reporting() bool { return d.limits.Report != nil && d.trials.count < MaxReported }

func (d *Decoder) tolerate(what Tolerated, offset int, message string) {
	if d.reporting() {
		d.trials.kept = append(d.trials.kept, Toleration{What: what, Offset: offset, Message: message})
	}
	d.trials.used = true
	d.trials.count++
}

func (d *Decoder) tolerateUnlisted(what Tolerated, offset int, message string) {
	if d.reporting() && !d.failed {
		message = unlistedMessage(message, showItem(d.src, offset))
	}
	d.tolerate(what, offset, message)
}

// Tolerated counts what has been let pass so far. A check that a newer schema may have loosened
// is skipped where this has grown during its item.
func (d *Decoder) Tolerated() int { return d.trials.count }

// TolerateKey lets pass the key just read, which a closed object does not declare.
func (d *Decoder) TolerateKey() {
	if d.tolerant() {
		d.tolerate(UnknownKey, d.last, msgUnknownKey)
	} else {
		d.Reject(msgUnknownKey)
	}
}

// TolerateValue lets pass the item just read, which its enum does not list.
func (d *Decoder) TolerateValue(message string) {
	if d.tolerant() {
		d.tolerateUnlisted(UnknownValue, d.last, message)
	} else {
		d.Unlisted(message)
	}
}

// UnknownTag looks ahead at the value of key in the next item. Where that is of the given kinds it is
// let pass as the tag of an unknown variant, and returned.
func (d *Decoder) UnknownTag(key string, kinds Kind, message string) (tag string, ok bool) {
	return d.unknownAt(find(d.src, d.pos, key), kinds, message)
}

// UnknownScalar is UnknownTag for an item that is its own tag.
func (d *Decoder) UnknownScalar(kinds Kind, message string) (tag string, ok bool) {
	return d.unknownAt(d.pos, kinds, message)
}

// UnknownOnlyKey is UnknownTag for a map whose only key is its tag.
func (d *Decoder) UnknownOnlyKey(message string) (tag string, ok bool) {
	if major, n, pos := head(d.src, d.pos); major == majorMap && n == 1 {
		return d.unknownAt(pos, String, message)
	}
	return "", false
}

func (d *Decoder) unknownAt(pos int, kinds Kind, message string) (string, bool) {
	if d.failed || !d.tolerant() || pos < 0 || KindAt(d.src, pos)&kinds == 0 {
		return "", false
	}
	d.tolerateUnlisted(UnknownVariant, pos, message)
	return d.own(strings.TrimPrefix(TagOf(d.src, pos), TagNumber)), true
}

// Recover reports whether the item at m has failed the schema and is now passed over.
// The caller then clears what it has decoded of it.
func (d *Decoder) Recover(m *Mark) bool { return d.failed && d.recover(m) }

func (d *Decoder) recover(m *Mark) bool {
	if d.failure.cause != Schema || !d.tolerant() || m.pos >= len(d.src) {
		return false
	}
	failed := d.failure
	if !d.rewind(*m) {
		return false
	}
	var message string
	if d.reporting() {
		if message = failed.words(d.src); failed.offset > m.pos {
			message = Locate(&Fault{Offset: failed.offset - m.pos}, d.src[m.pos:]).Path + " " + message
		}
	}
	d.tolerate(DroppedValue, m.pos, message)
	end := d.item(m.pos, d.depth)
	if end < 0 {
		d.malformed()
		return false
	}
	d.pos = end
	return true
}

// report hands over what a decode that has succeeded let pass, with the paths.
func (d *Decoder) report() {
	tolerations := d.trials.kept
	for _, at := range d.notes.Mended[:min(len(d.notes.Mended), MaxReported)] {
		tolerations = append(tolerations, Toleration{What: HalfSurrogate, Offset: at, Message: "string has half a surrogate pair"})
	}
	if len(tolerations) == 0 {
		return
	}
	slices.SortStableFunc(tolerations, func(a, b Toleration) int { return a.Offset - b.Offset })
	src, report := d.src, *d.limits.Report
	tolerations = tolerations[:min(len(tolerations), MaxReported)]
	var (
		path []byte
		walk func(pos int) (end int)
	)
	// walk reports all that lies in the item at pos. A key counts as its value.
	walk = func(pos int) int {
		for ; len(tolerations) > 0 && tolerations[0].Offset <= pos; tolerations = tolerations[1:] {
			tolerations[0].Path = string(path)
			report(tolerations[0])
		}
		major, n, next := head(src, pos)
		if major != majorMap && major != majorArray {
			return skip(src, pos)
		}
		outer := len(path)
		for i := uint64(0); i < n && len(tolerations) > 0; i++ {
			if path = append(path[:outer], '/'); major == majorArray {
				path = strconv.AppendUint(path, i, 10)
			} else {
				var key string
				key, next = textAt(src, next)
				path = append(path, Token(key)...)
			}
			next = walk(next)
		}
		path = path[:outer]
		return next
	}
	walk(0)
}

// Tolerate fails the item that is about to be appended to b, which only a tolerant decoder
// accepts, unless the caller has asked to forward such.
//
//go:noinline
func (e *Encoder) Tolerate(b []byte, message string) {
	if e.limits.Forward {
		e.tolerated++
	} else {
		e.Reject(b, NotForwarded(message))
	}
}

// NotForwarded adds the cure to the message for something tolerated that an encoder refuses.
func NotForwarded(message string) string {
	return message + "; wire.Forward() writes what a newer peer sent"
}

// AppendUnknown appends v as an unknown variant. A program can make one of anything, so it is held to what decode tolerates.
func AppendUnknown(e *Encoder, b []byte, v Value, decode func(*Decoder)) []byte {
	if e.Tolerate(b, UnknownVariantMessage); e.fault != nil {
		return b
	}
	d := e.rereader(Raw(v))
	decode(d)
	longer := AppendValue(e, b, v)
	if f := Finish(d); f != nil && len(longer) > len(b) {
		e.stop(longer[:len(b)+f.Offset], f)
	}
	return longer
}

// TolerateKey is Tolerate for the key that b ends in.
func (e *Encoder) TolerateKey(b []byte) { e.Tolerate(b, msgUnknownKey) }

// TolerateValue is Tolerate for the scalar that b ends in, from start on, which message does not list.
func (e *Encoder) TolerateValue(b []byte, start int, message string) {
	if !e.limits.Forward && e.fault == nil {
		message = unlistedMessage(message, showItem(Borrow(b), start))
	}
	e.Tolerate(b[:start], message)
}

// Tolerated counts what has been forwarded so far, as the decoder's method does.
func (e *Encoder) Tolerated() int { return int(e.tolerated) }
