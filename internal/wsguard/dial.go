package wsguard

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/coder/websocket"

	"github.com/protogen/protogen/internal/origin"
)

// A Dialer opens WebSockets. It follows a redirect only within the origin that was dialled.
type Dialer struct {
	Header       http.Header
	HTTPClient   *http.Client
	Subprotocols []string
}

// Dial opens a WebSocket. Its error holds no part of address that may be a credential.
func (d Dialer) Dial(ctx context.Context, address string) (*websocket.Conn, error) {
	options, err := d.options()
	if err != nil {
		return nil, err
	}
	socket, _, err := websocket.Dial(ctx, address, options) //nolint:bodyclose // the body is the connection
	if failed, ok := errors.AsType[*url.Error](err); ok {
		failed.URL = origin.Redact(failed.URL)
		return nil, failed
	}
	return socket, err
}
