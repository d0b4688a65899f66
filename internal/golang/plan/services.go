package plan

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/schema/model"
)

// A Service is the stubs for an entry of x-services.
type Service struct {
	ID    string
	Keyed bool
	Doc   Doc
	// Name is the stem of the names that the methods of Service give.
	Name string
	// Bind names the function that turns a server into members.
	Bind string
	// Members is sorted by name.
	Members []*Member

	label model.Label
}

// Constant names the constant for the id.
func (s Service) Constant() string { return s.Name + "ServiceID" }

// Client names the client's type.
func (s Service) Client() string { return s.Name + "Client" }

// NewClient names the client's constructor.
func (s Service) NewClient() string { return "New" + s.Client() }

// Server names the interface that a server implements.
func (s Service) Server() string { return s.Name + "Server" }

// Register names the function that registers the service.
func (s Service) Register() string { return "Register" + s.Name }

// A Member is a method or a state.
type Member struct {
	Key, Name string
	Doc       Doc
	IsState   bool
	Args      []*Arg
	// Value has the codec for the state or the result. It is nil for a method without one.
	Value *Decl
	// Outline is that of a state, if it has one.
	Outline *Outline

	label model.Label
}

// An Arg is an argument of a method.
type Arg struct {
	Key, Name   string
	Description string
	Value       *Decl
}

// stubWords are the locals and imports of the emitted stubs, which no argument may hide.
var stubWords = strings.Fields("args c context ctx err request result server service stubs values wire")

// vetMethods are the names that go vet ties to one signature.
var vetMethods = strings.Fields(`GobDecode GobEncode MarshalJSON MarshalXML ReadByte ReadRune
	UnmarshalJSON UnmarshalXML UnreadByte UnreadRune WriteByte`)

func labelDoc(l model.Label) Doc { return Doc{Description: l.Description, Deprecated: l.Deprecated} }

// resolveServices finds or makes a codec for each schema that a service uses.
func (p *planner) resolveServices() {
	defined := map[*model.Schema]*Decl{}
	for _, d := range p.plan.Decls {
		defined[d.schema] = d
	}
	codecFor := func(s *model.Schema) *Decl {
		if s == nil {
			return nil
		}
		d := defined[s.BareRef()]
		if d == nil {
			d = p.use(s, "") // nameServices gives the hint
		}
		d.inStubs, d.inCalls = true, true
		return d
	}
	for _, source := range p.doc.Services {
		s := &Service{ID: source.Name, Keyed: source.Keyed, Doc: labelDoc(source.Label), label: source.Label}
		for _, method := range source.Methods {
			m := &Member{Key: method.Name, Doc: labelDoc(method.Label), Value: codecFor(method.Result), label: method.Label}
			for _, arg := range method.Args {
				m.Args = append(m.Args, &Arg{Key: arg.Name, Description: arg.Description, Value: codecFor(arg.Schema)})
			}
			s.Members = append(s.Members, m)
		}
		for _, state := range source.States {
			s.Members = append(s.Members, &Member{Key: state.Name, Doc: labelDoc(state.Label), IsState: true, Value: codecFor(state.Schema), label: state.Label})
		}
		p.plan.Services = append(p.plan.Services, s)
	}
}

// nameServices claims the stubs' names in p.scope, after the definitions have theirs.
func (p *planner) nameServices() {
	var claims []naming.Claim
	for _, s := range p.plan.Services {
		c := labelClaim(s.label, "Service", &s.Name)
		c.Companions = func(name string) []string {
			s := Service{Name: name}
			return []string{s.Constant(), s.NewClient(), s.Server(), s.Register()}
		}
		claims = append(claims, p.stemClaim(c, s.label))
	}
	p.scope.Settle(claims)
	slices.SortFunc(p.plan.Services, func(a, b *Service) int { return cmp.Compare(a.Name, b.Name) })
	for _, s := range p.plan.Services {
		s.Bind = p.scope.Fresh("bind" + s.Name)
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
func (p *planner) stemClaim(c naming.Claim, label model.Label) naming.Claim {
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
	return p.overridable(c, "", chosen, label.Pos)
}

func (p *planner) nameMembers(s *Service) {
	scope := naming.Scope{}
	for _, name := range vetMethods {
		scope[name] = true
	}
	var claims []naming.Claim
	for _, m := range s.Members {
		claims = append(claims, p.overridable(labelClaim(m.label, "Member", &m.Name), s.Client()+".", m.label.GoName, m.label.Pos))
	}
	scope.Settle(claims)
	slices.SortFunc(s.Members, func(a, b *Member) int { return cmp.Compare(a.Name, b.Name) })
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
func suggest(d *Decl, hint string) {
	if d != nil && d.Role == Uses {
		d.hint = hint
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
