package mcptools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/impl/toolstubs"
	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

type tool struct {
	toolstubs.Tool
	*settings
}

// What the published schemas say holds in a tolerant package too.
var (
	argumentOptions = []wire.Option{wire.Strict(), wire.AsRequest()}
	resultOptions   = []wire.Option{wire.Strict(), wire.AsResponse()}
)

func text(content string) []mcp.Content { return []mcp.Content{&mcp.TextContent{Text: content}} }

func toolError(message string) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, Content: text(message)}
}

func (t *tool) call(ctx context.Context, request *mcp.CallToolRequest) (result *mcp.CallToolResult, _ error) {
	defer func() {
		if cause := recover(); cause != nil {
			result = t.failure(ctx, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	in, err := t.input(request.Params.Arguments)
	if err != nil {
		return toolError("invalid arguments: " + err.Error()), nil
	}
	value, err := t.Handle(context.WithValue(ctx, requestKey{}, request), in)
	switch {
	case err != nil && ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return nil, ctx.Err()
	case err != nil:
		return t.failure(ctx, err), nil
	case value == nil:
		return &mcp.CallToolResult{Content: text("The call has succeeded.")}, nil
	}
	output, err := t.output(value)
	if err != nil {
		t.log(ctx, t.Name, fmt.Errorf("invalid result: %w", err))
		return toolError("The call has run, but its result does not fit the tool's schema. The server's log has the cause."), nil
	}
	return &mcp.CallToolResult{StructuredContent: json.RawMessage(output), Content: text(string(output))}, nil
}

func schemaError(path, message string) error {
	return &wire.Error{Path: path, Message: message, Err: wire.ErrSchema}
}

// input decodes the arguments.
func (t *tool) input(arguments []byte) (in reststubs.Input, err error) {
	if rawjson.IsNothing(arguments) {
		arguments = []byte("{}")
	}
	key := t.ParamsKey + t.BodyKey // a tool has at most one of them
	if key == "" && t.Params != nil {
		in.Params, err = decode(t.Params, arguments, "")
		return in, err
	}
	var wrapped []byte
	others := []byte{'{'}
	if !rawjson.Members(arguments, func(name, value []byte) {
		switch {
		case key != "" && string(name) == key && wrapped != nil:
			err = schemaError(syntax.Pointer(key), "is given twice")
		case key != "" && string(name) == key:
			wrapped = value
		case t.Params == nil || t.ParamsKey != "":
			err = schemaError(syntax.Pointer(string(name)), "unknown key")
		default:
			if len(others) > 1 {
				others = append(others, ',')
			}
			others = append(append(rawjson.AppendQuote(others, string(name)), ':'), value...)
		}
	}) {
		err = schemaError("", "must be an object")
	}
	switch {
	case err != nil || key == "":
	case wrapped == nil && (t.ParamsKey != "" || t.Operation.BodyRequired):
		err = schemaError("", fmt.Sprintf("missing key %q", key))
	case t.ParamsKey != "":
		in.Params, err = decode(t.Params, wrapped, key)
	default:
		if t.Params != nil {
			in.Params, err = decode(t.Params, append(others, '}'), "")
		}
		if wrapped == nil && !t.Operation.OptionalBody {
			wrapped = []byte("{}")
		}
		if wrapped != nil && err == nil {
			in.Body, err = decode(t.Operation.Bodies[0].Table, wrapped, key)
		}
	}
	return in, err
}

// decode returns a pointer to the value of some JSON, which is the argument with the given key, or all of them where that is empty.
func decode(table *impl.Table, text []byte, key string) (any, error) {
	target := reflect.New(reflect.TypeOf(table.Type).Elem()).Interface()
	err := impl.DecodeInto(table, target, text, argumentOptions)
	if fault, ok := errors.AsType[*wire.Error](err); ok && key != "" {
		fault.Path = syntax.Pointer(key) + fault.Path
	}
	return target, err
}

// output returns the structured content for what result points to.
func (t *tool) output(result any) ([]byte, error) {
	if t.Operation != nil && t.Operation.OptionalResult {
		optional := reflect.ValueOf(result).Elem()
		if result = optional.FieldByName("Value").Addr().Interface(); !optional.FieldByName("Present").Bool() {
			return []byte("{}"), nil
		}
	}
	if t.ResultKey == "" {
		return impl.AppendJSON(t.Result, nil, result, resultOptions)
	}
	object, err := impl.AppendJSON(t.Result, append(rawjson.AppendQuote([]byte{'{'}, t.ResultKey), ':'), result, resultOptions)
	return append(object, '}'), err
}

// failure returns the answer for a handler's error. Only an error that is meant for the caller has its text sent.
func (t *tool) failure(ctx context.Context, err error) *mcp.CallToolResult {
	if own, ok := errors.AsType[answer](err); ok {
		return own.result
	}
	if failure, ok := errors.AsType[*rpc.Error](err); ok {
		if failure.Data.Kind() == wire.KindNull {
			return toolError(failure.Message)
		}
		return toolError(failure.Message + "\n" + failure.Data.String())
	}
	if failure, ok := errors.AsType[*rest.Error](err); ok {
		return toolError(rest.Describe(failure, t.Operation))
	}
	if refusal, ok := errors.AsType[*reststubs.ArgumentError](err); ok && t.Operation != nil {
		return toolError("invalid arguments: " + refusal.Error())
	}
	if problem, ok := errors.AsType[*rest.Problem](err); ok {
		return toolError(problem.Error())
	}
	t.log(ctx, t.Name, err)
	return toolError("The tool has failed. The server's log has the cause.")
}
