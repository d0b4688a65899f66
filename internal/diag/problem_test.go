package diag_test

import (
	"testing"

	"github.com/protogen/protogen/internal/diag"
)

func TestProblemsAreSortedOnceEachOnOneLine(t *testing.T) {
	var problems diag.Problems
	if err := problems.Err(); err != nil {
		t.Errorf("no problems give %v", err)
	}
	problems.Addf(diag.Pos{File: "b", Line: 1, Col: 1}, "last")
	problems.Addf(diag.Pos{File: "a", Line: 10, Col: 1}, "two\nlines \x1b[2J \u202e é")
	problems.Addf(diag.Pos{File: "a", Line: 9, Col: 2}, "number %d", 1)
	problems.Addf(diag.Pos{File: "a", Line: 9, Col: 2}, "number 1")
	want := "a:9:2: number 1\n" + `a:10:1: two\nlines \x1b[2J \u202e é` + "\nb:1:1: last"
	if got := problems.Err().Error(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSuggest(t *testing.T) {
	words := []string{"type", "minLength", "maxLength", "required", "items"}
	for typo, word := range map[string]string{
		"minLenght": "minLength", "MAXLENGTH": "maxLength", "require": "required", "tpye": "type", "colour": "", "x": "", "": "",
	} {
		want := ""
		if word != "" {
			want = `; did you mean "` + word + `"?`
		}
		if got := diag.Suggest(typo, words); got != want {
			t.Errorf("%q: got %q, want %q", typo, got, want)
		}
	}
}
