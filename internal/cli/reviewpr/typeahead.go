package reviewpr

import (
	"io"
	"os"
	"time"

	"github.com/muesli/cancelreader"
	"golang.org/x/term"
)

// discardTypeAhead drops the keys that were pressed while the loop ran, which must not answer a question that nobody has read.
// Should any step fail, the prompt that follows says why.
func discardTypeAhead(in io.Reader) {
	terminal, ok := in.(*os.File)
	if !ok {
		return
	}
	cooked, err := term.MakeRaw(int(terminal.Fd()))
	if err != nil {
		return
	}
	defer func() { _ = term.Restore(int(terminal.Fd()), cooked) }()
	keys, err := cancelreader.NewReader(terminal)
	if err != nil {
		return
	}
	defer keys.Close()
	defer time.AfterFunc(50*time.Millisecond, func() { keys.Cancel() }).Stop()
	_, _ = io.Copy(io.Discard, keys)
}
