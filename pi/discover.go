package pi

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/protogen/protogen/generated/piv8"
)

const mostProbes = 16

// Found is a server that answered [Discover].
type Found struct {
	ServerID piv8.ServerID
	Path     string
}

// Discover returns the servers in dir, ordered by id. It shakes hands with each socket that is
// named as by [SocketPath], 16 at a time and for a second at most, and skips those that fail
// or answer with another id. A directory that does not exist has no servers.
func Discover(ctx context.Context, dir string) ([]Found, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, ignoreMissing(err)
	}
	var candidates []Found
	for _, entry := range entries {
		id, named := strings.CutSuffix(entry.Name(), socketSuffix)
		if named && piv8.IsServerID(id) && entry.Type() == fs.ModeSocket {
			candidates = append(candidates, Found{piv8.ServerID(id), SocketPath(dir, piv8.ServerID(id))})
		}
	}
	return probe(ctx, candidates, func(ctx context.Context, f Found) (*Client, error) {
		return Dial(ctx, "unix", f.Path, ClientConfig{ServerID: f.ServerID})
	})
}

// probe returns the candidates that dial reaches in time.
func probe(ctx context.Context, candidates []Found, dial func(context.Context, Found) (*Client, error)) ([]Found, error) {
	var probes sync.WaitGroup
	slots := make(chan struct{}, mostProbes)
	for i := 0; i < len(candidates) && ctx.Err() == nil; i++ {
		slots <- struct{}{}
		probes.Go(func() {
			defer func() { <-slots }()
			ctx, cancel := context.WithTimeout(ctx, probeTimeout)
			defer cancel()
			if client, err := dial(ctx, candidates[i]); err != nil {
				candidates[i] = Found{}
			} else {
				client.Abort(nil)
			}
		})
	}
	probes.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(candidates, func(f Found) bool { return f == Found{} }), nil
}
