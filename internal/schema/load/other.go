package load

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/front/methods"
	"github.com/protogen/protogen/internal/schema/model"
)

// refuseOtherFiles returns a problem for each node that was given as a schema and is something
// else. Any object is a schema that accepts everything, so taking it at its word would check nothing.
func (l *loader) refuseOtherFiles(nodes []*doc.Node) diag.Problems {
	var problems diag.Problems
	for _, node := range nodes {
		if !l.isOther(node) {
			continue
		}
		what := "this file"
		if pointer := l.places[node].pointer; pointer != "" {
			what = "#" + pointer
		}
		problems.Addf(node.Pos, "%s is not a JSON Schema: %s", what, l.describe(node))
	}
	return problems
}

// otherFileHint says what the main file is, where it is recognised as no schema.
func (l *loader) otherFileHint() string {
	if l.main.format != nil || seemsToBe(l.main.root) == "" || len(l.main.defs) > 0 {
		return ""
	}
	return "; " + l.describe(l.main.root)
}

// passesOn holds the constraints that refuse nothing but by way of other schemas.
const passesOn = model.Combinators | model.KeyProperties | model.KeyItems | model.KeyPrefixItems | model.KeyDependents

func (l *loader) isOther(node *doc.Node) bool {
	has := func(key string) bool { return node.Get(key) != nil && node.Get(key).Kind == doc.Object }
	_, isDraft := draftOf(node.Get("$schema").Content())
	switch kind := node.Get("type").Content(); {
	case !isSchema(node):
		return true
	case foreignKeys(node) == nil || l.RPC != "" || slices.ContainsFunc([]string{"$defs", "definitions", "x-services", methods.Key}, has):
		return false
	case !looksLikeSchema(node) && (seemsToBe(node) != "" || (kind != "" && diag.Suggest(kind, typeNames) == "")):
		return true
	case slices.ContainsFunc(l.Reach(l.schema(node)), func(s *model.Schema) bool { return s.Has(model.Constraints&^passesOn) != 0 }):
		return false
	case slices.ContainsFunc([]string{"$ref", "$dynamicRef", "$recursiveRef"}, func(key string) bool { return node.Get(key) != nil }):
		return false
	}
	// What calls itself a schema, or is a part of one, may well ask nothing.
	return (node == l.main.root && !isDraft) || schemasIn(node, "") != nil
}

// foreignKeys returns the keys of a node that are no keyword, extension or misspelling.
func foreignKeys(node *doc.Node) []doc.Member {
	var foreign []doc.Member
	for _, m := range node.Members {
		if _, known := keywords[m.Key]; !known && !strings.HasPrefix(m.Key, "x-") && (m.Value.Kind == doc.Object && looksLikeSchema(m.Value) || suggestKeyword(m.Key) == "") {
			foreign = append(foreign, m)
		}
	}
	return foreign
}

// describe says what a node that is no schema seems to be, and where it holds schemas.
func (l *loader) describe(node *doc.Node) string {
	inside, foreign := schemasIn(node, "#"+l.places[node].pointer), foreignKeys(node)
	var text string
	switch kind := seemsToBe(node); {
	case kind != "":
		text = "it seems to be " + kind
	case foreign == nil:
		text = "it is " + node.Kind.String()
	case inside == nil:
		text = fmt.Sprintf("it seems to be data, with keys such as %q and no keyword that constrains a value", foreign[0].Key)
	default:
		text = fmt.Sprintf("it has keys such as %q, and no keyword that constrains a value", foreign[0].Key)
	}
	const shown = 3
	switch {
	case len(inside) == 1:
		text += fmt.Sprintf("; select the schema in it with -select '%s', or as FILE%[1]s", inside[0])
	case len(inside) > shown:
		text += fmt.Sprintf("; select one of the schemas in it with -select, or as FILE#/pointer: %s and %d more", strings.Join(inside[:shown], ", "), len(inside)-shown)
	case inside != nil:
		text += "; select one of the schemas in it with -select, or as FILE#/pointer: " + strings.Join(inside, ", ")
	}
	return text
}

// signatures holds the files that are often taken for schemas, by keys that they all have.
var signatures = []struct {
	keys []string
	kind string
}{
	{[]string{"metaData", "structures"}, "a meta-model of the Language Server Protocol, which has a format of its own"},
	{[]string{"lockfileVersion"}, "an npm lock file"},
	{[]string{"name", "version"}, "a package manifest, such as npm's package.json"},
	{[]string{"name", "dependencies"}, "a package manifest, such as npm's package.json"},
	{[]string{"devDependencies"}, "a package manifest, such as npm's package.json"},
	{[]string{"compilerOptions"}, "a TypeScript configuration"},
	{[]string{"type", "name", "fields"}, "an Avro schema"},
	{[]string{"on", "jobs"}, "a GitHub workflow"},
	{[]string{"info", "item"}, "a Postman collection"},
	{[]string{"smithy"}, "a Smithy model"},
}

// seemsToBe names the kind of file that a node is, or returns nothing.
func seemsToBe(node *doc.Node) string {
	if kind := node.Get("kind").Content(); kind != "" && node.Get("apiVersion") != nil {
		return fmt.Sprintf("a Kubernetes object of the kind %.60q", kind)
	}
	for _, each := range signatures {
		if !slices.ContainsFunc(each.keys, func(key string) bool { return node.Get(key) == nil }) {
			return each.kind
		}
	}
	if uri := node.Get("$schema").Content(); uri != "" && !strings.Contains(uri, "json-schema.org") && !looksLikeSchema(node) && node.Get("$id") == nil {
		return fmt.Sprintf("a document that follows the schema %.200q", uri)
	}
	return ""
}

// looksLikeSchema reports whether an object has what few things but schemas have.
func looksLikeSchema(node *doc.Node) bool {
	is := func(key string, kind doc.Kind) bool { return node.Get(key) != nil && node.Get(key).Kind == kind }
	_, isDraft := draftOf(node.Get("$schema").Content())
	kinds := cmp.Or(node.Get("type"), &doc.Node{})
	return isDraft || slices.Contains(typeNames, kinds.Content()) || (kinds.Items != nil && slices.Contains(typeNames, kinds.Items[0].Content())) ||
		is("$ref", doc.String) || is("properties", doc.Object) || is("$defs", doc.Object) || is("enum", doc.Array) || is("required", doc.Array) ||
		is("allOf", doc.Array) || is("anyOf", doc.Array) || is("oneOf", doc.Array)
}

// schemasIn returns the pointers of the outermost schemas below a node.
func schemasIn(node *doc.Node, pointer string) []string {
	var pointers []string
	visit := func(token string, child *doc.Node) {
		if looksLikeSchema(child) {
			pointers = append(pointers, pointer+"/"+model.Token(token))
		} else if child.Members != nil || child.Items != nil {
			pointers = append(pointers, schemasIn(child, pointer+"/"+model.Token(token))...)
		}
	}
	for _, m := range node.Members {
		if _, known := keywords[m.Key]; !known || pointer != "" {
			visit(m.Key, m.Value)
		}
	}
	for i, item := range node.Items {
		visit(strconv.Itoa(i), item)
	}
	return pointers
}
