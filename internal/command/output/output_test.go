package output

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/testenv"
)

func set(dir string, files map[string]string) Set {
	s := Set{Dir: dir, Files: map[string][]byte{}, Sweep: ".go", Owns: func(b []byte) bool { return bytes.HasPrefix(b, []byte("ours")) }}
	for name, content := range files {
		s.Files[name] = []byte(content)
	}
	return s
}

func compare(t *testing.T, s Set) []Change {
	t.Helper()
	changes, err := s.Compare()
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workIn makes a working directory with files.
func workIn(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		must(t, os.WriteFile(name, []byte(content), 0o644))
	}
}

// wantTree checks everything below the working directory. A folder's content is "/".
func wantTree(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		if got[path] = "/"; err == nil && !entry.IsDir() {
			got[path] = string(testenv.Read(t, path))
		}
		return err
	}))
	if delete(got, "."); !maps.Equal(got, want) {
		t.Errorf("the files are %q, want %q", got, want)
	}
}

func TestApply(t *testing.T) {
	workIn(t, map[string]string{"crlf.go": "ours\r\n", "stale.go": "ours 1", "old.go": "ours", "old.go.bak": "ours", "user.go": "theirs"})
	must(t, os.Chmod("stale.go", 0o600))
	s := set(".", map[string]string{"crlf.go": "ours\n", "stale.go": "ours 2", "new.go": "ours"})
	changes := compare(t, s)
	if got, want := fmt.Sprint(changes), "[new.go is missing stale.go is stale old.go is left over]"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	must(t, Apply(changes))
	wantTree(t, map[string]string{"crlf.go": "ours\r\n", "stale.go": "ours 2", "new.go": "ours", "old.go.bak": "ours", "user.go": "theirs"})
	if info, err := os.Stat("stale.go"); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the permissions changed: %v, %v", info.Mode(), err)
	}
	if changes := compare(t, s); len(changes) > 0 {
		t.Errorf("still %v", changes)
	}
}

func TestForeignFilesStopEverything(t *testing.T) {
	files := map[string]string{"a.go": "ours 1", "b.go": "theirs"}
	workIn(t, files)
	if err := Apply(compare(t, set(".", map[string]string{"a.go": "ours 2", "b.go": "ours"}))); err == nil || !strings.Contains(err.Error(), "b.go is in the way") {
		t.Errorf("got %v", err)
	}
	wantTree(t, files)
}

func TestSymbolicLinks(t *testing.T) {
	workIn(t, map[string]string{"elsewhere": "ours 1"})
	if err := os.Symlink("elsewhere", "link.go"); err != nil {
		t.Skip(err)
	}
	if changes := compare(t, set(".", nil)); len(changes) > 0 {
		t.Errorf("a link is swept: %v", changes)
	}
	if err := Apply(compare(t, set(".", map[string]string{"link.go": "ours 2"}))); err == nil {
		t.Error("a link is replaced")
	}
	wantTree(t, map[string]string{"elsewhere": "ours 1", "link.go": "ours 1"})
	must(t, os.Symlink(".", "here"))
	if a, b := set("here/new", nil).Claims(), set("x/../NEW", nil).Claims(); len(a) == 0 || !slices.Equal(a, b) {
		t.Errorf("one folder has the claims %q and %q", a, b)
	}
}

func TestFailureRestoresEverything(t *testing.T) {
	workIn(t, map[string]string{"stale.go": "ours 1", "old.go": "ours"})
	changes := slices.Concat(
		compare(t, set(".", map[string]string{"stale.go": "ours 2"})),
		compare(t, set("new/deep", map[string]string{"a.go": "ours"})),
		compare(t, File("last", []byte("ours"), nil)))
	must(t, os.MkdirAll("last/taken", 0o777)) // so that only the last rename fails
	if err := Apply(changes); err == nil {
		t.Error("no error")
	}
	wantTree(t, map[string]string{"stale.go": "ours 1", "old.go": "ours", "last": "/", "last/taken": "/"})
}

func TestDiff(t *testing.T) {
	c := Change{Path: "f", Old: []byte("1\r\n2\r\n3\n4\n5\n6\n7\n8\n9\n10\n11\nend"), New: []byte("1\ntwo\n3\n4\n5\n6\n7\n8\n9\n10\n11\n")}
	want := "--- f\ton disk\n+++ f\tgenerated\n@@ -1,5 +1,5 @@\n 1\n-2\n+two\n 3\n 4\n 5\n@@ -9,4 +9,3 @@\n 9\n 10\n 11\n-end\n\\ No newline at end of file\n"
	if got := c.Diff(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
