package testgate

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/sandbox"
)

func tree(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return files
}

func TestDetect(t *testing.T) {
	const manifest = `{"scripts": {"test": "jest"}, "devDependencies": {"jest": "1"}}`
	for _, c := range []struct {
		files          fstest.MapFS
		setup, command string
	}{
		{tree("go.mod", "", "tests/test_a.py", ""), "", "go test"},
		{tree("package.json", "\ufeff"+manifest), "npm install", "npm test"},
		{tree("package.json", manifest, "pnpm-lock.yaml", ""), "pnpm install", "pnpm test"},
		{tree("package.json", `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`), "", ""},
		{tree("pyproject.toml", "[tool.pytest]", "uv.lock", ""), "", "uv run python -m pytest"},
		{tree("tests/test_a.py", "import unittest"), "", pythonProgram + " -m unittest discover -s tests"},
		{tree("Cargo.toml", ""), "", "cargo test"},
		{tree("pom.xml", "", "mvnw", ""), "", here + "mvnw"},
		{tree("build.gradle.kts", ""), "", "gradle"},
		{tree("Makefile", "\ufeffall check : x\r\n\ttrue\r\n"), "", "make -k check"},
		{tree("Makefile", "test := 1\n# test: later\n.PHONY: test\n"), "", ""},
	} {
		got, found := Detect(c.files)
		if found != (c.command != "") || !strings.HasPrefix(got.Command, c.command) || !strings.HasPrefix(got.Setup, c.setup) {
			t.Errorf("got %+v, want %q and %q", got, c.setup, c.command)
		}
	}
}

func TestChoose(t *testing.T) {
	project := tree("go.mod", "")
	if suite, note := (Config{Off: true}).Choose(project); suite.Command != "" || note != "" {
		t.Errorf("off: %v, %q", suite, note)
	}
	if suite, note := (Config{NeedSandbox: true, Sandbox: sandbox.Sandbox{Use: sandbox.None}}).Choose(project); suite.Command != "" || !strings.Contains(note, "no sandbox") {
		t.Errorf("no sandbox: %v, %q", suite, note)
	}
	if _, note := (Config{}).Choose(tree()); !strings.Contains(note, "No test command") {
		t.Errorf("nothing to find: %q", note)
	}
	if suite, _ := (Config{Command: "a", Setup: "b"}).Choose(project); suite.Setup != "b" || suite.Command != "a" {
		t.Errorf("settings: %v", suite)
	}
}

