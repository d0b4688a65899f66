package rest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/protogen/protogen/runtime/internal/params"
	"github.com/protogen/protogen/runtime/wire"
)

// A File is a body in a format that is not read, or a file in a form. It is streamed.
//
// Close one that a client returns, unless you read it to its end. A client never closes one that you send, and
// can repeat the request only if Body is an [io.Seeker]. On a server, one that has come is valid until the
// handler returns, and one that a handler returns is closed once it is sent.
type File struct {
	// Name is the file's name, without a folder. Of a peer's it is not to be trusted.
	Name        string
	ContentType string
	// Body is nil for an empty file.
	Body io.Reader
}

// Close closes Body, if that is an [io.Closer].
func (f File) Close() error {
	if closer, ok := f.Body.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// String names f, and does not read it.
func (f File) String() string { return "File(" + strconv.Quote(f.Name) + ")" }

// A form is checked as JSON, in which a marker stands for each file. No peer can guess it.
var marker = sync.OnceValue(func() string { return "file:" + rand.Text() })

// arrived holds the files of the forms that are being decoded, by their markers.
var (
	arrived     sync.Map
	arrivedEver atomic.Uint64
)

// MarshalText returns what stands for a file while its form is checked. It does not read the file.
func (File) MarshalText() ([]byte, error) { return []byte(marker()), nil }

// UnmarshalText succeeds only while a server decodes a form.
func (f *File) UnmarshalText(text []byte) error {
	found, _ := arrived.Load(string(text))
	file, ok := found.(File)
	if !ok {
		return errors.New("must be a file")
	}
	*f = file
	return nil
}

var fileType = reflect.TypeFor[File]()

// appendFiles appends the files in a generated value, in the order in which it is encoded.
func appendFiles(files []File, v reflect.Value) []File {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer || kind == reflect.Interface:
		return appendFiles(files, v.Elem())
	case kind == reflect.Slice && v.Type().Elem().Kind() > reflect.Complex128:
		for i := range v.Len() {
			files = appendFiles(files, v.Index(i))
		}
	case kind != reflect.Struct || !v.CanInterface():
	case v.Type() == fileType:
		file, _ := reflect.TypeAssert[File](v)
		return append(files, file)
	case v.Type().PkgPath() == wirePath && v.NumField() > 1 && v.Field(1).Kind() == reflect.Bool && !v.Field(1).Bool(): // it is absent or null
	default:
		for i := range v.NumField() {
			files = appendFiles(files, v.Field(i))
		}
	}
	return files
}

var wirePath = reflect.TypeFor[wire.Value]().PkgPath()

// A source is a file that is being sent.
type source struct {
	io.Reader
	// start is where it stood at first, and size how much follows that. Both are -1 where it cannot seek.
	start, size int64
}

func newSource(f File) source {
	if f.Body == nil {
		return source{strings.NewReader(""), 0, 0}
	}
	if buffer, ok := f.Body.(*bytes.Buffer); ok {
		return source{bytes.NewReader(buffer.Bytes()), 0, int64(buffer.Len())}
	}
	if seeker, ok := f.Body.(io.Seeker); ok {
		start, startErr := seeker.Seek(0, io.SeekCurrent)
		end, endErr := seeker.Seek(0, io.SeekEnd)
		if _, err := seeker.Seek(start, io.SeekStart); errors.Join(startErr, endErr, err) == nil && end >= start {
			return source{f.Body, start, end - start}
		}
	}
	return source{f.Body, -1, -1}
}

// reader returns the file from its start. Where it can, that is a reader of its own, which an earlier attempt cannot disturb.
func (s source) reader() (io.Reader, error) {
	if at, ok := s.Reader.(io.ReaderAt); ok && s.size >= 0 {
		return io.NewSectionReader(at, s.start, s.size), nil
	}
	if seeker, ok := s.Reader.(io.Seeker); ok && s.size >= 0 {
		_, err := seeker.Seek(s.start, io.SeekStart)
		return io.LimitReader(s.Reader, s.size), err
	}
	return s.Reader, nil
}

// A download is the body of a response. It closes itself at its end.
type download struct{ io.ReadCloser }

func (d download) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if errors.Is(err, io.EOF) {
		_ = d.Close() // all of it has been read
	}
	return n, err
}

// fileOf returns the file that is a whole body.
func fileOf(header http.Header, body io.Reader) File {
	f := File{ContentType: header.Get("Content-Type"), Body: body}
	if _, parameters, err := mime.ParseMediaType(header.Get("Content-Disposition")); err == nil {
		f.Name = baseName(parameters["filename"])
	}
	return f
}

// baseName returns a peer's name for a file without any folder.
func baseName(name string) string {
	if name = name[strings.LastIndexAny(name, `/\`)+1:]; name == "." || name == ".." {
		return ""
	}
	return name
}

// describe sets the headers of a file that is a whole body. declared is the document's media type, which may be a range or a list.
func (f File) describe(header http.Header, declared string) error {
	contentType, err := f.contentType(declared)
	if header.Set("Content-Type", contentType); f.Name != "" {
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": f.Name}))
	}
	return err
}

func (f File) contentType(declared string) (string, error) {
	if strings.ContainsAny(declared, "*,") {
		declared = ""
	}
	contentType := cmp.Or(f.ContentType, declared, "application/octet-stream")
	if !params.IsHeaderValue(contentType) {
		return "", fmt.Errorf("the content type %q has a character that a header cannot carry", contentType)
	}
	return contentType, nil
}
