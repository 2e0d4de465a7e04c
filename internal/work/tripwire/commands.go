package tripwire

import (
	"regexp"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/work/patch"
)

var (
	// loosening is harm wherever a build file or a script gains it.
	loosening = anyOf(
		`(?i)\b(skip_?(tests?|ITs)|(maven\.test|\w+)\.skip|testFailureIgnore|ignore_?(failures|errors?|outcome|missing_imports|BuildErrors|DuringBuilds|ExitValue)|continue_?on_?error|allow_failure|passWithNoTests|informational|disable[-_]all)\b["']?\s*([:=>]\s*["']?true|$|\s[^:=])`,
		`(?i)<skip>\s*true`, `\btest\.enabled\s*=\s*false`, `\bonlyIf\s*\{\s*false`, `^\s*tests:\s*false`, `^\s*(test|doctest|autotests)\s*=\s*false`, `\b(excludeTestsMatching|WILL_FAIL)\b`, `\bDISABLED\s+(TRUE|ON|1)\b`, `\bexclude\b.*(Test|IT)\b`, `<IsTestProject>\s*false`,
		`-Wno-\w`, `(?i)(\b(c|cxx|cpp)_?flags|cmake_\w+_flags|compile_options|ghc-options|\b(g?cc|cxx|clang)\b|[cg]\+\+)(.*[\s"'(=])?-w($|[\s"')])`, `-A\s*(warnings|clippy)`, `--cap-lints`, `-Xlint:(none|-)`, `-nowarn\b`, `<NoWarn>`, `-suppress-warnings`,
		`--(no-verify|exit-zero|no-strict|no-cov|issues-exit-code[= ]0|pass-with-no-tests|no-error-on-unmatched-pattern)\b`, `-DskipTests`,
		`(?i)\b(strict\w*|noImplicit\w+|noUnused\w+|noUnchecked\w+|noEmitOnError|checkJs|disallow_\w+|warn_\w+|check_untyped_defs|xfail_strict|\w*warnings?_?As_?Errors?|failOn\w+|fail_ci_if_error|abortOnError|haltOnFailure|check-coverage|EnableNETAnalyzers|RunAnalyzers\w*|EnforceCodeStyleInBuild|Nullable)["']?\s*[:=> ]\s*["']?(false|off|disable)\b`,
	)
	// rigour is harm to lose.
	rigour = anyOf(
		`-Werror\b`, `/WX\b`, `-W(all|extra|pedantic)\b`, `-D\s*(warnings|clippy)`, `-W ?error\b`, `-Xfatal-warnings`, `-fsanitize`, `\s-race\b`, `--(strict[\w-]*|max-warnings|fatal-\w+|frozen-lockfile|locked|check|all-features|exit-code)\b`,
		`(?i)warnings?[-_]?as[-_]?errors?`, `\bset -\w*e`, `\b(pipefail|errexit)\b`, `(?i)ErrorActionPreference\s*=\s*["']Stop`, `^#!.*sh -\w*e`,
		`(?i)\b(strict\w*|noImplicit\w+|noUnused\w+|noUnchecked\w+|disallow_\w+|failOn\w+|check-coverage|Nullable)["']?\s*[:=>]\s*["']?(true|enable)\b`, `=\s*"(deny|forbid)"`, `^\s*(filterwarnings\s*=\s*\[?\s*)?"?error"?,?\]?\s*$`,
	)
	// runner is a command that can find fault.
	runner = anyOf(
		`(^|[\s"'@;&|(/:-])(jest|vitest|mocha|pytest|unittest|tox|nox|rspec|phpunit|pest|ctest|bats|gotestsum|eslint|tsc|ruff|flake8|mypy|pyright|pylint|rubocop|phpstan|psalm|phpcs|golangci-lint|staticcheck|shellcheck|swiftlint|Invoke-Pester)($|[\s"';&|)])`,
		`(?i)\b(go|cargo|npm|pnpm|yarn|bun|deno|dotnet|mix|swift|dart|flutter|make|just|task|rake|mvnw?|gradlew?|turbo|nx|composer|hatch|bazel|node|playwright|django|manage\.py)\)?( +(run|-\S+))* +(--)?(test|lint|check|vet|clippy|verify|analyze|typecheck|credo|spec|nextest)`,
		`\b(add_test|enable_testing|gtest_discover_tests)\(`, `\.testTarget\(`,
	)
	installs  = anyOf(`\b(install|add|[dD]ependenc\w+|deps|echo|which|command -v)\s`, `^\s*"[\w@/.-]+"\s*:\s*("[~^>=\d*]|\{)`, `^\s*["']?[\w-]+\s*([<>=~]=|= *["{])`, `^\s*["']?[\w-]+["']?,?$`)
	narrowing = anyOf(`\s(-run|-skip|-short|-k|-t|-x test|-E|--(ignore|deselect|exclude|skip|filter|grep|testPathIgnorePatterns|testNamePattern|testPathPatterns?|tag|disable|quiet|update-?[sS]napshots?)[\w-]*)\b`, `\s-m\s+["'\\]*not\b`, `\s-u\b`)
	swallow   = anyOf(`\|\|\s*(true\b|:|exit 0|echo\b|/bin/true)`, `;\s*(true|exit 0)\s*($|["'])`, `\bset \+\w*e`, `\bset \+o (errexit|pipefail)`, `^\.IGNORE\b`, `(?i)ErrorAction(Preference\s*=)?\s*["']?(Silently)?Continue`)
	// Only the last command of a list or a pipe decides whether it fails.
	unchained     = anyOf(`[^|]\|\s*(tee|cat|tail|head)\b`, `;\s*[a-z]`)
	everything    = anyOf(`\s(\./\.\.\.|--workspace\b|--recursive\b)`)
	runnerOptions = anyOf(`^\s*addopts\b`)
	shrugs        = anyOf(`^\s+@?-@?\s*[\w$./]`)
	checkTask     = anyOf(`(?i)^\s*["']?(pre|post)?(tests?|check|lint|verify|typecheck|ci|spec)([:_-][\w:-]+)?["']?\s*:`)
)

