package conformance_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/protogen/protogen/generated/piv1"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/runtime/wire"
)

func wantError(t *testing.T, err, cause error, path string) {
	t.Helper()
	if own, ok := errors.AsType[*wire.Error](err); !ok || !errors.Is(err, cause) || own.Path != path {
		t.Errorf("got %v, want %v at %q", err, cause, path)
	}
}

// refuses checks that no way of encoding takes v, or touches what the buffer held.
func refuses[T any](codec *wire.Codec[T], v T, cause error, path string) func(*testing.T) {
	return func(t *testing.T) {
		for _, encode := range []func([]byte, T, ...wire.Option) ([]byte, error){codec.AppendCBOR, codec.AppendFrame, codec.AppendJSON} {
			out, err := encode([]byte("kept"), v)
			if wantError(t, err, cause, path); string(out) != "kept" {
				t.Errorf("the buffer became %q", out)
			}
		}
	}
}

func TestEncodersValidate(t *testing.T) {
	client, server, target := piv8.ClientMessageCodec, piv8.ServerMessageCodec, &piv8.ServerTarget{ServerID: serverID}
	deep := value(strings.Repeat("[", 64) + "1" + strings.Repeat("]", 64))
	item := func(content ...piv1.Content) *piv1.UserItem { return &piv1.UserItem{ID: "a", Content: content} }
	for name, test := range map[string]func(*testing.T){
		"nil":                  refuses(client, nil, wire.ErrSchema, ""),
		"nil pointer":          refuses[piv8.ClientMessage](client, (*piv8.Request)(nil), wire.ErrSchema, ""),
		"nil in nested union":  refuses[piv8.ServerMessage](server, (*piv8.ResponseOK)(nil), wire.ErrSchema, ""),
		"nil field":            refuses[piv8.ClientMessage](client, &piv8.Cancel{ID: "a"}, wire.ErrSchema, "/target"),
		"nil pointer in field": refuses[piv8.ClientMessage](client, &piv8.Request{ID: "a", Target: (*piv8.SessionTarget)(nil)}, wire.ErrSchema, "/target"),
		"nil element":          refuses[piv1.TranscriptItem](piv1.TranscriptItemCodec, item(&piv1.TextContent{}, nil), wire.ErrSchema, "/content/1"),
		"nil pointer element":  refuses[piv1.TranscriptItem](piv1.TranscriptItemCodec, item((*piv1.TextContent)(nil)), wire.ErrSchema, "/content/0"),
		"empty id":             refuses[piv8.ClientMessage](client, &piv8.Cancel{Target: target}, wire.ErrSchema, "/id"),
		"pattern":              refuses[piv8.ServerMessage](server, &piv8.ServerHello{ServerID: piv8.ServerID(strings.ToUpper(serverID))}, wire.ErrSchema, "/serverId"),
		"inside a Nullable":    refuses[piv8.ServerMessage](server, &piv8.Attachment{Attachment: wire.NonNull(piv8.SessionTarget{ServerID: serverID})}, wire.ErrSchema, "/attachment/sessionId"),
		"minimum":              refuses[piv8.ClientMessage](client, &piv8.ClientHello{Version: -1}, wire.ErrSchema, "/version"),
		"enum":                 refuses(piv1.PhaseCodec, "asleep", wire.ErrSchema, ""),
		"unsafe integer":       refuses[piv8.ClientMessage](client, &piv8.ClientHello{Version: 1 << 53}, wire.ErrMalformed, "/version"),
		"infinity":             refuses(piv1.ModelCostCodec, piv1.ModelCost{Output: math.Inf(1)}, wire.ErrMalformed, "/output"),
		"NaN":                  refuses(piv1.ModelCostCodec, piv1.ModelCost{Output: math.NaN()}, wire.ErrMalformed, "/output"),
		"bad UTF-8":            refuses[piv8.ClientMessage](client, &piv8.Cancel{ID: "\xff", Target: target}, wire.ErrMalformed, "/id"),
		"unsafe opaque number": refuses[piv8.ClientMessage](client, &piv8.Request{ID: "a", Target: target, Call: value("[1e300]")}, wire.ErrMalformed, "/call"),
		"deep opaque value":    refuses[piv8.ClientMessage](client, &piv8.Request{ID: "a", Target: target, Call: deep}, wire.ErrLimit, "/call"),
	} {
		t.Run(name, test)
	}
}

