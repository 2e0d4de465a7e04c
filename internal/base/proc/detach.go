package proc

import (
	"os"
	"os/exec"
)

// Detached is a run of this same program that outlives its parent and its terminal.
type Detached struct {
	Args []string
	Dir  string
	Env  []string
	// Output gets both streams.
	Output *os.File
}

// Detach starts it. The channel gets its exit status, should it end while the caller lives.
func Detach(d Detached) (exit <-chan int, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, d.Args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = d.Dir, d.Env, d.Output, d.Output, ownSession()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	status := make(chan int, 1)
	go func() {
		_ = cmd.Wait() // the status says it all
		status <- cmd.ProcessState.ExitCode()
	}()
	return status, nil
}
