package selfcheck

import (
	"context"
	"errors"
	"fmt"

	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
)

// row is what became of one sample.
type row struct {
	Label       review.Label  `json:"label"`
	Disposition string        `json:"disposition"`
	Action      review.Action `json:"action"`
	Model       string        `json:"model,omitempty"`
	Reason      string        `json:"reason"`
	Expected    string        `json:"expected"`
	OK          bool          `json:"ok"`
}

// try takes the samples the way of a round's findings: the journal, the planner, the decider and the kernel.
func try(ctx context.Context, decider triage.Decider, samples []sample) ([]row, error) {
	request, err := planRequest(decider, samples)
	if err != nil {
		return nil, err
	}
	decisions, err := decider.Decide(ctx, request)
	if err != nil {
		return nil, err
	}
	rows := make([]row, len(samples))
	for i, s := range samples {
		d := decisions[i]
		rows[i] = row{
			Label: s.verdict.Label, Disposition: d.Disposition, Action: d.Action, Reason: d.Reason,
			Expected: fmt.Sprintf("%s, %s", s.disposition, s.action),
			OK:       d.Disposition == s.disposition.String() && d.Action == s.action,
		}
		if d.Action == review.ActionFix {
			rows[i].Model = d.Spend.Model
		}
	}
	return rows, nil
}

func planRequest(decider triage.Decider, samples []sample) (review.DecideRequest, error) {
	pr := review.PullRequest{
		Ref:   review.Ref{Repo: review.Repo{Host: "example.com", Owner: "example", Name: "shop"}, Number: 1},
		State: review.PROpen, Head: "0000000000000000000000000000000000000001",
	}
	var seen review.Seen
	classified := review.Classified{Excerpts: map[review.FindingID]review.Excerpt{}}
	for _, s := range samples {
		id := review.FindingID(s.verdict.Label)
		seen.Findings = append(seen.Findings, review.Finding{ID: id, Author: "sample", Origin: review.FromReviewer, Text: s.comment})
		s.verdict.Findings = []review.FindingID{id}
		classified.Verdicts, classified.Excerpts[id] = append(classified.Verdicts, s.verdict), review.Excerpt{Code: s.code}
	}
	now := decider.Clock.Now()
	// The samples have no repository, so the look at the code leaves each verdict as it is.
	var looked review.Looked
	for i := range samples {
		looked.Sights = append(looked.Sights, review.Sight{Point: review.PointID(fmt.Sprint("p", i+1))})
	}
	state := review.Fold([]review.Entry{
		{At: now, Event: review.HeadSeen{Head: pr.Head}}, {At: now, Event: seen}, {At: now, Event: classified}, {At: now, Event: looked},
	})
	const plentyOfRounds = 10
	next := plan.Next(plan.Inputs{Snapshot: review.Snapshot{PR: pr}, State: state, Policy: review.Policy{MaxRounds: plentyOfRounds}, Now: now})
	decide, ok := next.Do.(plan.Decide)
	if !ok || len(decide.Cases) != len(samples) {
		return review.DecideRequest{}, errors.New("the planner did not put every sample before the kernel")
	}
	return decide.DecideRequest, nil
}
