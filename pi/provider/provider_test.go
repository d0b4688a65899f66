package provider_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/protogen/protogen/examples/rooms"
	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/consumer"
	"github.com/protogen/protogen/pi/provider"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// A world serves a lobby and the room a@1, and is the implementation of both.
type world struct {
	t        *testing.T
	provider *provider.Provider
	route    *pi.Route
	caller   *consumer.Consumer
	slot     *service.Slot[rooms.LobbyServer]
	pool     *service.Pool[rooms.RoomServer]
	notice   *service.State[rooms.Notice]
	log      *service.State[rooms.Log]
	room     service.Address
}

func (w *world) Notice() *service.State[rooms.Notice] { return w.notice }
func (w *world) Log() *service.State[rooms.Log]       { return w.log }

func (w *world) Open(_ context.Context, name string) (int64, error) {
	if name == "huge" {
		return 1 << 60, nil
	}
	address, err := w.pool.Spawn(name, w)
	return address.Generation, err
}

func (w *world) Say(_ context.Context, line rooms.Line) error {
	return w.log.Update(func(l *rooms.Log) error { l.Lines = append(l.Lines, line); return nil })
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

const frameLimit = 64 << 10

func inWorld(t *testing.T, test func(*testing.T, *world)) {
	synctest.Test(t, func(t *testing.T) {
		quiet := slog.New(slog.DiscardHandler)
		w := &world{t: t, provider: &provider.Provider{Logger: quiet}}
		w.notice, w.log = must(service.NewState(rooms.NoticeCodec, "hi")), must(service.NewState(rooms.LogCodec, rooms.Log{}))
		w.slot, w.pool = must(rooms.RegisterLobby(w.provider, w)), must(rooms.RegisterRoom(w.provider))
		w.room = must(w.pool.Spawn("a", w))
		server := must(pi.NewServer(pi.ServerConfig{ID: pi.NewServerID(), Handler: w.provider, Logger: quiet, Limits: pi.Limits{MaxFrameBytes: frameLimit, MaxQueuedBytes: 16 << 20}}))
		defer server.Close()
		client := must(server.Pipe(t.Context()))
		defer client.Close()
		w.route, w.caller = client.Server(), consumer.New(client.Server())
		test(t, w)
	})
}

func (w *world) call(text string) (pi.Result, error) {
	return w.route.Call(w.t.Context(), must(chord.CallCodec.DecodeJSON([]byte(text))))
}

func control(member, args string) string {
	return fmt.Sprintf(`{"serviceId":"$chord.service","member":%q,"args":[%s]}`, member, args)
}

// listen subscribes by hand. Its result gives what has come since it was last called.
func (w *world) listen(id, service, mode string) func() string {
	var got []string
	must(w.route.Listen(id, func(update wire.Value) { got = append(got, update.String()) }))
	got = append(got, must(w.call(control("subscribe", fmt.Sprintf("%q,%q,%q", id, service, mode)))).Value.String())
	return func() string {
		synctest.Wait()
		defer func() { got = nil }()
		return strings.Join(got, "\n")
	}
}

func want(t *testing.T, got string, lines ...string) {
	t.Helper()
	if want := strings.Join(lines, "\n"); got != want {
		t.Fatalf("got\n%s\nwant\n%s", got, want)
	}
}

func TestCodes(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		call := func(service, instance, member, args string) string {
			return fmt.Sprintf(`{"serviceId":%q,%s"member":%q,"args":[%s]}`, service, instance, member, args)
		}
		at := func(key string, generation int) string {
			return fmt.Sprintf(`"instance":{"key":%q,"generation":%d},`, key, generation)
		}
		refused := func(call string, code pi.Code, text string) {
			t.Helper()
			if _, err := w.call(call); !errors.Is(err, code) || !strings.Contains(err.Error(), text) {
				t.Errorf("%s: got %v, want %s with %q", call, err, code, text)
			}
		}
		w.listen("taken", "chat.room", "keyed")
		refused(call("chat.cellar", "", "open", ""), pi.CodeServiceNotAllowed, "")
		refused(control("catalogue", "1"), pi.CodeServiceNotAllowed, "")
		refused(control("subscribe", `"x","chat.room","other"`), pi.CodeServiceNotAllowed, "")
		refused(control("subscribe", `"x","chat.cellar","keyed"`), pi.CodeServiceNotAllowed, "")
		refused(call("$chord.service", at("a", 1), "catalogue", ""), pi.CodeServiceNotAllowed, "")
		refused(control("subscribe", `"x","chat.room","singleton"`), pi.CodeServiceModeMismatch, "")
		refused(control("subscribe", `"taken","chat.room","keyed"`), pi.CodeInvalidRequest, "")
		refused(control("unsubscribe", `"x"`), pi.CodeInternal, "")
		refused(call("chat.lobby", at("a", 1), "open", ""), pi.CodeServiceModeMismatch, "")
		refused(call("chat.room", "", "say", ""), pi.CodeServiceModeMismatch, "")
		refused(call("chat.room", at("b", 1), "say", ""), pi.CodeServiceInstanceNotFound, "")
		refused(call("chat.room", at("a", 2), "say", ""), pi.CodeServiceStaleInstance, "")
		refused(call("chat.room", at("a", 1), "shout", ""), pi.CodeServiceMemberNotFound, "")
		refused(call("chat.room", at("a", 1), "log", ""), pi.CodeServiceMemberMismatch, "")
		refused(call("chat.room", at("a", 1), "say", `{"from":1,"text":""}`), pi.CodeServiceInvalidValue, "argument line: /args/0/from")
		refused(call("chat.lobby", "", "open", ""), pi.CodeServiceInvalidValue, "argument name: /args/0: is missing")
		refused(call("chat.lobby", "", "open", `"b",1`), pi.CodeServiceInvalidValue, "/args/1: too many")
		refused(call("chat.lobby", "", "open", `"huge"`), pi.CodeInternal, "")
		w.slot.Withdraw()
		refused(call("chat.lobby", "", "open", `"b"`), pi.CodeServiceNotFound, "")
		refused(control("subscribe", `"x","chat.lobby","singleton"`), pi.CodeServiceNotFound, "")
	})
}

