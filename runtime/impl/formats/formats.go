// Package formats checks the "format" keyword for packages generated with -assert-formats.
// It is for generated code only, and apart so that other programs do not link validator.
package formats

import (
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/go-playground/validator/v10"
	"golang.org/x/net/idna"
	"golang.org/x/text/secure/precis"

	"github.com/protogen/protogen/runtime/internal/check"
)

// Named returns the check for a format, or nil where there is none.
func Named(name string) *check.Format {
	if valid := checks[name]; valid != nil {
		return &check.Format{Name: name, Valid: valid}
	}
	return nil
}

// checks uses validator where it agrees with the specification. It does not on
// times, URIs and addresses.
var checks = map[string]func(string) bool{
	"uuid":          tagged("uuid_rfc4122"),
	"date":          isDate,
	"hostname":      isHostname,
	"email":         isEmail,
	"time":          isTime,
	"date-time":     isDateTime,
	"duration":      matching(duration),
	"ipv4":          isIPv4,
	"ipv6":          isIPv6,
	"uri":           func(s string) bool { return isURI(s, true) },
	"uri-reference": func(s string) bool { return isURI(s, false) },
	"json-pointer":  matching(`(/([^~/]|~[01])*)*`),
}

var validate = sync.OnceValue(func() *validator.Validate { return validator.New() })

func tagged(tag string) func(string) bool {
	return func(s string) bool { return validate().Var(s, tag) == nil }
}

func compiled(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + expr + `)$`) })
}

func matching(expr string) func(string) bool {
	re := compiled(expr)
	return func(s string) bool { return re().MatchString(s) }
}

var isDate = tagged("datetime=2006-01-02")

// isHostname adds three rules to validator's: the whole length, no hyphen last in a label, and valid international labels.
func isHostname(s string) bool {
	if len(s) > 253 || strings.Contains(s+".", "-.") || !tagged("hostname_rfc1123")(s) {
		return false
	}
	for label := range strings.SplitSeq(strings.ToLower(s), ".") {
		if strings.HasPrefix(label, "xn--") && !isALabel(label) {
			return false
		}
	}
	return true
}

// isALabel reports whether label is the Punycode of a label that IDNA2008 allows. Package idna follows UTS 46, which
// lets symbols pass and skips the contextual rules of RFC 5892. The identifier class of PRECIS has those.
func isALabel(label string) bool {
	text, err := idna.Registration.ToUnicode(label)
	if err != nil {
		return false
	}
	back, err := idna.Registration.ToASCII(text)
	if err == nil {
		_, err = precis.NewIdentifier().String(text)
	}
	return err == nil && back == label
}

// isEmail leaves the local part to validator, which takes non-ASCII text and knows no address literals.
func isEmail(s string) bool {
	at := strings.LastIndexByte(s, '@')
	if at < 0 || strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) || !tagged("email")(s[:at]+"@example.com") {
		return false
	}
	literal, isLiteral := strings.CutPrefix(s[at+1:], "[")
	if !isLiteral {
		return isHostname(literal)
	}
	literal, closed := strings.CutSuffix(literal, "]")
	if address, ok := strings.CutPrefix(literal, "IPv6:"); ok {
		return closed && isIPv6(address)
	}
	return closed && isIPv4(literal)
}

func isIPv4(s string) bool {
	address, err := netip.ParseAddr(s)
	return err == nil && address.Is4()
}

func isIPv6(s string) bool {
	address, err := netip.ParseAddr(s)
	return err == nil && address.Is6() && address.Zone() == ""
}

var clock = compiled(`([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.\d+)?(?:[Zz]|([+-])([01]\d|2[0-3]):([0-5]\d))`)

// isTime follows RFC 3339, where a leap second falls only in the last minute of a UTC day.
func isTime(s string) bool {
	parts := clock().FindStringSubmatch(s)
	if parts == nil || parts[3] != "60" {
		return parts != nil
	}
	minutes := func(hour, minute string) int {
		h, _ := strconv.Atoi(hour)
		m, _ := strconv.Atoi(minute)
		return 60*h + m
	}
	const day = 24 * 60
	offset := minutes(parts[5], parts[6])
	if parts[4] == "-" {
		offset = -offset
	}
	return (minutes(parts[1], parts[2])-offset+day)%day == day-1
}

func isDateTime(s string) bool {
	return len(s) > 10 && (s[10] == 'T' || s[10] == 't') && isDate(s[:10]) && isTime(s[11:])
}

// The grammar of RFC 3339, appendix A.
const (
	durationTime = `T(\d+H(\d+M(\d+S)?)?|\d+M(\d+S)?|\d+S)`
	duration     = `P((\d+D|\d+M(\d+D)?|\d+Y(\d+M(\d+D)?)?)(` + durationTime + `)?|` + durationTime + `|\d+W)`
)

// The grammar of RFC 3986. The groups are the scheme, an IP literal, and a path without an authority.
const (
	plain     = `[\w.~!$&'()*+,;=-]|%[0-9A-Fa-f]{2}`
	pathChar  = `(?:` + plain + `|[:@])`
	authority = `(?:(?:` + plain + `|:)*@)?(?:(\[[^\]]*\])|(?:` + plain + `)*)(?::\d*)?`
	tail      = `(?:` + pathChar + `|[/?])*`
)

var (
	reference = compiled(`(?:([A-Za-z][A-Za-z0-9+.-]*):)?` +
		`(?://` + authority + `(?:/` + pathChar + `*)*|(/?(?:` + pathChar + `+(?:/` + pathChar + `*)*)?))` +
		`(?:\?` + tail + `)?(?:#` + tail + `)?`)
	isFutureIP = matching(`[Vv][0-9A-Fa-f]+\.[\w.~!$&'()*+,;=:-]+`)
)

func isURI(s string, absolute bool) bool {
	parts := reference().FindStringSubmatch(s)
	if parts == nil {
		return false
	}
	scheme, literal, path := parts[1], parts[2], parts[3]
	if first, _, _ := strings.Cut(path, "/"); scheme == "" && (absolute || strings.Contains(first, ":")) {
		return false
	}
	return literal == "" || isIPv6(literal[1:len(literal)-1]) || isFutureIP(literal[1:len(literal)-1])
}
