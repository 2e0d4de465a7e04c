package tripwire

const tools = `eslint|tslint|biome|oxlint|stylelint|jshint|markdownlint|yamllint|hadolint|shellcheck|prettier|golangci|staticcheck|revive|ruff|flake8|pylint|mypy|pyright|bandit|` +
	`pycodestyle|coverage|codecov|nyc|c8|jest|vitest|mocha|karma|playwright|cypress|pytest|rubocop|simplecov|rspec|clippy|tarpaulin|nextest|phpstan|psalm|phpcs|phpunit|` +
	`swiftlint|credo|dialyzer|coveralls|checkstyle|pmd|spotbugs|detekt|ktlint|jacoco|surefire|failsafe|sonar|semgrep|gitleaks|trivy|clang-tidy|stryker|coverlet`

var (
	// A checker's file holds nothing but the settings of a linter, a type checker, a test runner or a measure of coverage.
	checkerFile = anyOf(
		`(?i)(^|/)\.?(`+tools+`)(rc|ignore|config)?([._-](config|conf|project|baseline|todo|suppressions?|exclude|ignore)(\.\w+)*)?(\.(jsonc?|ya?ml|toml|ini|cfg|conf|xml|neon|properties))?(\.dist)?$`,
		`(?i)(^|/)\.((`+tools+`)(rc)?)\.([cm]?js|exs)$`,
		`(?i)(^|/)([jt]sconfig[\w.-]*\.json|analysis_options\.yaml|dart_test\.yaml|\.?deny\.toml|\.(editor|global)config|\.testcoverage\.ya?ml|\.standard\.yml|suppressions\.xml|sorbet/config|\.cargo/config(\.toml)?|\.mvn/maven\.config)$`,
		`(?i)\.(ruleset|runsettings)$`,
	)
	// A build file may hold such settings among others, and commands.
	buildFile = anyOf(
		`(?i)(^|/)((package|composer|deno|turbo|nx|project|CMakePresets)\.jsonc?|(pyproject|Cargo|hatch)\.toml|setup\.cfg|tox\.ini|noxfile\.py|pom\.xml|gradle\.properties|mix\.exs|Package\.swift|CMakeLists\.txt|meson\.build|rebar\.config|stack\.yaml|[\w-]+\.cabal|vite\.config\.\w+|\.bazelrc|(spec|test|rails)_helper\.rb)$`,
		`(?i)\.(gradle(\.kts)?|sbt|cmake|\w+proj|props|targets|rake)$`, `(?i)(^|/)(rakefile|taskfile[\w.]*\.ya?ml)$`, recipeFile,
	)
	scriptFile = anyOf(`(?i)\.((ba|z)?sh|ps1|bat|cmd)$`, `(?i)(^|/)(dockerfile[^/]*|(scripts?|bin|ci|hack)/[\w-]+)$`)
	recipes    = anyOf(recipeFile)
	listFile   = anyOf(`(?i)(ignore|baseline|todo|suppressions?|exclude)(\.\w+)*$`)
)

const recipeFile = `(?i)(^|/)((GNU)?makefile|\.?justfile)$|\.mk$`

// checkBars holds what makes it easier for bad code to pass.
func (f *file) checkBars() {
	name := f.Path()
	if isTestData(name) {
		return
	}
	// A new test exempts nothing that was checked before.
	if f.From != "" || !isTestProgram(name) {
		f.checkIgnores()
	}
	checker := checkerFile().MatchString(name) || checkerFile().MatchString(f.From)
	if !checker && !buildFile().MatchString(name) && !scriptFile().MatchString(name) {
		return
	}
	hunks := f.codeHunks()
	if checker && f.inherited && !checkerFile().MatchString(f.To) && !listFile().MatchString(name) {
		f.trip(BarLowered, span{min(1, len(f.before.raw)), len(f.before.raw)}, span{})
	}
	f.checkCommands(hunks)
	f.checkThresholds()
	// Settings that the pull request brought are its own to tune. New ones may override the base branch's.
	if checker && f.From == "" || f.inherited && !scriptFile().MatchString(name) && !recipes().MatchString(name) {
		f.checkRules(hunks, checker)
	}
}
