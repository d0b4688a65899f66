package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

// dispatch sets v, of type union, to the variant that d leads to.
func (f *function) dispatch(union *plan.Type, d *plan.Decision) []jen.Code {
	var look, refuse jen.Code
	switch d.By {
	case plan.ByTrial:
		return f.trial(union, d)
	case plan.ByKey:
		return f.byKey(union, d)
	case plan.ByKind:
		look, refuse = f.read("Kind"), f.refuse(decoder, "Expect", kindSet(d.Kinds))
	case plan.ByValue:
		look, refuse = f.read("Scalar"), f.refuse(decoder, "BadScalar", message(d.Message))
	case plan.ByTag:
		look, refuse = f.read("Tag", jen.Lit(d.Key)), f.refuse(decoder, "BadTag", jen.Lit(d.Key), message(d.Message))
	case plan.ByFirstKey:
		look, refuse = f.read("FirstKey"), f.refuse(decoder, "BadKeys", message(d.Message))
	}
	var cases []jen.Code
	for _, c := range d.Cases {
		values := kindList(c.Kinds, true)
		for _, v := range c.Values {
			values = append(values, tagLiteral(v))
		}
		cases = append(cases, caseOf(values).Block(f.dispatch(union, c.Then)...))
	}
	if d.Absent != nil {
		cases = append(cases, jen.Case(jen.Qual(implPath, "TagAbsent")).Block(f.dispatch(union, d.Absent)...))
	}
	cases = append(cases, jen.Default().Block(f.noCase(union, d, refuse)...))
	if f.isJSON() || !d.MayGuess() {
		return []jen.Code{jen.Switch(look).Block(cases...)}
	}
	guess := f.fresh("guess")
	return []jen.Code{
		jen.Var().Add(guess()).Qual(implPath, "Guess"),
		jen.For(dec("Guess", guess.address(), jen.Lit(d.Key))).Block(jen.Switch(guess().Dot("Tag")).Block(cases...)),
	}
}

func (f *function) byKey(union *plan.Type, d *plan.Decision) []jen.Code {
	choice := jen.If(f.read("Has", jen.Lit(d.Key))).Block(f.dispatch(union, d.Cases[0].Then)...).Else().Block(f.dispatch(union, d.Else)...)
	if d.Keys == nil || f.isJSON() {
		return []jen.Code{choice}
	}
	start := f.fresh("start")
	return []jen.Code{start().Op(":=").Add(dec("Offset")), choice, dec("Blame", start(), local(d.Keys.Name).address())}
}

func (f *function) trial(union *plan.Type, d *plan.Decision) []jen.Code {
	members := d.Members
	if len(members) == 1 {
		return f.decodeVariant(members[0])
	}
	if f.isJSON() {
		return f.decodeByCBOR(local("v"), union)
	}
	var cases []jen.Code
	for i, member := range members {
		cases = append(cases, jen.Case(jen.Lit(i)).Block(f.decodeVariant(member)...))
	}
	// One item always takes the same route through a union, so the union's name identifies the trial.
	begin := dec("Trial", jen.Lit(union.Name), jen.Lit(len(members)))
	if d.Keys != nil {
		begin = dec("Ranked", local(d.Keys.Name).address())
	}
	return []jen.Code{attempts(local("trial"), begin, jen.Switch(jen.Id("trial").Dot("Index")).Block(cases...))}
}

func (f *function) decodeVariant(t *plan.Type) []jen.Code {
	v, variant, decoded := local("v"), local("variant"), f.decoderName(t).Call(f.receiver(decoder))
	switch {
	case t.ByValue && t.Form == plan.Unit:
		return []jen.Code{f.decoderName(t).Call(f.receiver(decoder), jen.Nil()), v().Op("=").Id(t.Name).Values()}
	case t.ByValue && t.Form == plan.Box:
		return []jen.Code{v().Op("=").Op("*").Add(f.decodePointer(t)), f.allocated("BoxedScalar")}
	case t.ByValue:
		return []jen.Code{v().Op("=").Add(decoded), f.allocated("BoxedScalar")}
	case t.Form == plan.Union:
		return []jen.Code{v().Op("=").Add(decoded)}
	case t.Form.IsStruct():
		return []jen.Code{v().Op("=").Add(f.decodePointer(t))}
	}
	return []jen.Code{
		variant().Op(":=").Qual(implPath, "New").Types(jen.Id(t.Name)).Call(f.memory()),
		jen.Op("*").Add(variant()).Op("=").Add(decoded),
		v().Op("=").Add(variant()),
	}
}

// attempts runs body for each attempt of the trial that begin starts.
func attempts(trial operand, begin jen.Code, body ...jen.Code) jen.Code {
	return jen.For(trial().Op(":=").Add(begin), dec("Attempt", trial.address()), jen.Empty()).Block(body...)
}

// either is a trial of first, and then of second. name identifies it.
func either(trial operand, name string, first, second []jen.Code) jen.Code {
	return attempts(trial, dec("Trial", jen.Lit(name), jen.Lit(2)), jen.If(trial().Dot("Index").Op("==").Lit(0)).Block(first...).Else().Block(second...))
}
