//go:build !js

package wsguard

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/coder/websocket"

	"github.com/protogen/protogen/internal/origin"
)

// options refuses a redirect to another origin outright. Dropping headers would not be enough: a token may also be
// a subprotocol, a client certificate, or something that the client's own transport adds, and the messages would follow.
func (d Dialer) options() (*websocket.DialOptions, error) { //nolint:unparam // it can fail in a browser
	client := *cmp.Or(d.HTTPClient, http.DefaultClient)
	own := client.CheckRedirect
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		switch {
		case !origin.Same(next.URL, via[0].URL):
			return fmt.Errorf("%s redirects to another origin, which is not followed; dial that address if you trust it", origin.Of(via[0].URL))
		case len(via) > origin.MaxRedirects:
			return origin.ErrTooManyRedirects
		case own != nil:
			return own(next, via)
		}
		return nil
	}
	return &websocket.DialOptions{HTTPHeader: d.Header, HTTPClient: &client, Subprotocols: d.Subprotocols}, nil
}
