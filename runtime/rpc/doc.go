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
// Handlers take turns in the order of the wire:
//
//   - A message starts when every earlier notification has ended its turn. That holds for a response too.
//   - A notification also waits until every earlier request has ended its turn. Requests run
//     beside each other, unless the method table is sequential.
//   - A turn ends when the handler returns or calls [Release]. A concurrent method's turn ends at once.
//   - Cancels never wait. Nor does the response to a call that a handler makes during its turn, with its context.
//
// [AfterReply] sends something after a handler's own response, and [Hold] lets a caller record
// a result before the messages that follow it are handled.
package rpc
