package flow_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/internal/flow"
)

const kib = 1 << 10

// A link is a queue, and the end at which its peer may read.
type link struct {
	*flow.Queue
	peer *io.PipeReader
}

func newLink(t *testing.T, config flow.Config) link {
	r, w := io.Pipe()
	config.Stall = time.Minute
	q := flow.NewQueue(w, config)
	go func() {
		<-q.Done()
		_ = w.Close()
	}()
	t.Cleanup(q.Abort)
	return link{q, r}
}

func (l link) put(ctx context.Context, size int) error {
	defer l.Flush(false)
	return l.Put(ctx, make([]byte, size))
}

func (l link) push(size int) error {
	defer l.Flush(false)
	return l.Push(size, func(dst []byte) ([]byte, error) { return append(dst, make([]byte, size)...), nil })
}

// sip reads 64 KiB a second until the end, and returns how much that was.
func (l link) sip() (total int64) {
	for {
		time.Sleep(time.Second)
		n, err := io.CopyN(io.Discard, l.peer, 64*kib)
		if total += n; err != nil {
			return total
		}
	}
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func bubble(t *testing.T, name string, test func(t *testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func TestQueue(t *testing.T) {
	bubble(t, "senders wait for a slow peer, which gets all", func(t *testing.T) {
		budget := flow.NewBudget(1024 * kib)
		l := newLink(t, flow.Config{Limit: 300 * kib, Budget: budget})
		var senders sync.WaitGroup
		for range 100 {
			senders.Go(func() { _ = l.put(t.Context(), 100*kib) })
		}
		synctest.Wait()
		equal(t, l.Full(), true)
		equal(t, budget.Used(), 300*kib)
		go func() {
			senders.Wait()
			l.Close(2 * time.Second)
		}()
		equal(t, l.sip(), 100*100*kib)
		is(t, l.Err(), flow.ErrClosed)
		equal(t, l.Lost()+budget.Used(), 0)
	})
	bubble(t, "a sender that gives up lets the next one in", func(t *testing.T) {
		l := newLink(t, flow.Config{Limit: 100})
		is(t, l.put(t.Context(), 50), nil)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		go func() { _ = l.put(ctx, 500) }()
		synctest.Wait()
		is(t, l.put(t.Context(), 50), nil)
		is(t, ctx.Err(), context.DeadlineExceeded)
	})
	bubble(t, "a stalled peer gets the rest of its frame, and the farewell", func(t *testing.T) {
		failed := make(chan error)
		l := newLink(t, flow.Config{
			Limit: 200 * kib, Linger: time.Second,
			Failed: func(err error) { failed <- err }, Farewell: func(error) []byte { return []byte("bye") },
		})
		is(t, errors.Join(l.put(t.Context(), 100*kib), l.put(t.Context(), 100*kib)), nil)
		start := time.Now()
		is(t, l.put(t.Context(), 1), flow.ErrStalled)
		is(t, <-failed, flow.ErrStalled)
		equal(t, time.Since(start), time.Minute)
		got, _ := io.ReadAll(l.peer)
		equal(t, bytes.Equal(got, append(make([]byte, 100*kib), "bye"...)), true)
		equal(t, l.Lost(), 100*kib)
	})
	bubble(t, "closing gives up on a stalled peer", func(t *testing.T) {
		l := newLink(t, flow.Config{Limit: 100})
		is(t, l.put(t.Context(), 10), nil)
		l.Close(time.Second)
		<-l.Done()
		is(t, l.Err(), flow.ErrStalled)
		equal(t, l.Lost(), 10)
	})
	bubble(t, "Whole keeps frames apart", func(t *testing.T) {
		l, sizes := newLink(t, flow.Config{Limit: 1024 * kib, Whole: true}), []int{1, 2, 200 * kib}
		for _, size := range sizes {
			is(t, l.put(t.Context(), size), nil)
		}
		for _, size := range sizes {
			n, _ := l.peer.Read(make([]byte, 1024*kib))
			equal(t, n, size)
		}
	})
	bubble(t, "past the limit a peer must keep reading", func(t *testing.T) {
		slow, deaf := newLink(t, flow.Config{Limit: 100}), newLink(t, flow.Config{Limit: 100})
		is(t, errors.Join(slow.push(640*kib), deaf.push(640*kib)), nil)
		go slow.sip()
		time.Sleep(flow.Grace + time.Second)
		is(t, deaf.Err(), flow.ErrStalled)
		slow.Close(flow.Grace)
		<-slow.Done()
		equal(t, slow.Lost(), 0)
		time.Sleep(2 * time.Second)
	})
}

func TestBudget(t *testing.T) {
	three := func(t *testing.T, budget *flow.Budget) (links [3]link) {
		for i := range links {
			links[i] = newLink(t, flow.Config{Limit: 1024 * kib, Budget: budget})
			is(t, links[i].put(t.Context(), 200*kib), nil)
			time.Sleep(time.Second / 2)
		}
		return links
	}
	bubble(t, "a sender that waits displaces the longest stalled, and no more", func(t *testing.T) {
		budget := flow.NewBudget(800 * kib)
		links, late := three(t, budget), newLink(t, flow.Config{Limit: 1024 * kib, Budget: budget})
		is(t, late.put(t.Context(), 200*kib), nil)
		time.Sleep(10 * time.Second)
		is(t, links[0].Err(), flow.ErrStalled)
		is(t, errors.Join(links[1].Err(), links[2].Err(), late.Err()), nil)
	})
	bubble(t, "Push never leaves it exceeded", func(t *testing.T) {
		budget := flow.NewBudget(800 * kib)
		links := three(t, budget)
		is(t, links[2].push(300*kib), nil)
		equal(t, budget.Used(), 700*kib)
		is(t, links[0].Err(), flow.ErrStalled)
		links[2].Hold(200 * kib)
		is(t, links[1].Err(), flow.ErrStalled)
		links[2].Abort()
		equal(t, budget.Used(), 0)
	})
}

func TestCalls(t *testing.T) {
	bubble(t, "start in order while there is room", func(t *testing.T) {
		l, started, gate := newLink(t, flow.Config{Limit: 10}), atomic.Int32{}, make(chan struct{})
		var calls *flow.Calls[int32]
		calls = flow.NewCalls(l.Queue, flow.CallLimits{Running: 1, Count: 3}, func(i int32) {
			if started.Add(1) != i {
				t.Errorf("call %d is out of turn", i)
			}
			<-gate
			calls.Release(1)
			runtime.Goexit()
		})
		want := func(n int32) {
			t.Helper()
			synctest.Wait()
			equal(t, started.Load(), n)
		}
		is(t, l.put(t.Context(), 10), nil)
		for i := range int32(3) {
			equal(t, calls.Full(), false)
			calls.Add(i+1, 1)
		}
		vacancy := calls.Vacancy()
		want(0)
		_, _ = l.peer.Read(make([]byte, 10))
		want(1)
		gate <- struct{}{}
		<-vacancy
		want(2)
		close(gate)
		want(3)
	})
}
