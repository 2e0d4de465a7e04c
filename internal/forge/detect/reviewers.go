package detect

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// Reviewer is a bot that has left traces in a repository.
type Reviewer struct {
	Name     string `json:"name"`
	Evidence string `json:"evidence"`
	// Unasked is true if it reviews a new pull request without a summons.
	Unasked bool `json:"unasked"`
}

const (
	// Any bot drops a summons now and then, so one silence proves nothing.
	silencesToLapse = 2
	// A summons hides that a bot would have come anyway, so more than its last visit is looked at.
	visitsForUnasked = 3
)

// Gemini's consumer version ended on this day. Reviews from before it do not show that the other is installed.
func geminiSunset() time.Time { return time.Date(2026, time.July, 17, 0, 0, 0, 0, time.UTC) }

func (p past) reviewer(name string) (found Reviewer, answers bool) {
	visits := p.visits(name)
	found = Reviewer{Name: name}
	answered := slices.DeleteFunc(slices.Clone(visits), visit.silent)
	found.Unasked = slices.ContainsFunc(answered[:min(len(answered), visitsForUnasked)], func(v visit) bool { return v.unasked })
	found.Evidence, answers = recount(visits)

	if known, _ := p.catalog.Reviewer(name); p.rules.AutoReviews[known.Summons].OnOpen {
		return Reviewer{name, "a branch rule asks it", true}, true
	}
	switch name {
	case "gemini":
		if answers && answered[0].at.Before(geminiSunset()) && p.now.After(geminiSunset()) {
			found.Evidence, answers = "it has not reviewed since its consumer version ended", false
		}
	case claudeAction, claudeManaged:
		switch which, why, reachable := p.claude(); {
		case which != name:
			return Reviewer{Name: name}, false
		case why != "":
			found.Evidence, answers = why, reachable
		}
	}
	return found, answers
}

// recount lets the newest word decide.
func recount(visits []visit) (evidence string, answers bool) {
	last := slices.IndexFunc(visits, func(v visit) bool { return !v.silent() })
	switch {
	case len(visits) == 0:
		return "", false
	case last >= silencesToLapse || last < 0 && len(visits) > 1:
		return fmt.Sprintf("it ignored its summons on #%d and #%d", visits[0].pr, visits[1].pr), false
	case last < 0:
		return fmt.Sprintf("it ignored its summons on #%d", visits[0].pr), false
	}
	switch v := visits[last]; {
	case v.kind == review.KindNotConfigured:
		return fmt.Sprintf("it said on #%d that it is not set up here", v.pr), false
	case v.kind == review.KindQuota:
		return fmt.Sprintf("it answered on #%d, but was out of quota", v.pr), true
	case v.kind.Refusal() || v.kind == review.KindWorking:
		return fmt.Sprintf("it answered on #%d", v.pr), true
	default:
		return fmt.Sprintf("it reviewed #%d", v.pr), true
	}
}

// A visit is a reviewer's last word on one pull request, or its silence after a summons.
type visit struct {
	pr      int
	kind    review.Kind
	at      time.Time
	unasked bool
}

func (v visit) silent() bool { return v.kind == "" }

// visits gives the newest first, since a summons on an old pull request can be the latest news.
func (p past) visits(name string) []visit {
	var visits []visit
	for _, pr := range p.prs {
		if v, ok := p.visit(pr, name); ok {
			visits = append(visits, v)
		}
	}
	slices.SortStableFunc(visits, func(a, b visit) int { return b.at.Compare(a.at) })
	return visits
}

// The survey holds this many of a pull request's comments, and of its reviews. An answer may lie beyond them.
const sampled = 30

func (p past) visit(pr forge.RecentPR, name string) (visit, bool) {
	reviewer, _ := p.catalog.Reviewer(name)
	seen := p.catalog.Observe(snapshot(pr), []review.Reviewer{reviewer})
	summonedBy := func(at time.Time) bool { return len(seen.Calls) > 0 && !seen.Calls[0].At.After(at) }
	// The same accounts post as coding agents, so free text counts only as the answer to a summons.
	signals := slices.DeleteFunc(seen.Signals, func(s review.Signal) bool { return s.Kind == review.KindProse && !summonedBy(s.At) })
	for _, r := range pr.Reviews {
		// The survey has no threads, and the rules give no signal for a review whose findings are out of sight.
		signalled := slices.ContainsFunc(signals, func(s review.Signal) bool { return s.At.Equal(r.CreatedAt) && s.Kind != review.KindWorking })
		if p.postsAs(name, r.Author) && !signalled && (r.Body != "" || summonedBy(r.CreatedAt)) {
			signals = append(signals, review.Signal{Kind: review.KindFindings, At: r.CreatedAt})
		}
	}
	if len(signals) == 0 {
		if len(seen.Calls) == 0 || len(pr.Comments) >= sampled || len(pr.Reviews) >= sampled {
			return visit{}, false
		}
		at := seen.Calls[0].At
		return visit{pr: pr.Number, at: at}, p.now.Sub(at) > reviewer.Timeout
	}
	slices.SortStableFunc(signals, func(a, b review.Signal) int { return a.At.Compare(b.At) })
	first, last := signals[0], signals[len(signals)-1]
	return visit{pr.Number, last.Kind, last.At, p.cameUnasked(pr, reviewer, !summonedBy(first.At))}, true
}

func (p past) postsAs(name string, author review.Actor) bool {
	spec, _ := p.catalog.Spec(name)
	logins := spec.Users
	if author.Bot {
		logins = spec.Logins
	}
	return slices.ContainsFunc(logins, func(login string) bool { return strings.EqualFold(strings.TrimSuffix(login, "[bot]"), author.Login) })
}

// cameUnasked goes by the bot's first message if it wrote one, since a signal is dated by its last edit.
// People summon in their own words, so any mention counts as asking.
func (p past) cameUnasked(pr forge.RecentPR, reviewer review.Reviewer, bySignals bool) bool {
	mention := reviewer.Summons
	mention.Comment, _, _ = strings.Cut(mention.Comment, " ")
	spec, _ := p.catalog.Spec(reviewer.Name)
	for _, login := range spec.Logins {
		if login = strings.TrimSuffix(login, "[bot]"); len(pr.Messages(login)) > 0 {
			return pr.Unasked(login, mention)
		}
	}
	return bySignals
}
