package rest

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/internal/params"
	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/internal/router"
)

// A request is the checked arguments of a call.
type request struct {
	op     *reststubs.Operation
	stream bool
	// params is JSON. So is body, unless its encoding is CBOR. It is nil where there is none, or it is a file.
	params, body []byte
	// files holds those of a form, or the one that is the body.
	files []File
	// next is the URL of a later page, which stands for the parameters. foreign is set where it has another origin.
	next    *url.URL
	foreign bool

	// payload is set by build.
	payload payload
}

func (c *Client) newRequest(op *reststubs.Operation, parameters, body any, stream bool) (*request, error) {
	r, err := &request{op: op, stream: stream}, c.err
	if err == nil && op.Params != nil {
		if r.params, err = encode(nil, op.Params, reststubs.JSON, parameters, &c.requests); err != nil {
			err = fmt.Errorf("invalid parameters: %w", err)
		}
	}
	if err == nil && op.Bodies != nil {
		if err = c.takeBody(r, body); err != nil {
			err = fmt.Errorf("invalid body: %w", err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOf(op), err)
	}
	if op.StreamKey != "" && r.body != nil && op.Bodies[0].Encoding != reststubs.CBOR {
		r.body = withKey(r.body, op.StreamKey, strconv.AppendBool(nil, stream))
	}
	if op.StreamParam != "" && (stream || rawjson.Get(r.params, op.StreamParam) != nil) {
		r.params = withKey(r.params, op.StreamParam, strconv.AppendBool(nil, stream))
	}
	return r, nil
}

func (c *Client) takeBody(r *request, body any) (err error) {
	declared := &r.op.Bodies[0]
	if r.op.OptionalBody {
		var present *bool
		if body, present = optional(body); !*present {
			return nil
		}
	}
	if declared.Encoding == reststubs.File || declared.Encoding == reststubs.Multipart {
		r.files = appendFiles(nil, reflect.ValueOf(body))
	}
	if declared.Encoding != reststubs.File {
		r.body, err = encode(nil, declared.Table, declared.Encoding, body, &c.requests)
	}
	// An empty object stands for no body where the method usually has none.
	if !r.op.BodyRequired && !r.op.OptionalBody && string(r.body) == "{}" && slices.Contains([]string{"GET", "HEAD", "DELETE"}, r.op.Method) {
		r.body = nil
	}
	return err
}

// build makes out the request of net/http, without credentials or a body.
func (c *Client) build(r *request, out *http.Request) error {
	*out = http.Request{Method: r.op.Method, URL: r.next, Header: make(http.Header, 4), Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1}
	if accept := acceptOf(r); accept != "" {
		out.Header["Accept"] = headerValue(accept)
	}
	if r.foreign {
		out.Method, r.payload = http.MethodGet, payload{}
		return nil
	}
	var (
		few            [2]pathValue
		path           = few[:0]
		query, cookies []byte
		err            error
	)
	rawjson.Members(r.params, func(key, value []byte) {
		i := slices.IndexFunc(r.op.Parameters, func(p reststubs.Parameter) bool { return p.StructKey() == string(key) })
		if i < 0 || err != nil {
			return
		}
		var text []byte
		switch p := &r.op.Parameters[i]; {
		case p.In == reststubs.Path:
			text, err = p.AppendSimple(nil, value)
			path = append(path, pathValue{p, value, text})
		case p.In == reststubs.Cookie:
			cookies, err = appendPairs(cookies, p, value)
		case p.In != reststubs.Header:
			query, err = appendPairs(query, p, value)
		case !rawjson.IsNothing(value):
			text, err = p.AppendSimple(nil, value)
			out.Header.Set(p.Name, string(text))
		}
		if err != nil {
			err = fmt.Errorf("the %s %w", r.op.Parameters[i].Describe(), err)
		}
	})
	if cookies != nil {
		out.Header["Cookie"] = []string{string(cookies)}
	}
	if r.next != nil {
		out.Method, out.URL, r.payload = http.MethodGet, new(*r.next), payload{}
	} else if err == nil {
		if out.URL, err = c.urlOf(r.op, path, query); err == nil {
			r.payload, err = newPayload(r, out.Header)
		}
	}
	for name, values := range c.header {
		out.Header[name] = slices.Clone(values)
	}
	return err
}

// appendPairs appends a parameter to a query or to cookies, and fails where that leaves out a list that is required.
func appendPairs(dst []byte, p *reststubs.Parameter, value []byte) ([]byte, error) {
	longer, err := p.AppendPairs(dst, value)
	if err == nil && len(longer) == len(dst) && p.Required && value[0] == '[' {
		err = errors.New("is required, and an empty list would leave it out")
	}
	return longer, err
}

var jsonHeader = []string{"application/json"}

// headerValue spares an allocation for the commonest value. The result has no room to be appended to.
func headerValue(text string) []string {
	if text == jsonHeader[0] {
		return jsonHeader[:1:1]
	}
	return []string{text}
}

// acceptOf returns the media types of the successes that r can read.
func acceptOf(r *request) (accept string) {
	if r.stream {
		return mediaTypeOf(&r.op.Stream.Body)
	}
	for i := range r.op.Successes {
		body := &r.op.Successes[i].Body
		if mediaType := mediaTypeOf(body); body.Exists() && accept == "" {
			accept = mediaType
		} else if body.Exists() && !slices.Contains(strings.Split(accept, ", "), mediaType) {
			accept += ", " + mediaType
		}
	}
	return accept
}

// A pathValue is a parameter of the path with its JSON, and as it is written.
type pathValue struct {
	*reststubs.Parameter
	json, text []byte
}

// literalPath escapes the literal text of a template, and leaves alone what is escaped already.
func literalPath(dst []byte, text string) []byte {
	return params.AppendEscaped(dst, text, "/:@!$&'()*+,;=%")
}

// splitTemplate parts a path from the query that some documents write into it, and drops a fragment.
func splitTemplate(template string) (path, query string) {
	template, _, _ = strings.Cut(template, "#")
	path, query, _ = strings.Cut(template, "?")
	return path, query
}

func isDots(segment []byte) bool { return string(segment) == "." || string(segment) == ".." }

func (c *Client) urlOf(op *reststubs.Operation, values []pathValue, query []byte) (*url.URL, error) {
	u := *c.base
	if op.Server != "" && c.followsDocument {
		own, err := c.base.Parse(op.Server)
		if err != nil {
			return nil, fmt.Errorf("the operation's server is no URL: %w", err)
		}
		u = *own
	}
	template, fixed := splitTemplate(op.Path)
	var room [128]byte
	path, err := expand(append(room[:0], strings.TrimSuffix(u.EscapedPath(), "/")...), template, values)
	if err != nil {
		return nil, err
	}
	if strings.Contains(fixed, "{") {
		expanded, err := expand(nil, fixed, values)
		if fixed = string(expanded); err != nil {
			return nil, err
		}
	}
	u.RawPath, u.Fragment = string(path), ""
	if u.Path, err = url.PathUnescape(u.RawPath); err != nil {
		return nil, errors.New("the path has a malformed percent-escape")
	}
	if u.RawQuery+fixed != "" {
		query = bytes.Trim(slices.Concat([]byte(strings.Trim(u.RawQuery+"&"+fixed, "&")), []byte("&"), query), "&")
	}
	if u.RawQuery = string(query); !slices.ContainsFunc(path, func(c byte) bool { return c != '/' && !params.IsUnreserved(c) }) {
		u.RawPath = "" // which net/http would otherwise check against Path each time
	}
	return &u, nil
}

// expand appends a template with its values. It refuses a value that would name another resource.
func expand(dst []byte, template string, values []pathValue) ([]byte, error) {
	if !strings.Contains(template, "{") {
		return literalPath(dst, template), nil
	}
	start := len(dst)
	for {
		literal, name, rest, found := router.Cut(template)
		if dst, template = literalPath(dst, literal), rest; !found {
			break
		}
		at := slices.IndexFunc(values, func(v pathValue) bool { return v.Name == name })
		if at < 0 {
			return nil, fmt.Errorf("the path parameter %q has no value", name)
		}
		v := values[at]
		if text := params.Text(v.json); len(v.text) == 0 || (len(text) == 0 && v.Style != "matrix") {
			return nil, fmt.Errorf("the %s is empty, which would name another resource", v.Describe())
		} else if bytes.IndexByte(text, '.') >= 0 && slices.ContainsFunc(bytes.FieldsFunc(text, func(r rune) bool { return r == '/' || r == '\\' }), isDots) {
			return nil, fmt.Errorf("the %s has a segment of dots, which would name another resource", v.Describe())
		}
		dst = append(dst, v.text...)
	}
	for segment := range bytes.SplitSeq(dst[start:], []byte("/")) {
		if isDots(segment) {
			return nil, errors.New("the path parameters make a segment of dots, which would name another resource")
		}
	}
	return dst, nil
}
