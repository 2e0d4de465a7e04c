package testgate

const (
	pythonProgram = "python"
	here          = `.\`
)

func shell(script string) []string { return []string{"cmd", "/C", script} }
