package rest

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/wire"
)

// errorOf returns a response as an error. cause is nil unless the response is a success.
func (c *Client) errorOf(op *reststubs.Operation, response *http.Response, body []byte, cause error) *Error {
	return &Error{
		Status: response.StatusCode, Header: response.Header, Body: bytes.Clone(body[:min(len(body), c.limits.MaxErrorBytes)]),
		operation: nameOf(op), cause: cause, secrets: c.secrets(),
	}
}

// unread is errorOf for a response whose body is still to be read.
func (c *Client) unread(op *reststubs.Operation, response *http.Response, cause error) *Error {
	defer response.Body.Close()
	buffer := mem.TakeBuffer()
	defer buffer.Release()
	_ = readAll(buffer, response.Body, response.ContentLength, c.limits.MaxErrorBytes) // the status is what matters
	return c.errorOf(op, response, buffer.Bytes, cause)
}

// failure reads a response that is no success.
func (c *Client) failure(op *reststubs.Operation, response *http.Response) error {
	e := c.unread(op, response, nil)
	if declared := responseFor(op.Failures, e.Status); declared != nil && declared.Body.Table != nil && len(e.Body) > 0 && mayBe(response.Header, &declared.Body) {
		value := reflect.New(goTypeOf(declared.Body.Table))
		if decode(declared.Body.Table, declared.Body.Encoding, e.Body, value.Interface(), &c.responses) == nil {
			e.Value = value.Elem().Interface()
		}
	}
	return e
}

// isOfType reports whether a response says that it is the declared body.
func isOfType(header http.Header, declared *reststubs.Body) bool {
	mediaType := essence(header.Get("Content-Type"))
	switch declared.Encoding {
	case reststubs.JSON:
		return isJSON(mediaType)
	case reststubs.Lines:
		return strings.Contains(mediaType, "json")
	}
	return inRange(mediaType, mediaTypeOf(declared))
}

// mayBe is isOfType, but also takes the media types that servers send when they have set none.
func mayBe(header http.Header, declared *reststubs.Body) bool {
	return isOfType(header, declared) || slices.Contains([]string{"", "text/plain", "application/octet-stream"}, essence(header.Get("Content-Type")))
}

// isTextForRange reports whether a response has plain text where the document declares a string in any media type, as Springdoc does.
func isTextForRange(header http.Header, declared *reststubs.Body) bool {
	return declared.Encoding == reststubs.JSON && strings.Contains(declared.MediaType, "*") && !isOfType(header, declared) &&
		inRange(essence(header.Get("Content-Type")), declared.MediaType) && declared.Table.Guide().Kinds&^syntax.Null == syntax.String
}

// isUnwantedPage reports whether a download is an HTML page that was not asked for, such as a proxy's form for logging in.
// Servers are careless about the media types of files, so no other one is refused.
func isUnwantedPage(response *http.Response, declared *reststubs.Body) bool {
	const page = "text/html"
	return essence(response.Header.Get("Content-Type")) == page && !isOfType(response.Header, declared) && essence(declared.MediaType) != "application/octet-stream" &&
		(response.Request == nil || !strings.Contains(response.Request.Header.Get("Accept"), page))
}

func wrongType(header http.Header, declared *reststubs.Body) error {
	return fmt.Errorf("the response has the media type %.100q, and not %s", essence(header.Get("Content-Type")), mediaTypeOf(declared))
}

