package diff

import (
	"cmp"
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
)

// A message is a schema of whole messages on each side.
type message struct {
	name     string
	from, to *model.Schema
	// reader is the side that reads it, where it belongs to a method or an operation.
	reader string
	// explained is set once a finding covers a difference between the two.
	explained bool
}

func (d *direction) newMessage(name string, from, to *model.Schema) *message {
	return &message{name: name, from: d.writes(from), to: d.reads(to)}
}

// pairDefinitions matches the schemas of the two sides: the messages, and the other definitions.
func (d *direction) pairDefinitions() (messages, parts []*message) {
	libraries := d.from.Library && d.to.Library
	if !libraries {
		messages = append(messages, d.newMessage("", d.from.Any, d.to.Any))
	}
	judged := d.judgedInExchanges()
	for _, p := range d.from.Defs {
		name := d.from.Name(p)
		switch q := d.to.definitions[name]; {
		case judged[name]:
		case q == nil && d.from.Host != "" && d.from.Exchanges != nil && d.to.Exchanges != nil: // a component that never travels
		case (libraries && slices.Contains(d.from.Messages, p)) || slices.Contains(d.from.Payloads, p):
			if q = cmp.Or(q, d.renamed(p)); q != nil {
				messages = append(messages, d.newMessage(name, p, q))
				continue
			}
			m := &message{name: name, from: p, to: d.to.Any}
			d.report(rootSite(m), d.gap(m), change{
				rule: d.pick("message-removed", "message-added"), text: name + d.pick(" is removed", " is new"), from: p, to: d.to.Root,
			})
		case q != nil && (libraries || d.Definitions):
			parts = append(parts, d.newMessage(name, p, q))
		}
	}
	return messages, parts
}

// renamed returns the definition that p has become, among those whose name is on the other side alone:
// one that accepts the same, or else the only message that shares a value with it.
func (d *direction) renamed(p *model.Schema) *model.Schema {
	var overlapping []*model.Schema
	for _, q := range d.to.Defs {
		if d.from.definitions[d.to.Name(q)] != nil {
			continue
		}
		a, b := d.Of(p), d.Of(q)
		if d.Find(a, b.Not()).Empty() && d.Find(b, a.Not()).Empty() {
			return q
		}
		if slices.Contains(d.to.Messages, q) && d.Find(a, b).Value != nil {
			overlapping = append(overlapping, q)
		}
	}
	if len(overlapping) == 1 && !d.Find(d.Of(p), d.Of(d.to.Any).Not()).Empty() {
		return overlapping[0]
	}
	return nil
}
