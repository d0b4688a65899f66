package rpc_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

type framing = func(io.Reader, io.Writer) rpc.Transport

// readAll returns the messages of a stream, and the error that ends them.
func readAll(frame framing, r io.Reader, limit int) (messages []string, _ error) {
	transport := frame(r, io.Discard)
	for {
		message, err := transport.ReadMessage(limit)
		if err != nil {
			return messages, err
		}
		messages = append(messages, string(message))
	}
}

func TestHeaders(t *testing.T) {
	for _, c := range []struct {
		stream, want string
		err          error
	}{
		{"", "", io.EOF},
		{"Content-Length: 4\r\n\r\n\"é\"Content-Length: 3\r\n\r\n[\n]", "\"é\"|[\n]", io.EOF},
		{"\ufeff\r\ncontent-length:2\nContent-Type: a; b=c\n\n{}\r\n\r\n", "{}", io.EOF},
		{"Content-Length: 2\r\nContent-Length: 2\r\n\r\n{}", "{}", io.EOF},
		{"Content-Length: 2\r\nContent-Length: 3\r\n\r\n{}", "", wire.ErrMalformed},
		{"Content-Type: a\r\n\r\n{}", "", wire.ErrMalformed},
		{"Content-Length: -2\r\n\r\n{}", "", wire.ErrMalformed},
		{"Content-Length: 99999999999999999999\r\n\r\n", "", wire.ErrMalformed},
		{"{\"jsonrpc\":\"2.0\"}\n", "", wire.ErrMalformed},
		{strings.Repeat("A: b\r\n", 3000), "", wire.ErrMalformed},
		{"Content-Length: 101\r\n\r\n", "", wire.ErrLimit},
		{"Content-Length: 2\r\n", "", wire.ErrTruncated},
		{"Content-Length: 2\r\n\r\n{", "", wire.ErrTruncated},
	} {
		got, err := readAll(rpc.Headers, strings.NewReader(c.stream), 100)
		if strings.Join(got, "|") != c.want || !errors.Is(err, c.err) {
			t.Errorf("%.60q gives %q, %v", c.stream, got, err)
		}
	}
}

type countedCloser struct {
	bytes.Buffer
	closes int
}

func (c *countedCloser) Close() error {
	c.closes++
	return nil
}

func TestEachEndIsClosedOnce(t *testing.T) {
	var r, w, both countedCloser
	for _, transport := range []rpc.Transport{rpc.Lines(&r, &w), rpc.Lines(&both, &both)} {
		if err := errors.Join(transport.Close(), transport.Close()); err != nil {
			t.Error(err)
		}
	}
	if r.closes != 1 || w.closes != 1 || both.closes != 1 {
		t.Errorf("closed %d, %d and %d times", r.closes, w.closes, both.closes)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte("x"), len(p))), nil }

func TestAnEndlessLineIsRefused(t *testing.T) {
	if _, err := readAll(rpc.Lines, endless{}, 1<<20); !errors.Is(err, wire.ErrLimit) {
		t.Error(err)
	}
}

// FuzzFraming holds that a stream gives the same messages however it is cut, and again once they are written out.
func FuzzFraming(f *testing.F) {
	for _, seed := range []string{"{}\r\n\n [1]", "\ufeff1\n" + strings.Repeat("2", 5000) + "\n" + strings.Repeat("3", 9000), "Content-Length: 2\r\nA: b\r\n\r\n{}content-length:1\n\n1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stream string) {
		const limit = 6000
		for _, frame := range []framing{rpc.Lines, rpc.Headers} {
			whole, wholeErr := readAll(frame, strings.NewReader(stream), limit)
			cut, cutErr := readAll(frame, iotest.DataErrReader(iotest.OneByteReader(strings.NewReader(stream))), limit)
			if !slices.Equal(whole, cut) || wholeErr.Error() != cutErr.Error() {
				t.Fatalf("whole: %q, %v\nbyte by byte: %q, %v", whole, wholeErr, cut, cutErr)
			}
			whole = slices.DeleteFunc(whole, func(m string) bool { return strings.ContainsAny(m, "\r\n\ufeff") })
			var written bytes.Buffer
			for _, message := range whole {
				if err := frame(nil, &written).WriteMessage([]byte(message)); err != nil || len(message) > limit {
					t.Fatalf("%d bytes give %v", len(message), err)
				}
			}
			if again, err := readAll(frame, &written, limit); !slices.Equal(whole, again) || !errors.Is(err, io.EOF) {
				t.Fatalf("wrote %q, read %q, %v", whole, again, err)
			}
		}
	})
}

