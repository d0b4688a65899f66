// Package rpcstubs is for generated RPC code only. Programs use package rpc.
//
// The generic functions are compiled
// for every method, so they are thin, and kept from being compiled again where they are called.
package rpcstubs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

// A Method is what a method table says of a method, besides its types.
type Method struct {
	Name         string
	Notification bool
	// Positions is set where the parameters, an object, travel as an array.
	Positions []Position
	// ByName is set where they may travel as the object too.
	ByName bool
	// Scalar is set where the parameters may be neither an object nor an array, which JSON-RPC itself rules out.
	Scalar bool
	// MethodKey is set where the schema of the parameters has the envelope's key for the method.
	MethodKey string
	// Params and Result are the tables of the types that the generic functions are given, where the method has those.
	Params, Result *impl.Table
	// Errors holds the failures that the method declares.
	Errors []*Error
}

// A Route is a method and its handler.
type Route struct {
	method *Method
	handle rpc.Handler
}

// Serve gives a service its handlers.
func Serve(s *rpc.Service, routes ...Route) *rpc.Service {
	s.Requests, s.Notifications = map[string]rpc.Handler{}, map[string]rpc.Handler{}
	for _, r := range routes {
		if r.method.Notification {
			s.Notifications[r.method.Name] = r.handle
		} else {
			s.Requests[r.method.Name] = r.handle
		}
	}
	return s
}

// Handle routes a method with parameters and a result.
//
//go:noinline
func Handle[P, R any](m *Method, handle func(context.Context, P) (R, error)) Route {
	return Route{m, func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
		var params P
		if err := m.decodeParams(ctx, r, &params); err != nil {
			return nil, err
		}
		result, err := handle(ctx, params)
		return m.encodeResult(ctx, &result, err)
	}}
}

// HandleNoResult routes a method with only parameters.
//
//go:noinline
func HandleNoResult[P any](m *Method, handle func(context.Context, P) error) Route {
	return Route{m, func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
		var params P
		if err := m.decodeParams(ctx, r, &params); err != nil {
			return nil, err
		}
		return nil, handle(ctx, params)
	}}
}

// HandleNoParams routes a method with only a result. Parameters that come
// all the same are ignored, so that it can gain some without breaking its handlers.
//
//go:noinline
func HandleNoParams[R any](m *Method, handle func(context.Context) (R, error)) Route {
	return Route{m, func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
		if err := m.refuseScalar(r.Params); err != nil {
			return nil, err
		}
		result, err := handle(ctx)
		return m.encodeResult(ctx, &result, err)
	}}
}

// HandleBare routes a method with neither.
//
//go:noinline
func HandleBare(m *Method, handle func(context.Context) error) Route {
	return Route{m, func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
		if err := m.refuseScalar(r.Params); err != nil {
			return nil, err
		}
		return nil, handle(ctx)
	}}
}

// Call calls a method with parameters and a result.
//
//go:noinline
func Call[R, P any](ctx context.Context, conn *rpc.Conn, m *Method, params P) (result R, err error) {
	err = m.call(ctx, conn, &params, &result)
	return
}

// CallNoResult sends a method with only parameters. A result that comes all the same is ignored.
//
//go:noinline
func CallNoResult[P any](ctx context.Context, conn *rpc.Conn, m *Method, params P) error {
	return m.call(ctx, conn, &params, nil)
}

// CallNoParams calls a method with only a result.
//
//go:noinline
func CallNoParams[R any](ctx context.Context, conn *rpc.Conn, m *Method) (result R, err error) {
	err = m.call(ctx, conn, nil, &result)
	return
}

// CallBare sends a method with neither.
func CallBare(ctx context.Context, conn *rpc.Conn, m *Method) error {
	return m.call(ctx, conn, nil, nil)
}

// Unimplemented returns the error of a method that a handler has left out.
//
//go:noinline
func Unimplemented(method string) error { return rpc.MethodNotFound(method) }

