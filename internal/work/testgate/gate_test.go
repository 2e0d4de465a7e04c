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
		{"  1) Failure:\nCartTest#test_total [test/cart_test.rb:4]:\n", 1, Failed, "CartTest#test_total"},
		{"  1) Quota is positive\n1 example, 1 failure\n", 1, Failed, "Quota is positive"},
		{"0 examples, 0 failures\n", 0, NoneRan, ""},
		{"  Failed Shop.Tests.Adds [< 1 ms]\n", 1, Failed, "Shop.Tests.Adds"},
		{"\t  2 - limit (Failed)\n", 8, Failed, "limit"},
		{"No tests were found!!!\n", 0, NoneRan, ""},
		{"Test Case 'A.testB' failed (0.1 seconds)\n", 1, Failed, "'A.testB'"},
		{"00:01 +1 -1: test/a_test.dart: limit [E]\n", 1, Failed, "test/a_test.dart: limit"},
		{"limit ... FAILED (3ms)\n", 1, Failed, "limit"},
		{"        FAIL [   0.004s] shop cart::total\n", 100, Failed, "shop cart::total"},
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
		"python3": tree("tests/test_a.py", "import unittest\nclass A(unittest.TestCase):\n    def test_Broken(self): self.fail()\n"),
	} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, program)
			dir := t.TempDir()
			if err := os.CopyFS(dir, files); err != nil {
				t.Fatal(err)
			}
			suite := Detect(files).Suites()[0]
			got, err := setUpAndTest(t, Config{Sandbox: sandbox.Sandbox{Environ: append(os.Environ(), "npm_config_update_notifier=false")}}, suite, dir)
			if err != nil || got.Status != Failed || !strings.Contains(strings.Join(got.Failing, " "), "Broken") {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestPromise9TestsGetNoSecrets(t *testing.T) {
	testenv.Program(t, "sh")
	config := Config{Sandbox: sandbox.Sandbox{Environ: []string{"PATH=" + os.Getenv("PATH"), "GH_TOKEN=hidden", "ANTHROPIC_API_KEY=hidden", "NPM_TOKEN=hidden", "TZ=shown"}}}
	got, err := setUpAndTest(t, config, Suite{Setup: "env > seen", Command: "cat seen && env"}, t.TempDir())
	if err != nil || strings.Contains(got.Output, "hidden") || strings.Count(got.Output, "TZ=shown") != 2 {
		t.Errorf("got %q, %v", got.Output, err)
	}
}

func TestWhatStopsTheTestsIsNamed(t *testing.T) {
	testenv.Program(t, "sh")
	got, err := Config{Timeout: 50 * time.Millisecond}.Test(t.Context(), Suite{Command: "sleep 60"}, t.TempDir())
	if err != nil || !slices.Equal(got.Failing, []string{"the time limit"}) {
		t.Errorf("a hang: %+v, %v", got, err)
	}
	got, err = Config{}.SetUp(t.Context(), Suite{Setup: "exit 3", Command: "true"}, t.TempDir())
	if err != nil || !slices.Equal(got.Failing, []string{"the set-up command"}) {
		t.Errorf("a failed set-up: %+v, %v", got, err)
	}
	for _, wrapper := range []string{"false", "no-such-sandbox"} {
		_, err = Config{Sandbox: sandbox.Sandbox{Wrapper: []string{wrapper}}}.Test(t.Context(), Suite{Command: "true"}, t.TempDir())
		if _, refused := errors.AsType[*review.RefusedError](err); !refused {
			t.Errorf("sandbox %s: %v", wrapper, err)
		}
	}
}

func setUpAndTest(t *testing.T, c Config, suite Suite, dir string) (Result, error) {
	t.Helper()
	if got, err := c.SetUp(t.Context(), suite, dir); err != nil || got.Status != Passed {
		t.Fatalf("the set-up: %+v, %v", got, err)
	}
	return c.Test(t.Context(), suite, dir)
}
