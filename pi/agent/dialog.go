package agent

import (
	"context"
	"encoding/json"
	"time"

	"github.com/protogen/protogen/generated/pirpc"
	"github.com/protogen/protogen/runtime/wire"
)

// An asker asks the user, and returns the response to a dialog.
type asker func(ctx context.Context) (pirpc.UIResponse, error)

// receiveUI acts on the request of an extension.
func (a *Agent) receiveUI(line []byte, options []wire.Option) {
	request, err := pirpc.UIRequestCodec.DecodeJSON(line, options...)
	switch r := request.(type) {
	case *pirpc.ConfirmDialog:
		var ask asker
		if confirm := a.options.Confirm; confirm != nil {
			ask = func(ctx context.Context) (pirpc.UIResponse, error) {
				confirmed, err := confirm(ctx, r)
				return &pirpc.DialogConfirmation{ID: r.ID, Confirmed: confirmed}, err
			}
		}
		a.open(r.ID, r.Timeout.Value, ask)
	case *pirpc.SelectDialog:
		a.open(r.ID, r.Timeout.Value, askForText(r.ID, r, a.options.Select))
	case *pirpc.InputDialog:
		a.open(r.ID, r.Timeout.Value, askForText(r.ID, r, a.options.Input))
	case *pirpc.EditorDialog:
		a.open(r.ID, 0, askForText(r.ID, r, a.options.Editor))
	case *pirpc.UIRequestUnknown, nil: // it may be a dialog of a newer Pi, and Pi ignores a response that it does not wait for
		var unknown struct {
			ID string `json:"id"`
		}
		if json.Unmarshal(line, &unknown) == nil {
			a.open(unknown.ID, 0, nil)
		}
		a.options.Logger.Warn("agent: a request of an extension is not understood, and is cancelled", "error", err)
	default:
		if a.options.OnUI != nil {
			a.options.OnUI(request)
		}
	}
}

func askForText[D pirpc.UIRequest](id string, dialog D, ask func(context.Context, D) (string, error)) asker {
	if ask == nil {
		return nil
	}
	return func(ctx context.Context) (pirpc.UIResponse, error) {
		text, err := ask(ctx, dialog)
		return &pirpc.DialogValue{ID: id, Value: text}, err
	}
}

// open answers a dialog with what ask returns. It cancels the dialog where ask is nil, fails, or outlasts its context.
func (a *Agent) open(id string, timeoutMs float64, ask asker) {
	ctx, cancel := context.WithCancel(context.Background())
	a.mu.Lock()
	if a.closing || ask == nil || a.run != nil && a.run.ctx.Err() != nil {
		cancel()
	}
	a.dialogs[id] = cancel
	a.mu.Unlock()
	answers := make(chan pirpc.UIResponse, 1)
	if ctx.Err() == nil {
		go func() {
			if answer, err := ask(ctx); err == nil {
				answers <- answer
			} else {
				cancel()
			}
		}()
	}
	owed := a.owe()
	go func() {
		if owed {
			defer a.owed.Done()
		}
		var expired <-chan time.Time
		if timeoutMs > 0 {
			expired = time.After(time.Duration(min(timeoutMs, 1e12) * float64(time.Millisecond)))
		}
		var answer pirpc.UIResponse = &pirpc.DialogCancellation{ID: id}
		select {
		case answer = <-answers:
		case <-ctx.Done():
		case <-expired:
		case <-a.conn.Done():
		}
		cancel()
		a.mu.Lock()
		delete(a.dialogs, id)
		a.mu.Unlock()
		if a.ExtensionUIResponse(context.Background(), answer) != nil { // as for text that is not UTF-8
			_ = a.ExtensionUIResponse(context.Background(), &pirpc.DialogCancellation{ID: id}) // this fails only where Pi has gone
		}
	}()
}

func (a *Agent) cancelDialogs() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, cancel := range a.dialogs {
		cancel()
	}
}
