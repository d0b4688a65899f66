package methods

import (
	"cmp"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// acpSenders gives the sender for each x-side, which names the receiver. A proxy is an agent to one neighbour and a client to the other.
var acpSenders = map[string]string{"agent": "client", "client": "agent", "protocol": model.Both, "both": model.Both, "proxy": model.Both}

// acp reads the Agent Client Protocol's schema, where parameters and results have an x-method and an x-side.
func acp(root *doc.Node, problems *diag.Problems) *Table {
	t := &Table{RPC: model.RPC{Pos: root.Pos, Envelope: envelope.JSONRPC, Sides: [2]string{"agent", "client"}, Concurrent: true}}
	defs := definitions(root)
	results, prose := map[string]*doc.Node{}, map[string]string{}
	for _, def := range defs.Members {
		if name := text(def.Value, "x-method"); name != "" && strings.HasSuffix(def.Key, "Response") {
			results[name] = def.Value
		}
		acpProse(property(def.Value, "params"), prose)
	}
	for _, def := range defs.Members {
		name := text(def.Value, "x-method")
		if name == "" || strings.HasSuffix(def.Key, "Response") {
			continue
		}
		e := &Entry{ParamsNode: def.Value}
		e.Label, e.From = labelOf(name, def.Value), acpSenders[text(def.Value, "x-side")]
		e.Description = cmp.Or(prose[def.Key], e.Description)
		if e.From == "" {
			problems.Addf(def.Pos, `%s has an "x-method", so its "x-side" must be agent, client, proxy, both or protocol`, def.Key)
		}
		if stem, ok := strings.CutSuffix(def.Key, "Request"); ok {
			e.Stem, e.ResultNode = stem, results[name]
		} else {
			e.Notification = true
		}
		// From version 2 a prompt is answered at once, and there is no call to end.
		if name == "session/cancel" && property(results["session/prompt"], "stopReason") != nil {
			e.Cancels = &model.Cancels{Pos: def.Pos, Method: "session/prompt", Key: "/sessionId", Result: literal(def.Value, `{"stopReason": "cancelled"}`)}
		}
		t.Entries = append(t.Entries, e)
	}
	t.cancelBy(model.Cancel{Method: "$/cancel_request", ID: "/requestId"})
	return t.found("acp", `definitions with an "x-method"`, problems)
}

// acpProse collects what an envelope's unions say of each definition in them. That describes
// the method, where the definition describes only its parameters.
func acpProse(union *doc.Node, prose map[string]string) {
	for _, variant := range items(union, "anyOf") {
		if parts := items(variant, "allOf"); len(parts) == 1 {
			prose[referent(parts[0])] = text(variant, "description")
		}
		acpProse(variant, prose)
	}
}
