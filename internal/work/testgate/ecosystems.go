package testgate

import (
	"regexp"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	p "github.com/buddhi/buddhi/internal/work/project"
)

// An ecosystem is one family of build tools.
type ecosystem struct {
	language language
	// manifest marks a project's folder.
	manifest p.Sign
	// parent marks a folder around it whose tests include this project's, unless it has the sign of being alone.
	parent, alone p.Sign
	// runner recognises its tests in a task or in CI. The options there that match borrow decide which tests are built.
	runner, borrow func() *regexp.Regexp
	// ways are tried in order. The next one that applies is the stand-in of one that has orElse.
	ways []way
}

// A way is a command, or else the test task of some runners. No command stops at a failure if it can be told not to.
type way struct {
	when p.Sign
	// tool supplies the set-up, and what goes before the command.
	tool           func(p.Dir) p.Tool
	setup, command string
	// file is a pattern. The first file that matches it ends the command.
	file    string
	scripts []p.Runner
	orElse  bool
}

type language string

// languages gives the language of each extension. Tools that build one of them are rarely told of another.
var languages = func() map[string]language {
	all := map[string]language{}
	for _, extensions := range []string{
		"go", "js jsx mjs cjs ts tsx mts cts vue svelte", "py pyi pyx", "rs", "java kt scala groovy", "rb rake erb", "php", "cs fs vb razor cshtml",
		"ex exs heex", "c h cc cpp cxx hpp hh cu", "swift", "dart", "zig", "hs", "clj cljs cljc", "erl hrl", "ml mli", "jl", "lua", "pl pm t", "r R", "bats", "nim", "cr",
	} {
		for extension := range strings.FieldsSeq(extensions) {
			all["."+extension] = language(strings.Fields(extensions)[0])
		}
	}
	return all
}()

const (
	pythonFiles = "pyproject.toml setup.py setup.cfg tox.ini pytest.ini noxfile.py hatch.toml Pipfile manage.py requirements*.txt"
	pytest      = "pytest -rfE --continue-on-collection-errors"
	gradleFiles = "build.gradle build.gradle.kts settings.gradle settings.gradle.kts"
)

var (
	pythonTests = p.Holds(`(^|/)(test[^/]*|[^/]*_tests?)\.py$`)
	usesPytest  = p.Any(p.Has("pytest.ini conftest.py test/conftest.py tests/conftest.py"), p.Says(pythonFiles+" requirements/*.txt", `pytest`))
	unittestAt  = func(patterns string) p.Sign { return p.All(p.Not(usesPytest), p.Says(patterns, `\bunittest\b`)) }
	discovered  = p.Any(unittestAt("test*.py"), p.All(p.Has("tests/__init__.py test/__init__.py"), unittestAt("tests/test*.py test/test*.py")))
	// A folder of tests may list its own requirements, and is no project for that.
	pythonProject = func(d p.Dir) bool {
		return (d.Path == "." || p.Has(pythonFiles)(d) && !testFolder().MatchString(d.Path)) && (pythonTests(d) || p.Has("pytest.ini")(d) || declaresPytest(d))
	}
	declaresPytest = p.Says("pyproject.toml setup.cfg", `^\[tool[.:]pytest`)
	testFolder     = text.Pattern(`(^|/)tests?$`)
	withPytest     = func(d p.Dir) p.Tool { return p.Python(d, "pytest") }
	// A manager runs any program, and a bare environment only modules.
	interpreter = func(d p.Dir) p.Tool {
		tool := p.Python(d)
		if module, bare := strings.CutSuffix(tool.Exec, "-m "); bare {
			tool.Exec = module
		} else {
			tool.Exec += "python "
		}
		return tool
	}

	usesRSpec      = p.Any(p.Has(".rspec"), p.Says("Gemfile gems.rb *.gemspec spec/spec_helper.rb", `["']rspec(-rails|-core)?["']|\bRSpec\.`))
	gradleSettings = p.Has("settings.gradle settings.gradle.kts")
	turbo          = p.Says("turbo.json turbo.jsonc", `"test"\s*:`)
	nx             = p.Has("nx.json")
	dependsOn      = func(name string) p.Sign { return p.Says("package.json", `"`+name+`"\s*:\s*"[^"]*[\d*:]`) }
)

func words(expression string) func() *regexp.Regexp { return text.Pattern(`(?i)` + expression) }

