package bundle

import "github.com/protogen/protogen/internal/schema/doc"

func object(members ...doc.Member) *doc.Node { return &doc.Node{Kind: doc.Object, Members: members} }

func text(s string) *doc.Node { return &doc.Node{Kind: doc.String, Text: s} }

// verbatim returns a node that is written as the given JSON.
func verbatim(json string) *doc.Node { return &doc.Node{Text: json} }

func set(o *doc.Node, key string, value *doc.Node) {
	if value != nil {
		o.Members = append(o.Members, doc.Member{Key: key, Value: value})
	}
}

func setFilled(o *doc.Node, key string, value *doc.Node) {
	if len(value.Members)+len(value.Items)+len(value.Text) > 0 {
		set(o, key, value)
	}
}

func array[T any](items []T, node func(T) *doc.Node) *doc.Node {
	list := &doc.Node{Kind: doc.Array}
	for _, item := range items {
		list.Items = append(list.Items, node(item))
	}
	return list
}
