//go:build unix

package rpc

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

// ownGroup has cmd start in a new process group, unless its caller has chosen a group. It reports whether the group is a new one.
func ownGroup(cmd *exec.Cmd) bool {
	var attributes syscall.SysProcAttr
	if cmd.SysProcAttr != nil {
		attributes = *cmd.SysProcAttr
	}
	attributes.Setpgid = attributes.Setpgid || !attributes.Setsid
	cmd.SysProcAttr = &attributes
	return attributes.Setsid || attributes.Pgid == 0
}

// signalGroup reports whether the group that p leads, or has led, has any process left.
func signalGroup(p *os.Process, signal syscall.Signal) bool {
	return syscall.Kill(-p.Pid, signal) == nil
}

// endGroup ends what is left of the group of a process that has just exited. It stops at once when
// the group is empty, since from then on its number may be given to another.
func endGroup(p *os.Process) {
	if !signalGroup(p, syscall.SIGTERM) {
		return
	}
	for deadline := time.Now().Add(groupExitTime); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if !signalGroup(p, 0) {
			return
		}
	}
	signalGroup(p, syscall.SIGKILL)
}