// readResult decodes a success into what result points to. seen, if it is not nil, is lent the bytes of a body that has been decoded.
func (c *Client) readResult(op *reststubs.Operation, response *http.Response, result any, seen func(body []byte)) error {
	if result == nil {
		discard(response.Body)
		return nil
	}
	declared := responseFor(op.Successes, response.StatusCode)
	if declared == nil || (op.OptionalResult && declared.Status != response.StatusCode) { // servers mix up 200 and 201
		declared = &op.Successes[slices.IndexFunc(op.Successes, func(r reststubs.Response) bool { return r.Body.Exists() })]
	}
	present := new(bool)
	if op.OptionalResult {
		if result, present = optional(result); !declared.Body.Exists() || response.StatusCode == http.StatusNoContent {
			discard(response.Body)
			return nil
		}
	}
	if file, ok := result.(*File); ok {
		if isUnwantedPage(response, &declared.Body) {
			return c.unread(op, response, wrongType(response.Header, &declared.Body))
		}
		*file, *present = fileOf(response.Header, download{response.Body}), true
		return nil
	}
	asText := isTextForRange(response.Header, &declared.Body)
	if !asText && !mayBe(response.Header, &declared.Body) {
		return c.unread(op, response, wrongType(response.Header, &declared.Body))
	}
	buffer := mem.TakeBuffer()
	defer buffer.Release()
	err := readAll(buffer, response.Body, response.ContentLength, c.limits.MaxBodyBytes)
	if _ = response.Body.Close(); asText && err == nil {
		buffer.Bytes = rawjson.AppendQuote(nil, strings.ToValidUTF8(string(buffer.Bytes), "\ufffd"))
	}
	switch isEmpty := len(buffer.Bytes) == 0 && declared.Body.Encoding != reststubs.Text; {
	case errors.Is(err, errTooLong):
		err = fmt.Errorf("the body is longer than the limit of %d bytes, which rest.WithLimits can raise: %w", c.limits.MaxBodyBytes, wire.ErrLimit)
	case err != nil:
		return c.transportError(op, err)
	case isEmpty && op.OptionalResult:
		return nil
	case isEmpty:
		err = errors.New("the response has no body")
	default:
		if err = c.decodeResult(op, &declared.Body, buffer.Bytes, result); errors.Is(err, wire.ErrMalformed) && !isOfType(response.Header, &declared.Body) {
			err = wrongType(response.Header, &declared.Body)
		}
	}
	if err != nil {
		return c.errorOf(op, response, buffer.Bytes, err)
	}
	if *present = true; seen != nil {
		seen(buffer.Bytes)
	}
	return nil
}

// decodeResult decodes a body as the type of its status, and stores that in the result, which may be a union.
func (c *Client) decodeResult(op *reststubs.Operation, declared *reststubs.Body, body []byte, result any) error {
	if op.Union == nil {
		return c.decodeResponse(declared.Table, declared.Encoding, body, result)
	}
	union, value := reflect.ValueOf(result).Elem(), reflect.New(goTypeOf(declared.Table))
	if err := c.decodeResponse(declared.Table, declared.Encoding, body, value.Interface()); err != nil {
		return err
	}
	held := value.Elem()
	if held.Kind() == reflect.Interface {
		held = held.Elem()
	}
	for _, variant := range []reflect.Value{held, value} {
		if variant.IsValid() && variant.Type().AssignableTo(union.Type()) {
			union.Set(variant)
			return nil
		}
	}
	if variant := variantFor(op, declared); variant != nil {
		converted := reflect.New(variant)
		if converted.Elem().Set(value.Elem().Convert(variant)); variant.AssignableTo(union.Type()) {
			converted = converted.Elem()
		}
		union.Set(converted)
		return nil
	}
	quiet := c.responses // the union has a type of its own for this variant
	quiet.Report = nil
	return decode(op.Union, declared.Encoding, body, result, &quiet)
}

// variantFor returns the one variant of an operation's union of results that is the type of a body or is defined as that. It returns nil if there are several, or none.
func variantFor(op *reststubs.Operation, body *reststubs.Body) reflect.Type {
	own, variants := goTypeOf(body.Table), op.Union.Variants()
	if slices.Contains(variants, own) {
		return own
	}
	variants = slices.DeleteFunc(variants, func(v reflect.Type) bool { return v.Kind() != own.Kind() || !own.ConvertibleTo(v) })
	if len(variants) != 1 || own.Kind() == reflect.Interface {
		return nil
	}
	return variants[0]
}

// decodeResponse is decode, with the cure in the error where there is one.
func (c *Client) decodeResponse(t *impl.Table, encoding reststubs.Encoding, body []byte, target any) error {
	err := decode(t, encoding, body, target, &c.responses)
	if err == nil {
		return nil
	}
	if filling := c.responses; errors.Is(err, wire.ErrSchema) && filling.Tolerance == engine.Lenient {
		if filling.Tolerance, filling.Report = engine.ZeroMissing, nil; decode(t, encoding, body, reflect.New(goTypeOf(t)).Interface(), &filling) == nil {
			return fmt.Errorf("invalid response: %w; rest.WithZeroMissing() reads that as zero", err)
		}
	}
	return fmt.Errorf("invalid response: %w", err)
}
