package rpcws

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/protogen/protogen/internal/flow"
	"github.com/protogen/protogen/runtime/wire"
)

const (
	defaultPingInterval = 15 * time.Second
	// goodbyeTime is how long Close waits for the peer to confirm it.
	goodbyeTime = time.Second
	// keptBuffer is the most memory that is kept between messages.
	keptBuffer = 64 << 10
)

type transport struct {
	socket *websocket.Conn
	under  net.Conn // nil for a dialled one
	buffer bytes.Buffer
	// ctx ends with the transport, and its cause may be ErrDeadPeer.
	ctx   context.Context // the socket takes one for each read and write
	end   context.CancelCauseFunc
	close sync.Once

	// heard is set by any sign of life. A pong can be heard only while reading is set, and a ping be sent only while writing is not.
	heard, reading, writing atomic.Bool
}

func newTransport(socket *websocket.Conn, under net.Conn, interval time.Duration) *transport {
	t := &transport{socket: socket, under: under}
	t.ctx, t.end = context.WithCancelCause(context.Background())
	if socket.SetReadLimit(-1); interval >= 0 { // ReadMessage has the connection's limit
		go t.watch(cmp.Or(interval, defaultPingInterval))
	}
	return t
}

// watch pings the peer, and ends the transport after two intervals of silence.
func (t *transport) watch(interval time.Duration) {
	ticks := time.NewTicker(interval)
	defer ticks.Stop()
	for silent := 0; silent < 2; {
		select {
		case <-t.ctx.Done():
			return
		case <-ticks.C:
		}
		if silent++; t.heard.Swap(false) || !t.reading.Load() || t.writing.Load() { // the connection times a write out by itself
			silent = 0
		}
		if !t.writing.Load() {
			go t.ping(2 * interval)
		}
	}
	t.end(ErrDeadPeer)
}

func (t *transport) ping(patience time.Duration) {
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	if t.socket.Ping(ctx) == nil {
		t.heard.Store(true)
	}
}

// A listeningReader takes each part of a long message for a sign of life, since a pong would wait behind it.
type listeningReader struct {
	io.Reader
	heard *atomic.Bool
}

func (r listeningReader) Read(p []byte) (int, error) {
	defer r.heard.Store(true)
	return r.Reader.Read(p)
}

func (t *transport) ReadMessage(limit int) ([]byte, error) {
	t.reading.Store(true)
	defer t.reading.Store(false)
	if t.buffer.Reset(); t.buffer.Cap() > keptBuffer {
		t.buffer = bytes.Buffer{}
	}
	_, message, err := t.socket.Reader(t.ctx)
	if err == nil {
		_, err = t.buffer.ReadFrom(io.LimitReader(listeningReader{message, &t.heard}, int64(limit)+1))
	}
	switch status := websocket.CloseStatus(err); {
	case err == nil && t.buffer.Len() > limit:
		return nil, &wire.Error{Message: fmt.Sprintf("message is larger than the limit of %d bytes", limit), Err: wire.ErrLimit}
	case err == nil:
		return t.buffer.Bytes(), nil
	case status == websocket.StatusNormalClosure || status == websocket.StatusGoingAway || status == websocket.StatusNoStatusRcvd:
		t.end(io.EOF)
	default:
		t.end(fmt.Errorf("the WebSocket is broken: %v", err)) //nolint:errorlint // it may wrap io.EOF, which would be a clean end
	}
	return nil, context.Cause(t.ctx)
}

func (t *transport) WriteMessage(message []byte) error {
	t.writing.Store(true)
	defer t.writing.Store(false)
	err := t.socket.Write(t.ctx, websocket.MessageText, message)
	if err != nil && t.ctx.Err() != nil {
		return net.ErrClosed
	}
	return err
}

// OutputClosed reports whether the WebSocket has ended, which it does in both directions at once.
func (t *transport) OutputClosed() bool { return t.ctx.Err() != nil }

// PeerGone is asked while the connection does not read.
func (t *transport) PeerGone() bool { return t.under != nil && flow.HungUp(t.under) }

func (t *transport) Close() error {
	t.close.Do(func() {
		said := make(chan struct{})
		go func() {
			defer close(said)
			_ = t.socket.Close(websocket.StatusNormalClosure, "") // it fails where the peer has gone first
		}()
		select {
		case <-said:
		case <-time.After(goodbyeTime):
		}
		t.end(io.EOF)
	})
	return nil
}
