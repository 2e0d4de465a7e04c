package text

var (
	reference      = Pattern(`(?i)([#!]|\bGH-)(\d)`)
	closingKeyword = Pattern(`(?i)\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?|reopen(?:s|ed)?)(:?\s+\S*(?:[#!/]|GH-)` + joiner + `?\d)`)
)

// Unreference keeps a forge from reading a number in s as an issue's, or a word before one as an order to close it.
func Unreference(s string) string {
	return closingKeyword().ReplaceAllString(reference().ReplaceAllString(s, "${1}"+joiner+"${2}"), "${1}"+joiner+"${2}")
}
