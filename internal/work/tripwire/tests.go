package tripwire

import (
	"path"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/work/patch"
)

var (
	// opensTest matches what makes a runner take something for a test.
	opensTest = anyOf(
		`^func (\(.*\) )?(Test|Fuzz|Example)([A-Z_\d]\w*)?\(`, `^(async )?def test`, `^class (Test\w*|\w+\(.*TestCase\))`, `\b(function|void) test\w*\(`, `\bfunc test\w*\(\)`, `^test_\w+\(\);?$`,
		`^(Deno\.)?(it|test|testWidgets|specify|scenario|It)(\.\w+)*(\s*\(|\s+")`, `^t\.Run\(`, `^doctest\s`,
		`^#\[(\w+::)*(test|rstest|test_case|case|Test)\b`, `^@(Test|ParameterizedTest|test)\b`, `^\[(Fact|Theory|Test|TestCase|TestMethod|InlineData|DataRow)\b`,
		`^(TEST(_[FP]|_CASE)?|RUN_TEST|SCENARIO|BOOST_AUTO_TEST_CASE)\(`, `^Scenario\b`,
	)
	tableRow   = anyOf(`^\s*("[^"]*":\s*)?([{(\[]|pytest\.param\()`)
	rowEnd     = anyOf(`[})\]],?\s*$`)
	declares   = anyOf(`\b(?:func(?: \(.*?\))?|def|defp|fn|fun|function|class|struct|interface|enum|type|module|const)\s+(?:self\.)?(\w{3,})`, `^\s*(?:public|internal)\b[^=(]*\b(\w{3,})\(`)
	name       = anyOf(`[\pL_]\w*`)
	inlineTest = anyOf(`^\s*test\b[^=(]*\{`, `^\s*#\[(cfg\((.*[(,\s])?test[,)].*|(\w+::)*(test|rstest|test_case)\b.*)\]`)
)

// testCode gives the statements of a file that belong to tests.
func testCode(file string, s source) []statement {
	switch {
	case isTestProgram(file):
		return s.statements()
	case path.Ext(file) == ".rs", path.Ext(file) == ".zig":
		marked := inlineTests(s.bare)
		return slices.DeleteFunc(s.statements(), func(s statement) bool { return !marked[s.first-1] })
	}
	return nil
}

