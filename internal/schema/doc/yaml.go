package doc

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"iter"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/textfile"
)

type yamlParser struct {
	file        string
	data        []byte
	aliases     int // how many are being expanded
	aliased     int // values that aliases have expanded to
	aliasedText int
}

// version12 finds the last digit of a directive "%YAML 1.2", which the library refuses.
var version12 = regexp.MustCompile(`\A(?:(?:[ \t]*(?:#.*)?|%TAG.*)\r?\n)*%YAML[ \t]+1\.(2)\s`)

// openYAML returns a parser of data, and the library's decoder of its documents.
func openYAML(file string, data []byte) (*yamlParser, *yaml.Decoder, error) {
	if at := version12.FindSubmatchIndex(data); at != nil {
		data = slices.Concat(data[:at[2]], []byte("1"), data[at[3]:])
	}
	// The library builds its whole tree at once, so the values are estimated first: each needs a line or a comma.
	if bytes.Count(data, []byte(","))+bytes.Count(data, []byte("\n")) > MaxValues {
		return nil, nil, diag.Problemf(diag.Pos{File: file, Line: 1, Col: 1}, "the file has more than the limit of %d lines and commas for YAML; save it as JSON", MaxValues)
	}
	return &yamlParser{file: file, data: data}, yaml.NewDecoder(bytes.NewReader(data)), nil
}

// YAMLDocuments yields each document of a file that has any content. It ends after an error.
func YAMLDocuments(file string, data []byte) iter.Seq2[*Node, error] {
	return func(yield func(*Node, error) bool) {
		text, err := textfile.Text(file, data)
		if err != nil {
			yield(nil, err)
			return
		}
		p, documents, err := openYAML(file, text)
		for err == nil {
			var document yaml.Node
			if err = documents.Decode(&document); errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				err = p.problem(err)
			} else if content := document.Content; len(content) != 1 || content[0].ShortTag() != "!!null" || content[0].Value != "" {
				var root *Node
				if root, err = p.value(&document, 0); err == nil && !yield(root, nil) {
					return
				}
			}
		}
		yield(nil, err)
	}
}

func parseYAML(file string, data []byte) (*Node, error) {
	p, documents, err := openYAML(file, data)
	if err != nil {
		return nil, err
	}
	var first, second yaml.Node
	if err := documents.Decode(&first); err != nil {
		return nil, p.problem(err)
	}
	if err := documents.Decode(&second); err == nil {
		return nil, diag.Problemf(p.pos(&second), "file holds more than one YAML document")
	} else if !errors.Is(err, io.EOF) {
		return nil, p.problem(err)
	}
	return p.value(&first, 0)
}

func (p *yamlParser) pos(y *yaml.Node) diag.Pos {
	return diag.Pos{File: p.file, Line: max(y.Line, 1), Col: max(y.Column, 1)}
}

func (p *yamlParser) problem(err error) error {
	if load, ok := errors.AsType[*yaml.LoadError](err); ok {
		pos := diag.Pos{File: p.file, Line: max(load.Mark.Line, 1), Col: max(load.Mark.Column, 1)}
		return diag.Problemf(pos, "invalid YAML: %s%s", load.Message, p.likelyCause(pos.Line))
	}
	if errors.Is(err, io.EOF) {
		return diag.Problemf(diag.Pos{File: p.file, Line: 1, Col: 1}, "file is empty")
	}
	return diag.Problemf(diag.Pos{File: p.file, Line: 1, Col: 1}, "invalid YAML: %v", err)
}

// likelyCause names what an editor does not show, on a line that is refused or the one before.
func (p *yamlParser) likelyCause(line int) string {
	lines := bytes.SplitN(p.data, []byte("\n"), line+1)
	switch {
	case len(lines) < line:
	case bytes.HasPrefix(bytes.TrimLeft(lines[line-1], " "), []byte("\t")):
		return "; YAML is indented with spaces, not tabs"
	case slices.ContainsFunc(lines[max(0, line-2):line], func(text []byte) bool { return bytes.ContainsRune(text, '\u00a0') }):
		return "; there is a no-break space nearby, which YAML takes for a letter"
	}
	return ""
}

