package formats_test

import (
	"strings"
	"testing"

	"golang.org/x/net/idna"

	"github.com/protogen/protogen/runtime/impl/formats"
)

var label = strings.Repeat("a", 63)

var cases = map[string]struct{ valid, invalid []string }{
	"uuid": {
		[]string{"1439c680-f02d-43f4-a24b-e58bf331d6b5", "1439C680-F02D-F3F4-024B-e58bf331d6b5", "00000000-0000-0000-0000-000000000000"},
		[]string{"", "1439c680f02d43f4a24be58bf331d6b5", "1439c680-f02d-43f4-a24b-e58bf331d6bg", "{1439c680-f02d-43f4-a24b-e58bf331d6b5}"},
	},
	"date": {
		[]string{"2024-02-29", "2000-02-29", "0000-01-01", "9999-12-31"},
		[]string{"", "2023-02-29", "1900-02-29", "2024-04-31", "2024-13-01", "2024-00-10", "2024-1-01", "24-01-01", "+024-01-01", "20240101", "2024-01-0１"},
	},
	"time": {
		[]string{"00:00:00Z", "12:34:56.789z", "08:00:00+23:59", "23:59:60Z", "15:59:60-08:00", "00:29:60+00:30"},
		[]string{"", "12:00:00", "24:00:00Z", "12:60:00Z", "12:00:60Z", "23:59:60+01:00", "12:00:00.Z", "12:00:00,5Z", "12:00:00+24:00", "12:00:00+0100", "1:00:00Z"},
	},
	"date-time": {
		[]string{"2024-02-29T12:00:00Z", "1998-12-31t23:59:60.5z", "2024-01-01T00:00:00-00:00"},
		[]string{"", "2024-02-29", "2024-02-29T", "2024-02-30T12:00:00Z", "2024-02-29 12:00:00Z", "2024-02-29T12:00:00"},
	},
	"duration": {
		[]string{"P1Y2M3DT4H5M6S", "P0D", "PT36H", "P2W", "P1M", "PT1M", "P1DT2S"},
		[]string{"", "P", "PT", "P1", "1D", "P1YT", "P1D2H", "P1W2D", "P2D1Y", "PT0.5S", "-P1D"},
	},
	"hostname": {
		[]string{"a", "example.com", "1a.example", "xn--bcher-kva.example", "A-B.c", label + ".example", strings.Repeat("a.", 126) + "a"},
		[]string{"", ".", "a..b", ".a", "-a", "a-", "a-.b", "a.-b", "a_b", "a b", "bücher.example", label + "a.example", strings.Repeat("a.", 126) + "ab"},
	},
	"email": {
		[]string{"a@example.com", "a.b+c~@localhost", `"a b"@example.com`, `"a@b"@example.com`, "a@[127.0.0.1]", "a@[IPv6:::1]"},
		[]string{"", "a", "@example.com", "a@", ".a@example.com", "a.@example.com", "a..b@example.com", "a b@example.com", "a@b@example.com", "é@example.com", "a@b=c.com", "a@[127.0.0.300]", "a@[::1]", "a@[127.0.0.1", "Ann <a@example.com>"},
	},
	"ipv4": {
		[]string{"0.0.0.0", "255.255.255.255"},
		[]string{"", "1.2.3", "1.2.3.4.5", "256.0.0.1", "01.2.3.4", "1.2.3.4/8", "::ffff:1.2.3.4", "0x7f.0.0.1"},
	},
	"ipv6": {
		[]string{"::", "::1", "1:2:3:4:5:6:7:8", "::ffff:1.2.3.4", "ABCD::"},
		[]string{"", "1.2.3.4", "1::2::3", "12345::", "1:2:3:4:5:6:7", "fe80::1%eth0", "::1/64", "[::1]"},
	},
	"uri": {
		[]string{"http://example.com", "https://u:p@example.com:8/a%20b?c=d/?#e", "mailto:a@example.com", "urn:a:b", "file:///a", "a:", "http://[::1]:80/", "http://[v1.a]/"},
		[]string{"", "/a", "//example.com", "1a:b", "http://a b", "http://a/%2", "http://a/é", "http://a:b/", "http://[1.2.3.4]/", "http://[]/", "http://a/#b#c", `http://a\b`, "http://a/<b>"},
	},
	"uri-reference": {
		[]string{"", "a", "../a", "/a:b", "a/b:c", "//example.com", "?a", "#a", "http://example.com"},
		[]string{":a", "1a:b", `\\a`, "a b", "#a#", "%zz"},
	},
	"json-pointer": {
		[]string{"", "/", "//", "/a/0", "/~0~1", "/é \n"},
		[]string{"a", "#/a", "/~", "/~2"},
	},
}

func TestFormats(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			format := formats.Named(name)
			if format == nil || format.Name != name {
				t.Fatalf("got %v", format)
			}
			for _, s := range c.valid {
				if !format.Valid(s) {
					t.Errorf("%q is refused", s)
				}
				if name != "json-pointer" && (format.Valid(s+"\n") || format.Valid(" "+s)) {
					t.Errorf("%q is accepted with space around it", s)
				}
			}
			for _, s := range c.invalid {
				if format.Valid(s) {
					t.Errorf("%q is accepted", s)
				}
			}
		})
	}
}

func TestUnknownFormat(t *testing.T) {
	if format := formats.Named("colour"); format != nil {
		t.Errorf("got %v", format)
	}
}

// The labels follow the rules of RFC 5891, section 4.2, and RFC 5892, section 2.6 and appendix A.
func TestInternationalLabelsOfAHostname(t *testing.T) {
	for valid, labels := range map[bool][]string{
		true: {
			"실례", "ßς\u0f0b\u3007", "\u06fd\u06fe", "l\u00b7l", "α\u0375β", "א\u05f3ב", "א\u05f4ב", "\u30fbぁ", "\u30fbァ", "\u30fb丈",
			"ب\u0660ب", "\u06f00", "क\u094d\u200dष", "क\u094d\u200cष", "بي\u200cبي",
		},
		false: {
			"실\u302e례", "\u302e실례", "\u0903hello", "\u0300hello", "\u0488hello", "\u0640\u07fa", "\u3031\u3032\u3033\u3034\u3035\u302e\u302f\u303b",
			"a\u00b7l", "\u00b7l", "l\u00b7a", "l\u00b7", "α\u0375s", "α\u0375", "a\u05f3ב", "\u05f3ב", "a\u05f4ב", "\u05f4ב",
			"def\u30fbabc", "\u30fb", "ب\u0660\u06f0", "क\u200dष", "\u200dष", "aa--點看", "☃",
		},
	} {
		for _, label := range labels {
			ascii, _ := idna.Punycode.ToASCII(label) // it also encodes a label that it finds fault with
			if got := formats.Named("hostname").Valid(ascii + ".example"); !strings.HasPrefix(ascii, "xn--") || got != valid {
				t.Errorf("%+q, as %s: valid is %t", label, ascii, got)
			}
		}
	}
	for _, name := range []string{"xn--X", "XN--aa---o47jg78q", "xn--", "xn--abc-"} {
		if formats.Named("hostname").Valid(name) {
			t.Errorf("%s is accepted", name)
		}
	}
}