func TestSingletonUpdates(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		members := func(sequence int, value string) string {
			return fmt.Sprintf(`{"members":[{"name":"notice","kind":"state","sequence":%d,"ops":[["r",%q]]},{"name":"open","kind":"method"}]}`, sequence, value)
		}
		w.check(w.notice.Set("one"))
		heard := w.listen("x", "chat.lobby", "singleton")
		want(t, heard(), `{"serviceId":"chat.lobby","mode":"singleton","instances":[`+members(1, "one")+`]}`)
		w.check(errors.Join(w.notice.Set("one"), w.notice.Set("two")))
		want(t, heard(), `{"type":"state","member":"notice","sequence":2,"ops":[["r","two"]]}`)

		w.slot.Withdraw()
		w.slot.Withdraw()
		w.check(errors.Join(w.notice.Set("unheard"), w.slot.Replace(w)))
		want(t, heard(), `{"type":"unavailable"}`, `{"type":"replaced","snapshot":`+members(3, "unheard")+`}`)

		other := &world{notice: must(service.NewState(rooms.NoticeCodec, "new"))}
		w.check(errors.Join(w.slot.Replace(other), w.notice.Set("old")))
		want(t, heard(), `{"type":"replaced","snapshot":`+members(0, "new")+`}`)

		must(w.call(control("unsubscribe", `"x"`)))
		w.check(other.notice.Set("gone"))
		want(t, heard())
	})
}

func TestKeyedUpdates(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		say := func() { w.check(rooms.NewRoomClient(w.caller, w.room).Say(t.Context(), rooms.Line{From: "x"})) }
		added := func(sequence int, ops string) string {
			return fmt.Sprintf(`{"type":"state","instance":{"key":"a","generation":%d},"member":"log","sequence":%d,"ops":[%s,%d,0,[{"from":"x","text":""}]]]}`,
				w.room.Generation, sequence, ops, sequence-1)
		}
		first := w.listen("x", "chat.room", "keyed")
		first()
		say()
		second := w.listen("y", "chat.room", "keyed")
		second()
		say()
		want(t, first(), added(1, `["p",["lines"]`), added(2, `["#",0,["lines"]],["p",0`))
		want(t, second(), added(2, `["p",["lines"]`))

		stale := w.room
		w.pool.Close(stale)
		want(t, first(), `{"type":"closed","instance":{"key":"a","generation":1}}`)
		w.room.Generation = must(rooms.NewLobbyClient(w.caller).Open(t.Context(), "a"))
		if got := first(); !strings.HasPrefix(got, `{"type":"spawned","instance":{"instance":{"key":"a","generation":2}`) {
			t.Fatal(got)
		}
		w.pool.Close(stale)
		say()
		want(t, first(), added(3, `["p",["lines"]`))
		if _, err := rooms.NewRoomClient(w.caller, stale).Log().Get(t.Context()); !errors.Is(err, service.ErrNoInstance) {
			t.Errorf("the state of a stale instance gave %v", err)
		}
	})
}

