package api

import (
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/model"
)

func (r *reader) asyncAPI2() {
	r.componentMessages()
	for address, written := range r.object(r.root.get("channels")).members() {
		channel := r.object(written)
		// In version 2 the words are those of the application's peers.
		for _, each := range []struct {
			key       string
			direction model.Direction
		}{{"publish", model.Received}, {"subscribe", model.Sent}} {
			site := r.object(channel.get(each.key))
			if site.Node == nil {
				continue
			}
			stem := cmp.Or(join(r.trait(site, "operationId").Node.Content()), join(each.key, address))
			op := r.exchange(site, each.direction, address)
			r.carry(op, "message", each.direction, site, stem, r.alternatives(site.get("message"), stem))
		}
	}
}

// alternatives returns the payloads of an operation's message, which may be a oneOf of messages.
func (r *reader) alternatives(written Site, stem string) []*model.Schema {
	messages := []Site{written}
	if choice := r.object(written).get("oneOf"); choice.Node != nil {
		messages = r.list(choice)
	}
	var payloads []*model.Schema
	for _, written := range messages {
		message := r.object(written)
		name := cmp.Or(r.trait(message, "messageId").Node.Content(), r.trait(message, "name").Node.Content())
		switch {
		case name == "" && written.isRef() && message.key() != "message":
			name = message.key()
		case name == "" && len(messages) == 1 && !r.OnlyRefers(message.get("payload")):
			name = stem + "Payload"
		}
		payloads = append(payloads, r.message(message, name, stem))
	}
	return payloads
}

func (r *reader) asyncAPI3() {
	r.componentMessages()
	for _, table := range []Site{r.object(r.root.get("channels")), r.section("channels")} {
		for name, channel := range table.members() {
			r.channelMessages(r.object(channel), name)
		}
	}
	var ids []string
	uses := map[string]int{}
	for id, written := range r.object(r.root.get("operations")).members() {
		site := r.object(written)
		direction, ok := map[string]model.Direction{"send": model.Sent, "receive": model.Received}[site.text("action")]
		if !ok {
			if site.Node != nil {
				r.Problems.Addf(site.Node.Pos, `an operation needs an "action" that is "send" or "receive"`)
			}
			continue
		}
		channel := r.object(site.get("channel"))
		op := r.exchange(site, direction, cmp.Or(channel.text("address"), channel.key()))
		ids, uses[op.Name] = append(ids, id), uses[op.Name]+1
		r.carry(op, "message", direction, site, join(id), r.listedMessages(site, channel))
		if reply := r.object(site.get("reply")); reply.Node != nil {
			r.carry(op, "reply", (model.Received|model.Sent)&^direction, reply, join(id), r.listedMessages(reply, r.object(reply.get("channel"))))
		}
	}
	for i, op := range r.Operations {
		if uses[op.Name] > 1 {
			op.Name += " (" + ids[i] + ")"
		}
	}
}

func (r *reader) componentMessages() {
	for name, written := range r.section("messages").members() {
		if message := r.object(written); message.Node.Get("oneOf") == nil {
			r.message(message, name, "")
		}
	}
}

func (r *reader) channelMessages(channel Site, name string) []*model.Schema {
	var payloads []*model.Schema
	for key, written := range r.object(channel.get("messages")).members() {
		payloads = append(payloads, r.message(r.object(written), key, name))
	}
	return payloads
}

// listedMessages returns the payloads of an operation or a reply: those that it lists, or else all of its channel.
func (r *reader) listedMessages(site, channel Site) []*model.Schema {
	payloads := r.channelMessages(channel, channel.key())
	if site.Node.Get("messages") != nil {
		payloads = nil
		for _, written := range r.list(site.get("messages")) {
			message := r.object(written)
			payloads = append(payloads, r.message(message, message.key(), channel.key()))
		}
	}
	return payloads
}

func (r *reader) exchange(site Site, direction model.Direction, address string) *model.Operation {
	verb := "send "
	if direction == model.Received {
		verb = "receive "
	}
	op := &model.Operation{Label: site.label(verb + address)}
	r.Operations = append(r.Operations, op)
	return op
}

// carry gives an operation the union of some payloads, of which those that are nil were skipped.
func (r *reader) carry(op *model.Operation, role string, direction model.Direction, site Site, stem string, payloads []*model.Schema) {
	if payloads = slices.DeleteFunc(payloads, func(s *model.Schema) bool { return s == nil }); len(payloads) == 0 {
		return
	}
	union := r.New(site)
	union.Description, union.Deprecated = site.description(), op.Deprecated
	for _, payload := range payloads {
		member := r.ref(site.child("messages", site.Node), payload)
		member.Pos, union.AnyOf = payload.Pos, append(union.AnyOf, member)
	}
	name := suffixed(stem, join(role))
	r.names.wish(union, name, name+"Union")
	if direction == model.Received {
		r.Requests = append(r.Requests, union)
	} else {
		r.Responses = append(r.Responses, union)
	}
	op.Messages = append(op.Messages, &model.Message{Pos: union.Pos, Role: role, Direction: direction, Schema: union})
}

// trait returns a field of a message or an operation, which one of its traits may give.
func (r *reader) trait(site Site, key string) Site {
	own := site.get(key)
	if own.Node != nil && !strings.HasPrefix(r.format.Version, "2") { // in version 2 a trait overrides what it is applied to
		return own
	}
	for _, written := range slices.Backward(site.get("traits").items()) {
		if found := r.object(written).get(key); found.Node != nil {
			return found
		}
	}
	return own
}

// message returns the schema of a message's payload, or nil where it has none in JSON. It is
// named the first time, and with owner where that name is not enough.
func (r *reader) message(message Site, name, owner string) *model.Schema {
	if s, seen := r.messages[message.Node]; seen {
		return s
	}
	at, ok := r.payload(message)
	if !ok {
		r.messages[message.Node] = nil
		return nil
	}
	s := r.Schema(at, "")
	s.Description, s.Deprecated, r.messages[message.Node] = message.description(), message.Node.Get("deprecated").IsTrue(), s
	if name != "" && !r.isNamed(at, name) {
		r.names.wish(s, join(name), suffixed(name, "Message"), join(owner, suffixed(name, "Message")))
	}
	return s
}

// isNamed reports whether a site only refers to a schema that has the name already.
func (r *reader) isNamed(at Site, name string) bool {
	if !r.OnlyRefers(at) {
		return false
	}
	target, err := r.Resolve(at.text("$ref"), at)
	if component := r.components[target.Node]; component != nil {
		return Fold(component.Name) == Fold(name)
	}
	return err == nil && Fold(target.key()) == Fold(name)
}
