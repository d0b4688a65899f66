package rest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/params"
)

// This file turns what a handler returns into a response.

func (x *exchange) writeHeader(status int) {
	x.status = status
	x.w.WriteHeader(status)
}

// statusOf returns the status with which a success is sent.
func (x *exchange) statusOf(r *reststubs.Response) int {
	switch {
	case x.chosen != 0:
		return x.chosen
	case r.Status < 100 || (r.Status/100 == 3 && r.Body.Exists()):
		return http.StatusOK
	}
	return r.Status
}

// writeResult sends what result points to, which is nil for an operation without one.
func (x *exchange) writeResult(result any) error {
	op := x.route.Operation
	if result != nil && op.OptionalResult {
		var present *bool
		if result, present = optional(result); !*present {
			result = nil
		}
	}
	var declared *reststubs.Response
	for i := range op.Successes {
		r := &op.Successes[i]
		if declared == nil && r.Body.Exists() == (result != nil) && (x.chosen == 0 || r == responseFor(op.Successes, x.chosen)) && (op.Union == nil || result == nil || x.isOf(result, r)) {
			declared = r
		}
	}
	switch file, isFile := result.(*File); {
	case declared == nil && (len(op.Successes) > 0 || x.chosen != 0):
		if isFile {
			_ = file.Close()
		}
		return fmt.Errorf("the operation has no success with such a result, and with the status %d", x.chosen)
	case declared == nil:
		x.writeHeader(http.StatusNoContent)
	case result == nil:
		x.writeHeader(x.statusOf(declared))
	case isFile:
		return x.writeFile(x.statusOf(declared), &declared.Body, *file)
	default:
		return x.writeValue(x.statusOf(declared), &declared.Body, cmp.Or(op.Union, declared.Body.Table), result)
	}
	return nil
}

// isOf reports whether the variant in the union that result points to is the body of r.
func (x *exchange) isOf(result any, r *reststubs.Response) bool {
	op, variant := x.route.Operation, reflect.ValueOf(result).Elem()
	if variant.Kind() == reflect.Interface && !variant.IsNil() {
		held := variant.Elem().Type()
		hasType := func(r reststubs.Response) bool {
			if r.Body.Table == nil {
				return false
			}
			own := cmp.Or(variantFor(op, &r.Body), goTypeOf(r.Body.Table))
			return held.AssignableTo(own) || held == reflect.PointerTo(own)
		}
		if slices.ContainsFunc(op.Successes, hasType) {
			return hasType(*r)
		}
	}
	text, err := encode(nil, op.Union, reststubs.JSON, result, &x.responses)
	return err != nil || decode(r.Body.Table, reststubs.JSON, text, reflect.New(goTypeOf(r.Body.Table)).Interface(), &x.responses) == nil
}

// writeValue checks what source points to, and only then begins the response.
func (x *exchange) writeValue(status int, declared *reststubs.Body, t *impl.Table, source any) (err error) {
	buffer := mem.TakeBuffer()
	defer buffer.Release()
	if buffer.Bytes, err = encode(buffer.Bytes, t, declared.Encoding, source, &x.responses); err != nil {
		return fmt.Errorf("invalid response: %v", err) //nolint:errorlint // it must not be taken for a fault of the request
	}
	body := buffer.Bytes
	if declared.Encoding == reststubs.Text {
		body = params.Text(body)
	}
	x.writeBytes(status, contentTypeOf(declared), body)
	return nil
}

func (x *exchange) writeBytes(status int, contentType string, body []byte) {
	const buffered = 2048 // up to which net/http counts the bytes by itself
	header := x.w.Header()
	if header["Content-Type"] = headerValue(contentType); len(body) > buffered {
		header["Content-Length"] = []string{strconv.Itoa(len(body))}
	}
	x.writeHeader(status)
	_, _ = x.w.Write(body) // nothing can be done for a client that has left
}

