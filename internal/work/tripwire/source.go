package tripwire

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// Each of these finds the strings and the comments of a family of languages, in one pass so that neither starts inside the other.
const (
	doubleQuoted = `"(?:\\.|[^"\\\n])*"`
	singleQuoted = `'(?:\\.|[^'\\\n])*'`
	tripleQuoted = `(?s)""".*?"""|'''.*?'''`
	slashComment = `//[^\n]*|(?s:/\*.*?\*/)`
)

var (
	slashNoise = anyOf(tripleQuoted, doubleQuoted, singleQuoted, "`[^`]*`", `\\.`, slashComment)
	rustNoise  = anyOf(`(?s)r#+".*?"#+`, `(?s)"(\\.|[^"\\])*"`, `'(\\.|[^'\\])'`, slashComment)
	phpNoise   = anyOf(doubleQuoted, singleQuoted, slashComment, `#[^\[\n][^\n]*`)
	hashNoise  = anyOf(tripleQuoted, doubleQuoted, singleQuoted, `(?ms)^=begin\b.*?^=end\b`, `(?s)<#.*?#>`, `(?m)(^|[ \t])#[^\n]*`)
	xmlNoise   = anyOf(`(?s)<!--.*?-->`)

	slashFile = anyOf(`(?i)\.(go|[cm]?[jt]sx?|vue|svelte|java|kts?|scala|groovy|gradle|sbt|cs|fs|swift|dart|[ch](c|pp|xx)?|mm?|zig|proto|json[c5]?|s?css)$`, `\.(eslint|jshint|nyc|c8|stylelint)rc$`)
	xmlFile   = anyOf(`(?i)\.(xml(\.dist)?|\w+proj|props|targets|ruleset|runsettings|html)$`)

	token = anyOf(`[\pL_$][\pL\pN_$]*`, `\d[\d_]*(\.\d+)?([eE][-+]?\d+)?`, `[^\s,;]`)
)

func noiseOf(name string) *regexp.Regexp {
	switch {
	case path.Ext(name) == ".rs":
		return rustNoise()
	case path.Ext(name) == ".php":
		return phpNoise()
	case slashFile().MatchString(name):
		return slashNoise()
	case xmlFile().MatchString(name):
		return xmlNoise()
	}
	return hashNoise()
}

// source is one version of a file. Its three lists have the same lines.
type source struct {
	// raw is as written, code has no comments, and bare has no comments and only empty strings.
	raw, code, bare []string
}

func read(name, content string) source {
	raw := patch.Lines(content)
	if len(raw) == 0 {
		return source{}
	}
	whole := strings.Join(raw, "\n")
	var code, bare strings.Builder
	at := 0
	for _, span := range noiseOf(name).FindAllStringIndex(whole, -1) {
		plain, noise := whole[at:span[0]], whole[span[0]:span[1]]
		breaks := strings.Repeat("\n", strings.Count(noise, "\n"))
		if strings.ContainsAny(noise[:1], "\"'`r\\") {
			code.WriteString(plain + noise)
			// The brackets keep a string of many lines in one statement.
			bare.WriteString(plain + `"` + strings.Repeat("(", min(len(breaks), 1)) + breaks + strings.Repeat(")", min(len(breaks), 1)) + `"`)
		} else {
			code.WriteString(plain + breaks)
			bare.WriteString(plain + breaks)
		}
		at = span[1]
	}
	return source{raw, strings.Split(code.String()+whole[at:], "\n"), strings.Split(bare.String()+whole[at:], "\n")}
}

// statement is one step of a program, however it is laid out.
type statement struct {
	// first and last are its lines, counted from 1.
	first, last int
	code, bare  string
	// key is the same for two statements that differ only in layout, comments or the style of their quotes.
	key string
}

func keyOf(code string) string {
	return strings.ReplaceAll(strings.Join(token().FindAllString(code, -1), " "), "'", `"`)
}

var continuation = anyOf(`^\s*(\??\.\w|&&|\|\||->|\|>)`)

// statements joins the lines that an open bracket or a chain of calls ties together. A block's brace ties nothing.
func (s source) statements() []statement {
	const longest = 200 // an unmatched bracket, as in a regular expression, must not swallow the file
	var all []statement
	var open []bool // for each open bracket, whether it ties lines
	first, previous := 0, byte(0)
	for i, line := range s.bare {
		open, previous = brackets(open, previous, line)
		tied := len(open) > 0 && open[len(open)-1]
		if tied && i-first >= longest {
			open, tied = nil, false
		}
		if i+1 < len(s.bare) && (tied || strings.HasSuffix(line, `\`) || continuation().MatchString(s.bare[i+1])) {
			continue
		}
		code := strings.Join(patch.Trimmed(s.code[first:i+1]), " ")
		if key := keyOf(code); key != "" {
			all = append(all, statement{first + 1, i + 1, strings.TrimSpace(code), strings.TrimSpace(strings.Join(patch.Trimmed(s.bare[first:i+1]), " ")), key})
		}
		first = i + 1
	}
	return all
}

func brackets(open []bool, previous byte, line string) ([]bool, byte) {
	for _, c := range []byte(line) {
		switch c {
		case ' ', '\t':
			continue
		case '(', '[':
			open = append(open, true)
		case '{':
			open = append(open, slices.Contains([]byte("([{,="), previous))
		case ')', ']', '}':
			open = open[:max(len(open)-1, 0)]
		}
		previous = c
	}
	return open, previous
}

func (s source) linesOf(statements []statement) []string {
	at := spanOf(statements...)
	return s.code[max(at.first-1, 0):at.last]
}

func keys(statements []statement) []string {
	all := make([]string, len(statements))
	for i, s := range statements {
		all[i] = s.key
	}
	return all
}

// surplus gives the positions, from 0, of the items of now that are beyond those of old. Order makes no difference.
func surplus(now, old []string) []int {
	left := patch.Count(old)
	var at []int
	for i, item := range now {
		if left[item]--; item != "" && left[item] < 0 {
			at = append(at, i)
		}
	}
	return at
}

// anyOf compiles on first use, since the binary also runs as a hook and must start quickly.
func anyOf(patterns ...string) func() *regexp.Regexp {
	return text.Pattern("(?:" + strings.Join(patterns, ")|(?:") + ")")
}
