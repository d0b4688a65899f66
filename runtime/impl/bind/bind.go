// Package bind is for generated code only. It converts between values of the wire and Go types
// that a generated package does not declare.
package bind

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/protogen/protogen/runtime/internal/convert"
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/tree"
	"github.com/protogen/protogen/runtime/wire"
)

// Marshalers carries a user's type as encoding/json would.
var Marshalers = engine.Marshalers{
	FromText:  parseText,
	FromValue: func(target any, v tree.Value) error { return parseValue(target, wire.Value(v)) },
	ToText:    formatText,
	ToValue: func(source any) (tree.Value, error) {
		v, err := formatValue(source)
		return tree.Value(v), err
	},
}

// ParseTime reads an RFC 3339 date-time, which time.Time must hold exactly.
func ParseTime(target *time.Time, text string) error { return convert.ParseTime(target, text) }

// ParseBase64 reads base64 with padding.
func ParseBase64(target *[]byte, text string) error { return convert.ParseBase64(target, text) }

// ParseBase64URL reads base64url, with or without padding.
func ParseBase64URL(target *[]byte, text string) error { return convert.ParseBase64URL(target, text) }

func parseText(target any, text string) error {
	if _, takesJSON := target.(json.Unmarshaler); !takesJSON {
		if u, ok := target.(encoding.TextUnmarshaler); ok {
			return unfit(target, u.UnmarshalText([]byte(text)))
		}
	}
	value, err := wire.ValueOf(text, wire.MaxBytes(math.MaxUint32))
	if err != nil {
		return err
	}
	return parseValue(target, value)
}

func formatText(source any) (string, error) {
	value, err := formatValue(source)
	text, ok := value.Text()
	if err == nil && !ok {
		err = fmt.Errorf("must be a string, and %s gives %s", typeOf(source), value.Kind())
	}
	return text, err
}

func parseValue(target any, value wire.Value) error { return unfit(target, value.Decode(target)) }

func formatValue(source any) (wire.Value, error) {
	return wire.ValueOf(source, wire.MaxBytes(math.MaxUint32), wire.MaxItems(math.MaxUint32), wire.MaxDepth(512))
}

func unfit(target any, err error) error {
	if err != nil {
		return fmt.Errorf("does not fit in %s: %w", typeOf(target), err)
	}
	return nil
}

func typeOf(pointer any) string { return strings.TrimPrefix(fmt.Sprintf("%T", pointer), "*") }
