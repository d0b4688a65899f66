package model

// Reachable returns roots and all the schemas that they hold or refer to. A root may be nil.
func Reachable(roots ...*Schema) map[*Schema]bool {
	reached := map[*Schema]bool{}
	for queue := append([]*Schema(nil), roots...); len(queue) > 0; queue = queue[1:] {
		if s := queue[0]; s != nil && !reached[s] {
			reached[s], queue = true, append(queue, s.Subschemas()...)
		}
	}
	return reached
}

// Reaching returns those of all that are wanted, or that hold or refer to one that is.
func Reaching(all []*Schema, wanted func(*Schema) bool) map[*Schema]bool {
	var queue []*Schema
	for _, s := range all {
		if wanted(s) {
			queue = append(queue, s)
		}
	}
	if queue == nil {
		return nil
	}
	users := map[*Schema][]*Schema{}
	for _, s := range all {
		for _, part := range s.Subschemas() {
			users[part] = append(users[part], s)
		}
	}
	reaching := map[*Schema]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if s := queue[0]; !reaching[s] {
			reaching[s], queue = true, append(queue, users[s]...)
		}
	}
	return reaching
}
