package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/protogen/protogen/generated/pidemo"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/command/cli/clitest"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/provider"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

func servicesOK(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// servicesAddress serves config on loopback.
func servicesAddress(t *testing.T, config pi.ServerConfig) string {
	config.ID = pi.NewServerID()
	server, err := pi.NewServer(config)
	servicesOK(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	servicesOK(t, err)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return "tcp://" + listener.Addr().String()
}

// watching runs pictl watch until the test ends. Its result checks the next line.
func watching(t *testing.T, args ...string) func(want string) {
	r, w := io.Pipe()
	ctx, interrupt := context.WithCancel(context.Background())
	status := make(chan int)
	go func() {
		result := program.Run(ctx, cli.Env{Stdout: w, Stderr: w}, append([]string{"watch"}, args...))
		_ = w.Close()
		status <- result
	}()
	t.Cleanup(func() {
		if interrupt(); r.Close() != nil || <-status != cli.StatusOK {
			t.Error("Ctrl-C did not end watch with status 0")
		}
	})
	lines := bufio.NewScanner(r)
	return func(want string) {
		t.Helper()
		if lines.Scan(); lines.Text() != want {
			t.Fatalf("watch printed %q, want %q", lines.Text(), want)
		}
	}
}

func TestServicesOfTheDemo(t *testing.T) {
	address := servicesAddress(t, demoConfig())
	clitest.Run(t, program, "", "services", address).
		Want(t, 0, "demo.echo (singleton)\n  method echo\n  method wait\npi.session-management (singleton)\n  method attach\n  method detach\n")
	clitest.Run(t, program, "", "services", "-session", "s", address).Want(t, 0, "demo.notes (singleton)\n  state  state\n  method append\n")
	clitest.Run(t, program, "", "watch", address, "demo.notes").Want(t, 1, "need -session")
	clitest.Run(t, program, "", "watch", address, "demo.echo").Want(t, 1, "no state")

	next := watching(t, "-session", "s", address, "demo.notes")
	next(`{"state":{"text":""}}`)
	for _, call := range [][2]string{{"s", `"a"`}, {"other", `"b"`}, {"s", `"😀"`}} {
		clitest.Run(t, program, "", "call", "-session", call[0], address, "demo.notes", "append", call[1]).Want(t, 0)
	}
	next(`{"state":{"text":"a"}}`)
	next(`{"state":{"text":"a😀"}}`)
	clitest.Run(t, program, "", "call", "-session", "s", address, "demo.notes", "append", "1").Want(t, 1, "service_invalid_value", "/args/0")
}

func TestServicesThatAreKeyedOrUnavailable(t *testing.T) {
	var services provider.Provider
	_, withdrawnErr := services.Register("gone\x1b", service.Singleton)
	host, hostErr := services.Register("keyed", service.Keyed)
	state, err := service.NewState(pidemo.NotesStateCodec, pidemo.NotesState{})
	servicesOK(t, withdrawnErr, hostErr, err)
	instance, err := host.Open("k", service.Members{States: map[string]service.Source{"v": state}})
	servicesOK(t, err)
	address := servicesAddress(t, pi.ServerConfig{Handler: &services})
	clitest.Run(t, program, "", "services", address).Want(t, 1, `gone\x1b (singleton)`, "service_not_found", "keyed (keyed)\n  instance k@1\n    state  v\n")

	next := watching(t, address, "keyed")
	next(`{"k":{"v":{"text":""}}}`)
	host.Close(instance)
	next(`{"k":null}`)
}

func TestReplayOfTheRealAgent(t *testing.T) {
	client, server := testenv.Root(t, "testdata", "recordings", "a-client.bin"), testenv.Root(t, "testdata", "recordings", "a-server.bin")
	got, err := wire.ParseJSON([]byte(clitest.Run(t, program, "", "replay", client, server).Want(t, 0).Stdout))
	want, wantErr := wire.ParseJSON(testenv.Read(t, testenv.Root(t, "testdata", "recordings", "a-state.json")))
	if servicesOK(t, err, wantErr); !got.Equal(want) {
		t.Errorf("got %s\nwant %s", got, want)
	}

	cut, whole := filepath.Join(t.TempDir(), "cut.bin"), testenv.Read(t, server)
	servicesOK(t, os.WriteFile(cut, whole[:len(whole)/2], 0o600))
	clitest.Run(t, program, "", "replay", client, cut).Want(t, 1, `{"service-1":{"state":{`, "server stream: frame")
	clitest.Run(t, program, "", "replay", server, client).Want(t, 1, "client stream: frame 1")
	clitest.Run(t, program, "", "replay", client, cut+"x").Want(t, 2, "cut.binx")
}
