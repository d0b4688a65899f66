// Package http holds the tests of generated HTTP clients and servers against real peers.
//
// It is a module of its own, so that those stay out of users' module graphs. The documents are their
// owners', so go generate fetches them, and writes the ignored folder apis.
package http

//go:generate sh generate.sh
