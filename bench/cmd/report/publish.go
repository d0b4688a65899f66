package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A place is where a report goes: between two markers of performance.md, with a chart beside that.
type place struct{ begin, end, chart string }

var (
	cborPlace = place{"<!-- begin codec report -->\n", "<!-- end codec report -->\n", "performance.svg"}
	jsonPlace = place{"<!-- begin JSON report -->\n", "<!-- end JSON report -->\n", "performance-json.svg"}
)

func (p place) publish(docs, text, svg string) error {
	path := filepath.Join(docs, "performance.md")
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(page), p.begin)
	_, after, found := strings.Cut(rest, p.end)
	if !found {
		return fmt.Errorf("%s lacks the lines %q and %q", path, strings.TrimSpace(p.begin), strings.TrimSpace(p.end))
	}
	if err := os.WriteFile(filepath.Join(docs, p.chart), []byte(svg), 0o644); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(before+p.begin+"\n"+text+"\n"+p.end+after), 0o644)
}
