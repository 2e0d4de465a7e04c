package testgate

const (
	pythonProgram = "python"
	here          = `.\`
)
