package downstream_test

import (
	"os"
	"path"
	"path/filepath"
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
)

const walkthrough = "## Use it in your module"

// TestReadmeWalkthrough does what the section says: it runs each sh block, saves each block that
// starts with a file's name, and compares the text block with the last output.
func TestReadmeWalkthrough(t *testing.T) {
	offline(t)
	t.Setenv("CLONE", testenv.Root(t))
	t.Setenv("GOPRIVATE", module) // with git kept to files, any look-up of the module then fails
	_, section, _ := strings.Cut(string(testenv.Read(t, testenv.Root(t, "README.md"))), walkthrough)
	section, _, _ = strings.Cut(section, "\n## ")
	dir, got, want := t.TempDir(), "", ""
	for _, block := range fenced.FindAllStringSubmatch(section, -1) {
		switch language, text := block[1], block[2]; language {
		case "sh":
			// Tidying also wants the test modules of dependencies, which the module cache may lack.
			got = run(t, dir, "sh", "-ec", strings.Replace(text, "go mod tidy", "go mod tidy -e", 1))
		case "text":
			want = text
		default:
			must(t, os.WriteFile(filepath.Join(dir, strings.Fields(text)[1]), []byte(text), 0o666))
		}
	}
	if want == "" || !strings.HasSuffix(got, want) {
		t.Errorf("the walkthrough printed\n%s\nand the README says\n%s", got, want)
	}
	run(t, dir, "go", "tool", "protogen", "check")
}

func isPage(name string) bool {
	return name == "README.md" || path.Dir(name) == "docs" && path.Ext(name) == ".md"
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

// TestDocsQuoteCompiledCode wants the lines of each Go block, in order, in one file of the repository.
func TestDocsQuoteCompiledCode(t *testing.T) {
	all := files(t, testenv.Root(t))
	var sources [][]string
	for name, text := range all {
		if strings.HasSuffix(name, ".go") && strings.Contains(name, "example") {
			sources = append(sources, code(text))
		}
	}
	for name, text := range all {
		if !isPage(name) {
			continue
		}
		text, _, _ = strings.Cut(text, walkthrough) // which has a test of its own
		for _, block := range fenced.FindAllStringSubmatch(text, -1) {
			quotes := func(source []string) bool {
				for _, line := range code(block[2]) {
					i := slices.Index(source, line)
					if i < 0 {
						return false
					}
					source = source[i+1:]
				}
				return true
			}
			if block[1] == "go" && !slices.ContainsFunc(sources, quotes) {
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
