package rest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"strings"

	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/params"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A form's files stay in memory up to filesInMemory bytes in all. The rest go to one temporary file, since parts may come in any order.
const (
	filesInMemory = 1 << 20
	mostParts     = 10_000
)

var unquotes = strings.NewReplacer("%22", `"`, "%0D", "\r", "%0A", "\n", "%5C", `\`)

// readMultipart decodes a form into target, and leaves its JSON in buffer.
func (x *exchange) readMultipart(buffer *mem.Buffer, declared *reststubs.Body, body io.Reader, target any) error {
	_, parameters, _ := mime.ParseMediaType(x.r.Header.Get("Content-Type"))
	var (
		parts, guide = multipart.NewReader(body, parameters["boundary"]), declared.Table.Guide()
		pairs        []params.Pair
		files        = spool{exchange: x, room: filesInMemory}
		room         = x.limits.MaxBodyBytes
	)
	for {
		part, err := parts.NextPart()
		switch {
		case err == io.EOF: //nolint:errorlint // one that is wrapped is that of a form that is cut
			if buffer.Bytes, err = params.ReadForm(buffer.Bytes[:0], pairs, declared.Fields, guide); err != nil {
				return err
			}
			return decode(declared.Table, reststubs.JSON, buffer.Bytes, target, &x.requests)
		case err != nil:
			return err
		case len(pairs) == mostParts:
			return problemf(http.StatusRequestEntityTooLarge, "the form has more than the limit of %d parts", mostParts)
		}
		pair, contentType := params.Pair{Name: unquotes.Replace(part.FormName()), Literal: true}, part.Header.Get("Content-Type")
		field, _ := guide.Key(strings.TrimSuffix(pair.Name, "[]"))
		takesFile := field.Becomes(fileType) || field.Element(0).Becomes(fileType)
		if takesFile && (part.FileName() != "" || field.Kinds&syntax.Object == 0) {
			file := File{Name: baseName(unquotes.Replace(part.FileName())), ContentType: contentType}
			if file.Body, err = files.keep(part); err != nil {
				return err
			}
			pair.Value = fmt.Sprint(marker(), "/", arrivedEver.Add(1))
			arrived.Store(pair.Value, file)
			defer arrived.Delete(pair.Value)
		} else {
			buffer.Bytes = buffer.Bytes[:0]
			if err := readAll(buffer, part, -1, room); errors.Is(err, errTooLong) {
				return tooLarge(int64(x.limits.MaxBodyBytes))
			} else if err != nil {
				return err
			}
			room -= len(buffer.Bytes)
			pair.Value = string(buffer.Bytes)
			pair.JSON = isJSON(essence(contentType)) && (field.Kinds != syntax.String || strings.HasPrefix(pair.Value, `"`))
		}
		pairs = append(pairs, pair)
	}
}

// A spool keeps the files of one form.
type spool struct {
	*exchange
	// room is how many more bytes may stay in memory.
	room int64
	file *os.File
	size int64
}

func (s *spool) keep(part io.Reader) (io.Reader, error) {
	start, err := io.ReadAll(io.LimitReader(part, s.room+1))
	if size := int64(len(start)); err != nil || size <= s.room {
		s.room -= size
		return bytes.NewReader(start), err
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "rest-upload"); err != nil {
			return nil, err
		}
		s.spooled = append(s.spooled, s.file)
	}
	size, err := io.Copy(s.file, io.MultiReader(bytes.NewReader(start), part))
	s.size += size
	return io.NewSectionReader(s.file, s.size-size, size), err
}
