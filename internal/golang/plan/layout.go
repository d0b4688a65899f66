package plan

import "slices"

// WordBits is how many fields one word of Type.Seen records.
const WordBits = 64

// layOut settles how decoders keep track of fields and read enums.
func (p *planner) layOut() {
	for _, t := range p.types {
		t.ByConstant = t.Form == String && t.closed && t.Name != ""
		if t.Form == Struct {
			required := slices.DeleteFunc(slices.Clone(t.Fields), func(f *Field) bool { return !f.Required })
			optional := slices.DeleteFunc(slices.Clone(t.Fields), func(f *Field) bool { return f.Required })
			t.Seen = slices.Collect(slices.Chunk(append(required, optional...), WordBits))
		}
	}
}