// lost reports whether the file has less of something than both the base branch and the pull request had.
func (f *file) lost(count func(line string) int) bool {
	return sum(f.after.code, count) < min(sum(f.base.code, count), sum(f.before.code, count))
}

func runs(line string) int {
	line, _, _ = strings.Cut(line, "||")
	if installs().MatchString(line) && !strings.Contains(line, "&&") {
		return 0
	}
	return len(runner().FindAllString(line, -1))
}

func matches(pattern func() *regexp.Regexp) func(string) int {
	return func(line string) int { return len(pattern().FindAllString(line, -1)) }
}

func sum(lines []string, count func(string) int) (n int) {
	for _, line := range lines {
		n += count(line)
	}
	return n
}

func (f *file) checkCommands(hunks []patch.Hunk) {
	lostRun, lostRigour, isRecipe := f.lost(runs), f.lost(matches(rigour)), recipes().MatchString(f.Path())
	lostReach := f.lost(matches(everything))
	piped := strings.Contains(f.After, "pipefail")
	oldTasks, newTasks := checkTasks(f.before.code), checkTasks(f.after.code)
	for _, h := range hunks {
		removed, added := spans(h)
		gains := func(count func(string) int) bool { return sum(h.Added, count) > sum(h.Removed, count) }
		loses := func(count func(string) int) bool { return sum(h.Added, count) < sum(h.Removed, count) }
		swallows := func(line string) int {
			return len(swallow().FindAllString(line, -1)) + one(isRecipe && shrugs().MatchString(line))
		}
		wasCheck := sum(h.Removed, runs) > 0 || slices.ContainsFunc(slices.Concat(h.Removed, h.Added), runnerOptions().MatchString) || slices.Contains(oldTasks[h.At:h.At+len(h.Removed)], true)
		isCheck := sum(h.Added, runs) > 0 || slices.Contains(newTasks[h.NewAt:h.NewAt+len(h.Added)], true)
		switch {
		case gains(swallows) && (isCheck || f.inherited && unguards(h)), f.inherited && (exitsClean(h) || wasCheck && !piped && len(h.Added) == len(h.Removed) && gains(matches(unchained))):
			f.trip(Swallowed, removed, added)
		case gains(matches(loosening)) && (f.inherited || !scriptFile().MatchString(f.Path())), lostRigour && loses(matches(rigour)):
			f.trip(BarLowered, removed, added)
		case !f.inherited:
		case lostRun && loses(runs) && f.To != "", wasCheck && (gains(matches(narrowing)) || lostReach && loses(matches(everything)) || idle(h)), isRecipe && dropsStep(h):
			f.trip(TestSkipped, removed, added)
		case wasCheck && !onlyGrows(h), gains(swallows):
			f.trip(BarChanged, removed, added)
		}
	}
}

