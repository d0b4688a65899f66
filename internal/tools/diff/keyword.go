package diff

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/solve"
	"github.com/protogen/protogen/runtime/impl"
)

// A pair is a variant and its counterpart. Each value of gap is in x and breaks some
// keyword of y, so to try them all is to find every cause.
type pair struct {
	*direction
	at        *site
	x, y      *variant
	gap       solve.Term
	explained bool
}

func (p *pair) compare(kind impl.Kind) {
	const stepsPerPart = 100 // about what it takes to go through a part's keywords and keys, and to confirm a witness against it
	p.Charge(stepsPerPart * (len(p.x.Parts) + len(p.y.Parts)))
	defer func() {
		if p.Spent() { // the site is not done, so the report must say that there may be more
			p.queue = append(p.queue, p.at)
		}
	}()
	for _, part := range p.y.Parts {
		for _, k := range p.Keywords(part) {
			if p.Spent() {
				return
			}
			if goal := p.And(p.gap, k.Term.Not()); !p.Find(goal).Empty() {
				p.keyword(part, k, goal)
			}
		}
	}
	switch kind {
	case impl.Object:
		p.entries()
	case impl.Array:
		for i := range max(p.x.Prefix(), p.y.Prefix()) + 1 {
			p.descend("/"+strconv.Itoa(i), p.gap, p.x.Element(i), p.y.Element(i), func(t solve.Term) solve.Term { return p.AtIndex(i, t) })
		}
	}
	unchanged := map[[2]solve.Term]bool{}
	for _, part := range p.x.Parts {
		for _, c := range p.Conditions(part) {
			unchanged[[2]solve.Term{c.If, p.Of(c.Then)}] = true
		}
	}
	for _, part := range p.y.Parts {
		for _, c := range p.Conditions(part) {
			if !unchanged[[2]solve.Term{c.If, p.Of(c.Then)}] && !p.Spent() {
				p.conditional(c)
			}
		}
	}
	if !p.explained {
		p.reportOther(p.at, p.gap, p.x.at, p.y.at)
	}
}

func (p *pair) note(goal solve.Term, c change) { p.explained = p.report(p.at, goal, c) || p.explained }

// descend queues the site that lift leads to from the values of within.
func (p *pair) descend(step string, within solve.Term, from, to []*model.Schema, lift func(solve.Term) solve.Term) {
	gap := p.And(p.Of(from...), p.Of(to...).Not())
	if p.Find(gap).Empty() || p.Find(within, lift(gap)).Empty() {
		return
	}
	p.explained = true
	p.queue = append(p.queue, &site{
		p.at.message, p.at.path + step, p.at.tags, from, to, mostParticular(from, p.x.at), mostParticular(to, p.y.at),
		func(t solve.Term) solve.Term { return p.at.holding(p.And(p.x.Term, lift(t))) },
		func(t solve.Term) solve.Term { return p.at.rejected(p.And(within, lift(t))) },
	})
}

// mostParticular returns the last of schemas that asks anything, which in an allOf is the most particular.
func mostParticular(schemas []*model.Schema, fallback *model.Schema) *model.Schema {
	for _, each := range slices.Backward(schemas) {
		if fallback = each; each.Constrains() {
			break
		}
	}
	return fallback
}

// conditional compares where c applies, with our own conditional schemas that apply there too.
func (p *pair) conditional(c solve.Condition) {
	within := p.And(p.gap, c.If)
	from := slices.Clone(p.x.Parts)
	slices.Reverse(from)
	for _, part := range p.x.Parts {
		for _, own := range p.Conditions(part) {
			if own.If == c.If || (!p.Spent() && !p.Apart(p.And(p.Kind(impl.Object), c.If), own.If) && p.Find(within, own.If.Not()).Empty()) {
				from = append(from, own.Then)
			}
		}
	}
	p.descend("", within, from, []*model.Schema{c.Then}, func(t solve.Term) solve.Term { return p.And(c.If, t) })
}

