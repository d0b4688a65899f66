package wire_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/runtime/wire"
)

func ExampleCodec_AppendFrame() {
	frame, err := piv8.ClientMessageCodec.AppendFrame(nil, &piv8.ClientHello{Version: piv8.Version})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", frame)
	// Output: 00000015a264747970656568656c6c6f6776657273696f6e08
}

func ExampleReader_All() {
	var stream bytes.Buffer
	writer := piv8.ServerMessageCodec.NewWriter(&stream)
	if err := errors.Join(
		writer.Write(&piv8.ResponseOK{ID: "request-1"}),
		writer.Write(&piv8.ResponseError{ID: "request-2", Error: piv8.Error{Code: "cancelled"}}),
	); err != nil {
		log.Fatal(err)
	}

	for message, err := range piv8.ServerMessageCodec.NewReader(&stream).All() {
		if err != nil {
			log.Fatal(err)
		}
		switch m := message.(type) {
		case *piv8.ResponseOK:
			fmt.Println(m.ID, "succeeded")
		case *piv8.ResponseError:
			fmt.Println(m.ID, "failed:", m.Error.Code)
		}
	}
	// Output:
	// request-1 succeeded
	// request-2 failed: cancelled
}

func ExampleDecoder_Push() {
	decoder := piv8.ClientMessageCodec.NewDecoder()
	for _, chunk := range []string{"\x00\x00\x00\x15\xa2\x64type", "\x65hello\x67version\x08\x00\x00"} {
		messages, err := decoder.Push([]byte(chunk))
		fmt.Println(len(messages), err)
	}
	fmt.Println(decoder.End())
	// Output:
	// 0 <nil>
	// 1 <nil>
	// truncated frame at end of stream
}

func ExampleError() {
	_, err := piv8.ClientMessageCodec.DecodeJSON([]byte(`{"type":"cancel","id":"1","target":{"serverId":"me"}}`))
	fmt.Println(err)
	if e, ok := errors.AsType[*wire.Error](err); ok {
		fmt.Println(e.Path, e.Offset, errors.Is(e, wire.ErrSchema))
	}
	// Output:
	// /target/serverId: does not match pattern /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/
	// /target/serverId 47 true
}

func ExampleOptional() {
	for _, text := range []string{
		`{"type":"response","id":"1","ok":true}`,
		`{"type":"response","id":"1","ok":true,"result":null}`,
	} {
		response, err := piv8.ResponseOKCodec.DecodeJSON([]byte(text))
		if err != nil {
			log.Fatal(err)
		}
		if result, ok := response.Result.Get(); ok {
			fmt.Println("the result is", result)
		} else {
			fmt.Println("there is no result")
		}
	}
	// Output:
	// there is no result
	// the result is null
}

func ExampleValueOf() {
	type model struct {
		Name   string `json:"name"`
		Tokens int    `json:"tokens"`
	}
	v, err := wire.ValueOf(model{"small", 4096})
	if err != nil {
		log.Fatal(err)
	}
	var again model
	err = v.Decode(&again)
	fmt.Println(v, again, err)
	// Output: {"name":"small","tokens":4096} {small 4096} <nil>
}

func ExampleValue_Entries() {
	v, err := wire.ParseJSON([]byte(`{"name": "small", "sizes": [1, 2.0]}`))
	if err != nil {
		log.Fatal(err)
	}
	for key, entry := range v.Entries() {
		fmt.Println(key, entry.Kind(), entry)
	}
	// Output:
	// name string "small"
	// sizes array [1,2.0]
}

func ExampleCheck() {
	fmt.Println(wire.Check([]byte("\xa2\x61a\x01\x61a\x02")))
	fmt.Println(wire.Check([]byte("\x81\x81\x01"), wire.MaxDepth(1)))
	// Output:
	// /a: duplicate key "a"
	// /0: nested deeper than the limit of 1
}

func ExampleCodec_With() {
	small := piv8.ClientMessageCodec.With(wire.MaxBytes(16))
	_, err := small.AppendCBOR(nil, &piv8.ClientHello{Version: 8})
	fmt.Println(err)
	// Output: 21 bytes exceed the limit of 16
}
