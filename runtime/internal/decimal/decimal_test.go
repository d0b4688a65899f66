package decimal

import (
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestPowers(t *testing.T) {
	for i, got := range powers {
		exact, _ := new(big.Rat).SetString("1e" + strconv.Itoa(i-maxPower))
		scaled := new(big.Int).Lsh(exact.Num(), 400)
		scaled.Quo(scaled, exact.Denom()).Rsh(scaled, uint(400+log2Power(i-maxPower)-63))
		if scaled.BitLen() != 64 || scaled.Uint64() != got {
			t.Errorf("10^%d is %#x, not %#x", i-maxPower, scaled, got)
		}
	}
}

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?`)

// checkScan reports whether text was read, and fails where it was read wrongly.
func checkScan(t *testing.T, text string) bool {
	t.Helper()
	var w Window
	copy(w[:], text)
	s, size := Scan(&w)
	if n, length := Natural(&w); length > 0 && (length != size || s != Short{Digits: n, Plain: true}) {
		t.Fatalf("%s is the natural %d of size %d, but scans as %+v of size %d", text, n, length, s, size)
	}
	if size == 0 {
		return false
	}
	if text[:size] != jsonNumber.FindString(text) {
		t.Fatalf("%s has size %d", text, size)
	}
	got, ok := s.Float()
	if want, _ := strconv.ParseFloat(text[:size], 64); ok && math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("%s is read as %v, not %v", text, got, want)
	}
	return ok
}

func checkPut(t *testing.T, f float64) string {
	t.Helper()
	want := jsontext.AppendFloat(nil, f, 64)
	if math.Abs(f) >= 1<<53 {
		want = strconv.AppendFloat(nil, f, 'e', -1, 64)
	}
	var w Window
	if got := w[:PutFloat(&w, f)]; string(got) != string(want) {
		t.Fatalf("%s is written as %s", want, got)
	}
	return string(want)
}

func TestRandomFloats(t *testing.T) {
	const rounds = 30_000
	random, read := rand.New(rand.NewPCG(1, 2)), 0
	for range rounds {
		f := math.Ldexp(random.Float64()-0.5, random.IntN(100)-30)
		few, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'e', random.IntN(16), 64), 64)
		coarse := math.Float64frombits(math.Float64bits(f) &^ (1<<random.IntN(53) - 1))
		for _, f := range []float64{f, few, coarse} {
			if checkScan(t, checkPut(t, f)+",") {
				read++
			}
		}
		checkScan(t, strconv.FormatUint(random.Uint64()>>random.IntN(64), 10)+"e"+strconv.Itoa(random.IntN(140)-70))
		checkScan(t, strconv.FormatFloat(f, 'f', random.IntN(40), 64))
	}
	if read < 3*rounds*98/100 {
		t.Errorf("only %d of %d floats were read", read, 3*rounds)
	}
}

func TestFloatsAtTheEdges(t *testing.T) {
	for e := -80; e <= 80; e++ {
		for _, f := range []float64{math.Ldexp(1, e), math.Pow10(e), 0, math.MaxFloat64, math.SmallestNonzeroFloat64} {
			for _, f := range []float64{f, -f, math.Nextafter(f, 0), math.Nextafter(f, math.MaxFloat64)} {
				checkScan(t, checkPut(t, f))
			}
		}
	}
}

func TestIntegers(t *testing.T) {
	var w Window
	for power := uint64(1); power != 0; power *= 10 { // it wraps round, through many large numbers, to 0
		for _, n := range []uint64{power - 1, power, power + 1, -power} {
			if got := string(w[:PutUint(&w, 0, n)]); got != strconv.FormatUint(n, 10) {
				t.Errorf("%d is written as %s", n, got)
			}
			if got := string(w[:PutInt(&w, int64(n))]); got != strconv.FormatInt(int64(n), 10) {
				t.Errorf("%d is written as %s", int64(n), got)
			}
			checkScan(t, strconv.FormatUint(n, 10))
		}
	}
}

func FuzzNumbers(f *testing.F) {
	for _, text := range []string{"", "-", "01", "-0", "1.", ".5", "1e", "1e+", "1E-07", "0.000001234567890123456789", "9007199254740993", "1e00001"} {
		f.Add(text, 0.3)
	}
	f.Fuzz(func(t *testing.T, text string, f float64) {
		checkScan(t, text)
		if math.Abs(f) <= math.MaxFloat64 {
			checkScan(t, checkPut(t, f))
		}
	})
}
