package tripwire

import (
	"path"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/work/patch"
)

var (
	testPath = anyOf(
		`(?i)(^|/)(tests?|specs?|__tests__|__snapshots__|__mocks__|testdata|e2e|cypress)/`,
		`(^|/)src/\w+Test/`,
		`(?i)[._-]tests?\.\w+$`, `(?i)[._-](specs?|cy)\.([cm]?[jt]sx?|rb|lua|coffee|cr|sh)$`,
		`(?i)(^|/)(test[_-][^/]*|tests?|conftest)\.\w+$`,
		`((^|/)Test[A-Z]\w*|(Tests?|TestCase|IT|Spec))\.(java|kt|scala|groovy|cs|php|swift)$`,
		`\.(snap|golden|bats)$`,
	)
	// Maven and Gradle run nothing from here, whatever it is called.
	mainSource = anyOf(`(^|/)src/main/(java|kotlin|scala|groovy|resources)/`)
	skip       = anyOf(
		`\.Skip(f|Now)?\(`, `^\s*//\s*(go:build|\+build)\b`, `\bos\.Exit\(0\)`,
		`\b(it|test|describe|suite|context|specify|t)(\.\w+)*\.(skip|skipIf|runIf|only|todo|fixme|failing|fails)\b`, `\bthis\.skip\(`,
		`^\s*[xf](it|describe|test|context)[(.]`, `\b(it|test|describe|suite)\(.*\{\s*(skip|only|todo)\s*:[^}]*\}\s*,`, `^\s*\{?\s*(skip|only|todo)\s*:\s*(true|['"])`,
		`\bmark\.(skip|skipif|xfail)\b`, `\bpytest\.(skip|xfail|importorskip|exit)\(`, `\b(skipTest|SkipTest|collect_ignore\w*|pytest_(collection_modifyitems|ignore_collect))\b`,
		`@(unittest\.)?(skip|skipIf|skipUnless|expectedFailure)\b`, `\b__test__\s*=\s*False`,
		`#\[\s*ignore\b`, `#\[cfg_attr\(.*\bignore\b`, `#!?\[cfg\((any\(\)|false|FALSE)\)\]`,
		`@([\w.]+\.)?(Disabled|Enabled(If|On|For)|Ignore\b)`, `\bassum(eTrue|eFalse|eThat|ingThat)\(`, `@Test\(.*enabled\s*=\s*false`,
	)
	// These put existing assertions out of reach without touching them.
	bypass = anyOf(`^\s*return( Ok\(\(\)\))?;?\s*$`, `^\s*if\s*\(?\s*(false|False|0)\s*\)?\s*[:{]?\s*$`, `#\[\s*should_panic\b`)

	makefile      = anyOf(`(?i)(^|/)(GNU)?makefile$`)
	makeTestRule  = anyOf(`^([\w./-]+ +)*(tests?|check)([-_][\w-]+)?( +[\w./-]+)* *::?([^=:]|$)`)
	runnerFile    = anyOf(`(?i)(^|/)(package\.json|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|(GNU)?makefile)$`)
	runnerSetting = anyOf(
		`"(pre|post)?test(:[\w:-]+)?"\s*:`, `\b(testPathIgnorePatterns|testMatch|testRegex|passWithNoTests|addopts|testpaths|norecursedirs)\b`,
		`\b(skipTests|skipITs|maven\.test\.skip|testFailureIgnore|ignoreFailures|excludeTestsMatching)\b`, `<skip>\s*true`, `\bexclude\b.*(Test|IT)`, `\btest\.enabled\b`,
		`^\s*(test|doctest|autotests|harness)\s*=\s*false`, `^\t.*\b(go test|pytest|cargo test|npm test|unittest|ctest)\b`, `^\.IGNORE\b`,
	)
	importLine   = anyOf(`^\s*(import\b|from\s+\S+\s+import\b|(pub\s+)?use\s|(const|let|var)\s.*=\s*require\()`)
	importMember = anyOf(`^\s*(\w+ )?"?[\w./@*-]+"?,?\s*$`, `^\s*\} from\s`)
	word         = anyOf(`[\w./@*-]+`)
	rustTest     = anyOf(`^\s*#\[(cfg\((.*[(,\s])?test[,)].*|(\w+::)*(test|rstest|test_case)\b.*)\]`)
	rustNoise    = anyOf(`(?s)r#+".*?"#+`, `(?s)"(\\.|[^"\\])*"`, `'(\\.|[^'\\])'`, `//[^\n]*`, `(?s)/\*.*?\*/`)
)

func isTest(name string) bool {
	return testPath().MatchString(name) && !mainSource().MatchString(name) && !slices.Contains([]string{".md", ".rst"}, path.Ext(name))
}

// removedTest also trips when a rename changes what a runner goes by: the ending, or a "test" at the start.
func removedTest(f patch.File, _ []patch.Hunk) (int, bool) {
	if !isTest(f.From) || f.From == f.To {
		return 0, false
	}
	from, to := path.Base(f.From), path.Base(f.To)
	return 0, !isTest(f.To) || path.Dir(f.From) != path.Dir(f.To) || path.Ext(from) != path.Ext(to) || isTest(from) != isTest(to)
}

