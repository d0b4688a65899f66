// Package doc reads JSON and YAML into one tree that keeps order and positions, and patches it.
package doc

import (
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/textfile"
)

// Limits on a tree. The deepest schema we know has 30 levels.
const (
	MaxDepth = 256
	// MaxAliased is the most values that a YAML file's aliases may expand to.
	MaxAliased = 200_000
	// MaxValues is the most values in a file. Microsoft Graph's beta API description, of 47 MB, has about 1,500,000.
	// The elements of a large "examples" array of JSON do not count, since they are kept as text.
	MaxValues = 2_000_000
)

// Kind is the kind of a Node.
type Kind uint8

// The kinds of JSON value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String names the kind as a message would.
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// A Node is a JSON value and its place.
type Node struct {
	Kind Kind
	Pos  diag.Pos
	// Text is a string's content, or the JSON of another scalar. It is also that of
	// a large "examples" array, which has no Items until a pointer leads into it.
	Text    string
	Items   []*Node
	Members []Member

	byKey map[string]*Node // for large objects
}

// A Member is an entry of an object.
type Member struct {
	Key   string
	Pos   diag.Pos
	Value *Node
}

// Get returns the value of key, or nil. n may be nil or no object.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	if n.byKey != nil {
		return n.byKey[key]
	}
	for _, m := range n.Members {
		if m.Key == key {
			return m.Value
		}
	}
	return nil
}

// add appends a member whose key is new.
func (n *Node) add(m Member) {
	const large = 16
	if n.Members = append(n.Members, m); n.byKey != nil {
		n.byKey[m.Key] = m.Value
	} else if len(n.Members) > large {
		n.byKey = map[string]*Node{}
		for _, m := range n.Members {
			n.byKey[m.Key] = m.Value
		}
	}
}

// Set gives an object's key a value, in place of any that it has.
func (n *Node) Set(key string, value *Node) {
	if old := n.Get(key); old != nil {
		*old = *value
	} else {
		n.add(Member{key, value.Pos, value})
	}
}

// Content returns the content of a string, and nothing where n is nil or of another kind.
func (n *Node) Content() string {
	if n == nil || n.Kind != String {
		return ""
	}
	return n.Text
}

// IsTrue reports whether n, which may be nil, is the boolean true.
func (n *Node) IsTrue() bool { return n != nil && n.Kind == Bool && n.Text == "true" }

// AppendJSON appends n as compact JSON.
func (n *Node) AppendJSON(dst []byte) []byte {
	switch n.Kind {
	case String:
		return AppendQuote(dst, n.Text)
	case Array:
		if n.Text != "" {
			break
		}
		dst = append(dst, '[')
		for i, item := range n.Items {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = item.AppendJSON(dst)
		}
		return append(dst, ']')
	case Object:
		dst = append(dst, '{')
		for i, m := range n.Members {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = m.Value.AppendJSON(append(AppendQuote(dst, m.Key), ':'))
		}
		return append(dst, '}')
	}
	return append(dst, n.Text...)
}

// AppendQuote appends s as a JSON string. Bad UTF-8 becomes U+FFFD.
func AppendQuote(dst []byte, s string) []byte {
	dst, _ = jsontext.AppendQuote(dst, s)
	return dst
}

// Parse reads a file: as YAML where its name ends in .yaml or .yml, and otherwise as JSON.
// An error is a Problem.
func Parse(file string, data []byte) (*Node, error) {
	data, err := textfile.Text(file, data)
	if err != nil {
		return nil, err
	}
	if ext := strings.ToLower(filepath.Ext(file)); ext == ".yaml" || ext == ".yml" {
		return parseYAML(file, data)
	}
	return parseJSON(file, data)
}

func tooDeep(pos diag.Pos) error {
	return diag.Problemf(pos, "nested deeper than the limit of %d", MaxDepth)
}

func tooMany(pos diag.Pos) error {
	return diag.Problemf(pos, "the file holds more than the limit of %d values", MaxValues)
}

func duplicate(pos diag.Pos, key string) error { return diag.Problemf(pos, "duplicate key %q", key) }
