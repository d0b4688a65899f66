//go:build !unix

package rpc

import (
	"os"
	"os/exec"
	"syscall"
)

// These systems have no process groups that a signal can reach, so only the child itself is ended.

func ownGroup(*exec.Cmd) bool { return false }

func signalGroup(*os.Process, syscall.Signal) bool { return false }

func endGroup(*os.Process) {}
