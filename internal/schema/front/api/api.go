// Package api finds the schemas in Swagger, OpenAPI, AsyncAPI and OpenRPC documents, names them, and says
// which operations use them. It leaves the reading of each schema to the loader.
package api

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// A Format is a kind of document and its version.
type Format struct {
	Name, Version string
	// Draft7 is set where schemas follow an older draft than 2019-09, so that $ref hides the keywords beside it.
	Draft7 bool
	// read is nil for a version that is not supported.
	read func(*reader)
}

// String gives the name and the first two numbers of the version.
func (f *Format) String() string {
	numbers := strings.Split(f.Version, ".")
	return f.Name + " " + strings.Join(numbers[:min(2, len(numbers))], ".")
}

// Detect returns the format of a document, or nil for one that is no API document.
func Detect(root *doc.Node) *Format {
	has := func(key string) bool { return root.Get(key) != nil }
	if slices.ContainsFunc([]string{"type", "$ref", "properties", "allOf", "anyOf", "oneOf"}, has) ||
		!slices.ContainsFunc([]string{"info", "components", "paths", "channels", "methods"}, has) {
		return nil
	}
	for _, name := range []string{"OpenAPI", "Swagger", "AsyncAPI", "OpenRPC"} {
		version := root.Get(strings.ToLower(name))
		if version == nil || (version.Kind != doc.String && version.Kind != doc.Number) {
			continue
		}
		f := &Format{Name: name, Version: version.Text, Draft7: true}
		switch major, _, _ := strings.Cut(version.Text, "."); name + major {
		case "OpenAPI3":
			f.read, f.Draft7 = (*reader).openAPI, version.Text == "3" || f.String() == "OpenAPI 3.0"
		case "Swagger2":
			f.read = (*reader).openAPI
		case "AsyncAPI2":
			f.read = (*reader).asyncAPI2
		case "AsyncAPI3":
			f.read = (*reader).asyncAPI3
		case "OpenRPC1":
			f.read = (*reader).openRPC
		}
		return f
	}
	return nil
}

// A Loader reads references and schemas for a front end.
type Loader interface {
	// Resolve finds what a reference that is written at from names.
	Resolve(ref string, from Site) (Site, error)
	// Schema returns the schema at a site. Its keywords are read later, and override what the front end has set.
	// name is the definition's key, or empty.
	Schema(at Site, name string) *model.Schema
	// OnlyRefers reports whether a site is a $ref beside which no keyword constrains.
	OnlyRefers(at Site) bool
	// Forward makes references to from lead to a site that was given to Schema.
	Forward(from, to Site)
	// New returns a schema that no node spells out.
	New(at Site) *model.Schema
}

// Contents is what a document holds.
type Contents struct {
	model.API
	Title, Description string
	// Defs holds the components, and then the schemas that are named after their use.
	Defs []*model.Schema
	// Requests and Responses hold the messages for which readOnly and writeOnly have a meaning.
	Requests, Responses []*model.Schema
	// Bodies holds those of HTTP operations that are spelled out there. A request is Received.
	Bodies map[*model.Schema]model.Direction
	// Owned holds the schemas of Defs that are named after an operation.
	Owned map[*model.Operation][]*model.Schema
	// RPC holds the methods of an OpenRPC document.
	RPC *model.RPC

	Problems diag.Problems
	Warnings diag.Warnings
}

type reader struct {
	Loader
	Contents
	root   Site
	format *Format
	// whole is set where the parameters, headers and all bodies of HTTP operations are wanted.
	whole bool
	// components holds the schemas under components/schemas, and those in other files that they stand for.
	components map[*doc.Node]*model.Schema
	names      names
	// messages holds the payload of each AsyncAPI message that was met, or nil.
	messages map[*doc.Node]*model.Schema
}

// Read finds the contents of the document at root. Unless whole is set, an HTTP operation has only its bodies in JSON.
func (f *Format) Read(root Site, loader Loader, whole bool) *Contents {
	r := &reader{Loader: loader, root: root, format: f, whole: whole, components: map[*doc.Node]*model.Schema{}, messages: map[*doc.Node]*model.Schema{}}
	if f.read == nil {
		r.Problems.Addf(root.Node.Get(strings.ToLower(f.Name)).Pos, "%s is not supported; Swagger 2, OpenAPI 3, AsyncAPI 2 and 3, and OpenRPC 1 are", f)
		return &r.Contents
	}
	info := root.get("info")
	r.Format, r.Title, r.Description = f.String(), info.text("title"), info.text("description")
	var foreign map[*doc.Node]bool
	if f.Name == "AsyncAPI" {
		foreign = r.foreignSchemas()
	}
	for name, at := range r.section("schemas").members() {
		if !foreign[at.Node] {
			r.component(name, at)
		}
	}
	f.read(r)
	r.Defs = append(r.Defs, r.names.settle(r.Defs)...)
	return &r.Contents
}

