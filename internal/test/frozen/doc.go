// Package frozen holds today's runtime and generator to what users made with a release.
//
// Each folder is one release. Nothing in it is ever regenerated, edited or linted. For v1, commit 6a54587:
//
//   - golden, rooms and rest are that generator's output, beside their schemas.
//   - names.txt lists what runtime/impl and its subpackages exported. Package unspelled, written
//     by hand, uses those that the generator had no occasion to write.
//   - strict holds a manifest that passed -strict.
//   - SHA256SUMS has the checksum of each of these files.
package frozen
