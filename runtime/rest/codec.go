package rest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/params"
	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// This file has what both sides do with a body.

// codecOptions returns the engine's options for one direction.
func (s *settings) codecOptions(direction engine.Direction, tolerance engine.Tolerance) engine.Options {
	o := *engine.Profile(0).Options()
	o.MaxBytes, o.Tolerance = uint32(min(uint64(max(s.limits.MaxBodyBytes, s.limits.MaxEventBytes)), math.MaxUint32)), tolerance
	impl.Apply(&o, s.codec)
	o.Direction = direction
	return o
}

// encode appends what source points to, as CBOR where the encoding is that and otherwise as JSON.
func encode(dst []byte, t *impl.Table, encoding reststubs.Encoding, source any, o *engine.Options) ([]byte, error) {
	e := engine.NewEncoder(t, o)
	defer e.Release()
	if e.From(source); encoding == reststubs.CBOR {
		out, f := e.CBOR(dst)
		return out, impl.ErrorOf(f)
	}
	out, f := e.JSON(dst)
	return out, impl.ErrorOf(f)
}

// decode decodes a body that is JSON, CBOR or text into what target points to.
func decode(t *impl.Table, encoding reststubs.Encoding, body []byte, target any, o *engine.Options) (err error) {
	if encoding == reststubs.Text {
		if body, err = params.AppendValue(nil, mem.Borrow(body), t.Guide()); err != nil {
			return fmt.Errorf("the text %w", err)
		}
	}
	d := engine.NewDecoder(t, o)
	defer d.Release()
	var f *syntax.Fault
	if encoding == reststubs.CBOR {
		f = d.CBOR(mem.Borrow(body))
	} else {
		f = d.JSON(strings.TrimPrefix(mem.Borrow(body), "\ufeff"))
	}
	if f == nil {
		d.Store(target)
	}
	return impl.ErrorOf(f)
}

func goTypeOf(t *impl.Table) reflect.Type { return reflect.TypeOf(t.Type).Elem() }

// optional returns a pointer to the value of the wire.Optional that p points to, and one to its flag.
func optional(p any) (value any, present *bool) {
	v := reflect.ValueOf(p).Elem()
	present, _ = v.Field(1).Addr().Interface().(*bool)
	return v.Field(0).Addr().Interface(), present
}

// withKey returns a JSON object in which key has value. Any other JSON stays as it is.
func withKey(object []byte, key string, value []byte) []byte {
	out := []byte{'{'}
	if !rawjson.Members(object, func(name, member []byte) {
		if string(name) != key {
			out = append(append(append(rawjson.AppendQuote(out, string(name)), ':'), member...), ',')
		}
	}) {
		return object
	}
	return append(append(append(rawjson.AppendQuote(out, key), ':'), value...), '}')
}

func mediaTypeOf(b *reststubs.Body) string { return cmp.Or(b.MediaType, "application/json") }

// contentTypeOf returns the Content-Type with which b is sent.
func contentTypeOf(b *reststubs.Body) string {
	switch declared := mediaTypeOf(b); {
	case strings.Contains(declared, "*") && b.Encoding == reststubs.JSON:
		return "application/json"
	case b.Encoding == reststubs.Text && !strings.Contains(declared, ";"):
		return declared + "; charset=utf-8"
	default:
		return declared
	}
}

// essence returns a media type without its parameters.
func essence(contentType string) string {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

func isJSON(mediaType string) bool {
	return strings.HasSuffix(mediaType, "json") && !strings.HasSuffix(mediaType, "ndjson")
}

// inRange reports whether a media type is declared, which may be a range such as image/* or application/*+json.
func inRange(mediaType, declared string) bool {
	declared = essence(declared)
	before, after, isRange := strings.Cut(strings.TrimPrefix(declared, "*/"), "*")
	return mediaType == declared || (isRange && strings.HasPrefix(mediaType, before) && strings.HasSuffix(mediaType, after))
}

var errTooLong = errors.New("too long")

// readAll appends all of r to buffer, or as much as limit allows and returns errTooLong. size is what r claims, or -1.
func readAll(buffer *mem.Buffer, r io.Reader, size int64, limit int) error {
	const trusted = 1 << 20
	b := slices.Grow(buffer.Bytes, int(min(max(size, 0), trusted))+512)
	defer func() { buffer.Bytes = b }()
	for {
		n, err := r.Read(b[len(b):cap(b)])
		switch b = b[:len(b)+n]; {
		case len(b) > limit:
			b = b[:limit]
			return errTooLong
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(b) == cap(b):
			b = slices.Grow(b, min(len(b), limit-len(b)+1))
		}
	}
}

// responseFor returns the response for a status: its own, that of its class, or the default. It returns nil where there is none.
func responseFor(responses []reststubs.Response, status int) *reststubs.Response {
	for i := range responses {
		if s := responses[i].Status; s == status || s == status/100 || s == 0 {
			return &responses[i]
		}
	}
	return nil
}
