package engine

import (
	"fmt"

	"github.com/protogen/protogen/runtime/internal/json"
)

// A table's text is a list of lines, which end at a line break or a semicolon. A line is a list of
// terms, and a term is a word, a JSON string, or more lines between braces or parentheses.

type term struct {
	kind termKind
	// text is the word, or what the string holds. raw is the term as it was written.
	text, raw string
	lines     []line
}

type termKind uint8

const (
	noTerm termKind = iota
	word
	quotedText
	block
)

// A line is the terms that have not been taken yet.
type line []term

// take returns the next term, or the zero term at the end of the line.
func (l *line) take() (t term) {
	if len(*l) > 0 {
		t, *l = (*l)[0], (*l)[1:]
	}
	return t
}

// peek is take without moving on.
func (l line) peek() term { return l.take() }

// takeWord takes the next term if it is the given word.
func (l *line) takeWord(text string) bool {
	if next := l.peek(); next.kind != word || next.text != text {
		return false
	}
	l.take()
	return true
}

// takeBlock takes the next term if it is a block, and returns its lines.
func (l *line) takeBlock() []line {
	if l.peek().kind != block {
		return nil
	}
	return l.take().lines
}

// deepestBlock bounds the nesting of a table, far above that of any schema which the generator takes.
const deepestBlock = 10_000

type parser struct {
	json.Source
	src string
	pos int
	err error
}

// parse returns the one line that a table's text is.
func parse(text string) (line, error) {
	p := parser{src: text}
	p.Open(text)
	lines := p.lines(0, 0)
	if p.err == nil && len(lines) != 1 {
		p.err = fmt.Errorf("it has %d lines outside any brackets", len(lines))
	}
	if p.err != nil {
		return nil, p.err
	}
	return lines[0], nil
}

// lines reads up to closer, which is 0 for the end of the text.
func (p *parser) lines(closer byte, depth int) (lines []line) {
	var current line
	for p.err == nil {
		start, c := p.pos, p.ByteAt(p.pos)
		p.pos++
		switch {
		case c == ' ' || c == '\t' || c == '\r':
		case c == '\n' || c == ';' || c == closer:
			if current != nil {
				lines, current = append(lines, current), nil
			}
			if c == closer {
				return lines
			}
		case c == '{' && depth < deepestBlock:
			current = append(current, term{kind: block, lines: p.lines('}', depth+1)})
		case c == '(' && depth < deepestBlock:
			current = append(current, term{kind: block, lines: p.lines(')', depth+1)})
		case c == '"':
			var text string
			if text, p.pos = p.TextAt(start); p.pos < 0 {
				p.err = fmt.Errorf("the string at byte %d is not valid", start)
				break
			}
			current = append(current, term{kind: quotedText, text: text, raw: p.src[start:p.pos]})
		case endsWord(c):
			p.err = fmt.Errorf("byte %d is not expected", start)
		default:
			for !endsWord(p.ByteAt(p.pos)) {
				p.pos++
			}
			current = append(current, term{kind: word, text: p.src[start:p.pos], raw: p.src[start:p.pos]})
		}
	}
	return nil
}

func endsWord(c byte) bool {
	return c <= ' ' || c == ';' || c == '"' || c == '(' || c == ')' || c == '{' || c == '}'
}
