package consumer_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

func TestSingleton(t *testing.T) {
	scripted(t, singleton(7, `{"t":"a"}`), func(t *testing.T, s *script) {
		s.early = []string{change("", 8, `["#",0,["t"]],["a",0,"b"]`)}
		r := s.subscribe(service.Singleton)
		s.send(change("", 9, `["a",0,"c"],["a","d"]`), spawned("k@1", "1"), closed("k@1"))
		expect(t, r, `opened, changed {"t":"a"}, synced, changed {"t":"ab"}, changed {"t":"abcd"}`)

		s.send(`{"type":"unavailable"}`)
		if got := r.Instances(); len(got) != 0 {
			t.Errorf("an unavailable singleton has %v", got)
		}
		s.send(`{"type":"replaced","snapshot":`+instance("", 2, "1")+`}`, change("", 3, `["r",2]`),
			`{"type":"replaced","snapshot":`+instance("", 0, "3")+`}`,
			`{"type":"reset","snapshot":`+singleton(50, "4")+`}`, change("", 51, `["r",5]`),
			`{"type":"reset","snapshot":`+snapshot(service.Singleton)+`}`)
		expect(t, r, `closed, opened, changed 1, changed 2, changed 3, changed 4 skipped, synced, changed 5, closed, synced`)

		if err := r.Unsubscribe(t.Context()); err != nil || len(s.subscribed) != 1 || s.unsubscribed != 1 {
			t.Errorf("%d subscribes and %d unsubscribes (%v), want one of each", len(s.subscribed), s.unsubscribed, err)
		}
		for event, err := range r.Events(t.Context()) {
			t.Errorf("got %v, %v after Unsubscribe", event, err)
		}
	})
}

func TestKeyed(t *testing.T) {
	scripted(t, snapshot(service.Keyed, instance("b@1", 0, "1"), instance("a@3", 4, "2")), func(t *testing.T, s *script) {
		r := s.subscribe(service.Keyed)
		expect(t, r, `opened a@3, changed a@3 2, opened b@1, changed b@1 1, synced`)
		s.send(change("a@3", 5, `["r",3]`), spawned("a@4", "4"), change("a@3", 6, `["r",9]`), closed("a@3"), closed("b@1"), spawned("c@1", "5"))
		expect(t, r, `changed a@3 3, closed a@3, opened a@4, changed a@4 4, closed b@1, opened c@1, changed c@1 5`)
		s.send(`{"type":"reset","snapshot":` + snapshot(service.Keyed, instance("a@5", 0, "6"), instance("c@1", 9, "7")) + `}`)
		expect(t, r, `closed a@4, opened a@5, changed a@5 6 skipped, changed c@1 7 skipped, synced`)
		s.answer(snapshot(service.Keyed))
		s.send(spawned("a@5", "8"))
		expect(t, r, `interrupted, closed a@5, closed c@1, synced`)
	})
}

