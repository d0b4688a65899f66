package validate

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/wire"
)

// mostFaults is how many faults of one YAML document are reported.
const mostFaults = 100

// yaml checks each document of a file. People write YAML by hand, so it reports all the faults of one, and not only the first.
func (c *Checker) yaml(name string, r io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(r, MaxText+1))
	if err != nil {
		return err
	}
	if len(data) > MaxText {
		return c.fail("%s:1:1: the file is longer than the limit of %d MiB", name, MaxText>>20)
	}
	for root, err := range doc.YAMLDocuments(name, data) {
		if err != nil {
			return c.fail("%v", err)
		}
		_, err = c.Codec.DecodeJSON(root.AppendJSON(nil))
		if err == nil {
			c.Valid++
			continue
		}
		f := faultFinder{secrets: model.Secrets{}, seen: map[visit]bool{}}
		if f.collect(c.Schema, root, ""); f.found == nil { // it is past a limit, or breaks the profile's rules
			f.add(root, "", err)
		}
		slices.SortStableFunc(f.found, func(a, b diag.Problem) int { return cmp.Or(a.Pos.Line-b.Pos.Line, a.Pos.Col-b.Pos.Col) })
		c.Invalid++
		for _, fault := range slices.Compact(f.found) {
			if err := c.Report(fault.Error()); err != nil {
				return err
			}
		}
	}
	return nil
}

type visit struct {
	schema *model.Schema
	node   *doc.Node
}

type faultFinder struct {
	secrets model.Secrets
	seen    map[visit]bool
	found   []diag.Problem
}

// childKeywords holds the keywords that only say which schema applies to a key or an element.
const childKeywords = model.KeyProperties | model.KeyPatternProperties | model.KeyAdditionalProperties | model.KeyPrefixItems | model.KeyItems

// collect finds the faults of the node at path: those of each part of s, and of each child.
func (f *faultFinder) collect(s *model.Schema, node *doc.Node, path string) {
	if s == nil || f.seen[visit{s, node}] || len(f.found) >= mostFaults {
		return
	}
	f.seen[visit{s, node}] = true
	value, err := model.ParseValue(node.AppendJSON(nil))
	if err != nil || check.Accepts(s, value) {
		return
	}
	if f.secrets.IsSecret(s) { // a part of it would not know not to show the value
		f.add(node, path, check.Value(s, value))
		return
	}
	f.add(node, path, check.Value(s.Without(model.KeyRef|model.KeyAllOf|childKeywords), value))
	for _, part := range s.Conjuncts() {
		f.collect(part, node, path)
	}
	for i, item := range node.Items {
		f.collect(s.ForIndex(i), item, fmt.Sprint(path, "/", i))
	}
	for _, m := range node.Members {
		for _, child := range s.AppendForKey(nil, m.Key, s.Declared(m.Key)) {
			if at := path + "/" + model.Token(m.Key); child == s.AdditionalProperties && s.Closed() {
				f.found = append(f.found, diag.Problemf(m.Pos, "%v", &wire.Error{Path: at, Message: "unknown key"}))
			} else {
				f.collect(child, m.Value, at)
			}
		}
	}
}

// add notes err, which may be nil, at the place below node that it names.
func (f *faultFinder) add(node *doc.Node, path string, err error) {
	fault, ok := errors.AsType[*wire.Error](err)
	if !ok {
		return
	}
	tokens, _ := doc.Tokens(fault.Path)
	for _, token := range tokens {
		node = cmp.Or(node.Child(token), node)
	}
	f.found = append(f.found, diag.Problemf(node.Pos, "%v", &wire.Error{Path: path + fault.Path, Message: fault.Message}))
}
