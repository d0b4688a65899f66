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

// groupExitTime is how long the processes that a child leaves behind have to exit after SIGTERM.
const groupExitTime = 2 * time.Second

// quietTime is how long, in all, the output of a child that has exited is waited for.
const quietTime = 500 * time.Millisecond

// Command starts cmd, and returns a transport over its standard input and output, framed by [Lines]
// or [Headers]. Set cmd.Stderr to see what the process logs.
//
// Closing the transport ends the process's input and waits for it to exit. After 5 s it is asked to
// terminate, and after 5 more it is killed. An exit that is no success is the error of [Conn.Wait].
//
// On Unix the process starts in a process group of its own, and the whole group ends with it. So a server behind a
// launcher such as npx does not stay behind. Ctrl-C in a terminal does not reach that group: close the connection.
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
	grouped := ownGroup(cmd)
	if err := cmd.Start(); err != nil {
		closeFiles(r, w)
		return nil, fmt.Errorf("rpc: %w", err)
	}
	p := &process{cmd: cmd, out: r, grouped: grouped, exited: make(chan struct{}), gone: make(chan struct{})}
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

// A process reads the output of a child. That ends after the child's exit even where
// a process that the child has started keeps the pipe open.
type process struct {
	cmd     *exec.Cmd
	out     *os.File
	grouped bool // it leads a group that was made for it
	// exited is closed when the child has exited, and gone when its group has too.
	exited, gone chan struct{}
	err          error         // set before exited is closed
	waited       time.Duration // for output, since the exit
}

func (p *process) wait() {
	if err := p.cmd.Wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		p.err = fmt.Errorf("%s: %w", p.cmd.Path, err)
	}
	_ = p.out.SetReadDeadline(time.Now().Add(quietTime)) // a pipe without deadlines ends with its last writer
	if close(p.exited); p.grouped {
		endGroup(p.cmd.Process)
	}
	close(p.gone)
}

func (p *process) Read(buffer []byte) (int, error) {
	if isClosed(p.exited) {
		start := time.Now()
		_ = p.out.SetReadDeadline(start.Add(quietTime - p.waited))
		defer func() { p.waited += time.Since(start) }()
	}
	n, err := p.out.Read(buffer)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return n, io.EOF
	}
	return n, err
}

func (p *process) signal(signal syscall.Signal) {
	if !p.grouped || isClosed(p.exited) || !signalGroup(p.cmd.Process, signal) {
		_ = p.cmd.Process.Signal(signal) // it fails only where the process has gone, or the system has no such signal
	}
}

func (p *process) awaitExit() error {
	terminate := time.AfterFunc(exitTime, func() { p.signal(syscall.SIGTERM) })
	defer terminate.Stop()
	kill := time.AfterFunc(2*exitTime, func() { p.signal(syscall.SIGKILL) })
	defer kill.Stop()
	<-p.gone
	return p.err
}
