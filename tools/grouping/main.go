// Command grouping measures how well the classifier groups findings about one defect.
//
// It reads one pull request a line:
//
//	{"pr": "…", "findings": [{"id": "…", "author": "…", "path": "…", "line": 1, "body": "…", "group": "…"}]}
//
// It runs Buddhi's own classifier on each, shuffled and with the groups hidden, and prints precision and recall
// over the pairs within each pull request. "path" and "line" are optional.
//
//	go run ./tools/grouping -agent claude -model sonnet -v findings.jsonl
//	go run ./tools/grouping -prompts trial findings.jsonl   # for any other model: writes trial/NAME.txt
//	go run ./tools/grouping -replies trial findings.jsonl   # scores the replies saved as trial/NAME.json
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"

	"mvdan.cc/sh/v3/shell"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "grouping:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("grouping [flags] FILE...", flag.ContinueOnError)
	kind := flags.String("agent", "claude", "claude, codex, gemini or command")
	command := flags.String("command", "", "the agent's command line")
	model := flags.String("model", "sonnet", "the model")
	effort := flags.String("effort", "medium", "low, medium or high")
	prompts := flags.String("prompts", "", "only write each pull request's prompt to `DIR`/NAME.txt")
	replies := flags.String("replies", "", "score the replies in `DIR`/NAME.json, passing over pull requests that have none")
	verbose := flags.Bool("v", false, "list the pairs that were got wrong")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() == 0 || *prompts != "" && *replies != "" {
		return errors.New("give the flags, with at most one of -prompts and -replies, and then the files of findings")
	}
	pulls, err := load(flags.Args())
	if err != nil {
		return err
	}
	t := trial{out: out, verbose: *verbose, spend: review.Spend{Model: *model, Effort: review.Effort(*effort)}}
	switch {
	case *prompts != "":
		return writePrompts(ctx, pulls, *prompts, out)
	case *replies != "":
		return t.score(ctx, pulls, func(p pull) agent.Program { return savedReply(filepath.Join(*replies, p.name+".json")) })
	}
	argv, err := shell.Fields(*command, nil)
	if err != nil {
		return fmt.Errorf("-command: %w", err)
	}
	program, err := agent.NewProgram(agent.Config{Kind: agent.Kind(*kind), Command: argv})
	if err != nil {
		return err
	}
	if err := program.Check(ctx); err != nil {
		return err
	}
	return t.score(ctx, pulls, func(pull) agent.Program { return program })
}
