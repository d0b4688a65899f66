package params

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// AppendValue appends text as the JSON value that it stands for. What fits none of the guide's
// kinds becomes a string, for the engine to refuse. So does any text where the guide allows anything.
func AppendValue(dst []byte, text string, g engine.Guide) ([]byte, error) {
	if !utf8.ValidString(text) {
		return dst, errUTF8
	}
	raw, isText := mem.Lend(text), g.Kinds&syntax.String != 0
	switch {
	case g.IsAny() || g.Kinds == syntax.String:
	case text == "" && !isText:
		for _, empty := range []struct {
			kind syntax.Kind
			json string
		}{{syntax.Null, "null"}, {syntax.Array, "[]"}, {syntax.Object, "{}"}} {
			if g.Kinds&empty.kind != 0 {
				return append(dst, empty.json...), nil
			}
		}
	case text == "" || len(rawjson.Trim(raw)) < len(raw) && text[0] != '{' && text[0] != '[':
	case g.Kinds&syntax.Numeric != 0 && rawjson.IsNumber(raw) && rawjson.Valid(raw) && (!isText || g.Kinds&syntax.Fraction != 0 || !bytes.ContainsAny(raw, ".eE")),
		g.Kinds&syntax.Boolean != 0 && (text == "true" || text == "false"),
		g.Kinds&syntax.Null != 0 && text == "null" && !isText,
		(g.Kinds&syntax.Object != 0 && text[0] == '{' || g.Kinds&syntax.Array != 0 && text[0] == '[') && rawjson.Valid(raw):
		return append(dst, text...), nil
	case g.Kinds&syntax.Boolean != 0 && !isText && (text == "True" || text == "False"): // as Python and .NET write them
		return append(dst, strings.ToLower(text)...), nil
	}
	return rawjson.AppendQuote(dst, text), nil
}

// AppendJSON appends text that is meant as JSON.
func AppendJSON(dst []byte, text string) ([]byte, error) {
	if !rawjson.Valid(mem.Lend(text)) {
		return dst, errors.New("is not valid JSON")
	}
	return append(dst, text...), nil
}

// closed ends a container whose children each have a comma after them.
func closed(dst []byte, bracket byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, bracket)
}

func appendKey(dst []byte, key string) ([]byte, error) {
	if !utf8.ValidString(key) {
		return dst, errUTF8
	}
	return append(rawjson.AppendQuote(dst, key), ':'), nil
}
