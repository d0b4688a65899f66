package diff

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// counterpartOf returns what s calls a side that it or other has: the same, unless that was renamed.
func (s *side) counterpartOf(name string, other *side) string {
	switch {
	case slices.Contains(s.Sides[:], name):
		return name
	case slices.Contains(s.Sides[:], other.Other(name)):
		return s.Other(other.Other(name))
	}
	return s.Sides[max(0, slices.Index(other.Sides[:], name))]
}

// offTheWire matches the parts of an operation's name that no peer sees: the name of a parameter
// of its path, and the id that tells it from another operation on the same channel.
var offTheWire = regexp.MustCompile(`(\{)[^{}]*\}| \([^()]*\)$`)

type exchangeKey struct{ noun, name, from string }

func keyOf(e *catalog.Exchange, from string) exchangeKey {
	if e.Noun == "operation" {
		return exchangeKey{e.Noun, offTheWire.ReplaceAllString(e.Name, "$1"), ""}
	}
	return exchangeKey{e.Noun, e.Name, from}
}

// counterparts returns, for each exchange of from, the one that to has in its place or nil.
func counterparts(from, to *side) map[*catalog.Exchange]*catalog.Exchange {
	theirs := map[exchangeKey][]*catalog.Exchange{}
	for _, e := range to.Exchanges {
		theirs[keyOf(e, e.From)] = append(theirs[keyOf(e, e.From)], e)
	}
	pairs := map[*catalog.Exchange]*catalog.Exchange{}
	for _, e := range from.Exchanges {
		for _, candidate := range theirs[keyOf(e, to.counterpartOf(e.From, from))] {
			if pairs[e] == nil || candidate.Name == e.Name {
				pairs[e] = candidate
			}
		}
	}
	return pairs
}

// pairLegs matches the messages of the methods or operations, and reports those that the reader lacks.
func (d *direction) pairLegs() (messages []*message) {
	if d.to.Sides[0] == "" && (d.breaks == OldReaders || d.from.Host != "") {
		return nil // to write a table down changes no protocol, and nor does to take an API's schemas out of it
	}
	theirs := counterparts(d.from, d.to)
	for _, e := range d.from.Exchanges {
		other := theirs[e]
		if other == nil {
			d.reportExchange(e)
			continue
		}
		if e.HTTP != nil && other.HTTP != nil {
			messages = append(messages, d.pairEndpoint(e, other)...)
			continue
		}
		for _, leg := range e.Legs {
			m := &message{name: e.Name + " " + leg.Role, reader: d.to.counterpartOf(d.from.Other(leg.From), d.from)}
			switch i := slices.IndexFunc(other.Legs, func(l catalog.Leg) bool { return l.Role == leg.Role }); {
			case i < 0 && strings.HasPrefix(leg.Role, "error "): // the reader gets it as a failure without a type
				d.reportLeg(m, change{rule: d.pick("error-removed", "error-added"), text: "it " + d.pick("is removed", "is new"), from: cmp.Or(leg.Schema, standIn(e)), to: standIn(other)})
			case i < 0:
				d.reportLeg(m, change{
					rule: d.pick("message-removed", "message-added"), text: "it " + d.pick("is removed", "is new"), from: leg.Schema, to: standIn(other),
				})
			case other.Legs[i].Schema == nil: // a reader that takes nothing looks at nothing
			case leg.Schema != nil || !acceptsAny(other.Legs[i].Schema, "null", "[]", "{}"): // for which the stubs let nothing stand
				m.from, m.to = d.writes(cmp.Or(leg.Schema, nothingSent(e))), d.reads(other.Legs[i].Schema)
				messages = append(messages, m)
			}
		}
	}
	return messages
}

// standIn returns a schema that has the place of an exchange.
func standIn(e *catalog.Exchange) *model.Schema {
	return &model.Schema{Pos: e.Pos, Kinds: impl.AnyKind}
}

// acceptsAny reports whether p accepts one of some JSON texts.
func acceptsAny(p *model.Schema, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		v, err := wire.ParseJSON([]byte(text))
		return err == nil && check.Accepts(p, v)
	})
}

