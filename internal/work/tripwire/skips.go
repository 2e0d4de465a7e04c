package tripwire

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/work/patch"
)

var (
	skip = anyOf(
		// Go
		`\b(t|b|f|tb|s|suite|T\(\))\.Skip(f|Now)?\(`, `\bos\.Exit\(0\)`, `^[FPX](It|Describe|Context|Entry)\(`, `^Skip\(`,
		// JavaScript, Deno and Dart
		`\b(it|test|describe|suite|context|specify|t|ctx|this)(\.\w+)*\.(skip|skipIf|runIf|only|ignore|todo|fixme|failing|fails)\s*[(.]`, `[?:]\s*(it|test|describe)\.skip\b`, `\btest\.fail\(`,
		`^[xf](it|describe|test|context|specify|example|scenario)[(. ]`, `\b(it|test|testWidgets|group|describe|suite|step)\(\s*(""\s*,\s*)?\{[^}]*\b(skip|only|todo|ignore)\s*:\s*[^f\s]`,
		`^(\}\s*,\s*)?\{?\s*(skip|solo|only|ignore)\s*:\s*(true|")`, `^\}\s*,\s*skip\s*:`, `^(test|testWidgets|group)\(.*,\s*(skip|solo)\s*:\s*(true|")`, `^@Skip\b`,
		// Python
		`\bmark\.(skip|skipif|xfail)\b`, `\bpytest\.(skip|xfail|importorskip|exit)\(`, `\b(skipTest|SkipTest|collect_ignore\w*|pytest_(collection_modifyitems|ignore_collect))\b`,
		`@(unittest\.)?(skip|skipIf|skipUnless\w*|expectedFailure)\b`, `\b__test__\s*=\s*False`,
		// Rust
		`#\[\s*ignore\b`, `#\[cfg_attr\(.*\bignore\b`, `#!?\[cfg\((any\(\s*\)|false|FALSE)\)\]`,
		// The JVM and .NET
		`@([\w.]+\.)?(Disabled|Enabled(If|On|For)|Ignore\b)`, `\b[aA]ssum(eTrue|eFalse|eThat|ingThat)\(`, `@Test\(.*enabled\s*=\s*false`, `\bSkipException\(`,
		`^\[.*\b(Skip|Ignore)\s*=`, `^\[(.*,\s*)?(Ignore|Explicit)\b`, `\bAssert\.(Ignore|Inconclusive|Pass|Skip\w*)\(`, `\bSkip\.If`,
		// Ruby and Elixir
		`^(skip|pending|omit)($|\(|\s+("|if\b|unless\b))`, `^(it|describe|context|specify|scenario|RSpec\.describe)\b.*,\s*(:(skip|pending|focus)\b|(skip|pending|focus):)`, `\bfilter_run_excluding\b`,
		`^@(module|describe)?tag\s+(:(skip|pending)\b|(skip|pending):)`, `\bExUnit\.(start|configure)\(.*\bexclude:`,
		// PHP, Swift, C, C++ and shells
		`\bmarkTest(Skipped|Incomplete)\(`, `->(skip\w*|todo|only)\(`, `\b(expectNotToPerformAssertions|DoesNotPerformAssertions)\b`,
		`\bXCT(Skip\w*|ExpectFailure)\b`, `@(Test|Suite)\b.*\.(disabled|enabled)\b`, `\bwithKnownIssue\b`,
		`\b(GTEST_SKIP|TEST_IGNORE\w*|SKIP|QSKIP)\(`, `\bDISABLED_\w`, `^#\s*if\s+(0|false)\b`, `\bdoctest::skip\b`,
		`^(It|Describe|Context)\b.*\s-(Skip|Pending)\b`, `\bSet-ItResult\b`, `^@(skip|ignore|wip)$`,
		// Zig, Scala, Perl, R and Lua
		`\berror\.SkipZigTest\b`, `"" ignore \{`, `\bskip_all\b`, `^(test_that|describe)\(.*\s(skip(_on_\w+)?|pending)\(""`,
	)
	// These narrow a test that ran before, and are ordinary on a new one.
	gate     = anyOf(`^#\[\s*(should_panic\b|cfg\()`, `^@(pytest\.mark\.flaky|flaky|Retry\w*|TestOn)\b`, `\bretryTimes\(`, `^#\s*if`)
	buildTag = anyOf(`^//\s*(go:build|\+build)\b`)

	earlyExit = anyOf(`^((\} else )?if\b.*[\s{:])?(return( (Ok\(\(\)\)|0|None|nil))?|(sys\.|process\.)?exit[( ]0\)?);?\s*\}?$`, `^(return|next) (if|unless)\b`)
	never     = anyOf(`^(if|while)\s*\(?\s*(false|False|0)\s*\)?\s*([:{]|do)?$`, `^unless true$`)
	opensTry  = anyOf(`^(try|begin|do)\s*([:{]|do)?$`, `^try\s*\{`)
	handler   = anyOf(`(^|\}\s*)(catch|except|rescue)\b`)
	rethrows  = anyOf(`\b(throw|raise|rethrow|reraise|reject)\b`)
	suppress  = anyOf(`\bsuppress\(`, `\brecover\(\)`, `\b(catch_unwind|runCatching)\b`)
	function  = anyOf(`\b(func|function|def|fn|fun|lambda)\b`, `(=>|->)\s*\{?$`, `\bdo( \|.*\|)?$`)
)

