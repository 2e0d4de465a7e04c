package testgate

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheSuitesForAChange(t *testing.T) {
	const (
		jest   = `{"scripts": {"test": "jest"}, "devDependencies": {"jest": "1"}}`
		cargo  = "cargo test --workspace --no-fail-fast"
		system = "python3 -m " + pytest
		ci     = ".github/workflows/ci.yml"
	)
	polyglot := tree("api/go.mod", "", "web/package.json", jest, "web/yarn.lock", "")
	for name, c := range map[string]struct {
		files                   fstest.MapFS
		changed, command, setup string
	}{
		"the nearest module":     {tree("go.mod", "", "a b/go.mod", ""), "a b/x/y.go", "cd './a b' && go test ./...", ""},
		"a fixture is none":      {tree("go.mod", "", "testdata/m/go.mod", ""), "testdata/m/a.go", "go test ./...", ""},
		"the file's language":    {tree("package.json", jest, "tests/test_a.py", ""), "a.py", system, ""},
		"a side of a polyglot":   {polyglot, "web/a.css", "cd ./web && yarn run test", "cd ./web && yarn install"},
		"a file of both sides":   {polyglot, "api.proto", "cd ./api && go test ./...|cd ./web && yarn run test", ""},
		"prose":                  {polyglot, "README.md", "", ""},
		"tests of no known kind": {tree("spec/a_spec.lua", ""), "a.lua", "gap", ""},

		"a marked manifest":  {tree("package.json", "\ufeff"+jest), "a.js", "npm run test", "npm install"},
		"npm's placeholder":  {tree("package.json", `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`), "a.js", "", ""},
		"a test that lints":  {tree("package.json", `{"scripts": {"test": "eslint src test", "test:unit": "vitest"}}`), "a.js", "npm run test:unit", ""},
		"a runner alone":     {tree("package.json", `{"packageManager": "pnpm@9", "devDependencies": {"vitest": "^3"}}`), "a.ts", "pnpm exec vitest run", "pnpm install"},
		"deno with comments": {tree("deno.jsonc", "{ // ours\n\"tasks\": {\"test\": \"deno test http://x\", /* x */},}"), "a.ts", "deno task test", ""},
		"a package and its users": {tree("package.json", `{"workspaces": ["*"]}`, "package-lock.json", "", "a/package.json", `{"name": "a", "scripts": {"test": "jest"}}`,
			"b/package.json", `{"dependencies": {"a": "*"}, "scripts": {"test": "jest"}}`, "c/package.json", jest), "a/x.js", "cd ./a && npm run test|cd ./b && npm run test", "npm install"},

		"uv and its extras": {tree("pyproject.toml", "[project.optional-dependencies]\ntest = ['pytest']\ngpu = []", "uv.lock", "", "test_a.py", ""), "a.py", "uv run --no-sync " + pytest, "uv sync --extra test"},
		"requirements":      {tree("requirements-dev.txt", "pytest", "requirements-docs.txt", "", "test_a.py", ""), "a.py", "./.venv/bin/python -m " + pytest, "python3 -m venv --system-site-packages .venv && ./.venv/bin/python -m pip install --quiet -r ./requirements-dev.txt pytest"},
		"unittest":          {tree("tests/test_a.py", "import unittest"), "a.py", "python3 -m unittest discover -s tests", ""},
		"django":            {tree("site/manage.py", "import django", "site/polls/tests.py", ""), "site/polls/a.py", "cd ./site && python3 manage.py test", ""},
		"nox":               {tree("noxfile.py", "@nox.session\r\ndef tests(s):\r\n", "test_a.py", ""), "a.py", "nox -s tests", ""},

		"a cargo workspace":   {tree("Cargo.toml", "[workspace]", "a/Cargo.toml", ""), "a/src/lib.rs", cargo, ""},
		"a crate outside":     {tree("Cargo.toml", "[workspace]", "fuzz/Cargo.toml", "[workspace]"), "fuzz/a.rs", "cd ./fuzz && " + cargo, ""},
		"maven's modules":     {tree("pom.xml", "<module>a</module>", "mvnw", "", "a/pom.xml", ""), "a/A.java", "./mvnw --batch-mode --fail-at-end test", ""},
		"a wrapper above":     {tree("gradlew", "", "lib/build.gradle.kts", ""), "lib/A.kt", "cd ./lib && ./../gradlew --no-daemon --console=plain --continue test", ""},
		"rails":               {tree("Gemfile", "", "bin/rails", ""), "app/a.rb", "bundle exec rails test", "bundle install"},
		"specs without RSpec": {tree("Gemfile", "gem 'minitest'\ngem 'rubocop-rspec'", "Rakefile", "", "spec/a_spec.rb", ""), "a.rb", "bundle exec rake test", ""},
		"a script beside Nx":  {tree("nx.json", "", "package.json", jest, "a/package.json", jest), "a/a.ts", "npm run test", ""},
		"pest":                {tree("composer.json", `{"require-dev": {"pestphp/pest": "3"}}`), "a.php", "composer exec -- pest", "composer install"},
		"no solution":         {tree("src/A.csproj", "", "test/T.csproj", "xunit"), "src/A.cs", "cd ./test && dotnet test ./T.csproj", ""},
		"an umbrella":         {tree("mix.exs", "apps_path: 1", "apps/a/mix.exs", ""), "apps/a/a.ex", "mix test", "mix deps.get"},
		"flutter":             {tree("pubspec.yaml", "  sdk: flutter", "test/a_test.dart", ""), "lib/a.dart", "flutter test", ""},
		"bazel":               {tree("MODULE.bazel", ""), "a/b.cc", "bazel test --keep_going //...", ""},

		"a saved makefile":          {tree("Makefile", "\ufeffall check : x\r\n\t./run\r\n"), "a.c", "make -k check", ""},
		"no such target":            {tree("Makefile", "test := 1\n# test: later\n.PHONY: test\n"), "a.c", "", ""},
		"a check that lints":        {tree("go.mod", "", "Makefile", "check:\n\t./hack/verify.sh\n"), "a.go", "go test ./...", ""},
		"a task in a container":     {tree("go.mod", "", "Makefile", "test:\n\tdocker run x go test\n"), "a.go", "go test ./...", ""},
		"another language's task":   {tree("go.mod", "", "package.json", jest, "Makefile", "test: unit\nunit:\n\t$(GO) test ./...\n"), "a.js", "npm run test", ""},
		"a recipe with a parameter": {tree("Cargo.toml", "", "justfile", "@test *args='':\n  cargo nextest run {{args}}\n"), "a.rs", "just test", ""},
		"mise":                      {tree("go.mod", "", "mise.toml", "[tasks.test]\nrun = 'go test ./...'"), "a.go", "mise run test", ""},

		"CI's tags":            {tree("go.mod", "", ci, "jobs: {a: {steps: [{run: go test -race -tags fts5 ./...}]}}"), "a.go", "go test -tags fts5 ./...", ""},
		"but not for services": {tree("go.mod", "", ci, "jobs: {a: {steps: [{run: go test -tags=integration ./...}]}}"), "a.go", "go test ./...", ""},
		"CI's own script":      {tree(ci, "jobs: {a: {defaults: {run: {working-directory: c}}, steps: [{run: \"apt install x\\n./run-tests.sh -v\"}]}}"), "c/a.c", "cd ./c && ./run-tests.sh -v", ""},
	} {
		choice := Detect(c.files).For([]string{c.changed})
		var got []string
		for _, suite := range choice.Suites {
			got = append(got, suite.String())
		}
		if choice.Gap != "" {
			got = append(got, "gap")
		}
		if strings.Join(got, "|") != c.command || c.setup != "" && !strings.HasPrefix(choice.Suites[0].Setup, c.setup) {
			t.Errorf("%s: got %+v", name, choice)
		}
	}
}

