package methods

import (
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// dap reads the Debug Adapter Protocol's schema, where each message extends Request, Response or
// Event. The adapter sends the events and the reverse requests.
func dap(root *doc.Node, problems *diag.Problems) *Table {
	t := &Table{RPC: model.RPC{Pos: root.Pos, Envelope: envelope.DAP, Sides: [2]string{"client", "adapter"}, Sequential: true}}
	defs := definitions(root)
	reverse := dapReverse(defs)
	for _, def := range defs.Members {
		base, own := dapParts(def.Value)
		e := &Entry{}
		e.Stem, e.From = strings.TrimSuffix(def.Key, base), "adapter"
		switch command, event := constant(property(own, "command")), constant(property(own, "event")); {
		case base == "Event" && event != "":
			e.Label, e.Notification, e.ParamsNode = labelOf(event, own), true, property(own, "body")
		case base == "Request" && command != "":
			_, response := dapParts(defs.Get(e.Stem + "Response"))
			e.Label, e.ParamsNode, e.ResultNode = labelOf(command, own), property(own, "arguments"), property(response, "body")
			if e.Concurrent = reverse[def.Key] || slices.Contains(dapAnsweredLate, command); !reverse[def.Key] {
				e.From = "client"
			}
		default:
			continue
		}
		t.Entries = append(t.Entries, e)
	}
	t.cancelBy(model.Cancel{Method: "cancel", ID: "/requestId"})
	return t.found("dap", "definitions that extend Request and Event", problems)
}

// dapAnsweredLate holds the requests that an adapter answers only after others, such as configurationDone.
// The reverse requests are too, since a client starts a program or a session for them.
var dapAnsweredLate = []string{"launch", "attach", "restart"}

// dapParts splits a message into the name of what it extends and its own schema.
func dapParts(message *doc.Node) (base string, own *doc.Node) {
	if parts := items(message, "allOf"); len(parts) == 2 {
		return referent(parts[0]), parts[1]
	}
	return "", nil
}

// dapReverse returns the keys of the reverse requests: the two that there are today, and any that a later
// version adds to their section. A section starts at a title, and the next one is that of the other requests.
func dapReverse(defs *doc.Node) map[string]bool {
	reverse := map[string]bool{"RunInTerminalRequest": true, "StartDebuggingRequest": true}
	var section []string
	for _, def := range defs.Members {
		_, own := dapParts(def.Value)
		switch title := text(own, "title"); {
		case title == "Reverse Requests" || (title == "" && section != nil):
			section = append(section, def.Key)
		case title == "Requests":
			for _, key := range section {
				reverse[key] = true
			}
			return reverse
		}
	}
	return reverse
}