var capital = regexp.MustCompile(`[A-Z]`)

// keyword reports k, a keyword of their part that the values of goal break.
func (p *pair) keyword(part *model.Schema, k solve.Keyword, goal solve.Term) {
	c := change{from: p.x.at, to: part}
	var ours *solve.Keyword
	for _, own := range p.x.Parts {
		for _, each := range p.Keywords(own) {
			if each.Name == k.Name {
				c.from, ours = own, &each
			}
		}
	}
	listed := p.Listed(goal)
	switch {
	case k.Name == "type":
		p.explained = p.reportType(p.at, goal, p.Kinds(p.x.Term), p.Kinds(p.y.Term), c.from, c.to) || p.explained
		return
	case k.Name == "required":
		c.rule, c.text = p.pick("required-added", "required-removed"), strconv.Quote(k.Value)+p.pick(" is now required", " is no longer required")
		c.below, c.from, c.to = "/"+model.Token(k.Value), cmp.Or(p.x.Declared(k.Value), p.x.at), cmp.Or(p.y.Declared(k.Value), part)
	case k.Name == "enum" && listed != nil:
		c = p.valuesChange(listed, c.from, c.to)
	case k.Name == "oneOf":
		c.text = p.pick("a value now matches", "a value no longer matches") + " more than one alternative of oneOf"
	case ours == nil:
		c.text = strings.TrimSpace(k.Name+" "+k.Value) + p.pick(" is new", " is removed")
	case k.Value == ours.Value:
		c.text = k.Name + " changes"
	default:
		c.text = p.changes(k.Name, ours.Value, k.Value)
	}
	c.rule = cmp.Or(c.rule, strings.ToLower(capital.ReplaceAllString(k.Name, "-$0"))+p.pick("-tightened", "-loosened"))
	p.note(goal, c)
}

// entries compares the values of the declared keys, and of one key from each class of the others.
func (p *pair) entries() {
	keys := slices.Concat(p.x.keys, slices.DeleteFunc(slices.Clone(p.y.keys), func(key string) bool { return slices.Contains(p.x.keys, key) }))
	others := p.Strings(keys...).Not()
	classes := []solve.Term{others}
	for _, part := range p.x.Parts {
		for _, class := range p.KeyClasses(part) {
			classes = append(classes, p.And(others, class.If))
		}
		classes = append(classes, p.And(others, p.Of(part.PropertyNames)), p.And(others, p.Strings(part.Required...)))
	}
	for _, class := range classes {
		for _, key := range p.OtherKeys(p.y.Shape, class) {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	for _, key := range keys {
		if !p.Spent() {
			p.entry(key)
		}
	}
}

func (p *pair) entry(key string) {
	from, to := p.x.Property(key), p.y.Property(key)
	ours, theirs := p.x.Declared(key), p.y.Declared(key)
	refused := p.Of(to...).Not()
	if p.And(p.Of(from...), refused) == solve.Nothing {
		return
	}
	c := change{below: "/" + model.Token(key), from: cmp.Or(ours, p.x.at), to: cmp.Or(theirs, p.y.at)}
	switch name := strconv.Quote(key); {
	case refused == solve.Anything && cmp.Or(ours, theirs) != nil:
		c.rule, c.text = p.pick("property-removed", "property-added"), name+p.pick(" is no longer allowed", " is new, and OLD does not allow it")
	case refused == solve.Anything:
		c.rule, c.text = p.pick("object-closed", "object-opened"), "undeclared keys are "+p.pick("no longer allowed", "now allowed")
	case ours == nil && theirs != nil && p.Of(from...) == solve.Anything:
		c.rule = p.pick("property-declared", "property-undeclared")
		c.text = name + p.pick(" is new, and OLD allows it any value", " is no longer declared, so NEW allows it any value")
	default:
		p.descend(c.below, p.gap, from, to, func(t solve.Term) solve.Term { return p.AtKey(key, t) })
		return
	}
	p.note(p.And(p.gap, p.AtKey(key, refused)), c)
}
