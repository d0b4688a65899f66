package rpc_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

func TestAPeerThatDiesInsideALineIsAnError(t *testing.T) {
	whole := notice("n", "[]")
	for text, want := range map[string]error{whole: nil, whole + "\n ": nil, whole[:20]: wire.ErrTruncated} {
		if err := start(t, rpc.Lines(strings.NewReader(text), io.Discard), nil).Wait(); !errors.Is(err, want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAPeerThatDiesWhileReadingIsPausedIsNoticed(t *testing.T) {
	needsASystem(t)
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells of a socket's end before its data is read")
	}
	for name, connect := range map[string]func() (io.Reader, io.WriteCloser){
		"memory": func() (io.Reader, io.WriteCloser) { return io.Pipe() },
		"pipe":   func() (io.Reader, io.WriteCloser) { r, w, _ := os.Pipe(); return r, w },
		"socket": func() (io.Reader, io.WriteCloser) {
			listener, _ := net.Listen("tcp", "127.0.0.1:0")
			defer listener.Close()
			w, _ := net.Dial("tcp", listener.Addr().String())
			r, _ := listener.Accept()
			return r, w
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, w := connect()
			conn := start(t, rpc.Lines(r, io.Discard), serving(nil, handlers{"hang": hang}), rpc.WithLimits(rpc.Limits{MaxMessageBytes: 1000, MaxPendingBytes: 1, Grace: time.Millisecond}))
			if _, err := io.WriteString(w, strings.Repeat(notice("hang", "[]")+"\n", 20)); err != nil {
				t.Fatal(err)
			}
			w.Close()
			if err := conn.Wait(); err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Errorf("Wait gives %v", err)
			}
		})
	}
}

func TestAPeerThatReadsNothingIsDroppedOnceResultsPassTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		large := []byte(blob(16 << 10))
		slow := slowly(func(context.Context, *rpc.Request) (json.RawMessage, error) { return large, nil })
		p := newPeer(t, serving(handlers{"slow": slow}, nil), rpc.WithLimits(rpc.Limits{MaxQueuedBytes: 256 << 10}))
		for i := range 400 {
			p.send(call(strconv.Itoa(i), "slow", "[]"))
		}
		began := time.Now()
		if err := p.conn.Wait(); err == nil || !strings.Contains(err.Error(), "stopped reading") || time.Since(began) > 2*time.Second {
			t.Errorf("after %v on the bubble's clock, Wait gives %v", time.Since(began), err)
		}
	})
}

// startShell runs a script whose standard error is the pipe that is returned. That ends when every process has gone.
func startShell(t *testing.T, script string) (*rpc.Conn, io.Reader) {
	t.Helper()
	needsASystem(t)
	if _, err := exec.LookPath("sh"); err != nil || runtime.GOOS == "windows" {
		t.Skip("it needs a Unix shell")
	}
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	t.Cleanup(func() { r.Close() })
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
	cmd.Stderr = w
	transport, err := rpc.Command(cmd, rpc.Lines)
	if err != nil {
		t.Fatal(err)
	}
	return start(t, transport, nil), r
}

func TestACallEndsWithTheChildThoughAGrandchildWritesOn(t *testing.T) {
	t.Parallel()
	conn, _ := startShell(t, `trap '' TERM; read x; (while echo; do sleep 0.05; done) & exit 0`)
	if _, err := conn.Call(t.Context(), "m", nil); !errors.Is(err, rpc.ErrClosed) {
		t.Errorf("the call gives %v", err)
	}
}

func TestCloseEndsAServerBehindALauncher(t *testing.T) {
	t.Parallel()
	conn, stderr := startShell(t, `sleep 1000 & read x; exit 0`)
	if err := conn.Close(); err != nil {
		t.Error(err)
	}
	if _, err := io.ReadAll(stderr); err != nil { // it would wait for the sleep
		t.Error(err)
	}
}
