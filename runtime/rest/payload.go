package rest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/internal/params"
	"github.com/protogen/protogen/runtime/internal/rawjson"
)

// A payload is the body of a request as it is sent: bytes, with files at some offsets in them. The zero payload is no body.
type payload struct {
	bytes   []byte
	files   []source
	offsets []int
}

// newPayload writes the body of r in its encoding, and describes it in header.
func newPayload(r *request, header http.Header) (p payload, err error) {
	if r.body == nil && r.files == nil {
		return p, nil
	}
	declared := &r.op.Bodies[0]
	header["Content-Type"] = headerValue(contentTypeOf(declared))
	switch declared.Encoding {
	case reststubs.File:
		p.addFile(r.files[0])
		err = r.files[0].describe(header, mediaTypeOf(declared))
	case reststubs.Text:
		p.bytes = params.Text(r.body)
	case reststubs.Form:
		p.bytes, err = params.AppendForm(nil, r.body, declared.Fields)
	case reststubs.Multipart:
		w := formWriter{boundary: rand.Text(), files: r.files}
		w.form(r.body, declared.Fields)
		p, err, header["Content-Type"] = w.payload, w.err, []string{"multipart/form-data; boundary=" + w.boundary}
	default:
		p.bytes = r.body
	}
	return p, err
}

func (p *payload) addFile(f File) {
	p.files, p.offsets = append(p.files, newSource(f)), append(p.offsets, len(p.bytes))
}

// size returns -1 where some file's is not known. Such a payload can be sent only once.
func (p *payload) size() int64 {
	size := int64(len(p.bytes))
	for _, f := range p.files {
		if f.size < 0 {
			return -1
		}
		size += f.size
	}
	return size
}

// open returns the payload from its start.
func (p *payload) open() (io.ReadCloser, error) {
	if p.files == nil {
		return io.NopCloser(bytes.NewReader(p.bytes)), nil // a form that net/http knows to be in memory
	}
	var pieces []io.Reader
	from := 0
	for i, f := range p.files {
		file, err := f.reader()
		if err != nil {
			return nil, err
		}
		pieces, from = append(pieces, bytes.NewReader(p.bytes[from:p.offsets[i]]), file), p.offsets[i]
	}
	return io.NopCloser(io.MultiReader(append(pieces, bytes.NewReader(p.bytes[from:]))...)), nil
}

// A formWriter writes multipart/form-data.
type formWriter struct {
	payload  payload
	boundary string
	// files holds those whose markers are still to come.
	files []File
	err   error
}

// quotes escapes a name in a part's header, as the HTML standard does.
var quotes = strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A", `\`, "%5C")

func (w *formWriter) form(object []byte, fields []reststubs.Parameter) {
	rawjson.Members(object, func(key, value []byte) {
		field, _ := params.FieldOf(fields, string(key))
		switch {
		case rawjson.IsNothing(value) && !field.IsJSON():
		case field.Style == "deepObject":
			params.Flatten(field.Name, value, func(name string, leaf []byte) { w.part(name, leaf, "") })
		case field.IsJSON() && !bytes.Contains(value, []byte(marker())): // an array too is then one part
			w.part(field.Name, value, field.MediaType)
		case value[0] == '[' && len(value) > 2 && field.Explode:
			rawjson.Elements(value, func(element []byte) { w.part(field.Name, element, field.MediaType) })
		case value[0] == '[' && !field.Explode:
			header := params.Parameter{In: reststubs.Header, Style: field.Style}
			text, err := header.AppendSimple(nil, value)
			if err != nil {
				w.err = fmt.Errorf("the field %q %w", key, err)
			}
			w.part(field.Name, rawjson.AppendQuote(nil, string(text)), "")
		default:
			w.part(field.Name, value, field.MediaType)
		}
	})
	w.payload.bytes = fmt.Appendf(w.payload.bytes, "--%s--\r\n", w.boundary)
}

func (w *formWriter) part(name string, value []byte, mediaType string) {
	out := fmt.Appendf(w.payload.bytes, "--%s\r\nContent-Disposition: form-data; name=\"%s\"", w.boundary, quotes.Replace(name))
	content := params.Text(value)
	if string(content) == marker() && len(w.files) > 0 {
		file := w.files[0]
		contentType, err := file.contentType(mediaType)
		w.payload.bytes = fmt.Appendf(out, "; filename=\"%s\"\r\nContent-Type: %s\r\n\r\n", quotes.Replace(cmp.Or(file.Name, name, "file")), contentType)
		w.payload.addFile(file)
		w.payload.bytes, w.files, w.err = append(w.payload.bytes, "\r\n"...), w.files[1:], cmp.Or(w.err, err)
		return
	}
	if bytes.Contains(value, []byte(marker())) {
		w.err = errors.New("a file is inside another value of the form, where it cannot be sent")
	}
	mediaType, _, _ = strings.Cut(mediaType, ",")
	switch isContainer := len(value) > 0 && (value[0] == '{' || value[0] == '['); {
	case isJSON(essence(mediaType)):
		content = value
	case isContainer:
		mediaType = "application/json"
	}
	if mediaType != "" && !strings.Contains(mediaType, "*") && params.IsHeaderValue(mediaType) {
		out = append(append(out, "\r\nContent-Type: "...), mediaType...)
	}
	w.payload.bytes = append(append(append(out, "\r\n\r\n"...), content...), "\r\n"...)
}
