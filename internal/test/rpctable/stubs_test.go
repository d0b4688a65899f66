package rpctable_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/internal/test/rpctable/calc"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

type calculator struct{ calc.UnimplementedCalculator }

func (calculator) Subtract(_ context.Context, p calc.Pair) (int64, error) {
	return p.Minuend - p.Subtrahend, nil
}

func (calculator) Format(_ context.Context, p calc.FormatParams) (string, error) {
	text, err := json.Marshal(p)
	return strings.ReplaceAll(string(text), `"`, ""), err
}

func (calculator) Sum(_ context.Context, terms []int64) (sum int64, _ error) {
	for _, term := range terms {
		sum += term
	}
	return sum, nil
}

func (calculator) Configure(context.Context, calc.ConfigureParams) error { return nil }

func (calculator) Version(ctx context.Context) (string, error) {
	return "1", calc.NewUserCaller(rpc.ConnFrom(ctx)).Tick(ctx)
}

func (calculator) Wait(ctx context.Context) error {
	<-ctx.Done()
	return nil
}

func connect(t *testing.T, near, far *rpc.Service, options ...rpc.Option) *rpc.Conn {
	t.Helper()
	a, b := rpc.Pipe()
	server := rpc.NewConn(b, far, rpc.WithLogger(slog.New(slog.DiscardHandler)))
	conn := rpc.NewConn(a, near, options...)
	t.Cleanup(func() {
		if err := errors.Join(conn.Close(), server.Wait()); err != nil {
			t.Error(err)
		}
	})
	return conn
}

func TestWhatAHandlerIsSent(t *testing.T) {
	conn := connect(t, nil, calc.ServeCalculator(calculator{}))
	for _, c := range []struct{ method, params, want string }{
		{"subtract", `[5,3]`, `2`},
		{"subtract", `{"subtrahend":3,"minuend":5}`, `2`},
		{"subtract", `[5,"3"]`, `-32602 {"pointer":"/1"}`},
		{"subtract", `{"minuend":5,"subtrahend":"3"}`, `-32602 {"pointer":"/subtrahend"}`},
		{"subtract", `[5,3,1]`, `-32602 {"pointer":"/2"}`},
		{"subtract", `[5]`, `-32602 {"pointer":""}`},
		{"subtract", ``, `-32602 {"pointer":""}`},
		{"subtract", `"text"`, `-32600 null`},
		{"name", `"x"`, `-32602 {"pointer":""}`},
		{"subtract", `{"minuend":5,"minuend":5,"subtrahend":3}`, `-32602 {"pointer":"/minuend"}`},
		{"subtract", `[3,5]`, `-32603 null`},
		{"format", `[1,null,null]`, `"{value:1,unit:null}"`},
		{"format", `[1]`, `"{value:1}"`},
		{"format", `{"value":1}`, `-32602 {"pointer":""}`},
		{"sum", `[1,2]`, `3`},
		{"sum", ``, `0`},
		{"configure", `null`, `null`},
		{"version", `{"later":true}`, `"1"`},
		{"version", `5`, `-32600 null`},
		{"wait", `true`, `-32600 null`},
		{"reset", ``, `-32601 null`},
	} {
		result, err := conn.Call(t.Context(), c.method, []byte(c.params))
		got := string(result)
		if e, ok := errors.AsType[*rpc.Error](err); ok {
			got = fmt.Sprint(e.Code, " ", e.Data)
		}
		if got != c.want {
			t.Errorf("%s %s gives %s (%v), want %s", c.method, c.params, got, err, c.want)
		}
	}
}

func TestWhatACallerSends(t *testing.T) {
	var sent []string
	reply := func(_ context.Context, r *rpc.Request) (json.RawMessage, error) {
		sent = append(sent, r.Method+string(r.Params))
		return []byte("-1"), nil
	}
	far := &rpc.Service{Requests: map[string]rpc.Handler{calc.MethodSubtract: reply, calc.MethodFormat: reply, calc.MethodReset: reply, calc.MethodTick: reply}}
	ctx, caller := t.Context(), calc.NewCalculatorCaller(connect(t, calc.ServeUser(nil), far))
	var params calc.FormatParams
	if err := json.Unmarshal([]byte(`{"value":1,"unit":"m"}`), &params); err != nil {
		t.Fatal(err)
	}
	_, belowMinimum := caller.Subtract(ctx, calc.Pair{Minuend: 1, Subtrahend: 2})
	_, noString := caller.Format(ctx, params)
	params.Extra = map[string]wire.Value{"more": {}}
	_, noPosition := caller.Format(ctx, params)
	for want, err := range map[string]error{"subtract: invalid result": belowMinimum, "format: invalid result": noString, "format: invalid params: /more": noPosition} {
		if _, fromPeer := errors.AsType[*rpc.Error](err); fromPeer || !errors.Is(err, wire.ErrSchema) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if err := errors.Join(caller.Tick(ctx), caller.Reset(ctx)); err != nil {
		t.Error(err)
	}
	if got := strings.Join(sent, " "); got != `subtract[1,2] format[1,null,"m"] tick reset` {
		t.Errorf("sent %s", got)
	}
	if err := calc.NewUserCaller(rpc.ConnFrom(ctx)).Tick(ctx); err == nil {
		t.Error("a caller without a connection succeeds")
	}
}

func TestACancelByPosition(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		// Were the handler not cancelled, the server's Wait would fail after its grace.
		if err := calc.NewCalculatorCaller(connect(t, calc.ServeUser(nil), calc.ServeCalculator(calculator{}))).Wait(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Error(err)
		}
	})
}

func TestCodecOptions(t *testing.T) {
	caller := calc.NewCalculatorCaller(connect(t, nil, calc.ServeCalculator(calculator{}), rpc.WithCodecOptions(wire.MaxItems(2))))
	if _, err := caller.Sum(t.Context(), []int64{1, 2, 3}); !errors.Is(err, wire.ErrLimit) {
		t.Error(err)
	}
}
