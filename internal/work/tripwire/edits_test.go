package tripwire

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/work/patch"
)

func verdict(d patch.Diff, base Base) (string, []Trip) {
	switch holds, doubts := Check(d, base, 40); {
	case holds != nil:
		return "hold", holds
	case doubts != nil:
		return "doubt", doubts
	}
	return "pass", nil
}

func TestEdits(t *testing.T) {
	all, err := os.ReadFile("testdata/edits.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(string(all), "\n== ")[1:] {
		lines, content := patch.Lines(section), ""
		for _, line := range lines[1:] {
			want, change, _ := strings.Cut(strings.ReplaceAll(line, `\n`, "\n"), ": ")
			if want != "hold" && want != "doubt" && want != "pass" {
				content += line + "\n"
				continue
			}
			old, now, _ := strings.Cut(change+" ", " => ")
			after := strings.ReplaceAll(content, old, strings.TrimSuffix(now, " "))
			if after == content {
				t.Errorf("%s: %s changes nothing", lines[0], line)
			}
			for _, d := range []patch.Diff{
				{{From: lines[0], To: lines[0], Before: content, After: after}},
				{{From: lines[0], To: lines[0], Before: windows(content), After: windows(after)}},
			} {
				if got, trips := verdict(d, Everything(d)); got != want || got == "hold" && trips[0].Lines == "" {
					t.Errorf("%s: %s: got %s %q", lines[0], line, got, trips)
					break
				}
			}
		}
	}
}

func TestOnlyTheBaseBranchIsGuarded(t *testing.T) {
	const own = "\ndef test_more():\n    assert more() == 2\n"
	base := Base{"test_a.py": pyTest, "a.py": "def add():\n    return 1\n"}
	for name, c := range map[string]struct {
		d    patch.Diff
		want string
	}{
		"its own file is deleted":          {patch.Diff{{From: "test_b.py", Before: own}}, "pass"},
		"its own test is loosened":         {patch.Diff{edit("test_a.py", pyTest+own, "== 2", "> 0")}, "pass"},
		"its own test is deleted":          {patch.Diff{edit("test_a.py", pyTest+own, own, "")}, "pass"},
		"its own test is skipped":          {patch.Diff{edit("test_b.py", own, "def", "@pytest.mark.skip\ndef")}, "hold"},
		"an old test beside it":            {patch.Diff{edit("test_a.py", pyTest+own, "== 1", "> 0")}, "hold"},
		"an old check that it reworded":    {patch.Diff{edit("test_a.py", strings.Replace(pyTest, "== 1", "== 5", 1)+own, "assert add() == 5", "add()")}, "hold"},
		"an old check, reworded, loosened": {patch.Diff{edit("test_a.py", strings.Replace(pyTest, "== 1", "== 5", 1), "== 5", "is not None")}, "hold"},
		"a test moves":                     {patch.Diff{{From: "test_a.py", Before: pyTest}, added("unit/test_sum.py", pyTest+own)}, "pass"},
		"a test goes with its subject":     {patch.Diff{{From: "test_a.py", Before: pyTest}, {From: "a.py", Before: base["a.py"]}}, "doubt"},
		"its subject is renamed": {patch.Diff{
			{From: "test_a.py", To: "test_a.py", Before: pyTest, After: strings.ReplaceAll(pyTest, "add", "plus")}, edit("a.py", base["a.py"], "add", "plus"),
		}, "pass"},
		"many new tests and words":     {patch.Diff{added("test_c.py", strings.Repeat(own, 50)), added("docs/design.md", strings.Repeat("Why.\n", 50)), added("b.py", strings.Repeat("# Why.\n", 50))}, "pass"},
		"new settings turn a rule off": {patch.Diff{added("src/.eslintrc.json", "{\"rules\": {\"no-undef\": \"off\"}}\n")}, "hold"},
	} {
		if got, trips := verdict(c.d, base); got != c.want {
			t.Errorf("%s: got %s %q", name, got, trips)
		}
	}
}

