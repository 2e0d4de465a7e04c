package tripwire

import "path"

var (
	testPath = anyOf(
		`(?i)(^|/)(tests?|specs?|__tests__|__snapshots__|__mocks__|testdata|e2e|cypress|(integration|unit|acceptance)[_-]?tests?)/`,
		`(^|/)src/\w+Test/`, `(^|/)[\w.]+(Tests|\.Tests?|\.Specs?)/`,
		`(?i)[._-](unit)?tests?\.\w+$`, `(?i)[._-](specs?|cy)\.([cm]?[jt]sx?|rb|lua|coffee|cr|sh)$`,
		`(?i)(^|/)(test[_-][^/]*|tests?|conftest)\.\w+$`,
		`((^|/)Test[A-Z]\w*|(Tests?|TestCase|IT|Spec))\.(java|kt|scala|groovy|cs|fs|php|swift)$`,
		`\.(snap|golden|ambr|bats|feature)$`, `(^|/)t/.*\.t$`,
	)
	// Maven and Gradle run nothing from here, whatever it is called.
	mainSource = anyOf(`(^|/)src/main/(java|kotlin|scala|groovy|resources)/`)

	program      = anyOf(`(?i)\.(go|py|rs|rb|exs?|erl|php|[cm]?[jt]sx?|java|kt|scala|groovy|cs|fs|swift|dart|[ch](c|pp|xx)?|mm?|lua|coffee|cr|(ba)?sh|bats|psm?1|feature|zig|hs|clj|jl|r|pl|t)$`)
	document     = anyOf(`(?i)\.(mdx?|markdown|rst|adoc)$`, `(?i)(^|/)(docs?|design|rfcs?|specs)/.*\.(txt|svg|puml|mmd)$`)
	snapshotPath = anyOf(`(?i)\.(snap|golden|ambr)$`, `(?i)\.(approved|verified|expected)(\.\w+)?$`, `(?i)(^|/)_*(snapshots?|goldens?)_*/`)
	fixturePath  = anyOf(`(?i)(^|/)_*(testdata|fixtures?)_*/`)
)

func isDocument(name string) bool { return document().MatchString(name) }

func isTest(name string) bool {
	return isTestData(name) || testPath().MatchString(name) && !mainSource().MatchString(name) && !isDocument(name)
}

// isTestData is true of what tests read, even where that is a program or a document.
func isTestData(name string) bool {
	return fixturePath().MatchString(name) && !isSuite(name) || snapshotPath().MatchString(name) && !program().MatchString(name)
}

func isSuite(name string) bool {
	return program().MatchString(name) && testPath().MatchString(path.Base(name))
}

// isTestProgram is true of a test, and of a helper that lives among tests.
func isTestProgram(name string) bool {
	return isTest(name) && program().MatchString(name) && !isTestData(name)
}

// Runners pass over what is in such a folder.
var parked = anyOf(`(?i)(^|/)(\.\w+|_[a-z]+|disabled|skipped|ignored?|old|attic|archived?|quarantined?|broken|vendor|node_modules)/`)

// stillRuns reports whether a runner that found a test under one name will find it under another.
func stillRuns(from, to string) bool {
	old, now := path.Base(from), path.Base(to)
	folder := func(name string) bool { return testPath().MatchString(path.Dir(name) + "/") }
	return isTestProgram(to) && (testPath().MatchString(now) || !testPath().MatchString(old)) && (folder(to) || !folder(from)) &&
		(!parked().MatchString(to) || parked().MatchString(from)) && (now[0] == old[0] || now[0] != '_' && now[0] != '.')
}
