// Package digest tells a person's day: what merged, what was decided without them, what it cost, and what waits.
package digest

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Digest is a public format, described in docs/reference/json.md: add to it, but change nothing.
type Digest struct {
	Since  time.Time `json:"since"`
	Merged []PR      `json:"merged"`
	// Postponed is the pull requests with work that waits for the model budget.
	Postponed []PR `json:"postponed"`
	// Cost is the model spend since then, and Used the share of today's model budget that is gone.
	Cost buddhi.Cost `json:"cost"`
	Used float64     `json:"model_budget_used"`
	// Unasked has the most doubtful first, and Waiting the gravest.
	Unasked []Entry `json:"unasked"`
	Waiting []Entry `json:"waiting"`
	// FollowUps has the newest first. Those that nobody was asked about are in Unasked too.
	FollowUps []FollowUp `json:"follow_ups"`
	// Pings and Budget are today's.
	Pings  int `json:"pings"`
	Budget int `json:"budget"`
}

// PR is one pull request.
type PR struct {
	Ref   review.Ref `json:"-"`
	Name  string     `json:"pr"`
	Title string     `json:"title"`
	URL   string     `json:"url,omitempty"`
	// Why is what is postponed, and the kernel's reason.
	Why string `json:"why,omitempty"`
}

// Entry is one question.
type Entry struct {
	Ref        review.Ref  `json:"-"`
	Number     int64       `json:"number"`
	State      store.State `json:"state"`
	PR         string      `json:"pr,omitempty"`
	Source     string      `json:"source"`
	Title      string      `json:"title"`
	Detail     string      `json:"detail,omitempty"`
	Options    []string    `json:"options"`
	Stakes     float64     `json:"stakes"`
	Confidence float64     `json:"confidence"`
	Reason     string      `json:"reason,omitempty"`
	At         time.Time   `json:"at"`
	// Taken is the option that went ahead, and Overruled what the person said in its place.
	Taken     string `json:"taken,omitempty"`
	Overruled string `json:"overruled,omitempty"`
}

// FollowUp is a defect that was left as outside its pull request.
type FollowUp struct {
	Entry
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	// Issue is its URL, once it is filed.
	Issue string `json:"issue,omitempty"`
}

// CanFile reports whether it has no issue yet, and a forge for one.
func (f FollowUp) CanFile() bool { return f.Issue == "" && f.Ref.Host != review.NoHost }

// FollowUps gives follow-ups as the digest has them.
func FollowUps(saved []store.FollowUp) []FollowUp {
	all := make([]FollowUp, len(saved))
	for i, one := range saved {
		all[i] = FollowUp{EntryOf(one.Question), text.Clean(one.Path), one.Line, one.Issue}
		all[i].Title = text.Clean(one.FollowUp.Title)
	}
	return all
}

// OtherUnasked is Unasked without the follow-ups, for a face that shows those apart.
func (d Digest) OtherUnasked() []Entry {
	return slices.DeleteFunc(slices.Clone(d.Unasked), func(e Entry) bool {
		return slices.ContainsFunc(d.FollowUps, func(f FollowUp) bool { return f.Number == e.Number })
	})
}

