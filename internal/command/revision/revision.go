// Package revision reads files as they were at a git revision.
package revision

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
)

// A Revision is a tree of the repository that holds the working directory.
type Revision struct {
	tree string
	// up leads from the working directory to the top, and down back again.
	up, down string
	// renamed maps a path from the top to the one that the file had, once git has been asked.
	renamed map[string]string
	git     func(stdin string, args ...string) ([]byte, error)
}

// Open finds the revision that name means to git.
func Open(ctx context.Context, name string) (*Revision, error) {
	r := &Revision{git: func(stdin string, args ...string) ([]byte, error) {
		var stderr bytes.Buffer
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
		out, err := cmd.Output()
		if err != nil {
			return nil, errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(stderr.String()), "fatal: "), err.Error()))
		}
		return out, nil
	}}
	out, err := r.git("", "rev-parse", "--show-prefix")
	if err != nil {
		return nil, fmt.Errorf("git cannot be asked for %q: %w", name, err)
	}
	r.down = strings.TrimSuffix(string(out), "\n")
	r.up = strings.Repeat("../", strings.Count(r.down, "/"))
	if out, err = r.git("", "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{tree}"); err != nil {
		return nil, fmt.Errorf("git has no revision %q; a shallow clone may need to fetch it", name)
	}
	r.tree = strings.TrimSpace(string(out))
	return r, nil
}

// Local turns the path of git's REV:path into one from the working directory.
func (r *Revision) Local(path string) string {
	if slashed := filepath.ToSlash(path); filepath.IsAbs(path) || strings.HasPrefix(slashed, "./") || strings.HasPrefix(slashed, "../") {
		return path
	}
	return filepath.Join(r.up, path)
}

// Former returns the path that a file had at the revision: another one where git sees a rename.
func (r *Revision) Former(path string) string {
	if r.renamed == nil {
		r.renamed = map[string]string{}
		// Where git cannot say, no file counts as renamed.
		out, _ := r.git("", "diff-index", "--find-renames", "--diff-filter=R", "--name-status", "-z", r.tree, "--")
		for fields := strings.Split(string(out), "\x00"); len(fields) >= 3; fields = fields[3:] {
			r.renamed[fields[2]] = fields[1]
		}
	}
	if was, ok := r.renamed[filepath.ToSlash(filepath.Join(r.down, path))]; ok {
		if relative, err := filepath.Rel(filepath.Clean(r.down), filepath.FromSlash(was)); err == nil {
			return relative
		}
	}
	return path
}

// ReadFile reads a path from the working directory. Symbolic links inside the repository are
// followed. Where there is no such file, the error wraps fs.ErrNotExist.
func (r *Revision) ReadFile(path string) ([]byte, error) {
	if here, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(here, path); err == nil {
			path = relative
		}
	}
	path = filepath.Join(r.down, path)
	if !filepath.IsLocal(path) || strings.ContainsAny(path, "\r\n") {
		return nil, errors.New("it is not in the repository")
	}
	out, err := r.git(r.tree+":"+filepath.ToSlash(path)+"\n", "cat-file", "--batch-check=%(objecttype) %(objectsize) %(objectname)", "--follow-symlinks")
	if err != nil {
		return nil, err
	}
	fields := strings.Fields(string(out))
	if bytes.HasSuffix(out, []byte(" missing\n")) {
		return nil, fmt.Errorf("%s: %w", filepath.ToSlash(path), fs.ErrNotExist)
	}
	if len(fields) != 3 || fields[0] != "blob" {
		return nil, errors.New("it is not a file of the repository")
	}
	if size, _ := strconv.ParseInt(fields[1], 10, 64); size > doc.MaxBytes {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", size, doc.MaxBytes)
	}
	return r.git("", "cat-file", "blob", fields[2])
}
