//go:build unix && !linux

package proc

import "syscall"

// A session of its own is also a process group, and has no terminal to prompt on.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
