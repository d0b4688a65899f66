package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

const (
	servicePath = runtimePath + "service"
	stubsPath   = implPath + "/stubs"
)

// services is the stubs of each service, for services.gen.go.
func (e *emitter) services() (decls []jen.Code) {
	for _, s := range e.plan.Services {
		decls = append(append(decls, serviceClient(s)...), serverInterface(s), registerFunc(s), bindFunc(s))
	}
	return append(decls, e.outlines()...)
}

func contextParam() jen.Code { return jen.Id("ctx").Qual("context", "Context") }

func fromService(name string) *jen.Statement { return jen.Qual(servicePath, name) }

func fromStubs(name string) *jen.Statement { return jen.Qual(stubsPath, name) }

func describeStub(first string, d plan.Doc, more ...string) *jen.Statement {
	return comment(append(append([]string{first, d.Description}, more...), notes(d)...)...)
}

func describeMember(m *plan.Member, verb string) *jen.Statement {
	if m.IsState {
		return describeStub(fmt.Sprintf("%s returns the state %q.", m.Name, m.Key), m.Doc)
	}
	var args []string
	for _, arg := range m.Args {
		if arg.Description != "" {
			args = append(args, "Argument "+arg.Name+": "+arg.Description)
		}
	}
	return describeStub(fmt.Sprintf("%s %s the method %q.", m.Name, verb, m.Key), m.Doc, args...)
}

// signature is the same for a client's method and a server's.
func signature(m *plan.Member) *jen.Statement {
	params := []jen.Code{contextParam()}
	for _, arg := range m.Args {
		params = append(params, jen.Id(arg.Name).Add(goType(arg.Value.Ref)))
	}
	if m.Value == nil {
		return jen.Id(m.Name).Params(params...).Error()
	}
	return jen.Id(m.Name).Params(params...).Params(goType(m.Value.Ref), jen.Error())
}

func serviceClient(s *plan.Service) []jen.Code {
	fields, values := []jen.Code{jen.Id("caller").Add(fromService("Caller"))}, []jen.Code{jen.Id("caller")}
	about := fmt.Sprintf("%s returns a client that works through caller.", s.NewClient())
	if s.Keyed {
		fields, values = append(fields, jen.Id("instance").Add(fromService("Address"))), append(values, jen.Id("instance"))
		about = fmt.Sprintf("%s returns a client for one instance. [service.Instances] finds the live ones.", s.NewClient())
	}
	decls := []jen.Code{
		comment(fmt.Sprintf("%s is the id of the service behind [%s].", s.Constant(), s.Client())).Const().Id(s.Constant()).Op("=").Lit(s.ID),
		describeStub(fmt.Sprintf("%s is a client of the service %q.", s.Client(), s.ID), s.Doc).Type().Id(s.Client()).Struct(fields...),
		comment(about).Func().Id(s.NewClient()).Params(fields...).Op("*").Id(s.Client()).
			Block(jen.Return(jen.Op("&").Id(s.Client()).Values(values...))),
	}
	for _, m := range s.Members {
		decls = append(decls, describeMember(m, "calls").Func().Params(jen.Id("c").Op("*").Id(s.Client())).Add(clientMember(s, m)))
	}
	return decls
}

func clientMember(s *plan.Service, m *plan.Member) jen.Code {
	caller, instance := jen.Id("c").Dot("caller"), fromService("Address").Values()
	if s.Keyed {
		instance = jen.Id("c").Dot("instance")
	}
	if m.IsState {
		return jen.Id(m.Name).Params().Add(fromService("Remote")).Types(goType(m.Value.Ref)).Block(
			jen.Return(fromService("NewRemote").Call(caller, jen.Id(s.Constant()), instance, jen.Lit(m.Key), jen.Id(m.Value.Codec)).Add(withOutline(m.Outline))))
	}
	request := jen.Id("request")
	return signature(m).BlockFunc(func(g *jen.Group) {
		g.Add(request).Op(":=").Add(fromStubs("NewRequest")).Call(jen.Id(s.Constant()), instance, jen.Lit(m.Key))
		for _, arg := range m.Args {
			g.Add(fromStubs("Put")).Call(request, jen.Lit(arg.Key), jen.Id(arg.Value.Codec), jen.Id(arg.Name))
		}
		if m.Value == nil {
			g.Return(fromStubs("Do").Call(jen.Id("ctx"), caller, request))
		} else {
			g.Return(fromStubs("Fetch").Call(jen.Id("ctx"), caller, request, jen.Id(m.Value.Codec)))
		}
	})
}

