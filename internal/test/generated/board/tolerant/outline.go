// Package tolerant is package board with a tolerant decoder.
package tolerant

// Outline is that of State, for the tests of package board.
var Outline = &outlineOfState