func (p *yamlParser) value(y *yaml.Node, depth int) (*Node, error) {
	if depth > MaxDepth {
		return nil, tooDeep(p.pos(y))
	}
	if p.aliases > 0 {
		p.aliased, p.aliasedText = p.aliased+1, p.aliasedText+len(y.Value)
		if p.aliased > MaxAliased || p.aliasedText > textfile.MaxBytes {
			return nil, diag.Problemf(p.pos(y), "aliases expand past the limit of %d values or %d MiB; use $ref", MaxAliased, textfile.MaxBytes>>20)
		}
	}
	switch y.Kind {
	case yaml.DocumentNode:
		if len(y.Content) == 0 {
			return nil, p.problem(io.EOF)
		}
		return p.value(y.Content[0], depth)
	case yaml.AliasNode:
		p.aliases++
		defer func() { p.aliases-- }()
		return p.value(y.Alias, depth)
	case yaml.MappingNode:
		return p.mapping(y, depth+1)
	case yaml.SequenceNode:
		n := &Node{Kind: Array, Pos: p.pos(y)}
		for _, each := range y.Content {
			item, err := p.value(each, depth+1)
			if err != nil {
				return nil, err
			}
			n.Items = append(n.Items, item)
		}
		return n, nil
	}
	return p.scalar(y)
}

// mapping follows merge keys: a mapping's own keys win, and then the earlier of the merged.
func (p *yamlParser) mapping(y *yaml.Node, depth int) (*Node, error) {
	n := &Node{Kind: Object, Pos: p.pos(y)}
	own := map[string]bool{}
	for i := 0; i+1 < len(y.Content); i += 2 {
		key := y.Content[i]
		if key.Kind != yaml.ScalarNode {
			return nil, diag.Problemf(p.pos(key), "key must be plain text")
		}
		if own[key.Value] {
			return nil, duplicate(p.pos(key), key.Value)
		}
		if own[key.Value] = true; p.aliases > 0 {
			p.aliasedText += len(key.Value)
		}
	}
	for i := 0; i+1 < len(y.Content); i += 2 {
		key := y.Content[i]
		value, err := p.value(y.Content[i+1], depth)
		if err != nil {
			return nil, err
		}
		if key.ShortTag() != "!!merge" {
			n.add(Member{key.Value, p.pos(key), value})
			continue
		}
		merged := []*Node{value}
		if value.Kind == Array {
			merged = value.Items
		}
		for _, each := range merged {
			if each.Kind != Object {
				return nil, diag.Problemf(p.pos(key), "only mappings can be merged")
			}
			for _, m := range each.Members {
				if !own[m.Key] && n.Get(m.Key) == nil {
					n.add(m)
				}
			}
		}
	}
	return n, nil
}

// scalar follows the core schema of YAML 1.2. The library's own tags follow 1.1, where 010 is eight.
func (p *yamlParser) scalar(y *yaml.Node) (*Node, error) {
	n := &Node{Kind: String, Pos: p.pos(y), Text: y.Value}
	tag, tagged := y.ShortTag(), y.Style&yaml.TaggedStyle != 0
	if (tagged && (tag == "!!str" || tag == "!!timestamp")) || (!tagged && y.Style != 0) {
		return n, nil
	}
	n.Kind, n.Text = plainScalar(y.Value)
	if kind, known := taggedKinds[tag]; (tagged && (!known || kind != n.Kind)) || n.Text == "" {
		return nil, diag.Problemf(n.Pos, "%s %q is not a JSON value", tag, y.Value)
	}
	return n, nil
}

var (
	taggedKinds = map[string]Kind{"!!null": Null, "!!bool": Bool, "!!int": Number, "!!float": Number}

	decimal   = regexp.MustCompile(`^(?:\+|(-))?(?:0*([0-9]+)(?:\.|(\.[0-9]+))?|(\.[0-9]+))([eE][-+]?[0-9]+)?$`)
	otherBase = regexp.MustCompile(`^0(?:o[0-7]{1,400}|x[0-9a-fA-F]{1,400})$`)
	notFinite = regexp.MustCompile(`^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$`)
)

// plainScalar returns the kind and the Text of what stands without quotes. The text is empty where JSON has no such value.
func plainScalar(text string) (Kind, string) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null, "null"
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool, strings.ToLower(text)
	}
	if parts := decimal.FindStringSubmatch(text); parts != nil {
		return Number, parts[1] + cmp.Or(parts[2], "0") + parts[3] + parts[4] + parts[5]
	}
	switch {
	case otherBase.MatchString(text):
		n, _ := new(big.Int).SetString(text, 0)
		return Number, n.String()
	case notFinite.MatchString(text):
		return Number, ""
	}
	return String, text
}
