// Package pb is the workloads in protobuf, with vtprotobuf's generated methods.
package pb

//go:generate go run ../../internal/protoc pi.proto

import (
	"fmt"

	"github.com/fxamacker/cbor/v2"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protogen/protogen/runtime/wire"
)

// Fill sets m from a Pi message. Opaque values stay CBOR.
func Fill(m protoreflect.Message, v wire.Value) error {
	tag := ""
	if union := unionOf(m); union != nil {
		tag = string(union.Name())
		value, _ := v.Get(tag)
		name, _ := value.Text()
		variant := union.Fields().ByName(protoreflect.Name(name))
		if variant == nil {
			return fmt.Errorf("%s has no variant %s", m.Descriptor().Name(), value)
		}
		m = m.Mutable(variant).Message()
	}
	for key, value := range v.Entries() {
		if key == tag {
			continue
		}
		field := m.Descriptor().Fields().ByJSONName(key)
		if field == nil {
			return fmt.Errorf("%s has no field %q", m.Descriptor().Name(), key)
		}
		if err := set(m, field, value); err != nil {
			return err
		}
	}
	return nil
}

func unionOf(m protoreflect.Message) protoreflect.OneofDescriptor {
	if oneofs := m.Descriptor().Oneofs(); oneofs.Len() > 0 && !oneofs.Get(0).IsSynthetic() {
		return oneofs.Get(0)
	}
	return nil
}

func set(m protoreflect.Message, field protoreflect.FieldDescriptor, v wire.Value) error {
	switch {
	case field.IsList():
		for element := range v.Elements() {
			if err := Fill(m.Mutable(field).List().AppendMutable().Message(), element); err != nil {
				return err
			}
		}
	case field.Kind() == protoreflect.BytesKind:
		m.Set(field, protoreflect.ValueOfBytes(v.AppendCBOR(nil)))
	case v.Kind() == wire.KindNull:
	case field.Kind() == protoreflect.MessageKind:
		return Fill(m.Mutable(field).Message(), v)
	case field.Kind() == protoreflect.EnumKind:
		name, _ := v.Text()
		word := field.Enum().Values().ByName(protoreflect.Name(name))
		if word == nil {
			return fmt.Errorf("%s has no value %s", field.Enum().Name(), v)
		}
		m.Set(field, protoreflect.ValueOfEnum(word.Number()))
	default:
		var scalar any
		if err := v.Decode(&scalar); err != nil {
			return err
		}
		if whole, ok := scalar.(int64); ok && field.Kind() == protoreflect.DoubleKind {
			scalar = float64(whole)
		}
		m.Set(field, protoreflect.ValueOf(scalar))
	}
	return nil
}

// Tree is the inverse of Fill. It gives maps and slices for [wire.ValueOf].
func Tree(m protoreflect.Message) map[string]any {
	if union := unionOf(m); union != nil {
		variant := m.WhichOneof(union)
		tree := Tree(m.Get(variant).Message())
		tree[string(union.Name())] = string(variant.Name())
		return tree
	}
	tree := map[string]any{}
	for i, fields := 0, m.Descriptor().Fields(); i < fields.Len(); i++ {
		if field := fields.Get(i); m.Has(field) || (field.Enum() != nil && !field.HasPresence()) {
			tree[field.JSONName()] = branch(field, m.Get(field))
		}
	}
	return tree
}

func branch(field protoreflect.FieldDescriptor, v protoreflect.Value) any {
	switch {
	case field.IsList():
		elements := make([]any, v.List().Len())
		for i := range elements {
			elements[i] = Tree(v.List().Get(i).Message())
		}
		return elements
	case field.Kind() == protoreflect.BytesKind:
		return cbor.RawMessage(v.Bytes())
	case field.Kind() == protoreflect.MessageKind:
		return Tree(v.Message())
	case field.Kind() == protoreflect.EnumKind:
		return string(field.Enum().Values().ByNumber(v.Enum()).Name())
	}
	return v.Interface()
}
