package names

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/schema/model"
)

// FixedName takes a name that the documentation fixes. Where a definition has it, ours gains HTTP.
func (p *Namer) FixedName(verb, noun string) string {
	for p.Scope[verb+noun] || p.final[verb+noun] {
		noun = "HTTP" + noun
	}
	p.Scope[verb+noun], p.final[verb+noun] = true, true
	return verb + noun
}

// Overridable lets the user decide c's name: by chosen, which comes from the schema, or by
// renaming prefix plus the name that c is granted. Not getting such a name is an error, unless an API document
// has chosen it: that is someone else's, and may be meant for another generator.
func (p *Namer) Overridable(c naming.Claim, prefix, chosen string, at diag.Pos) naming.Claim {
	suggested := chosen != "" && p.Doc.API != nil && !slices.Contains(slices.Collect(maps.Values(p.renames)), chosen)
	if chosen != "" {
		if !suggested {
			c.Choices = nil
		}
		c.Choices, c.Rank = append([]string{chosen}, c.Choices...), min(c.Rank, -1)
	}
	grant, companions := c.Grant, c.Companions
	c.Grant = func(name string) {
		free := chosen == "" || name == chosen
		want := cmp.Or(chosen, name)
		if !free && suggested {
			p.Plan.Warnings.Addf(at, "the name %s is already taken, so this is named %s", chosen, name)
			free = true
		}
		if renamed, ok := p.renames[prefix+name]; ok {
			p.renamed[prefix+name], want, name = true, renamed, renamed
		}
		if prefix != unnamedStruct && !p.final.Take(prefix+name, companions) || !free {
			p.Problems.Addf(at, "the name %s, or one derived from it, is already taken", want)
		}
		grant(name)
	}
	return c
}

// TakeSpare takes a name that nothing needs, if it is free before and after renaming.
func (p *Namer) TakeSpare(name string, companions func(string) []string) bool {
	return p.Scope.Take(name, companions) && p.final.Take(name, companions)
}

func companionsOf(t *plan.Type) func(string) []string {
	return func(name string) []string {
		if t.Form == plan.Union {
			return []string{name + "Codec", "Match" + name}
		}
		return []string{name + "Codec"}
	}
}

func (p *Namer) nameDefinitions() {
	var claims []naming.Claim
	namesakes := map[string][]*model.Schema{} // of other files
	for _, d := range p.Plan.Decls {
		if s := d.Schema; d.Role != plan.Uses && p.isOfOtherFile(s) {
			namesakes[p.DefinitionName(s)] = append(namesakes[p.DefinitionName(s)], s)
		}
	}
	for _, d := range p.Plan.Decls {
		if d.Role == plan.Uses {
			continue
		}
		s, t := d.Schema, d.Ref.Type
		text := p.DefinitionText(s)
		c := naming.Claim{Source: strings.Join(append(slices.Clone(s.Scope), text), "/"), Companions: companionsOf(t), Rank: 1 + len(s.Scope)}
		choices := naming.Choices(text)
		switch {
		case s == p.Doc.Root:
			c.Rank, choices = 100, append(choices, choices[0]+"Root")
			if p.Name != "" {
				c.Rank = -2
			}
		case len(s.Scope) > 0 && (!p.isOfOtherFile(s) || len(namesakes[p.DefinitionName(s)]) == 1):
			qualifier := naming.Part(s.Scope[len(s.Scope)-1])
			choices = slices.Insert(choices, 1, qualifier+choices[0])
		case s.File != p.Doc.File:
			path, err := filepath.Rel(filepath.Dir(p.Doc.File), s.File)
			if err == nil {
				c.Source = filepath.ToSlash(path) + "#" + c.Source
			}
			qualifier := fileQualifier(s, err == nil && filepath.Dir(path) == ".")
			choices, c.Rank = slices.Insert(choices, 1, qualifier+choices[0]), 50
			if rivals := namesakes[p.DefinitionName(s)]; len(rivals) > 1 { // none has a better right to the plain name
				choices[0] = naming.Join(distinguisher(s, rivals), choices[0])
			}
		}
		for _, choice := range slices.Insert(choices, len(choices)-len(naming.Choices(text))+2, choices[0]+"Type") {
			c.Choices = append(c.Choices, naming.Exported(choice))
		}
		c.Grant = func(name string) {
			if d.Name, p.definitions[name] = name, true; d.Role == plan.Defines {
				own := p.draftOf(t)
				t.Name, own.stems, own.segment, own.home = name, []string{name}, name, p.homeOf(s, name)
			}
		}
		switch {
		case s == p.Doc.Root:
			d.Doc.Summary = "the schema's root"
		case !strings.EqualFold(strings.Join(naming.Words(text), ""), p.DefinitionName(s)):
			d.Doc.Summary = plan.TextValue(text).String() + " in the schema"
		}
		claims = append(claims, p.Overridable(c, "", p.ChosenFor(s), s.Pos))
	}
	p.Scope.Settle(claims)
}

