// Package flow is the back-pressure of a connection, whatever its protocol.
//
// A [Queue] holds the frames that wait for a peer. Senders wait for room in it, and it gives
// up only on a peer that has stopped reading. A [Budget] bounds many queues together. [Calls]
// bounds the requests that a connection has taken, and starts none while its queue is full.
package flow