// nothingSent stands for parameters or a result that are left out, as an empty object.
func nothingSent(e *catalog.Exchange) *model.Schema {
	return &model.Schema{Pos: e.Pos, Kinds: impl.Object, MaxProperties: new(int64)}
}

// reportExchange reports a method or an operation that the reader's document lacks. Whichever way
// an operation's messages go, it is the host that offers it.
func (d *direction) reportExchange(e *catalog.Exchange) {
	reader := cmp.Or(d.to.Host, d.to.counterpartOf(d.from.Other(e.From), d.from))
	rule := "method"
	if e.Noun == "operation" {
		rule = e.Noun
	}
	d.reportLeg(&message{name: e.Name, reader: reader}, change{
		rule: rule + d.pick("-removed", "-added"), text: "the " + e.Noun + d.pick(" is removed", " is new"), from: standIn(e), to: d.to.Root,
	})
}

// reportLeg adds a finding that needs no witness.
func (d *direction) reportLeg(m *message, c change) { d.add(rootSite(m), c, Finding{Breaks: d.breaks}) }

// judgedInExchanges returns the names of the definitions that are compared only as they travel,
// since to compare them in both directions would undo the order of upgrading.
func (d *direction) judgedInExchanges() map[string]bool {
	judged := map[string]bool{}
	if d.First == AnySide || d.Definitions || d.from.Exchanges == nil || d.to.Exchanges == nil {
		return judged
	}
	for _, s := range []*side{d.from, d.to} {
		// What travels may be a copy of a definition, for one direction, which stands in the same place.
		travels := map[Place]bool{}
		for p := range catalog.Reach(s.Carried()...) {
			travels[PlaceOf(p)] = true
		}
		for name, p := range s.definitions {
			// A union of messages that each travel, such as all events, adds nothing to them.
			variants := p.Under(model.KeyAnyOf | model.KeyOneOf)
			gathers := variants != nil && !p.HasOwnConstraint() && !slices.ContainsFunc(variants, func(v *model.Schema) bool { return !travels[PlaceOf(v.Target())] })
			judged[name] = judged[name] || travels[PlaceOf(p)] || gathers
		}
	}
	return judged
}

// tableChanges compares what two method tables say of the framing, which no schema shows.
func tableChanges(older, newer *side) (findings []Finding) {
	was, now := older.RPC, newer.RPC
	if was == nil || now == nil {
		return nil
	}
	note := func(f Finding, what string, from, to any) {
		if from != to {
			f.Breaks, f.Message = Unknown, fmt.Sprintf("%s from %v to %v", what, from, to)
			findings = append(findings, f)
		}
	}
	table := Finding{Rule: "table-changed", Definition: "the method table", Old: placeAt(was.Pos, ""), New: placeAt(now.Pos, "")}
	note(table, "the envelope changes", was.Envelope, now.Envelope)
	note(table, "cancelling changes", cancelling(was.Cancel), cancelling(now.Cancel))
	for _, m := range was.Methods {
		i := slices.IndexFunc(now.Methods, func(n *model.RPCMethod) bool { return n.Name == m.Name && n.Notification == m.Notification })
		if i < 0 {
			continue
		}
		// Positions that come or go at the end show in the comparison of the parameters.
		n := now.Methods[i]
		common := min(len(m.Positional), len(n.Positional))
		method := Finding{Rule: "table-changed", Definition: m.Name + " params", Old: placeAt(m.Pos, ""), New: placeAt(n.Pos, "")}
		if m.Params != nil && n.Params != nil {
			note(method, "their form changes", passing(m, common), passing(n, common))
		}
	}
	return findings
}

func cancelling(c *model.Cancel) string {
	switch {
	case c == nil:
		return "none"
	case c.Unanswered:
		return c.Method + " with the id at " + c.ID + " and no answer"
	}
	return c.Method + " with the id at " + c.ID
}

// passing words how a method's parameters travel, with at most n positions.
func passing(m *model.RPCMethod, n int) string {
	array := "an array"
	if n > 0 {
		array = "[" + strings.Join(m.Positional[:n], ", ") + "]"
	}
	switch {
	case m.Positional == nil:
		return "an object"
	case m.ByName:
		return array + " or an object"
	}
	return array
}
