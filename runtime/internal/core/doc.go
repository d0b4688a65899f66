// Package core is the engine behind packages wire and impl: the strict CBOR reader and
// writer, the conversion from and to JSON, and the rule checker.
//
// Input is read as a string that borrows the caller's bytes. Whatever leaves the
// package for a user to keep is copied first.
//
// The exported methods of Decoder, Encoder, JSONReader and JSONWriter are called by generated
// code that users have committed, so none may change or go away.
// Helpers are plain functions instead.
package core
