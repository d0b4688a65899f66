package diff

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
	"github.com/protogen/protogen/internal/tools/solve"
)

var seeds = flag.Uint64("seeds", 400, "the number of random schemas in each property test")

type oraclePattern struct{ *regexp2.Regexp }

func (p oraclePattern) MatchString(s string) bool {
	ok, _ := p.Regexp.MatchString(s)
	return ok
}

// oracle judges JSON by the schema's own text, with none of our code in between.
func oracle(t *testing.T, schema string) func(instance string) bool {
	t.Helper()
	parse := func(text string) any {
		v, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		return v
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) {
		re, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
		return oraclePattern{re}, err
	})
	if err := compiler.AddResource("urn:test:schema", parse(schema)); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("urn:test:schema")
	if err != nil {
		t.Fatal(err)
	}
	return func(instance string) bool { return compiled.Validate(parse(instance)) == nil }
}

func has(findings []Finding, kind Breaks) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Breaks == kind })
}

// samples returns valid values of c from the solver, after checking them.
func samples(t *testing.T, d dice, c *catalog.Catalog, accepts func(string) bool) []string {
	t.Helper()
	var texts []string
	solver := solve.New(c.All...)
	for range 30 {
		if v := solver.Random(c.Root, d.Rand).Value; v != nil {
			if texts = append(texts, v.String()); !accepts(v.String()) {
				t.Fatalf("the sample %s is invalid", v)
			}
		}
	}
	return texts
}

// checkEdit reports whether the two documents were shown to differ, and whether anything was undecided.
func checkEdit(t *testing.T, d dice, oldText, newText string) (differ, undecided bool) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("\nOLD %s\nNEW %s", oldText, newText)
		}
	}()
	before, after := catalogtest.Parse(t, oldText), catalogtest.Parse(t, newText)
	oldAccepts, newAccepts := oracle(t, oldText), oracle(t, newText)
	findings := Wire(t.Context(), before, after, Options{})
	for _, f := range findings {
		witness := string(f.Witness)
		if f.Breaks != Unknown && (oldAccepts(witness) != (f.Breaks == NewReaders) || newAccepts(witness) != (f.Breaks == OldReaders)) {
			t.Fatalf("the witness does not hold: %+v", f)
		}
		if strings.Contains(f.Reason, "an example was found") {
			t.Fatalf("the solver's example is wrong: %+v", f)
		}
	}
	instances := append(samples(t, d, before, oldAccepts), samples(t, d, after, newAccepts)...)
	for range 100 {
		instances = append(instances, encode(d.value(2)))
	}
	for _, instance := range instances {
		was, is := oldAccepts(instance), newAccepts(instance)
		if kind := map[bool]Breaks{true: NewReaders, false: OldReaders}[was]; was != is && !has(findings, kind) && !has(findings, Unknown) {
			t.Fatalf("%s breaks %s, and that is reported as safe", instance, kind)
		}
	}
	if has(findings, Unknown) {
		t.Logf("undecided: %s\nOLD %s\nNEW %s", NewReport(findings), oldText, newText)
	}
	return has(findings, NewReaders) || has(findings, OldReaders), has(findings, Unknown)
}

func TestRandomEdits(t *testing.T) {
	var differ, undecided uint64
	for seed := range *seeds {
		d := dice{rand.New(rand.NewPCG(seed, 1))}
		document := d.document()
		edited := d.edit(d.edit(document))
		if seed%4 == 0 {
			edited = d.respell(edited)
		}
		shown, open := checkEdit(t, d, encode(document), encode(edited))
		if shown {
			differ++
		}
		if open {
			undecided++
		}
	}
	t.Logf("of %d edits, %d have a witness and %d something undecided", *seeds, differ, undecided)
	if differ < *seeds/5 || undecided > *seeds/50 {
		t.Errorf("too few edits are decided")
	}
}

// The loader lowers these keywords, and the oracle reads them as they are written.
func TestRandomEditsOfUnevaluatedKeywords(t *testing.T) {
	for seed := range *seeds / 4 {
		d := dice{rand.New(rand.NewPCG(seed, 3))}
		document := d.document()
		document[one(d, "unevaluatedProperties", "unevaluatedItems")] = one(d, false, d.schema(1, true))
		checkEdit(t, d, encode(document), encode(d.edit(document)))
	}
}

func TestRandomRespellings(t *testing.T) {
	var undecided uint64
	for seed := range *seeds {
		d := dice{rand.New(rand.NewPCG(seed, 2))}
		document := d.document()
		oldText, newText := encode(document), strings.NewReplacer(`"A"`, `"Z"`, `/A"`, `/Z"`).Replace(encode(d.respell(document)))
		findings := Wire(t.Context(), catalogtest.Parse(t, oldText), catalogtest.Parse(t, newText), Options{})
		if has(findings, NewReaders) || has(findings, OldReaders) {
			t.Fatalf("%s\nOLD %s\nNEW %s", NewReport(findings), oldText, newText)
		}
		if findings != nil {
			undecided++
			t.Logf("undecided: %s\nOLD %s\nNEW %s", NewReport(findings), oldText, newText)
		}
	}
	if t.Logf("of %d respellings, %d are undecided", *seeds, undecided); undecided > *seeds/100 {
		t.Errorf("too few respellings are proved equal")
	}
}

func FuzzEdit(f *testing.F) {
	f.Add(uint64(1), uint64(2))
	f.Fuzz(func(t *testing.T, a, b uint64) {
		d := dice{rand.New(rand.NewPCG(a, b))}
		document := d.document()
		checkEdit(t, d, encode(document), encode(one(d, d.edit(document), any(d.document()))))
	})
}
