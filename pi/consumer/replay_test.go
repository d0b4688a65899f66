package consumer_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/protogen/protogen/pi/consumer"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

func frames(t testing.TB, messages ...string) *bytes.Buffer {
	t.Helper()
	var stream bytes.Buffer
	for _, message := range messages {
		if err := wire.NewFrameWriter(&stream).Write(parse(t, message).AppendCBOR(nil)); err != nil {
			t.Fatal(err)
		}
	}
	return &stream
}

const subscribeRequest = `{"type":"request","id":"r","target":{"serverId":"b85f488d-bf6d-4179-b7f0-56b6f55e640a"},
	"call":{"serviceId":"$chord.service","member":"subscribe","args":["x","s","singleton"]}}`

func TestReplay(t *testing.T) {
	update := func(u string) string { return `{"type":"service_update","subscriptionId":"x","update":` + u + `}` }
	ok, refused := `{"type":"response","id":"r","ok":true,"result":`+singleton(0, "1")+`}`, `{"type":"response","id":"r","ok":false,"error":{"code":"c","message":""}}`
	first, second, misfit := update(change("", 1, `["r",2]`)), update(change("", 2, `["r",3]`)), update(change("", 1, `["d",[0]]`))
	for name, c := range map[string]struct {
		server     []string
		want, fail string
	}{
		"early":        {server: []string{first, ok, second}, want: "3"},
		"refused":      {server: []string{first, refused}},
		"id used anew": {server: []string{first, refused, ok}, want: "1"},
		"gap":          {server: []string{ok, second, first}, want: "null"},
		"misfit":       {server: []string{ok, misfit}, want: "1"},
		"after misfit": {server: []string{ok, misfit, second}, want: "null"},
		"unavailable":  {server: []string{ok, update(`{"type":"unavailable"}`)}, want: "null"},
		"revived":      {server: []string{ok, second, update(`{"type":"replaced","snapshot":` + instance("", 1, "9") + `}`), second}, want: "3"},
		"malformed":    {server: []string{ok, first, update(`{}`), second}, want: "2", fail: "server stream: frame 3"},
	} {
		all, err := consumer.Replay(frames(t, subscribeRequest, subscribeRequest), frames(t, c.server...))
		var got string
		for _, s := range all {
			got += s.Instances[0].States["v"].String()
		}
		if got != c.want || (err == nil) != (c.fail == "") || !strings.Contains(fmt.Sprint(err), c.fail) {
			t.Errorf("%s: got %q, %v; want %q, %s", name, got, err, c.want, c.fail)
		}
	}
}

func FuzzReplay(f *testing.F) {
	f.Add(singleton(0, "[1]"), change("", 1, `["p",[],0,0,[2]]`), `{"type":"unavailable"}`)
	f.Add(snapshot(service.Keyed, instance("a@1", 0, "1")), spawned("a@2", "2"), closed("a@2"))
	f.Fuzz(func(t *testing.T, snapshot, first, second string) {
		messages := []string{`{"type":"response","id":"r","ok":true,"result":` + snapshot + `}`}
		for _, update := range []string{first, second} {
			messages = append(messages, `{"type":"service_update","subscriptionId":"x","update":`+update+`}`)
		}
		for _, message := range messages {
			if _, err := wire.ParseJSON([]byte(message)); err != nil {
				return
			}
		}
		for _, request := range []string{subscribeRequest, strings.Replace(subscribeRequest, "singleton", "keyed", 1)} {
			all, _ := consumer.Replay(frames(t, request), frames(t, messages...))
			for _, s := range all {
				if s.Mode == service.Singleton && len(s.Instances) != 1 {
					t.Errorf("a singleton has %d instances", len(s.Instances))
				}
			}
		}
	})
}
