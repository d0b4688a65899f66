package diff

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/export"
	"github.com/protogen/protogen/internal/tools/solve"
	"github.com/protogen/protogen/runtime/impl/formats"
	"github.com/protogen/protogen/runtime/wire"
)

// A side is OLD or NEW.
type side struct {
	*catalog.Catalog
	label       string
	definitions map[string]*model.Schema
	referee     *Referee
}

func (s *side) definition(name string) *model.Schema {
	if s.definitions == nil {
		s.definitions = map[string]*model.Schema{}
		for _, p := range s.Defs {
			s.definitions[s.Name(p)] = p
		}
	}
	return s.definitions[name]
}

// confirm has the referee and our own checker judge a witness, and returns why it is rejected.
func confirm(witness []byte, from *side, accepting *model.Schema, to *side, rejecting *model.Schema) (reason string, _ error) {
	v, err := wire.ParseJSON(witness, wire.MaxDepth(512))
	if err != nil {
		return "", fmt.Errorf("the example that was found is no message: %w", err)
	}
	rejection := check.Value(rejecting, v)
	agreed := check.Accepts(accepting, v) && errors.Is(rejection, wire.ErrSchema)
	for s, p := range map[*side]*model.Schema{from: accepting, to: rejecting} {
		if s.referee == nil {
			s.referee = NewReferee(s.Catalog)
		}
		accepted, err := s.referee.Accepts(p, v)
		if err != nil {
			return "", fmt.Errorf("an example was found and cannot be confirmed: %w", err)
		}
		agreed = agreed && accepted == (s == from)
	}
	if !agreed {
		return "", errors.New("an example was found, and the validators do not confirm it")
	}
	return rejection.Error(), nil
}

// A Referee judges values with santhosh-tekuri/jsonschema, which shares no checking code
// with the solver or the codecs. It reads the exported form of a document, since it knows
// neither YAML nor every dialect, and it reads nothing else.
type Referee struct {
	catalog  *catalog.Catalog
	compiler *jsonschema.Compiler
	err      error
}

const refereeURL = "urn:protogen:schema"

// NewReferee returns a referee for c.
func NewReferee(c *catalog.Catalog) *Referee {
	r := &Referee{catalog: c, compiler: jsonschema.NewCompiler()}
	r.compiler.UseLoader(jsonschema.SchemeURLLoader{})
	r.compiler.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) {
		p, err := ecma.Compile(source)
		return refereePattern{p}, err
	})
	if slices.ContainsFunc(c.All, func(p *model.Schema) bool { return p.AssertFormat }) {
		r.compiler.AssertFormat()
		for _, p := range c.All {
			r.compiler.RegisterFormat(refereeFormat(p.Format))
		}
	}
	text, err := export.JSONSchema(c)
	if r.err = err; err != nil {
		return r
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	r.err = errors.Join(err, r.compiler.AddResource(refereeURL, document))
	return r
}

type refereePattern struct{ *ecma.Pattern }

func (p refereePattern) String() string { return p.Source }

// refereeFormat makes a format mean what it does in generated code.
func refereeFormat(name string) *jsonschema.Format {
	return &jsonschema.Format{Name: name, Validate: func(v any) error {
		if text, ok := v.(string); ok && formats.Named(name) != nil && !formats.Named(name).Valid(text) {
			return errors.New("is not of the format")
		}
		return nil
	}}
}

// Accepts reports whether p accepts v. p is the catalog's root, its Any, or one of its named schemas.
func (r *Referee) Accepts(p *model.Schema, v wire.Value) (bool, error) {
	if r.err != nil {
		return false, r.err
	}
	if p == r.catalog.Any && r.catalog.Library {
		for _, each := range p.AnyOf {
			if ok, err := r.Accepts(each, v); ok || err != nil {
				return ok, err
			}
		}
		return false, nil
	}
	if room := maxRefereeSteps; !affordable(p, v, &room) {
		return false, errors.New("the schema has too many routes to one value for the independent validator")
	}
	schema, err := r.compiler.Compile(refereeURL + export.Reference(r.catalog, p))
	if err != nil {
		return false, err
	}
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(v.AppendJSON(nil)))
	return err == nil && schema.Validate(instance) == nil, err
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
