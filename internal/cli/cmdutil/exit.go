package cmdutil

import "fmt"

// ExitCode is the process's exit status. As an error it ends a command that has said all it has to say.
type ExitCode int

// The exit codes.
const (
	ExitOK       ExitCode = 0
	ExitError    ExitCode = 1
	ExitUsage    ExitCode = 2
	ExitWaiting  ExitCode = 3
	ExitNotReady ExitCode = 4
)

func (c ExitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// UsageError is a mistake in the command line.
type UsageError struct{ error }

// Usagef describes a mistake in the command line.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }
