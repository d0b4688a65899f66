package call

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/textproto"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/wire"
)

// openFiles holds the files of one request.
type openFiles []*os.File

func (files *openFiles) close() {
	for _, f := range *files {
		_ = f.Close() // it has only been read
	}
}

// open opens the file that a value names as "@PATH".
func (files *openFiles) open(v wire.Value) (*os.File, error) {
	text, _ := v.Text()
	path, ok := strings.CutPrefix(text, "@")
	if !ok {
		return nil, fmt.Errorf(`a file is given as "@PATH", not as %.100s`, v.String())
	}
	f, err := os.Open(path)
	if err == nil {
		*files = append(*files, f)
	}
	return f, err
}

// body returns the body for a value that names a file, or that is a multipart form.
func (files *openFiles) body(declared *model.Body, v wire.Value) (rest.File, error) {
	if declared.Encoding != model.Multipart {
		f, err := files.open(v)
		return rest.File{Body: f}, err
	}
	var (
		text   bytes.Buffer
		pieces []io.Reader
		form   = multipart.NewWriter(&text) // which cannot fail
	)
	for name, field := range v.Entries() {
		values := []wire.Value{field}
		if field.Kind() == wire.KindArray {
			values = slices.Collect(field.Elements())
		}
		for _, value := range values {
			content, isText := value.Text()
			if !takesFile(declared.Schema, name) || !strings.HasPrefix(content, "@") {
				if !isText {
					content = value.String()
				}
				_ = form.WriteField(name, content)
				continue
			}
			f, err := files.open(value)
			if err != nil {
				return rest.File{}, err
			}
			_, _ = form.CreatePart(textproto.MIMEHeader{
				"Content-Disposition": {multipart.FileContentDisposition(name, filepath.Base(f.Name()))},
				"Content-Type":        {cmp.Or(mime.TypeByExtension(filepath.Ext(f.Name())), "application/octet-stream")},
			})
			pieces = append(pieces, strings.NewReader(text.String()), f)
			text.Reset()
		}
	}
	_ = form.Close()
	return rest.File{ContentType: form.FormDataContentType(), Body: io.MultiReader(append(pieces, &text)...)}, nil
}

// takesFile reports whether a field of a form may be a file.
func takesFile(form *model.Schema, name string) bool {
	if field := form.Declared(name); field != nil {
		return !field.Constrains() || slices.ContainsFunc(slices.Collect(maps.Keys(model.Reachable(field))), (*model.Schema).IsFile)
	}
	return slices.ContainsFunc(form.Under(model.Combinators), func(part *model.Schema) bool { return takesFile(part, name) })
}
