package methods

import (
	"slices"
	"strconv"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// tableRules reads what a table says of the behaviour of all its methods.
func (r reader) tableRules(t *Table, node *doc.Node) {
	t.Sequential, t.Concurrent = r.flag(node, "sequential", false), r.flag(node, "concurrent", false)
	if t.RequestsNeedID = r.flag(node, "requestsNeedId", false); t.Sequential && t.Concurrent {
		r.problems.Addf(node.Get("concurrent").Pos, `a table is not both "sequential" and "concurrent"; mark single methods as concurrent`)
	}
	if list := r.field(node, "ignoreInvalid", doc.Array); list != nil {
		for _, side := range list.Items {
			t.IgnoreInvalid = append(t.IgnoreInvalid, r.oneOf("ignoreInvalid", side, t.Sides[:]...))
		}
	}
}

// methodRules reads what a method says of its behaviour.
func (r reader) methodRules(e *Entry, node *doc.Node) {
	e.Concurrent, e.Uncancellable, e.ReceiverCancels = r.flag(node, "concurrent", false), !r.flag(node, "cancellable", true), r.flag(node, "receiverCancels", false)
	e.DefaultResult = node.Get("defaultResult")
	for _, key := range []string{"cancellable", "receiverCancels", "defaultResult", "errors"} {
		if v := node.Get(key); v != nil && e.Notification {
			r.problems.Addf(v.Pos, `%q has no use for a notification, which is a method without a "result"`, key)
		}
	}
	if v := node.Get("cancels"); v != nil && r.object(`"cancels"`, v, "method", "key", "result") {
		e.Cancels = &model.Cancels{Pos: v.Pos, Method: r.required(`"cancels"`, v, "method", doc.String).Content(), Key: r.pointer(v, "key"), Result: v.Get("result")}
	}
	if v := r.field(node, "errors", doc.Object); v != nil {
		for _, m := range v.Members {
			r.declaredError(e, m)
		}
	}
}

func (r reader) declaredError(e *Entry, m doc.Member) {
	const what = "an error"
	if !r.object(what, m.Value, "code", "message", "data") {
		return
	}
	declared := &model.RPCError{
		Label:   model.Label{Pos: m.Pos, Name: m.Key, Description: text(m.Value, "description")},
		Message: r.field(m.Value, "message", doc.String).Content(),
	}
	if v := r.required(what, m.Value, "code", doc.Number); v != nil {
		code, err := strconv.ParseInt(v.Text, 10, 32)
		if declared.Code = int(code); err != nil {
			r.problems.Addf(v.Pos, `"code" must be an integer of 32 bits`)
		} else if slices.ContainsFunc(e.Errors, func(other *model.RPCError) bool { return other.Code == declared.Code }) {
			r.problems.Addf(v.Pos, "two errors of this method have the code %d", code)
		}
	}
	e.Errors, e.DataNodes = append(e.Errors, declared), append(e.DataNodes, m.Value.Get("data"))
}

// checkCancels reports a "cancels" that names no request of the same sender.
func (r reader) checkCancels(t *Table) {
	for _, e := range t.Entries {
		if e.Cancels == nil || e.Cancels.Method == "" {
			continue
		}
		var requests []string
		for _, other := range t.Entries {
			if !other.Notification && (other.SentBy(e.From) || e.From == model.Both) {
				requests = append(requests, other.Name)
			}
		}
		if !slices.Contains(requests, e.Cancels.Method) {
			r.problems.Addf(e.Cancels.Pos, "%q cancels %q, which is no request that its side sends%s", e.Name, e.Cancels.Method, diag.Suggest(e.Cancels.Method, requests))
		}
	}
}

// pointer returns the JSON Pointer under key, or "" where there is none.
func (r reader) pointer(node *doc.Node, key string) string {
	v := r.field(node, key, doc.String)
	if v != nil && !idPointer.MatchString(v.Text) {
		r.problems.Addf(v.Pos, `%q must be a JSON Pointer, such as /%[1]s, not %q`, key, v.Text)
		return ""
	}
	return v.Content()
}