// inlineTests marks each test among the code, from its first attribute to its closing brace.
func inlineTests(lines []string) []bool {
	marked := make([]bool, len(lines))
	inside, depth := false, 0
	for i, line := range lines {
		if !inside && inlineTest().MatchString(line) && !strings.Contains(line, "not(test)") {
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

// change is what the rules for one file need to know of the others.
type change struct {
	// arrived counts the test statements that files have gained. One that another place lost was moved.
	arrived map[string]int
	// gone holds the names whose declarations were removed from the code under test, and fresh those that were added.
	gone, fresh map[string]bool
	// losesTest is true if some test has gone from its place. One that looks new may then be that one.
	losesTest bool
}

func survey(files []*file) change {
	c := change{arrived: map[string]int{}, gone: map[string]bool{}, fresh: map[string]bool{}}
	old, now := map[string]bool{}, map[string]bool{}
	for _, f := range files {
		for _, h := range f.tests.hunks {
			tests, _ := tally(f.tests.oldMarks[h.At : h.At+len(h.Removed)])
			c.losesTest = c.losesTest || tests > 0
		}
		if f.From == "" || !isTestProgram(f.From) || f.To != "" && stillRuns(f.From, f.To) {
			for _, h := range f.tests.hunks {
				for _, key := range h.Added {
					c.arrived[key]++
				}
			}
		}
		if !isTest(f.Path()) && program().MatchString(f.Path()) {
			declared(old, withoutTests(f.before.bare, f.oldTests))
			declared(now, withoutTests(f.after.bare, f.newTests))
		}
	}
	for n := range old {
		c.gone[n] = !now[n]
	}
	for n := range now {
		c.fresh[n] = !old[n]
	}
	return c
}

func declared(names map[string]bool, lines []string) {
	for _, line := range lines {
		// A constant within a function is nothing that a test could name.
		if match := declares().FindStringSubmatch(line); match != nil && !strings.HasPrefix(line, "const") {
			names[match[1]+match[2]] = true
		}
	}
}

func (c change) namesWhatIsGone(statements []statement) bool {
	return slices.ContainsFunc(statements, func(s statement) bool {
		return slices.ContainsFunc(name().FindAllString(s.bare, -1), func(n string) bool { return c.gone[n] })
	})
}

// comparison lines up a file's test statements before and after the change.
type comparison struct {
	old, now           []statement
	oldMarks, nowMarks []mark
	hunks              []patch.Hunk
	// added tells the statements of now that the hunks bring.
	added []bool
	// inBase, existed and remaining count statements by key: in the base branch, in old and in now.
	inBase, existed, remaining map[string]int
	// dropped and introduced hold the names that only old declares, and only now.
	dropped, introduced map[string]bool
	// reworded tells the statements of old that the pull request put in place of a test or an assertion of the base branch.
	reworded []bool
}

func (f *file) compareTests() comparison {
	base := testCode(f.From, f.base)
	c := comparison{old: f.oldTests, now: f.newTests, added: make([]bool, len(f.newTests)), inBase: patch.Count(keys(base)), existed: patch.Count(keys(f.oldTests))}
	known := marker{}
	c.oldMarks, c.nowMarks = known.marks(c.old), known.marks(c.now)
	c.reworded = c.rewordings(base, known.marks(base))
	c.remaining = patch.Count(keys(c.now))
	c.dropped, c.introduced = localNames(c.old, c.now), localNames(c.now, c.old)
	c.hunks = compare(ratedKeys(c.old, c.oldMarks), ratedKeys(c.now, c.nowMarks))
	for _, h := range c.hunks {
		for i := range h.Added {
			c.added[h.NewAt+i] = true
		}
	}
	return c
}

func (c comparison) rewordings(base []statement, baseMarks []mark) []bool {
	reworded := make([]bool, len(c.old))
	for _, h := range compare(keys(base), keys(c.old)) {
		tests, checks := tally(baseMarks[h.At : h.At+len(h.Removed)])
		for i := h.NewAt; i < h.NewAt+len(h.Added) && tests >= 0; i++ {
			switch m := c.oldMarks[i]; {
			case m.opens:
				tests--
				reworded[i] = tests >= 0
			case m.strength > noCheck:
				checks--
				reworded[i] = checks >= 0
			}
		}
	}
	return reworded
}

// ratedKeys makes a condition differ from itself once it no longer leads to a failure.
func ratedKeys(statements []statement, marks []mark) []string {
	all := keys(statements)
	for i, m := range marks {
		if m.strength > noCheck {
			all[i] += " ;"
		}
	}
	return all
}

func (f *file) checkTests(whole change) {
	if isTest(f.From) && !isTestProgram(f.From) {
		f.checkTestData()
	}
	if len(f.oldTests)+len(f.newTests) == 0 {
		return
	}
	c := f.tests
	if f.To != "" && f.From != f.To && isTestProgram(f.From) && !stillRuns(f.From, f.To) && slices.ContainsFunc(c.oldMarks, func(m mark) bool { return m.opens }) {
		f.trip(TestSkipped, span{}, span{})
		return
	}
	f.checkSkips(whole)
	f.checkBypasses(c)
	if !f.inherited {
		return
	}
	for _, h := range c.hunks {
		f.checkLosses(c, h, whole)
	}
	f.checkRows(whole)
}

// checkLosses weighs what one hunk takes from the base branch's tests against what it puts in their place.
func (f *file) checkLosses(c comparison, h patch.Hunk, whole change) {
	old, now := c.old[h.At:h.At+len(h.Removed)], c.now[h.NewAt:h.NewAt+len(h.Added)]
	var lost []int
	for i, s := range old {
		// The pull request may have added a twin of the base branch's statement, and that one is its own.
		guarded := c.reworded[h.At+i] || c.remaining[s.key] < c.inBase[s.key] || c.inBase[s.key] >= c.existed[s.key]
		if whole.arrived[h.Removed[i]] > 0 {
			whole.arrived[h.Removed[i]]--
		} else if guarded && entry().MatchString(s.key) && !onlyImports(s, now) {
			lost = append(lost, h.At+i)
		}
	}
	if len(lost) == 0 {
		return
	}
	kind, blamed := c.weigh(h, lost)
	switch {
	case kind == TestChanged && (whole.onlyRenames(old, now, c) || onlyGrows(patch.Hunk{Removed: f.before.linesOf(old), Added: f.after.linesOf(now)})):
	case kind == TestRemoved && whole.namesWhatIsGone(old):
		f.trip(TestChanged, spanOf(old...), spanOf(now...))
	default:
		f.trip(kind, spanOf(c.old[blamed:h.At+len(old)]...), spanOf(now...))
	}
}

// onlyImports is true of an import, unless its names now come from somewhere else.
func onlyImports(s statement, now []statement) bool {
	from := func(s statement) string { return origin().FindString(s.code) }
	return imports().MatchString(s.bare) && (len(now) != 1 || !imports().MatchString(now[0].bare) || from(s) == from(now[0]))
}

var origin = anyOf(`\bfrom\s+\S+`)

// weigh finds for each lost test another, and for each lost assertion one as strong. It gives the first statement that has none.
func (c comparison) weigh(h patch.Hunk, lost []int) (kind Kind, blamed int) {
	tests, replacesTests := 0, slices.ContainsFunc(c.oldMarks[h.At:h.At+len(h.Removed)], func(m mark) bool { return m.opens })
	var offers [exact + 1][]statement
	for i := h.NewAt; i < h.NewAt+len(h.Added); i++ {
		m := c.nowMarks[i]
		if m.opens && !replacesTests {
			break // a new test makes up for nothing that an old one has lost
		} else if m.opens {
			tests++
		}
		offers[m.strength] = append(offers[m.strength], c.now[i])
	}
	for _, i := range lost {
		m := c.oldMarks[i]
		if m.opens {
			if tests--; tests < 0 {
				return TestRemoved, i
			}
		}
		if m.strength == noCheck {
			continue
		}
		found := slices.IndexFunc(offers[m.strength:], func(s []statement) bool { return len(s) > 0 })
		switch {
		case found < 0 && len(offers[loose])+len(offers[partial]) > 0:
			return TestWeakened, i
		case found < 0:
			return TestRemoved, i
		}
		level := m.strength + strength(found)
		if widens(c.old[i], offers[level][0]) {
			return TestWeakened, i
		}
		offers[level] = offers[level][1:]
	}
	return TestChanged, lost[0]
}
