// Package testenv finds the files that tests read.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Root returns the path of elem below the top of the repository.
func Root(t testing.TB, elem ...string) string {
	t.Helper()
	dir, err := os.Getwd()
	for err == nil {
		if _, err := os.Stat(filepath.Join(dir, "cmd", "protogen")); err == nil {
			return filepath.Join(append([]string{dir}, elem...)...)
		}
		if dir == filepath.Dir(dir) {
			err = os.ErrNotExist
		}
		dir = filepath.Dir(dir)
	}
	t.Fatalf("cannot find the top of the repository: %v", err)
	return ""
}

// Shared returns the path of elem in the folder of material that may not be copied
// into the repository. It skips the test where PROTOGEN_SHARED does not name that folder.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	dir := os.Getenv("PROTOGEN_SHARED")
	if dir == "" {
		t.Skip("PROTOGEN_SHARED is not set to the folder of outside test material")
	}
	return filepath.Join(append([]string{dir}, elem...)...)
}

// Read returns a file's content.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
