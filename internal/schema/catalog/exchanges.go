package catalog

import (
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/schema/model"
)

// An Exchange is a method or an operation. A method that both sides send gives two.
type Exchange struct {
	model.Label
	// Noun is "method", "notification" or "operation". With Name and From it tells the exchange from all others.
	Noun string
	// From is the side that sends a method. It is empty for an operation.
	From string
	Legs []Leg
	// HTTP is set for an operation over HTTP, and FromHost where the described application makes its request, as for a webhook.
	HTTP     *model.Endpoint
	FromHost bool
}

// A Leg is one message of an exchange.
type Leg struct {
	// Role is such as "params", "result", "request" or "response 200".
	Role string
	// From is the side that writes the message.
	From string
	// Schema is nil where a method sends nothing on this leg.
	Schema *model.Schema
	// Optional is set on a request's body that may be left out.
	Optional bool
}

// Other returns the side that is not side.
func (c *Catalog) Other(side string) string {
	if side == c.Sides[0] {
		return c.Sides[1]
	}
	return c.Sides[0]
}

// Carried returns the schemas of all legs.
func (c *Catalog) Carried() []*model.Schema {
	var schemas []*model.Schema
	for _, e := range c.Exchanges {
		schemas = append(schemas, slices.DeleteFunc(e.HTTP.Schemas(), func(s *model.Schema) bool { return s == nil })...)
		for _, leg := range e.Legs {
			if leg.Schema != nil {
				schemas = append(schemas, leg.Schema)
			}
		}
	}
	return schemas
}

func (c *Catalog) addExchanges() {
	switch {
	case c.RPC != nil:
		c.Sides = c.RPC.Sides
		for _, m := range c.RPC.Methods {
			c.addMethod(m)
		}
	case c.API != nil:
		if c.Sides = [2]string{"client", "server"}; strings.HasPrefix(c.API.Format, "AsyncAPI") {
			c.Sides = [2]string{"peer", "application"}
		}
		for _, operation := range c.API.Operations {
			c.addOperation(operation)
		}
	}
	if c.API != nil {
		c.Host = c.Sides[1]
	}
}

func (c *Catalog) addMethod(m *model.RPCMethod) {
	for _, side := range c.Sides {
		if !m.SentBy(side) {
			continue
		}
		e := &Exchange{Label: m.Label, Noun: "notification", From: side, Legs: []Leg{{Role: "params", From: side, Schema: m.Params}}}
		if !m.Notification {
			e.Noun, e.Legs = "method", append(e.Legs, Leg{Role: "result", From: c.Other(side), Schema: m.Result})
		}
		for _, declared := range m.Errors {
			e.Legs = append(e.Legs, Leg{Role: "error " + strconv.Itoa(declared.Code), From: c.Other(side), Schema: declared.Data})
		}
		c.Exchanges = append(c.Exchanges, e)
	}
}

func (c *Catalog) addOperation(operation *model.Operation) {
	e := &Exchange{Label: operation.Label, Noun: "operation", HTTP: operation.HTTP, FromHost: operation.HTTP != nil && operation.HTTP.FromHost}
	for _, m := range operation.Messages {
		leg := Leg{m.Role, c.Sides[0], m.Schema, m.Optional}
		if m.Direction == model.Sent {
			leg.From = c.Sides[1]
		}
		e.Legs = append(e.Legs, leg)
	}
	c.Exchanges = append(c.Exchanges, e)
}

// libraryMessages returns the definitions that no others use, and then the other schemas that exchanges carry whole.
func (c *Catalog) libraryMessages(defs []*model.Schema) []*model.Schema {
	messages := unused(defs)
	listed := map[*model.Schema]bool{}
	for _, p := range messages {
		listed[p.Target()] = true
	}
	for _, p := range c.Carried() {
		if p = p.Target(); !listed[p] && p.Constrains() {
			messages, listed[p] = append(messages, p), true
		}
	}
	return messages
}
