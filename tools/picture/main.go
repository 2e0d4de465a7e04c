// Command picture runs the demo on a pretended terminal, and draws what that shows as SVG.
//
//	go run ./tools/picture > docs/demo.svg
package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
)

var tempFolder = regexp.MustCompile(`file://[^\s\x1b]*/answers`)

func main() {
	var out strings.Builder
	out.WriteString("$ buddhi demo --yes\n")
	streams := &cmdutil.Streams{In: strings.NewReader(""), Out: &out, Err: os.Stderr, OutTerminal: true, Color: true}
	if code := cli.Run(context.Background(), streams, app.New(os.Getenv), []string{"demo", "--yes"}); code != cmdutil.ExitOK {
		os.Exit(int(code))
	}
	fmt.Print(draw(shorten(screen(tempFolder.ReplaceAllString(out.String(), "file://…/answers")))))
}

// shorten leaves out the later rounds, and says so, and ends with the closing account.
func shorten(lines []string) []string {
	find := func(text string) int {
		return slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) })
	}
	from, to, end := find("; round 2")+1, find("(squash)"), find("model calls")+1
	if from == 0 || to < from || end < to {
		return lines
	}
	return slices.Concat(lines[:from], []string{fmt.Sprintf("\x1b[2m  ⋮ %d lines left out\x1b[m", to-from)}, lines[to:end])
}
