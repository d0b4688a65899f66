package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Apply makes the changes. It first writes every new content beside its file and only then renames,
// so no file is ever half written, and where anything fails it puts back what was there.
// A Foreign change is an error.
func Apply(changes []Change) (err error) {
	for _, c := range changes {
		if c.State == Foreign {
			err = errors.Join(err, fmt.Errorf("%v; move it, or write the output elsewhere", c))
		}
	}
	if err != nil {
		return err
	}

	var made []string // folders and staged files, parents first
	defer func() {
		if err != nil {
			for _, path := range slices.Backward(made) {
				_ = os.Remove(path) // a staged file may be gone, and a folder in use
			}
		}
	}()
	staged := make([]string, len(changes))
	for i, c := range changes {
		if c.State == LeftOver {
			continue
		}
		made = append(made, missingDirs(filepath.Dir(c.Path))...)
		if err := os.MkdirAll(filepath.Dir(c.Path), 0o777); err != nil {
			return err
		}
		if staged[i], err = c.stage(c.New); err != nil {
			return err
		}
		made = append(made, staged[i])
	}
	for i, c := range changes {
		if c.State == LeftOver {
			err = os.Remove(c.Path)
		} else {
			err = os.Rename(staged[i], c.Path)
		}
		if err != nil {
			for _, done := range changes[:i] {
				err = errors.Join(err, done.undo())
			}
			return err
		}
	}
	return nil
}

// missingDirs lists dir and the folders above it that do not exist, parents first.
func missingDirs(dir string) []string {
	if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return nil
	}
	return append(missingDirs(filepath.Dir(dir)), dir)
}

// stage writes content to a new file beside c's, with the old file's permissions, and returns its path.
func (c Change) stage(content []byte) (string, error) {
	path := filepath.Join(filepath.Dir(c.Path), ".protogen-"+rand.Text())
	err := os.WriteFile(path, content, 0o666)
	if err == nil && c.State != Missing {
		err = os.Chmod(path, c.mode)
	}
	if err != nil {
		_ = os.Remove(path) // it may never have been made
		return "", fmt.Errorf("cannot write %s: %w", c.Path, errors.Unwrap(err))
	}
	return path, nil
}

func (c Change) undo() error {
	if c.State == Missing {
		return os.Remove(c.Path)
	}
	path, err := c.stage(c.Old)
	if err != nil {
		return err
	}
	return os.Rename(path, c.Path)
}