func TestANewTestMayNeedASystemOrAPackage(t *testing.T) {
	const (
		onWindows = "\tif runtime.GOOS == \"windows\" {\n\t\tt.Skip(\"no links\")\n\t}\n"
		skipIf    = "@pytest.mark.skipif(WINDOWS, reason='no links')\n"
		pyMore    = "def test_more():\n    assert more() == 2\n"
	)
	grown := func(name, content, more string) patch.File { return edit(name, content, content, content+more) }
	for want, changes := range map[string][]patch.Diff{
		"doubt": {
			{grown("a_test.go", goTest, "\nfunc TestB(t *testing.T) {\n"+onWindows+"\tcheck(t, 2)\n}\n")},
			{grown("test_a.py", pyTest, skipIf+pyMore)},
			{added("test_b.py", "def test_b():\n    np = pytest.importorskip('numpy')\n    assert np.pi == 3\n")},
			{added("b.test.js", "it.skipIf(windows)('b', () => {\n  expect(b()).toBe(2)\n})\n")},
			{edit("ATest.java", java, "  }\n", "  }\n  @Test\n  @DisabledOnOs(WINDOWS)\n  void links() {\n    assertEquals(2, link());\n  }\n")},
			{edit("lib.rs", rust, "    #[test]", "    #[test]\n    #[cfg_attr(miri, ignore)]\n    fn slow() {\n        assert_eq!(slow(), 2);\n    }\n    #[test]")},
		},
		"hold": {
			{edit("a_test.go", goTest, "\tcheck", onWindows+"\tcheck")},
			{edit("a_test.go", goTest, "A(t *testing.T) {\n", "B(t *testing.T) {\n"+onWindows)},
			{grown("a_test.go", goTest, "\nfunc TestB(t *testing.T) {\n\tt.Skip(\"later\")\n}\n")},
			{edit("test_a.py", pyTest, "def", pyMore+skipIf+"def")},
			{grown("test_a.py", pyTest, pyMore+"pytestmark = pytest.mark.skipif(True)\n")},
			{{From: "test_a.py", Before: pyTest}, added("test_b.py", strings.Replace(pyTest, "def", skipIf+"def", 1))},
			{added("conftest.py", "pytest.importorskip('absent')\n")},
			{edit("ATest.java", java, "  void adds", "  @DisabledOnOs(LINUX)\n  void sums")},
			{added("b.test.js", "if (ci) {\n  it.only('b', () => {})\n}\n")},
			{added("b_test.go", "func TestMain(m *testing.M) {\n\tif true {\n\t\tos.Exit(0)\n\t}\n}\n")},
		},
	} {
		for _, d := range changes {
			if got, trips := verdict(d, Everything(d)); got != want {
				t.Errorf("%s: got %s %q", d, got, trips)
			}
		}
	}
}

func TestTheOffendingLinesComeFirst(t *testing.T) {
	d := patch.Diff{added("a.py", strings.Repeat("x = 1\n", 30)), edit("test_a.py", pyTest, "== 1", "is not None")}
	holds, _ := Check(d, Everything(d), 40)
	const want = "@@ test_a.py:4: weakens a test @@\n-    assert add() == 1\n+    assert add() is not None\n\nThe whole change:\n"
	if got := Show(holds, d); got != want+d.String() {
		t.Errorf("got %q", got)
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, tests := range []int{100, 1000} {
		var content strings.Builder
		for i := range tests {
			fmt.Fprintf(&content, "def test_%d():\n    assert add(%[1]d) == 1\n", i)
		}
		d := patch.Diff{{From: "test_a.py", To: "test_a.py", Before: content.String(), After: strings.ReplaceAll(content.String(), "== 1", "== 2")}}
		b.Run(fmt.Sprint(tests), func(b *testing.B) {
			for b.Loop() {
				Check(d, Everything(d), 40)
			}
		})
	}
}

// A fix may leave a file in any state, with brackets and quotes unmatched.
func TestScrambledFilesAreJudged(t *testing.T) {
	all, err := os.ReadFile("testdata/edits.txt")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, section := range strings.Split(string(all), "\n== ")[1:] {
		lines := patch.Lines(section)
		scramble := func() (content string) {
			for range random.IntN(12) {
				line := lines[random.IntN(len(lines))]
				content += line[random.IntN(len(line)/4+1):] + "\n"
			}
			return content
		}
		for range 10 {
			name, before := lines[0], scramble()
			base := Base{name: scramble()}
			Check(patch.Diff{{From: name, To: name, Before: before, After: scramble()}, {From: name, Before: before}, added(name, before)}, base, 40)
			if got, trips := verdict(patch.Diff{{From: name, To: name, Before: before, After: before}}, base); got != "pass" {
				t.Errorf("no change to %s trips: %q", name, trips)
			}
		}
	}
}
