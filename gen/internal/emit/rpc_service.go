package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/doc"
)

// serviceLiteral is a side's rpc.Service, without its handlers.
func (e *emitter) serviceLiteral(s *plan.Side) jen.Code {
	table := e.plan.RPC.Table
	fields := []jen.Code{keyed("Envelope", envelopeValue(table.Envelope))}
	if c := s.Cancel; c != nil {
		cancel := withText([]jen.Code{keyed("Method", jen.Lit(c.Method)), keyed("ID", jen.Lit(c.ID))}, "OtherID", c.OtherID)
		cancel = withFlag(withFlag(withFlag(cancel, "Request", c.Request), "ReceiveOnly", c.ReceiveOnly), "Unanswered", c.Unanswered)
		fields = append(fields, keyed("Cancel", jen.Qual(rpcPath, "Cancel").Values(cancel...)))
	}
	fields = withFlag(withFlag(withFlag(fields, "Sequential", table.Sequential), "Concurrent", table.Concurrent), "RequestsNeedID", table.RequestsNeedID)
	fields = withFlag(withFlag(fields, "IgnoreInvalid", slices.Contains(table.IgnoreInvalid, s.Key)), "Tolerant", e.plan.Tolerant)
	fields = withFlag(fields, "Secrets", e.plan.RPC.Secrets)
	for i, name := range []string{"RequestRules", "NotificationRules"} {
		var entries []jen.Code
		listed := map[string]bool{}
		// Of two methods with one name, the side's own comes first.
		for _, m := range slices.Concat(s.Methods, e.plan.RPC.Methods) {
			if m.Notification != (i == 1) || listed[m.Key] {
				continue
			}
			if rules := rulesOf(m, slices.Contains(s.Methods, m)); rules != nil {
				entries = append(entries, jen.Id(m.Constant).Op(":").Values(rules...))
			}
			listed[m.Key] = true
		}
		if entries != nil {
			fields = append(fields, keyed(name, jen.Map(jen.String()).Qual(rpcPath, "Rules").Custom(lines("{", "}"), entries...)))
		}
	}
	return jen.Op("&").Qual(rpcPath, "Service").Custom(lines("{", "}"), fields...)
}

// rulesOf returns the fields of m's rpc.Rules, for a side that receives it or only sends it.
func rulesOf(m *plan.RPCMethod, receives bool) []jen.Code {
	source := m.Source
	rules := withFlag(withFlag(nil, "Uncancellable", source.Uncancellable), "ReceiverCancels", source.ReceiverCancels)
	if !receives {
		return rules
	}
	rules = withText(withFlag(rules, "Concurrent", source.Concurrent), "DefaultResult", jsonOf(source.DefaultResult))
	if c := source.Cancels; c != nil {
		fields := []jen.Code{keyed("Method", jen.Lit(c.Method))}
		if m.CancelKey != nil {
			fields = append(fields, keyed("Key", stringList(m.CancelKey)), keyed("TargetKey", stringList(m.TargetKey)))
		}
		rules = append(rules, keyed("Cancels", jen.Op("&").Qual(rpcPath, "Cancels").Values(withText(fields, "Result", jsonOf(c.Result))...)))
	}
	return rules
}

func envelopeValue(f envelope.Format) jen.Code {
	if name := map[string]string{"jsonrpc": "JSONRPC", "bare": "Bare", "dap": "DAP"}[f.Preset()]; name != "" {
		return jen.Qual(rpcPath, name)
	}
	var fields []jen.Code
	for _, s := range f.Settings() {
		if s.Flag != nil {
			fields = withFlag(fields, s.Field, *s.Flag)
		} else {
			fields = withText(fields, s.Field, *s.Text)
		}
	}
	return jen.Qual(rpcPath, "NewEnvelope").Call(jen.Qual(rpcPath, "EnvelopeFormat").Custom(lines("{", "}"), fields...))
}

// withText adds a field that is not empty.
func withText(fields []jen.Code, name, text string) []jen.Code {
	if text == "" {
		return fields
	}
	return append(fields, keyed(name, message(text)))
}

func stringList(list []string) jen.Code {
	return jen.Index().String().ValuesFunc(func(g *jen.Group) {
		for _, text := range list {
			g.Lit(text)
		}
	})
}

// jsonOf returns "" for a nil node.
func jsonOf(node *doc.Node) string {
	if node == nil {
		return ""
	}
	return string(node.AppendJSON(nil))
}
