package main

import (
	"fmt"
	"strings"

	"github.com/protogen/protogen/bench/codec"
)

// targets holds the least ratios that we aim for.
var targets = map[string]struct{ decodeMsgp, decodeCareful, encodeMsgp float64 }{
	"v8 request":    {1.1, 12, 0.7},
	"v8 delta":      {1.1, 12, 1.0},
	"v8 snapshot":   {1.0, 18, 0.9},
	"v8 1 MiB text": {0.5, 4, 0.9},
	"v1 delta":      {1.1, 12, 1.0},
	"v1 snapshot":   {1.1, 12, 1.0},
}

// mostReversed is the most that reversing the keys may multiply the time by.
const mostReversed = 2

// target words the aim for r's ratio to rival, and is empty where there is none.
func (r row) target(rival codec.Name) (aim string, met bool) {
	ratio, measured := r.ratios[rival]
	var least float64
	switch t := targets[r.workload]; {
	case !measured:
	case rival == codec.Reversed:
		return fmt.Sprint("≤", mostReversed), ratio <= mostReversed
	case rival == codec.EncodingJSON:
		least = 1
	case rival == codec.Msgp && r.job == decode:
		least = t.decodeMsgp
	case rival == codec.Msgp:
		least = t.encodeMsgp
	case rival == codec.Careful && r.job == decode:
		least = t.decodeCareful
	}
	if least == 0 {
		return "", false
	}
	return fmt.Sprint("≥", least), ratio >= least
}

// verdict says which targets are missed.
func verdict(rows []row) string {
	var missed []string
	count := 0
	for _, r := range rows {
		for _, rival := range columns {
			aim, met := r.target(rival)
			if aim == "" {
				continue
			}
			if count++; !met {
				missed = append(missed, fmt.Sprintf("%s %s (%s)", r.workload, r.job, rival))
			}
		}
	}
	text := fmt.Sprintf("%d of %d targets are met.", count-len(missed), count)
	if missed != nil {
		text += " Missed: " + strings.Join(missed, "; ") + "."
	}
	return text
}
