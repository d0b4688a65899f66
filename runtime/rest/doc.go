// Package rest is what generated HTTP clients and servers run on. It uses plain net/http.
//
// With -http client,server, protogen gives an OpenAPI or Swagger document a Client with a method
// for each operation, and a Handler interface with the same methods:
//
//	client, err := api.NewClient("", rest.WithBearer(token)) // "" is the document's first server
//	book, err := client.GetBook(ctx, api.GetBookParams{ID: 7})
//	if failure, ok := errors.AsType[*rest.Error](err); ok && failure.Status == http.StatusNotFound {
//		// ...
//	}
//
//	handler, err := api.NewServer(library{}, rest.WithAuthenticator(check))
//	err = http.ListenAndServe("localhost:8080", handler)
//
// A client checks each request before it sends it, and reads responses leniently, since it does not own
// the server. A server reads requests strictly, and checks its own responses. An [Option] changes either.
//
// The types [Client] and [Server] are for generated code.
package rest