func TestMessagesAsGoValues(t *testing.T) {
	session := piv8.SessionTarget{ServerID: serverID, SessionID: "s", AttachmentID: "a"}
	for text, want := range map[string]piv8.ServerMessage{
		`{"type":"hello","version":8,"serverId":"` + serverID + `"}`:                                            &piv8.ServerHello{ServerID: serverID},
		`{"type":"response","id":"r","ok":true}`:                                                                &piv8.ResponseOK{ID: "r"},
		`{"type":"response","id":"r","ok":true,"result":null}`:                                                  &piv8.ResponseOK{ID: "r", Result: wire.Some(wire.Value{})},
		`{"type":"response","id":"r","ok":false,"error":{"code":"c","message":"m"}}`:                            &piv8.ResponseError{ID: "r", Error: piv8.Error{Code: "c", Message: "m"}},
		`{"type":"service_update","subscriptionId":"s","update":[1]}`:                                           &piv8.ServiceUpdate{SubscriptionID: "s", Update: must(wire.ParseJSON([]byte("[1]")))},
		`{"type":"attachment","attachment":null}`:                                                               &piv8.Attachment{},
		`{"type":"attachment","attachment":{"serverId":"` + serverID + `","sessionId":"s","attachmentId":"a"}}`: &piv8.Attachment{Attachment: wire.NonNull(session)},
	} {
		if got, err := piv8.ServerMessageCodec.DecodeJSON([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
		if got, err := piv8.ServerMessageCodec.AppendJSON(nil, want); err != nil || string(got) != text {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}

func TestChecks(t *testing.T) {
	for id, want := range map[string]bool{
		serverID: true, "": false, serverID + "\n": false, strings.ToUpper(serverID): false,
		strings.Replace(serverID, "-43f4", "-13f4", 1): false, strings.Replace(serverID, "-a24b", "-c24b", 1): false,
	} {
		if piv8.IsServerID(id) != want {
			t.Errorf("IsServerID(%q) is not %v", id, want)
		}
	}
	if !piv8.IsVersion(8) || piv8.IsVersion(7) || !piv1.IsVersion(1) || piv1.IsVersion(8) {
		t.Error("a version check is wrong")
	}
}

// Dispatch spells the tag true as text that is not UTF-8, which a peer can send too.
func TestTextDoesNotPassForABooleanTag(t *testing.T) {
	payload := "\xa3\x64type\x68response\x62id\x61r\x62ok\x65\xfftrue"
	_, err := piv8.ServerMessageCodec.DecodeCBOR([]byte(payload))
	wantError(t, err, wire.ErrMalformed, "/ok")
}

func TestStructsWorkInOtherCodecs(t *testing.T) {
	for protocol, sides := range protocols {
		for _, v := range vectorsOf(t, protocol) {
			if v.Canonical {
				sides[v.From].checkOtherCodecs(t, v.stream())
			}
		}
	}
}

var deepCBOR = must(cbor.DecOptions{MaxNestedLevels: 128}.DecMode())

func (s sideOf[T]) checkOtherCodecs(t *testing.T, frame []byte) {
	message := must(s.DecodeCBOR(frame[4:]))
	for name, c := range map[string]struct {
		marshal   func(any) ([]byte, error)
		unmarshal func([]byte, any) error
	}{
		"encoding/json":  {json.Marshal, json.Unmarshal},
		"fxamacker/cbor": {cbor.Marshal, deepCBOR.Unmarshal},
		"wire": {
			func(v any) ([]byte, error) { return wire.Marshal(v) },
			func(payload []byte, target any) error { return wire.Unmarshal(payload, target) },
		},
	} {
		again := reflect.New(reflect.TypeOf(message).Elem()).Interface()
		out, err := c.marshal(message)
		if err = errors.Join(err, c.unmarshal(out, again)); err != nil || !bytes.Equal(must(wire.Marshal(again)), frame[4:]) {
			t.Errorf("%s: %+v came back as %+v, %v", name, message, again, err)
		}
		if name != "encoding/json" && !bytes.Equal(out, frame[4:]) {
			t.Errorf("%s: got %x, want %x", name, out, frame[4:])
		}
	}
}

func TestOtherCodecsValidateInsideAStructOfOnesOwn(t *testing.T) {
	type entry struct{ Cancels []piv8.Cancel }
	want := entry{[]piv8.Cancel{{ID: "a", Target: &piv8.ServerTarget{ServerID: serverID}}}}
	var fromJSON, fromCBOR entry
	text, payload := must(json.Marshal(want)), must(cbor.Marshal(want))
	err := errors.Join(json.Unmarshal(text, &fromJSON), cbor.Unmarshal(payload, &fromCBOR))
	if err != nil || !reflect.DeepEqual(fromJSON, want) || !reflect.DeepEqual(fromCBOR, want) {
		t.Errorf("got %+v and %+v, %v", fromJSON, fromCBOR, err)
	}

	spoil := func(b []byte) []byte { return bytes.Replace(b, []byte("-43f4"), []byte("-13f4"), 1) }
	wantError(t, json.Unmarshal(spoil(text), &fromJSON), wire.ErrSchema, "/target/serverId")
	wantError(t, cbor.Unmarshal(spoil(payload), &fromCBOR), wire.ErrSchema, "/target/serverId")
	want.Cancels[0].Target = nil
	for _, marshal := range []func(any) ([]byte, error){json.Marshal, cbor.Marshal} {
		_, err := marshal(want)
		wantError(t, err, wire.ErrSchema, "/target")
	}
}

func TestATagInsideAnOpaqueValueIsNotTheItemsOwn(t *testing.T) {
	for _, decoy := range []string{`"error"`, `"running"`, `"complete"`, `"other"`, `1`} {
		want := &piv1.ToolComplete{
			ID: "i", ToolCallID: "c", ToolName: "n", Input: value(`{"status":` + decoy + `}`),
			Content: []piv1.Content{&piv1.TextContent{Text: strings.Repeat("x", 200)}},
		}
		payload := must(piv1.ToolItemCodec.AppendCBOR(nil, want))
		liveHeap() // a new decoder has not yet learnt to leave the shortcut out
		if got, err := piv1.ToolItemCodec.DecodeCBOR(payload); err != nil || !reflect.DeepEqual(got, piv1.ToolItem(want)) {
			t.Errorf("beside %s: got %v, %v", decoy, got, err)
		}
	}
}
