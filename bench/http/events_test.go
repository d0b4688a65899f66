package http_test

import (
	"fmt"
	"net/http"
	"testing"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/protogen/protogen/bench/duel"
	"github.com/protogen/protogen/bench/http/apis/openai"
	"github.com/protogen/protogen/runtime/rest"
)

// BenchmarkEvents reads a streamed response of OpenAI's, whose events are nearly all pieces of text.
func BenchmarkEvents(b *testing.B) {
	const events, url = 5000, "http://127.0.0.1"
	var stream []byte
	for i := range events {
		stream = fmt.Appendf(stream, "event: response.output_text.delta\n"+
			`data: {"type":"response.output_text.delta","sequence_number":%d,"item_id":"msg_67c9fdcf37fc8190ba82116e33fb28c507b8b0ad4e5eb654","output_index":0,"content_index":0,"delta":" word","logprobs":[]}`+"\n\n", i)
	}
	transport := &http.Client{Transport: canned{contentType: "text/event-stream", one: stream}}
	check := func(size int, err error) error {
		if err == nil && size != events*len(" word") {
			return fmt.Errorf("the text has %d bytes", size)
		}
		return err
	}
	c, rival := must(openai.NewClient(url, rest.WithHTTPClient(transport))), sdk.NewClient(option.WithBaseURL(url), option.WithAPIKey("unused"), option.WithHTTPClient(transport))
	duel.Run(b, "events", events, func(int) error {
		size := 0
		for event, err := range c.CreateResponseStream(b.Context(), openai.CreateResponse{}) {
			if delta, ok := must(event, err).(*openai.ResponseTextDeltaEvent); ok {
				size += len(delta.Delta)
			}
		}
		return check(size, nil)
	}, func(int) error {
		size, stream := 0, rival.Responses.NewStreaming(b.Context(), responses.ResponseNewParams{})
		for stream.Next() {
			size += len(stream.Current().Delta)
		}
		return check(size, stream.Err())
	})
}
