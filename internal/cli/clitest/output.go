package clitest

import (
	"strings"
	"sync"
	"testing"
	"time"
)

// patience only ends a test that would otherwise hang.
const patience = 3 * time.Minute

// Output collects a stream that a running command writes. The zero value is ready.
type Output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// Await waits until the text has been written.
func (o *Output) Await(tb testing.TB, text string) {
	tb.Helper()
	if !eventually(func() bool { return strings.Contains(o.String(), text) }) {
		tb.Fatalf("%q never came in:\n%s", text, o)
	}
}

// Await waits for something that another process or goroutine brings about.
func Await(tb testing.TB, what string, happened func() bool) {
	tb.Helper()
	if !eventually(happened) {
		tb.Fatalf("waited in vain for %s", what)
	}
}

func eventually(happened func() bool) bool {
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(5 * time.Millisecond) {
		if happened() {
			return true
		}
	}
	return false
}
