// Package rpc runs JSON-RPC 2.0, and protocols like it, over a two-way connection.
//
// For each side of a method table, protogen generates a handler interface, a function that
// serves it and a caller. This package is what they run on:
//
//	conn := rpc.NewConn(rpc.Lines(os.Stdin, os.Stdout), build.ServeWorker(worker{}))
//	err := conn.Wait()
//
// A [Transport] carries whole messages, and an [Envelope] is what stands around their parameters
// and results. Either side may call the other at any time, also from a handler: see [ConnFrom].
//
// # Order
//
// Each call runs in a goroutine of its own. Notifications are handled one at a time, in the order
// they were sent, and a response is returned only after those that came before it. A handler of
// notifications must therefore not wait for a goroutine that is itself waiting for a response.
// It may call the peer, with the context that it was given.
//
// A call also starts after the notifications that came before it, unless the one being handled
// calls the peer or keeps it waiting for half a second.
package rpc
