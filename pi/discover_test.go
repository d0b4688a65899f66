package pi

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestProbesRunSixteenAtATimeForASecond(t *testing.T) {
	for silent, want := range map[int]time.Duration{15: time.Second, 16: time.Second, 17: 2 * time.Second, 33: 3 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			server, err := NewServer(ServerConfig{ID: NewServerID()})
			if err != nil {
				t.Fatal(err)
			}
			defer server.Close()
			live, start := Found{server.ID(), "live"}, time.Now()
			candidates := append(slices.Repeat([]Found{{NewServerID(), "silent"}}, silent), live)
			found, err := probe(t.Context(), candidates, func(ctx context.Context, f Found) (*Client, error) {
				if f == live {
					return server.Pipe(ctx)
				}
				<-ctx.Done()
				return nil, ctx.Err()
			})
			if took := time.Since(start); err != nil || took != want || !slices.Equal(found, []Found{live}) {
				t.Errorf("with %d silent sockets: %v, %v after %v, want %v", silent, found, err, took, want)
			}
		})
	}
}
