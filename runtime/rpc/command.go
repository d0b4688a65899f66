package rpc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// exitTime is how long a child process has to exit after its input ends, and again after SIGTERM.
const exitTime = 5 * time.Second

// quietTime is how long the output of a process that has failed may be silent before it counts as ended.
const quietTime = 500 * time.Millisecond

// Command starts cmd, and returns a transport over its standard input and output, framed by [Lines]
// or [Headers]. Set cmd.Stderr to see what the process logs.
//
// Closing the transport ends the process's input and waits for it to exit. After 5 s it is asked to
// terminate, and after 5 more it is killed. An exit that is no success is the error of [Conn.Wait].
func Command(cmd *exec.Cmd, framing func(io.Reader, io.Writer) Transport) (Transport, error) {
	if cmd.Stdin != nil || cmd.Stdout != nil {
		return nil, errors.New("rpc: the command's Stdin and Stdout must not be set")
	}
	// The pipes of package exec would close when the process exits, with its last messages unread.
	stdin, w, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("rpc: %w", err)
	}
	defer closeFiles(stdin)
	r, stdout, err := os.Pipe()
	if err != nil {
		closeFiles(w)
		return nil, fmt.Errorf("rpc: %w", err)
	}
	defer closeFiles(stdout)
	cmd.Stdin, cmd.Stdout, cmd.WaitDelay = stdin, stdout, positive(cmd.WaitDelay, time.Second)
	if err := cmd.Start(); err != nil {
		closeFiles(r, w)
		return nil, fmt.Errorf("rpc: %w", err)
	}
	p := &process{cmd: cmd, out: r, exited: make(chan struct{})}
	go p.wait()
	t := framing(p, w)
	stop := sync.OnceValue(func() error {
		defer closeFiles(r)
		closeFiles(w)
		return p.awaitExit()
	})
	if s, ok := t.(*stream); ok {
		s.close = stop
		return s, nil
	}
	return child{t, stop}, nil
}

// A child is a process behind a framing of the user's.
type child struct {
	Transport
	stop func() error
}

func (c child) Close() error {
	err := c.stop()
	_ = c.Transport.Close() // its files are closed already
	return err
}

func closeFiles(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // a pipe holds nothing back
	}
}

// A process reads the output of a child. That ends after a failed exit even where
// a process that the child has started keeps the pipe open.
type process struct {
	cmd    *exec.Cmd
	out    *os.File
	exited chan struct{}
	err    error // set before exited is closed
}

func (p *process) wait() {
	if err := p.cmd.Wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		p.err = fmt.Errorf("%s: %w", p.cmd.Path, err)
	}
	close(p.exited)
	p.limitSilence()
}

func (p *process) limitSilence() {
	if isClosed(p.exited) && p.err != nil {
		_ = p.out.SetReadDeadline(time.Now().Add(quietTime)) // a pipe without deadlines ends with its last writer
	}
}

func (p *process) Read(buffer []byte) (int, error) {
	p.limitSilence()
	n, err := p.out.Read(buffer)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return n, io.EOF
	}
	return n, err
}

func (p *process) awaitExit() error {
	// Both fail only where the process has gone, or the system has no such signal.
	terminate := time.AfterFunc(exitTime, func() { _ = p.cmd.Process.Signal(syscall.SIGTERM) })
	defer terminate.Stop()
	kill := time.AfterFunc(2*exitTime, func() { _ = p.cmd.Process.Kill() })
	defer kill.Stop()
	<-p.exited
	return p.err
}
