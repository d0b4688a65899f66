// Debuggee is the program that delve runs.
package main

import "os"

func main() {
	answer := len(os.Args) * 42
	os.Exit(answer - 39) // the breakpoint
}
