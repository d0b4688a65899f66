package call

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/validate"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

// A Request is a method, and its parameters as they travel.
type Request struct {
	method *model.RPCMethod
	params json.RawMessage
}

// NewRequest checks the parameters of a method, which are null where none are given.
func NewRequest(table *model.RPC, name string, params wire.Value) (Request, error) {
	named, err := validate.Named(table, name)
	if err != nil {
		return Request{}, err
	}
	m, byName := named[0], *named[0]
	byName.ByName = true
	if err := validate.Params(table.Envelope, &byName, params); err != nil {
		return Request{}, fmt.Errorf("invalid parameters for %s: %w", name, err)
	}
	r := Request{m, params.AppendJSON(nil)}
	switch {
	case params.Kind() == wire.KindNull && m.Params != nil && validate.Params(table.Envelope, m, validate.Object()) == nil:
		r.params = []byte("{}")
	case params.Kind() == wire.KindNull:
		r.params = nil
	case m.Params == nil && params.String() != "{}":
		return Request{}, fmt.Errorf("%s takes no parameters", name)
	case m.Positional != nil && !m.ByName && params.Kind() == wire.KindObject:
		var values []string
		length := 0
		for i, key := range m.Positional {
			value, given := params.Get(key)
			if values = append(values, value.String()); given {
				length = i + 1
			}
		}
		r.params = []byte("[" + strings.Join(values[:length], ",") + "]")
	}
	return r, nil
}

// A session is one side of a connection.
type session struct {
	*Printer
	table *model.RPC
	side  string
	// until names the notification that closes ended, or is empty.
	until string
	ended chan struct{}
	end   sync.Once
}

// Methods sends requests one after another, as the side that sends the first, and prints their results and all that the peer sends
// meanwhile. Unless until is empty, it then goes on printing up to the notification with that name. It closes t.
func Methods(ctx context.Context, p *Printer, t rpc.Transport, table *model.RPC, requests []Request, until string) (err error) {
	s := &session{Printer: p, table: table, side: table.Sides[0], until: until, ended: make(chan struct{})}
	if i := slices.IndexFunc(requests, func(r Request) bool { return r.method.From != model.Both }); i >= 0 {
		s.side = requests[i].method.From
	}
	conn := rpc.NewConn(t, s.service(), rpc.WithFallback(s.receive), rpc.WithLogger(slog.New(slog.NewTextHandler(p.Log, nil))))
	defer func() {
		if closeErr := conn.Close(); err == nil || errors.Is(err, rpc.ErrClosed) {
			err = errors.Join(err, closeErr)
		}
	}()
	for _, r := range requests {
		if err := s.send(ctx, conn, r); err != nil {
			return err
		}
	}
	if until == "" {
		return nil
	}
	select {
	case <-s.ended:
	case <-conn.Done():
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-s.ended:
		return nil
	default:
		return fmt.Errorf("%s has not come: %w", until, rpc.ErrClosed)
	}
}

func (s *session) service() *rpc.Service {
	service := &rpc.Service{
		Envelope: rpc.NewEnvelope(s.table.Envelope), IgnoreInvalid: true, Sequential: true, Tolerant: true,
		Requests: map[string]rpc.Handler{}, Notifications: map[string]rpc.Handler{}, RequestRules: map[string]rpc.Rules{},
	}
	for _, m := range s.table.Methods {
		service.RequestRules[m.Name] = rpc.Rules{Uncancellable: m.Uncancellable}
		if m.SentBy(s.table.Other(s.side)) && m.Notification {
			service.Notifications[m.Name] = s.receive
		} else if m.SentBy(s.table.Other(s.side)) {
			service.Requests[m.Name] = s.receive
		}
	}
	if c := s.table.Cancel; c != nil {
		if service.Cancel = (rpc.Cancel{Method: c.Method, ID: c.ID, Unanswered: c.Unanswered}); c.Declared != nil {
			service.Cancel.ID, service.Cancel.Request = c.Declared.KeyPointers(c.ID)[0], !c.Declared.Notification
		}
	}
	return service
}

// parse returns the value of a peer's JSON, which is null where there is none.
func parse(text []byte) (wire.Value, error) {
	if text == nil {
		return wire.Value{}, nil
	}
	return wire.ParseJSON(text, wire.Lenient(), wire.MaxDepth(512))
}

func (s *session) send(ctx context.Context, conn *rpc.Conn, r Request) error {
	m := r.method
	if m.Notification {
		return conn.Notify(ctx, m.Name, r.params)
	}
	ctx, done := rpc.Hold(ctx) // so that the result is printed before what follows it
	defer done()
	text, err := conn.Call(ctx, m.Name, r.params)
	if failure, ok := errors.AsType[*rpc.Error](err); ok {
		if failure.Data.Kind() != wire.KindNull {
			_ = s.print(failure.Data, "the error's data", validate.ErrorData(m, failure.Code, failure.Data)) // the failure matters more
		}
		return Refusal{fmt.Errorf("%s: %w", m.Name, err)}
	} else if err != nil {
		return err
	}
	result, err := parse(text)
	if err != nil || m.Result == nil && result.Kind() == wire.KindNull {
		return err
	}
	return s.print(result, "the result of "+m.Name, validate.Payload(m.Result, result))
}

// receive prints a notification or a request of the peer's. A request gets its default result, or is refused.
func (s *session) receive(_ context.Context, r *rpc.Request) (json.RawMessage, error) {
	params, err := parse(r.Params)
	if err != nil {
		return nil, err
	}
	named, fault := validate.Named(s.table, r.Method)
	var m *model.RPCMethod
	for _, each := range named {
		if m == nil || each.SentBy(s.table.Other(s.side)) && each.Notification == r.Notification {
			m, fault = each, validate.Params(s.table.Envelope, each, params)
		}
	}
	err = s.print(validate.Object(validate.Member{Key: "method", Value: validate.Text(r.Method)}, validate.Member{Key: "params", Value: params}), r.Method, fault)
	switch {
	case r.Method == s.until:
		s.end.Do(func() { close(s.ended) })
	case err != nil || r.Notification:
	case m != nil && m.DefaultResult != nil:
		return m.DefaultResult.AppendJSON(nil), nil
	default:
		return nil, rpc.MethodNotFound(r.Method)
	}
	return nil, err
}
