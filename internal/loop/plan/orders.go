package plan

import "github.com/buddhi/buddhi/internal/review"

// takeOrders runs before every other rule, so nothing is done against an order that is saved.
func (p *planner) takeOrders() *step { return record(review.Taking(p.Orders)...) }

// recall takes back a place in the merge queue that a person's order has overtaken.
func (p *planner) recall() *step {
	queued := p.st.Merge.Tried == p.st.Branch.Head && (p.pr.InQueue || p.pr.AutoMerge)
	if !queued || !p.st.Questions.Stopped && p.st.Orders.Merges(true) && p.st.ToRevert() == nil {
		return nil
	}
	return p.act(Disarm{}, "take the pull request out of the merge queue", "a person has called the merge off")
}

func (p *planner) revertPending() *blocker {
	point := p.st.ToRevert()
	if point == nil {
		return nil
	}
	return found(point.Commit.Short(), "the fix "+point.Commit.Short()+" is yet to be reverted")
}

// revert lets other work that is unpushed go first, and has nothing built on its own commit before that is pushed.
func (p *planner) revert() *step {
	point, work := p.st.ToRevert(), p.st.Branch.Unpushed
	switch {
	case work != nil && work.Revert != nil:
		return p.push()
	case work != nil || point == nil:
		return nil
	}
	request := review.RevertRequest{PR: p.pr, Fix: review.Landed{Point: point.ID, Commit: point.Commit, Path: point.Path}}
	for _, other := range p.st.SharingFix(point) {
		request.Sharing = append(request.Sharing, review.Landed{Point: other.ID, Commit: other.Commit, Path: other.Path})
	}
	s := p.act(Revert{request}, "revert "+point.Commit.Short(), point.RevertFor+" asked for it")
	if s.blocker != nil {
		s.offer(review.Option{Label: "Keep the fix after all", Effect: review.EffectSkip})
	}
	return s
}
