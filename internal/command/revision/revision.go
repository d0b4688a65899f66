// Package revision reads files as they were at a git revision.
package revision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/textfile"
)

// ErrNoHistory is the error for a file that no revision holds.
var ErrNoHistory = errors.New("git ignores it, or it is outside the repository")

// A Revision is a tree of the repository that holds the working directory.
type Revision struct {
	// Name is what to call it in messages. It is also a name that git knows.
	Name string
	tree string
	// up leads from where git runs to the top, and down back again.
	up, down string
	git      git
	// submodule returns git for a folder that is a repository of its own.
	submodule func(dir string) git
	// top is the top's path from the working directory.
	top string
}

// Open finds the revision that name means to git. A...B is the commit at which B left A.
func Open(ctx context.Context, name string) (*Revision, error) {
	g, down, err := findRepository(ctx)
	if err != nil {
		return nil, fmt.Errorf("git cannot be asked for %q: %w", name, err)
	}
	up := strings.Repeat("../", strings.Count(down, "/"))
	r := &Revision{Name: name, up: up, down: down, top: up, git: g, submodule: func(dir string) git { return gitIn(ctx, dir, searchingEnv()) }}
	if a, b, ok := strings.Cut(name, "..."); ok {
		a, b = cmp.Or(a, "HEAD"), cmp.Or(b, "HEAD")
		base, err := g.line("merge-base", "--end-of-options", a, b)
		if err != nil {
			return nil, fmt.Errorf("git finds no commit that %q and %q have in common; a shallow clone may need to fetch more", a, b)
		}
		r.Name = base[:min(len(base), 12)]
	}
	if r.tree, err = g.line("rev-parse", "--verify", "--quiet", "--end-of-options", r.Name+"^{tree}"); err != nil {
		return nil, fmt.Errorf("git has no revision %q; a shallow clone may need to fetch it", name)
	}
	return r, nil
}

// OpenRange finds the two ends of A, A..B or A...B. The later one is nil where it is the files
// on disk: without a B, and where that is HEAD, so that what is not yet committed counts too.
func OpenRange(ctx context.Context, name string) (earlier, later *Revision, err error) {
	first, last, isRange := strings.Cut(name, "..")
	if rest, fromBase := strings.CutPrefix(last, "."); fromBase {
		first, last = name, rest
	}
	if earlier, err = Open(ctx, cmp.Or(first, "HEAD")); err == nil && isRange && last != "" && last != "HEAD" && last != "@" {
		later, err = Open(ctx, last)
	}
	return earlier, later, err
}

// Local turns the path of git's REV:path into one from the working directory.
func (r *Revision) Local(path string) string {
	if slashed := filepath.ToSlash(path); filepath.IsAbs(path) || strings.HasPrefix(slashed, "./") || strings.HasPrefix(slashed, "../") {
		return path
	}
	return filepath.Join(r.up, path)
}

// FormerPaths returns a function from the path of a file at later, or on disk where that is nil,
// to the one that it had at r: another one where git sees a rename.
func (r *Revision) FormerPaths(later *Revision) func(path string) string {
	args := []string{"diff-index", r.tree}
	if later != nil {
		args = []string{"diff-tree", "-r", r.tree, later.tree}
	}
	// Where git cannot say, no file counts as renamed.
	out, _ := r.git("", append(args, "--find-renames", "--diff-filter=R", "--name-status", "-z", "--")...)
	renamed := map[string]string{}
	for fields := strings.Split(string(out), "\x00"); len(fields) >= 3; fields = fields[3:] {
		renamed[fields[2]] = fields[1]
	}
	return func(path string) string {
		if was, ok := renamed[r.fromTop(path)]; ok {
			if relative, err := filepath.Rel(filepath.Clean(r.down), filepath.FromSlash(was)); err == nil {
				return relative
			}
		}
		return path
	}
}

// fromTop turns a path from the working directory into one from the top, as git writes it.
func (r *Revision) fromTop(path string) string {
	if here, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(here, path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(filepath.Join(r.down, path))
}

// ReadFile reads a path from the working directory. It follows symbolic links inside the repository, and
// goes into submodules. Where there is no such file, the error wraps ErrNoHistory or fs.ErrNotExist.
func (r *Revision) ReadFile(path string) ([]byte, error) {
	o, err := r.find(r.fromTop(path))
	switch {
	case err != nil:
		return nil, err
	case o.kind != "blob":
		return nil, errors.New("it is not a file of the repository")
	case o.size > textfile.MaxBytes:
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", o.size, textfile.MaxBytes)
	}
	return o.git("", "cat-file", "blob", o.id)
}

// ListFiles returns the names in a folder that are no folder. Its errors are those of ReadFile.
func (r *Revision) ListFiles(dir string) (names []string, _ error) {
	o, err := r.find(r.fromTop(dir))
	if err != nil {
		return nil, err
	}
	out, err := o.git("", "ls-tree", "--full-tree", "-z", o.id)
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if about, name, _ := strings.Cut(entry, "\t"); strings.Contains(about, " blob ") {
			names = append(names, name)
		}
	}
	return names, err
}

// An object is a file or folder, and the repository that has it.
type object struct {
	git      git
	kind, id string
	size     int64
}

// find looks up a path from the top.
func (r *Revision) find(path string) (object, error) {
	if !filepath.IsLocal(path) || strings.ContainsAny(path, "\r\n") {
		return object{}, ErrNoHistory
	}
	if path == "." {
		return object{git: r.git, kind: "tree", id: r.tree}, nil
	}
	out, err := r.git(r.tree+":"+path+"\n", "cat-file", "--batch-check=%(objecttype) %(objectsize) %(objectname)", "--follow-symlinks")
	if err != nil {
		return object{}, err
	}
	switch fields := strings.Fields(string(out)); fields[0] {
	case "blob", "tree":
		size, err := strconv.ParseInt(fields[1], 10, 64)
		return object{r.git, fields[0], fields[2], size}, err
	case "symlink": // that leads out of the repository
		return object{}, ErrNoHistory
	}
	if inner, rest, err := r.submoduleOf(path); err != nil {
		return object{}, err
	} else if inner != nil {
		return inner.find(rest)
	}
	if _, err := r.git("", "check-ignore", "--quiet", "--", r.up+path); err == nil {
		return object{}, ErrNoHistory
	}
	return object{}, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
}

// submoduleOf returns the revision of the submodule in which path lies, if any, and the path from its top.
func (r *Revision) submoduleOf(path string) (inner *Revision, rest string, _ error) {
	names := strings.Split(path, "/")
	for n := range names {
		dir := strings.Join(names[:n+1], "/")
		entry, err := r.git.line("--literal-pathspecs", "ls-tree", "--full-tree", r.tree, "--", dir)
		if err != nil || entry == "" {
			return nil, "", err
		}
		fields := strings.Fields(entry) // the mode, the kind and the id
		if fields[1] != "commit" {
			continue
		}
		inner = &Revision{top: filepath.Join(r.top, dir), submodule: r.submodule}
		inner.git = r.submodule(inner.top)
		if inner.tree, err = inner.git.line("rev-parse", "--verify", "--quiet", fields[2]+"^{tree}"); err != nil {
			return nil, "", fmt.Errorf("the submodule %s lacks its commit %.12s; fetch it there", dir, fields[2])
		}
		return inner, cmp.Or(strings.Join(names[n+1:], "/"), "."), nil
	}
	return nil, "", nil
}