// send sends parameters, unless encoding them has failed with err.
func (m *Method) send(ctx context.Context, conn *rpc.Conn, params []byte, err error) ([]byte, error) {
	if err == nil && m.Positions != nil {
		params, err = m.toArray(params)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: invalid params: %w", m.Name, err)
	case m.Notification:
		return nil, conn.Notify(ctx, m.Name, params)
	}
	return conn.Call(ctx, m.Name, params)
}

// call sends what params points to, and decodes the result. Either may be nil.
//
//go:noinline
func (m *Method) call(ctx context.Context, conn *rpc.Conn, params, result any) (err error) {
	var text []byte
	if params != nil {
		text, err = impl.AppendJSON(m.Params, nil, params, optionsOf(conn))
	}
	if text, err = m.send(ctx, conn, text, err); err != nil || result == nil {
		return m.declared(err, optionsOf(conn))
	}
	if err := decode(m.Result, result, text, optionsOf(conn)); err != nil {
		return fmt.Errorf("%s: invalid result: %w", m.Name, err)
	}
	return nil
}

//go:noinline
func (m *Method) decodeParams(ctx context.Context, r *rpc.Request, params any) error {
	text, err := m.toObject(r.Params)
	if err == nil {
		err = decode(m.Params, params, text, optionsOf(rpc.ConnFrom(ctx)))
	}
	if err != nil {
		return m.invalidParams(r.Params, err)
	}
	return nil
}

// encodeResult encodes what result points to, unless the handler has failed with err.
//
//go:noinline
func (m *Method) encodeResult(ctx context.Context, result any, err error) (json.RawMessage, error) {
	if err != nil {
		return nil, err
	}
	text, err := impl.AppendJSON(m.Result, nil, result, optionsOf(rpc.ConnFrom(ctx)))
	if err != nil {
		return nil, fmt.Errorf("invalid result: %w", err)
	}
	return text, nil
}

// empties are what absent parameters, or an absent body, may stand for. The last one's fault is reported.
var empties = [][]byte{[]byte("null"), []byte("[]"), []byte("{}")}

// decode decodes text, or for nil and null the first of empties that the schema takes.
func decode(t *impl.Table, target any, text []byte, options []wire.Option) (err error) {
	texts := empties
	if !rawjson.IsNothing(text) {
		texts = [][]byte{text}
	}
	for _, text := range texts {
		if err = impl.DecodeInto(t, target, text, options); err == nil {
			break
		}
	}
	return err
}

func optionsOf(conn *rpc.Conn) []wire.Option {
	if conn == nil {
		return nil
	}
	return conn.CodecOptions()
}

// refuseScalar returns the peer's error for parameters that JSON-RPC rules out and m does not ask for.
//
//go:noinline
func (m *Method) refuseScalar(sent []byte) error {
	if text := rawjson.Trim(sent); len(text) > 0 && text[0] != '{' && text[0] != '[' && !m.Scalar {
		return &rpc.Error{Code: rpc.CodeInvalidRequest, Message: "invalid request: the parameters must be an object or an array"}
	}
	return nil
}

// invalidParams turns a fault in the parameters that were sent into the peer's error.
func (m *Method) invalidParams(sent []byte, err error) error {
	if refusal := m.refuseScalar(sent); refusal != nil {
		return refusal
	}
	fault, ok := errors.AsType[*wire.Error](err)
	if !ok {
		return err
	}
	placed := wire.Error{Path: m.pointerInto(sent, fault.Path), Message: fault.Message}
	if sent == nil {
		placed.Message = "there are none, and {} will not do: " + placed.Message
	}
	// A pointer that is past the limit on a value is left out, and still begins the message.
	data, _ := wire.ParseJSON(append(rawjson.AppendQuote([]byte(`{"pointer":`), placed.Path), '}'), wire.MaxBytes(64<<10))
	return &rpc.Error{Code: rpc.CodeInvalidParams, Message: "invalid params: " + placed.Error(), Data: data}
}