// Read gathers the last few days, counting today, in the person's time zone.
func Read(ctx context.Context, of triage.Decider, days int) (Digest, error) {
	now := of.Clock.Now().In(cmp.Or(of.Pack.Zone, time.UTC))
	d := Digest{Since: time.Date(now.Year(), now.Month(), now.Day()-days+1, 0, 0, 0, 0, now.Location())}
	unasked, err := of.Store.Unasked(ctx, of.Person, d.Since)
	if err != nil {
		return d, err
	}
	waiting, err := of.Store.Questions(ctx, store.QuestionFilter{Person: of.Person, Open: true})
	if err != nil {
		return d, err
	}
	open, err := of.Store.PRs(ctx, store.PRFilter{Person: of.Person, Unfinished: true})
	if err != nil {
		return d, err
	}
	ended, err := of.Store.PRs(ctx, store.PRFilter{Person: of.Person, Finished: true, Since: d.Since})
	if err != nil {
		return d, err
	}
	d.takePRs(slices.Concat(open, ended))
	followUps, err := of.Store.FollowUps(ctx, store.FollowUpFilter{Person: of.Person, Since: d.Since})
	if err != nil {
		return d, err
	}
	d.FollowUps = FollowUps(followUps)
	cost, today, err := of.CostSince(ctx, days)
	if err != nil {
		return d, err
	}
	standing, err := of.Standing(ctx)
	d.Unasked, d.Waiting, d.Pings, d.Budget = entries(lastVerdicts(unasked)), entries(waiting), standing.Spent, standing.Ceiling
	d.Cost, d.Used = cost, today.Used
	return d, err
}

func (d *Digest) takePRs(prs []store.PR) {
	d.Merged, d.Postponed = []PR{}, []PR{}
	for _, saved := range prs {
		status := saved.Status
		pr := PR{Ref: saved.Ref, Name: saved.Ref.String(), Title: text.Clean(status.Title), URL: status.URL}
		if status.Phase == review.PhaseMerged && !status.Since.Before(d.Since) {
			d.Merged = append(d.Merged, pr)
		}
		if i := slices.IndexFunc(status.Blockers, func(b review.Blocker) bool { return b.Kind == review.Postponed }); i >= 0 {
			pr.Why = status.Blockers[i].Problem
			d.Postponed = append(d.Postponed, pr)
		}
	}
}

// lastVerdicts leaves out a verdict on a finding that a later one has replaced.
func lastVerdicts(unasked []store.Question) []store.Question {
	last := map[string]int64{}
	about := func(q store.Question) string { return q.Ref.Key() + " " + string(q.Point) }
	for _, q := range unasked {
		last[about(q)] = max(last[about(q)], q.Number)
	}
	return slices.DeleteFunc(unasked, func(q store.Question) bool { return q.Point != "" && q.Number != last[about(q)] })
}

// Within leaves out what is in repositories that the reader may not see.
func (d Digest) Within(sees func(review.Repo) bool) Digest {
	hidden := func(ref review.Ref) bool { return ref != review.Ref{} && !sees(ref.Repo) }
	for _, list := range []*[]PR{&d.Merged, &d.Postponed} {
		*list = slices.DeleteFunc(slices.Clone(*list), func(pr PR) bool { return hidden(pr.Ref) })
	}
	for _, list := range []*[]Entry{&d.Unasked, &d.Waiting} {
		*list = slices.DeleteFunc(slices.Clone(*list), func(e Entry) bool { return hidden(e.Ref) })
	}
	d.FollowUps = slices.DeleteFunc(slices.Clone(d.FollowUps), func(f FollowUp) bool { return hidden(f.Ref) })
	return d
}

func entries(questions []store.Question) []Entry {
	all := make([]Entry, len(questions))
	for i, q := range questions {
		all[i] = EntryOf(q)
	}
	return all
}

// EntryOf gives a question as the digest has it.
func EntryOf(q store.Question) Entry {
	e := Entry{
		Ref: q.Ref, Number: q.Number, State: q.State, Source: q.Source, Title: text.Clean(q.Title), Detail: text.Clean(q.Detail), Options: []string{},
		Stakes: q.Stakes, Confidence: q.Confidence, Reason: q.Reason, At: q.CreatedAt,
	}
	for _, option := range q.Options {
		e.Options = append(e.Options, text.Clean(option.Label))
	}
	if q.Ref != (review.Ref{}) {
		e.PR = q.Ref.String()
	}
	if q.Unasked {
		e.Taken = text.Clean(q.Chosen(review.Answer{Option: q.Starred + 1}).Label)
	}
	if q.Unasked && q.Overruled() {
		e.Overruled = text.Clean(q.Chosen(q.Answer).Label)
	}
	return e
}
