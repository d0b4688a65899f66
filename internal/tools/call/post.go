package call

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/protogen/protogen/internal/origin"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

// Post returns a transport that sends each message as the body of a POST, and reads the body of the response as a message.
// It follows no redirect.
func Post(ctx context.Context, address string, header http.Header) rpc.Transport {
	t := &poster{address: address, header: header, replies: make(chan []byte, 1)}
	t.ctx, t.end = context.WithCancelCause(ctx)
	return t
}

type poster struct {
	address string
	header  http.Header
	replies chan []byte
	ctx     context.Context // it is the transport's lifetime
	end     context.CancelCauseFunc
}

func (t *poster) WriteMessage(message []byte) error {
	reply, err := t.post(message)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		failed.URL = origin.Redact(failed.URL)
	}
	if err != nil {
		t.end(err)
	} else if len(reply) > 0 {
		select {
		case t.replies <- reply:
		case <-t.ctx.Done():
		}
	}
	return nil // ReadMessage reports it
}

func (t *poster) post(message []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(t.ctx, http.MethodPost, t.address, bytes.NewReader(message))
	if err != nil {
		return nil, err
	}
	request.Header = t.header.Clone()
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	response, err := (&http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, wire.DefaultMaxBytes+1))
	value, invalid := parse(reply)
	if _, hasID := value.Get("id"); err == nil && !hasID && (response.StatusCode/100 != 2 || len(reply) > 0) {
		return nil, errors.Join(fmt.Errorf("the server answers %s, and not with a message", response.Status), onlyLimit(invalid))
	}
	return reply, err
}

func onlyLimit(err error) error {
	if errors.Is(err, wire.ErrLimit) {
		return err
	}
	return nil
}

func (t *poster) ReadMessage(int) ([]byte, error) {
	select {
	case reply := <-t.replies:
		return reply, nil
	case <-t.ctx.Done():
		return nil, context.Cause(t.ctx)
	}
}

func (t *poster) Close() error {
	t.end(io.EOF)
	return nil
}
