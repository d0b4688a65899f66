package rest

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/params"
	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/wire"
)

// This file turns a request into the arguments of a handler.

// readInput also reports whether the request asks for a stream: by a boolean where it has one, or else by its Accept header.
func (x *exchange) readInput() (in reststubs.Input, wantsStream bool, err error) {
	op, buffer := x.route.Operation, mem.TakeBuffer()
	defer buffer.Release()
	wantsStream = op.Stream != nil && strings.Contains(strings.ToLower(x.r.Header.Get("Accept")), essence(mediaTypeOf(&op.Stream.Body)))
	heed := func(key string) {
		if flag := rawjson.Get(buffer.Bytes, key); !rawjson.IsNothing(flag) {
			wantsStream = flag[0] == 't'
		}
	}
	if op.Params != nil {
		if in.Params, err = x.readParams(buffer); err == nil && op.StreamParam != "" {
			heed(op.StreamParam)
		}
	}
	if buffer.Bytes = buffer.Bytes[:0]; op.Bodies != nil && err == nil {
		if in.Body, err = x.readBody(buffer); err == nil && op.StreamKey != "" {
			heed(op.StreamKey)
		}
	}
	return in, wantsStream, err
}

func badParameter(p *reststubs.Parameter, pointer, why string) *Problem {
	place := p.Describe()
	if pointer != "" {
		place += " at " + pointer
	}
	problem := problemf(http.StatusBadRequest, "%s: %s", place, why)
	problem.Parameter, problem.In, problem.Pointer = p.Name, p.In.String(), pointer
	return problem
}

// readParams gathers the parameters in buffer as a JSON object, and decodes that.
//
// Many clients escape the commas between the values of a list too. By the specification that is one value with commas
// in it, so it is taken for a list only where the schema refuses it as one value.
func (x *exchange) readParams(buffer *mem.Buffer) (any, error) {
	var few [8]params.Pair
	query, err := params.SplitQuery(few[:0], x.r.URL.RawQuery)
	if err != nil {
		return nil, problemf(http.StatusBadRequest, "in the query %v", err)
	}
	for {
		target, err := x.decodeParams(buffer, query)
		if err == nil || !x.unescapeCommas(query, err) {
			return target, err
		}
		buffer.Bytes = buffer.Bytes[:0]
	}
}

// unescapeCommas changes the list in the query that err is about, if all its commas are escaped, and reports whether it has.
func (x *exchange) unescapeCommas(query []params.Pair, err error) bool {
	problem, ok := errors.AsType[*Problem](err)
	if !ok || !slices.ContainsFunc(x.route.Operation.Parameters, func(p reststubs.Parameter) bool {
		return p.In == reststubs.Query && p.Name == problem.Parameter && !p.Explode && p.Style == ""
	}) {
		return false
	}
	i := slices.IndexFunc(query, func(pair params.Pair) bool { return pair.Name == problem.Parameter })
	if i < 0 || strings.Contains(query[i].Value, ",") {
		return false
	}
	query[i].Value = escapedCommas.Replace(query[i].Value)
	return strings.Contains(query[i].Value, ",")
}

var escapedCommas = strings.NewReplacer("%2C", ",", "%2c", ",")

func (x *exchange) decodeParams(buffer *mem.Buffer, query []params.Pair) (any, error) {
	op, guides := x.route.Operation, x.route.guides()
	buffer.Bytes = append(buffer.Bytes, '{')
	text := buffer.Bytes
	defer func() { buffer.Bytes = text }()
	for i := range op.Parameters {
		p, start := &op.Parameters[i], len(text)
		longer, found, err := x.readParameter(append(rawjson.AppendQuote(text, p.StructKey()), ':'), p, guides[i], query)
		if err == nil && !found && p.Required {
			// A parameter has no way to be null but to be absent.
			if longer, found = append(longer, "null"...), !guides[i].IsAny() && guides[i].Kinds&syntax.Null != 0; !found {
				err = errors.New("is required")
			}
		}
		if err != nil {
			return nil, badParameter(p, "", err.Error())
		}
		if text = longer; found {
			text = append(text, ',')
		} else {
			text = text[:start]
		}
	}
	text = append(bytes.TrimSuffix(text, []byte(",")), '}')
	target := reflect.New(goTypeOf(op.Params)).Interface()
	err := decode(op.Params, reststubs.JSON, text, target, &x.requests)
	if fault, ok := errors.AsType[*wire.Error](err); ok {
		token, _, _ := strings.Cut(strings.TrimPrefix(fault.Path, "/"), "/")
		if i := slices.IndexFunc(op.Parameters, func(p reststubs.Parameter) bool { return p.StructKey() == tokenEscapes.Replace(token) }); i >= 0 {
			return nil, badParameter(&op.Parameters[i], fault.Path[1+len(token):], (&wire.Error{Message: fault.Message}).Error())
		}
		return nil, problemf(http.StatusBadRequest, "parameters: %v", fault)
	}
	return target, err
}

func (x *exchange) readParameter(dst []byte, p *reststubs.Parameter, g engine.Guide, pairs []params.Pair) (_ []byte, found bool, err error) {
	switch p.In {
	case reststubs.Path:
		if i := slices.Index(x.route.variables, p.Name); i >= 0 {
			dst, err = p.ReadSimple(dst, x.variables[i], g)
			return dst, true, err
		}
	case reststubs.Header:
		values := x.r.Header.Values(p.Name)
		if values != nil {
			dst, err = p.ReadSimple(dst, strings.Join(values, ","), g)
		}
		return dst, values != nil, err
	case reststubs.Cookie:
		pairs = nil
		for _, c := range x.r.Cookies() {
			pairs = append(pairs, params.Pair{Name: c.Name, Value: c.Value})
		}
	}
	return p.ReadPairs(dst, pairs, g, func(name string) bool { return x.isOthers(p, name) })
}

