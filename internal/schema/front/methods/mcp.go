package methods

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// mcp reads the Model Context Protocol's schema. Its unions ClientRequest, ServerRequest,
// ClientNotification and ServerNotification list the whole messages that each side sends.
func mcp(root *doc.Node, problems *diag.Problems) *Table {
	t := &Table{RPC: model.RPC{Pos: root.Pos, Envelope: envelope.JSONRPC, Sides: [2]string{"client", "server"}}}
	t.Concurrent, t.RequestsNeedID, t.IgnoreInvalid = true, true, []string{"client"}
	defs := definitions(root)
	for _, kind := range []string{"Request", "Notification"} {
		client, server := mcpMethods(defs, "Client"+kind), mcpMethods(defs, "Server"+kind)
		for _, def := range defs.Members {
			name := mcpMethod(def.Value)
			stem, ok := strings.CutSuffix(def.Key, kind)
			if !ok || stem == "Client" || stem == "Server" || (!client[name] && !server[name]) {
				continue
			}
			e := &Entry{ParamsNode: property(def.Value, "params")}
			e.Label, e.Stem, e.From, e.Notification = labelOf(name, def.Value), stem, model.Both, kind == "Notification"
			if !server[name] {
				e.From = "client"
			} else if !client[name] {
				e.From = "server"
			}
			if !e.Notification {
				// Versions before 2026 have no XResultResponse, and no XResult where that would be empty.
				e.ResultNode = cmp.Or(property(defs.Get(stem+"ResultResponse"), "result"), defs.Get(stem+"Result"), defs.Get("EmptyResult"))
				mcpRules(e, root)
			}
			t.Entries = append(t.Entries, e)
			delete(client, name)
			delete(server, name)
		}
	}
	t.cancelBy(model.Cancel{Method: "notifications/cancelled", ID: "/requestId", Unanswered: true})
	return t.found("mcp", "a union ClientRequest", problems)
}

// mcpRules adds what the specification says of a request, and its schema does not.
func mcpRules(e *Entry, root *doc.Node) {
	e.Uncancellable, e.ReceiverCancels = e.Name == "initialize", e.Name == "subscriptions/listen"
	if e.Name == "ping" {
		e.DefaultResult = literal(root, "{}")
	}
	defs := definitions(root)
	if defs.Get("CreateTaskResult") != nil && defs.Get(e.Stem+"Result") != nil && takesTask(defs, e.ParamsNode, 0) {
		prefix := "#/$defs/"
		if root.Get("$defs") == nil {
			prefix = "#/definitions/"
		}
		e.ResultNode = literal(e.ResultNode, fmt.Sprintf(`{"anyOf": [{"$ref": %s}, {"$ref": %s}]}`,
			doc.AppendQuote(nil, prefix+e.Stem+"Result"), doc.AppendQuote(nil, prefix+"CreateTaskResult")))
	}
}

func mcpMethod(message *doc.Node) string { return constant(property(message, "method")) }

// mcpMethods returns the methods in a union. A union of one is that message's own schema.
func mcpMethods(defs *doc.Node, union string) map[string]bool {
	names := map[string]bool{}
	for _, member := range append([]*doc.Node{defs.Get(union)}, items(defs.Get(union), "anyOf")...) {
		if name := mcpMethod(cmp.Or(defs.Get(referent(member)), member)); name != "" {
			names[name] = true
		}
	}
	return names
}