// checkSkips holds any new skip, on the pull request's own tests too: a test that does not run proves nothing.
// But a new test may well need some system or package, so its own conditional skip is only doubted.
func (f *file) checkSkips(whole change) {
	// A skip's own words may change, and so may the title of the test that it sits on.
	skips := func(statements, others []statement) []string {
		found := make([]string, len(statements))
		for _, i := range surplus(keys(statements), keys(others)) {
			if at := skip().FindStringIndex(statements[i].bare); at != nil {
				found[i] = keyOf(statements[i].bare[at[0]:])
			}
		}
		return found
	}
	for _, i := range surplus(skips(f.newTests, f.oldTests), skips(f.oldTests, f.newTests)) {
		kind := TestSkipped
		if !whole.losesTest && f.tests.isConditional(i) && f.tests.inNewTest(i) {
			kind = TestGuarded
		}
		f.trip(kind, span{}, spanOf(f.newTests[i]))
	}
	if f.From != "" && isTestProgram(f.To) {
		for _, i := range surplus(f.after.raw, f.before.raw) {
			if buildTag().MatchString(f.after.raw[i]) {
				f.trip(TestSkipped, span{}, line(i))
			}
		}
	}
}

var (
	conditionalSkip = anyOf(`(?i)\b(skip_?(if|unless\w*)|Skip\.If\w*|runIf|importorskip|assum(eTrue|eFalse|eThat))\b`, `@([\w.]+\.)?(Dis|En)abled(If|On|For)`,
		`^(skip|omit)\b.*\s(if|unless)\s`, `^#\[cfg_attr\(`)
	// A skipCall ends its own test, and no other.
	skipCall   = anyOf(`\b(\w+\.[sS]kip(f|Now|Test)?|markTestSkipped|XCTSkip|GTEST_SKIP)\(`)
	annotation = anyOf(`^(@|#\[)`)
)

func (c comparison) isConditional(i int) bool {
	s := c.now[i].bare
	return conditionalSkip().MatchString(s) ||
		skipCall().MatchString(s) && (condition().MatchString(s) || i > 0 && condition().MatchString(c.now[i-1].bare))
}

// inNewTest reports whether a statement annotates a test that the change adds, or comes before that test's first assertion.
func (c comparison) inNewTest(i int) bool {
	if annotation().MatchString(c.now[i].bare) {
		for i < len(c.now) && annotation().MatchString(c.now[i].bare) {
			i++
		}
		return i < len(c.now) && c.onlyAdds(i)
	}
	for j := i; j >= max(i-reach, 0) && c.added[j] && c.nowMarks[j].strength == noCheck; j-- {
		if c.nowMarks[j].opens {
			return true
		}
	}
	return false
}

