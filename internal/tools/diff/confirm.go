package diff

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/protogen/protogen/internal/schema/bundle"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/solve"
	"github.com/protogen/protogen/runtime/impl/formats"
	"github.com/protogen/protogen/runtime/wire"
)

// A Referee judges values with santhosh-tekuri/jsonschema, which shares no checking code with the
// solver or the codecs. It reads a schema's bundle, since it knows neither YAML nor every dialect,
// and it reads nothing else. The zero Referee is ready.
type Referee struct {
	compiled map[*model.Schema]*jsonschema.Schema
}

// confirm has the referee and our own checker judge a witness, and returns why it is rejected.
func (r *Referee) confirm(witness []byte, accepting, rejecting *model.Schema) (reason string, _ error) {
	v, err := solve.Parse(witness)
	if err != nil {
		return "", fmt.Errorf("the example that was found is no message: %w", err)
	}
	rejection := check.Value(rejecting, v)
	agreed := check.Accepts(accepting, v) && errors.Is(rejection, wire.ErrSchema)
	for _, p := range []*model.Schema{accepting, rejecting} {
		accepted, err := r.Accepts(p, v)
		if err != nil {
			return "", fmt.Errorf("an example was found and cannot be confirmed: %w", err)
		}
		agreed = agreed && accepted == (p == accepting)
	}
	if !agreed {
		return "", errors.New("an example was found, and the validators do not confirm it")
	}
	return rejection.Error(), nil
}

// Accepts reports whether p accepts v.
func (r *Referee) Accepts(p *model.Schema, v wire.Value) (bool, error) {
	if room := maxRefereeSteps; !affordable(p, v, &room) {
		return false, errors.New("the schema has too many routes to one value for the independent validator")
	}
	if r.compiled[p] == nil {
		schema, err := compileForReferee(p)
		if err != nil {
			return false, err
		}
		if r.compiled == nil {
			r.compiled = map[*model.Schema]*jsonschema.Schema{}
		}
		r.compiled[p] = schema
	}
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(v.AppendJSON(nil)))
	return err == nil && r.compiled[p].Validate(instance) == nil, err
}

func compileForReferee(p *model.Schema) (*jsonschema.Schema, error) {
	const url = "urn:protogen:schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) {
		p, err := ecma.Compile(source)
		return refereePattern{p}, err
	})
	compiler.AssertFormat() // the constraints hold only the formats that are to be enforced
	for each := range catalog.Reach(p) {
		if each.AssertFormat {
			compiler.RegisterFormat(refereeFormat(each.Format))
		}
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(bundle.Schema(p, model.Constraints)))
	if err = errors.Join(err, compiler.AddResource(url, document)); err != nil {
		return nil, err
	}
	return compiler.Compile(url)
}

type refereePattern struct{ *ecma.Pattern }

func (p refereePattern) String() string { return p.Source }

// refereeFormat makes a format mean what it does in generated code.
func refereeFormat(name string) *jsonschema.Format {
	return &jsonschema.Format{Name: name, Validate: func(v any) error {
		if text, ok := v.(string); ok && !formats.Named(name).Valid(text) {
			return errors.New("is not of the format")
		}
		return nil
	}}
}

const maxRefereeSteps = 2_000_000

// affordable counts the schemas that a validator with no memory would apply to v and its children.
func affordable(p *model.Schema, v wire.Value, room *int) bool {
	*room--
	shape := solve.Shape{Parts: []*model.Schema{p}}
	all := func(v wire.Value, schemas ...*model.Schema) bool {
		return !slices.ContainsFunc(schemas, func(q *model.Schema) bool { return *room < 0 || (q != nil && !affordable(q, v, room)) })
	}
	ok, i := all(v, slices.Collect(p.InPlace())...), 0
	for key, child := range v.Entries() {
		ok = ok && all(child, shape.Property(key)...) && all(wire.Value{}, p.PropertyNames)
	}
	for child := range v.Elements() {
		ok, i = ok && all(child, append(shape.Element(i), p.Contains)...), i+1
	}
	return ok
}
