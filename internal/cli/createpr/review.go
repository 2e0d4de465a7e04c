package createpr

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/reviewlocal"
	"github.com/buddhi/buddhi/internal/cli/reviewpr"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/work/publish"
)

// result is what --json prints. With nothing to publish, it has no plan.
type result struct {
	Plan          *publish.Plan `json:"plan"`
	NewRepository string        `json:"new_repository,omitempty"`
	PR            string        `json:"pr,omitempty"`
	Created       bool          `json:"created"`
	// LocalReview is what review --json prints.
	LocalReview *reviewlocal.Result `json:"local_review,omitempty"`
	// Review is what review-pr --json prints.
	Review json.RawMessage `json:"review,omitempty"`
	URL    string          `json:"url,omitempty"`
}

// reviewLocally gives nil once the checkout holds work that is clean.
func (c *command) reviewLocally(ctx context.Context, plan publish.Plan) error {
	o := reviewlocal.Options{
		Target: c.target, Loop: c.loop, Request: publish.Request{AllowSecrets: c.request.AllowSecrets}, Apply: !c.asks(), JSON: c.json,
	}
	if !plan.Join {
		o.Request.Base = string(plan.BaseCommit)
	}
	result, err := reviewlocal.Run(ctx, c.streams, c.app, o)
	if err != nil {
		return err
	}
	c.result.LocalReview = &result
	if err := result.Exit(); err != nil {
		c.say("Nothing was published. The same command goes on from here.")
		return err
	}
	if result.Fixes != nil && result.Fixes.Taken == "" {
		return fmt.Errorf("%w; to publish the work without its fixes, leave out --review-first", errDeclined)
	}
	return nil
}

// review gives nil or an exit code: it explains an error itself, so that the URL is still the last line.
func (c *command) review(ctx context.Context) error {
	streams := *c.streams
	var printed bytes.Buffer
	if c.json {
		streams.Out, streams.OutTerminal = &printed, false
	}
	ref := c.link.Ref
	err := reviewpr.Run(ctx, &streams, c.app, reviewpr.Options{
		PRs: []string{ref.Host + "/" + ref.String()}, Target: target.Flags{Cwd: c.checkout.Dir}, Loop: c.loop, JSON: c.json,
	})
	if json.Valid(printed.Bytes()) {
		c.result.Review = printed.Bytes()
	}
	if err == nil || errors.As(err, new(cmdutil.ExitCode)) {
		return err
	}
	fmt.Fprintf(c.streams.Err, "buddhi: %s\nThe pull request is open; review it with `buddhi review-pr %d`.\n", text.Clean(err.Error()), ref.Number)
	return cmdutil.ExitError
}

func (c *command) finish(ending error) (err error) {
	if c.link.URL != "" {
		c.result.PR, c.result.URL = c.link.Ref.String(), c.link.URL
	}
	if c.json {
		err = cmdutil.PrintJSON(c.streams.Out, c.result)
	} else if c.link.URL != "" {
		_, err = fmt.Fprintln(c.streams.Out, text.Plain(c.link.URL))
	}
	return cmp.Or(err, ending)
}