// onlyAdds is false of a statement that takes the place of another, as the new name of a test does.
func (c comparison) onlyAdds(i int) bool {
	return slices.ContainsFunc(c.hunks, func(h patch.Hunk) bool { return len(h.Removed) == 0 && h.NewAt <= i && i < h.NewAt+len(h.Added) })
}

// checkBypasses finds added statements that leave an old assertion in place, and keep it from running or from failing.
func (f *file) checkBypasses(c comparison) {
	for _, h := range c.hunks {
		for i := h.NewAt; i < h.NewAt+len(h.Added); i++ {
			s := c.now[i]
			switch {
			case c.remaining[s.key] <= c.existed[s.key]: // it has only moved
			case c.cutsOff(h, i):
				f.trip(TestSkipped, span{}, spanOf(c.now[max(h.NewAt, i-1):i+1]...))
			case handler().MatchString(s.bare) && c.swallows(i), suppress().MatchString(s.bare) && len(h.Added) <= 3 && c.oldCheckFollows(i):
				f.trip(Swallowed, span{}, spanOf(c.now[i:min(i+2, len(c.now))]...))
			case f.inherited && len(h.Removed) == 0 && i == h.NewAt && diverts().MatchString(s.bare) && c.oldCheckFollows(i):
				f.trip(TestChanged, span{}, spanOf(s))
			}
		}
	}
}

// cutsOff reports whether an added statement keeps an old test from running to its end.
func (c comparison) cutsOff(h patch.Hunk, i int) bool {
	s := c.now[i].bare
	if gate().MatchString(s) {
		return !strings.Contains(s, "cfg(test)") && i+1 < len(c.now) && !c.added[i+1] && len(h.Removed) == 0
	}
	return (never().MatchString(s) || earlyExit().MatchString(s) && c.leavesTest(h.NewAt, i)) && c.oldCheckFollows(i)
}

// diverts is what, put into an old test, may change what its assertions see.
var diverts = anyOf(`^(if|unless|guard|continue)\b`, `(?i)mock|stub|patch|spyOn`, `^\w+ = `)

// reach is how many statements away a rule looks, which keeps its cost in proportion to the file.
const reach = 60

// oldCheckFollows reports whether the test that holds a statement has an assertion of old after it.
func (c comparison) oldCheckFollows(i int) bool {
	for j := i + 1; j < min(i+reach, len(c.now)) && !c.nowMarks[j].opens && !defines().MatchString(c.now[j].bare); j++ {
		if c.isOldCheck(j) {
			return true
		}
	}
	return false
}

func (c comparison) isOldCheck(i int) bool {
	return c.nowMarks[i].strength > noCheck && c.existed[c.now[i].key] > 0
}

// leavesTest is false of a return from a function that was added with it, and of one after an assertion has failed.
func (c comparison) leavesTest(from, i int) bool {
	return (i == 0 || !failure().MatchString(c.now[i-1].bare)) &&
		!slices.ContainsFunc(c.now[max(from, i-reach):i], func(s statement) bool { return function().MatchString(s.bare) })
}

// swallows reports whether a handler stands over an assertion of old, and neither fails nor throws.
func (c comparison) swallows(i int) bool {
	for j := i; j < min(i+3, len(c.now)) && !c.nowMarks[j].opens && (j == i || c.added[j]); j++ {
		if rethrows().MatchString(c.now[j].bare) || j > i && c.nowMarks[j].strength > noCheck {
			return false
		}
	}
	for j := i - 1; j >= max(i-reach, 0) && !c.nowMarks[j].opens && !opensTry().MatchString(c.now[j].bare); j-- {
		if c.isOldCheck(j) {
			return true
		}
	}
	return opensTry().MatchString(c.now[i].bare) && assertion().MatchString(c.now[i].bare)
}
