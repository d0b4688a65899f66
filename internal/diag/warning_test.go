package diag

import (
	"slices"
	"testing"
)

func TestWarningsOfOneKindAreFolded(t *testing.T) {
	var ws Warnings
	for line, key := range []string{"x", "y", "z"} {
		ws.Addf(Pos{"a", line + 2, 1}, "unknown keyword %q", key)
	}
	ws.Addf(Pos{"a", 1, 1}, "alone")
	ws.Addf(Pos{"a", 1, 1}, "alone")
	want := []string{"a:1:1: alone", `a:2:1: unknown keyword "x" (and 2 more of this kind; -v lists them)`}
	if got := ws.Sorted().Lines(false); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := ws.Sorted().Lines(true); len(got) != 4 || got[3] != `a:4:1: unknown keyword "z"` {
		t.Errorf("verbose: got %q", got)
	}
	if Warnings(nil).Err() != nil || ws[3:].Err().Error() != "a:1:1: alone" {
		t.Errorf("as an error: %v", ws[3:].Err())
	}
}
