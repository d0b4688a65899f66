package api

import (
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
)

// payload returns the JSON Schema of an AsyncAPI message, and reports whether it has one.
func (r *reader) payload(message Site) (Site, bool) {
	at := message.get("payload")
	if at.Node == nil {
		return at, false
	}
	if format := r.trait(message, "schemaFormat"); !isJSONSchema(format.Node.Content()) {
		r.skip(format, format.Node.Text)
		return at, false
	}
	// A reference that fails here is the schema's own, which the loader resolves or reports.
	if target, err := r.follow(at); err == nil {
		inner, ok := r.unwrapped(target)
		if !ok {
			return at, false
		}
		if inner != target && r.components[target.Node] == nil {
			at = inner
		}
	}
	mediaType := r.trait(message, "contentType")
	if mediaType.Node == nil {
		mediaType = r.root.get("defaultContentType")
	}
	if text := mediaType.Node.Content(); text != "" && !isJSON(text) {
		r.skip(message.get("payload"), text)
		return at, false
	}
	return at, true
}

// unwrapped returns the schema in an object with a "schemaFormat", and any other site as it is.
// It reports whether that is a JSON Schema.
func (r *reader) unwrapped(at Site) (Site, bool) {
	format := at.text("schemaFormat")
	switch {
	case at.Node.Get("schema") == nil || (format == "" && len(at.Node.Members) > 1):
		return at, true
	case !isJSONSchema(format):
		r.skip(at.get("schemaFormat"), format)
		return at, false
	}
	return at.get("schema"), true
}

func isJSONSchema(schemaFormat string) bool {
	return schemaFormat == "" || slices.ContainsFunc([]string{"application/vnd.aai.asyncapi", "application/schema+", "application/vnd.oai.openapi"},
		func(prefix string) bool { return strings.HasPrefix(strings.ToLower(schemaFormat), prefix) })
}

// foreignSchemas returns what the payloads of another schemaFormat refer to in this file. Under
// components/schemas, nothing else tells such a schema from a JSON Schema.
func (r *reader) foreignSchemas() map[*doc.Node]bool {
	type visit struct {
		node    *doc.Node
		foreign bool
	}
	targets, seen := map[*doc.Node]bool{}, map[visit]bool{}
	var walk func(at Site, foreign bool)
	walk = func(at Site, foreign bool) {
		if at.Node == nil || len(at.Node.Members)+len(at.Node.Items) == 0 || seen[visit{at.Node, foreign}] {
			return
		}
		seen[visit{at.Node, foreign}] = true
		if ref := at.text("$ref"); foreign && strings.HasPrefix(ref, "#") {
			// A wrapped schema gives its own warning.
			if target, err := r.Resolve(ref, at); err == nil && target.text("schemaFormat") == "" {
				targets[target.Node] = true
				walk(target, true)
			}
		}
		for key, member := range at.members() {
			walk(member, foreign || ((key == "payload" || key == "schema") && !isJSONSchema(r.trait(at, "schemaFormat").Node.Content())))
		}
		for _, item := range at.items() {
			walk(item, foreign)
		}
	}
	walk(r.root, false)
	return targets
}
