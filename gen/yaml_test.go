package gen_test

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/protogen/protogen/internal/test/generated/forms"
)

func TestAYAMLLibraryReadsAndWritesWithEveryCheck(t *testing.T) {
	var search forms.Search
	const text = "query: \"2024-01-02\"\ncursor: null\nsize: 3\nlimit:\n    perHour: 1\n"
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, `"`, "")), &search); err != nil || search.Query != "2024-01-02" || !search.Cursor.IsNull() {
		t.Fatalf("got %v, %v", search, err)
	}
	if out, err := yaml.Marshal(search); err != nil || string(out) != text {
		t.Errorf("got %s, %v", out, err)
	}
	if err := yaml.Unmarshal([]byte("query: q\nsize: many\n"), &search); err == nil || !strings.Contains(err.Error(), "/size") {
		t.Errorf("a bad size gives %v", err)
	}
	search.Query = "\xff"
	if _, err := yaml.Marshal(search); err == nil || !strings.Contains(err.Error(), "/query") {
		t.Errorf("a bad query gives %v", err)
	}
}