var ecosystems = []ecosystem{
	{language: "go", manifest: p.Has("go.mod"), runner: words(`\bgo(_?cmd|_?bin)?[)}]*( -C \S+)? test\b|gotest|ginkgo`), borrow: words(` --?tags[= ]("[\w, ]+"|'[\w, ]+'|[\w,]+)`),
		ways: []way{{command: "go test ./..."}}},
	{language: "js", manifest: p.Has("deno.json deno.jsonc"), runner: words(`\bdeno (task )?test\b`),
		ways: []way{{scripts: []p.Runner{p.DenoTasks}}, {when: p.Not(p.Has("package.json")), command: "deno test --allow-all"}}},
	{language: "js", manifest: p.Has("package.json"), parent: nx,
		runner: words(`\b(npm|pnpm|yarn|bun|turbo|nx|lerna)\b.* test\b|\b(jest|vitest|mocha|ava|karma)\b|\bnode .*--test\b`),
		ways: []way{
			{scripts: []p.Runner{p.NodeScripts}},
			{when: nx, tool: p.Node, command: "nx run-many --target=test"},
			{when: turbo, tool: p.Node, command: "turbo run test --continue --log-prefix=none"},
			{when: dependsOn("vitest"), tool: p.Node, command: "vitest run"},
			{when: dependsOn("jest"), tool: p.Node, command: "jest"},
			{when: dependsOn("mocha"), tool: p.Node, command: "mocha"},
			{when: p.All(p.Has("bun.lock bun.lockb bunfig.toml"), p.Holds(`[._](test|spec)\.[jt]sx?$`)), setup: "bun install", command: "bun test"},
		}},
	{language: "py", manifest: pythonProject, runner: words(`\b(py\.?test|unittest|tox|nox|hatch (run )?test)\b|(manage\.py|django(-admin)?) test\b`),
		ways: []way{
			{scripts: p.PythonScripts, orElse: true},
			{when: p.Says("pyproject.toml hatch.toml", `envs\.hatch-test`), command: "hatch test", orElse: true},
			{when: p.Any(p.Says("tox.ini setup.cfg pyproject.toml", `^\[testenv\]|^\[tool\.tox`), p.Has("tox.toml")), command: "tox -e py", orElse: true},
			{when: p.Says("noxfile.py", `^def tests\(`), command: "nox -s tests", orElse: true},
			{when: p.Says("noxfile.py", `^def test\(`), command: "nox -s test", orElse: true},
			{when: p.All(p.Says("manage.py", `(?i)django`), p.Not(usesPytest)), tool: interpreter, command: "manage.py test"},
			{when: discovered, tool: interpreter, command: "-m unittest discover", orElse: true},
			{when: discovered, tool: p.SystemPython, command: "unittest discover"},
			{when: unittestAt("tests/test*.py"), tool: interpreter, command: "-m unittest discover -s tests", orElse: true},
			{when: unittestAt("tests/test*.py"), tool: p.SystemPython, command: "unittest discover -s tests"},
			{when: unittestAt("test/test*.py"), tool: interpreter, command: "-m unittest discover -s test"},
			{tool: withPytest, command: pytest, orElse: true},
			{tool: p.SystemPython, command: pytest},
		}},
	{language: "rs", manifest: p.Has("Cargo.toml"), parent: p.Says("Cargo.toml", `^\[workspace[\].]`), alone: p.Any(p.Has("Cargo.lock"), p.Says("Cargo.toml", `^\[workspace[\].]`)),
		runner: words(`\bcargo[)}]*( \+\S+)? (test|nextest)\b`), borrow: words(` (--all-features|--features[= ]("[\w,/ -]+"|[\w,/-]+))`),
		ways: []way{{command: "cargo test --workspace --no-fail-fast"}}},
	{language: "java", manifest: p.Has("pom.xml"), parent: p.Says("pom.xml", `<module>`), runner: words(`\bmvnw?\b.* (test|verify|install|package)\b`),
		ways: []way{{tool: p.Wrapper("mvnw", "mvn"), command: "--batch-mode --fail-at-end test"}}},
	{language: "java", manifest: p.Has(gradleFiles), parent: gradleSettings, alone: gradleSettings, runner: words(`\bgradlew?\b.*[ :](test|check|build)\b`),
		ways: []way{{tool: p.Wrapper("gradlew", "gradle"), command: "--no-daemon --console=plain --continue test"}}},
	{language: "java", manifest: p.Has("build.sbt"), parent: p.Has("build.sbt"), runner: words(`\bsbt\b.*test\b`), ways: []way{{command: "sbt -batch test"}}},
	{language: "rb", manifest: p.Has("Gemfile gems.rb Rakefile .rspec *.gemspec"), runner: words(`\brspec\b|\b(rake|rails) (test|spec)\b`),
		ways: []way{
			{when: p.All(p.Holds(`^spec/.*_spec\.rb$`), usesRSpec), tool: p.Bundler, command: "rspec"},
			{when: p.Has("bin/rails"), tool: p.Bundler, command: "rails test"},
			{when: p.All(p.Has("Rakefile"), p.Holds(`^(test|spec)/.*\.rb$`)), tool: p.Bundler, command: "rake test"},
			{when: p.Holds(`^test/.*\.rb$`), tool: p.Bundler, command: `ruby -Ilib -Itest -e "Dir['./test/**/{test_*,*_test}.rb'].each { |f| require f }"`},
		}},
	{language: "php", manifest: p.Has("composer.json"), runner: words(`\b(phpunit|pest|artisan test|composer (run(-script)? )?test)\b`),
		ways: []way{
			{scripts: []p.Runner{p.ComposerScripts}, orElse: true},
			{when: p.Says("composer.json", `"pestphp/pest"`), tool: p.Composer, command: "pest"},
			{when: p.Has("phpunit*.xml*"), tool: p.Composer, command: "phpunit"},
			{when: p.Says("composer.json", `"phpunit/phpunit"`), tool: p.Composer, command: "phpunit tests"},
		}},
	{language: "cs", manifest: p.Has("*.sln *.slnx *.csproj *.fsproj *.vbproj"), parent: p.Has("*.sln *.slnx"), alone: p.Has("*.sln *.slnx"), runner: words(`\bdotnet test\b`),
		ways: []way{
			{command: "dotnet test", file: "*.sln *.slnx"},
			{when: p.Says("*.??proj", `(?i)Test\.Sdk|xunit|nunit|mstest|tunit|IsTestProject`), command: "dotnet test", file: "*.??proj"},
		}},
	{language: "ex", manifest: p.Has("mix.exs"), parent: p.Says("mix.exs", `apps_path`), runner: words(`\bmix (test|coveralls)\b`),
		ways: []way{{setup: "mix deps.get", command: "mix test"}}},
	{language: "c", manifest: p.Has("CMakeLists.txt"), parent: p.Says("CMakeLists.txt", `(?i)add_subdirectory`), runner: words(`\bctest\b`),
		ways: []way{{
			when:  p.Any(p.Says("CMakeLists.txt", `(?i)enable_testing|\bCTest\b|add_test`), p.Holds(`^tests?/CMakeLists\.txt$`)),
			setup: "cmake -S . -B .build -DBUILD_TESTING=ON && cmake --build .build", command: "ctest --test-dir .build --output-on-failure",
		}}},
	{language: "c", manifest: p.Has("meson.build"), parent: p.Has("meson.build"), runner: words(`\bmeson test\b`),
		ways: []way{{setup: "meson setup --reconfigure .build", command: "meson test -C .build --print-errorlogs"}}},
	{language: "swift", manifest: p.Has("Package.swift"), runner: words(`\bswift test\b`), ways: []way{{when: p.Says("Package.swift", `testTarget`), command: "swift test"}}},
	{language: "dart", manifest: p.All(p.Has("pubspec.yaml"), p.Holds(`^test/.*_test\.dart$`)), runner: words(`\b(dart|flutter)( run)? test\b`),
		ways: []way{{when: p.Says("pubspec.yaml", `sdk:\s*["']?flutter`), command: "flutter test"}, {setup: "dart pub get", command: "dart test"}}},
	{language: "zig", manifest: p.Says("build.zig", `"test"`), runner: words(`\bzig (build )?test\b`), ways: []way{{command: "zig build test"}}},
	{language: "hs", manifest: p.Has("stack.yaml cabal.project *.cabal"), parent: p.Has("stack.yaml cabal.project"), runner: words(`\b(stack|cabal) test\b`),
		ways: []way{{when: p.Has("stack.yaml"), command: "stack test"}, {command: "cabal test all"}}},
	{language: "clj", manifest: p.Has("project.clj"), runner: words(`\blein test\b`), ways: []way{{command: "lein test"}}},
	{language: "erl", manifest: p.Has("rebar.config"), parent: p.Has("rebar.config"), runner: words(`\brebar3 (eunit|ct)\b`), ways: []way{{command: "rebar3 do eunit, ct"}}},
	{language: "ml", manifest: p.Has("dune-project"), runner: words(`\bdune (run)?test\b`), ways: []way{{command: "dune test"}}},
	{manifest: p.Has("MODULE.bazel WORKSPACE WORKSPACE.bazel"), runner: words(`\bbazel(isk)? test\b`), ways: []way{{command: "bazel test --keep_going //..."}}},
}
