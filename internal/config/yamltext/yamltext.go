// Package yamltext deals with YAML as people type and paste it.
package yamltext

import (
	"fmt"
	"strings"
)

// Tidy gives LF line ends, and undoes the no-break and zero-width spaces that come with a copy from a web page.
func Tidy(data []byte) string {
	return strings.NewReplacer("\r\n", "\n", "\u00a0", " ", "\u202f", " ", "\u200b", "", "\ufeff", "").Replace(string(data))
}

// Explain adds the likely cure to a parser's error, which seldom names the cause.
func Explain(text string, err error) error {
	return fmt.Errorf("not valid YAML (%s): %s", strings.TrimPrefix(err.Error(), "yaml: "), Cure(text))
}

// Cure guesses why a text does not parse, and quotes nothing of it.
func Cure(text string) string {
	for i, line := range strings.Split(text, "\n") {
		switch {
		case strings.HasPrefix(line, "```"):
			return fmt.Sprintf("remove the Markdown fence on line %d", i+1)
		case strings.HasPrefix(line, "\t") && strings.TrimSpace(line) != "":
			return fmt.Sprintf("line %d is indented with a tab; use spaces", i+1)
		}
	}
	return `indent with spaces, and put straight quotes around the whole of a value that holds ": " or begins with one of @ * & ! % [ { > | - " '`
}
