// Package manifest reads go.generate, which lists one target a line as the words of a command line.
package manifest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/textfile"
)

const (
	// Name is the name of a manifest.
	Name = "go.generate"
	// MaxBytes is the limit on a manifest's size.
	MaxBytes = 1 << 20
)

// ErrNotFound is Find's error where there is no manifest.
var ErrNotFound = errors.New("no " + Name + " in this folder or any above it")

// Find returns the path of the manifest in dir, or else in the nearest folder above.
// It is relative where dir is.
func Find(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if err != nil {
		return "", err
	}
	for {
		if _, err := os.Lstat(filepath.Join(abs, Name)); !errors.Is(err, fs.ErrNotExist) {
			return filepath.Join(dir, Name), err
		}
		if abs == filepath.Dir(abs) {
			return "", ErrNotFound
		}
		abs, dir = filepath.Dir(abs), filepath.Join(dir, "..")
	}
}

// A Word is one argument, without its quotes.
type Word struct {
	Text string
	Pos  diag.Pos
}

// A Line is the words of one target. It is never empty.
type Line []Word

// Args returns the text of each word.
func (l Line) Args() []string {
	args := make([]string, len(l))
	for i, w := range l {
		args[i] = w.Text
	}
	return args
}

// Parse splits a manifest into targets. An error has a line "file:line:col: message" for each problem.
//
// Spaces separate words. Single quotes keep everything between them, and so do double quotes except
// that \" and \\ are escapes. A word that starts with # starts a comment, unless it is a #/pointer after
// another word. A \ as a line's last word continues the target on the next line.
func Parse(file string, data []byte) ([]Line, error) {
	if len(data) > MaxBytes {
		return nil, diag.Problemf(diag.Pos{File: file, Line: 1, Col: 1}, "manifest is larger than %d bytes", MaxBytes)
	}
	data, err := textfile.Text(file, data)
	if err != nil {
		return nil, err
	}
	var (
		lines    []Line
		line     Line
		problems diag.Problems
	)
	for i, text := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
		s := scanner{text: []rune(text), file: file, line: i + 1, problems: &problems}
		var continued bool
		line, continued = s.appendWords(line)
		if !continued && len(line) > 0 {
			lines, line = append(lines, line), nil
		}
	}
	if len(line) > 0 {
		lines = append(lines, line)
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return lines, nil
}

// A scanner reads one line of text.
type scanner struct {
	text     []rune
	at       int
	file     string
	line     int
	problems *diag.Problems
}

func (s *scanner) pos() diag.Pos { return diag.Pos{File: s.file, Line: s.line, Col: s.at + 1} }

// peek returns the character n ahead, or a space past the end.
func (s *scanner) peek(n int) rune {
	if s.at+n >= len(s.text) {
		return ' '
	}
	return s.text[s.at+n]
}

// atEnd skips spaces and reports whether no more than a comment is left.
func (s *scanner) atEnd(pointerAllowed bool) bool {
	for s.at < len(s.text) && unicode.IsSpace(s.text[s.at]) {
		s.at++
	}
	return s.at == len(s.text) || s.peek(0) == '#' && (!pointerAllowed || s.peek(1) != '/')
}

func (s *scanner) appendWords(line Line) (_ Line, continued bool) {
	for !s.atEnd(len(line) > 0) {
		start := s.at
		word := s.word()
		if s.at == start+1 && word.Text == `\` && s.atEnd(true) {
			return line, true
		}
		line = append(line, word)
	}
	// A comment between continued lines does not end the target.
	return line, s.peek(0) == '#' && len(line) > 0 && line[len(line)-1].Pos.Line < s.line
}

func (s *scanner) word() Word {
	pos := s.pos()
	var text strings.Builder
	for r := s.peek(0); !unicode.IsSpace(r); r = s.peek(0) {
		if r == '"' || r == '\'' {
			s.quoted(&text, r)
		} else {
			text.WriteRune(r)
			s.at++
		}
	}
	return Word{text.String(), pos}
}

func (s *scanner) quoted(text *strings.Builder, quote rune) {
	open := s.pos()
	for s.at++; s.at < len(s.text); s.at++ {
		switch r := s.text[s.at]; {
		case r == quote:
			s.at++
			return
		case quote == '"' && r == '\\' && (s.peek(1) == '"' || s.peek(1) == '\\'):
			s.at++
		}
		text.WriteRune(s.text[s.at])
	}
	s.problems.Addf(open, "the quote %c is not closed on its line", quote)
}
