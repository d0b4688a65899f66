package rpcstubs

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

// An Error describes a failure that methods declare.
type Error struct {
	Code int
	// Message is sent where a value has none of its own.
	Message string
	// Type is a nil pointer to the Go type. That is a struct of the message, and then of the data if there is any.
	Type error
	Data *impl.Table
}

// Encode returns the [*rpc.Error] for a value of the Go type, or another error where the schema refuses its data.
func (e *Error) Encode(value error) error {
	fields := reflect.ValueOf(value).Elem()
	if !fields.IsValid() {
		return fmt.Errorf("the error holds a nil %T; return nil itself for success", value)
	}
	failure := &rpc.Error{Code: e.Code, Message: cmp.Or(fields.Field(0).String(), e.Message)}
	if e.Data == nil {
		return failure
	}
	// A caller may have tolerated something in the data, and a handler may pass that on.
	text, err := impl.AppendJSON(e.Data, nil, fields.Field(1).Addr().Interface(), []wire.Option{wire.AsResponse(), wire.Forward()})
	if err == nil {
		failure.Data, err = wire.ParseJSON(text)
	}
	if err != nil {
		return fmt.Errorf("invalid data of %T: %w", value, err)
	}
	return failure
}

// declared returns err as the Go type that m declares for its code. Where there is none, or the data does not fit, it returns err itself.
func (m *Method) declared(err error, options []wire.Option) error {
	if err == nil || m.Errors == nil {
		return err
	}
	failure, ok := errors.AsType[*rpc.Error](err)
	for _, e := range m.Errors {
		if !ok || e.Code != failure.Code {
			continue
		}
		value := reflect.New(reflect.TypeOf(e.Type).Elem())
		value.Elem().Field(0).SetString(failure.Message)
		if e.Data == nil || decode(e.Data, value.Elem().Field(1).Addr().Interface(), []byte(failure.Data.String()), options) == nil {
			typed, _ := reflect.TypeAssert[error](value)
			return typed
		}
	}
	return err
}
