package project

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/buddhi/buddhi/internal/base/text"
)

// Task is a named command that a project declares. Its commands are started in its folder, but for Setup.
type Task struct {
	Name, Setup, Command string
	// Body is the shell text behind it, with that of the tasks that it calls.
	Body string
	// Steps are the body's commands. There are none if only the runner can make sense of it.
	Steps []string
}

// A Runner is a kind of file that declares tasks.
type Runner struct {
	files string
	read  func(content string) map[string]recipe
	tool  func(Dir) Tool
	// calls matches a command that only runs other tasks, and has their names as its group.
	calls string
	// expands holds what the runner replaces in a body before a shell sees it.
	expands []string
}

type recipe struct{ needs, lines []string }

func by(run string) func(Dir) Tool { return func(Dir) Tool { return Tool{Run: run} } }

// The runners: those that serve any language, and those of one ecosystem.
var (
	TaskRunners = []Runner{
		{"justfile Justfile .justfile", indented(false), by("just "), `just (.+)`, []string{"{{", "#!", "$"}},
		{"Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml", table(yaml.Unmarshal, "tasks"), by("task "), `task (.+)`, []string{"{{", "$"}},
		{"GNUmakefile makefile Makefile", indented(true), by("make -k "), `(?:make|\$[({]MAKE[)}]) (.+)`, []string{"$"}},
		{"mise.toml .mise.toml", table(toml.Unmarshal, "tasks"), by("mise run "), `mise run (.+)`, []string{"{{"}},
		{"Makefile.toml", table(toml.Unmarshal, "tasks"), by("cargo make "), `cargo make (.+)`, []string{""}},
	}
	NodeScripts     = Runner{"package.json", withHooks, Node, `(?:(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)?|node --run|run-s|npm-run-all(?: -s)?)(?: -s| --silent)? (.+)`, []string{"$npm_"}}
	ComposerScripts = Runner{"composer.json", table(json.Unmarshal, "scripts"), Composer, `(?:@composer |composer |@)(?:run(?:-script)? )?(.+)`, []string{"@", "::"}}
	DenoTasks       = Runner{"deno.json deno.jsonc", table(looseJSON, "tasks"), by("deno task "), `deno task (.+)`, nil}
	PythonScripts   = []Runner{
		{"pyproject.toml", table(toml.Unmarshal, "tool", "hatch", "envs", "test", "scripts"), by("hatch run test:"), "", []string{""}},
		{"pyproject.toml", table(toml.Unmarshal, "tool", "hatch", "envs", "default", "scripts"), by("hatch run "), "", []string{""}},
		{"hatch.toml", table(toml.Unmarshal, "envs", "default", "scripts"), by("hatch run "), "", []string{""}},
		{"pyproject.toml", table(toml.Unmarshal, "tool", "pdm", "scripts"), within(""), "", []string{""}},
		{"Pipfile", table(toml.Unmarshal, "scripts"), within(""), "", []string{""}},
		{"pyproject.toml", table(toml.Unmarshal, "tool", "poe", "tasks"), within("poe "), "", []string{""}},
		{"pixi.toml", table(toml.Unmarshal, "tasks"), by("pixi run "), "", []string{""}},
	}
)

func within(program string) func(Dir) Tool {
	return func(d Dir) Tool {
		tool := Python(d)
		return Tool{Setup: tool.Setup, Run: tool.Exec + program}
	}
}

// Tasks gives those of some names that the folder declares, in the order of the runners and then of the names.
func (d Dir) Tasks(names []string, runners ...Runner) (tasks []Task) {
	for _, r := range runners {
		files := d.Find(r.files)
		if len(files) == 0 {
			continue
		}
		recipes := r.read(d.tree.text(files[0]))
		for _, name := range names {
			if _, declared := recipes[name]; declared {
				tasks = append(tasks, r.task(r.tool(d), recipes, name))
			}
		}
	}
	return tasks
}

