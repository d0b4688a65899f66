package main

import (
	"path/filepath"
	"testing"

	"github.com/protogen/protogen/internal/command/cli/clitest"
	"github.com/protogen/protogen/pi"
)

func TestCall(t *testing.T) {
	for _, address := range []string{filepath.Join(socketDir(t), "s"), "tcp://127.0.0.1:0", "ws://127.0.0.1:0/pi"} {
		server, serving := startServe(t, address)
		call := func(args ...string) clitest.Result {
			return clitest.Run(t, program, "", append([]string{"call", server.Address}, args...)...)
		}
		for _, c := range []struct {
			args []string
			want string
		}{
			{[]string{"demo.echo", "echo", `{"b": "<é>\u001b", "a": [1.5, null]}`}, `{"b":"<é>\u001b","a":[1.5,null]}` + "\n"},
			{[]string{"demo.echo", "echo", "-5", "-server-id", string(server.ServerID)}, "-5\n"},
			{[]string{"demo.echo", "echo", "null"}, "null\n"},
			{[]string{"-session", "any", "demo.notes", "append", `"text"`}, ""},
		} {
			if got := call(c.args...).Want(t, 0).Stdout; got != c.want {
				t.Errorf("%q printed %q, want %q", c.args, got, c.want)
			}
		}
		call("demo.notes", "append", `"text"`).Want(t, 1, "service_not_allowed")
		call("demo.echo", "other").Want(t, 1, "service_member_not_found")
		call("-server-id", string(pi.NewServerID()), "demo.echo", "echo", "1").Want(t, 2, "wrong_server", string(server.ServerID))
		call("demo.echo", "echo", "1", "text").Want(t, 2, "argument 2 is not JSON")
		call("demo.echo", "echo", "9007199254740993").Want(t, 2, "argument 1")
		call("demo.echo").Want(t, 2, "a member")
		serving.interrupt()
		call("demo.echo", "echo", "1").Want(t, 2, "dial")
	}
}
