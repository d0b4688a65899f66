package stubs

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
)

// stubWords are the locals and imports of the emitted stubs, which no argument may hide.
var stubWords = strings.Fields("args c context ctx err request result server service stubs values wire")

// vetMethods are the names that go vet ties to one signature.
var vetMethods = strings.Fields(`GobDecode GobEncode MarshalJSON MarshalXML ReadByte ReadRune
	UnmarshalJSON UnmarshalXML UnreadByte UnreadRune WriteByte`)

func labelDoc(l model.Label) plan.Doc {
	return plan.Doc{Description: l.Description, Deprecated: l.Deprecated}
}

// resolveServices finds or makes a codec for each schema that a service uses.
func (p *resolver) resolveServices() {
	defined := map[*model.Schema]*plan.Decl{}
	for _, d := range p.Plan.Decls {
		defined[d.Schema] = d
	}
	codecFor := func(s *model.Schema) *plan.Decl {
		if s == nil {
			return nil
		}
		d := defined[s.BareRef()]
		if d == nil {
			d = p.AddUse(s, "") // nameServices gives the hint
		}
		d.InStubs, d.InCalls = true, true
		return d
	}
	for _, source := range p.Doc.Services {
		s := &plan.Service{ID: source.Name, Keyed: source.Keyed, Doc: labelDoc(source.Label), Label: source.Label}
		for _, method := range source.Methods {
			m := &plan.Member{Key: method.Name, Doc: labelDoc(method.Label), Value: codecFor(method.Result), Label: method.Label}
			for _, arg := range method.Args {
				m.Args = append(m.Args, &plan.Arg{Key: arg.Name, Description: arg.Description, Value: codecFor(arg.Schema)})
			}
			s.Members = append(s.Members, m)
		}
		for _, state := range source.States {
			s.Members = append(s.Members, &plan.Member{Key: state.Name, Doc: labelDoc(state.Label), IsState: true, Value: codecFor(state.Schema), Label: state.Label})
		}
		p.Plan.Services = append(p.Plan.Services, s)
	}
}

// nameServices claims the stubs' names in p.scope, after the definitions have theirs.
func (p *builder) nameServices() {
	var claims []naming.Claim
	for _, s := range p.Plan.Services {
		c := labelClaim(s.Label, "Service", &s.Name)
		c.Companions = func(name string) []string {
			s := plan.Service{Name: name}
			return []string{s.Constant(), s.NewClient(), s.Server(), s.Register()}
		}
		claims = append(claims, p.stemClaim(c, s.Label))
	}
	p.Scope.Settle(claims)
	slices.SortFunc(p.Plan.Services, func(a, b *plan.Service) int { return cmp.Compare(a.Name, b.Name) })
	for _, s := range p.Plan.Services {
		s.Bind = p.Scope.Fresh("bind" + s.Name)
		p.nameMembers(s)
	}
}

func labelClaim(label model.Label, suffix string, name *string) naming.Claim {
	c := naming.Claim{Source: label.Name, Grant: func(granted string) { *name = granted }}
	choices := naming.Choices(label.Name)
	for _, choice := range append(choices, choices[0]+suffix) {
		c.Choices = append(c.Choices, naming.Exported(choice))
	}
	return c
}

// stemClaim turns a claim for a stem into one for its client's name. The stem itself stays
// free for a type, as with a service Room and a definition Room.
func (p *builder) stemClaim(c naming.Claim, label model.Label) naming.Claim {
	const suffix = "Client"
	// A fingerprint follows the suffix, and a user's new name need not have it.
	stem := func(client string) string {
		if at := strings.LastIndex(client, suffix); at > 0 {
			return client[:at] + client[at+len(suffix):]
		}
		return client
	}
	for i := range c.Choices {
		c.Choices[i] += suffix
	}
	grant, companions, chosen := c.Grant, c.Companions, ""
	c.Grant = func(client string) { grant(stem(client)) }
	c.Companions = func(client string) []string { return append(companions(stem(client)), stem(client)+suffix) }
	if label.GoName != "" {
		chosen = label.GoName + suffix
	}
	return p.Overridable(c, "", chosen, label.Pos)
}

func (p *builder) nameMembers(s *plan.Service) {
	scope := naming.Scope{}
	for _, name := range vetMethods {
		scope[name] = true
	}
	var claims []naming.Claim
	for _, m := range s.Members {
		claims = append(claims, p.Overridable(labelClaim(m.Label, "Member", &m.Name), s.Client()+".", m.Label.GoName, m.Label.Pos))
	}
	scope.Settle(claims)
	slices.SortFunc(s.Members, func(a, b *plan.Member) int { return cmp.Compare(a.Name, b.Name) })
	for _, m := range s.Members {
		if m.IsState {
			suggest(m.Value, s.Name+m.Name)
		} else {
			suggest(m.Value, s.Name+m.Name+"Result")
		}
		locals := naming.Scope{}
		for _, arg := range m.Args {
			arg.Name = locals.Fresh(argumentName(arg.Key))
			suggest(arg.Value, s.Name+m.Name+naming.Part(arg.Key))
		}
	}
}

// suggest names the type that only d, which may be nil, spells out.
func suggest(d *plan.Decl, hint string) {
	if d != nil && d.Role == plan.Uses {
		d.Hint = hint
	}
}

func argumentName(key string) string {
	part := naming.Part(key)
	switch name := naming.Unexported(part); {
	case token.IsExported(name) || unicode.IsDigit([]rune(name)[0]) || (strings.HasPrefix(name, "codec") && name != "codec"):
		return "arg" + part
	case token.IsKeyword(name) || types.Universe.Lookup(name) != nil || slices.Contains(stubWords, name):
		return name + "Arg"
	default:
		return name
	}
}
