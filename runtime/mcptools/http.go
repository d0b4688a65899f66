package mcptools

import (
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// firstStateless is the first revision of MCP that has no sessions. Revisions are dates, and so compare as text.
const firstStateless = "2026-07-28"

// HTTPHandler serves server over Streamable HTTP to the clients of every revision, and lets each cancel its calls.
//
// One handler of the SDK's does not: with sessions it refuses the revisions from 2026-07-28 on, and without
// them it cannot hear the cancels of the earlier ones. So this has one of each, and chooses by the request's revision.
// A session that has been idle for a day is closed, and a request from a page of another origin is refused.
func HTTPHandler(server *mcp.Server) http.Handler {
	get := func(*http.Request) *mcp.Server { return server }
	withSessions := mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{SessionTimeout: 24 * time.Hour})
	stateless := mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= firstStateless {
			stateless.ServeHTTP(w, r)
		} else {
			withSessions.ServeHTTP(w, r)
		}
	}))
}