// isOfOtherFile reports whether s is another file, or one of the definitions at the top of one.
func (p *Namer) isOfOtherFile(s *model.Schema) bool {
	return s.File != p.Doc.File && (len(s.Scope) == 0 || slices.Equal(s.Scope, []string{model.Stem(s.File)}))
}

// homeOf returns the name of the component or the operation that a definition is, or is a part of.
func (p *Namer) homeOf(s *model.Schema, name string) home {
	at := home{name: name, room: MostAdded}
	if strings.HasPrefix(s.Pointer, "/paths/") || strings.HasPrefix(s.Pointer, "/webhooks/") {
		at.room -= len(bodySuffix.FindString(name))
	}
	return at
}

var bodySuffix = regexp.MustCompile(`(Request|Response|Params|Event|Item|Result)(\d\w\w|Default)?$`)

// distinguisher returns the last part of the path of s that none of its namesakes in other files has in that place.
func distinguisher(s *model.Schema, namesakes []*model.Schema) string {
	parts := func(s *model.Schema) []string {
		all := append(strings.Split(filepath.ToSlash(filepath.Dir(s.File)), "/"), model.Stem(s.File))
		slices.Reverse(all)
		return all
	}
	own := parts(s)
	for i, part := range own {
		if naming.Words(part) != nil && !slices.ContainsFunc(namesakes, func(other *model.Schema) bool {
			theirs := parts(other)
			return other != s && i < len(theirs) && theirs[i] == part
		}) {
			return naming.Part(part)
		}
	}
	return ""
}

// fileQualifier tells s, from another file, from a definition of the same name. A whole file is
// named after itself already, so it takes its folder's name, unless that is the main file's folder.
func fileQualifier(s *model.Schema, besideMain bool) string {
	switch {
	case s.Pointer != "":
		return naming.Part(model.Stem(s.File))
	case besideMain:
		return "File"
	}
	return naming.Part(filepath.Base(filepath.Dir(s.File)))
}

// nameRest names the nameless types, and then what hangs on a type's name.
func (p *Namer) nameRest() {
	for _, t := range p.Used {
		p.nameFields(t, unnamedStruct)
	}
	p.collectPlaces()
	p.nameNameless()
	p.nameUnknowns()
	for _, t := range p.Used {
		if len(p.renames) > 0 && t.Name != "" {
			p.nameFields(t, t.Name+".")
		}
		p.aliasFields(t)
		slices.SortFunc(t.Unions, byName)
		slices.SortFunc(t.Leaves, byName)
	}
	for _, d := range p.Plan.Decls {
		if d.Role == plan.Uses {
			d.Name = d.Hint
		}
	}
	slices.SortStableFunc(p.Plan.Decls, func(a, b *plan.Decl) int { return cmp.Compare(a.Name, b.Name) })
	p.nameConstants()
	for _, d := range p.Plan.Decls {
		p.nameCompanions(d)
	}
	for _, old := range slices.Sorted(maps.Keys(p.renames)) {
		if !p.renamed[old] {
			p.Problems.Addf(diag.Pos{File: p.Doc.File, Line: 1, Col: 1}, "cannot rename %q: %s", old, p.whyNotRenamed(old))
		}
	}
}

func byName(a, b *plan.Type) int { return cmp.Compare(a.Name, b.Name) }

func (p *Namer) whyNotRenamed(old string) string {
	if p.Scope[old] || p.final[old] {
		return "it is fixed, or follows from the name of a type"
	}
	return "nothing generated has that name or place" + diag.Suggest(old, slices.Collect(maps.Keys(p.Scope)))
}

func (p *Namer) nameCompanions(d *plan.Decl) {
	t := d.Ref.Type
	if d.Role == plan.Uses {
		if d.InCalls {
			d.Codec = p.Scope.Fresh("codec" + d.Name)
		}
		return
	}
	d.Codec = d.Name + "Codec"
	if t.Form == plan.Union && (d.Role == plan.Defines || d.Schema == nil) {
		d.Match = "Match" + d.Name
	}
	constrained := t.Form.IsScalar() && (t.Tests != nil || t.Check != nil)
	if constrained && d.Schema != nil && d.Role != plan.Aliases && p.TakeSpare("Is"+d.Name, nil) {
		d.Predicate = "Is" + d.Name
	}
}

// unnamedStruct is a prefix that matches no override.
const unnamedStruct = "\x00"

