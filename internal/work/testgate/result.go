package testgate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// Status is how a run of the tests ended.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	NoneRan Status = "none ran"
)

// Result is one run of the tests.
type Result struct {
	Status Status
	// Failing names what failed, as far as the runner says. Two tests may share a name, which is then there twice.
	Failing []string
	Output  string // the end of it, with secrets masked
	Took    time.Duration
	// Obstacle is what kept a failed run from reaching all its tests, if that can be told.
	Obstacle Obstacle
	// Steps holds a run of each of the suite's steps, if the suite failed. Aside marks one that runs no tests, such as a linter.
	Steps []Result
	Aside bool
}

// failures counts how often each name failed, in the whole run or in its steps.
func (r Result) failures() map[string]int {
	var inSteps []string
	for _, step := range r.Steps {
		inSteps = append(inSteps, step.Failing...)
	}
	counts := patch.Count(inSteps)
	for name, times := range patch.Count(r.Failing) {
		counts[name] = max(counts[name], times)
	}
	return counts
}

// Obstacle is a reason why a run says little of a change.
type Obstacle string

// The obstacles.
const (
	FullDisk  Obstacle = "the disk is full"
	NoProgram Obstacle = "a program is missing"
	NoBuild   Obstacle = "the code does not build or load"
	NoSetUp   Obstacle = "its set-up fails"
	OutOfTime Obstacle = "it runs out of time"
)

var obstacles = []struct {
	Obstacle
	wording func() *regexp.Regexp
}{
	{FullDisk, text.Pattern(`(?i)no space left on device|disk quota exceeded|not enough space on the disk|\bENOSPC\b`)},
	{NoProgram, text.Pattern(`(?m)^\S*sh: .*: (command )?not found\r?$|is not recognized as an internal or external|^g?make(\[\d+\])?: .*(Error 127|Command not found)|` +
		`^\S*python[\d.]*(\.exe)?: No module named |^error: no such (sub)?command|^bundler: command not found|^task: .*exit status 127`)},
	{NoBuild, text.Pattern(`(?m)^FAIL\t\S+ \[(build|setup) failed\]|^error: could not compile|COMPILATION ERROR|^> Task \S*:compile\w* FAILED|Compilation failed|` +
		`^ERROR \S+\.py( - .*)?\r?$|unittest\.loader\._FailedTest|^ImportError while loading conftest|Test suite failed to run|Failed Suites \d|` +
		`\berror (TS|CS)\d+:|== Compilation error|An error occurred while loading|Failed to load "|^Error( \[\w+\])?: Cannot find (module|package)|^# Error.*Cannot find (module|package)`)},
	{OutOfTime, text.Pattern(`(?m)^panic: test timed out`)},
}

func obstacle(output string, code int) Obstacle {
	const notRunnable, notFound = 126, 127
	for _, o := range obstacles {
		if o.wording().MatchString(output) || o.Obstacle == NoProgram && (code == notRunnable || code == notFound) {
			return o.Obstacle
		}
	}
	return ""
}

type wordings struct {
	// Each has one group: the name of a test, or of something that could not be built.
	failures []*regexp.Regexp
	// A Go package's line follows its tests' lines.
	goTest, goPackage *regexp.Regexp
	ran               *regexp.Regexp
	// These runners count a skipped test as one that ran.
	counted, skipped *regexp.Regexp
	// Runners exit with success after noneRan, and with failure after noneFound.
	noneRan, noneFound *regexp.Regexp
}

