package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/runtime/impl"
)

// An Exchange is an HTTP operation as a client and a server carry it out, with one body chosen for each response.
type Exchange struct {
	Label
	*Endpoint
	// Bodies holds the media types of the request that share the preferred one's schema.
	Bodies []*Body
	// Successes and Failures have single statuses first, then ranges, and then the default.
	Successes, Failures []Answer
	// Stream is the success that is a series of items, if there is one.
	Stream *Answer
	// ResultSchema is that of every success with a body. It is nil where there is none, or FileResult is set.
	ResultSchema *Schema
	// FileResult is set where the result is not decoded, and OptionalResult where only some successes have one.
	FileResult, OptionalResult bool
}

// An Answer is a status, such as "200", "4XX" or "default", and its body, which may be nil.
type Answer struct {
	Status string
	Body   *Body
}

// Code returns the status as a number, such as 404, or 4 for a range, or 0 for the default.
func (a Answer) Code() int {
	code, _ := strconv.Atoi(strings.TrimRight(a.Status, "Xx"))
	return code
}

// ExchangeOf chooses the bodies of an operation that has been loaded whole.
func ExchangeOf(op *Operation) *Exchange {
	x := &Exchange{Label: op.Label, Endpoint: op.HTTP}
	for _, b := range op.HTTP.Bodies {
		if b.Schema == op.HTTP.Bodies[0].Schema {
			x.Bodies = append(x.Bodies, new(*b))
		}
	}
	for _, r := range op.HTTP.Responses {
		plain, stream := Answer{r.Name, r.Body(false)}, r.Body(true)
		if x.Method == "HEAD" {
			plain.Body, stream = nil, nil
		}
		if r.Success && stream != nil && x.Stream == nil {
			x.Stream = &Answer{r.Name, stream}
		}
		switch {
		case plain.Code() == 0 && r.Name != "default":
		case !r.Success:
			x.Failures = append(x.Failures, plain)
		case plain.Body != nil || stream == nil:
			x.Successes = append(x.Successes, plain)
		}
	}
	for _, answers := range [][]Answer{x.Successes, x.Failures} {
		breadth := func(a Answer) int { return -len(strconv.Itoa(10 * a.Code())) }
		slices.SortStableFunc(answers, func(a, b Answer) int { return cmp.Or(breadth(a)-breadth(b), a.Code()-b.Code()) })
	}
	x.chooseResult()
	return x
}

func (x *Exchange) chooseResult() {
	for i, a := range x.Successes {
		if strings.HasPrefix(a.Status, "3") && x.Method != "HEAD" { // a client follows it, to something that the document does not describe
			x.Successes[i].Body = &Body{Encoding: File, MediaType: "*/*"}
		}
		if b := x.Successes[i].Body; b != nil {
			x.FileResult, x.ResultSchema = x.FileResult || b.Schema == nil, cmp.Or(x.Result, x.ResultSchema, b.Schema)
		}
	}
	if x.FileResult {
		x.ResultSchema = nil
	}
	for i, a := range x.Successes {
		switch {
		case a.Body == nil:
			x.OptionalResult = x.HasResult()
		case x.FileResult:
			x.Successes[i].Body = &Body{Encoding: File, MediaType: a.Body.MediaType}
		case x.Result == nil:
			x.Successes[i].Body = &Body{Encoding: a.Body.Encoding, MediaType: a.Body.MediaType, Schema: x.ResultSchema}
		}
	}
}

// HasResult reports whether some success has a body that is no stream.
func (x *Exchange) HasResult() bool { return x.FileResult || x.ResultSchema != nil }

// HasPlainAnswer reports whether the operation can be called without asking for a stream.
func (x *Exchange) HasPlainAnswer() bool { return x.Stream == nil || x.HasResult() }

// Answers returns the schemas of all that a client decodes.
func (x *Exchange) Answers() (schemas []*Schema) {
	all := slices.Concat(x.Successes, x.Failures)
	if x.Stream != nil {
		all = append(all, *x.Stream)
	}
	for _, a := range all {
		if a.Body != nil && a.Body.Schema != nil {
			schemas = append(schemas, a.Body.Schema)
		}
	}
	if x.ResultSchema != nil {
		schemas = append(schemas, x.ResultSchema)
	}
	return schemas
}

// Schemas returns those of the parameters, the request's body and Answers.
func (x *Exchange) Schemas() []*Schema {
	schemas := append(x.Answers(), x.Params)
	if x.Bodies != nil {
		schemas = append(schemas, x.Bodies[0].Schema)
	}
	return slices.Compact(slices.DeleteFunc(schemas, func(s *Schema) bool { return s == nil }))
}

// ClosedObject returns an object with only the given properties, of which those in required are so.
func ClosedObject(properties []Property, required ...string) *Schema {
	return &Schema{Kinds: impl.Object, Properties: properties, Required: required, AdditionalProperties: &Schema{}}
}

// Arguments returns one object for all that a caller gives: each parameter under its key, and the body under bodyKey. A file is a string there.
func (x *Exchange) Arguments() (object *Schema, bodyKey string) {
	if object = ClosedObject(nil); x.Params != nil {
		object = ClosedObject(slices.Clone(x.Params.Properties), slices.Clone(x.Params.Required)...)
	}
	if object.Pos = x.Pos; x.Bodies == nil {
		return object, ""
	}
	for bodyKey = "body"; object.Declared(bodyKey) != nil; {
		bodyKey = "request" + strings.ToUpper(bodyKey[:1]) + bodyKey[1:]
	}
	object.Properties = append(object.Properties, Property{bodyKey, cmp.Or(x.Bodies[0].Schema, &Schema{Kinds: impl.String})})
	if x.BodyRequired {
		object.Required = append(object.Required, bodyKey)
	}
	return object, bodyKey
}

// DescribeSecurity returns a text that is the same for the same alternatives.
func DescribeSecurity(alternatives []Requirement) string {
	var text strings.Builder
	for _, all := range alternatives {
		for _, use := range all {
			text.WriteString(strconv.Quote(use.Name) + strconv.Quote(strings.Join(use.Scopes, " ")))
		}
		text.WriteByte(';')
	}
	return text.String()
}

// IsFile reports whether a field of a multipart form is a file, by its own keywords.
func (s *Schema) IsFile() bool {
	return s.Format == "binary" || s.Annotation("contentMediaType") != nil && s.Annotation("contentEncoding") == nil && s.Annotation("contentSchema") == nil
}
