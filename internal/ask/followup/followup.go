// Package followup makes an issue of a defect that was left as outside its pull request. It needs no loop, so it also works after the merge.
package followup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	// A try ends within tryFor. Its claim lasts longer, so that a write whose sender has died is on the forge before another looks for it.
	tryFor, claimFor = 40 * time.Second, time.Minute
	askEvery         = time.Second
	// skew is how far the forge's clock may be behind.
	skew = 24 * time.Hour
)

// Filer opens issues.
type Filer struct {
	Store *store.Store
	Clock clock.Clock
	// Forge signs in to a repository's host.
	Forge func(context.Context, review.Repo) (forge.Issues, error)
}

// Filed is a follow-up's issue.
type Filed struct {
	URL string
	// Earlier is true if it was there already.
	Earlier bool
}

// Find gives the follow-up that a question has left. The error says why there is none.
func Find(ctx context.Context, db *store.Store, q store.Question) (store.FollowUp, error) {
	one, stands, err := db.FollowUp(ctx, q)
	switch {
	case err != nil || stands:
		return one, err
	case q.FollowUp.Key != "" && q.State.Open() && q.Options[0].FollowUp:
		return one, fmt.Errorf("question %d is still open: `buddhi answer %[1]d 1` leaves it as a follow-up", q.Number)
	}
	return one, fmt.Errorf("%d was not left as a follow-up: `buddhi file` lists those that were", q.Number)
}

// File opens a follow-up's issue, unless it has one. However often it is tried, and wherever a try ends, there is at most one.
func (f Filer) File(ctx context.Context, one store.FollowUp) (Filed, error) {
	repo, key := one.Ref.Repo, one.FollowUp.Key
	if one.Issue != "" {
		return Filed{one.Issue, true}, nil
	}
	if repo.Host == review.NoHost {
		return Filed{}, fmt.Errorf("%s is on no forge, so it has no issues", repo)
	}
	client, err := f.Forge(ctx, repo)
	if err != nil {
		return Filed{}, err
	}
	for waited := false; ; waited = true {
		known, err := f.Store.Issue(ctx, repo, key)
		if err != nil || known.URL != "" {
			return Filed{known.URL, true}, err
		}
		now := f.Clock.Now()
		if mine, err := f.Store.ClaimIssue(ctx, repo, key, now, now.Add(claimFor)); err != nil {
			return Filed{}, err
		} else if mine {
			return f.try(ctx, client, one)
		}
		// Whoever has the claim may be dead, and have opened it.
		if !waited {
			if url, err := f.look(ctx, client, one); err != nil || url != "" {
				return Filed{url, true}, err
			}
		}
		if err := f.Clock.Sleep(ctx, askEvery); err != nil {
			return Filed{}, err
		}
	}
}

// try works under the claim. It gives that up unless a write may still be on its way.
func (f Filer) try(ctx context.Context, client forge.Issues, one store.FollowUp) (Filed, error) {
	settle := func(url string) error {
		return f.Store.SettleIssue(context.WithoutCancel(ctx), one.Ref.Repo, one.FollowUp.Key, url)
	}
	brief, cancel := context.WithTimeout(ctx, tryFor)
	defer cancel()
	if url, err := f.look(brief, client, one); err != nil || url != "" {
		return Filed{url, true}, errors.Join(err, settle(url))
	}
	title, body := Words(one.Question.Question)
	made, err := client.CreateIssue(brief, one.Ref.Repo, title, body)
	if err == nil || errors.As(err, new(*review.RefusedError)) || errors.As(err, new(*review.LimitError)) {
		return Filed{URL: made.URL}, errors.Join(err, settle(made.URL))
	}
	if url, _ := f.look(ctx, client, one); url != "" { // if the look fails too, the first error says why
		return Filed{URL: url}, nil
	}
	return Filed{}, fmt.Errorf("%w; try again, which cannot open it twice", err)
}

// look finds the issue by its hidden key, and saves it.
func (f Filer) look(ctx context.Context, client forge.Issues, one store.FollowUp) (url string, _ error) {
	repo, key := one.Ref.Repo, one.FollowUp.Key
	known, err := f.Store.Issue(ctx, repo, key)
	if err != nil {
		return "", err
	}
	own, err := client.OwnIssues(ctx, repo, known.FirstTry.Add(-skew))
	for _, issue := range own {
		if found, ok := review.MarkerOf(issue.Body); ok && found == marker(one.Question.Question) {
			return issue.URL, f.Store.SettleIssue(ctx, repo, key, issue.URL)
		}
	}
	return "", err
}

// Annotate gives a report's follow-ups their numbers and issues.
func Annotate(ctx context.Context, db *store.Store, repo review.Repo, r report.Report) error {
	byKey := map[string][]*report.FollowUp{}
	for _, finding := range r.Findings {
		if finding.FollowUp != nil {
			byKey[finding.FollowUp.Key] = append(byKey[finding.FollowUp.Key], finding.FollowUp)
		}
	}
	if len(byKey) == 0 {
		return nil
	}
	all, err := db.FollowUps(ctx, store.FollowUpFilter{Repo: repo})
	for _, one := range all {
		for _, row := range byKey[one.FollowUp.Key] {
			row.Number, row.Issue, row.CanFile = one.Number, one.Issue, repo.Host != review.NoHost
		}
	}
	return err
}
