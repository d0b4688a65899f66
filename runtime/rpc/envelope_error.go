package rpc

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/wire"
)

// readError returns the error in a failed response.
func (l *layout) readError(text []byte) error {
	code, hasCode := integerOf(valueAt(text, l.ErrorCode))
	said := valueAt(text, l.ErrorMessage)
	// Where no boolean says that a call has failed, only a well-formed error does.
	if l.Success == "" && (!rawjson.IsString(said) || l.ErrorCode != "" && (!hasCode || int64(int(code)) != code)) {
		return malformed("invalid response: an error needs a string at %s and an integer for any code, not %.200s", l.ErrorMessage, rawjson.Get(text, l.keys[l.failure]))
	}
	e := &Error{Code: int(code), Message: textOf(said), Data: dataOf(valueAt(text, l.ErrorData)), uncoded: l.ErrorCode == ""}
	if l.Cancelled != "" && e.Message == l.Cancelled {
		e.Code = CodeCancelled
	}
	if e.detail = fillDetail(textOf(valueAt(text, l.ErrorDetail)), valueAt(text, l.ErrorVariables)); e.Message == "" {
		e.Message = e.detail
	} else if e.detail != "" && !strings.Contains(e.detail, e.Message) {
		e.detail = e.Message + ": " + e.detail
	}
	return e
}

// dataOf gives an error's data. What no Value can hold is kept as its text, since the error matters more.
func dataOf(text []byte) wire.Value {
	if text == nil {
		return wire.Value{}
	}
	data, err := wire.ParseJSON(text)
	if err != nil {
		data, _ = wire.ParseJSON(rawjson.AppendQuote(nil, string(text))) // null past the limit on size
	}
	return data
}

var detailVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^{}]+\}`) })

// fillDetail fills an object's entries into format, as far as a person would read.
func fillDetail(format string, object []byte) string {
	const most = 1000
	if format == "" {
		return ""
	}
	variables := map[string]string{}
	rawjson.Members(object, func(name, value []byte) {
		text := textOf(value)
		variables["{"+string(name)+"}"] = text[:min(len(text), most)]
	})
	return detailVariable().ReplaceAllStringFunc(format[:min(len(format), most)], func(reference string) string {
		if value, ok := variables[reference]; ok {
			return value
		}
		return reference
	})
}

func (l *layout) errorMessage(e *Error) string {
	if e.Code == CodeCancelled && l.Cancelled != "" {
		return l.Cancelled
	}
	return e.Message
}

// failed returns the response to a call that has failed. id may be nil.
func (l *layout) failed(id []byte, method string, e *Error) message {
	var root tree
	root.put(tokensOf(l.ErrorCode), strconv.AppendInt(nil, int64(e.Code), 10))
	if !l.messageIsPlain() {
		root.put(tokensOf(l.ErrorMessage), rawjson.AppendQuote(nil, l.errorMessage(e)))
	}
	root.put(tokensOf(l.ErrorDetail), rawjson.AppendQuote(nil, e.Message))
	// The data may be the object that holds the code, as in DAP. Its entries then join or replace what is there.
	shared := l.ErrorData != "" && strings.HasPrefix(l.ErrorCode, l.ErrorData+"/")
	switch at := tokensOf(l.ErrorData); {
	case e.Data.Kind() == wire.KindNull:
	case !shared:
		root.put(at, e.Data.AppendJSON(nil))
	case e.Data.Kind() != wire.KindObject:
		root.put(append(at, "data"), e.Data.AppendJSON(nil))
	default:
		for key, value := range e.Data.Entries() {
			root.put(append(at, key), value.AppendJSON(nil))
		}
	}
	return message{kind: response, id: id, method: method, body: root.appendMembers(nil), flat: true, fault: e}
}

// A tree is a JSON value that is put together by pointers: its text, or else an object of children.
type tree struct {
	key      string
	text     []byte
	children []*tree
}

// put sets the value at a path, and does nothing for an empty path.
func (t *tree) put(path []string, text []byte) {
	for _, key := range path {
		i := slices.IndexFunc(t.children, func(child *tree) bool { return child.key == key })
		if i < 0 {
			i, t.children = len(t.children), append(t.children, &tree{key: key})
		}
		t = t.children[i]
	}
	if len(path) > 0 {
		t.text = text
	}
}

func (t *tree) appendMembers(dst []byte) []byte {
	for _, child := range t.children {
		if dst = appendMember(dst, child.key, child.text); child.text == nil {
			dst = append(child.appendMembers(append(dst, '{')), '}')
		}
	}
	return dst
}
