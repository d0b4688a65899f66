// Package pi is a client and a server for the Pi agent protocol, version 8.
//
//	client, err := pi.Dial(ctx, "unix", path, pi.ClientConfig{ServerID: id})
//	defer client.Close()
//	session, err := client.Attach(ctx, "notes")
//	result, err := session.Call(ctx, chord.Call{ServiceID: "demo.notes", Member: "read"})
//
// A [Client] is one connection. It calls the server's own services through
// [Client.Server], and those of the session it is attached to through [Client.Session].
// Package reconnect has a client that dials again when its connection ends.
//
// A [Server] does the handshake, runs calls concurrently, and routes
// session calls. The application supplies a [Handler] for server calls and opens each [Session].
//
// Both work on any net.Conn. [ListenUnix] and [Discover] follow Pi's rules for Unix sockets,
// package piws adds WebSocket, and [Server.Pipe] connects a client in memory.
package pi
