//go:build !windows

package testgate

const (
	pythonProgram = "python3"
	here          = "./"
)
