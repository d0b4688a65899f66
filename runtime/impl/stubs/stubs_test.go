package stubs_test

import (
	"context"
	"errors"
	"testing"

	"github.com/protogen/protogen/examples/rooms"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// canned is a transport that knows nothing of Pi.
type canned struct {
	service.Caller
	result service.Result
	calls  int
}

func (c *canned) Call(context.Context, service.Call) (service.Result, error) {
	c.calls++
	return c.result, nil
}

func TestClientChecksBothWays(t *testing.T) {
	seven, _ := wire.ValueOf(7)
	for _, c := range []struct {
		name   string
		result service.Result
		calls  int
		path   string // of the error
	}{
		{"a", wire.Some(seven), 1, ""},
		{"", wire.Some(seven), 0, "/args/0"},
		{"a", wire.Some(wire.Value{}), 1, "/result"},
		{"a", service.Result{}, 1, "/result"},
	} {
		caller := &canned{result: c.result}
		got, err := rooms.NewLobbyClient(caller).Open(t.Context(), c.name)
		var path string
		if e, ok := errors.AsType[*wire.Error](err); ok && errors.Is(err, wire.ErrSchema) {
			path = e.Path
		}
		if path != c.path || caller.calls != c.calls || (c.path == "" && (got != 7 || err != nil)) {
			t.Errorf("%+v: got %d, %v after %d calls", c, got, err, caller.calls)
		}
	}
}
