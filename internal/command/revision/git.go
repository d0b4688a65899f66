package revision

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A git runs git in one folder.
type git func(stdin string, args ...string) ([]byte, error)

func gitIn(ctx context.Context, dir string, env []string) git {
	return func(stdin string, args ...string) ([]byte, error) {
		var stderr bytes.Buffer
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = dir, env, strings.NewReader(stdin), &stderr
		out, err := cmd.Output()
		if err != nil {
			return nil, errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(stderr.String()), "fatal: "), err.Error()))
		}
		return out, nil
	}
}

// line returns the one line that a command prints.
func (g git) line(args ...string) (string, error) {
	out, err := g("", args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// repositoryVariables tell git where its repository is. A hook inherits them.
var repositoryVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_IMPLICIT_WORK_TREE"}

// searchingEnv returns the environment in which git finds the repository from its working directory.
func searchingEnv() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(repositoryVariables, name)
	})
}

// findRepository returns git for the working directory, and the way down to that from the top.
//
// With GIT_DIR alone, or a relative GIT_WORK_TREE, git takes whichever folder it runs in for the top,
// and would find no file where it is. So those count only where a search finds no repository.
func findRepository(ctx context.Context) (g git, down string, err error) {
	envs := [][]string{searchingEnv(), os.Environ()}
	if filepath.IsAbs(os.Getenv("GIT_WORK_TREE")) {
		slices.Reverse(envs)
	}
	for _, env := range envs {
		g = gitIn(ctx, "", env)
		if down, err = g.line("rev-parse", "--show-prefix"); err == nil {
			break
		}
	}
	return g, down, err
}
