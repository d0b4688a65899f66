package naming

import "testing"

func TestJoinSaysNothingTwice(t *testing.T) {
	for _, test := range []struct{ name, part, want string }{
		{"Tool", "Name", "ToolName"},
		{"MismatchError", "Error", "MismatchError"},
		{"ToolCall", "CallID", "ToolCallID"},
		{"Colour", "ColourRed", "ColourRed"},
		{"AskForApproval", "GranularAskForApproval", "AskForApprovalGranular"},
		{"ServerHTTP", "HTTPPort", "ServerHTTPPort"},
		{"Car", "Card", "CarCard"},
		{"Grid", "ID", "GridID"},
		{"UUID", "ID", "UUIDID"},
	} {
		if got := Join(test.name, test.part); got != test.want {
			t.Errorf("%s and %s: got %s, want %s", test.name, test.part, got, test.want)
		}
	}
}