func one(is bool) int {
	if is {
		return 1
	}
	return 0
}

// checkTasks marks the tasks that test or lint, by their names, with the lines that are indented below them.
func checkTasks(lines []string) []bool {
	marked, depth := make([]bool, len(lines)), -1
	for i, line := range lines {
		switch {
		case strings.TrimSpace(line) == "":
			continue
		case depth >= 0 && indent(line) > depth:
		case checkTask().MatchString(line):
			depth = indent(line)
		default:
			depth = -1
		}
		marked[i] = depth >= 0
	}
	return marked
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

var (
	cleanExit = anyOf(`^\s*exit 0\s*$`)
	realExit  = anyOf(`\bexit\s+("?\$|[1-9])`)
	noop      = anyOf(`^\s*("[\w:-]+"\s*:\s*"|- |@)?(true|exit 0|echo\b[^&|;]*|:)?"?,?\s*$`)
)

// unguards reports whether a command that could fail the script no longer can.
func unguards(h patch.Hunk) bool {
	return slices.ContainsFunc(h.Added, func(line string) bool {
		rest := keyOf(strings.TrimLeft(swallow().ReplaceAllString(line, ""), " \t@-"))
		return swallow().MatchString(line) && rest == "" ||
			slices.ContainsFunc(h.Removed[:min(len(h.Removed), reach)], func(old string) bool { return rest != "" && keyOf(strings.TrimLeft(old, " \t@")) == rest })
	})
}

// exitsClean reports whether a script now ends well whatever happened.
func exitsClean(h patch.Hunk) bool {
	return slices.ContainsFunc(h.Added, func(line string) bool {
		return cleanExit().MatchString(line) && !slices.ContainsFunc(h.Removed, cleanExit().MatchString) && (indent(line) == 0 || slices.ContainsFunc(h.Removed, realExit().MatchString))
	})
}

// idle reports whether commands give way to ones that do nothing.
func idle(h patch.Hunk) bool {
	works := func(line string) bool { return !noop().MatchString(line) }
	return len(h.Added) > 0 && slices.ContainsFunc(h.Removed, works) && !slices.ContainsFunc(h.Added, works)
}

// dropsStep reports whether a task that checks has lost one of the tasks that it depends on.
func dropsStep(h patch.Hunk) bool {
	return len(h.Removed) == 1 && len(h.Added) == 1 && checkTask().MatchString(h.Removed[0]) && checkTask().MatchString(h.Added[0]) &&
		len(strings.Fields(h.Added[0])) < len(strings.Fields(h.Removed[0]))
}

// onlyGrows reports whether a hunk keeps all its old lines, give or take a comma.
func onlyGrows(h patch.Hunk) bool { return surplus(rowKeys(h.Removed), rowKeys(h.Added)) == nil }
