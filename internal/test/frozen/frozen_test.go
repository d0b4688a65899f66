package frozen_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run runs a command in dir and returns its standard output.
func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}

func TestFrozenFilesAreUnchanged(t *testing.T) {
	t.Parallel()
	const list = "SHA256SUMS"
	sums := map[string]string{}
	for line := range strings.Lines(string(testenv.Read(t, filepath.Join("v1", list)))) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		sums[name] = sum
	}
	must(t, fs.WalkDir(os.DirFS("v1"), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == list {
			return err
		}
		if fmt.Sprintf("%x", sha256.Sum256(testenv.Read(t, filepath.Join("v1", name)))) != sums[name] {
			t.Errorf("v1/%s is new or has changed. It stands for what users have committed: restore it, and mend the runtime.", name)
		}
		delete(sums, name)
		return nil
	}))
	for name := range sums {
		t.Errorf("v1/%s is gone", name)
	}
}

func TestReleasedManifestPassesStrict(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it builds the command")
	}
	top := t.TempDir()
	must(t, os.CopyFS(top, os.DirFS("v1")))
	dir, protogen := filepath.Join(top, "strict"), filepath.Join(top, "protogen.exe")
	must(t, os.Rename(filepath.Join(dir, "manifest"), filepath.Join(dir, "go.generate")))
	run(t, testenv.Root(t), "go", "build", "-o", protogen, "./cmd/protogen")
	run(t, dir, protogen)
	run(t, dir, protogen, "check")
}
