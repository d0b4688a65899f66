//go:build unix

package downstream_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/protogen/protogen/internal/test/testenv"
)

// TestGuides does what the README's walkthrough and each guide say, from an empty folder.
func TestGuides(t *testing.T) {
	offline(t)
	for name, value := range map[string]string{
		"CLONE":             testenv.Root(t),
		"GOPRIVATE":         module, // with git kept to files, any look-up of the module then fails
		"GIT_CONFIG_GLOBAL": os.DevNull,
		"GIT_AUTHOR_NAME":   "Test", "GIT_AUTHOR_EMAIL": "test@example.com", "GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		t.Setenv(name, value)
	}
	_, section, _ := strings.Cut(string(testenv.Read(t, testenv.Root(t, "README.md"))), walkthrough)
	section, _, _ = strings.Cut(section, "\n## ")
	pages := map[string]string{"README.md": section}
	for name, text := range files(t, testenv.Root(t, "docs", "guides")) {
		pages[name] = fenced.FindString(section) + "\n" + text // the README's first block sets up the module
	}
	for name, text := range pages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath("curl"); err != nil && strings.Contains(text, "curl ") {
				t.Skip(err)
			}
			follow(t, text)
		})
	}
}

// follow saves each block of a page that starts with a file's name, runs each sh block, and compares
// a text block with what the sh block before it has printed. Only such an sh block may fail.
func follow(t *testing.T, page string) {
	t.Helper()
	dir, address, printed := t.TempDir(), freeAddress(t), ""
	// Tidying also wants the test modules of dependencies, which the module cache may lack.
	page = strings.NewReplacer("localhost:8080", address, "go mod tidy", "go mod tidy -e").Replace(page)
	blocks := fenced.FindAllStringSubmatch(page, -1)
	for i, block := range blocks {
		language, text := block[1], block[2]
		shell := exec.CommandContext(t.Context(), "sh", "-ec", text)
		shell.Dir = dir
		switch name := savedAs.FindStringSubmatch(text); {
		case language == "sh" && strings.HasPrefix(text, "# In a second terminal"):
			serve(t, shell, address)
		case language == "sh":
			out, err := shell.CombinedOutput()
			if printed = string(out); err != nil && (i == len(blocks)-1 || blocks[i+1][1] != "text") {
				t.Fatalf("%s%v\n%s", text, err, out)
			}
		case language == "text" && strings.TrimSpace(text) != strings.TrimSpace(printed):
			t.Errorf("the commands printed\n%s\nand the page says\n%s", printed, text)
		case name != nil:
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name[1])), 0o777))
			must(t, os.WriteFile(filepath.Join(dir, name[1]), []byte(text), 0o666))
		}
	}
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// serve starts a server, waits until it listens, and has it killed with its children when the test ends.
func serve(t *testing.T, server *exec.Cmd, address string) {
	t.Helper()
	var log strings.Builder
	server.Stderr, server.SysProcAttr = &log, &syscall.SysProcAttr{Setpgid: true}
	server.Cancel = func() error { return syscall.Kill(-server.Process.Pid, syscall.SIGKILL) }
	must(t, server.Start())
	ended := make(chan struct{})
	go func() { _ = server.Wait(); close(ended) }()
	t.Cleanup(func() { <-ended })
	for {
		if conn, err := net.Dial("tcp", address); err == nil {
			must(t, conn.Close())
			return
		}
		select {
		case <-ended:
			t.Fatalf("the server has ended:\n%s", &log)
		case <-time.After(20 * time.Millisecond):
		}
	}
}
