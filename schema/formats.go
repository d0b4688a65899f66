package schema

import (
	"maps"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl/formats"
)

// enforceFormat has protogen check the format that a tag has given to s. Other tools take it for an annotation, as they do by default.
func enforceFormat(s *node) {
	if formats.Named(s.Format) != nil {
		s.Extras = maps.Collect(maps.All(s.Extras))
		s.Extras[model.AssertFormatKey] = true
	}
}