func TestWhatCannotBeFollowedIsAGap(t *testing.T) {
	for name, update := range map[string]string{
		"skipped":       change("", 3, `["r",0]`),
		"repeated":      change("", 1, `["r",0]`),
		"half applied":  change("", 2, `["a",["t"],"b"],["a",["absent"],"c"]`),
		"undefined id":  change("", 2, `["a",4,"b"]`),
		"address":       change("k@1", 2, ``),
		"method":        `{"type":"state","member":"m","sequence":2,"ops":[]}`,
		"unknown type":  `{"type":"later"}`,
		"other members": `{"type":"replaced","snapshot":{"members":[{"name":"v","kind":"method"}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			scripted(t, singleton(1, `{"t":"a"}`), func(t *testing.T, s *script) {
				r := s.subscribe(service.Singleton)
				s.answer(singleton(9, `"fresh"`))
				s.send(update)
				if got := r.Instances()[0].States["v"].String(); got != `{"t":"a"}` {
					t.Errorf("the value became %s", got)
				}
				expect(t, r, `opened, changed {"t":"a"}, synced, interrupted, changed "fresh" skipped, synced`)
				s.send(change("", 10, `["r",1]`))
				expect(t, r, `changed 1`)
				if len(s.subscribed) != 2 || s.unsubscribed != 1 {
					t.Errorf("%d subscribes and %d unsubscribes, want 2 and 1", len(s.subscribed), s.unsubscribed)
				}
			})
		})
	}
}

func TestBackoff(t *testing.T) {
	scripted(t, singleton(0, "1"), func(t *testing.T, s *script) {
		r := s.subscribe(service.Singleton)
		s.answer("")
		s.send(change("", 2, ""))
		expect(t, r, `opened, changed 1, synced, interrupted`)
		s.answer(singleton(5, "2"))
		expect(t, r, `changed 2 skipped, synced`)
		at, n := s.subscribed, len(s.subscribed)
		if first, last := at[1].Sub(at[0]), at[n-1].Sub(at[n-2]); first > 10*time.Millisecond || last < time.Second/8 || last > time.Second/4 {
			t.Errorf("the first wait was %v and the last %v", first, last)
		}
	})
}

func TestBadSnapshots(t *testing.T) {
	for _, bad := range []string{
		`null`,
		snapshot(service.Singleton),
		snapshot(service.Keyed),
		strings.Replace(singleton(0, "1"), `"s"`, `"other"`, 1),
		strings.Replace(singleton(0, "1"), `"m"`, `"v"`, 1),
		strings.Replace(singleton(0, "1"), `["r",1]`, ``, 1),
		snapshot(service.Singleton, instance("k@1", 0, "1")),
		snapshot(service.Singleton, instance("", 0, "1"), instance("", 0, "1")),
	} {
		scripted(t, bad, func(t *testing.T, s *script) {
			_, err := s.Subscribe(t.Context(), "s", service.Singleton)
			if synctest.Wait(); !errors.Is(err, pi.ErrProtocol) || s.unsubscribed != 1 {
				t.Errorf("%s: got %v and %d unsubscribes", bad, err, s.unsubscribed)
			}
		})
	}
}

func TestSlowReaderSkipsAhead(t *testing.T) {
	for name, c := range map[string]struct{ updates, size int }{"many": {5000, 1}, "large": {40, 1 << 20}} {
		t.Run(name, func(t *testing.T) {
			scripted(t, snapshot(service.Keyed, instance("a@1", 0, "0"), instance("b@1", 0, "0")), func(t *testing.T, s *script) {
				r := s.subscribe(service.Keyed)
				drain(r)
				s.send(closed("b@1"))
				for i := 1; i <= c.updates; i++ {
					s.send(change("a@1", i, fmt.Sprintf(`["r",%q],["r",%d]`, strings.Repeat("x", c.size), i)))
				}
				if _, err := s.Call(t.Context(), service.Call{Service: "s", Method: "m"}); err != nil {
					t.Fatal(err)
				}
				expect(t, r, fmt.Sprintf(`closed b@1, changed a@1 %d skipped, synced`, c.updates))
				s.send(change("a@1", c.updates+1, `["r",0]`))
				expect(t, r, `changed a@1 0`)
			})
		})
	}
}

func TestEndIsVisible(t *testing.T) {
	for want, end := range map[error]func(*pi.Client) error{
		pi.ErrDetached: func(c *pi.Client) error { return c.Detach(context.Background()) },
		pi.ErrClosed:   (*pi.Client).Close,
	} {
		scripted(t, singleton(0, "1"), func(t *testing.T, s *script) {
			r := s.subscribe(service.Singleton)
			s.send(change("", 1, `["r",2]`))
			if err := end(s.client); err != nil {
				t.Fatal(err)
			}
			var (
				count int
				last  error
			)
			for _, last = range r.Events(t.Context()) {
				count++
			}
			if count != 5 || !errors.Is(last, want) {
				t.Errorf("got %d events and %v, want 4 and then %v", count-1, last, want)
			}
		})
	}
}

func TestRemote(t *testing.T) {
	remote := func(s *script, member string) service.Remote[chord.PathID] {
		return service.NewRemote(s, "s", service.Address{}, member, chord.PathIDCodec)
	}
	scripted(t, "", func(t *testing.T, s *script) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if _, err := remote(s, "v").Get(ctx); !errors.Is(err, context.DeadlineExceeded) || !errors.Is(err, pi.CodeInternal) {
			t.Errorf("waiting for a refused snapshot gave %v", err)
		}
		synctest.Wait()
		s.answer(singleton(0, "1"))
		if _, err := remote(s, "m").Get(t.Context()); !errors.Is(err, service.ErrNoState) {
			t.Errorf("a method as a state gave %v", err)
		}
		if synctest.Wait(); s.unsubscribed != 1 {
			t.Errorf("%d unsubscribes after one loop", s.unsubscribed)
		}

		var got []string
		next := []string{change("", 5, ""), "", `{"type":"unavailable"}`, `{"type":"replaced","snapshot":` + instance("", 0, "-1") + `}`}
		for change, err := range remote(s, "v").Changes(t.Context()) {
			if err != nil {
				t.Fatal(err)
			}
			v, err := change.Value()
			got = append(got, fmt.Sprint(v, change.Skipped, errors.Is(err, service.ErrGap), errors.Is(err, service.ErrUnavailable), errors.Is(err, wire.ErrSchema)))
			if len(got) > len(next) {
				break
			} else if update := next[len(got)-1]; update != "" {
				s.send(update)
			}
		}
		want := "[1 false false false false 0 false true false false 1 true false false false 0 false false true false 0 false false false true]"
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	})
}

func TestCatalogue(t *testing.T) {
	const entry = `{"serviceId":"s","mode":"keyed"}`
	scripted(t, "["+entry+"]", func(t *testing.T, s *script) {
		if got, err := s.Catalogue(t.Context()); err != nil || fmt.Sprint(got) != "[{s keyed}]" {
			t.Errorf("got %v, %v", got, err)
		}
		s.answer("[" + entry + "," + entry + "]")
		if _, err := s.Catalogue(t.Context()); !errors.Is(err, pi.ErrProtocol) {
			t.Errorf("a repeated id gave %v", err)
		}
	})
}

func TestARefusedUnsubscribeIsRepeated(t *testing.T) {
	scripted(t, singleton(0, "1"), func(t *testing.T, s *script) {
		r := s.subscribe(service.Singleton)
		s.refusals = []error{pi.CodeOverloaded, pi.CodeOverloaded}
		if err := r.Unsubscribe(t.Context()); err != nil || s.unsubscribed != 1 {
			t.Errorf("%d unsubscribes (%v), want one", s.unsubscribed, err)
		}
	})
}

func TestALateStartGetsTheUsualCauses(t *testing.T) {
	scripted(t, singleton(0, "1"), func(t *testing.T, s *script) {
		s.refusals = []error{pi.CodeServiceNotFound, pi.CodeSessionNotAttached}
		for _, want := range []error{service.ErrUnavailable, pi.ErrDetached} {
			if _, err := s.Subscribe(t.Context(), "s", service.Singleton); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}
	})
}
