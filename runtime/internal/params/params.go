// Package params writes JSON values as the parameters and forms of HTTP, in the styles of OpenAPI, and reads them back.
//
// Each value is escaped before values are joined, and a reader splits before it unescapes. Text has no
// types, so a reader is given a guide to what each value should be. It leaves all checks to the engine.
package params

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// A Parameter says how one is written.
type Parameter struct {
	Name string
	// Key is that in the struct of parameters, where that is not Name.
	Key string
	In  Place
	// Style is empty for simple in a path or a header, and for form elsewhere.
	Style                            string
	Explode, AllowReserved, Required bool
	// MediaType is that of a part of a form. If it is JSON, the value is written as that and not in a style.
	MediaType string
}

// A Place is where a parameter is.
type Place uint8

// The places. A field of a form is in the Query.
const (
	Query Place = iota
	Path
	Header
	Cookie
	// QueryString is for an object that is the whole query.
	QueryString
)

// String returns OpenAPI's word for p.
func (p Place) String() string {
	return [...]string{"query", "path", "header", "cookie", "querystring"}[p]
}

// StructKey returns p's key in the struct of parameters.
func (p *Parameter) StructKey() string { return cmp.Or(p.Key, p.Name) }

// Describe names p for a message.
func (p *Parameter) Describe() string { return fmt.Sprintf("%s parameter %q", p.In, p.Name) }

// IsJSON reports whether p's value travels as JSON.
func (p *Parameter) IsJSON() bool { return strings.Contains(p.MediaType, "json") }

// delimiter returns what stands between the values of a parameter that is not exploded, as it is written.
func (p *Parameter) delimiter() string {
	if p.Style == "" {
		return ","
	}
	written := map[string]string{"spaceDelimited": "%20", "pipeDelimited": "%7C", "tabDelimited": "%09"}[p.Style]
	if p.In == Header {
		written, _ = url.PathUnescape(written)
	}
	return cmp.Or(written, ",")
}

// MaxDepth is the most pairs of brackets in the name of a field, and MaxFields the most fields in a query or a form.
const (
	MaxDepth  = 32
	MaxFields = 100_000
)

var (
	errEscape   = errors.New("has a malformed percent-escape")
	errUTF8     = errors.New("is not valid UTF-8")
	errRepeated = errors.New("is given more than once")
)