// isOthers reports whether a name is that of another parameter than p, or of an API key.
func (x *exchange) isOthers(p *reststubs.Parameter, name string) bool {
	op := x.route.Operation
	for i := range op.Parameters {
		if other := &op.Parameters[i]; other != p && other.In == p.In && (other.Name == name || (other.IsIn(name) && !p.IsIn(name))) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Concat(op.Security...), func(use reststubs.SchemeUse) bool { return use.Scheme.Key == name })
}

// declaredFor returns the body that a media type is, or nil. A request that names none is taken to have the first, if that is a file.
func declaredFor(op *reststubs.Operation, mediaType string) *reststubs.Body {
	for i := range op.Bodies {
		b := &op.Bodies[i]
		if b.Encoding == reststubs.File && (mediaType == "" || essence(b.MediaType) == "application/octet-stream") {
			return b
		}
		if inRange(mediaType, mediaTypeOf(b)) && (b.Encoding != reststubs.JSON || isJSON(mediaType)) {
			return b
		}
	}
	return nil
}

// readBody returns a pointer to the body. It leaves the body's JSON in buffer, where it has any.
func (x *exchange) readBody(buffer *mem.Buffer) (any, error) {
	op := x.route.Operation
	goType, mediaType := fileType, essence(x.r.Header.Get("Content-Type"))
	if t := op.Bodies[0].Table; t != nil {
		goType = goTypeOf(t)
	}
	declared, target := declaredFor(op, mediaType), reflect.New(goType).Interface()
	// No bytes are a value only where the media type says that they are text, a form or a file.
	if x.r.ContentLength == 0 && (mediaType == "" || declared == nil || declared.Encoding <= reststubs.CBOR || declared.Encoding == reststubs.Multipart) {
		switch {
		case op.BodyRequired && op.Bodies[0].Table == nil:
		case op.BodyRequired:
			return nil, problemf(http.StatusBadRequest, "the request needs a body")
		case op.OptionalBody:
			return nil, nil // generated code makes that an absent body
		default:
			return target, badBody(decode(op.Bodies[0].Table, reststubs.JSON, []byte("{}"), target, &x.requests))
		}
	}
	if declared == nil {
		return nil, problemf(http.StatusUnsupportedMediaType, "the body must be %s, and not %.100q", mediaTypeOf(&op.Bodies[0]), mediaType)
	}
	limit := int64(x.limits.MaxBodyBytes)
	if declared.Encoding == reststubs.File || declared.Encoding == reststubs.Multipart {
		limit = x.limits.MaxFileBytes
	}
	body, err := x.content(limit)
	if err != nil {
		return nil, err
	}
	encoding := declared.Encoding
	switch encoding {
	case reststubs.File:
		return new(fileOf(x.r.Header, body)), nil
	case reststubs.Multipart:
		return target, badBody(x.readMultipart(buffer, declared, body, target))
	}
	if err = readAll(buffer, body, x.r.ContentLength, x.limits.MaxBodyBytes); err == nil && encoding == reststubs.Form {
		var pairs []params.Pair
		if pairs, err = params.SplitQuery(nil, string(buffer.Bytes)); err == nil {
			encoding = reststubs.JSON
			buffer.Bytes, err = params.ReadForm(buffer.Bytes[:0], pairs, declared.Fields, declared.Table.Guide())
		}
	}
	if err == nil {
		err = decode(declared.Table, encoding, buffer.Bytes, target, &x.requests)
	}
	if errors.Is(err, errTooLong) {
		return nil, tooLarge(limit)
	}
	return target, badBody(err)
}

func tooLarge(limit int64) *Problem {
	return problemf(http.StatusRequestEntityTooLarge, "the body is longer than the limit of %d bytes", limit)
}

// content returns the request's body, decompressed. Reading more than limit of a file gives an [*http.MaxBytesError].
func (x *exchange) content(limit int64) (io.Reader, error) {
	body := x.r.Body
	if x.r.ContentLength > limit {
		return nil, tooLarge(limit)
	}
	switch coding := strings.ToLower(x.r.Header.Get("Content-Encoding")); coding {
	case "", "identity":
		if x.r.ContentLength >= 0 {
			return body, nil
		}
	case "gzip":
		unzipped, err := gzip.NewReader(http.MaxBytesReader(x.w, body, limit))
		if err != nil {
			return nil, problemf(http.StatusBadRequest, "the body is not in gzip")
		}
		body = unzipped
	default:
		return nil, problemf(http.StatusUnsupportedMediaType, "the content encoding must be gzip or none, and not %.100q", coding)
	}
	return http.MaxBytesReader(x.w, body, limit), nil
}

// badBody turns a fault in the body, which may be nil, into a problem.
func badBody(err error) error {
	if err == nil {
		return nil
	}
	if _, ours := errors.AsType[*fs.PathError](err); ours {
		return err
	}
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	if long, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge(long.Limit)
	}
	problem := problemf(http.StatusBadRequest, "body: %v", err)
	if fault, ok := errors.AsType[*wire.Error](err); ok {
		problem.Pointer = fault.Path
	} else if field, ok := errors.AsType[*params.FieldError](err); ok {
		problem.Pointer = syntax.Pointer(field.Name)
	}
	return problem
}