func (r Runner) task(tool Tool, recipes map[string]recipe, name string) Task {
	var links []string
	calls, seen := text.Pattern("^"+r.calls+"$")(), map[string]bool{}
	var follow func(string)
	follow = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		for _, need := range recipes[name].needs {
			follow(need)
		}
		for _, line := range recipes[name].lines {
			for _, link := range r.links(line) {
				called := calls.FindStringSubmatch(link)
				if len(called) < 2 || slices.ContainsFunc(strings.Fields(called[1]), func(n string) bool { _, known := recipes[n]; return !known }) {
					links = append(links, link)
					continue
				}
				for other := range strings.FieldsSeq(called[1]) {
					follow(other)
				}
			}
		}
	}
	follow(name)
	task := Task{Name: name, Setup: tool.Setup, Command: tool.Run + name, Body: strings.Join(links, "\n")}
	if !slices.ContainsFunc(r.expands, func(mark string) bool { return strings.Contains(task.Body, mark) }) {
		for _, link := range links {
			task.Steps = append(task.Steps, onPath(tool.Bins, link))
		}
	}
	return task
}

func (r Runner) links(line string) []string {
	if strings.HasPrefix(line, "#!") {
		return []string{line}
	}
	return Chain(line)
}

var (
	ruleLine = text.Pattern(`^([^\s:=#][^:=#]*)::?(?:([^=:][^#]*)(?:#.*)?)?$`)
	// A just recipe's parameters may have defaults, and its name may be quiet.
	recipeLine = text.Pattern(`^@?([\w-]+)(?: [^:#]*)?:(?:([^=][^#]*)(?:#.*)?)?$`)
)

// indented reads a makefile or a justfile: a line that names tasks and what they need, and then the body.
func indented(makefile bool) func(string) map[string]recipe {
	return func(content string) map[string]recipe {
		header := recipeLine()
		if makefile {
			header = ruleLine()
		}
		recipes := map[string]recipe{}
		var open []string
		for line := range strings.SplitSeq(strings.ReplaceAll(content, "\\\n", " "), "\n") {
			var add recipe
			if match := header.FindStringSubmatch(line); match != nil {
				needs, inline, _ := strings.Cut(match[2], ";")
				open, add = strings.Fields(match[1]), recipe{strings.Fields(needs), []string{inline}}
			} else if strings.HasPrefix(line, "\t") || !makefile && strings.HasPrefix(line, " ") {
				add.lines = []string{strings.TrimLeft(line, " \t@-+")}
			} else {
				continue
			}
			const mostNames = 16 // keeps the cost linear
			for _, name := range open[:min(len(open), mostNames)] {
				recipes[name] = recipe{append(recipes[name].needs, add.needs...), append(recipes[name].lines, add.lines...)}
			}
		}
		return recipes
	}
}

// table reads tasks from under some keys of a structured file.
func table(decode func([]byte, any) error, keys ...string) func(string) map[string]recipe {
	return func(content string) map[string]recipe {
		var tasks map[string]any
		_ = decode([]byte(content), &tasks)
		for _, key := range keys {
			tasks, _ = tasks[key].(map[string]any)
		}
		recipes := map[string]recipe{}
		for name, value := range tasks {
			recipes[name] = recipeOf(value)
		}
		return recipes
	}
}

// recipeOf reads the shapes that these files share: a command, a list of them, or a table that holds either.
func recipeOf(value any) (r recipe) {
	join := func(more recipe) { r = recipe{append(r.needs, more.needs...), append(r.lines, more.lines...)} }
	switch v := value.(type) {
	case string:
		r.lines = []string{v}
	case []any:
		for _, item := range v {
			join(recipeOf(item))
		}
	case map[string]any:
		for _, key := range []string{"deps", "depends", "dependencies", "task"} {
			named := recipeOf(v[key])
			join(recipe{needs: append(named.needs, named.lines...)})
		}
		for _, key := range []string{"cmds", "cmd", "command", "run", "script", "shell", "composite", "sequence"} {
			join(recipeOf(v[key]))
		}
	}
	return r
}

// withHooks reads a package's scripts, each with the one that runs before it.
func withHooks(content string) map[string]recipe {
	recipes := table(json.Unmarshal, "scripts")(content)
	for name, r := range recipes {
		if recipes[name] = (recipe{[]string{"pre" + name}, r.lines}); strings.TrimSpace(strings.Join(r.lines, "")) == "" {
			delete(recipes, name)
		}
	}
	return recipes
}

var jsonExtras = text.Pattern(`("(?:[^"\\]|\\.)*")|//.*|(?s:/\*.*?\*/)|,(\s*[}\]])`)

// looseJSON allows comments and trailing commas.
func looseJSON(content []byte, into any) error {
	for range 2 { // a comment may follow such a comma
		content = jsonExtras().ReplaceAll(content, []byte("$1$2"))
	}
	return json.Unmarshal(content, into)
}
