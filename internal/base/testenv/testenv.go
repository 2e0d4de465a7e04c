// Package testenv finds what tests need from outside the module. A test that lacks
// a program skips with the reason, unless BUDDHI_TEST_STRICT is set, as in CI: then it fails.
package testenv

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing ends a test that cannot run here.
func Missing(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("BUDDHI_TEST_STRICT") != "" {
		tb.Fatal(reason)
	}
	tb.Skip(reason)
}

// Program gives the path of a program on PATH.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, name+" is not on PATH; .ci/run installs it")
	}
	return path
}

// Setting gives an environment variable that .ci/run sets.
func Setting(tb testing.TB, name string) string {
	tb.Helper()
	value := os.Getenv(name)
	if value == "" {
		Missing(tb, name+" is not set; .ci/run sets it")
	}
	return value
}

// NodeModule gives the path of a file in an installed npm package.
func NodeModule(tb testing.TB, path string) string {
	tb.Helper()
	path = filepath.Join(Setting(tb, "BUDDHI_TEST_NODE_MODULES"), path)
	if _, err := os.Stat(path); err != nil {
		Missing(tb, err.Error())
	}
	return path
}

// Shared gives the path of a file in the shared folder beside the checkout. A contributor has no such folder,
// so without it the test skips, even in CI. Where the folder lacks the file, the test fails, even outside CI.
func Shared(tb testing.TB, path string) string {
	tb.Helper()
	shared := filepath.Join(Root(tb), "..", "shared")
	if _, err := os.Stat(shared); errors.Is(err, fs.ErrNotExist) {
		tb.Skip("this test reads ../shared/" + path + ", which is not part of the repository")
	}
	path = filepath.Join(shared, path)
	if _, err := os.Stat(path); err != nil {
		tb.Fatal(err)
	}
	return path
}

// Root gives the module's folder.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	tb.Fatalf("no go.mod above the test's folder (%v)", err)
	return ""
}
