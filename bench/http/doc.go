// Package http measures generated HTTP clients and servers beside those of ogen and oapi-codegen, and beside openai-go.
//
// It is a module of its own, since it builds only once go generate has written the ignored folder apis:
//
//	go generate && go test -bench . -benchtime 9x
package http

//go:generate go tool protogen generate -http client,server -schema pets.yaml -out apis/ours
//go:generate go tool protogen generate -http client -select createResponse -schema $PROTOGEN_SHARED/outside/vendors/openapi-openai.yaml -out apis/openai
//go:generate go tool ogen -loglevel error -config ogen.yaml -clean -package ogen -target apis/ogen pets.yaml
//go:generate go tool oapi-codegen -config oapi-codegen.yaml pets.yaml
