package reviewpr

import (
	"context"
	"fmt"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/publish"
)

// behind gives what to say after a push that the user's branch lacks. It says so once, until that branch moves.
func (c command) behind(pr review.PullRequest) func(context.Context, review.SHA) string {
	if c.pr.Checkout == "" || c.Demo {
		return nil
	}
	checkout := publish.Checkout{Dir: c.pr.Checkout, Env: c.app.Environ()}
	var told review.SHA
	return func(ctx context.Context, pushed review.SHA) string {
		branch, err := checkout.BranchOf(ctx, pr)
		if err != nil || branch.Name == "" || branch.Tip == told || checkout.Has(ctx, branch, pushed) {
			return ""
		}
		told = branch.Tip
		command := "buddhi sync"
		if !branch.Current {
			command = fmt.Sprint(command, " ", pr.Ref.Number)
		}
		return fmt.Sprintf("your checkout is behind: `%s` brings %s up to date", command, branch.Name)
	}
}
