package api

import (
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/model"
)

func (o *openAPIReader) securitySchemes() map[string]*model.Scheme {
	schemes := map[string]*model.Scheme{}
	for name, written := range o.section("securitySchemes").members() {
		at, _ := o.follow(written) // one that is not found is of no known type, and so is never met
		scheme := &model.Scheme{Name: name, Type: at.text("type")}
		switch scheme.Type {
		case "http":
			if scheme.Type = strings.ToLower(at.text("scheme")); scheme.Type != "bearer" && scheme.Type != "basic" {
				scheme.Key = at.text("scheme")
			}
		case "oauth2", "openIdConnect":
			scheme.Type = "bearer"
		case "apiKey":
			scheme.In, scheme.Key = at.text("in"), at.text("name")
		}
		schemes[name] = scheme
	}
	return schemes
}

// security returns what an operation asks of a request: its own requirements, or else the document's.
func (o *openAPIReader) security(operation Site) (alternatives []model.Requirement) {
	written := operation.get("security")
	if written.Node == nil {
		written = o.root.get("security")
	}
	for _, item := range o.list(written) {
		requirement := model.Requirement{}
		for name, scopes := range item.members() {
			if o.schemes[name] == nil {
				o.Warnings.Addf(scopes.Node.Pos, "no security scheme is named %q, so it is taken for a bearer token", name)
				o.schemes[name] = &model.Scheme{Name: name, Type: "bearer"}
			}
			requirement = append(requirement, model.SchemeUse{Scheme: o.schemes[name], Scopes: scopes.texts()})
		}
		alternatives = append(alternatives, requirement)
	}
	return alternatives
}

// servers returns the URLs that the document, a path item or an operation names, with the defaults of their variables filled in.
func (o *openAPIReader) servers(holder Site) (urls []string) {
	if o.isSwagger() {
		host, schemes := holder.text("host"), holder.get("schemes").texts()
		if host == "" {
			return []string{cmp.Or(holder.text("basePath"), "/")}
		}
		if schemes == nil || slices.Contains(schemes, "https") {
			schemes = []string{"https"}
		}
		return []string{schemes[0] + "://" + host + holder.text("basePath")}
	}
	for _, server := range o.list(holder.get("servers")) {
		urls = append(urls, pathVariable.ReplaceAllStringFunc(server.text("url"), func(variable string) string {
			if value := server.get("variables").get(variable[1 : len(variable)-1]).get("default"); value.Node != nil {
				return value.Node.Text
			}
			return variable
		}))
	}
	return urls
}
