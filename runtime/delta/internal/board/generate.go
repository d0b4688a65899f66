package board

//go:generate go run github.com/protogen/protogen/cmd/protogen
