package envelope

import (
	"strconv"
	"strings"
)

// A Setting is a key of the "envelope" in a method table, and the field of a Format that it fills.
type Setting struct {
	// Section is the object that holds Key, or empty for the envelope itself.
	Section, Key string
	// Field is the name in Go. One of Text and Flag points to it.
	Field string
	Text  *string
	Flag  *bool
}

// Settings returns those of f, in the order in which a table lists them.
func (f *Format) Settings() []Setting {
	return []Setting{
		{"constant", "key", "ConstantKey", &f.ConstantKey, nil},
		{"constant", "value", "ConstantValue", &f.ConstantValue, nil},
		{"", "sequence", "Sequence", &f.Sequence, nil},
		{"kind", "key", "Kind", &f.Kind, nil},
		{"kind", "request", "Request", &f.Request, nil},
		{"kind", "notification", "Notification", &f.Notification, nil},
		{"kind", "response", "Response", &f.Response, nil},
		{"request", "method", "Method", &f.Method, nil},
		{"request", "id", "ID", &f.ID, nil},
		{"request", "stringIds", "StringIDs", nil, &f.StringIDs},
		{"request", "params", "Params", &f.Params, nil},
		{"notification", "method", "NotificationMethod", &f.NotificationMethod, nil},
		{"notification", "params", "NotificationParams", &f.NotificationParams, nil},
		{"response", "id", "ResponseID", &f.ResponseID, nil},
		{"response", "method", "ResponseMethod", &f.ResponseMethod, nil},
		{"response", "success", "Success", &f.Success, nil},
		{"response", "result", "Result", &f.Result, nil},
		{"error", "message", "ErrorMessage", &f.ErrorMessage, nil},
		{"error", "code", "ErrorCode", &f.ErrorCode, nil},
		{"error", "data", "ErrorData", &f.ErrorData, nil},
		{"error", "detail", "ErrorDetail", &f.ErrorDetail, nil},
		{"error", "variables", "ErrorVariables", &f.ErrorVariables, nil},
		{"error", "cancelled", "Cancelled", &f.Cancelled, nil},
		{"", "batches", "Batches", nil, &f.Batches},
		{"", "nullId", "NullID", nil, &f.NullID},
	}
}

// IsSet reports whether the setting has another value than its default.
func (s Setting) IsSet() bool { return s.Text != nil && *s.Text != "" || s.Flag != nil && *s.Flag }

// String names a preset, or lists the settings of another format.
func (f Format) String() string {
	text := f.Preset()
	if text != "" {
		return text
	}
	for _, s := range f.Settings() {
		switch name := strings.TrimPrefix(s.Section+"."+s.Key, "."); {
		case s.IsSet() && s.Flag != nil:
			text += ", " + name
		case s.IsSet():
			text += ", " + name + " " + strconv.Quote(*s.Text)
		}
	}
	return "{" + strings.TrimPrefix(text, ", ") + "}"
}
