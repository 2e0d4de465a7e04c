package houserules

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/buddhi/buddhi/internal/base/text"
)

// A rule is a file that speaks for a folder and all below it.
type rule struct {
	path, folder string
	format
}

// A format is one tool's way to keep rules.
type format struct {
	// place matches a rule's path, and captures its folder.
	place string
	// globsKey is the key of the front matter that narrows a rule to some files.
	globsKey string
	// optIn says that a rule with no globs applies only with alwaysApply, and that a glob with no slash matches at any depth.
	optIn bool
}

var formats = []format{
	{place: `((?:.*/)?)\.claude/rules/.+\.md`, globsKey: "paths"},
	{place: `((?:.*/)?)\.cursor/rules/.+\.mdc?`, globsKey: "globs", optIn: true},
	{place: `()\.github/instructions/.+\.instructions\.md`, globsKey: "applyto"},
	{place: `()(?:REVIEW\.md|\.cursorrules|\.github/copilot-instructions\.md|(?:\.github/|docs/)?CONTRIBUTING\.(?:md|rst))`},
	{place: `((?:.*?/)??)(?:\.claude/)?(?:AGENTS|CLAUDE|GEMINI)\.md`},
}

var places = func() func() *regexp.Regexp {
	var all []string
	for _, f := range formats {
		all = append(all, f.place)
	}
	return text.Pattern(`(?i)^(?:` + strings.Join(all, "|") + `)$`)
}()

func ruleAt(name string) (rule, bool) {
	// Most of a large tree is ruled out here, at no cost.
	if !slices.Contains([]string{".md", ".mdc", ".rst", ".cursorrules"}, strings.ToLower(path.Ext(name))) {
		return rule{}, false
	}
	at := places().FindStringSubmatchIndex(name)
	for i, f := range formats {
		if at != nil && at[2*i+2] >= 0 {
			return rule{name, path.Clean(name[:at[2*i+3]]), f}, true
		}
	}
	return rule{}, false
}

func (r rule) applies(head map[string][]string, files []string) bool {
	globs := head[r.globsKey]
	if r.optIn && slices.ContainsFunc(head["alwaysapply"], func(v string) bool { return strings.EqualFold(v, "true") }) {
		globs = nil
	} else if r.optIn && len(globs) == 0 {
		return false
	}
	if len(globs) == 0 && r.folder == "." {
		return true
	}
	return slices.ContainsFunc(files, func(file string) bool {
		within, inside := strings.CutPrefix(file, r.folder+"/")
		return (inside || r.folder == ".") && (len(globs) == 0 || slices.ContainsFunc(globs, func(glob string) bool {
			return r.matches(glob, within) || inside && r.matches(glob, file)
		}))
	})
}

func (r rule) matches(glob, file string) bool {
	if r.optIn && !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
	return doublestar.MatchUnvalidated(glob, file) || !strings.Contains(glob, "*") && strings.HasPrefix(file, glob+"/")
}

// A value ends at a comma, unless that is within braces.
var listItem = text.Pattern(`(?:\{[^}]*\}|[^,])+`)

// frontMatter gives the lists between the leading rulers, by key in lower case. It is no YAML parser, since
// Cursor writes globs that YAML refuses, such as `globs: *.ts,*.tsx`.
func frontMatter(content string) (head map[string][]string, body string) {
	lines := strings.Split(content, "\n")
	ruler := func(line string) bool { return strings.TrimSpace(line) == "---" }
	end := slices.IndexFunc(lines[1:], ruler) + 1
	if !ruler(lines[0]) || end == 0 {
		return nil, content
	}
	head = map[string][]string{}
	key := ""
	for _, line := range lines[1:end] {
		line, _, _ = strings.Cut(" "+line, " #")
		value, item := strings.CutPrefix(strings.TrimSpace(line), "- ")
		if !item && value != "" {
			if name, rest, keyed := strings.Cut(value, ":"); keyed {
				key, value = strings.ToLower(strings.TrimSpace(name)), rest
			}
		}
		if value = strings.TrimSpace(value); !item {
			value = strings.TrimSuffix(strings.TrimPrefix(value, "["), "]")
		}
		for _, one := range listItem().FindAllString(value, -1) {
			if one = strings.Trim(one, " \t\"'"); one != "" && key != "" {
				head[key] = append(head[key], one)
			}
		}
	}
	return head, strings.TrimSpace(strings.Join(lines[end+1:], "\n"))
}

var (
	code    = text.Pattern("(?s)```.*?```|~~~.*?~~~|`[^`\n]*`")
	mention = text.Pattern(`(?:^|\s)@(\S*[^\s.,;:!?)])`)
)

// imports lists the files of the repository that a rule names as @path, outside code, or that it links to.
func imports(name, content string) []string {
	if target, linked := link(name, content); linked {
		return []string{target}
	}
	var paths []string
	if strings.HasPrefix(strings.ToUpper(path.Base(name)), "CONTRIBUTING.") {
		return nil // there, an at sign names a person
	}
	for _, match := range mention().FindAllStringSubmatch(code().ReplaceAllString(content, " "), maxFiles) {
		if target, ok := resolve(name, match[1]); ok {
			paths = append(paths, target)
		}
	}
	return paths
}

// link reads a file that holds only a path as the symbolic link that git stores in that way.
func link(name, content string) (string, bool) {
	if content == "" || strings.ContainsAny(content, " \t\n@") {
		return "", false
	}
	return resolve(name, content)
}

func resolve(from, name string) (string, bool) {
	target := path.Join(path.Dir(from), name)
	return target, fs.ValidPath(target) && !path.IsAbs(name) && !strings.HasPrefix(name, "~")
}
