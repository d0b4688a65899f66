// Package convert carries Go's own types for times, bytes and float32 to and from the wire, without changing a value in silence.
package convert

import (
	"errors"
	"strings"
	"time"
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

// IsWrittenBack reports whether FormatTime gives text for the time that ParseTime has read from it. It may deny that wrongly.
func IsWrittenBack(text string) bool {
	const seconds = len("0000-00-00T00:00:00")
	last := len(text) - 1
	return text[10] == 'T' && text[last] == 'Z' && (last == seconds || text[last-1] != '0')
}
