package reviewers

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	longestLine = 8 << 20
	shape       = `{"author": "...", "surface": "review", "body": "..."}`
)

func newParse(streams *cmdutil.Streams, rules Rules) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "parse [FILE]",
		Short: "Read bot messages by the reviewers' rules, with no model or network",
		Long: `Read one JSON object a line, with author, surface and body, and print what each amounts to.
The surface is review, review_comment (inline) or issue_comment (top-level).
The kind "prose" means that no rule knows the wording, so that the loop would ask a model.`,
		Example: `  echo '{"author":"claude[bot]","surface":"issue_comment","body":"No issues found."}' | buddhi reviewers parse
  gh api repos/OWNER/REPO/pulls/12/reviews --jq '.[] | {author: .user.login, surface: "review", body}' | buddhi reviewers parse`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			catalog, err := rules.catalog()
			if err != nil {
				return err
			}
			if len(args) == 0 && streams.InTerminal {
				return cmdutil.Usagef("name a file or pipe messages in, one a line: %s", shape)
			}
			if len(args) == 0 || args[0] == "-" {
				return parse(catalog, streams.In, streams.Out)
			}
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			return parse(catalog, file, streams.Out)
		},
	}
	cmd.Flags().Bool("json", true, "print JSON, as it always does")
	return cmd
}

type message struct {
	Author  string  `json:"author"`
	Surface string  `json:"surface"`
	Body    *string `json:"body"`
}

type reading struct {
	Kind     review.Kind     `json:"kind"`
	Findings []review.Remark `json:"findings"`
	Prose    string          `json:"prose,omitempty"`
	Commit   review.SHA      `json:"commit,omitempty"`
	Reviewer string          `json:"reviewer,omitempty"`
	// Ignored says that the author is no reviewer, so that the body was not read.
	Ignored bool `json:"ignored,omitempty"`
}

func parse(catalog *bots.Catalog, in io.Reader, out io.Writer) error {
	lines := bufio.NewScanner(text.Reader(in))
	lines.Buffer(nil, longestLine)
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		result, err := read(catalog, lines.Bytes())
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		if err := cmdutil.PrintJSON(out, result); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than %d MB: give one message a line", number, longestLine>>20)
	}
	return lines.Err()
}

func read(catalog *bots.Catalog, line []byte) (reading, error) {
	var m message
	if err := json.Unmarshal(line, &m); err != nil {
		return reading{}, fmt.Errorf("%w: give one object a line, such as %s", err, shape)
	}
	author := strings.TrimSpace(m.Author)
	if author == "" || m.Body == nil {
		return reading{}, fmt.Errorf("a message needs an author and a body, as in %s", shape)
	}
	surface, err := bots.ParseSurface(m.Surface)
	if err != nil {
		return reading{}, err
	}
	r := catalog.Read(author, surface, *m.Body)
	return reading{
		Kind: r.Kind, Findings: append([]review.Remark{}, r.Findings...), Prose: r.Prose,
		Commit: r.Commit, Reviewer: r.Reviewer, Ignored: r.Reviewer == "",
	}, nil
}
