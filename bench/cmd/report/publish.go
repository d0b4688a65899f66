package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	beginMarker = "<!-- begin codec report -->\n"
	endMarker   = "<!-- end codec report -->\n"
)

// publish puts text between the markers of performance.md, and writes the chart beside it.
func publish(docs, text, svg string) error {
	path := filepath.Join(docs, "performance.md")
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(page), beginMarker)
	_, after, found := strings.Cut(rest, endMarker)
	if !found {
		return fmt.Errorf("%s lacks the lines %q and %q", path, strings.TrimSpace(beginMarker), strings.TrimSpace(endMarker))
	}
	if err := os.WriteFile(filepath.Join(docs, "performance.svg"), []byte(svg), 0o644); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(before+beginMarker+"\n"+text+"\n"+endMarker+after), 0o644)
}
