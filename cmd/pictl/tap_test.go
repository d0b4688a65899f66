package main

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/command/cli/clitest"
)

func TestTap(t *testing.T) {
	dir := socketDir(t)
	socket, prefix := filepath.Join(dir, "tap"), filepath.Join(dir, "run")
	server, _ := startServe(t, "ws://127.0.0.1:0")
	tapping := launch(t, "tap", "-record", prefix, socket, server.Address)
	tapping.next("listening")

	// This also shows that Ctrl-C sends a cancel.
	calling := launch(t, "call", socket, "demo.echo", "wait")
	tapping.next(`{"connection":1,"from":"client","message":{"type":"hello","version":8}}`)
	tapping.next(`"from":"server"`, string(server.ServerID))
	tapping.next(`"from":"client"`, `"member":"wait"`)
	if status := calling.interrupt(); status != 2 {
		t.Errorf("an interrupted call has status %d", status)
	}
	tapping.next(`"type":"cancel"`, `"id":"request-1"`)

	// What cannot be decoded is reported and still relayed.
	conn, err := net.Dial("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	garbage := "\x00\x00\x00\x01\xffmore"
	_, _ = io.WriteString(conn, garbage)
	if answer, err := io.ReadAll(conn); err != nil || !strings.Contains(string(answer), "hello_error") {
		t.Errorf("the answer to garbage is %q, %v", answer, err)
	}
	if status := tapping.interrupt(); status != 0 {
		t.Errorf("Ctrl-C gave status %d", status)
	}
	var rest string
	for line := range tapping.lines {
		rest += line
	}
	if !strings.Contains(rest, `{"connection":2,"from":"client","error":`) {
		t.Errorf("no error is reported in %s", rest)
	}

	for name, want := range map[string]string{"-1-client.bin": "cancel", "-1-server.bin": "serverId", "-2-client.bin": garbage} {
		if data, err := os.ReadFile(prefix + name); err != nil || !strings.Contains(string(data), want) {
			t.Errorf("%s holds %q, %v", name, data, err)
		}
	}
	clitest.Run(t, program, "", "tap", "-record", prefix, socket, server.Address).Want(t, 2, "cannot record", "run-1-client.bin")
	clitest.Run(t, program, "", "tap", socket, socket).Want(t, 2, "itself")
}

func TestTapOutlivesAMissingTarget(t *testing.T) {
	dir := socketDir(t)
	socket, target := filepath.Join(dir, "tap"), filepath.Join(dir, "target")
	tapping := launch(t, "tap", socket, target)
	tapping.next("listening")
	clitest.Run(t, program, "", "call", socket, "demo.echo", "echo", "1").Want(t, 2, "handshake")
	tapping.next("cannot reach the target")
	startServe(t, target)
	clitest.Run(t, program, "", "call", socket, "demo.echo", "echo", "42").Want(t, 0, "42")
}
