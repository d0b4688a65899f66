// Package rpc_test measures calls and connections over a Unix socket.
package rpc_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/wire"
)

var payload = strings.Repeat("0123456789abcdef", 4)

// An echo sends a Go string and returns the one that comes back.
type echo func(ctx context.Context, text string) (string, error)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// socket returns a path that is short enough for a socket, which b.TempDir's need not be.
func socket(b *testing.B) string {
	dir := must(os.MkdirTemp("", "rpc"))
	b.Cleanup(func() { _ = os.RemoveAll(dir) })
	return filepath.Join(dir, "s")
}

// servePi's handler makes a Go string of its argument and a value of that, as grpc-go's does.
func servePi(b *testing.B) (path string) {
	server := must(pi.NewServer(pi.ServerConfig{
		ID: pi.NewServerID(),
		Handler: pi.HandlerFunc(func(_ context.Context, req *pi.Request) (pi.Result, error) {
			text, _ := req.Call.Args[0].Text()
			value, err := wire.ValueOf(text)
			return wire.Some(value), err
		}),
	}))
	path = socket(b)
	listener := must(pi.ListenUnix(path))
	go func() { _ = server.Serve(listener) }()
	b.Cleanup(func() { _ = server.Close() })
	return path
}

func piEcho(client *pi.Client) echo {
	return func(ctx context.Context, text string) (string, error) {
		value, err := wire.ValueOf(text)
		if err != nil {
			return "", err
		}
		result, err := client.Server().Call(ctx, chord.Call{ServiceID: "demo.echo", Member: "echo", Args: []wire.Value{value}})
		text, _ = result.Value.Text()
		return text, err
	}
}

// grpcEcho is a unary method as protoc-gen-go-grpc would declare it, with default options.
func grpcEcho(b *testing.B) echo {
	server := grpc.NewServer()
	server.RegisterService(&grpc.ServiceDesc{ServiceName: "demo.Echo", Methods: []grpc.MethodDesc{{
		MethodName: "Echo",
		Handler: func(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
			in := new(wrapperspb.StringValue)
			return in, decode(in)
		},
	}}}, nil)
	listener := must(net.Listen("unix", socket(b)))
	go func() { _ = server.Serve(listener) }()
	b.Cleanup(server.Stop)
	conn := must(grpc.NewClient("unix:"+listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials())))
	b.Cleanup(func() { _ = conn.Close() })
	return func(ctx context.Context, text string) (string, error) {
		out := new(wrapperspb.StringValue)
		err := conn.Invoke(ctx, "/demo.Echo/Echo", wrapperspb.String(text), out, grpc.StaticMethod())
		return out.GetValue(), err
	}
}

// timeCalls returns how long a number of calls takes, with inFlight of them at a time.
func timeCalls(b *testing.B, call echo, calls, inFlight int) time.Duration {
	var begun atomic.Int64
	var callers sync.WaitGroup
	start := time.Now()
	for range inFlight {
		callers.Go(func() {
			for begun.Add(1) <= int64(calls) {
				if got, err := call(b.Context(), payload); got != payload || err != nil {
					b.Errorf("the echo is %q, %v", got, err)
					return
				}
			}
		})
	}
	callers.Wait()
	return time.Since(start)
}

// BenchmarkEcho has both stacks take turns, so that a change in the machine's load falls on both.
// Each has one connection, with client and server in this process. x-grpc is grpc-go's time over ours.
func BenchmarkEcho(b *testing.B) {
	const turn = 2048 // calls
	client := must(pi.Dial(b.Context(), "unix", servePi(b), pi.ClientConfig{ServerID: pi.AnyServer}))
	defer client.Close()
	stacks := []echo{piEcho(client), grpcEcho(b)}
	for _, inFlight := range []int{1, 64} {
		b.Run(fmt.Sprint("in-flight=", inFlight), func(b *testing.B) {
			for _, call := range stacks {
				timeCalls(b, call, turn, inFlight) // connects and warms up
			}
			var took [2]time.Duration
			for b.Loop() {
				for i, call := range stacks {
					took[i] += timeCalls(b, call, turn, inFlight)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(took[0])/float64(b.N*turn), "ns/call")
			b.ReportMetric(float64(took[1])/float64(b.N*turn), "grpc-ns/call")
			b.ReportMetric(float64(took[1])/float64(took[0]), "x-grpc")
		})
	}
}