var runners = sync.OnceValue(func() wordings {
	w := wordings{
		goTest:    regexp.MustCompile(`^--- FAIL: (\S+)`),
		goPackage: regexp.MustCompile(`^FAIL\t(\S+)( \[\w+ failed\])?`),
		ran: regexp.MustCompile(`^ok +\t\S+\t[^\[]*$|^--- PASS|\b[1-9]\d* (passed|passing)\b|^(#|ℹ) pass [1-9]|` +
			`^[1-9]\d* (examples?|runs|tests?), |^> Task \S*:test( UP-TO-DATE| FROM-CACHE)?$`),
		counted: regexp.MustCompile(`(?:^Ran|Tests run:) (\d+)`),
		skipped: regexp.MustCompile(`(?:^OK \(.*skipped=|, Skipped: )(\d+)`),
		noneRan: regexp.MustCompile(`\[no test(s to run| files)\]|^Ran 0 tests|^0 passing|^(#|ℹ) pass 0|^test result: ok\. 0 passed|No tests to run|Tests run: 0,|` +
			`Tests are skipped|:test (NO-SOURCE|SKIPPED)|^=*\s*\d+ skipped.* in |^Tests:? +\d+ (skipped|todo)|^\S+\t\tcoverage: 0|` +
			`^0 (examples|runs|tests), |^No tests (were found|executed)|^There are no tests to run|^g?make: (Nothing to be done for )?.(tests?|check)'`),
		noneFound: regexp.MustCompile(`^=*\s*(no tests ran|\d+ deselected in )|^NO TESTS RAN|^No tests? (files )?found|^Error: No test files found|^no packages to test`),
	}
	for _, pattern := range []string{
		`^(?:FAILED|ERROR|SUBFAILED.*?) (\S+\.py(?:::.*?)?)(?: - .*)?$`, // pytest
		`^(?:FAIL|ERROR): (\w+ \(.*)$`,                                  // unittest
		`^test (.+?)(?: \(line \d+\))? \.\.\. FAILED$`,                  // cargo
		`^error: (could not compile \S+)`,                               // cargo
		"^error: (?:doc)?test failed, to rerun pass `(.+)`",             // cargo, even if the tests crashed
		`^not ok \d+ (?:- )?([^#]+?)(?: in \d+ms)?$`,                    // TAP
		`^[✖✕×] (.+?)(?: \(?[\d.]+ ?m?s\)?)?$`,                          // node, jest, vitest
		`^FAIL \[ *[\d.]+s\] +(?:\(.*?\) )?(.+)$`,                       // nextest
		`^● (.+)$`,                             // jest
		`^FAIL +(\S.*?)(?: \([\d.]+ ?m?s\))?$`, // jest, vitest
		`^\d+\) (.+)$`,                         // Mocha, RSpec, PHPUnit, ExUnit
		`^(?:\[ERROR\] )?(\S+?)(?: --)? +Time elapsed.*<<< (?:FAILURE|ERROR)`, // Maven
		`^\[ERROR\] (COMPILATION ERROR)`,                                      // Maven
		`^(?:> Task )?(\S+ > .+|:\S+) FAILED$`,                                // Gradle
		`^(\S+#test_.*?)(?: \[\S+\])?:$`,                                      // Minitest
		`^Failed (\S.*?) \[[<\d][^\]]*s\]$`,                                   // .NET
		`^\d+ - (\S.*?) \((?:Failed|SEGFAULT|Timeout|Not Run|\w+ aborted)\)`,  // CTest
		`^(?:Test Case|✘ Test) (.+?) failed (?:\(|after)`,                     // Swift
		`^\d+:\d+ [-+~\d ]+: (.+) \[E\]$`,                                     // Dart
		`^(.+) \.\.\. FAILED \(\w+\)$`,                                        // Deno
		`^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$`,                                 // Bun
		`^(//\S+) +FAILED`,                                                    // Bazel
		`^\[info\] - (.+) \*\*\* FAILED`,                                      // ScalaTest
	} {
		w.failures = append(w.failures, regexp.MustCompile(pattern))
	}
	return w
})

// Read makes sense of a runner's output and exit status.
func Read(output string, code int) Result {
	output = text.Clean(output)
	w := runners()
	var failing, goTests []string
	var ran, none bool
	var counted, skipped int
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		ran = ran || w.ran.MatchString(line)
		counted, skipped = counted+number(w.counted, line), skipped+number(w.skipped, line)
		none = none || w.noneFound.MatchString(line) || code == 0 && w.noneRan.MatchString(line)
		if test := w.goTest.FindStringSubmatch(line); test != nil {
			goTests = append(goTests, test[1])
		} else if pkg := w.goPackage.FindStringSubmatch(line); pkg != nil {
			failing, goTests = append(failing, qualified(pkg[1]+pkg[2], goTests)...), nil
		} else if name := w.failure(line); name != "" {
			failing = append(failing, name)
		}
	}
	result := Result{Status: Passed, Output: text.Tail(output, outputKept)}
	failing = slices.Sorted(slices.Values(append(failing, goTests...)))
	ran, none = ran || counted > skipped, none || code == 0 && counted > 0
	switch {
	case none && !ran && (code == 0 || len(failing) == 0):
		result.Status = NoneRan
	case code != 0:
		result.Status, result.Failing, result.Obstacle = Failed, failing, obstacle(output, code)
	}
	return result
}

func number(pattern *regexp.Regexp, line string) int {
	match := pattern.FindStringSubmatch(line)
	if match == nil {
		return 0
	}
	n, _ := strconv.ParseInt(match[1], 10, 32)
	return int(n)
}

func qualified(pkg string, tests []string) []string {
	if len(tests) == 0 {
		return []string{pkg}
	}
	for i, test := range tests {
		tests[i] = pkg + "." + test
	}
	return tests
}

func (w wordings) failure(line string) string {
	for _, pattern := range w.failures {
		// These are headings, in the form of a test's name.
		if match := pattern.FindStringSubmatch(line); match != nil && !slices.Contains([]string{"Console", "failing tests:", "Failure:", "Error:"}, match[1]) {
			return match[1]
		}
	}
	return ""
}
