package downstream_test

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/testenv"
)

var (
	fenced   = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	span     = regexp.MustCompile("`[^`\n]*`")
	link     = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	unlinked = regexp.MustCompile(`[^\w -]`)
	savedAs  = regexp.MustCompile(`\A(?:#|//) ([\w/]+\.\w+)\n`)
)

const walkthrough = "## Use it in your module"

func isPage(name string) bool {
	return path.Ext(name) == ".md" && (path.Dir(name) == "." || strings.HasPrefix(name, "docs/"))
}

// code returns the lines of Go text without their spacing and trailing comments.
func code(text string) (lines []string) {
	for line := range strings.Lines(strings.ReplaceAll(text, "go run "+module+"/cmd/protogen", "go tool protogen")) {
		if line, _, _ = strings.Cut(strings.Join(strings.Fields(line), " "), " // "); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// TestDocsQuoteCompiledCode wants the lines of each block of Go or TypeScript, in order, in an example or in a file that
// a guide compiles. The README's YAML must stand in one too.
func TestDocsQuoteCompiledCode(t *testing.T) {
	all := files(t, testenv.Root(t))
	var sources [][]string
	for name, text := range all {
		if strings.Contains(name, "example") {
			sources = append(sources, code(text))
		} else if name == "README.md" || strings.HasPrefix(name, "docs/guides/") {
			for _, block := range fenced.FindAllStringSubmatch(text, -1) {
				if block[1] != "ts" && savedAs.MatchString(block[2]) {
					sources = append(sources, code(block[2]))
				}
			}
		}
	}
	for name, text := range all {
		if !isPage(name) {
			continue
		}
		for _, block := range fenced.FindAllStringSubmatch(text, -1) {
			quotes := func(source []string) bool {
				for _, line := range code(savedAs.ReplaceAllString(block[2], "")) {
					i := slices.Index(source, line)
					if i < 0 {
						return false
					}
					source = source[i+1:]
				}
				return true
			}
			if (block[1] == "go" || block[1] == "ts" || block[1] == "yaml" && name == "README.md") && !slices.ContainsFunc(sources, quotes) {
				t.Errorf("%s: no example has\n%s", name, block[2])
			}
		}
	}
}

func TestDocsLinksLead(t *testing.T) {
	all := files(t, testenv.Root(t))
	for name, text := range all {
		if !isPage(name) {
			continue
		}
		for _, m := range link.FindAllStringSubmatch(span.ReplaceAllString(fenced.ReplaceAllString(text, ""), ""), -1) {
			target := name
			if m[1] != "" {
				target = path.Join(path.Dir(name), m[1])
			}
			if _, err := os.Stat(testenv.Root(t, target)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			named := func(h []string) bool {
				return strings.ReplaceAll(strings.ToLower(unlinked.ReplaceAllString(h[1], "")), " ", "-") == m[2]
			}
			if m[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(all[target], -1), named) {
				t.Errorf("%s: %s has no heading #%s", name, target, m[2])
			}
		}
	}
}