func TestTheStepsOfAChain(t *testing.T) {
	for _, c := range []struct {
		files fstest.MapFS
		want  []string
	}{
		{tree("package.json", `{"scripts": {"pretest": "tsc", "test": "npm run a && run-s b test", "a": "jest", "b": "cd e2e && mocha"}}`), []string{"tsc", "jest", "cd e2e && mocha"}},
		{tree("Makefile", "test: vet\n\t@go test ./a && go test ./b\nvet:\n\tgo vet\n"), []string{"go vet", "go test ./a", "go test ./b"}},
		{tree("Taskfile.yml", "tasks: {test: {cmds: [{task: a}, pytest]}, a: jest}"), []string{"jest", "pytest"}},
		{tree("Makefile", "test:\n\tgo vet\n\tgo test $(FLAGS)\n"), nil},
	} {
		if got := Detect(c.files).Suites()[0].Steps; !slices.EqualFunc(got, c.want, strings.HasSuffix) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestSurvey(t *testing.T) {
	for _, c := range []struct {
		config   Config
		files    fstest.MapFS
		why      string
		unjudged bool
	}{
		{Config{Off: true}, tree("go.mod", ""), "turned off", false},
		{Config{}, tree("a.lua", ""), "has no tests", false},
		{Config{}, tree("spec/a_spec.lua", ""), "no command was found", true},
	} {
		if _, got := c.config.Survey(c.files); !strings.Contains(got.How, c.why) || got.Unjudged != c.unjudged {
			t.Errorf("got %+v, want %q", got, c.why)
		}
	}
	layout, untested := Config{Command: " cd x && a && b "}.Survey(tree("go.mod", ""))
	if got := layout.For([]string{"a.go"}).Suites; untested.How != "" || len(got) != 1 || !slices.Equal(got[0].Steps, []string{"cd x && a", "cd x && b"}) {
		t.Errorf("the user's command: %+v", got)
	}
}

func BenchmarkDetect(b *testing.B) {
	for _, packages := range []int{50, 500} {
		b.Run(fmt.Sprint(packages), func(b *testing.B) {
			dir := b.TempDir()
			files := tree("package.json", `{"workspaces": ["*"]}`)
			for i := range packages {
				files[fmt.Sprintf("p%d/package.json", i)] = &fstest.MapFile{Data: []byte(`{"scripts": {"test": "jest"}}`)}
				files[fmt.Sprintf("p%d/src/a.test.js", i)] = &fstest.MapFile{}
			}
			if err := os.CopyFS(dir, files); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if got := len(Detect(os.DirFS(dir)).Suites()); got != packages {
					b.Fatal(got)
				}
			}
		})
	}
}