// nameFields runs first with that prefix, since types are named after fields, and again
// once t has the name by which the user renames its fields.
func (p *Namer) nameFields(t *plan.Type, prefix string) {
	if t.Form != plan.Struct && t.Form != plan.Tuple {
		return
	}
	scope := naming.Scope{"MarshalJSON": true, "UnmarshalJSON": true, "MarshalCBOR": true, "UnmarshalCBOR": true, "Rest": t.Form == plan.Tuple}
	if slices.Contains(p.Tags, shapes.YamlTag) {
		scope["MarshalYAML"], scope["UnmarshalYAML"] = true, true
	}
	if t.HoldsSecret { // without these methods the secret would be printed
		scope["String"], scope["GoString"], scope["LogValue"] = true, true, true
	}
	if prefix != unnamedStruct {
		for reserved, taken := range scope {
			p.final[prefix+reserved] = taken
		}
	}
	var claims []naming.Claim
	add := func(name *string, source string, rank int, choices []string, sources []*model.Schema) {
		c := naming.Claim{Source: source, Rank: rank, Grant: func(granted string) { *name = granted }}
		for _, choice := range choices {
			c.Choices = append(c.Choices, naming.Exported(choice))
		}
		chosen, at := "", p.Working
		for _, s := range sources {
			if s.GoName != "" && (rank > 0 || !strings.HasSuffix(s.Pointer, "/additionalProperties")) {
				chosen, at = s.GoName, s.Pos
			}
		}
		claims = append(claims, p.Overridable(c, prefix, chosen, at))
	}
	for _, f := range t.Fields {
		choices := append(naming.Choices(f.Key), naming.Part(f.Key)+"Field")
		if t.Form == plan.Tuple {
			choices = []string{"Item" + f.Key}
			for _, s := range f.Sources {
				if title := shapes.UsableTitle(s.Title); title != "" {
					choices = slices.Insert(choices, 0, title)
				}
			}
		}
		if !f.Fixed && !f.Forbidden {
			add(&f.Name, f.Key, 0, choices, f.Sources)
		}
	}
	for _, g := range t.Groups {
		switch {
		case g.Forbidden:
		case g.Pattern == nil:
			add(&g.Name, "", 1, []string{"Extra", "ExtraProperties"}, g.Sources)
		default:
			add(&g.Name, g.Pattern.Source, 1, patternChoices(g.Pattern.Source, len(t.Groups) > 2), g.Sources)
		}
	}
	scope.Settle(claims)
}

var leadingText = regexp.MustCompile(`^([^\\[(.*+?{|$]|\\[[:punct:]])*`)

// patternChoices names the map for a pattern's keys, after the text it starts with where it has company.
func patternChoices(source string, several bool) []string {
	literal := strings.ReplaceAll(leadingText.FindString(strings.TrimPrefix(source, "^")), `\`, "")
	qualified := "Matching" + naming.Part(cmp.Or(literal, source))
	if several {
		return []string{qualified, "Matching" + naming.Spelled(source)}
	}
	return []string{"Matching", qualified}
}

func (p *Namer) nameConstants() {
	var claims []naming.Claim
	for _, d := range p.Plan.Decls {
		t := d.Ref.Type
		if !t.Form.IsScalar() || (d.Role != plan.Defines && d.Schema != nil) {
			continue
		}
		d.Constants = make([]plan.Constant, len(t.Values))
		for i, l := range t.Values {
			d.Constants[i].Value = l.Value
			text, chosen := plan.ValueText(l.Value), ""
			parts := append([]string{valuePart(l.Value)}, naming.Choices(text)[1:]...)
			if len(l.Source.Enum) == 1 && !slices.ContainsFunc(t.Shape.Atoms, func(a *plan.Atom) bool { return a.Schema == l.Source }) {
				d.Constants[i].Doc = plan.DocOf(l.Source)
				if title := shapes.UsableTitle(l.Source.Title); title != "" && t.Form != plan.String {
					parts = slices.Insert(parts, 0, title)
				}
				if d.Role == plan.Defines && l.Source.Name == "" {
					chosen = l.Source.GoName
				}
			}
			if name := l.Source.EnumNames[l.Value]; name != "" {
				parts = slices.Insert(parts, 0, naming.Part(name))
			}
			c := naming.Claim{Source: text, Rank: int(d.Role), Grant: func(name string) { d.Constants[i].Name = name }}
			if terse := naming.Join(d.Name, parts[0]); terse != d.Name && terse != d.Name+parts[0] {
				c.Choices = []string{terse}
			}
			for _, part := range append(parts, parts[0]+"Value") {
				c.Choices = append(c.Choices, d.Name+part)
			}
			claims = append(claims, p.Overridable(c, "", chosen, l.Source.Pos))
		}
	}
	p.Scope.Settle(claims)
}

// FirstFree takes the names that follow from stem, with suffix added to it until they are all free.
func (p *Namer) FirstFree(stem, suffix string, names func(stem string) []string) string {
	taken := func(name string) bool { return p.Scope[name] || p.final[name] }
	for slices.ContainsFunc(names(stem), taken) {
		stem += suffix
	}
	for _, name := range names(stem) {
		p.Scope[name], p.final[name] = true, true
	}
	return stem
}

// nameUnknowns names each variant for unknown tags, once those of the schema have their names.
func (p *Namer) nameUnknowns() {
	var claims []naming.Claim
	for _, t := range p.Used {
		if t.Unknown == nil {
			continue
		}
		claims = append(claims, p.Overridable(naming.Claim{
			Source: t.Name, Choices: []string{t.Name + "Unknown", t.Name + "Unrecognized"},
			Grant: func(name string) {
				t.Unknown.Name = name
				p.Plan.Unknowns = append(p.Plan.Unknowns, t)
				slices.SortFunc(t.Unknown.Unions, byName)
			},
		}, "", "", p.Working))
	}
	p.Scope.Settle(claims)
}
