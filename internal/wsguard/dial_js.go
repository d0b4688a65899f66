package wsguard

import (
	"errors"

	"github.com/coder/websocket"
)

func (d Dialer) options() (*websocket.DialOptions, error) {
	if len(d.Header) > 0 || d.HTTPClient != nil {
		return nil, errors.New("a browser lets a page set neither Header nor HTTPClient; pass a token in the URL or as a subprotocol")
	}
	return &websocket.DialOptions{Subprotocols: d.Subprotocols}, nil
}
