package main

import (
	"context"
	"errors"

	"github.com/protogen/protogen/generated/pidemo"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/provider"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

const demoHelp = `Server services:
  demo.echo               echo(value); wait(), which ends only when cancelled
  pi.session-management   attach(id), where any id opens a session; detach()
Session service:
  demo.notes              append(text); the state "state", {text}, which attachments share`

// demoMaxText keeps a snapshot of the notes within one frame.
const demoMaxText = wire.DefaultMaxBytes - 64<<10

// demoConfig returns the services of pictl serve.
func demoConfig() pi.ServerConfig {
	return pi.ServerConfig{Connect: demoConnect, OpenSession: demoSession}
}

func demoConnect(_ context.Context, conn *pi.Conn) (pi.Handler, func(), error) {
	services := new(provider.Provider)
	_, echoErr := pidemo.RegisterEcho(services, demoEcho{})
	// A connection has the methods Attach and Detach that the service asks for.
	_, sessionsErr := pidemo.RegisterSessionManagement(services, conn)
	return services, nil, errors.Join(echoErr, sessionsErr)
}

func demoSession(context.Context, string) (pi.Session, error) {
	state, err := service.NewState(pidemo.NotesStateCodec, pidemo.NotesState{})
	if err != nil {
		return pi.Session{}, err
	}
	services := new(provider.Provider)
	_, err = pidemo.RegisterNotes(services, demoNotes{state})
	return pi.Session{Handler: services, Close: services.Close}, err
}

type demoEcho struct{}

func (demoEcho) Echo(_ context.Context, value wire.Value) (wire.Value, error) { return value, nil }

func (demoEcho) Wait(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

type demoNotes struct {
	state *service.State[pidemo.NotesState]
}

func (n demoNotes) State() *service.State[pidemo.NotesState] { return n.state }

func (n demoNotes) Append(_ context.Context, text string) error {
	return n.state.Update(func(notes *pidemo.NotesState) error {
		if len(notes.Text)+len(text) > demoMaxText {
			return pi.Errorf(pi.CodeServiceInvalidValue, "The notes would pass their limit of %d bytes", demoMaxText)
		}
		notes.Text += text
		return nil
	})
}
