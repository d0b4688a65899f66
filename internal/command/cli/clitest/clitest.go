// Package clitest runs commands inside a test's process.
package clitest

import (
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/command/cli"
)

// A Result is what a command printed, and its exit status.
type Result struct {
	Status         int
	Stdout, Stderr string
}

// Run runs a command line to its end, with stdin as standard input.
func Run(t testing.TB, program *cli.Program, stdin string, args ...string) Result {
	t.Helper()
	var stdout, stderr strings.Builder
	status := program.Run(t.Context(), cli.Env{Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr}, args)
	return Result{status, stdout.String(), stderr.String()}
}

// Want ends the test unless the status is that given and each text is in the standard output or error.
func (r Result) Want(t testing.TB, status int, texts ...string) Result {
	t.Helper()
	if r.Status != status {
		t.Fatalf("exit status %d, want %d\nstdout:\n%s\nstderr:\n%s", r.Status, status, r.Stdout, r.Stderr)
	}
	for _, text := range texts {
		if !strings.Contains(r.Stdout, text) && !strings.Contains(r.Stderr, text) {
			t.Fatalf("the output lacks %q\nstdout:\n%s\nstderr:\n%s", text, r.Stdout, r.Stderr)
		}
	}
	return r
}
