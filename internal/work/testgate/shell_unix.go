//go:build !windows

package testgate

const (
	pythonProgram = "python3"
	here          = "./"
)

func shell(script string) []string { return []string{"sh", "-c", script} }
