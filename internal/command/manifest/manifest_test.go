package manifest

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/diag"
)

func args(lines []Line) (all [][]string) {
	for _, line := range lines {
		all = append(all, line.Args())
	}
	return all
}

func TestParse(t *testing.T) {
	for text, want := range map[string][][]string{
		"":                        nil,
		"# only\n\n  #/ comments": nil,
		"-a b\nexport -c":         {{"-a", "b"}, {"export", "-c"}},
		"\ufeff-a\tb \r\n\r\n\t-c\u00a0d\r-e\r\n": {{"-a", "b"}, {"-c", "d"}, {"-e"}},
		`-a b # it's "open`:                       {{"-a", "b"}},
		`-a b#c #/$defs/D '#' #e`:                 {{"-a", "b#c", "#/$defs/D", "#"}},
		`-a="b c"d '' 'e\"' "f\"\\\g" h\i`:        {{"-a=b cd", "", `e\"`, `f"\\g`, `h\i`}},
		"-a \\\n  -b \\ # why\n  # more\n -c\n-d": {{"-a", "-b", "-c"}, {"-d"}},
		"-a \\\n  -b # why\n-c '\\'\n-d \\":       {{"-a", "-b"}, {"-c", `\`}, {"-d"}},
		"-a \\\n\n-b":                             {{"-a"}, {"-b"}},
	} {
		lines, err := Parse(Name, []byte(text))
		if got := args(lines); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestPlaces(t *testing.T) {
	lines, err := Parse(Name, []byte("\ufeff#\r\né\t'b'"))
	if want := (diag.Pos{File: Name, Line: 2, Col: 3}); err != nil || lines[0][1].Pos != want {
		t.Errorf("got %v, %v; want a word at %v", lines, err, want)
	}
	for text, want := range map[string]string{
		"-a 'b\n-c é\"d\\\"":            "go.generate:1:4: the quote ' is not closed on its line\ngo.generate:2:5: the quote \" is not closed on its line",
		"\xff\xfe-\x00":                 "go.generate:1:1: file is not UTF-8 text; save it as UTF-8",
		strings.Repeat(" ", MaxBytes+1): "go.generate:1:1: manifest is larger than 1048576 bytes",
	} {
		if _, err := Parse(Name, []byte(text)); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFind(t *testing.T) {
	root := t.TempDir()
	deep := filepath.Join(root, "a", "b")
	if err := os.MkdirAll(deep, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Chdir(deep)
	if path, err := Find("."); !errors.Is(err, ErrNotFound) {
		t.Fatalf("got %q, %v", path, err)
	}
	for _, want := range []string{filepath.Join("..", "..", Name), filepath.Join("..", Name), Name} {
		if err := os.WriteFile(want, nil, 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := Find("."); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

// FuzzParse checks that errors have places, and that any words survive being quoted and read again.
func FuzzParse(f *testing.F) {
	f.Add([]byte("-schema 'a b.json' -select #/x \\\r\n -out=\"c\\\"\" # d\nexport -e"))
	f.Fuzz(func(t *testing.T, data []byte) {
		lines, err := Parse(Name, data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), Name+":") {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		var quoted strings.Builder
		for _, line := range lines {
			for _, word := range line {
				quoted.WriteString(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word.Text) + `" `)
			}
			quoted.WriteString("\n")
		}
		again, err := Parse(Name, []byte(quoted.String()))
		if quoted.Len() <= MaxBytes && (err != nil || !reflect.DeepEqual(args(again), args(lines))) {
			t.Fatalf("%q became %q, %v", args(lines), args(again), err)
		}
	})
}
