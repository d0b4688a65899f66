package core

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// A jsonReader turns JSON text into CBOR. It leaves duplicate keys and the range of
// numbers to the CBOR checks that follow it.
type jsonReader struct {
	text    bytes.Buffer
	tokens  jsontext.Decoder
	out     []byte
	start   int
	scratch []byte
	limits  Limits
}

var jsonReaders = sync.Pool{New: func() any { return new(jsonReader) }}

// keptScratch is the largest buffer that stays in a pool.
const keptScratch = 64 << 10

// AppendFromJSON appends the CBOR for one JSON value.
func AppendFromJSON(dst, text []byte, limits Limits) ([]byte, *Fault) {
	r := jsonReaders.Get().(*jsonReader) //nolint:errcheck // the pool holds nothing else
	r.out, r.start, r.limits = dst, len(dst), limits
	r.read(text)
	f := r.value(limits.MaxDepth)
	if f == nil {
		if rest := bytes.TrimLeft(text[r.tokens.InputOffset():], " \t\r\n"); len(rest) > 0 {
			f = faultf(Malformed, len(text)-len(rest), "more text follows the JSON value")
		}
	}
	dst, r.out = r.out, nil
	if r.read(nil); cap(r.scratch) <= keptScratch {
		jsonReaders.Put(r)
	}
	return dst, f
}

// read points the tokenizer at text. It reads a bytes.Buffer in place.
func (r *jsonReader) read(text []byte) {
	r.text = *bytes.NewBuffer(text)
	r.tokens.Reset(&r.text, jsontext.AllowDuplicateNames(true))
}

func (r *jsonReader) value(depth int32) *Fault {
	if uint64(len(r.out)-r.start) > uint64(r.limits.MaxBytes) {
		return faultf(Limit, int(r.tokens.InputOffset()), "message exceeds the limit of %d bytes", r.limits.MaxBytes)
	}
	kind := r.tokens.PeekKind()
	if kind == '{' || kind == '[' {
		return r.container(kind, depth)
	}
	raw, err := r.tokens.ReadValue()
	if err != nil {
		return r.syntax(err)
	}
	switch kind {
	case '"':
		text := raw[1 : len(raw)-1]
		if bytes.IndexByte(text, '\\') >= 0 {
			r.scratch, _ = jsontext.AppendUnquote(r.scratch[:0], raw) // ReadValue has checked it
			text = r.scratch
		}
		r.out = appendText(r.out, Borrow(text))
	case '0':
		r.out = appendJSONNumber(r.out, Borrow(raw))
	case 't':
		r.out = append(r.out, itemTrue)
	case 'f':
		r.out = append(r.out, itemFalse)
	default:
		r.out = append(r.out, itemNull)
	}
	return nil
}

// appendJSONNumber keeps a 64-bit integer exact, unless it has an exponent, as a float's JSON has.
func appendJSONNumber(dst []byte, text string) []byte {
	if whole, fraction, ok := strings.Cut(text, "."); ok && strings.Trim(fraction, "0") == "" {
		text = whole
	}
	n := parseNumber(text)
	switch {
	case !n.exact || n.magnitude <= MaxSafeInteger:
	case n.String() == text:
		return n.appendIdentity(dst)
	case n.float == math.MinInt64 && !strings.ContainsAny(text, ".eE"):
		n.float = math.Nextafter(n.float, math.Inf(-1)) // it must not round into the range of int64
	}
	return appendFloat(dst, n.float)
}

func (r *jsonReader) container(kind jsontext.Kind, depth int32) *Fault {
	if _, err := r.tokens.ReadToken(); err != nil {
		return r.syntax(err)
	}
	major, closer := byte(majorArray), jsontext.Kind(']')
	if kind == '{' {
		major, closer = majorMap, '}'
	}
	at := len(r.out)
	r.out = append(r.out, major)
	var n uint64
	for ; r.tokens.PeekKind() != closer; n++ {
		if depth == 0 {
			return r.here(tooDeep(0, r.limits.MaxDepth))
		}
		if major == majorMap {
			if f := r.value(0); f != nil {
				return f
			}
		}
		if f := r.value(depth - 1); f != nil {
			return f
		}
	}
	if _, err := r.tokens.ReadToken(); err != nil {
		return r.syntax(err)
	}
	if n < 24 {
		r.out[at] |= byte(n)
		return nil
	}
	var scratch [9]byte
	r.out = slices.Replace(r.out, at, at+1, appendHead(scratch[:0], major, n)...)
	return nil
}

func (r *jsonReader) here(f *Fault) *Fault {
	f.Offset, f.Path = int(r.tokens.InputOffset()), string(r.tokens.StackPointer())
	return f
}

func (r *jsonReader) syntax(err error) *Fault {
	f := r.here(&Fault{Cause: Malformed})
	if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		f.Offset, f.Path, err = int(syntactic.ByteOffset), string(syntactic.JSONPointer), syntactic.Err
	}
	if f.Message = "invalid JSON: " + err.Error(); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		f.Message = "invalid JSON: the text ends too early"
	}
	return f
}

// InJSON moves f from its offset in cbor to the same item of text, which cbor was made from.
func InJSON(f *Fault, cbor string, text []byte) *Fault {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	skipClosers := func() {
		for kind := tokens.PeekKind(); kind == '}' || kind == ']'; kind = tokens.PeekKind() {
			_, _ = tokens.ReadToken() // the text was read whole before
		}
	}
	for pos := 0; pos >= 0 && pos < f.Offset; skipClosers() {
		major, n, next := head(cbor, pos)
		if pos = next; major == majorText {
			pos += int(n)
		}
		_, _ = tokens.ReadToken()
	}
	f.Offset = len(text) - len(bytes.TrimLeft(text[tokens.InputOffset():], " \t\r\n,:"))
	return f
}
