package testenv_test

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
)

// ending records how a test would have ended.
type ending struct {
	testing.TB
	how string
}

func (e *ending) Skip(...any)  { e.how = "skips"; runtime.Goexit() }
func (e *ending) Fatal(...any) { e.how = "fails"; runtime.Goexit() }

func TestWhatIsMissingSkipsOrFails(t *testing.T) {
	data := func(tb testing.TB) { testenv.Shared(tb, "data") }
	program := func(tb testing.TB) { testenv.Program(tb, "buddhi-no-such-program") }
	for name, test := range map[string]struct {
		need                 func(testing.TB)
		folder, strict, want string
	}{
		"no shared folder, in CI":     {data, "", "1", "skips"},
		"a shared folder without it":  {data, "shared", "", "fails"},
		"a shared folder that has it": {data, "shared/data", "1", "runs"},
		"no program":                  {program, "", "", "skips"},
		"no program, in CI":           {program, "", "1", "fails"},
	} {
		t.Run(name, func(t *testing.T) {
			parent := t.TempDir()
			for _, folder := range []string{"checkout", test.folder} {
				if err := os.MkdirAll(filepath.Join(parent, folder), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			t.Chdir(filepath.Join(parent, "checkout"))
			if err := os.WriteFile("go.mod", nil, 0o600); err != nil {
				t.Fatal(err)
			}
			t.Setenv("BUDDHI_TEST_STRICT", test.strict)
			got := &ending{t, "runs"}
			var done sync.WaitGroup
			done.Go(func() { test.need(got) })
			if done.Wait(); got.how != test.want {
				t.Errorf("the test %s; want that it %s", got.how, test.want)
			}
		})
	}
}