func TestRead(t *testing.T) {
	for _, c := range []struct {
		output  string
		code    int
		status  Status
		failing string
	}{
		{"?   \tm/a\t[no test files]\nok  \tm/b\t(cached)\n", 0, Passed, ""},
		{"?   \tm/a\t[no test files]\nok  \tm/b\t0.1s [no tests to run]\n", 0, NoneRan, ""},
		{"--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/x (0.00s)\nFAIL\nFAIL\tm/a\t0.1s\nFAIL\tm/b [build failed]\n", 1, Failed, "m/a.TestA|m/a.TestA/x|m/b [build failed]"},
		{"FAILED tests/test_a.py::test_x[1] - assert 1 == 2\r\nERROR tests/test_b.py\r\n", 1, Failed, "tests/test_a.py::test_x[1]|tests/test_b.py"},
		{"===== no tests ran in 0.01s =====\n", 5, NoneRan, ""},
		{"===== 3 skipped in 0.01s =====\n", 0, NoneRan, ""},
		{"test a::b ... FAILED\ntest a::c ... ok\n", 101, Failed, "a::b"},
		{"test result: ok. 2 passed; 0 failed\ntest result: ok. 0 passed; 0 failed\n", 0, Passed, ""},
		{"test result: ok. 0 passed; 0 failed; 2 ignored\n", 0, NoneRan, ""},
		{"\x1b[31mFAIL\x1b[0m ./a.test.js (5.1 s)\n  ● Console\n  ● sums › adds\n", 1, Failed, "./a.test.js|sums › adds"},
		{"No tests found, exiting with code 1\n", 1, NoneRan, ""},
		{"[ERROR] Tests run: 2, Failures: 1, Time elapsed: 0.1 s <<< FAILURE! -- in a.ATest\n[ERROR] a.ATest.adds -- Time elapsed: 0.01 s <<< FAILURE!\n", 1, Failed, "a.ATest.adds"},
		{"[INFO] No tests to run.\n[ERROR] Failed to execute goal\n", 1, Failed, ""},
		{"ATest > adds() FAILED\n> Task :test FAILED\n", 1, Failed, ":test|ATest > adds()"},
		{"> Task :test NO-SOURCE\n", 0, NoneRan, ""},
		{"test a ... FAILED\ntest a ... FAILED\nerror: test failed, to rerun pass `-p b --lib`\n", 101, Failed, "-p b --lib|a|a"},
		{"SUBFAILED(i=2) test_a.py::A::test_x - AssertionError: 2 != 1\n", 1, Failed, "test_a.py::A::test_x"},
		{"===== 1 deselected in 0.11s =====\n", 5, NoneRan, ""},
		{"Tests:       1 skipped, 1 total\n", 0, NoneRan, ""},
		{"Tests:       1 skipped, 2 passed, 3 total\n", 0, Passed, ""},
		{"      Tests  1 skipped (1)\n", 0, NoneRan, ""},
		{"Ran 1 test in 0.001s\n\nOK (skipped=1)\n", 0, NoneRan, ""},
		{"Ran 2 tests in 0.001s\n\nOK (skipped=1)\n", 0, Passed, ""},
		{"[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 2\n", 0, NoneRan, ""},
		{"[INFO] No tests to run.\n[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 1\n", 0, Passed, ""},
		{"\tm/a\t\tcoverage: 0.0% of statements\n", 0, NoneRan, ""},
		{"make: 'test' is up to date.\n", 0, NoneRan, ""},
		{"make[1]: Nothing to be done for 'all'.\nall good\n", 0, Passed, ""},
		{"all good\n", 0, Passed, ""},
	} {
		if got := Read(c.output, c.code); got.Status != c.status || strings.Join(got.Failing, "|") != c.failing {
			t.Errorf("got %s %q for %q", got.Status, got.Failing, c.output)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("--- FAIL: TestA\nFAIL\tm\nnot ok 1 - x\n", 1)
	f.Fuzz(func(t *testing.T, output string, code int) {
		result := Read(output, code)
		if code != 0 && result.Status == Passed {
			t.Error("a failing command passed")
		}
		if c := compare(result, result); c.standing == broken {
			t.Errorf("a run is worse than itself: %s", c.note)
		}
	})
}

func TestRealRunnersNameTheirFailures(t *testing.T) {
	for program, files := range map[string]fstest.MapFS{
		"go": tree("go.mod", "module m\n", "a_test.go", "package m\nimport \"testing\"\nfunc TestBroken(t *testing.T) { t.Fail() }\n"),
		"npm": tree("package.json", `{"scripts": {"test": "node --test"}}`,
			"a.test.js", "require('node:test')('Broken', () => { throw new Error() })\n"),
		pythonProgram: tree("tests/test_a.py", "import unittest\nclass A(unittest.TestCase):\n    def test_Broken(self): self.fail()\n"),
	} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, program)
			dir := t.TempDir()
			if err := os.CopyFS(dir, files); err != nil {
				t.Fatal(err)
			}
			suite, _ := Detect(files)
			got, err := Config{Sandbox: sandbox.Sandbox{Environ: append(os.Environ(), "npm_config_update_notifier=false")}}.Run(t.Context(), suite, dir)
			if err != nil || got.Status != Failed || !strings.Contains(strings.Join(got.Failing, " "), "Broken") {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestPromise9TestsGetNoSecrets(t *testing.T) {
	testenv.Program(t, "sh")
	config := Config{Sandbox: sandbox.Sandbox{Environ: []string{"PATH=" + os.Getenv("PATH"), "GH_TOKEN=hidden", "ANTHROPIC_API_KEY=hidden", "NPM_TOKEN=hidden", "TZ=shown"}}}
	got, err := config.Run(t.Context(), Suite{Setup: "env > seen", Command: "cat seen && env"}, t.TempDir())
	if err != nil || strings.Contains(got.Output, "hidden") || strings.Count(got.Output, "TZ=shown") != 2 {
		t.Errorf("got %q, %v", got.Output, err)
	}
}

func TestWhatStopsTheTestsIsNamed(t *testing.T) {
	testenv.Program(t, "sh")
	got, err := Config{Timeout: 50 * time.Millisecond}.Run(t.Context(), Suite{Command: "sleep 60"}, t.TempDir())
	if err != nil || !slices.Equal(got.Failing, []string{"the time limit"}) {
		t.Errorf("a hang: %+v, %v", got, err)
	}
	got, err = Config{}.Run(t.Context(), Suite{Setup: "exit 3", Command: "true"}, t.TempDir())
	if err != nil || !slices.Equal(got.Failing, []string{"the set-up command"}) {
		t.Errorf("a failed set-up: %+v, %v", got, err)
	}
	for _, wrapper := range []string{"false", "no-such-sandbox"} {
		_, err = Config{Sandbox: sandbox.Sandbox{Wrapper: []string{wrapper}}}.Run(t.Context(), Suite{Command: "true"}, t.TempDir())
		if _, refused := errors.AsType[*review.RefusedError](err); !refused {
			t.Errorf("sandbox %s: %v", wrapper, err)
		}
	}
}
