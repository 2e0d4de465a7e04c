package plan

import (
	"fmt"
	"slices"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Retarget changes the pull request's base. Doing it again changes nothing.
type Retarget struct{ Base string }

func (Retarget) kind() review.ActionKind { return review.ActRetarget }

// baseKind says what a base is, when it is also a pull request's branch. Around a release, develop looks like part of a stack.
type baseKind int

const (
	topicBase baseKind = iota
	doubtfulBase
	longLivedBase
)

// mainLineName matches those of the long-lived names that nobody gives to one piece of work.
var mainLineName = text.Pattern(`(?i)^(main|master|trunk|dev|devel|develop|development|staging|production|releases?/.+)$`)

func (p *planner) baseKind() baseKind {
	base := p.pr.BaseBranch
	named, tookOthers := longLivedName().MatchString(base), len(p.Snapshot.Past.Merged) > 0
	if !named && p.followedHere() { // the stack's own merge is no sign
		tookOthers = len(p.Snapshot.Past.Merged) > 1
	}
	switch {
	case p.ruled(review.EffectLongLived, base), mainLineName().MatchString(base), named && tookOthers:
		return longLivedBase
	case named, tookOthers:
		return doubtfulBase
	}
	return topicBase
}

// followedHere reports whether the base is where the pull request below was merged.
func (p *planner) followedHere() bool {
	return p.pr.Former.Merged() && p.pr.Former.Into == p.pr.BaseBranch
}

// stacked keeps work out of a branch that is on its way elsewhere.
func (p *planner) stacked() *blocker {
	if len(p.pr.Below) == 0 || p.baseKind() == longLivedBase {
		return nil
	}
	below := fmt.Sprintf("#%d", p.pr.Below[0])
	return found(below, "it is stacked on "+below)
}

// awaitLower asks nothing about a plain stack, whose lower pull request has its own loop or its own people.
func (p *planner) awaitLower(b *blocker) *step {
	if p.baseKind() == doubtfulBase {
		return waitForOthers(p, b).offer(p.longLivedOption())
	}
	return p.waitUnasked(b)
}

func (p *planner) longLivedOption() review.Option {
	return review.Option{Label: p.base() + " is long-lived; always merge into it", Effect: review.EffectLongLived, Text: p.pr.BaseBranch}
}

// onDeadBase reports whether the base is the branch of a pull request that has ended.
// A branch that was in use again before this pull request was opened is an ordinary base.
func (p *planner) onDeadBase() bool {
	lower := p.pr.Lower
	reused := lower.Moved && lower.EndedAt.Before(p.pr.CreatedAt)
	return lower.Number != 0 && len(p.pr.Below) == 0 && !reused && p.baseKind() != longLivedBase
}

// deadBase keeps work out of a branch where it would be stranded.
func (p *planner) deadBase() *blocker {
	if !p.onDeadBase() {
		return nil
	}
	lower := p.pr.Lower
	problem := fmt.Sprintf("its base, %s, was merged in #%d", p.base(), lower.Number)
	if !lower.Merged() {
		problem = fmt.Sprintf("#%d, on which it is stacked, was closed without a merge", lower.Number)
	} else if lower.Moved {
		problem += ", and has been pushed to since"
	}
	b := found(p.base(), problem)
	// The user's word to move it is used up by the move.
	b.instance = fmt.Sprint(lower.Number, "/", p.st.PR.Retargeted.Unix())
	return b
}

func (p *planner) askAboutDeadBase(b *blocker) *step {
	lower := p.pr.Lower
	move := "Move it onto " + text.Line(lower.Into, titleLimit)
	if !lower.Merged() || lower.Moved {
		move += ", with the unmerged commits that it has from " + p.base()
	}
	s := waitForOthers(p, b)
	if !p.lowerCameHere() {
		s.offer(review.Option{Label: move, Effect: review.EffectWaive})
	}
	return s.offer(p.longLivedOption())
}

// lowerCameHere reports whether the lower was for this one's own branch, which leaves nowhere to move it.
func (p *planner) lowerCameHere() bool { return p.pr.IsFrom(p.pr.Lower.Into) }

// retarget follows the pull request below to where it was merged. It takes the user's word unless that plainly is a stack's next step:
// someone who chose the base after its merge may have meant it.
func (p *planner) retarget() *step {
	if !p.onDeadBase() {
		return nil
	}
	lower, why := p.pr.Lower, "you said so"
	if p.blockedBy(review.BaseMerged) != nil {
		chosen := latest(p.pr.CreatedAt, p.st.PR.Retargeted)
		if p.followedHere() {
			chosen = p.pr.Former.EndedAt
		}
		if !lower.Merged() || lower.Moved || p.baseKind() != topicBase || p.longLivedHead() || p.lowerCameHere() || lower.EndedAt.Before(chosen) {
			return nil
		}
		why = hasMerged(lower)
	}
	underWay := func(s seat) bool { return s.Standing == review.Asked || s.Standing == review.Reviewing }
	switch {
	case p.blockedBy(review.ReviewPending) != nil && slices.ContainsFunc(p.seats, underWay):
		return nil // a new base would void the review
	case p.Now.Before(p.st.Branch.Stack.RetargetedAt.Add(forgeLag)):
		return p.awaitForge("show the new base")
	}
	return p.act(Retarget{lower.Into}, "change the base to "+text.Line(lower.Into, titleLimit), why)
}

// baseDeleted keeps the lower's commits out of a branch that nobody chose for them.
func (p *planner) baseDeleted() *blocker {
	former := p.pr.Former
	meant := former.Merged() || p.st.Branch.Stack.ByLoop
	if !former.Deleted || meant && former.Into == p.pr.BaseBranch {
		return nil
	}
	b := found(p.base(), fmt.Sprintf("the branch of #%d was deleted, so it may now bring that one's commits to %s, where they were not merged", former.Number, p.base()))
	b.instance = fmt.Sprint(former.Number)
	return b
}

// restackDue holds whoever changed the base. After a squash or a rebase, the diff shows the lower's commits until the update.
func (p *planner) restackDue() bool {
	return p.pr.Former.Merged() && !p.st.Branch.Stack.Restacked.Done && p.pr.CanPush && p.updateReaches() == ""
}

func (p *planner) restack() *step {
	if !p.restackDue() {
		return nil
	}
	return p.update(hasMerged(p.pr.Former))
}

func hasMerged(lower review.Lower) string {
	return fmt.Sprintf("#%d, on which it was stacked, has merged", lower.Number)
}

// followLower comes before any summons, so that reviewers are shown the pull request's own diff.
func (p *planner) followLower() *step {
	// The update comes first: where the new base has merged too, a second move would forget this lower.
	next := first(p.restack, p.deleteLower, p.retarget)
	if next == nil || next.do != nil {
		return next
	}
	return first(p.reply, func() *step { return next })
}

func (p *planner) seeStack() *step {
	if p.st.Branch.Stack.Over != "" || p.pr.Base == "" || len(p.pr.Below) == 0 && p.pr.Lower.Number == 0 || p.baseKind() == longLivedBase {
		return nil
	}
	return record(review.StackSeen{Over: p.pr.Base})
}

// carryReviews leaves out a reviewer that reads each push anyway, since its findings would come after the merge.
func (p *planner) carryReviews() *step {
	stack := p.st.Branch.Stack
	var events []review.Event
	for _, s := range p.seats {
		idle := s.pass.Stage == review.PassNew || s.pass.Stage == review.PassDue
		if stack.Restacked.SameDiff && idle && slices.Contains(stack.Reviewers, s.Name) && !p.reviewsUnasked(s) {
			events = append(events, review.Carried{Reviewer: s.Name})
		}
	}
	return record(events...)
}
