package project

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/buddhi/buddhi/internal/base/text"
)

// Tool is how a folder's dependencies are installed, and their programs are started.
type Tool struct {
	// Setup is started at the root, and may be empty.
	Setup string
	// Exec goes before the name of an installed program, and Run before that of a script in the manifest.
	Exec, Run string
	// Bins are the folders of the installed programs, from the project's own.
	Bins []string
}

// Package is a package.json.
type Package struct {
	Name, PackageManager                            string
	Dependencies, DevDependencies, PeerDependencies map[string]json.RawMessage
}

// Package reads the folder's package.json, as far as it can.
func (d Dir) Package() (p Package) {
	_ = json.Unmarshal([]byte(d.Text("package.json")), &p)
	return p
}

// Needs lists the packages that it depends on.
func (p Package) Needs() []string {
	return slices.Concat(slices.Collect(maps.Keys(p.Dependencies)), slices.Collect(maps.Keys(p.DevDependencies)), slices.Collect(maps.Keys(p.PeerDependencies)))
}

var nodeManagers = []struct{ name, files, install, exec, run string }{
	{"pnpm", "pnpm-lock.yaml pnpm-workspace.yaml", "pnpm install --frozen-lockfile", "pnpm exec ", "pnpm run "},
	{"yarn", "yarn.lock", "yarn install", "yarn run ", "yarn run "},
	{"bun", "bun.lock bun.lockb", "bun install", "bun run ", "bun run "},
	{"npm", "package-lock.json npm-shrinkwrap.json", "npm install --no-audit --no-fund", "npx --no -- ", "npm run "},
}

var (
	nodeLock      = Has("pnpm-lock.yaml yarn.lock bun.lock bun.lockb package-lock.json npm-shrinkwrap.json")
	nodeWorkspace = Any(Has("pnpm-workspace.yaml lerna.json nx.json"), Says("package.json", `"workspaces"\s*:`))
)

// NodeRoot gives the folder in which a package's dependencies are installed.
func NodeRoot(d Dir) Dir {
	if nodeLock(d) {
		return d
	}
	root, _ := d.Nearest(nodeWorkspace)
	return root
}

// Node gives the package manager that the manifest names, or else the one that wrote the lock file.
func Node(d Dir) Tool {
	root := NodeRoot(d)
	named, _, _ := strings.Cut(root.Package().PackageManager, "@")
	chosen := nodeManagers[len(nodeManagers)-1]
	for _, m := range slices.Backward(nodeManagers) {
		if m.name == named || named == "" && Has(m.files)(root) {
			chosen = m
		}
	}
	tool := Tool{Exec: chosen.exec, Run: chosen.run, Bins: slices.Compact([]string{d.Rel(path.Join(root.Path, "node_modules/.bin")), "node_modules/.bin"})}
	if !nodeLock(root) {
		chosen.install = strings.TrimSuffix(chosen.install, " --frozen-lockfile")
	}
	if nodeLock(root) || len(root.Package().Needs())+len(d.Package().Needs()) > 0 {
		tool.Setup = In(root.Path, chosen.install)
	}
	return tool
}

// Composer is PHP's package manager.
func Composer(d Dir) Tool {
	return Tool{Setup: In(d.Path, "composer install --no-interaction"), Exec: "composer exec -- ", Run: "composer run-script ", Bins: []string{"vendor/bin"}}
}

// Bundler is Ruby's.
func Bundler(d Dir) Tool {
	root, found := d.Nearest(Has("Gemfile gems.rb"))
	if !found {
		return Tool{}
	}
	return Tool{Setup: In(root.Path, "bundle install"), Exec: "bundle exec "}
}

// Wrapper starts a build through the project's wrapper script, if it has one.
func Wrapper(script, installed string) func(Dir) Tool {
	return func(d Dir) Tool {
		if home, found := d.Nearest(Has(script)); found {
			return Tool{Exec: Local(d.Rel(path.Join(home.Path, script))) + " "}
		}
		return Tool{Exec: installed + " "}
	}
}

