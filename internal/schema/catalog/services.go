package catalog

import (
	"cmp"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// addPayloads gives c a definition for each call, result and state of its services. Each is an
// object that names the service and the member, so that no two accept the same value.
func (c *Catalog) addPayloads() {
	for _, service := range c.Services {
		add := func(member model.Label, table, role, key string, value *model.Schema) {
			pointer := "/x-services/" + model.Token(service.Name) + "/" + table + "/" + model.Token(member.Name)
			p := c.newSchema(member.Pos, pointer, impl.Object)
			p.Name, p.Description, p.Deprecated = service.Name+"."+member.Name+"."+role, member.Description, member.Deprecated
			p.AdditionalProperties = c.newSchema(member.Pos, pointer, 0)
			require := func(key string, value *model.Schema) {
				p.Properties, p.Required = append(p.Properties, model.Property{Key: key, Schema: value}), append(p.Required, key)
			}
			for _, tag := range [][2]string{{"serviceId", service.Name}, {"member", member.Name}} {
				constant := c.newSchema(member.Pos, pointer, impl.AnyKind)
				name, _ := wire.ValueOf(tag[1]) // the loader has checked that it is text
				constant.Enum, constant.Const = []wire.Value{name}, true
				require(tag[0], constant)
			}
			if service.Keyed {
				require("instance", c.newSchema(service.Pos, pointer, impl.Object))
			}
			if value != nil {
				require(key, value)
			}
			c.Payloads = append(c.Payloads, p)
		}
		anything := c.newSchema(service.Pos, "/x-services/"+model.Token(service.Name), impl.AnyKind)
		for _, method := range service.Methods {
			args := c.newSchema(method.Pos, anything.Pointer+"/methods/"+model.Token(method.Name), impl.Array)
			args.MinItems, args.MaxItems = int64(len(method.Args)), new(int64(len(method.Args)))
			for _, arg := range method.Args {
				args.PrefixItems = append(args.PrefixItems, cmp.Or(arg.Schema, anything))
			}
			add(method.Label, "methods", "call", "args", args)
			add(method.Label, "methods", "result", "result", method.Result)
		}
		for _, state := range service.States {
			add(state.Label, "states", "state", "state", cmp.Or(state.Schema, anything))
		}
	}
	c.Defs = append(c.Defs, c.Payloads...)
}

func (c *Catalog) newSchema(pos diag.Pos, pointer string, kinds impl.Kind) *model.Schema {
	p := &model.Schema{Pos: pos, Pointer: pointer, Kinds: kinds}
	c.All = append(c.All, p)
	return p
}
