package main

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/protogen/protogen/generated/piagent"
)

// A printer writes what a transcript has gained since it last looked. It works from the
// state and not from events, so a gap loses nothing.
type printer struct {
	w       io.Writer
	entries int    // printed in full
	partial string // what is printed of the next
}

// show looks only at the new entries and the message that is streaming.
func (p *printer) show(lane piagent.Lane) error {
	for ; p.entries < len(lane.Transcript); p.entries++ {
		if entry, ok := lane.Transcript[p.entries].(*piagent.MessageEntry); ok {
			if err := p.extend(render(entry.Message, true)); err != nil {
				return err
			}
			p.partial = ""
		}
	}
	message, ok := lane.Operation.Value.StreamingMessage.Get()
	if !ok {
		return nil
	}
	return p.extend(render(message, false))
}

// extend prints the part of text that is new. Text that has changed starts over on a new line.
func (p *printer) extend(text string) error {
	fresh, ok := strings.CutPrefix(text, p.partial)
	if !ok {
		fresh = "\n" + text
	}
	p.partial = text
	_, err := io.WriteString(p.w, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar // a model or tool must not steer the terminal
		}
		return r
	}, fresh))
	return err
}

// render returns the text of what the model or a tool said. Tool calls wait until they are complete.
func render(message piagent.Message, complete bool) string {
	var blocks []piagent.Block
	switch m := message.(type) {
	case *piagent.AssistantMessage:
		blocks = m.Content
	case *piagent.ToolResultMessage:
		blocks = m.Content
	}
	var text, calls strings.Builder
	for _, block := range blocks {
		switch b := block.(type) {
		case *piagent.TextBlock:
			text.WriteString(b.Text)
		case *piagent.ToolCallBlock:
			fmt.Fprintf(&calls, "[%s]\n", b.Name)
		}
	}
	if !complete {
		return text.String()
	}
	if text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
		text.WriteByte('\n')
	}
	return text.String() + calls.String()
}
