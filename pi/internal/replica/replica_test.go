package replica

import (
	"errors"
	"strings"
	"testing"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

func TestSizeIsCountedAndLimited(t *testing.T) {
	parse := func(text string) wire.Value {
		v, err := wire.ParseJSON([]byte(strings.NewReplacer(
			"ADDRESS", `"instance":{"key":"k","generation":1}`, "LONG", `"`+strings.Repeat("x", 1000)+`"`).Replace(text)))
		must(t, err)
		return v
	}
	spawn := parse(`{"type":"spawned","instance":{ADDRESS,"members":[{"name":"v","kind":"state","sequence":0,"ops":[["r",[]]]}]}}`)
	grow := parse(`{"type":"state",ADDRESS,"member":"v","sequence":1,"ops":[["#",0,[LONG]],["p",[],0,0,[LONG]]]}`)
	end := parse(`{"type":"closed",ADDRESS}`)
	r, err := New("s", chord.ModeKeyed, parse(`{"serviceId":"s","mode":"keyed","instances":[]}`))
	must(t, err)
	apply := func(update wire.Value) error { return r.Apply(update, func(service.Event) {}) }

	must(t, errors.Join(apply(spawn), apply(grow)))
	if r.Size() < 2000 {
		t.Errorf("a long value and a long path count as %d bytes", r.Size())
	}
	if must(t, apply(end)); r.Size() != 0 {
		t.Errorf("no instances count as %d bytes", r.Size())
	}

	r.size = MaxSize - 500 // as if other instances took the rest
	must(t, apply(spawn))
	if err := apply(grow); !errors.Is(err, wire.ErrLimit) || r.Instances()[0].States["v"].Value.Len() != 0 {
		t.Errorf("growing past the limit gave %v", err)
	}
	must(t, apply(end))
	r.size = MaxSize
	if err := apply(spawn); !errors.Is(err, wire.ErrLimit) || len(r.Instances()) != 0 {
		t.Errorf("spawning past the limit gave %v", err)
	}
}
