package testgate

import (
	"encoding/json"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
)

// Suite is how a project's tests are run. Both commands are shell text.
type Suite struct {
	Setup   string // may be empty
	Command string
	// Bare is true of a project in which no test was seen, so that a run of none is no surprise.
	Bare bool
	// Else is a plainer way to the same tests. It runs where this suite gave no clean verdict.
	Else *Suite
}

func (s Suite) String() string { return s.Command }

// Detect finds the test command from the files at a project's root. It runs nothing.
// The commands go on after a failure, so that an old one hides no new one.
func Detect(root fs.FS) (Suite, bool) {
	for _, detect := range []func(project) Suite{golang, node, python, rust, java, makefile} {
		if suite := detect(project{root}); suite.Command != "" {
			suite.Bare = true
			return suite, true
		}
	}
	return Suite{}, false
}

type project struct{ root fs.FS }

func (p project) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := fs.Stat(p.root, name)
		return err == nil
	})
}

// read gives the start of a file, or "" if there is none.
func (p project) read(name string) string {
	file, err := p.root.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(text.Reader(io.LimitReader(file, 1<<20)))
	return string(content)
}

func golang(p project) Suite {
	if !p.has("go.mod") {
		return Suite{}
	}
	return Suite{Command: "go test ./..."}
}

func node(p project) Suite {
	var manifest struct {
		Scripts                       struct{ Test string }
		Dependencies, DevDependencies map[string]json.RawMessage
	}
	if json.Unmarshal([]byte(p.read("package.json")), &manifest) != nil ||
		strings.TrimSpace(manifest.Scripts.Test) == "" || strings.Contains(manifest.Scripts.Test, "no test specified") {
		return Suite{}
	}
	switch {
	case p.has("pnpm-lock.yaml"):
		return Suite{Setup: "pnpm install --frozen-lockfile", Command: "pnpm test"}
	case p.has("yarn.lock"):
		return Suite{Setup: "yarn install", Command: "yarn test"}
	case p.has("bun.lock", "bun.lockb"):
		return Suite{Setup: "bun install", Command: "bun run test"}
	case p.has("package-lock.json") || len(manifest.Dependencies)+len(manifest.DevDependencies) > 0:
		return Suite{Setup: "npm install --no-audit --no-fund", Command: "npm test"}
	}
	return Suite{Command: "npm test"}
}

func python(p project) Suite {
	var tests []string
	for _, pattern := range []string{"test*.py", "*_test.py", "test*/test*.py", "test*/*_test.py", "test*/*/test*.py"} {
		found, _ := fs.Glob(p.root, pattern)
		tests = append(tests, found...)
	}
	usesPytest := p.has("pytest.ini", "conftest.py", "tests/conftest.py") ||
		slices.ContainsFunc([]string{"pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"},
			func(name string) bool { return strings.Contains(p.read(name), "pytest") })
	if !usesPytest && len(tests) == 0 {
		return Suite{}
	}
	interpreter := pythonProgram
	if p.has("uv.lock") {
		interpreter = "uv run python"
	}
	if !usesPytest && strings.Contains(p.read(tests[0]), "unittest") && strings.HasPrefix(path.Base(tests[0]), "test") {
		switch dir := path.Dir(tests[0]); {
		case dir == "." || p.has(dir+"/__init__.py"):
			return Suite{Command: interpreter + " -m unittest discover"}
		case dir == "test" || dir == "tests":
			return Suite{Command: interpreter + " -m unittest discover -s " + dir}
		}
	}
	return Suite{Command: interpreter + " -m pytest -rfE --continue-on-collection-errors"}
}

func rust(p project) Suite {
	if !p.has("Cargo.toml") {
		return Suite{}
	}
	return Suite{Command: "cargo test --workspace --no-fail-fast"}
}

func java(p project) Suite {
	program := func(wrapper, installed string) string {
		if p.has(wrapper) {
			return here + wrapper
		}
		return installed
	}
	switch {
	case p.has("pom.xml"):
		return Suite{Command: program("mvnw", "mvn") + " --batch-mode --fail-at-end test"}
	case p.has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"):
		return Suite{Command: program("gradlew", "gradle") + " --no-daemon --console=plain --continue test"}
	}
	return Suite{}
}

func makefile(p project) Suite {
	var targets []string
	for line := range strings.Lines(p.read("GNUmakefile") + "\n" + p.read("makefile") + "\n" + p.read("Makefile")) {
		names, rest, isRule := strings.Cut(line, ":")
		if isRule && !strings.ContainsAny(names, "#=") && !strings.HasPrefix(line, "\t") && !strings.HasPrefix(strings.TrimLeft(rest, ":"), "=") {
			targets = append(targets, strings.Fields(names)...)
		}
	}
	for _, target := range []string{"test", "tests", "check"} {
		if slices.Contains(targets, target) {
			return Suite{Command: "make -k " + target}
		}
	}
	return Suite{}
}
