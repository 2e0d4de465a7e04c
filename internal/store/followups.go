package store

import (
	"context"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// followUpSubject is also spelled out in the SQL, so that its index is used.
const followUpSubject = "follow-up"

// FollowUp is a defect that was left as outside its pull request. It has the number of the question that decided that.
type FollowUp struct {
	Question
	// Issue is the URL of its issue, if it has one.
	Issue string
}

// FollowUpFilter narrows FollowUps. Zero fields let everything through.
type FollowUpFilter struct {
	Person string
	Repo   review.Repo
	Since  time.Time
	// Limit bounds the times that one was raised, which may be more than those listed.
	Limit int
}

// FollowUps lists each follow-up once, as it was last raised, newest first. It leaves out those that have since been taken up.
func (s *Store) FollowUps(ctx context.Context, filter FollowUpFilter) ([]FollowUp, error) {
	params := dbsql.ListFollowUpsParams{Person: filter.Person, Since: nanos(filter.Since), Most: rowLimit(filter.Limit)}
	if filter.Repo != (review.Repo{}) {
		params.Prefix = filter.Repo.Key() + "#"
	}
	rows, err := s.q.ListFollowUps(ctx, params)
	if err != nil {
		return nil, about("listing follow-ups", err)
	}
	questions, err := decodeAll(rows, decodeQuestion)
	if err != nil {
		return nil, err
	}
	var all []FollowUp
	seen := map[string]bool{}
	for _, q := range questions {
		key := q.Ref.Repo.Key() + " " + q.FollowUp.Key
		if seen[key] || q.State == Closed || q.State.Open() && !q.Unasked {
			continue
		}
		seen[key] = true
		one, stands, err := s.FollowUp(ctx, q)
		if err != nil {
			return nil, err
		}
		if stands {
			all = append(all, one)
		}
	}
	return all, nil
}

// FollowUp gives the follow-up that a question has left, if it has left one.
func (s *Store) FollowUp(ctx context.Context, q Question) (_ FollowUp, stands bool, err error) {
	switch {
	case q.FollowUp.Key == "":
	case q.State == Answered && q.Unasked && q.Overruled():
		stands, err = s.overruledTooLate(ctx, q)
	case q.State == Answered:
		stands = q.Chosen(q.Answer).FollowUp
	case q.Unasked:
		stands = q.Chosen(review.Answer{Option: q.Starred + 1}).FollowUp
	}
	if err != nil || !stands {
		return FollowUp{}, false, err
	}
	issue, err := s.Issue(ctx, q.Ref.Repo, q.FollowUp.Key)
	return FollowUp{q, issue.URL}, true, err
}

// overruledTooLate reports whether the pull request has ended with the defect still a follow-up.
func (s *Store) overruledTooLate(ctx context.Context, q Question) (bool, error) {
	pr, err := s.PR(ctx, q.Ref)
	if err != nil || !pr.Status.Phase.Final() {
		return false, err
	}
	st, err := fold(ctx, s.q, q.Ref)
	if err != nil {
		return false, about(q.Ref, err)
	}
	point := st.Point(q.Point)
	return point != nil && point.OutOfScope() && (point.FollowUp() || !point.Stage.Settled()), nil
}

// Issue is what is known of a follow-up's issue.
type Issue struct {
	// URL is empty until the forge is known to have it.
	URL string
	// FirstTry is zero if nobody has tried to open it.
	FirstTry time.Time
}

// Issue gives what is known of a follow-up's issue.
func (s *Store) Issue(ctx context.Context, repo review.Repo, key string) (Issue, error) {
	row, err := s.q.GetIssue(ctx, dbsql.GetIssueParams{Repo: repo.Key(), FollowUp: key})
	return Issue{row.URL, instant(row.FirstTry)}, about(repo, allowMissing(err))
}

// ClaimIssue gives the caller alone the right to open a follow-up's issue, until a time. It refuses once the issue exists.
func (s *Store) ClaimIssue(ctx context.Context, repo review.Repo, key string, now, until time.Time) (bool, error) {
	rows, err := s.q.ClaimIssue(ctx, dbsql.ClaimIssueParams{Repo: repo.Key(), FollowUp: key, Now: nanos(now), Until: nanos(until)})
	return rows > 0, about(repo, err)
}

// SettleIssue ends a claim with the issue's URL or, where surely none was opened, with none.
func (s *Store) SettleIssue(ctx context.Context, repo review.Repo, key, url string) error {
	return about(repo, s.q.SettleIssue(ctx, dbsql.SettleIssueParams{Repo: repo.Key(), FollowUp: key, URL: url}))
}
