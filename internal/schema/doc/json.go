package doc

import (
	"bytes"
	"errors"
	"io"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/textfile"
)

type jsonParser struct {
	*textfile.Cursor
	data   []byte
	tokens *jsontext.Decoder
	values *int // how many have been read
}

func parseJSON(file string, data []byte) (*Node, error) {
	p := jsonParser{textfile.NewCursor(file, data), data, jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true)), new(int)}
	n, err := p.value(0)
	if err != nil {
		return nil, err
	}
	if rest := bytes.TrimLeft(data[p.tokens.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return nil, diag.Problemf(p.At(len(data)-len(rest)), "invalid JSON: more text follows the value")
	}
	return n, nil
}

func (p jsonParser) token() (jsontext.Token, diag.Pos, error) {
	pos := p.At(len(p.data) - len(bytes.TrimLeft(p.data[p.tokens.InputOffset():], " \t\r\n,:")))
	token, err := p.tokens.ReadToken()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return token, pos, diag.Problemf(p.At(len(p.data)), "invalid JSON: the text ends too early")
	}
	if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset := min(int(syntactic.ByteOffset), len(p.data))
		err = diag.Problemf(textfile.NewCursor(pos.File, p.data).At(offset), "invalid JSON: %v%s", syntactic.Err, likelyCause(p.data[offset:]))
	}
	return token, pos, err
}

var trailingComma = regexp.MustCompile(`\A,\s*[\]}]`)

// likelyCause names the liberties of JavaScript with which the refused text starts.
func likelyCause(text []byte) string {
	switch {
	case bytes.HasPrefix(text, []byte("//")) || bytes.HasPrefix(text, []byte("/*")):
		return "; JSON has no comments"
	case trailingComma.Match(text):
		return "; JSON has no comma after the last entry"
	}
	return ""
}

func (p jsonParser) value(depth int) (*Node, error) {
	token, pos, err := p.token()
	if err != nil {
		return nil, err
	}
	if depth > MaxDepth {
		return nil, tooDeep(pos)
	}
	switch token.Kind() {
	case '[':
		return p.children(&Node{Kind: Array, Pos: pos}, ']', depth+1)
	case '{':
		return p.children(&Node{Kind: Object, Pos: pos}, '}', depth+1)
	case '"':
		return &Node{Kind: String, Pos: pos, Text: token.String()}, nil
	case '0':
		return &Node{Kind: Number, Pos: pos, Text: token.String()}, nil
	case 'n':
		return &Node{Kind: Null, Pos: pos, Text: token.String()}, nil
	}
	return &Node{Kind: Bool, Pos: pos, Text: token.String()}, nil
}

// largeText is the size from which an array of examples is kept as text, in a hundredth of the memory of a tree.
const largeText = 256 << 10

// largeExamples reads the value of key if that is a valid and large array of examples. Otherwise it reads nothing.
func (p jsonParser) largeExamples(key string) *Node {
	if (key != "examples" && key != "example") || p.tokens.PeekKind() != '[' {
		return nil
	}
	rest := bytes.TrimLeft(p.data[p.tokens.InputOffset():], " \t\r\n:")
	text, err := jsontext.NewDecoder(bytes.NewBuffer(rest)).ReadValue()
	if err != nil || len(text) < largeText || p.tokens.SkipValue() != nil {
		return nil
	}
	compact, _ := jsontext.AppendFormat(nil, text) // it has just been read
	return &Node{Kind: Array, Pos: p.At(len(p.data) - len(rest)), Text: string(compact)}
}

// expand gives Items to an array that was kept as text, unless it has too many values.
func (n *Node) expand() {
	if n.Kind == Array && n.Text != "" {
		if tree, err := parseJSON(n.Pos.File, []byte(n.Text)); err == nil {
			n.Items, n.Text = tree.Items, ""
		}
	}
}

func (p jsonParser) children(n *Node, closer jsontext.Kind, depth int) (*Node, error) {
	for p.tokens.PeekKind() != closer {
		first, err := p.value(depth)
		if err != nil {
			return nil, err
		}
		if *p.values++; *p.values > MaxValues {
			return nil, tooMany(first.Pos)
		}
		if n.Kind == Array {
			n.Items = append(n.Items, first)
			continue
		}
		if n.Get(first.Text) != nil {
			return nil, duplicate(first.Pos, first.Text)
		}
		value := p.largeExamples(first.Text)
		if value == nil {
			value, err = p.value(depth)
		}
		if err != nil {
			return nil, err
		}
		n.add(Member{first.Text, first.Pos, value})
	}
	_, _, err := p.token()
	return n, err
}