func (r *reader) isSwagger() bool { return r.format.Name == "Swagger" }

// swaggerSections holds the tables that Swagger has at its top, by their keys under "components".
var swaggerSections = map[string]string{"schemas": "definitions", "responses": "responses", "securitySchemes": "securityDefinitions"}

// section returns a table under "components".
func (r *reader) section(key string) Site {
	if r.isSwagger() {
		return r.object(r.root.get(swaggerSections[key]))
	}
	return r.object(r.object(r.root.get("components")).get(key))
}

// component defines a schema. One that only refers to another file stands for what is there,
// so that a document in several files has the types that it would have in one.
func (r *reader) component(name string, written Site) {
	at := written
	if written.isRef() && len(written.Node.Members) == 1 {
		if target, err := r.Resolve(written.text("$ref"), written); err == nil && target.File != r.root.File && r.components[target.Node] == nil {
			at = target
		}
	}
	inner, ok := r.unwrapped(at)
	if !ok {
		return
	}
	if inner.Node.Kind != doc.Object && inner.Node.Kind != doc.Bool {
		r.Warnings.Addf(inner.Node.Pos, "%q is %s and no schema, so it is skipped", name, inner.Node.Kind)
		return
	}
	s := r.Schema(inner, name)
	for _, each := range []Site{written, at} {
		if r.components[each.Node] = s; each.Node != inner.Node {
			r.Forward(each, inner)
		}
	}
	r.Defs = append(r.Defs, s)
}

// maxHops is the longest chain of references to something other than a schema.
const maxHops = 64

// follow returns the end of the chain of references that starts at a site. With an error, it returns the one that failed.
func (r *reader) follow(at Site) (Site, error) {
	for range maxHops {
		if !at.isRef() {
			return at, nil
		}
		target, err := r.Resolve(at.text("$ref"), at)
		if err != nil {
			return at, err
		}
		at = target
	}
	return at, fmt.Errorf("it leads back to itself, or through more than the limit of %d references", maxHops)
}

// object returns the object that a site is or refers to. Where there is none, its node is nil.
func (r *reader) object(written Site) Site {
	at, err := r.follow(written)
	switch {
	case err != nil:
		r.Problems = append(r.Problems, Unresolved("$ref", at.Node.Get("$ref"), err))
	case at.Node == nil || at.Node.Kind == doc.Object:
		return at
	case at.Node.Kind != doc.Null:
		r.Warnings.Addf(at.Node.Pos, "%q needs an object here, not %s, and is ignored", at.key(), at.Node.Kind)
	}
	return Site{}
}

// list returns the items of the array at a site, which may be absent.
func (r *reader) list(at Site) []Site {
	if at.Node != nil && at.Node.Kind != doc.Array && at.Node.Kind != doc.Null {
		r.Warnings.Addf(at.Node.Pos, "%q needs an array here, not %s, and is ignored", at.key(), at.Node.Kind)
	}
	return at.items()
}

// ref returns a new bare reference.
func (r *reader) ref(at Site, target *model.Schema) *model.Schema {
	s := r.New(at)
	s.Ref = target
	return s
}

func (r *reader) skip(at Site, format string) {
	r.Incomplete = true
	r.Warnings.Addf(at.Node.Pos, "a payload of %q is skipped: only JSON is generated", format)
}

// isJSON reports whether a media type's content can be described by a JSON Schema and read by a codec.
func isJSON(mediaType string) bool {
	essence, _, _ := strings.Cut(strings.ToLower(mediaType), ";")
	_, subtype, _ := strings.Cut(strings.TrimSpace(essence), "/")
	syntax := subtype[strings.LastIndexByte(subtype, '+')+1:]
	return syntax == "json" || syntax == "x-json" || syntax == "cbor"
}

// Unresolved words the failure of a keyword's reference.
func Unresolved(keyword string, ref *doc.Node, err error) diag.Problem {
	if problem, ok := errors.AsType[diag.Problem](err); ok {
		return problem // in the file that it names
	}
	return diag.Problemf(ref.Pos, "cannot resolve %s %q: %v", keyword, ref.Text, err)
}
