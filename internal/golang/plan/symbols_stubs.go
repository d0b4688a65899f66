package plan

import (
	"strings"

	"github.com/protogen/protogen/internal/schema/model"
)

func (l *symbolList) service(s *Service) {
	l.at = &model.Schema{Pos: s.Label.Pos, Pointer: "/x-services/" + model.Token(s.ID)}
	connect, register := "func(service.Caller)", "func(service.Registry, "+s.Server()+") (*service.Slot["
	if s.Keyed {
		connect, register = "func(service.Caller, service.Address)", "func(service.Registry) (*service.Pool["
	}
	l.add(Symbol{Kind: TypeSymbol, Name: s.Client(), Type: "struct"})
	l.add(Symbol{Kind: TypeSymbol, Name: s.Server(), Type: "interface"})
	l.add(Symbol{Kind: ConstSymbol, Name: s.Constant(), Owner: s.Client(), Value: TextValue(s.ID).String()})
	l.add(Symbol{Kind: FuncSymbol, Name: s.NewClient(), Owner: s.Client(), Type: connect + " *" + s.Client()})
	l.add(Symbol{Kind: FuncSymbol, Name: s.Register(), Owner: s.Server(), Type: register + s.Server() + "], error)"})
	for _, m := range s.Members {
		var params []*Decl
		for _, arg := range m.Args {
			params = append(params, arg.Value)
		}
		calls, answers := callSpelling(params, m.Value), callSpelling(params, m.Value)
		if m.IsState {
			calls, answers = "func() service.Remote["+m.Value.Ref.Spelling()+"]", "func() *service.State["+m.Value.Ref.Spelling()+"]"
		}
		at := &model.Schema{Pos: m.Label.Pos, Pointer: l.at.Pointer}
		l.add(Symbol{Kind: MethodSymbol, Name: m.Name, Owner: s.Client(), Type: calls}, at)
		l.add(Symbol{Kind: MethodSymbol, Name: m.Name, Owner: s.Server(), Type: answers, Demanded: true}, at)
	}
}

func (l *symbolList) methodTable(r *RPC) {
	placeOf := func(m *RPCMethod) *model.Schema { return &model.Schema{Pos: m.Source.Pos} }
	l.at = placeOf(r.Methods[0])
	for _, m := range r.Methods {
		l.add(Symbol{Kind: ConstSymbol, Name: m.Constant, Value: TextValue(m.Key).String()}, placeOf(m))
	}
	for _, e := range r.Errors {
		at := &model.Schema{Pos: e.Source.Pos}
		l.add(Symbol{Kind: TypeSymbol, Name: e.Name, Type: "struct"}, at)
		l.add(Symbol{Kind: FieldSymbol, Name: "Message", Owner: e.Name, Type: "string"}, at)
		l.add(Symbol{Kind: MethodSymbol, Name: "Error", Owner: e.Name, Type: "func() string"}, at)
		l.add(Symbol{Kind: MethodSymbol, Name: "GoString", Owner: e.Name, Type: "func() string"}, at)
		l.add(Symbol{Kind: MethodSymbol, Name: "Unwrap", Owner: e.Name, Type: "func() error"}, at)
		if e.Data != nil {
			l.add(Symbol{Kind: FieldSymbol, Name: "Data", Owner: e.Name, Type: e.Data.Ref.Spelling()}, at)
		}
	}
	for _, s := range r.Sides {
		l.add(Symbol{Kind: TypeSymbol, Name: s.Handler(), Type: "interface"})
		l.add(Symbol{Kind: TypeSymbol, Name: s.Unimplemented(), Type: "struct"})
		l.add(Symbol{Kind: TypeSymbol, Name: s.Caller(), Type: "struct"})
		l.add(Symbol{Kind: FuncSymbol, Name: s.Serve(), Owner: s.Handler(), Type: "func(" + s.Handler() + ") *rpc.Service"})
		l.add(Symbol{Kind: FuncSymbol, Name: s.NewCaller(), Owner: s.Caller(), Type: "func(*rpc.Conn) *" + s.Caller()})
		for _, m := range s.Methods {
			var params []*Decl
			if m.Params != nil {
				params = append(params, m.Params)
			}
			for _, owner := range []string{s.Handler(), s.Unimplemented(), s.Caller()} {
				l.add(Symbol{Kind: MethodSymbol, Name: m.Name, Owner: owner, Type: callSpelling(params, m.Result)}, placeOf(m))
			}
		}
	}
}

// callSpelling returns the type of a stub that takes a context and params. result may be nil.
func callSpelling(params []*Decl, result *Decl) string {
	types := []string{"context.Context"}
	for _, d := range params {
		types = append(types, d.Ref.Spelling())
	}
	if result == nil {
		return "func(" + strings.Join(types, ", ") + ") error"
	}
	return "func(" + strings.Join(types, ", ") + ") (" + result.Ref.Spelling() + ", error)"
}

func (l *symbolList) operations(h *HTTP) {
	l.at = &model.Schema{Pos: h.Operations[0].Pos}
	l.add(Symbol{Kind: TypeSymbol, Name: h.Client, Type: "struct"})
	l.add(Symbol{Kind: TypeSymbol, Name: h.Handler, Type: "interface"})
	l.add(Symbol{Kind: TypeSymbol, Name: h.Unimplemented, Type: "struct"})
	l.add(Symbol{Kind: FuncSymbol, Name: h.NewClient, Owner: h.Client, Type: "func(string, ...rest.Option) (*" + h.Client + ", error)"})
	l.add(Symbol{Kind: FuncSymbol, Name: h.NewServer, Owner: h.Handler, Type: "func(" + h.Handler + ", ...rest.Option) (http.Handler, error)"})
	method := func(name, signature string, owners ...string) {
		for _, owner := range owners {
			if owner != "" {
				l.add(Symbol{Kind: MethodSymbol, Name: name, Owner: owner, Type: signature})
			}
		}
	}
	method("With", "func(...rest.Option) *"+h.Client, h.Client)
	for _, o := range h.Operations {
		l.at = &model.Schema{Pos: o.Pos}
		start, result := "func(context.Context", ") error"
		if o.Params != nil {
			start += ", " + o.Params.Ref.Spelling()
		}
		if o.Bodies != nil {
			start += ", " + bodySpelling(o.Body, o.OptionalBody)
		}
		if o.HasResult() {
			result = ") (" + bodySpelling(o.Result, o.OptionalResult) + ", error)"
		}
		if o.HasPlainAnswer() {
			method(o.Name, start+result, h.Client, h.Handler, h.Unimplemented)
		}
		if o.Stream != nil {
			method(o.StreamName, start+") iter.Seq2["+o.Tables[o.Stream.Body.Schema].Ref.Spelling()+", error]", h.Client, h.Handler, h.Unimplemented)
		}
		if o.AllName != "" {
			method(o.AllName, start+") iter.Seq2["+o.Paging.List.Elem.Spelling()+", error]", h.Client)
		}
	}
}

// bodySpelling returns the Go type of a body, which is a file where d is nil.
func bodySpelling(d *Decl, optional bool) string {
	text := "rest.File"
	if d != nil {
		text = d.Ref.Spelling()
	}
	if optional {
		return "wire.Optional[" + text + "]"
	}
	return text
}
