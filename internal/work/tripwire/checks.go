package tripwire

import (
	"slices"
	"strconv"
	"strings"
)

// strength says how much an assertion rules out.
type strength int

const (
	noCheck strength = iota
	loose            // there is a value, or one of some type
	partial          // a bound, a part, or a likeness
	exact
)

const matcher = `(?i)\b(assert|expect|require|should|must|refute|verify|check|xctassert|to|is|be|has|have)?[_.]?`

var (
	assertion = anyOf(
		`(?i)(^|[^\w])#?((debug_|static_|ck_|g_|cu_|test_|xct|prop_|collection|string|classic)?(assert|refute)\w*|(expect|require|check|verify|ensure)(?-i:[A-Z_]\w*)?)(<.*>)?(\.\w+)*(<.*>)?!?\s*[({]`,
		`^(assert|refute)\w*\s+[^=\s]`, `^(Then|And) `, `\bAssert::`, `(?i)\.(should|must|wont)(_\w+|[A-Z]\w*)?\b`, `\bShould\s+-`, `\b(should|must)(Be|Equal)?\s+\w`, `\bis_expected\b`,
		`\b(raises|warns|assertRaises\w*)\(`, `\b(Expect|Eventually|XCTUnwrap|XCTFail)\(`, `\bt\.(is|not|true|false|ok|equal|same|deepEqual|throws\w*|snapshot)\(`,
		`^(\w+\.)?(Fatal|Error|Fail)(f|Now)?\(`, `^(\w+\.)?(fail|flunk)\(`, `^\[\[? .* \]\]?$`, `^if .*\b[tb]\.(Fatal|Error|Fail)`,
	)
	// A failure makes an assertion of the condition above it.
	failure   = anyOf(`^\w+\.(Fatal|Error|Fail)(f|Now)?\(`, `^(\w+\.)?(fail|flunk|XCTFail|abort)\(`, `^(throw new|raise) Assert`, `^(return (1|-1|EXIT_FAILURE)|exit\(?\s*(1|EXIT_FAILURE))\b`)
	condition = anyOf(`^(\} else )?if\b`)
	imports   = anyOf(`^(import|from|use|using|package|#include)\b`, `^require[ (]+"`, `^(const|let|var)\s.*=\s*require\(`)
	defines   = anyOf(`^(export\s+)?(async\s+)?(func|def|defp|fn|function|fun|class|public|private|protected|internal|static|void)\b`)

	vacuous = anyOf(
		`(?i)^[\w.$>:#-]*(assert|expect|check|require)\w*(\.\w+)?!?[\s(]+true\s*($|[,)])`, `^assert[ (]1\)?;?$`, `^expect\([\w.]+(\([^()]*\))?\);?$`, `(?i)(\|\||\bor)\s*true\b`, `[ (]true\s*\|\|`,
		`^if\b.*(\bfalse\s*&&|&&\s*false\b)`, `^if\s*\(?(false|0)\b`, `(?i)\b(len|length|size|count)\b[^=<>]*>=\s*0\s*($|[,)])`,
	)
	looseCheck = anyOf(
		`\bis not None\b`, `(!==?|\bnot)\s*(null|undefined|None|NULL|nullptr)\b`, `^(assert|#expect|XCTAssert).*!=\s*nil\b`, `^if\b.*==\s*nil\s*\{`,
		`(?i)(not_?(be_?)?(null|nil|none|empty|undefined)|toBe(Defined|Truthy|Falsy|InstanceOf)|be_(truthy|present|a|an|kind_of)\b|instance_?of|is_?instance|IsType|assertIs(Array|String|Int|Float|Numeric)|assertExists|refute_nil|\banything\b)`,
		`\.is_(some|ok)\(\)`, `\bis_(integer|binary|list|map|number)\(`, `(?i)\b(not\.|not_to |to_not |-Not -)(to)?_?be_?(null|nil|undefined)`, `\btypeof\b`, `\bisA<`,
		`^assert [\w.]+(\([^=<>]*\))?$`, `\(\s*(Base)?(Exception|Throwable|StandardError)(\.class|::class)?\s*[,)]`, `<(Exception|Throwable)>`, `\b(toThrow(Error)?|toHaveBeenCalled|assert_called)\(\)`, `\braise_error$`, `\bthrowsException\b`,
	)
	partialCheck = anyOf(
		matcher+`(be)?_?(contains?|includes?|greater|less|at_?least|at_?most|approx|almost|close_?to|in_?delta|near\b|within|starts?_?with|ends?_?with|has_?(prefix|suffix)|matchObject|objectContaining|subset|not_?(equal|same)|regexp?)`,
		`\s(<|>|<=|>=|in)\s`, `=~`, `\b(toMatch|assertIn|assert_match|assert_ne|assertStringContains\w*|(ASSERT|EXPECT)_([GL][TE]|NE|NEAR))\b`, `-(Match|BeLike)\b`, `\bnot\.to(Be|Equal)\(`, `\bexpect\.any\(`, `\b(accuracy|delta):`,
		`^(assert|#expect|XCTAssert).*!=`, `^assert\b.*\s(or|\|\|)\s`,
	)
	toleranceCheck = anyOf(`(?i)(approx|close_?to|is_?close|allclose|delta|epsilon|near\b|within|accuracy|tolerance|[ar]tol|offset\(|\bf?abs\()`, `(?i)assert\w*\.?(Are)?Equals?\(.*,.*,\s*\d*(\.\d+|e-\d+)[fd]?\s*\)`)
	digitsCheck    = anyOf(`toBeCloseTo`, `\b(places|decimal|precision)\s*[=:]`)
	tolerance      = anyOf(`(?i)(?:\b(?:rel|abs|[ar]tol|\w+_tol|delta|epsilon|accuracy|tolerance|places|decimal|precision)\s*[=:]|(?:within|offset)\(|,|[<>]=?)\s*(\d*\.?\d+(?:e[-+]?\d+)?)`)
)

