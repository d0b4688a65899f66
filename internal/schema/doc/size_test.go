package doc_test

import (
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/doc"
)

func TestLargeExamplesAreKeptAsText(t *testing.T) {
	list := "[" + strings.Repeat("1,", 200_000) + `{"a":"b"}]`
	text := []byte("{\"examples\" :\r\n" + strings.ReplaceAll(list, ",", ", ") + `, "type": "integer"}`)
	var root *doc.Node
	if allocations := testing.AllocsPerRun(1, func() { root, _ = doc.Parse("s.json", text) }); allocations > 100 {
		t.Errorf("parsing allocates %.0f times", allocations)
	}
	if got := string(root.AppendJSON(nil)); got != `{"examples":`+list+`,"type":"integer"}` {
		t.Errorf("it is written back as %.80s", got)
	}
	if got := root.Child("examples").Child("200000").Get("a").Content(); got != "b" {
		t.Errorf("a pointer finds %q", got)
	}
}

func TestAFileWithTooManyValuesIsRefused(t *testing.T) {
	text := []byte(`{"default": [` + strings.Repeat("1,", doc.MaxValues+1) + "1]}")
	for _, name := range []string{"s.json", "s.yaml"} {
		if _, err := doc.Parse(name, text); err == nil || !strings.Contains(err.Error(), "limit of 2000000") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
