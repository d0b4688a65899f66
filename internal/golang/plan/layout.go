package plan

// layOut settles how decoders read enums.
func (p *planner) layOut() {
	for _, t := range p.types {
		t.ByConstant = t.Form == String && t.closed && t.Name != ""
	}
}
