//go:build unix

package pi_test

import (
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
)

// socketDir returns a directory whose path leaves room for a socket's name, which t.TempDir's need not.
func socketDir(t *testing.T) string {
	dir := must(os.MkdirTemp("", "pi"))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func leaveDeadSocket(t *testing.T, path string) {
	l := must(net.ListenUnix("unix", &net.UnixAddr{Name: path}))
	l.SetUnlinkOnClose(false)
	ok(t, l.Close())
}

func refused(t *testing.T, path, why string) {
	t.Helper()
	if _, err := pi.ListenUnix(path); err == nil || !strings.Contains(err.Error(), why) {
		t.Fatalf("got %v, want an error with %q", err, why)
	}
}

func TestListenUnix(t *testing.T) {
	t.Run("is private and leaves nothing", func(t *testing.T) {
		dir := filepath.Join(socketDir(t), "a", "b")
		path := pi.SocketPath(dir, serverID)
		equal(t, path, dir+"/"+string(serverID)+".sock")
		l := must(pi.ListenUnix(path))
		equal(t, l.Addr().String(), path)
		equal(t, must(os.Lstat(path)).Mode(), fs.ModeSocket|0o600)
		equal(t, must(os.Stat(dir)).Mode().Perm(), 0o700)
		equal(t, must(os.Stat(filepath.Dir(dir))).Mode().Perm(), 0o700)
		equal(t, len(must(os.ReadDir(dir))), 1)
		ok(t, l.Close())
		equal(t, len(must(os.ReadDir(dir))), 0)
		is(t, l.Close(), net.ErrClosed)
	})
	t.Run("replaces a dead socket and refuses a live one", func(t *testing.T) {
		path := filepath.Join(socketDir(t), "s")
		leaveDeadSocket(t, path)
		defer must(pi.ListenUnix(path)).Close()
		refused(t, path, "another server")
		ok(t, must(net.Dial("unix", path)).Close())
	})
	t.Run("refuses other files", func(t *testing.T) {
		t.Chdir(socketDir(t))
		ok(t, os.WriteFile("file", []byte("precious"), 0o600))
		leaveDeadSocket(t, "dead")
		ok(t, os.Symlink("dead", "link"))
		for _, path := range []string{"file", "link", "."} {
			refused(t, path, "no socket")
		}
		equal(t, string(must(os.ReadFile("file"))), "precious")
		refused(t, "", "needs a path")
		refused(t, strings.Repeat("x", 200), "200 bytes")
	})
	t.Run("removes only its own", func(t *testing.T) {
		path := filepath.Join(socketDir(t), "s")
		first := must(pi.ListenUnix(path))
		ok(t, os.Remove(path))
		defer must(pi.ListenUnix(path)).Close()
		ok(t, first.Close())
		ok(t, must(net.Dial("unix", path)).Close())
	})
	t.Run("removes its own after a change of directory", func(t *testing.T) {
		dir := socketDir(t)
		t.Chdir(dir)
		l := must(pi.ListenUnix("s"))
		t.Chdir(socketDir(t))
		ok(t, l.Close())
		equal(t, len(must(os.ReadDir(dir))), 0)
	})
}

func TestDiscover(t *testing.T) {
	dir, a := socketDir(t), newApp(t)
	equal(t, len(must(pi.Discover(t.Context(), filepath.Join(dir, "missing")))), 0)
	for _, name := range []piv8.ServerID{serverID, otherID, "ill-named"} {
		l := must(pi.ListenUnix(pi.SocketPath(dir, name)))
		go func() { _ = a.Serve(l) }()
	}
	leaveDeadSocket(t, pi.SocketPath(dir, pi.NewServerID()))
	ok(t, os.WriteFile(pi.SocketPath(dir, pi.NewServerID()), nil, 0o600))
	found := must(pi.Discover(t.Context(), dir))
	if want := []pi.Found{{ServerID: serverID, Path: pi.SocketPath(dir, serverID)}}; !slices.Equal(found, want) {
		t.Errorf("found %v, want %v", found, want)
	}
}

func TestUnixSocket(t *testing.T) {
	a, l := newApp(t), must(pi.ListenUnix(filepath.Join(socketDir(t), "s")))
	go func() { _ = a.Serve(l) }()
	exercise(t, must(pi.Dial(t.Context(), "unix", l.Addr().String(), pi.ClientConfig{ServerID: serverID})))
	ok(t, a.Shutdown(t.Context()))
	_, err := os.Lstat(l.Addr().String())
	is(t, err, fs.ErrNotExist)
}
