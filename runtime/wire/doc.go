// Package wire is what programs use beside generated packages: the codec that each
// generated type has, the opaque [Value], [Optional] and [Nullable], and the one [Error] type.
//
//	text, err := chat.EventCodec.AppendJSON(nil, &chat.Said{Nick: "ada", Text: "hello", To: wire.Some[chat.Nick]("grace")})
//	event, err := chat.EventCodec.DecodeJSON(text, wire.MaxBytes(1<<10))
//	if failure, ok := errors.AsType[*wire.Error](err); ok {
//		fmt.Println(failure.Path, failure.Message)
//	}
//
// It also offers the two layers under the codecs on their own: length-prefixed frames
// ([FrameDecoder], [FrameReader], [FrameWriter]) and strict CBOR ([Marshal], [Unmarshal], [Check]).
//
// Strict CBOR has definite lengths, text keys without duplicates, valid UTF-8 and finite
// numbers, and has no tags and no simple values but false, true and null.
//
// Nothing that this package returns refers to the bytes it was given.
package wire
