//go:build unix

package proc

import (
	"errors"
	"os"
	"syscall"
)

func killGroup(leader *os.Process) error {
	err := syscall.Kill(-leader.Pid, syscall.SIGKILL)
	if errors.Is(err, syscall.ESRCH) {
		return os.ErrProcessDone
	}
	return err
}

// sweepGroup ends what the leader left behind. Usually there is nothing, which is no failure.
func sweepGroup(leader *os.Process) { _ = killGroup(leader) }

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
