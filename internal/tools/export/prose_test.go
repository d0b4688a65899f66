package export

import "testing"

func TestADescriptionMakesNoHeading(t *testing.T) {
	for description, want := range map[string]string{
		"Usage\n---":        "Usage\n\\---",
		"Usage\n=":          "Usage\n\\=",
		"Usage\n  - - -":    "Usage\n  \\- - -",
		"> # Title":         `> \# Title`,
		"1. ## Title":       `1. \## Title`,
		"- Usage\n  ===":    "- Usage\n  \\===",
		"***":               `\***`,
		"[id]: //elsewhere": `\[id]: //elsewhere`,
		"- one\n- **two**":  "- one\n- **two**",
	} {
		if got := prose(description); got != want {
			t.Errorf("%q becomes %q, want %q", description, got, want)
		}
	}
}
