package convert

import (
	"math"
	"testing"
	"time"

	"github.com/protogen/protogen/runtime/impl/formats"
)

// FuzzParseTime checks that only a date-time is taken, and that it is written as the same instant.
func FuzzParseTime(f *testing.F) {
	for _, text := range []string{"2024-02-29T12:00:00Z", "0000-01-01t00:00:00.123456789-23:59", "2016-12-31T23:59:60Z", "2024-02-29T12:00:00.Z", "2024-02-29T1:00:00+1:00"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var at, back time.Time
		if ParseTime(&at, text) != nil {
			return
		}
		written, err := FormatTime(&at)
		if !formats.Named("date-time").Valid(text) || err != nil || ParseTime(&back, written) != nil || !back.Equal(at) {
			t.Errorf("%q is taken, and written as %q, %v", text, written, err)
		}
	})
}

func TestAZoneOfOddSecondsKeepsItsInstant(t *testing.T) {
	at := time.Date(1890, 1, 1, 0, 0, 0, 0, time.FixedZone("LMT", 61))
	if text, err := FormatTime(&at); text != "1889-12-31T23:58:59Z" {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestBase64URLTakesPaddingAndWritesNone(t *testing.T) {
	for _, text := range []string{"-_8", "-_8="} {
		var data []byte
		err := ParseBase64URL(&data, text)
		if written := FormatBase64URL(data, func(string) bool { return true }); err != nil || string(data) != "\xfb\xff" || written != "-_8" {
			t.Errorf("%s gives %q, %v, and then %s", text, data, err, written)
		}
	}
}

func TestWidenKeepsTheShortestDigits(t *testing.T) {
	for narrow, want := range map[float32]float64{0.1: 0.1, 16777216: 16777216, 4294967296: 4294967296, 1e11: 1e11, math.MaxFloat32: 3.4028235e38} {
		if got := Widen(narrow); got != want || !Narrows(got, float32(got)) {
			t.Errorf("%v widens to %v", narrow, got)
		}
	}
}

func TestBase64ThatWouldBeWrittenBackOtherwiseIsRefused(t *testing.T) {
	for _, text := range []string{"null\n", "aGl=", "aG\rk="} {
		if err := ParseBase64(new([]byte), text); err == nil {
			t.Errorf("%q is taken", text)
		}
	}
}
