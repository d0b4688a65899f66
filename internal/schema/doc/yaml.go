package doc

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/protogen/protogen/internal/diag"
)

type yamlParser struct {
	file        string
	data        []byte
	aliases     int // how many are being expanded
	aliased     int // values that aliases have expanded to
	aliasedText int
}

func parseYAML(file string, data []byte) (*Node, error) {
	p := &yamlParser{file: file, data: data}
	documents := yaml.NewDecoder(bytes.NewReader(data))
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
		if lines := bytes.SplitN(p.data, []byte("\n"), pos.Line+1); len(lines) >= pos.Line && bytes.HasPrefix(bytes.TrimLeft(lines[pos.Line-1], " "), []byte("\t")) {
			return diag.Problemf(pos, "invalid YAML: %s; YAML is indented with spaces, not tabs", load.Message)
		}
		return diag.Problemf(pos, "invalid YAML: %s", load.Message)
	}
	if errors.Is(err, io.EOF) {
		return diag.Problemf(diag.Pos{File: p.file, Line: 1, Col: 1}, "file is empty")
	}
	return diag.Problemf(diag.Pos{File: p.file, Line: 1, Col: 1}, "invalid YAML: %v", err)
}

func (p *yamlParser) value(y *yaml.Node, depth int) (*Node, error) {
	if depth > MaxDepth {
		return nil, tooDeep(p.pos(y))
	}
	if p.aliases > 0 {
		p.aliased, p.aliasedText = p.aliased+1, p.aliasedText+len(y.Value)
		if p.aliased > MaxAliased || p.aliasedText > MaxBytes {
			return nil, diag.Problemf(p.pos(y), "aliases expand past the limit of %d values or %d MiB; use $ref", MaxAliased, MaxBytes>>20)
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

func (p *yamlParser) scalar(y *yaml.Node) (*Node, error) {
	n := &Node{Kind: String, Pos: p.pos(y), Text: y.Value}
	switch tag := y.ShortTag(); tag {
	case "!!str", "!!timestamp", "!!merge":
		return n, nil
	case "!!null":
		n.Kind, n.Text = Null, "null"
		return n, nil
	case "!!bool":
		var b bool
		if y.Decode(&b) == nil {
			n.Kind, n.Text = Bool, strconv.FormatBool(b)
			return n, nil
		}
	case "!!int", "!!float":
		n.Kind = Number
		if text := jsontext.Value(y.Value); text.IsValid() && text.Kind() == '0' {
			n.Text = string(bytes.TrimSpace(text))
			return n, nil
		}
		var (
			i int64
			f float64
		)
		if tag == "!!int" && y.Decode(&i) == nil {
			n.Text = strconv.FormatInt(i, 10)
			return n, nil
		}
		if y.Decode(&f) == nil && math.Abs(f) <= math.MaxFloat64 {
			n.Text = strconv.FormatFloat(f, 'g', -1, 64)
			return n, nil
		}
	}
	return nil, diag.Problemf(n.Pos, "%s %q is not a JSON value", y.ShortTag(), y.Value)
}
