package convert

import (
	"encoding/base64"
	"errors"
	"strings"
)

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

// parseBytes refuses line breaks and stray bits, which would not be written back.
func parseBytes(target *[]byte, text string, alphabet *base64.Encoding, message string) error {
	data, err := alphabet.Strict().DecodeString(text)
	if err != nil || alphabet.EncodedLen(len(data)) != len(text) {
		return errors.New(message)
	}
	*target = data
	return nil
}

// FormatBase64 writes base64 with padding.
func FormatBase64(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

// FormatBase64URL writes base64url without padding, unless the schema accepts it only with that.
func FormatBase64URL(data []byte, accepts func(text string) bool) string {
	text := base64.RawURLEncoding.EncodeToString(data)
	if padded := text + "==="[:-len(text)&3]; !accepts(text) && accepts(padded) {
		return padded
	}
	return text
}
