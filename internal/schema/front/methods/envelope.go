package methods

import (
	"cmp"
	"slices"

	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/internal/schema/doc"
)

// envelope reads the name of a preset, or the description of another envelope.
func (r reader) envelope(node *doc.Node) (f envelope.Format) {
	if node.Kind == doc.String {
		return envelope.Presets()[r.oneOf("envelope", node, "jsonrpc", "bare", "dap")]
	}
	settings, keys := f.Settings(), map[string][]string{}
	for _, s := range settings {
		if keys[s.Section] = append(keys[s.Section], s.Key); s.Section != "" && !slices.Contains(keys[""], s.Section) {
			keys[""] = append(keys[""], s.Section)
		}
	}
	if !r.object(`"envelope"`, node, keys[""]...) {
		return f
	}
	for _, m := range node.Members {
		if m.Key != "" && keys[m.Key] != nil {
			r.object(`"`+m.Key+`" in an envelope`, m.Value, keys[m.Key]...)
		}
	}
	for _, s := range settings {
		section := node
		if s.Section != "" {
			section = node.Get(s.Section)
		}
		switch {
		case s.Flag != nil:
			*s.Flag = r.flag(section, s.Key, false)
		case s.Section == "error" && s.Key != "cancelled":
			*s.Text = r.pointer(section, s.Key)
		default:
			*s.Text = r.field(section, s.Key, doc.String).Content()
		}
	}
	if node.Get("notification") == nil {
		f.NotificationParams = f.Params
	}
	f.NotificationMethod, f.ResponseID = cmp.Or(f.NotificationMethod, f.Method), cmp.Or(f.ResponseID, f.ID)
	if flaw := flawOf(f); flaw != "" {
		r.problems.Addf(node.Pos, "this envelope %s", flaw)
	}
	return f
}

// flawOf returns why messages cannot be told apart or written in f, or "".
func flawOf(f envelope.Format) string {
	repeats := func(keys ...string) bool {
		keys = slices.DeleteFunc(keys, func(key string) bool { return key == "" })
		return len(slices.Compact(slices.Sorted(slices.Values(keys)))) < len(keys)
	}
	kind, sequence := f.Kind, f.Sequence
	if f.ByMethod() {
		kind = ""
	}
	if f.Sequence == f.ID {
		sequence = ""
	}
	switch {
	case f.Method == "" || f.ID == "":
		return `needs a "request" with the keys of its "method" and its "id"`
	case f.ErrorMessage == "":
		return `needs an "error" with a pointer to its "message", such as /error`
	case f.Kind == "" && (f.ResponseMethod == f.Method || f.Request+f.Notification+f.Response != ""):
		return `needs a "kind" with a "key" that tells responses from requests`
	case f.Kind != "" && (f.Response == "" || f.Response == f.Request || f.Response == f.Notification):
		return `needs a value of "kind" that only a "response" has`
	case f.ByMethod() && (f.Request+f.Notification != "" || f.NotificationMethod != f.Method):
		return `has the method under the key of "kind", which can then have no value for "request" or "notification"`
	case f.Kind != "" && !f.ByMethod() && (f.Request == "" || f.Notification == ""):
		return `needs the values of "kind" for a "request" and for a "notification"`
	case f.Sequence == f.ID && f.StringIDs:
		return `has its "sequence" for an id, which is then no string`
	case repeats(f.ConstantKey, sequence, kind, f.Method, f.ID, f.Params),
		repeats(f.ConstantKey, f.Sequence, kind, f.NotificationMethod, f.NotificationParams),
		repeats(f.ConstantKey, f.Sequence, f.Kind, f.ResponseMethod, f.ResponseID, f.Success, f.Result):
		return "uses one key for two things in a message"
	}
	return ""
}
