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
}

func parseJSON(file string, data []byte) (*Node, error) {
	p := jsonParser{textfile.NewCursor(file, data), data, jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))}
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

func (p jsonParser) children(n *Node, closer jsontext.Kind, depth int) (*Node, error) {
	for p.tokens.PeekKind() != closer {
		first, err := p.value(depth)
		if err != nil {
			return nil, err
		}
		if n.Kind == Array {
			n.Items = append(n.Items, first)
			continue
		}
		if n.Get(first.Text) != nil {
			return nil, duplicate(first.Pos, first.Text)
		}
		value, err := p.value(depth)
		if err != nil {
			return nil, err
		}
		n.add(Member{first.Text, first.Pos, value})
	}
	_, _, err := p.token()
	return n, err
}
