package codec

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

//go:embed reference.mjs
var referenceScript string

// ErrNoReference says that the TypeScript reference cannot run here.
var ErrNoReference = errors.New(`the TypeScript reference needs node on PATH, and "npm ci" in interop/`)

// Reference starts the TypeScript reference on w, in a Node process that times itself
// and is idle between runs. The process lives until stop is called.
func (w Workload) Reference() (_ Contestant, stop func() error, _ error) {
	root, err := Root()
	if err != nil {
		return Contestant{}, nil, err
	}
	node := exec.Command("node", "--input-type=module", "--eval", referenceScript,
		filepath.Join(root, "testdata", w.file), strconv.Itoa(w.protocol.version), w.protocol.from)
	node.Dir, node.Stderr = filepath.Join(root, "interop"), os.Stderr
	if _, err := os.Stat(filepath.Join(node.Dir, "node_modules")); err != nil || node.Err != nil {
		return Contestant{}, nil, ErrNoReference
	}
	orders, inErr := node.StdinPipe()
	answers, outErr := node.StdoutPipe()
	if err := errors.Join(inErr, outErr, node.Start()); err != nil {
		return Contestant{}, nil, err
	}
	lines := bufio.NewReader(answers)
	return Contestant{
		Name:   TypeScript,
		Decode: ordered("decode", orders, lines),
		Encode: ordered("encode", orders, lines),
	}, func() error { return errors.Join(orders.Close(), node.Wait()) }, nil
}

func ordered(job string, orders io.Writer, answers *bufio.Reader) Run {
	return func(n int) (took time.Duration, err error) {
		if _, err = fmt.Fprintln(orders, job, n); err == nil {
			_, err = fmt.Fscanln(answers, &took)
		}
		if err != nil {
			return 0, fmt.Errorf("the TypeScript reference has stopped: %w", err)
		}
		return took, nil
	}
}
