package rpc

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/internal/rawjson"
)

// something returns nil for null, which peers send for parameters that they do not have.
func something(value []byte) []byte {
	if rawjson.IsNothing(value) {
		return nil
	}
	return value
}

// textOf returns the content of a string, and "" for any other value.
func textOf(value []byte) string {
	if !rawjson.IsString(value) {
		return ""
	}
	return string(rawjson.Unquote(value))
}

// integerOf returns the value of a whole number, however it is written.
func integerOf(value []byte) (int64, bool) {
	if !rawjson.IsNumber(value) {
		return 0, false
	}
	if !bytes.ContainsAny(value, ".eE") {
		n, err := strconv.ParseInt(string(value), 10, 64)
		return n, err == nil
	}
	f, err := strconv.ParseFloat(string(value), 64)
	return int64(f), err == nil && f == math.Trunc(f) && math.Abs(f) < 1<<53
}

// oneLine checks JSON text of the user's, which may be nil, and returns it without line breaks.
func oneLine(what string, text []byte) ([]byte, error) {
	switch {
	case len(text) == 0:
		return nil, nil
	case !rawjson.Valid(text) || !utf8.Valid(text):
		return nil, malformed("%s must be one JSON value", what)
	case bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') < 0:
		return text, nil
	}
	// JSON has line breaks only between its tokens.
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\n"), nil), []byte("\r"), nil), nil
}

// tokensOf returns the steps of a JSON Pointer.
func tokensOf(pointer string) []string {
	tokens := strings.Split(pointer, "/")[1:]
	for i, token := range tokens {
		tokens[i] = strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")
	}
	return tokens
}

// firstToken returns the first step of a JSON Pointer, or "" for an empty one.
func firstToken(pointer string) string {
	if pointer == "" {
		return ""
	}
	return tokensOf(pointer)[0]
}

// indexOf reads a token that is one digit as an array's index.
func indexOf(token string) (int, bool) {
	index, err := strconv.Atoi(token)
	return index, err == nil && len(token) == 1
}

// valueAt returns the value at the first of pointers that leads to one, or nil. An empty pointer leads to none.
func valueAt(text []byte, pointers ...string) []byte {
	for _, pointer := range pointers {
		value := text
		for _, token := range tokensOf(pointer) {
			child := rawjson.Get(value, token)
			if index, ok := indexOf(token); ok {
				rawjson.Elements(value, func(element []byte) {
					if index--; index == -1 {
						child = element
					}
				})
			}
			value = child
		}
		if value != nil && pointer != "" {
			return value
		}
	}
	return nil
}
