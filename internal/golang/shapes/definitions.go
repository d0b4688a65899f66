package shapes

import (
	"cmp"
	"strings"

	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/schema/model"
)

// ChosenFor returns the name that the user has given a definition, or "".
func (p *Graph) ChosenFor(s *model.Schema) string {
	if s == p.Doc.Root && p.Name != "" {
		return p.Name
	}
	return cmp.Or(s.GoTypeName, s.GoName)
}

// DefinitionText returns the text that a definition's name is made from.
func (p *Graph) DefinitionText(s *model.Schema) string {
	switch {
	case s.Name != "":
		return naming.Plain(s.Name)
	case UsableTitle(s.Title) != "":
		return s.Title
	case s == p.Doc.Root:
		return model.Stem(p.Doc.File)
	}
	return s.Pointer[strings.LastIndexByte(s.Pointer, '/')+1:]
}

// DefinitionName returns the name that a definition has unless it clashes.
func (p *Graph) DefinitionName(s *model.Schema) string {
	return cmp.Or(p.ChosenFor(s), naming.Exported(naming.Part(p.DefinitionText(s))))
}

// UsableTitle turns a short title into a part of a name. Longer ones are sentences.
func UsableTitle(title string) string {
	if n := len(naming.Words(title)); n == 0 || n > 5 {
		return ""
	}
	return naming.Part(title)
}
