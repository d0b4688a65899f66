package api

import (
	"cmp"
	"iter"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// A Site is a node and where it stands. The node is nil for a key that is absent.
type Site struct {
	Node          *doc.Node
	File, Pointer string
}

func (s Site) child(token string, node *doc.Node) Site {
	return Site{node, s.File, s.Pointer + "/" + model.Token(token)}
}

func (s Site) get(key string) Site { return s.child(key, s.Node.Get(key)) }

func (s Site) text(key string) string { return s.Node.Get(key).Content() }

func (s Site) isRef() bool { return s.text("$ref") != "" }

// members yields the entries of an object.
func (s Site) members() iter.Seq2[string, Site] {
	return func(yield func(string, Site) bool) {
		for i := 0; s.Node != nil && i < len(s.Node.Members); i++ {
			if m := s.Node.Members[i]; !yield(m.Key, s.child(m.Key, m.Value)) {
				return
			}
		}
	}
}

// entries is members without the keys of extensions.
func (s Site) entries() iter.Seq2[string, Site] {
	return func(yield func(string, Site) bool) {
		for key, member := range s.members() {
			if !strings.HasPrefix(key, "x-") && !yield(key, member) {
				return
			}
		}
	}
}

// texts returns the strings of an array.
func (s Site) texts() (texts []string) {
	for _, item := range s.items() {
		if item.Node.Kind == doc.String {
			texts = append(texts, item.Node.Text)
		}
	}
	return texts
}

// flag returns the boolean under key, or otherwise.
func (s Site) flag(key string, otherwise bool) bool {
	if v := s.Node.Get(key); v != nil && v.Kind == doc.Bool {
		return v.IsTrue()
	}
	return otherwise
}

func (s Site) items() []Site {
	var items []Site
	for i := 0; s.Node != nil && i < len(s.Node.Items); i++ {
		items = append(items, s.child(strconv.Itoa(i), s.Node.Items[i]))
	}
	return items
}

// key returns the key that s stands under, or the name of the file that it is.
func (s Site) key() string {
	if tokens, _ := doc.Tokens(s.Pointer); tokens != nil {
		return tokens[len(tokens)-1]
	}
	return model.Stem(s.File)
}

// description returns the summary and the description of what s is.
func (s Site) description() string {
	summary, description := strings.TrimSpace(s.text("summary")), s.text("description")
	if summary == "" || description == "" || strings.HasPrefix(description, summary) {
		return cmp.Or(description, summary)
	}
	return summary + "\n\n" + description
}

func (s Site) label(name string) model.Label {
	return model.Label{Pos: s.Node.Pos, Name: name, Description: s.description(), Deprecated: s.Node.Get("deprecated").IsTrue()}
}
