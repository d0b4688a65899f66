package diag

import "testing"

func TestAWarningCountsFromItsEdition(t *testing.T) {
	var ws Warnings
	ws.Addf(Edition2, Pos{"a", 2, 1}, "new")
	if err := ws.Strict(0); err != nil {
		t.Errorf("the first edition fails on a later one's warning: %v", err)
	}
	ws.Addf(Edition1, Pos{"a", 1, 1}, "old")
	for edition, want := range map[Edition]string{0: "a:1:1: old", Edition1: "a:1:1: old", Edition2: "a:1:1: old\na:2:1: new"} {
		if err := ws.Strict(edition); err == nil || err.Error() != want {
			t.Errorf("edition %d: got %v, want %q", edition, err, want)
		}
	}
}
