package replica

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/generated/piagent"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/pi/internal/control"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

func recorded[T any](t *testing.T, name string, codec *wire.Codec[T]) []T {
	t.Helper()
	messages, err := codec.NewDecoder().Push(testenv.Read(t, testenv.Root(t, "testdata", "recordings", name)))
	must(t, err)
	return messages
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Every value that the real agent went through must fit its declarations, and not by way of a catch-all variant.
func TestAgentSchemaFitsTheRecording(t *testing.T) {
	subscribes := map[string]chord.SubscribeArgs{}
	for _, message := range recorded(t, "a-client.bin", piv8.ClientMessageCodec) {
		if request, ok := message.(*piv8.Request); ok {
			call, _ := chord.CallCodec.DecodeValue(request.Call)
			if args, ok := control.Match(call, control.Subscribe, chord.SubscribeArgsCodec); ok {
				subscribes[request.ID] = args
			}
		}
	}
	replicas, checked := map[string]*Replica{}, map[string]int{}
	for _, message := range recorded(t, "a-server.bin", piv8.ServerMessageCodec) {
		var (
			r   *Replica
			err error
		)
		switch m := message.(type) {
		case *piv8.ResponseOK:
			if args, ok := subscribes[m.ID]; ok {
				r, err = New(args.ServiceID, args.Mode, m.Result.Value)
				replicas[args.SubscriptionID] = r
			}
		case *piv8.ServiceUpdate:
			r = replicas[m.SubscriptionID]
			err = r.Apply(m.Update, func(service.Event) {})
		}
		if r == nil && err == nil || errors.Is(err, ErrRefused) {
			continue
		}
		must(t, err)
		checked[r.id]++
		switch state := r.Instances()[0].States["state"]; r.id {
		case piagent.TranscriptServiceID:
			fits(t, state.Value, piagent.TranscriptStateCodec)
		case piagent.ModelsServiceID:
			fits(t, state.Value, piagent.ModelsStateCodec)
		case piagent.SessionDirectoryServiceID:
			fits(t, state.Value, piagent.DirectoryCodec)
		}
	}
	if checked[piagent.TranscriptServiceID] < 300 || checked[piagent.ModelsServiceID] < 2 || checked[piagent.SessionDirectoryServiceID] < 2 {
		t.Errorf("too few values were checked: %v", checked)
	}
}

func fits[T any](t *testing.T, state delta.Tree, codec *wire.Codec[T]) {
	t.Helper()
	v, err := delta.Decode(state, codec)
	must(t, err)
	if again, err := codec.EncodeValue(v); err != nil || !again.Equal(state.Value()) {
		t.Fatalf("a round trip gave %s, %v; want %s", again, err, state)
	}
	refuseUnknown(t, reflect.ValueOf(v))
}

func refuseUnknown(t *testing.T, v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		refuseUnknown(t, v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			refuseUnknown(t, v.Index(i))
		}
	case reflect.Struct:
		if strings.HasPrefix(v.Type().Name(), "Unknown") {
			t.Fatalf("not declared: %s %+v", v.Type(), v)
		}
		for i := range v.NumField() {
			refuseUnknown(t, v.Field(i))
		}
	}
}
