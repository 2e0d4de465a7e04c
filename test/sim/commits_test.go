package sim

import (
	"context"
	"regexp"
	"testing"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/convention"
)

// The habit of rules about commit messages. Addresses and signatures need real git, and are tested with it.

// needsTicket cannot be met, since no simulated pull request has a ticket.
const needsTicket = `^SHOP-\d+ `

// castCommitRules has dice of its own, so that a seed keeps the rest of its cast.
func (c *cast) castCommitRules() {
	const stream = 41
	if d := newDice(c.seed, stream); d.chance(0.25) {
		const conventional, signedOff, oneLine = `^(feat|fix|chore): [a-z]`, `(?m)^Signed-off-by: `, `^.{1,50}$`
		c.repo.Rules.MessagePattern = pick(d, conventional, conventional, conventional, signedOff, signedOff, oneLine, oneLine, needsTicket)
	}
}

// style goes by the rules as the loop has read them.
func style(pr review.PullRequest) (convention.Style, error) {
	who := review.Identity{Name: user, Email: user + "@example.com"}
	return convention.Learn(convention.Evidence{PR: pr, Author: who, Committer: who})
}

func (s *workspace) CanCommit(_ context.Context, pr review.PullRequest) error {
	_, err := style(pr)
	return err
}

func (w *world) judgeCommits() {
	pattern := w.repo.Rules.MessagePattern
	for sha := range w.shop.pushed {
		if commit, err := w.origin.ReadCommit(sha); err != nil || !regexp.MustCompile(pattern).MatchString(commit.Message) {
			w.verdict.Addf(4, "%.7s was pushed with the message %q, which only a rewrite can cure (%v)", sha, commit.Message, err)
		}
	}
	if pattern != needsTicket {
		return
	}
	spent := len(w.program.Launches()) + len(w.shop.prompts) + len(w.shop.reviewed)
	for _, e := range w.pr.Events(hub.Summoned) {
		if e.API {
			spent++
		}
	}
	if spent > 0 {
		w.verdict.Addf(8, "%d summonses and launches were spent where no commit could be made", spent)
	}
}

func TestNothingIsSpentWhereNoCommitCanBeMade(t *testing.T) {
	for seed := range uint64(6) {
		c := newCast(seed)
		c.repo.Rules.MessagePattern = needsTicket
		if w, err := simulate(t.Context(), c); err != nil {
			t.Fatal(err)
		} else if len(w.verdict) > 0 {
			t.Errorf("seed %d: %v", seed, w.verdict)
		}
	}
}