func TestInstancesAndClose(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var got []string
		for event, err := range service.Instances(t.Context(), w.caller, rooms.RoomServiceID) {
			w.check(errors.Join(err, w.provider.Close()))
			if got = append(got, fmt.Sprint(event.Kind, " ", event.Instance)); len(got) == 2 {
				break
			}
		}
		want(t, strings.Join(got, "\n"), "opened a@1", "closed a@1")
	})
}

func TestSubscribersThatJoinDuringChangesMissNothing(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		const writers, each = 4, 40
		var group sync.WaitGroup
		room := rooms.NewRoomClient(w.caller, w.room)
		watch := func() {
			last := -1
			for change, err := range room.Log().Changes(t.Context()) {
				lines, _ := change.Tree.Get("lines")
				if err != nil || change.Lost != nil || (last >= 0 && lines.Len() != last+1) {
					t.Errorf("went from %d lines to %d (%v, %v)", last, lines.Len(), err, change.Lost)
					return
				}
				if last = lines.Len(); last == writers*each {
					return
				}
			}
		}
		for range writers {
			group.Go(func() {
				for i := range each {
					if i%8 == 0 {
						group.Go(watch)
					}
					if err := room.Say(t.Context(), rooms.Line{From: "x"}); err != nil {
						t.Error(err)
					}
				}
			})
		}
		group.Wait()
	})
}

func TestUpdateTooLargeIsNotSilent(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var got []string
		for change, err := range rooms.NewLobbyClient(w.caller).Notice().Changes(t.Context()) {
			got = append(got, fmt.Sprint(change.Tree, " ", errors.Is(change.Lost, service.ErrGap), " ", errors.Is(err, pi.ErrClosed)))
			switch large := rooms.Notice(strings.Repeat("x", frameLimit)); len(got) {
			case 1:
				w.check(w.notice.Set(large))
			case 2:
				w.check(w.notice.Set("small"))
			case 3:
				w.check(w.slot.Replace(&world{notice: must(service.NewState(rooms.NoticeCodec, large))}))
			}
		}
		want(t, strings.Join(got, "\n"), `"hi" false false`, `null true false`, `"small" false false`, `null false true`)
	})
}

func TestMisuse(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		fails := func(text string) func(any, error) {
			return func(_ any, err error) {
				t.Helper()
				if err == nil || !strings.Contains(err.Error(), text) {
					t.Errorf("got %v, want an error with %q", err, text)
				}
			}
		}
		fails("already registered")(rooms.RegisterRoom(w.provider))
		fails("reserved")(w.provider.Register("$chord.mine", service.Keyed))
		fails("/mode")(w.provider.Register("x", "other"))
		fails("is live")(w.pool.Spawn("a", w))
		fails("empty")(w.pool.Spawn("", w))
		fails(`state "log" is nil`)(w.pool.Spawn("b", &world{}))
		fails("/lines/0/from")(nil, w.log.Set(rooms.Log{Lines: []rooms.Line{{}}}))
		fails("undone")(nil, w.log.Update(func(l *rooms.Log) error { l.Lines = []rooms.Line{{From: "x"}}; return errors.New("undone") }))
		if got := must(w.log.Get()); len(got.Lines) != 0 {
			t.Errorf("failed changes left %v", got)
		}

		host := must(w.provider.Register("raw", service.Singleton))
		fails("no members")(host.Open("", service.Members{}))
		answer := func(context.Context, []wire.Value) (service.Result, error) { return service.Result{}, nil }
		must(host.Open("", service.Members{Methods: map[string]service.Method{"m": answer}}))
		fails("same members")(host.Open("", service.Members{States: map[string]service.Source{"m": w.log}}))

		want(t, fmt.Sprint(must(w.caller.Catalogue(t.Context()))), "[{chat.lobby singleton} {chat.room keyed} {raw singleton}]")
		fails("catalogue")(w.provider.Register("late", service.Keyed))
	})
}

func TestDeepestState(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		host := must(w.provider.Register("deep", service.Singleton))
		for depth, want := range map[int]error{56: nil, 57: pi.CodeInternal} {
			// The op's own array is the first level.
			nested := must(wire.ParseJSON([]byte(strings.Repeat("[", depth-1) + "1" + strings.Repeat("]", depth-1))))
			state := must(service.NewState(chord.ReplaceCodec, chord.Replace{Value: nested}))
			must(host.Open("", service.Members{States: map[string]service.Source{"v": state}}))
			r, err := w.caller.Subscribe(t.Context(), "deep", service.Singleton)
			if !errors.Is(err, want) {
				t.Fatalf("depth %d gave %v, want %v", depth, err, want)
			} else if err == nil {
				w.check(r.Unsubscribe(t.Context()))
			}
		}
	})
}
