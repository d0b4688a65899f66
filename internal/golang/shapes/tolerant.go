package shapes

import (
	"github.com/protogen/protogen/internal/golang/plan"
)

// markResponses makes tolerant the types that a client reads, since it does not own the server.
func (p *Graph) markResponses() {
	if !p.HTTPClient {
		return
	}
	var queue []*plan.Type
	for _, o := range p.Plan.HTTP.Operations {
		for _, s := range o.Answers() {
			queue = append(queue, o.Tables[s].Ref.Type)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		if t.InResponse {
			continue
		}
		t.InResponse = true
		for _, f := range t.Fields {
			queue = append(queue, f.Ref.Type)
		}
		for _, r := range t.Refs() {
			queue = append(queue, r.Type)
		}
		for _, b := range t.Branches {
			queue = append(queue, b.Type)
		}
	}
}

// Tolerates reports whether t has room for what a peer with a newer schema sends.
func (p *Graph) Tolerates(t *plan.Type) bool { return p.Tolerant || t.InResponse }

// The annotations by which a schema lets a reader pass over what it cannot use.
const (
	DefaultOnError   = "x-deserialize-default-on-error"
	SkipInvalidItems = "x-deserialize-skip-invalid-items"
)

// keepLoneEnums gives a field to a required enum of one value, unless it tags a variant, since a second value needs a place.
func (p *Graph) keepLoneEnums() {
	if !p.Tolerant && !p.HTTPClient {
		return
	}
	p.collectTypes()
	variants := map[*plan.Type]bool{}
	for _, t := range p.Used {
		for _, b := range t.Branches {
			variants[b.Type] = true
		}
	}
	for _, t := range p.Used {
		for _, f := range t.Fields {
			if p.Tolerates(t) && t.Form == plan.Struct && f.Fixed && f.Required && !variants[t] && f.Ref.Type.IsEnum() && f.Ref.Type.Form == plan.String {
				if f.Fixed = false; p.HTTPClient { // nobody has to write it
					f.Fill = plan.ValueText(f.Ref.Type.Value)
				}
			}
		}
	}
}