func (x *exchange) writeFile(status int, declared *reststubs.Body, f File) error {
	defer f.Close()
	from := newSource(f)
	body, err := from.reader()
	if err = cmp.Or(err, f.describe(x.w.Header(), mediaTypeOf(declared))); err != nil {
		return err
	}
	if from.size >= 0 {
		x.w.Header().Set("Content-Length", strconv.FormatInt(from.size, 10))
	}
	if x.writeHeader(status); x.r.Method != http.MethodHead {
		_, err = io.Copy(x.w, body)
	}
	return err
}

// ownHeaders holds those that describe one connection or one body, and so are not taken from an [Error].
var ownHeaders = []string{"Connection", "Keep-Alive", "Transfer-Encoding", "Upgrade", "Trailer", "Content-Length", "Content-Encoding", "Date"}

// fail answers for an error. Where the response has begun, it can only mark that as broken.
func (x *exchange) fail(err error) {
	if x.status != 0 {
		x.broken = true
		x.log(err)
		return
	}
	for _, name := range []string{"Content-Length", "Content-Disposition"} {
		x.w.Header().Del(name)
	}
	problem, isProblem := errors.AsType[*Problem](err)
	if long, ok := errors.AsType[*http.MaxBytesError](err); ok {
		problem, isProblem = tooLarge(long.Limit), true
	}
	if failure, ok := errors.AsType[*Error](err); ok && x.mayPassOn(failure) {
		if err = x.writeError(failure); err == nil {
			return
		}
	}
	if !isProblem || problem.Status < 300 || problem.Status > 599 {
		x.log(err)
		problem = problemf(http.StatusInternalServerError, "")
		for _, name := range []string{"Cache-Control", "Expires", "Etag", "Last-Modified", "Location"} { // which were meant for a success
			x.w.Header().Del(name)
		}
	}
	x.sendProblem(problem)
}

// mayPassOn reports whether e is meant for our caller. One that a client has returned is so only in a proxy, where
// it comes from the same operation. Any other is about a call that the handler has made for its own purposes.
func (x *exchange) mayPassOn(e *Error) bool {
	return e.Status >= 300 && e.Status <= 599 && (e.operation == "" || (x.route != nil && e.operation == nameOf(x.route.Operation)))
}

func (x *exchange) sendProblem(p *Problem) {
	if x.writeProblem != nil {
		x.status = p.Status
		x.writeProblem(x.w, x.r, new(*p))
		return
	}
	body, _ := json.Marshal(struct { // strings and a number cannot fail
		Type string `json:"type"`
		*Problem
	}{"about:blank", p})
	x.writeBytes(p.Status, "application/problem+json", body)
}

// writeError sends a handler's failure. It returns an error where the value is not what the document declares for the status.
func (x *exchange) writeError(e *Error) (err error) {
	var declared *reststubs.Response
	if x.route != nil {
		declared = responseFor(x.route.Operation.Failures, e.Status)
	}
	var source any
	if e.Value != nil && e.operation == "" { // one that a client has read goes on as it came
		if source, err = e.declaredValue(declared); err != nil {
			return err
		}
	}
	for name, values := range e.Header {
		// A server that we have called has meant its cookies for us.
		if name = http.CanonicalHeaderKey(name); !slices.Contains(ownHeaders, name) && (e.operation == "" || !strings.EqualFold(name, "Set-Cookie")) {
			x.w.Header()[name] = slices.Clone(values)
		}
	}
	switch {
	case source != nil:
		return x.writeValue(e.Status, &declared.Body, declared.Body.Table, source)
	case e.Body != nil:
		x.writeBytes(e.Status, cmp.Or(e.Header.Get("Content-Type"), http.DetectContentType(e.Body)), []byte(scrub(string(e.Body), e.secrets)))
	case e.Status < 400 || (declared != nil && !declared.Body.Exists()):
		x.writeHeader(e.Status)
	default:
		x.sendProblem(problemf(e.Status, ""))
	}
	return nil
}
