package wsguard

import (
	"errors"
	"fmt"
	"net/netip"
	"path"
	"strings"
	"unicode"
)

// CheckOrigin returns an error for an entry of a handler's Origins that no page's origin can match.
func CheckOrigin(origin string) error {
	if _, err := originPattern(origin); err != nil {
		return fmt.Errorf("the origin %q can never match: %w", origin, err)
	}
	return nil
}

// originPatterns returns the patterns for the entries of a handler's Origins.
func originPatterns(origins []string) []string {
	var patterns []string
	for _, origin := range origins {
		pattern, err := originPattern(origin)
		if err != nil {
			pattern = origin // a program that is no browser may send anything
		}
		if _, err := path.Match(pattern, ""); err == nil { // a bad one would hide those after it
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// originPattern spells origin as a browser's Origin header would, in the syntax of path.Match.
func originPattern(origin string) (string, error) {
	scheme, host, hasScheme := strings.Cut(strings.ToLower(origin), "://")
	if !hasScheme {
		scheme, host = "", scheme
	}
	host = strings.TrimSuffix(host, "/")
	if port, ok := defaultPorts[scheme]; ok {
		host = strings.TrimSuffix(host, port)
	}
	switch {
	case host == "" || host == "null":
		return "", errors.New("it has no host")
	case scheme == "ws" || scheme == "wss":
		return "", errors.New("an origin is the address of the page, which starts with http:// or https://")
	case strings.ContainsAny(host, "/#@"):
		return "", errors.New("an origin has only a scheme, a host and a port")
	case strings.ContainsFunc(host, func(r rune) bool { return r <= ' ' || r == ',' || r > unicode.MaxASCII }):
		return "", errors.New("give one host in ASCII, and an international name in its xn-- form")
	}
	if inner, port, ok := strings.Cut(host, "]"); ok && strings.HasPrefix(inner, "[") && strings.Contains(inner, ":") {
		if address, err := netip.ParseAddr(inner[1:]); err == nil && !address.Is4In6() {
			inner = "[" + address.String()
		}
		host = `\` + inner + `\]` + port // path.Match would take the brackets for a class of characters
	} else if strings.Count(host, ":") > 1 && !strings.ContainsAny(host, `[*?`) {
		return "", errors.New("an IPv6 address stands in brackets")
	}
	if hasScheme {
		host = scheme + "://" + host
	}
	_, err := path.Match(host, "")
	return host, err
}
