// Package generated holds, in its folders, the generated packages that exist only for tests. Each has its schema beside it.
package generated

//go:generate go run github.com/protogen/protogen/cmd/protogen
