package pi

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/protogen/protogen/generated/piv8"
)

const (
	socketSuffix = ".sock"
	probeTimeout = time.Second
	// windowsRefused is WSAECONNREFUSED.
	windowsRefused = syscall.Errno(10061)
)

// SocketPath returns where [Discover] and other Pi programs look for the server id in dir.
func SocketPath(dir string, id piv8.ServerID) string {
	return filepath.Join(dir, string(id)+socketSuffix)
}

// ListenUnix listens on a socket that only the user can reach (mode 0600), creating missing
// directories with mode 0700. It replaces a dead socket, and refuses a live one or a file of
// another kind. Closing the listener removes the socket, unless another has taken its place.
func ListenUnix(path string) (net.Listener, error) {
	l, err := listenUnix(path)
	if err != nil {
		return nil, fmt.Errorf("pi: listen on %s: %w", printable(path), err)
	}
	return l, nil
}

func listenUnix(path string) (*unixListener, error) {
	switch {
	case path == "" || strings.HasPrefix(path, "@"):
		return nil, errors.New("the socket needs a path in the file system")
	case len(path) > mostPathBytes:
		return nil, fmt.Errorf("the path has %d bytes, and a socket's may have %d", len(path), mostPathBytes)
	}
	if dir, _ := filepath.Split(path); dir != "" {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
	}
	if err := removeDead(path); err != nil {
		return nil, err
	}
	// The socket gets its mode under another name, so that nobody finds it before.
	bound := sibling(path)
	if runtime.GOOS == "windows" || len(bound) > mostPathBytes {
		bound = path
	}
	inner, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: bound})
	if err != nil {
		return nil, err
	}
	l := &unixListener{UnixListener: inner, path: path}
	if err := l.publish(bound); err != nil {
		_ = inner.Close()
		return nil, err
	}
	inner.SetUnlinkOnClose(false)
	return l, nil
}

// sibling returns a random short name beside path.
func sibling(path string) string {
	dir, _ := filepath.Split(path)
	return dir + "." + rand.Text()[:7]
}

type unixListener struct {
	*net.UnixListener
	path     string
	absolute string // of the socket, whatever the working directory becomes
	own      fs.FileInfo
	remove   sync.Once
}

// publish makes the socket at bound private and moves it to l.path, which must be free.
func (l *unixListener) publish(bound string) (err error) {
	if l.absolute = l.path; !filepath.IsAbs(l.path) {
		if l.absolute, err = filepath.Abs(l.path); err != nil {
			return err
		}
	}
	if err := os.Chmod(bound, 0o600); err != nil {
		return err
	}
	if l.own, err = os.Lstat(bound); err != nil || bound == l.path {
		return err
	}
	if err := os.Link(bound, l.path); err != nil {
		return err
	}
	return os.Remove(bound)
}

func (l *unixListener) Addr() net.Addr { return &net.UnixAddr{Net: "unix", Name: l.path} }

func (l *unixListener) Close() error {
	var err error
	l.remove.Do(func() { err = removeIfSame(l.absolute, l.own) })
	return errors.Join(err, l.UnixListener.Close())
}

// removeDead frees path, if a socket that nobody listens on is there.
func removeDead(path string) error {
	found, err := os.Lstat(path)
	if err != nil {
		return ignoreMissing(err)
	}
	if found.Mode().Type() != fs.ModeSocket {
		return errors.New("a file that is no socket is there")
	}
	conn, err := net.DialTimeout("unix", path, probeTimeout)
	switch {
	case err == nil:
		_ = conn.Close()
		return errors.New("another server is listening there")
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, windowsRefused):
		return removeIfSame(path, found)
	}
	return ignoreMissing(err)
}

// removeIfSame removes path if it is still the socket want. It moves the file aside before
// the last look, so that one put there in the meantime is never lost.
func removeIfSame(path string, want fs.FileInfo) error {
	same := func(name string) bool {
		found, err := os.Lstat(name)
		return err == nil && found.Mode().Type() == fs.ModeSocket && os.SameFile(found, want)
	}
	if !same(path) {
		return nil
	}
	if runtime.GOOS == "windows" { // there SameFile goes by the name
		return os.Remove(path)
	}
	aside := sibling(path)
	if err := os.Rename(path, aside); err != nil {
		return ignoreMissing(err)
	}
	if !same(aside) {
		if err := os.Link(aside, path); err != nil {
			return err
		}
	}
	return os.Remove(aside)
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
