package validate

import (
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/runtime/impl"
)

func checkText(t *testing.T, format, name, input string) (c *Checker, report string) {
	t.Helper()
	schema := catalogtest.Parse(t, `{type: object, properties: {in: {additionalProperties: false}}, additionalProperties: {type: integer}}`).Root
	c = &Checker{Schema: schema, Codec: check.Codec(schema, impl.Profile(0)), Format: format}
	c.Report = func(line string) error {
		report += line + "\n"
		return nil
	}
	if err := c.Check(name, strings.NewReader(input)); err != nil {
		t.Fatal(err)
	}
	return c, report
}

func TestCheck(t *testing.T) {
	const empty, bad = "\x00\x00\x00\x01\xa0", "\x00\x00\x00\x04\xa1\x61k\xf5"
	for _, c := range []struct {
		format, name, input string
		valid               int
		want                []string
	}{
		{"", "a", "\ufeff{\r\n\t\"k\": 1\r\n}\r\n", 1, nil},
		{"", "a", "\n{\r\n \"é\": true\r\n}", 0, []string{"a:3:7: /é: must be an integer"}},
		{"", "a", "\ufeff{}\r\n\r\n{\"k\":null}\r\n{\n{}", 2, []string{"a:3:6: /k: must be an integer", "a:4:"}},
		{"", "a.JSONL", "{\n{}\n", 1, []string{"a.JSONL:1:"}},
		{"json", "a", "{}\n{}\n", 0, []string{"a:2:1:"}},
		{"", "a", `{"k":1,"k":1}`, 0, []string{"duplicate"}},
		{"", "a", " \n", 0, []string{"there is no message"}},
		{"jsonl", "a", "", 0, nil},
		{"", "a", "\xff\xfe{\x00}\x00", 0, []string{"UTF-16"}},
		{"", "a", empty + bad + empty + bad[:5], 2, []string{"a: frame 2 at byte 5: /k: must be an integer", "a: frame 4 at byte 18:"}},
		{"cbor", "a", "\xff\xff\xff\xff", 0, []string{"needs its length in front"}},
		{"", "a", "{\n{}\n{}\n", 0, []string{"-format jsonl"}},
	} {
		checker, report := checkText(t, c.format, c.name, c.input)
		lines := strings.Split(report, "\n")
		if checker.Valid != c.valid || checker.Invalid != len(c.want) {
			t.Errorf("%q: %d valid and %d invalid\n%s", c.input, checker.Valid, checker.Invalid, report)
			continue
		}
		for i, want := range c.want {
			if !strings.Contains(lines[i], want) {
				t.Errorf("%q: got %q, want %q", c.input, lines[i], want)
			}
		}
	}
}

func TestYAMLHasEveryFaultOfEachDocumentInItsPlace(t *testing.T) {
	c, report := checkText(t, "", "c.yaml", "\ufeffa: 1\r\n---\r\nb: x\r\nin:\r\n  odd: 1\r\nc: 2.5\r\n---\r\n---\r\nd: [\r\n")
	const want = `c.yaml:3:4: /b: must be an integer, not a string
c.yaml:5:3: /in/odd: unknown key
c.yaml:6:4: /c: must be an integer, not a fraction
c.yaml:10:1: invalid YAML`
	if !strings.HasPrefix(report, want) || c.Valid != 1 || c.Invalid != 2 {
		t.Errorf("%d valid, %d invalid:\n%s", c.Valid, c.Invalid, report)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("{}\n{\"k\":\"\"}\n")
	f.Add("\x00\x00\x00\x01\xa0")
	f.Fuzz(func(t *testing.T, input string) {
		if c, report := checkText(t, "", "a", input); c.Valid+c.Invalid == 0 || (c.Invalid == 0) != (report == "") {
			t.Errorf("%d valid and %d invalid\n%s", c.Valid, c.Invalid, report)
		}
	})
}
