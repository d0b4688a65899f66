package rpc_test

import (
	"net"
	"runtime"
	"testing"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/runtime/wire"
)

const idleConnections = 5000

// memory returns the bytes of live objects and of stacks. The kernel's socket buffers are not among them.
func memory() float64 {
	runtime.GC()
	runtime.GC() // the first only ages what pools hold
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

// BenchmarkIdle holds 5,000 connections that have each been answered once, and then has each answered again.
// The peers are bare sockets, so the memory is the server's but for their few hundred bytes.
func BenchmarkIdle(b *testing.B) {
	call := must(wire.ParseJSON([]byte(`{"serviceId": "demo.echo", "member": "echo", "args": ["text"]}`)))
	ask := func(conn net.Conn, message piv8.ClientMessage) piv8.ServerMessage {
		must(conn.Write(must(piv8.ClientMessageCodec.AppendFrame(nil, message))))
		return must(piv8.ServerMessageCodec.NewReader(conn).Read())
	}
	request := &piv8.Request{ID: "1", Call: call}
	use := func(conn net.Conn) {
		if answer, ok := ask(conn, request).(*piv8.ResponseOK); !ok || answer.Result.Value.String() != `"text"` {
			b.Fatalf("the answer is %+v", answer)
		}
	}
	path, conns := servePi(b), make([]net.Conn, idleConnections)
	var each float64
	for b.Loop() {
		before := memory()
		for i := range conns {
			conns[i] = must(net.Dial("unix", path))
			hello, ok := ask(conns[i], &piv8.ClientHello{Version: piv8.Version}).(*piv8.ServerHello)
			if !ok {
				b.Fatalf("connection %d was refused", i+1)
			}
			request.Target = &piv8.ServerTarget{ServerID: hello.ServerID}
			use(conns[i])
		}
		// Later rounds reuse the goroutines and maps of the first, and would flatter us.
		each = max(each, (memory()-before)/idleConnections)
		for _, conn := range conns {
			use(conn)
			_ = conn.Close()
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(idleConnections, "conns")
	b.ReportMetric(each, "B/conn")
}
