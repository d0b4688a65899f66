//go:build !js

package piws

import "github.com/coder/websocket"

func (d Dialer) options() (*websocket.DialOptions, error) { //nolint:unparam // it can fail in a browser
	return &websocket.DialOptions{HTTPHeader: d.Header, HTTPClient: d.HTTPClient, Subprotocols: d.Subprotocols}, nil
}