// FuzzEnvelope holds that any input is survived, that all output is well-formed
// responses, and that what is not JSON gets one parse error for each line.
func FuzzEnvelope(f *testing.F) {
	for _, seed := range []string{
		call("1", "echo", `{"a":1}`), notice("$/cancel", `{"id":"a"}`), failure("1", 1, "m"), result("1", "2"), "[1," + call(`"a"`, "x", "[]") + "]", "{",
		`{"seq":1,"type":"request","command":"echo","arguments":{}}`, `{"type":"event","event":"echo"}`,
		`{"type":"response","request_seq":1,"success":false,"body":{"error":{"id":1,"format":"{a}","variables":{"a":"b"}}}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		for _, envelope := range []rpc.Envelope{rpc.JSONRPC, rpc.Bare, rpc.DAP} {
			var out record
			s := serving(handlers{"echo": echo}, handlers{"echo": echo})
			s.Envelope = envelope
			if err := start(t, rpc.Lines(strings.NewReader(input+"\n"), &out), s).Wait(); err != nil {
				t.Fatal(err)
			}
			for line := range strings.Lines(out.String()) {
				if !strings.HasPrefix(line, "[") {
					line = "[" + line + "]"
				}
				var responses []struct{ ID, Result, Error, Success json.RawMessage }
				if err := json.Unmarshal([]byte(line), &responses); err != nil || len(responses) == 0 {
					t.Fatalf("wrote %s: %v", line, err)
				}
				for _, r := range responses {
					if r.Success == nil && (r.ID == nil || (r.Result == nil) == (r.Error == nil)) {
						t.Fatalf("wrote %s", line)
					}
				}
			}
			broken := 0
			for line := range strings.Lines(strings.TrimPrefix(input, "\ufeff")) {
				if strings.Trim(line, " \t\r\n") != "" && !json.Valid([]byte(line)) && len(line) < 10_000 && envelope != rpc.DAP {
					broken++
				}
			}
			if got := strings.Count(out.String(), `"id":null,"error":{"code":-32700`); got < broken {
				t.Fatalf("%d lines are not JSON, and %d are answered so", broken, got)
			}
		}
	})
}

// A channelTransport is a transport of the user's.
type channelTransport struct {
	in, out chan []byte
	closed  chan struct{}
	close   func()
}

func (c channelTransport) ReadMessage(int) ([]byte, error) {
	select {
	case message := <-c.in:
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	}
}

func (c channelTransport) WriteMessage(message []byte) error {
	select {
	case c.out <- bytes.Clone(message):
		return nil
	case <-c.closed:
		return io.ErrClosedPipe
	}
}

func (c channelTransport) Close() error {
	c.close()
	return nil
}

func converse(t *testing.T, conn *rpc.Conn) {
	t.Helper()
	futures := map[string]*future{}
	for size := 1; size < 1<<20; size *= 3 {
		futures[blob(size)] = goCall(t.Context(), conn, "echo", blob(size))
	}
	for want, f := range futures {
		f.want(t, want)
	}
}

func TestATransportOfTheUsers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		up, down, closed := make(chan []byte), make(chan []byte), make(chan struct{})
		hangUp := sync.OnceFunc(func() { close(closed) })
		server := start(t, channelTransport{up, down, closed, hangUp}, serving(handlers{"echo": echo}, nil))
		client := start(t, channelTransport{down, up, closed, hangUp}, nil)
		converse(t, client)
		if err := errors.Join(client.Close(), server.Wait()); err != nil {
			t.Error(err)
		}
	})
}

func needsASystem(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "js" {
		t.Skip("there are no sockets or processes here")
	}
}

func TestOverASocket(t *testing.T) {
	needsASystem(t)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	near, dialErr := new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())
	far, acceptErr := listener.Accept()
	if err := errors.Join(dialErr, acceptErr); err != nil {
		t.Fatal(err)
	}
	var seen record
	server := start(t, rpc.Headers(far, far), serving(handlers{"echo": echo}, handlers{"note": seen.note}))
	client := start(t, rpc.Headers(near, near), nil)
	converse(t, client)
	if err := errors.Join(client.Notify(t.Context(), "note", []byte("[1]")), client.Close(), server.Wait()); err != nil || seen.String() != "[1]" {
		t.Errorf("got %v, and %s", err, &seen)
	}
}

const childArgument = "be-a-child"

func TestMain(m *testing.M) {
	if !slices.Contains(os.Args, childArgument) {
		os.Exit(m.Run())
	}
	crash := func(context.Context, *rpc.Request) (json.RawMessage, error) {
		os.Exit(3)
		return nil, nil
	}
	if err := rpc.NewConn(rpc.Headers(os.Stdin, os.Stdout), serving(handlers{"echo": echo, "crash": crash}, nil)).Wait(); err != nil {
		panic(err)
	}
}

func TestAChildProcess(t *testing.T) {
	needsASystem(t)
	spawn := func(frame framing) (*rpc.Conn, *exec.Cmd) {
		cmd := exec.CommandContext(t.Context(), os.Args[0], childArgument)
		transport, err := rpc.Command(cmd, frame)
		if err != nil {
			t.Fatal(err)
		}
		return start(t, transport, nil), cmd
	}
	wrapped := func(r io.Reader, w io.Writer) rpc.Transport { return struct{ rpc.Transport }{rpc.Headers(r, w)} }
	for _, frame := range []framing{rpc.Headers, wrapped} {
		conn, cmd := spawn(frame)
		converse(t, conn)
		if err := conn.Close(); err != nil || !cmd.ProcessState.Success() {
			t.Errorf("Close gives %v, and the process %v", err, cmd.ProcessState)
		}
	}

	conn, _ := spawn(rpc.Headers)
	if _, err := conn.Call(t.Context(), "crash", nil); !errors.Is(err, rpc.ErrClosed) {
		t.Errorf("the call gives %v", err)
	}
	if exit, ok := errors.AsType[*exec.ExitError](conn.Wait()); !ok || exit.ExitCode() != 3 {
		t.Errorf("Wait gives %v", conn.Wait())
	}
	if _, err := rpc.Command(exec.CommandContext(t.Context(), "./no such program"), rpc.Lines); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing program gives %v", err)
	}
}

func TestAFailedChildEndsThoughItsOwnChildKeepsThePipe(t *testing.T) {
	needsASystem(t)
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	// The cat holds the output until the input ends.
	transport, err := rpc.Command(exec.CommandContext(t.Context(), "sh", "-c", `read x; exec 3<&0; cat <&3 4>&1 >/dev/null & exit 3`), rpc.Lines)
	if err != nil {
		t.Fatal(err)
	}
	conn := start(t, transport, nil)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if _, err := conn.Call(ctx, "m", nil); !errors.Is(err, rpc.ErrClosed) {
		t.Fatalf("the call gives %v", err)
	}
	if exit, ok := errors.AsType[*exec.ExitError](conn.Wait()); !ok || exit.ExitCode() != 3 {
		t.Errorf("Wait gives %v", conn.Wait())
	}
}