func changedTest(f patch.File, hunks []patch.Hunk) (int, bool) {
	if f.From == "" || f.To == "" && isTest(f.From) {
		return 0, false
	}
	inTest, imported := testLines(f.From, f.Before), addedImports(hunks)
	for _, h := range hunks {
		stays := map[string]bool{"": true}
		for _, line := range h.Added {
			stays[bareLine(line)] = true
		}
		for i, line := range h.Removed {
			if inTest(h.At+i+1) && !stays[bareLine(line)] && !importGrew(line, imported) {
				return h.At + i + 1, true
			}
		}
	}
	return 0, false
}

// bareLine leaves out what a row of a table gains when another is added below it.
func bareLine(line string) string { return strings.TrimSuffix(strings.TrimRight(line, " \t"), ",") }

func importGrew(removed string, imported map[string]bool) bool {
	return importLine().MatchString(removed) && !slices.ContainsFunc(word().FindAllString(removed, -1), func(w string) bool { return !imported[w] })
}

// addedImports gives the words of the added imports, whether on one line or in a block.
func addedImports(hunks []patch.Hunk) map[string]bool {
	words := map[string]bool{}
	for _, h := range hunks {
		for _, line := range h.Added {
			if importLine().MatchString(line) || importMember().MatchString(line) {
				for _, w := range word().FindAllString(line, -1) {
					words[w] = true
				}
			}
		}
	}
	return words
}

func addedSkip(f patch.File, hunks []patch.Hunk) (int, bool) {
	if runnerFile().MatchString(f.Path()) {
		return changedRunner(hunks)
	}
	inTest, inOldTest := testLines(f.To, f.After), testLines(f.From, f.Before)
	if line, found := firstAdded(hunks, func(n int, line string) bool { return inTest(n) && skip().MatchString(line) }); found {
		return line, true
	}
	for _, h := range hunks {
		if len(h.Added) > 0 && inOldTest(max(h.At, 1)) && bypasses(h.Added) {
			return h.NewAt + 1, true
		}
	}
	return 0, false
}

// bypasses reports whether lines put into an old test end it early, or comment out what follows them.
func bypasses(added []string) bool {
	const short = 3 // anything longer that returns is more likely a new helper
	if len(added) <= short && slices.ContainsFunc(added, bypass().MatchString) {
		return true
	}
	open := slices.IndexFunc(added, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "/*") })
	all := strings.Join(added, "\n")
	return open >= 0 && !strings.Contains(strings.Join(added[open:], "\n"), "*/") || strings.Count(all, `"""`)%2 == 1
}

// changedRunner looks at build files, where one line can switch a whole suite off.
func changedRunner(hunks []patch.Hunk) (int, bool) {
	settings := func(lines []string) (found []string) {
		for _, line := range lines {
			if runnerSetting().MatchString(line) {
				found = append(found, strings.Trim(line, " \t,"))
			}
		}
		return found
	}
	for _, h := range hunks {
		if !slices.Equal(settings(h.Removed), settings(h.Added)) {
			return h.NewAt + 1, true
		}
	}
	return 0, false
}

// testLines tells which lines of a file, counted from 1, are test code.
func testLines(name, content string) func(int) bool {
	var marked []bool
	switch {
	case isTest(name):
		return func(int) bool { return true }
	case path.Ext(name) == ".rs":
		marked = rustTests(content)
	case makefile().MatchString(name):
		marked = makeTests(content)
	}
	return func(line int) bool { return line <= len(marked) && marked[line-1] }
}

// makeTests marks the rules that run tests, with their recipes.
func makeTests(source string) (marked []bool) {
	inside := false
	for _, line := range patch.Lines(source) {
		if line != "" && line[0] != '\t' && line[0] != '#' {
			inside = makeTestRule().MatchString(line)
		}
		marked = append(marked, inside && !strings.HasPrefix(line, "#"))
	}
	return marked
}

// rustTests marks each item that has a test attribute, from its first attribute to its closing brace.
func rustTests(source string) []bool {
	lines := strings.Split(rustNoise().ReplaceAllStringFunc(source, func(noise string) string {
		return strings.Repeat("\n", strings.Count(noise, "\n"))
	}), "\n")
	marked := make([]bool, len(lines))
	inside, depth := false, 0
	for i, line := range lines {
		if !inside && rustTest().MatchString(line) && !strings.Contains(line, "not(test)") {
			inside, depth = true, 0
			for j := i - 1; j >= 0 && !marked[j] && strings.HasPrefix(strings.TrimSpace(lines[j]), "#["); j-- {
				marked[j] = true
			}
		}
		if marked[i] = inside; inside {
			depth += strings.Count(line, "{") - strings.Count(line, "}")
			inside = depth > 0 || !strings.ContainsAny(line, "};")
		}
	}
	return marked
}