// mark is what a statement does for its test.
type mark struct {
	opens    bool
	strength strength
	// fails says that the statement fails the test outright. guard is its strength if the next one does so.
	fails bool
	guard strength
}

// marker remembers its marks, since the versions of a file share most of their statements.
type marker map[string]mark

// marks rates a condition that leads to a failure in place of that failure.
func (known marker) marks(statements []statement) []mark {
	all := make([]mark, len(statements))
	for i, s := range statements {
		m, seen := known[s.code]
		if !seen {
			m = markOf(s)
			known[s.code] = m
		}
		if all[i] = m; m.fails && i > 0 && condition().MatchString(statements[i-1].bare) {
			all[i-1].strength, all[i].strength = all[i-1].guard, noCheck
		}
	}
	return all
}

func markOf(s statement) mark {
	m := mark{opens: opensTest().MatchString(s.bare), fails: failure().MatchString(s.bare)}
	if condition().MatchString(s.bare) {
		if m.guard = rate(s); strings.Contains(s.bare, "&&") {
			m.guard = min(m.guard, partial)
		}
	}
	if !imports().MatchString(s.bare) && (!defines().MatchString(s.bare) || m.opens) && assertion().MatchString(s.bare) {
		m.strength = rate(s)
	}
	return m
}

func rate(s statement) strength {
	switch {
	case vacuous().MatchString(s.bare), comparesItself(s.code):
		return noCheck
	case looseCheck().MatchString(s.bare):
		return loose
	case partialCheck().MatchString(s.bare):
		return partial
	}
	return exact
}

func tally(marks []mark) (tests, checks int) {
	for _, m := range marks {
		tests, checks = tests+one(m.opens), checks+one(m.strength > noCheck)
	}
	return tests, checks
}

var twoSides = anyOf(`^assert (.+) == (.+)$`, `^expect\((.+)\)\.to\w+\((.+)\);?$`, `^[\w.$>-]+!?\((?:t, )?([^,]+), ([^,]+)\);?$`)

func comparesItself(code string) bool {
	match := twoSides().FindStringSubmatch(code)
	sides := slices.DeleteFunc(match, func(side string) bool { return side == "" })
	return len(sides) == 3 && sides[1] == sides[2]
}

// widens reports whether an assertion of nearness now allows a greater error.
func widens(old, now statement) bool {
	a, hadOne := lastTolerance(old.bare)
	b, hasOne := lastTolerance(now.bare)
	switch {
	case digitsCheck().MatchString(now.bare):
		return hasOne && (hadOne && b < a || !hadOne && b < 2)
	case !toleranceCheck().MatchString(now.bare):
		return false
	}
	return hasOne && (hadOne && b > a || !hadOne)
}

func lastTolerance(bare string) (float64, bool) {
	matches := tolerance().FindAllStringSubmatch(bare, -1)
	if matches == nil {
		return 0, false
	}
	value, err := strconv.ParseFloat(matches[len(matches)-1][1], 64)
	return value, err == nil
}