var pythonManagers = []struct {
	sign                 Sign
	install, exec, extra string
}{
	{Any(Above(Has("uv.lock")), Says("pyproject.toml", `^\[tool\.uv[\].]`)), "uv sync", "uv run --no-sync ", " --extra "},
	{Any(Has("poetry.lock"), Says("pyproject.toml", `^\[tool\.poetry[\].]`)), "poetry install --no-interaction", "poetry run ", " --extras "},
	{Has("pdm.lock"), "pdm install", "pdm run ", " --group "},
	{Has("Pipfile"), "pipenv install --dev", "pipenv run ", ""},
}

// forTests names the extras, groups and requirements files that tests need.
var forTests = text.Pattern(`(?i)(^|[/._-])(tests?|testing|dev|develop|development)($|[._-])`)

type pyproject struct {
	Project struct {
		Dependencies []string
		Extras       map[string][]string `toml:"optional-dependencies"`
	}
	Groups map[string][]any `toml:"dependency-groups"`
}

func namedForTests[V any](sets map[string]V) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(sets)), func(name string) bool { return !forTests().MatchString(name) })
}

// Python gives the project's environment, with Exec for a program in it. Where nothing manages one, pip fills a virtual
// environment with what the project lists and some more packages. If it lists nothing, that is SystemPython.
func Python(d Dir, more ...string) Tool {
	var manifest pyproject
	_ = toml.Unmarshal([]byte(d.Text("pyproject.toml")), &manifest)
	extras, groups := namedForTests(manifest.Project.Extras), namedForTests(manifest.Groups)
	for _, m := range pythonManagers {
		if !m.sign(d) {
			continue
		}
		for _, extra := range extras {
			if m.extra != "" {
				m.install += m.extra + Quote(extra)
			}
		}
		for _, group := range groups {
			if group != "dev" && strings.HasPrefix(m.install, "uv") {
				m.install += " --group " + Quote(group)
			}
		}
		return Tool{Setup: In(d.Path, m.install), Exec: m.exec}
	}
	wanted := pipArguments(d, manifest, extras, groups)
	if len(wanted) == 0 {
		return SystemPython(d)
	}
	python := Local(".venv/bin/python")
	if windows {
		python = Local(".venv/Scripts/python")
	}
	install := SystemPython(d).Exec + "venv --system-site-packages .venv && " + python + " -m pip install --quiet " + strings.Join(append(wanted, more...), " ")
	return Tool{Setup: In(d.Path, install), Exec: python + " -m "}
}

var needsInstalling = Any(Says("setup.py setup.cfg", `install_requires|extras_require|ext_modules`), All(Has("pyproject.toml setup.py"), Holds(`^src/.*\.py$`)))

func pipArguments(d Dir, manifest pyproject, extras, groups []string) (words []string) {
	for _, file := range d.Find("requirements.txt requirements/base.txt requirements?*.txt *?requirements.txt requirements/*.txt tests/requirements.txt") {
		if name := d.Rel(file); name == "requirements.txt" || name == "requirements/base.txt" || forTests().MatchString(strings.Replace(name, "/", "-", 1)) {
			words = append(words, "-r "+Local(name))
		}
	}
	for _, group := range groups {
		for _, entry := range manifest.Groups[group] {
			if requirement, plain := entry.(string); plain && !strings.HasPrefix(requirement, "-") {
				words = append(words, Quote(requirement))
			}
		}
	}
	if len(extras) > 0 {
		return append(words, "-e "+Quote(".["+strings.Join(extras, ",")+"]"))
	} else if len(manifest.Project.Dependencies) > 0 || needsInstalling(d) {
		return append(words, "-e .")
	}
	return words
}

// SystemPython starts a module of the interpreter that is on the PATH.
func SystemPython(Dir) Tool {
	if windows {
		return Tool{Exec: "python -m "}
	}
	return Tool{Exec: "python3 -m "}
}
