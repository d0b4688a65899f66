// Package bind is for generated code only. It converts between values of the wire and Go types
// that a generated package does not declare.
package bind

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/protogen/protogen/runtime/wire"
)

var errNotTime = errors.New("is not a date and time as RFC 3339 writes them")

// ParseTime reads an RFC 3339 date-time, which time.Time must hold exactly.
func ParseTime(target *time.Time, text string) error {
	const layout = "0000-00-00T00:00:00"
	text = strings.ToUpper(text)
	if len(text) <= len(layout) || !fits(text[:len(layout)], layout) {
		return errNotTime
	}
	zone, fraction := text[len(layout):], ""
	if digits, ok := strings.CutPrefix(zone, "."); ok {
		zone = strings.TrimLeft(digits, "0123456789")
		fraction = digits[:len(digits)-len(zone)]
	}
	// time.Parse also takes a comma before the fraction, and offsets such as +24:60.
	offset := (fits(zone, "+00:00") || fits(zone, "-00:00")) && zone[1:3] < "24" && zone[4:] < "60"
	t, err := time.Parse(time.RFC3339, text)
	switch {
	case zone != "Z" && !offset:
		return errNotTime
	case text[len(layout)-2:len(layout)] == "60":
		return errors.New("is a leap second, which a time.Time cannot hold")
	case err != nil:
		return errNotTime
	case len(strings.TrimRight(fraction, "0")) > 9:
		return errors.New("is finer than the nanosecond that a time.Time holds")
	}
	*target = t
	return nil
}

// fits reports whether text is layout with any digit for each 0.
func fits(text, layout string) bool {
	if len(text) != len(layout) {
		return false
	}
	for i := range len(layout) {
		if text[i] != layout[i] && (layout[i] != '0' || text[i]-'0' > 9) {
			return false
		}
	}
	return true
}

// FormatTime writes an RFC 3339 date-time. A zone that is no whole number of minutes from UTC gives way to UTC.
func FormatTime(t *time.Time) (string, error) {
	at := *t
	if _, offset := at.Zone(); offset%60 != 0 {
		at = at.UTC()
	}
	var buffer [len(time.RFC3339Nano)]byte
	text, err := at.AppendText(buffer[:0])
	if err != nil {
		return "", errors.New("has a year or a zone that RFC 3339 cannot write")
	}
	return string(text), nil
}

// FormatTimeTo is FormatTime for a schema that asks for certain digits or a certain zone. Of the
// exact ways to write t, it takes the first that the schema accepts.
func FormatTimeTo(t *time.Time, accepts func(text string) bool) (string, error) {
	text, err := FormatTime(t)
	if err != nil || accepts(text) {
		return text, err
	}
	for _, at := range []time.Time{*t, t.UTC()} {
		for _, zone := range []string{"Z07:00", "-07:00"} {
			for digits := range 10 {
				other := at.Format("2006-01-02T15:04:05" + strings.TrimSuffix(".000000000"[:1+digits], ".") + zone)
				if back := new(time.Time); ParseTime(back, other) == nil && back.Equal(at) && accepts(other) {
					return other, nil
				}
			}
		}
	}
	return text, nil
}

// ParseBase64 reads base64 with padding, as RFC 4648 has it in section 4.
func ParseBase64(target *[]byte, text string) error {
	return parseBytes(target, text, base64.StdEncoding, "is not base64")
}

// ParseBase64URL reads the alphabet of section 5, with or without padding.
func ParseBase64URL(target *[]byte, text string) error {
	if strings.HasSuffix(text, "=") {
		return parseBytes(target, text, base64.URLEncoding, "is not base64url")
	}
	return parseBytes(target, text, base64.RawURLEncoding, "is not base64url")
}

func parseBytes(target *[]byte, text string, alphabet *base64.Encoding, message string) error {
	data, err := alphabet.DecodeString(text)
	if err != nil {
		return errors.New(message)
	}
	*target = data
	return nil
}

// FormatBase64 writes base64 with padding.
func FormatBase64(data *[]byte) (string, error) { return base64.StdEncoding.EncodeToString(*data), nil }

// FormatBase64URL writes base64url without padding.
func FormatBase64URL(data *[]byte) (string, error) {
	return base64.RawURLEncoding.EncodeToString(*data), nil
}

// The methods of a user's type may keep their receiver, and a pointer into a message may be one into a stack.
// So the next four functions give them a copy.

// ParseText stores a string in target, as encoding/json would.
func ParseText[T any](target *T, text string) error {
	v := new(T)
	err := parseText(v, text)
	*target = *v
	return err
}

// ParseValue stores value in target, as encoding/json would.
func ParseValue[T any](target *T, value wire.Value) error {
	v := new(T)
	err := parseValue(v, value)
	*target = *v
	return err
}

// FormatText returns the string that encoding/json would make of source.
func FormatText[T any](source *T) (string, error) { return formatText(new(*source)) }

// FormatValue returns the value that encoding/json would make of source.
// The encoder that it is for holds it to its limits.
func FormatValue[T any](source *T) (wire.Value, error) { return formatValue(new(*source)) }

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

// Narrows reports whether rounded, the float32 nearest to f, has kept its magnitude.
func Narrows(f float64, rounded float32) bool {
	return !math.IsInf(float64(rounded), 0) && (rounded != 0 || f == 0)
}

// Widen returns the float64 with the shortest digits of f, so that 0.1 stays 0.1.
func Widen(f float32) float64 {
	var buffer [24]byte
	wide, _ := strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], float64(f), 'e', -1, 32)), 64) // it reads all that it writes
	return wide
}