func serverInterface(s *plan.Service) jen.Code {
	first := fmt.Sprintf("%s is what a server of %q implements. Methods run concurrently, on arguments that "+
		"the schema has accepted. Each state is asked for once, when the instance starts.", s.Server(), s.ID)
	return comment(first).Type().Id(s.Server()).InterfaceFunc(func(g *jen.Group) {
		for _, m := range s.Members {
			if about := describeMember(m, "answers"); m.IsState {
				g.Add(about.Id(m.Name).Params().Op("*").Add(fromService("State")).Types(goType(m.Value.Ref)))
			} else {
				g.Add(about.Add(signature(m)))
			}
		}
	})
}

func registerFunc(s *plan.Service) jen.Code {
	params := []jen.Code{jen.Id("registry").Add(fromService("Registry"))}
	args := []jen.Code{jen.Id("registry"), jen.Id(s.Constant()), jen.Id(s.Bind)}
	about, handle, register := "%s offers %q, with no instances until the pool spawns them.", "Pool", "RegisterKeyed"
	if !s.Keyed {
		params, args = append(params, jen.Id("server").Id(s.Server())), append(args, jen.Id("server"))
		about, handle, register = "%s offers server as %q. The slot can replace or withdraw it.", "Slot", "RegisterSingleton"
	}
	return comment(fmt.Sprintf(about, s.Register(), s.ID)).
		Func().Id(s.Register()).Params(params...).Params(jen.Op("*").Add(fromService(handle)).Types(jen.Id(s.Server())), jen.Error()).
		Block(jen.Return(fromService(register).Call(args...)))
}

func bindFunc(s *plan.Service) jen.Code {
	var methods, states, members []jen.Code
	for _, m := range s.Members {
		if m.IsState {
			states = append(states, jen.Lit(m.Key).Op(":").Add(fromStubs("Source")).Call(jen.Id("server").Dot(m.Name).Call()))
		} else {
			methods = append(methods, jen.Lit(m.Key).Op(":").Add(boundMethod(m)))
		}
	}
	if methods != nil {
		members = append(members, jen.Id("Methods").Op(":").Map(jen.String()).Add(fromService("Method")).Custom(lines("{", "}"), methods...))
	}
	if states != nil {
		members = append(members, jen.Id("States").Op(":").Map(jen.String()).Add(fromService("Source")).Custom(lines("{", "}"), states...))
	}
	return jen.Func().Id(s.Bind).Params(jen.Id("server").Id(s.Server())).Params(fromService("Members"), jen.Error()).Block(
		jen.Return(fromStubs("Checked").Call(jen.Id(s.Constant()), fromService("Members").Custom(lines("{", "}"), members...))))
}

func boundMethod(m *plan.Member) jen.Code {
	void, args := fromService("Result").Values(), jen.Id("args")
	return jen.Func().Params(contextParam(), jen.Id("values").Index().Qual(wirePath, "Value")).Params(fromService("Result"), jen.Error()).
		BlockFunc(func(g *jen.Group) {
			g.Add(args).Op(":=").Add(fromStubs("NewArgs")).Call(jen.Id("values"))
			passed := []jen.Code{jen.Id("ctx")}
			for _, arg := range m.Args {
				g.Id(arg.Name).Op(":=").Add(fromStubs("Take")).Call(args, jen.Lit(arg.Key), jen.Id(arg.Value.Codec))
				passed = append(passed, jen.Id(arg.Name))
			}
			g.If(jen.Err().Op(":=").Add(args).Dot("End").Call(), jen.Err().Op("!=").Nil()).Block(jen.Return(void, jen.Err()))
			if call := jen.Id("server").Dot(m.Name).Call(passed...); m.Value == nil {
				g.Return(void, call)
			} else {
				g.List(jen.Id("result"), jen.Err()).Op(":=").Add(call)
				g.Return(fromStubs("Answer").Call(jen.Id(m.Value.Codec), jen.Id("result"), jen.Err()))
			}
		})
}
