// Package unspelled uses the names that the release's generated code depends on without writing them.
package unspelled

import (
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/impl/formats"
	"github.com/protogen/protogen/runtime/impl/stubs"
	"github.com/protogen/protogen/runtime/service"
)

var (
	_ impl.Profile   = impl.ProfilePi
	_ impl.Kind      = impl.Fraction
	_ *impl.Format   = formats.Named("date")
	_ *impl.Pattern  = impl.LinearPattern("a", "a")
	_ *stubs.Args    = stubs.NewArgs(nil)
	_ *stubs.Request = stubs.NewRequest("id", service.Address{}, "method")

	_ func(impl.Kind) string           = impl.Kind.String
	_ func(*impl.Pattern, string) bool = (*impl.Pattern).MatchString

	_ = impl.Fault{Cause: 0, Offset: int(0), Path: "", Message: ""}
	_ = impl.Format{Name: "", Valid: func(string) bool { return true }}
)
