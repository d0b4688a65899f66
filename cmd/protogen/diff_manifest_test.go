package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func git(t *testing.T, lines ...string) {
	t.Helper()
	for _, args := range lines {
		if out, err := exec.CommandContext(t.Context(), "git", strings.Fields(args)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
}

func commit(t *testing.T) {
	t.Helper()
	git(t, "init -q", "add .", "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm first")
}

func TestDiffAgainstGit(t *testing.T) {
	inProject(t, map[string]string{
		"api/go.generate":  "-schema message.json -out wire\n-schema ../point.json -out point\n",
		"api/message.json": `{"title": "Message", "type": "array", "items": {"$ref": "part.json"}}`,
		"api/part.json":    closedPoint,
	})
	commit(t)
	t.Chdir("api")
	runLine(t, "diff -against HEAD").Want(t, 0, "No findings")

	putFile(t, "part.json", widerPoint) // the old side must read its references from git too
	for _, line := range []string{"diff -against HEAD", "diff HEAD:api/message.json message.json", "diff HEAD:./message.json message.json"} {
		runLine(t, line).Want(t, 1, "/0/y", "[property-added]", "HEAD:")
	}
	putFile(t, "go.generate", "-schema message.json -out wire -profile pi\n")
	runLine(t, "diff -against HEAD").Want(t, 1, "[go-package-removed]", "[profile-changed]")
	runLine(t, "diff -against nosuch").Want(t, 2, "nosuch")
	runLine(t, "diff HEAD:api/nosuch.json message.json").Want(t, 2, "nosuch.json")
}

func TestDiffAgainstGitFollowsMovesAndExports(t *testing.T) {
	inProject(t, map[string]string{"api/go.generate": "export -schema p.json -out p.ts\n", "api/p.json": closedPoint + strings.Repeat("\n ", 200)})
	commit(t)
	git(t, "mv api moved")
	t.Chdir("moved")
	runLine(t, "diff -against HEAD").Want(t, 0, "No findings")
	putFile(t, "p.json", widerPoint+strings.Repeat("\n ", 200))
	runLine(t, "diff -against HEAD").Want(t, 1, "[property-added]", "HEAD:../api/p.json")
}

func TestDiffAgainstGitDoubtsAReplacedTarget(t *testing.T) {
	inProject(t, map[string]string{"go.generate": "-schema point.json -out point\n"})
	commit(t)
	putFile(t, "other.json", closedPoint)
	putFile(t, "go.generate", "-schema point.json -out point\n-schema other.json -out other\n")
	runLine(t, "diff -against HEAD").Want(t, 0, "go.generate:2:1: this target is new")
	putFile(t, "go.generate", "-schema other.json -out other\n")
	runLine(t, "diff -against HEAD -fail-on unknown").Want(t, 1, "another is gone")
}

func TestDiffAgainstGitInAHook(t *testing.T) {
	inProject(t, map[string]string{"main/api/go.generate": "-schema p.json -out p\n", "main/api/p.json": closedPoint})
	t.Chdir("main")
	commit(t)
	git(t, "worktree add -q ../linked")
	gitDir, err := filepath.Abs(".git/worktrees/linked")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir("../linked/api")
	putFile(t, "p.json", widerPoint)
	t.Setenv("GIT_DIR", gitDir)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(gitDir, "index"))
	runLine(t, "diff -against HEAD").Want(t, 1, "[property-added]")
	t.Setenv("GIT_WORK_TREE", ".")
	runLine(t, "diff HEAD:./p.json p.json").Want(t, 1, "[property-added]")
}

func TestDiffAgainstGitSaysWhatItLeftOut(t *testing.T) {
	inProject(t, map[string]string{".gitignore": "vendor\n", "vendor/v.json": closedPoint})
	commit(t)
	putFile(t, "new.json", closedPoint)
	for _, manifest := range []string{"", "-schema new.json -out p", "-schema vendor/v.json -out v"} {
		putFile(t, "go.generate", manifest)
		runLine(t, "diff -against HEAD").Want(t, 1, "[nothing-compared]")
	}

	putFile(t, "new.json", `{"items": {"$ref": "vendor/v.json"}, "maxItems": 2}`)
	putFile(t, "go.generate", "-schema vendor/v.json -out v\n-schema vendor/absent.json -out a\n-schema new.json -out p\n")
	commit(t)
	runLine(t, "diff -against HEAD").Want(t, 0, "v.json: git has no history of it", "go.generate:2:1: git has no history of", "No findings in what was compared.")
	runLine(t, "diff HEAD:vendor/v.json vendor/v.json").Want(t, 2, "git ignores it")
	putFile(t, "new.json", `{"items": {"$ref": "vendor/v.json"}, "maxItems": 1}`)
	runLine(t, "diff -against HEAD").Want(t, 1, "[max-items-tightened]")
}

func TestDiffAgainstGitGoesOnPastABrokenTarget(t *testing.T) {
	inProject(t, map[string]string{"go.generate": "-schema a.json -out a\n-schema b.json -out b\n", "a.json": "{", "b.json": closedPoint})
	commit(t)
	putFile(t, "b.json", widerPoint)
	runLine(t, "diff -against HEAD").Want(t, 2, "a.json:1:2", "[property-added]")
	putFile(t, "a.json", closedPoint)
	runLine(t, "diff -against HEAD -fail-on unknown").Want(t, 1, "OLD cannot be read", "[property-added]")
}

func TestDiffAgainstGitReadsSubmodules(t *testing.T) {
	inProject(t, map[string]string{"go.generate": "-schema deps/spec/p.json -out p\n", "deps/spec/p.json": closedPoint})
	t.Chdir("deps/spec")
	commit(t)
	t.Chdir("../..")
	commit(t) // which records the inner repository's commit
	runLine(t, "diff -against HEAD").Want(t, 0, "both sides accept the same")
	t.Chdir("deps/spec")
	putFile(t, "p.json", widerPoint)
	commit(t)
	t.Chdir("../..")
	runLine(t, "diff -against HEAD").Want(t, 1, "[property-added]")
}

func TestDiffAgainstARange(t *testing.T) {
	inProject(t, map[string]string{"go.generate": "-schema p.json -out p\n", "p.json": closedPoint})
	commit(t)
	git(t, "branch topic", "checkout -qb trunk")
	putFile(t, "p.json", widerPoint)
	commit(t)
	git(t, "checkout -q topic")
	runLine(t, "diff -against trunk").Want(t, 1, "[property-removed]")
	runLine(t, "diff -against trunk..HEAD").Want(t, 1, "[property-removed]")
	runLine(t, "diff -against trunk...HEAD").Want(t, 0, "both sides accept the same")
	runLine(t, "diff -against topic...trunk").Want(t, 1, "[property-added]", "trunk:p.json")
	putFile(t, "p.json", widerPoint)
	runLine(t, "diff -against trunk...HEAD").Want(t, 1, "[property-added]")
	runLine(t, "diff -against nosuch...HEAD").Want(t, 2, "nosuch")
}
