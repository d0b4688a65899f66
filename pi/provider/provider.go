// Package provider serves services on a Pi server or session, and replicates their state to
// subscribers. A [Provider] is the service.Registry that generated Register functions take,
// and the pi.Handler that a server takes.
//
//	var services provider.Provider
//	pool, err := rooms.RegisterRoom(&services)
//	server, err := pi.NewServer(pi.ServerConfig{ID: pi.NewServerID(), Handler: &services})
package provider

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/internal/control"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// A Provider holds the services of one target. The zero Provider has none and is ready
// for use. It is safe for concurrent use, and any number of connections may share it.
type Provider struct {
	// Logger hears of updates that could not be sent. Nil means slog.Default.
	Logger *slog.Logger

	mu        sync.RWMutex
	hosts     map[string]*host
	catalogue chord.Catalogue
	listed    bool
}

// Register adds a service. Peers take the catalogue to be fixed, so it fails once one has read that.
func (p *Provider) Register(id string, mode service.Mode) (service.Host, error) {
	entry := chord.CatalogueEntry{ServiceID: id, Mode: chord.Mode(mode)}
	_, err := chord.CatalogueEntryCodec.EncodeValue(entry)
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case err != nil:
	case strings.HasPrefix(id, control.Reserved):
		err = fmt.Errorf("ids that begin with %s are reserved", control.Reserved)
	case p.hosts[id] != nil:
		err = errors.New("it is already registered")
	case p.listed:
		err = errors.New("a peer has already read the catalogue")
	}
	if err != nil {
		return nil, fmt.Errorf("register %q: %w", id, err)
	}
	if p.hosts == nil {
		p.hosts = map[string]*host{}
	}
	p.hosts[id], p.catalogue = newHost(p, entry), append(p.catalogue, entry)
	return p.hosts[id], nil
}

// Close ends every instance, and so lets go of states that outlive p. It suits pi.Session's
// Close, and always returns nil.
func (p *Provider) Close() error {
	p.mu.RLock()
	defer p.mu.RUnlock()
	for _, h := range p.hosts {
		h.closeAll()
	}
	return nil
}

// ServeCall implements pi.Handler. A method's context is that of the call, for pi.RequestFrom.
func (p *Provider) ServeCall(ctx context.Context, req *pi.Request) (pi.Result, error) {
	call := req.Call
	if control.Is(call, control.Catalogue) && len(call.Args) == 0 {
		return p.list()
	}
	if args, ok := control.Match(call, control.Subscribe, chord.SubscribeArgsCodec); ok {
		return p.subscribe(req, args)
	}
	if args, ok := control.Match(call, control.Unsubscribe, chord.UnsubscribeArgsCodec); ok {
		if !req.Unsubscribe(args.SubscriptionID) {
			return pi.Result{}, fmt.Errorf("there is no subscription %.100q to end", args.SubscriptionID)
		}
		return pi.Result{}, nil
	}
	if control.Is(call, control.Sync) && len(call.Args) == 1 {
		id, _ := call.Args[0].Text()
		if h, err := p.host(id); err == nil {
			h.flush(ctx, req.Conn)
		}
	}
	h, err := p.host(call.ServiceID)
	if err != nil {
		return pi.Result{}, err
	}
	method, err := h.method(call)
	if err != nil {
		return pi.Result{}, err
	}
	result, err := method(ctx, call.Args)
	if bad, ok := errors.AsType[*service.ArgumentError](err); ok {
		return pi.Result{}, pi.Errorf(pi.CodeServiceInvalidValue, "%s.%s: %v", call.ServiceID, call.Member, bad)
	}
	return result, err
}

func (p *Provider) list() (pi.Result, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.listed = true
	catalogue, err := chord.CatalogueCodec.EncodeValue(p.catalogue)
	return wire.Some(catalogue), err
}

func (p *Provider) host(id string) (*host, error) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	if h := p.hosts[id]; h != nil {
		return h, nil
	}
	return nil, pi.Errorf(pi.CodeServiceNotAllowed, "there is no service %.100q", id)
}

// subscribe leaves it to the server to hold updates until the response is queued, and
// to end the subscription if the call fails.
func (p *Provider) subscribe(req *pi.Request, args chord.SubscribeArgs) (pi.Result, error) {
	subscription, err := req.Subscribe(args.SubscriptionID)
	if err != nil {
		return pi.Result{}, err
	}
	h, err := p.host(args.ServiceID)
	if err != nil {
		return pi.Result{}, err
	}
	snapshot, err := h.subscribe(args.Mode, &subscriber{out: subscription, conn: req.Conn})
	if err != nil {
		return pi.Result{}, err
	}
	value, err := chord.SnapshotCodec.EncodeValue(snapshot, control.Unbounded...)
	return wire.Some(value), err
}
