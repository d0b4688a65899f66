package rpc_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/runtime/rpc"
)

func TestWhatWasReadIsAnsweredAfterTheInputEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var seen record
		nap := func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
			time.Sleep(3 * time.Second)
			if _, err := rpc.ConnFrom(ctx).Call(ctx, "anyone", nil); !errors.Is(err, rpc.ErrClosed) || ctx.Err() != nil {
				t.Errorf("a call back gives %v, and the context %v", err, ctx.Err())
			}
			return seen.note(ctx, r)
		}
		p := newPeer(t, serving(handlers{"nap": nap}, nil))
		p.send(call("1", "nap", "[1]"), notice("nap", "[1]"), notice("nap", "[2]"), notice("nap", "[3]"))
		if rest, err := p.finish(); rest != result("1", "null") || err != nil || seen.String() != "[1][1][2][3]" {
			t.Errorf("got %s, %v, after %s", rest, err, &seen)
		}
	})
}

func TestGraceEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		defer close(gate)
		p := newPeer(t, serving(handlers{"hang": hang, "deaf": until(gate)}, nil))
		p.send(call("1", "hang", "[]"), `[`+call("2", "deaf", "[]")+`]`)
		began := time.Now()
		rest, err := p.finish()
		if took := time.Since(began); took != 5*time.Second || err == nil || !strings.Contains(err.Error(), "2 cut short") {
			t.Errorf("after %v, Wait gives %v", took, err)
		}
		const why = "the connection is closing"
		if !strings.Contains(rest, failure("1", -32603, why)) || !strings.Contains(rest, `[`+failure("2", -32603, why)+`]`) {
			t.Errorf("got %s", rest)
		}
	})
}

func TestCloseEndsCallsAndWritesWhatIsQueued(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var seen record
		a, b := pair(t, serving(handlers{"hang": hang}, nil), serving(nil, handlers{"note": slowly(seen.note)}))
		fromB := goCall(t.Context(), b, "hang", "")
		synctest.Wait()
		for range 1000 {
			if err := a.Notify(t.Context(), "note", []byte("[]")); err != nil {
				t.Fatal(err)
			}
		}
		if err := errors.Join(a.Close(), a.Close(), a.Wait(), b.Wait()); err != nil || len(seen.String()) != 2000 {
			t.Errorf("got %v, and %d bytes of notes", err, len(seen.String()))
		}
		_, cut := fromB.wait()
		_, late := a.Call(t.Context(), "m", nil)
		for _, err := range []error{cut, late, a.Notify(t.Context(), "m", nil)} {
			if !errors.Is(err, rpc.ErrClosed) {
				t.Errorf("got %v, want ErrClosed", err)
			}
		}
	})
}

func TestAHandlerMayClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		exit := func(ctx context.Context, _ *rpc.Request) (json.RawMessage, error) {
			return nil, rpc.ConnFrom(ctx).Close()
		}
		a, b := pair(t, nil, serving(nil, handlers{"exit": exit}))
		if err := errors.Join(a.Notify(t.Context(), "exit", nil), b.Wait(), a.Wait()); err != nil {
			t.Error(err)
		}
	})
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestFailuresOfTheStreamsAreReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		broken := errors.New("broken")
		input := func() io.Reader { return strings.NewReader(call("1", "echo", "[]") + "\n") }
		open, w := io.Pipe()
		defer w.Close()
		for i, transport := range []rpc.Transport{
			rpc.Lines(io.MultiReader(input(), iotest.ErrReader(broken)), io.Discard),
			rpc.Lines(input(), failingWriter{broken}),
			rpc.Lines(io.MultiReader(input(), open), failingWriter{broken}),
		} {
			conn := start(t, transport, serving(handlers{"echo": echo}, nil))
			if err := conn.Wait(); !errors.Is(err, broken) {
				t.Errorf("%d: Wait gives %v", i, err)
			}
			if _, err := conn.Call(t.Context(), "m", nil); !errors.Is(err, rpc.ErrClosed) {
				t.Errorf("%d: Call gives %v", i, err)
			}
		}
	})
}

func TestOptions(t *testing.T) {
	type key struct{}
	synctest.Test(t, func(t *testing.T) {
		var trace record
		tracer := func(name string) rpc.Option {
			return rpc.WithInterceptor(func(ctx context.Context, r *rpc.Request, next rpc.Handler) (json.RawMessage, error) {
				fmt.Fprintf(&trace, "%s(%s %s %t ", name, r.Method, r.ID, r.Outgoing)
				result, err := next(ctx, r)
				fmt.Fprintf(&trace, "%s %t)", result, err == nil)
				return result, err
			})
		}
		fallback := func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
			if rpc.RequestFrom(ctx) != r {
				t.Error("RequestFrom gives another request")
			}
			return json.Marshal(ctx.Value(key{}))
		}
		base, end := context.WithCancel(context.WithValue(t.Context(), key{}, "v"))
		a, b := pair(t, nil, nil, tracer("x"), tracer("y"), rpc.WithFallback(fallback), rpc.WithContext(base))
		goCall(t.Context(), a, "_ext", "").want(t, `"v"`)
		if want := `x(_ext  true y(_ext  true x(_ext 1 false y(_ext 1 false ` + strings.Repeat(`"v" true)`, 4); trace.String() != want {
			t.Errorf("got %s\nwant %s", &trace, want)
		}
		if end(); errors.Join(a.Wait(), b.Wait()) != nil || rpc.ConnFrom(base) != nil {
			t.Error("the context has not closed them cleanly")
		}
	})
}
