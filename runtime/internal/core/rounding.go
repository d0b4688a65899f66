package core

import (
	"cmp"
	"slices"
)

// A number is kept or refused, except that a float64 of a generated type is the nearest one. This file
// holds what that takes beyond ±2^53, where every number is nine bytes of CBOR however it is written.

// A rounding is a float item that does not tell all of its JSON number.
type rounding struct {
	at int
	jsonNumber
}

// A change is an item that a decoded value will not write back, and the one that it will.
type change struct {
	at   int
	item wideItem
}

type wideItem = [9]byte

const msgLostDigits = "integer is beyond 64 bits, and a float64 would change it"

// roundedIn returns the roundings from start up to end.
func (n *Notes) roundedIn(start, end int) []rounding {
	search := func(at int) int {
		i, _ := slices.BinarySearchFunc(n.rounded, at, func(r rounding, at int) int { return cmp.Compare(r.at, at) })
		return i
	}
	return n.rounded[search(start):search(end)]
}

// lostIn returns where the first integer from start up to end is that an opaque value cannot keep, or -1.
func (n *Notes) lostIn(start, end int, limits *Limits) int {
	if !limits.RoundNumbers {
		for _, r := range n.roundedIn(start, end) {
			if r.loss == lostDigits {
				return r.at
			}
		}
	}
	return -1
}

// Lost returns why cbor, which n is about, may not be kept as an opaque value, or nil.
func (n *Notes) Lost(cbor string, limits *Limits) *Fault {
	if at := n.lostIn(0, len(cbor), limits); at >= 0 {
		return Locate(&Fault{Cause: Malformed, Offset: at, Message: msgLostDigits}, cbor)
	}
	return nil
}

// keepWhole fails where the item just read, which is kept as it is, has lost an integer.
func keepWhole(d *Decoder) {
	forgetChanges(d)
	if at := d.notes.lostIn(d.last, d.pos, &d.limits); at >= 0 {
		d.stop(failure{cause: Malformed, offset: at, message: msgLostDigits})
	}
}

// forgetChanges drops what a failed trial noted from the item just read on.
func forgetChanges(d *Decoder) { d.changes = d.changes[:changesFrom(d, d.last)] }

func changesFrom(d *Decoder, start int) int {
	i := len(d.changes)
	for i > 0 && d.changes[i-1].at >= start {
		i--
	}
	return i
}

// asDecoded returns what the number just read, which is n in CBOR, is to a type of the given kinds.
func asDecoded(d *Decoder, n number, kinds Kind) number {
	forgetChanges(d)
	decoded := n
	if kinds != Integer {
		decoded = numberOf(n.float)
	} else if rounded := d.notes.roundedIn(d.last, d.pos); len(rounded) > 0 {
		if decoded = rounded[0].number; rounded[0].loss == lostFraction {
			d.Reject(wrongKind(Integer, Fraction))
		}
	}
	if decoded != n && (decoded.exact || kinds != Integer) {
		d.changes = append(d.changes, change{d.last, wideItemOf(decoded, kinds == Integer)})
	}
	return decoded
}

func wideItemOf(n number, integer bool) (item wideItem) {
	if integer {
		n.appendIdentity(item[:0])
	} else {
		appendFloat64(item[:0], n.float)
	}
	return item
}

// checkChanged holds the item just read, which began at start and has passed rule, to it once more as it
// would be written back. So whatever decodes also encodes.
func checkChanged(d *Decoder, start int, rule *Rule) {
	changes := d.changes[changesFrom(d, start):]
	if len(changes) == 0 || d.failed {
		return
	}
	if changes[0].at == start {
		spellFor(rule, &changes[0].item)
	}
	item := []byte(d.src[start:d.pos])
	for _, c := range changes {
		copy(item[c.at-start:], c.item[:])
	}
	c := checker{src: Borrow(item)}
	if f := c.run(rule, 0); f != nil {
		d.stop(failure{cause: f.Cause, offset: start + f.Offset, message: f.Message + " once numbers are rounded to float64"})
	}
}

// spellFloat respells the last item of b, which begins at start, if it is a float64 beyond ±2^53.
func spellFloat(e *Encoder, b []byte, start int, rule *Rule) {
	if e.wideFloatEnd == len(b) && len(b)-start == len(wideItem{}) {
		spellFor(rule, (*wideItem)(b[start:]))
	}
}

// spellFor turns a float into an integer that rounds to it, where rule
// lists that integer, or has it as a bound, and would refuse the float itself.
func spellFor(rule *Rule, item *wideItem) {
	if item[0] != itemFloat64 {
		return
	}
	n := numberAt(Borrow(item[:]), 0)
	var meant number
	for _, text := range rule.Enum {
		if text[0] != '-' && text[0]-'0' > 9 {
			continue
		}
		if member := parseNumber(text); member == n {
			return
		} else if member.float == n.float && !meant.exact {
			meant = member
		}
	}
	for _, b := range rule.parsed().bounds {
		if !b.exclusive && b.number.float == n.float && n.compare(b.number) == b.side {
			meant = b.number
		}
	}
	if meant.exact {
		*item = wideItemOf(meant, true)
	}
	for _, part := range rule.AllOf {
		spellFor(part, item)
	}
}
