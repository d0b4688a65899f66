// Package output brings generated files on disk up to date, all of them or none.
// It never changes a file that its generator did not write.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// A Set is what one target wants in one folder.
type Set struct {
	Dir string
	// Files maps each file's name to its content.
	Files map[string][]byte
	// Owns reports whether content is that of a file which the target's generator wrote.
	Owns func(content []byte) bool
	// Sweep, unless it is empty, makes left-overs of the other owned files in Dir whose names end in it.
	Sweep string
}

// File returns the set of one file.
func File(path string, content []byte, owns func(content []byte) bool) Set {
	return Set{Dir: filepath.Dir(path), Files: map[string][]byte{filepath.Base(path): content}, Owns: owns}
}

// Claims returns a key for each thing that s takes charge of. Sets that share a key would undo each
// other's work. Keys see through symbolic links, and ignore letter case as some file systems do.
func (s Set) Claims() []string {
	dir := strings.ToLower(RealPath(s.Dir))
	var claims []string
	if s.Sweep != "" {
		claims = append(claims, filepath.Join(dir, "*"+s.Sweep))
	}
	for name := range s.Files {
		claims = append(claims, filepath.Join(dir, strings.ToLower(name)))
	}
	return claims
}

// RealPath returns path made absolute, and without symbolic links as far as it exists.
func RealPath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(RealPath(filepath.Dir(path)), filepath.Base(path))
}

// A State is how a file on disk differs from what is wanted.
type State string

// The states, worded to follow a file's name.
const (
	Missing  State = "is missing"
	Stale    State = "is stale"
	LeftOver State = "is left over"
	Foreign  State = "is in the way and was not written by protogen"
)

// A Change is one file that is not as wanted.
type Change struct {
	Path     string
	State    State
	Old, New []byte

	mode fs.FileMode // of the old file
}

// Compare returns the files that are not as s wants them.
// A file that differs only by CRLF line ends, as git may check it out, is up to date.
func (s Set) Compare() ([]Change, error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		c, err := s.examine(name)
		if err != nil {
			return nil, err
		}
		c.New = s.Files[name]
		if c.State != Stale || !bytes.Equal(unixLines(c.Old), unixLines(c.New)) {
			changes = append(changes, c)
		}
	}
	for _, entry := range entries {
		if s.Sweep == "" || !strings.HasSuffix(entry.Name(), s.Sweep) || s.wants(entry) {
			continue
		}
		c, err := s.examine(entry.Name())
		if err != nil {
			return nil, err
		}
		if c.State == Stale {
			c.State = LeftOver
			changes = append(changes, c)
		}
	}
	return changes, nil
}

// wants reports whether entry is one of s.Files, perhaps in other letter case on a file system that ignores it.
func (s Set) wants(entry fs.DirEntry) bool {
	if _, ok := s.Files[entry.Name()]; ok {
		return true
	}
	for name := range s.Files {
		if strings.EqualFold(name, entry.Name()) {
			a, errA := entry.Info()
			b, errB := os.Lstat(filepath.Join(s.Dir, name))
			return errA == nil && errB == nil && os.SameFile(a, b)
		}
	}
	return false
}

// examine reads a file. Its state is Stale if it is the generator's, whatever it holds.
func (s Set) examine(name string) (Change, error) {
	c := Change{Path: filepath.Join(s.Dir, name), State: Foreign}
	info, err := os.Lstat(c.Path)
	if errors.Is(err, fs.ErrNotExist) {
		c.State = Missing
		return c, nil
	}
	if err != nil || !info.Mode().IsRegular() {
		return c, err
	}
	c.mode = info.Mode().Perm()
	if c.Old, err = os.ReadFile(c.Path); err == nil && s.Owns(c.Old) {
		c.State = Stale
	}
	return c, err
}

func unixLines(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// String returns the file's path and state.
func (c Change) String() string { return fmt.Sprintf("%s %s", c.Path, c.State) }

// Diff returns the unified diff from the file on disk to what is wanted.
func (c Change) Diff() string {
	path := filepath.ToSlash(c.Path)
	text := diff.Diff(path+"\ton disk", unixLines(c.Old), path+"\tgenerated", unixLines(c.New))
	return string(text[max(0, bytes.Index(text, []byte("--- "+path))):]) // without the line that names a command
}
