package main

import (
	"testing"

	"github.com/protogen/protogen/bench/codec"
	"github.com/protogen/protogen/bench/jsoncodec"
)

func TestJSONIsJudgedByTheFastestRival(t *testing.T) {
	rows := []row{
		{"a", decode, 100, 1, map[codec.Name]float64{jsoncodec.Sonic: 0.75, jsoncodec.Goccy: 2}},
		{"b", decode, 100, 1, map[codec.Name]float64{jsoncodec.Sonic: 5, jsoncodec.Goccy: 3}},
		{"b", reversed, 250, 1, map[codec.Name]float64{jsoncodec.Sonic: 2, jsoncodec.Goccy: 1.2, compact: 0.4}},
		{"b", reused, 50, 0, nil},
	}
	want := `| Workload | Job                   | protogen | Allocs | sonic    | goccy | Over compact |
| ---      | ---                   | ---      | ---    | ---      | ---   | ---          |
| a        | decode                | 100 ns   | 1      | **0.75** | 2.00  |              |
| b        | decode                | 100 ns   | 1      | 5.00     | 3.00  |              |
| b        | decode, keys reversed | 250 ns   | 1      | 2.00     | 1.20  | 2.50         |
| b        | encode, reused buffer | 50 ns    | 0      |          |       |              |
| Against the fastest rival | Geometric mean | Worst workload     |
| ---                       | ---            | ---                |
| decode                    | 1.50 (≥1.3)    | 0.75 (≥0.9 missed) |
| decode, keys reversed     | 1.20           | 1.20               |

Reversed keys cost over 2 times as much for: b.
`
	if got := jsonTable(rows) + jsonVerdict(rows); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
