//go:build !linux

package giteatest

import "syscall"

// runner says how to run Gitea.
type runner struct {
	program, user string
	attributes    *syscall.SysProcAttr
}

func newRunner(program, _ string) (runner, error) { return runner{program: program}, nil }
