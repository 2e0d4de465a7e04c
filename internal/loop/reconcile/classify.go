package reconcile

import (
	"context"
	"errors"
	"slices"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Classify reads findings, one launch for each batch, until they are read or a limit is reached.
// It hands each cost and each result to save, which must fold them into st.
func (l Loop) Classify(ctx context.Context, pr review.PullRequest, st *review.State, work plan.Classify, save func(context.Context, ...review.Event) error) error {
	spend, err := l.Decider.SpendOnReading(ctx)
	if err != nil {
		return err
	}
	survey, err := l.Workspace.Survey(ctx, pr, work.Findings, st.Branch.Commits)
	if err != nil {
		return err
	}
	followUps, err := l.followUps(ctx, pr.Ref.Repo)
	if err != nil {
		return err
	}
	for _, batch := range plan.Batches(work.Findings) {
		if plan.OverBudget(st, l.Policy) {
			return nil
		}
		request := review.ClassifyRequest{
			Title: text.Clean(pr.Title), Body: text.Clean(pr.Body), Findings: batch, Survey: survey,
			Precedents: plan.Precedents(batch, st, work.Rulings, followUps),
		}
		result, usage, err := l.Classifier.Classify(ctx, request, spend)
		if err := errors.Join(save(ctx, spent(usage)...), err); err != nil {
			return err
		}
		if err := save(ctx, classified(result.Heeding(work.Questions), request, work.Rulings, pr)); err != nil {
			return err
		}
	}
	return nil
}

// followUps gives the questions that left a repository's latest follow-ups, oldest first.
func (l Loop) followUps(ctx context.Context, repo review.Repo) (questions []review.Question, err error) {
	const latest = 1000
	all, err := l.Decider.Store.FollowUps(ctx, store.FollowUpFilter{Repo: repo, Limit: latest})
	for _, one := range slices.Backward(all) {
		questions = append(questions, one.Question.Question)
	}
	return questions, err
}

// classified keeps, beside the verdicts, all that the fold needs to stand without the repository or the rulings.
func classified(result review.Classification, request review.ClassifyRequest, rulings []review.Ruling, pr review.PullRequest) review.Classified {
	event := review.Classified{
		Classification: result, Description: review.Digest(pr.Body),
		Excerpts: map[review.FindingID]review.Excerpt{}, Rulings: map[string]review.Ruling{},
	}
	for n, verdict := range result.Verdicts {
		event.Verdicts[n].Untouched = request.Untouched(verdict)
		if i := slices.IndexFunc(request.Precedents, func(p review.Precedent) bool { return p.ID == verdict.SameAs }); i >= 0 {
			event.Verdicts[n].SameFollowUp = request.Precedents[i].FollowUp
		}
		for _, id := range verdict.Findings {
			if excerpt, ok := request.Survey.Excerpts[id]; ok {
				event.Excerpts[id] = excerpt
				break
			}
		}
		if i := slices.IndexFunc(rulings, func(r review.Ruling) bool { return string(r.ID()) == verdict.SameAs }); i >= 0 && rulings[i].Binds(verdict, request.Findings) {
			event.Rulings[verdict.SameAs] = rulings[i]
		}
	}
	return event
}

// Look has an agent read the code, and hands the cost and the result to save. An agent that cannot do this job leaves the verdicts as they were.
func (l Loop) Look(ctx context.Context, work plan.Look, save func(context.Context, ...review.Event) error) (err error) {
	if work.Spend, err = l.Decider.SpendOnReading(ctx); err != nil {
		return err
	}
	sights, usage, err := l.Workspace.Look(ctx, work.LookRequest)
	events := spent(usage)
	if errors.Is(err, review.ErrNoLook) {
		events, err = append(events, review.Noted{Text: describe(err)}), nil
	}
	if err != nil {
		return errors.Join(save(ctx, events...), err)
	}
	var looked review.Looked
	for _, inquiry := range work.Inquiries {
		var sight review.Sight
		if i := slices.IndexFunc(sights, func(s review.Sight) bool { return s.Point == inquiry.Point }); i >= 0 {
			sight = sights[i]
		}
		sight.Point, sight.Doubt = inquiry.Point, inquiry.Doubt
		looked.Sights = append(looked.Sights, sight)
	}
	return save(ctx, append(events, looked)...)
}
