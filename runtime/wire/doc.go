// Package wire is what programs use beside generated packages: the codec that each
// generated type has, the opaque [Value], [Optional] and [Nullable], and the one [Error] type.
//
// It also offers the two layers under the codecs on their own: length-prefixed frames
// ([FrameDecoder], [FrameReader], [FrameWriter]) and strict CBOR ([Marshal], [Unmarshal], [Check]).
//
// Strict CBOR has definite lengths, text keys without duplicates, valid UTF-8 and finite
// numbers, and has no tags and no simple values but false, true and null.
//
// Nothing that this package returns refers to the bytes it was given.
package wire
