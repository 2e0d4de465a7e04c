package plan

import (
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// A blockerRule finds one kind of blocker, and says what the loop does about it.
type blockerRule struct {
	kind  review.BlockerKind
	group blockerGroup
	// find gives nil when the rule does not apply. It sees the blockers of the rules above it.
	find    func(*planner) *blocker
	respond func(*planner, *blocker) *step
	// cure says who can clear it.
	cure string
}

type blockerGroup int

const (
	// final: with one of these, nothing else can be known or matters.
	final blockerGroup = iota
	// ownWork: the loop and the reviewers clear these.
	ownWork
	ci
	// objection: only people can clear these, whatever the head.
	objection
	branchRule
	// limit: these stop work that a blocker above calls for, so the rule that does the work responds to them.
	limit
)

// blockerRules is the merge gate. The loop responds to the first blocker, and merges when there is none.
var blockerRules = []blockerRule{
	{review.NotReadable, final, (*planner).unreadable, waitForOthers, "Check the network, the token and the forge's status page."},
	{review.NotOpen, final, (*planner).notOpen, waitIn(review.PhaseClosed), ""},

	{review.MergeUnmarked, ownWork, (*planner).mergeUnmarked, offerWaiver("Merge it a second time"), "Its author can close it, or mark it as merged by hand."},
	{review.HeadNotShown, ownWork, (*planner).headNotShown, waitForOthers, "Another push, or closing and reopening the pull request, makes the forge look again."},
	{review.ReviewPending, ownWork, (*planner).reviewPending, (*planner).awaitPanel, ""},
	{review.Postponed, ownWork, (*planner).postponed, waitIn(review.PhasePaused), postponedCure},
	{review.OpenFindings, ownWork, (*planner).openFindings, (*planner).awaitAnswers, ""},
	{review.Unsubmitted, ownWork, (*planner).unsubmitted, waitForOthers, "You can submit or discard it."},
	{review.FixesUnaudited, ownWork, (*planner).unaudited, waitIn(review.PhaseWorking), ""},
	{review.RevertPending, ownWork, (*planner).revertPending, waitIn(review.PhaseWorking), ""},
	{review.ReviewersAway, ownWork, (*planner).reviewersAway, waitForOthers, "You can name other reviewers, or a local one, in the settings."},
	{review.Unreviewed, ownWork, (*planner).unreviewed, (*planner).askToResummon,
		"You can mend the cause, name other reviewers or a local one in the settings, or review and merge it yourself."},
	// CI does not run on a pull request that has a conflict.
	{review.Conflict, ownWork, (*planner).conflict, (*planner).resolveConflict, ""},

	{review.CIRunning, ci, (*planner).ciRunning, waitIn(review.PhaseChecking), ""},
	{review.CISlow, ci, (*planner).ciSlow, (*planner).reportSlow, "Someone with write access can cancel it and run it again."},
	{review.CIRed, ci, (*planner).ciRed, (*planner).reportRed, "Someone with write access can run it again, or push a fix."},
	{review.CIApproval, ci, (*planner).ciApproval, waitForOthers, "A maintainer can approve it on the Checks tab."},
	{review.CIAction, ci, (*planner).ciAction, (*planner).reportAction, "The check's own page says what it wants."},
	{review.CIMissing, ci, (*planner).ciMissing, waitForOthers, "A maintainer can start it, or take it out of the branch rules."},
	{review.CIExpected, ci, (*planner).ciExpected, (*planner).askAboutExpected, "Someone with write access can start it, or push again."},
	{review.NoCI, ci, (*planner).noCI, (*planner).askAboutNoCI, "If the repository has no CI, pass --ci none."},
	{review.CISkipped, ci, (*planner).ciSkipped, waitIn(review.PhaseChecking), ""},

	{review.Draft, objection, (*planner).draft, waitForOthers, "Its author can mark it ready for review."},
	{review.HoldLabel, objection, (*planner).holdLabel, waitForOthers, "Whoever added the label can remove it."},
	{review.HoldTitle, objection, (*planner).holdTitle, waitForOthers, "Its author can change the title."},
	{review.HoldDescription, objection, (*planner).holdDescription, offerWaiver("Merge it all the same"), "Its author can change the description."},
	{review.HoldAnswer, objection, (*planner).holdAnswer, (*planner).waitUnasked, "You can take that answer back, on its card or with `buddhi undo`, and give another."},
	{review.ChangesRequested, objection, (*planner).changesRequested, waitForOthers, "They can approve, or a maintainer can dismiss their review."},
	{review.OpenThreads, objection, (*planner).openThreads, waitForOthers, "They, or anyone with write access, can resolve it."},
	{review.UnknownAccess, objection, (*planner).unknownAccess, offerWaiver("I have read it; go on"), "A token that may read the organisation's teams lets Buddhi tell."},
	{review.Stacked, objection, (*planner).stacked, (*planner).awaitLower, "Whoever looks after that one can merge it first."},
	{review.BaseMerged, objection, (*planner).deadBase, (*planner).askAboutDeadBase, "Work that is merged into it now would be stranded. Its author can change the base."},
	{review.BaseDeleted, objection, (*planner).baseDeleted, offerWaiver("Merge it there, with those commits"), "Its author can change the base, or take those commits out."},
	{review.NeedsApproval, objection, (*planner).needsApproval, waitForOthers, "A maintainer or code owner other than the author can approve it."},
	{review.Dependency, objection, (*planner).dependency, offerWaiver("Merge it without that"), "Its author can change the description."},
	{review.ReviewRequested, objection, (*planner).reviewRequested, offerWaiver("Merge it without that review"), "They can review it, or its author can withdraw the request."},

	{review.Behind, branchRule, (*planner).behind, (*planner).catchUp, "Its author can merge the base in, as Buddhi does with --auto-merge."},
	{review.SharedUpdate, branchRule, (*planner).sharedUpdate, offerWaiver("Merge the base into it all the same"),
		"Its author can join the two branches on a new one, and open the pull request from that."},
	{review.BranchRules, branchRule, (*planner).unexplained, waitForOthers, "The pull request's page names the rule; an administrator can change it."},

	{review.CostLimit, limit, (*planner).costLimit, (*planner).askToRenew, ""},
	{review.TimeLimit, limit, (*planner).timeLimit, (*planner).askToRenew, ""},
	{review.RoundLimit, limit, (*planner).roundLimit, (*planner).askToRenew, ""},
	{review.NoProgress, limit, (*planner).noProgress, (*planner).askAboutTrend, ""},
	{review.SharedFix, limit, (*planner).sharedFix, offerWaiver("Push this pull request's fixes there"),
		"You can fix the findings in another pull request to that branch, or resolve their threads."},
	{review.NeedsConsent, limit, (*planner).needsConsent, (*planner).askForConsent, ""},
	{review.Untested, limit, (*planner).untested, (*planner).askAboutUntested, ""},
}

// A blocker is a review.Blocker with what the loop needs to respond to it.
type blocker struct {
	review.Blocker
	rule *blockerRule
	// instance tells it from others of its kind, where each deserves a question of its own.
	instance string
	// meanwhile takes the place of the rule's response while the blocker may yet pass by itself.
	meanwhile *step
	// until is when time alone will end it, if it will.
	until time.Time
}

func found(subject, problem string) *blocker {
	return &blocker{Blocker: review.Blocker{Subject: text.Line(subject, reasonLimit), Problem: text.Line(problem, reasonLimit)}}
}

func (b *blocker) key() review.BlockerKey { return b.Kind.Key(b.instance) }

// findBlockers runs once for each plan. Everything that speaks of readiness reads its result.
func (p *planner) findBlockers() {
	for i := range blockerRules {
		rule := &blockerRules[i]
		b := rule.find(p)
		if b == nil || p.waived(rule.kind, b) {
			continue
		}
		b.rule, b.Kind, b.Cure = rule, rule.kind, rule.cure
		if p.blockers = append(p.blockers, b); rule.group == final {
			return
		}
	}
}

func (p *planner) waived(kind review.BlockerKind, b *blocker) bool {
	return p.st.Questions.Waived[kind.Key(b.instance)]
}

// blockedBy gives the first blocker of some kinds, or nil.
func (p *planner) blockedBy(kinds ...review.BlockerKind) *blocker {
	return p.firstBlocker(func(b *blocker) bool { return slices.Contains(kinds, b.Kind) })
}

func (p *planner) firstIn(group blockerGroup) *blocker {
	return p.firstBlocker(func(b *blocker) bool { return b.rule.group == group })
}

func (p *planner) firstBlocker(is func(*blocker) bool) *blocker {
	if i := slices.IndexFunc(p.blockers, is); i >= 0 {
		return p.blockers[i]
	}
	return nil
}

// respond gives the loop's response to a blocker, or nil for none.
func (p *planner) respond(b *blocker) *step {
	switch {
	case b == nil:
		return nil
	case b.meanwhile != nil:
		return b.meanwhile
	}
	return b.rule.respond(p, b)
}

// gate is reached with no work left.
func (p *planner) gate() *step {
	if len(p.blockers) > 0 {
		return p.respond(p.blockers[0])
	}
	return first(p.ready, p.merge)
}

func waitIn(phase review.Phase) func(*planner, *blocker) *step {
	return func(_ *planner, b *blocker) *step { return wait(phase, b.Problem, b.until) }
}

// waitUnasked is for a blocker that the user knows of.
func (p *planner) waitUnasked(b *blocker) *step {
	if p.Policy.AutoMerge {
		return wait(review.PhaseBlocked, b.Problem, b.until)
	}
	return wait(review.PhaseNotReady, b.Problem, b.until)
}

// othersTake is how long a colleague or another pull request may take before the user is told.
// It is under the usual answer_timeout, so that no loop ends with nothing asked.
const othersTake = 10 * time.Hour

// patiently spares the question about a blocker that usually passes by itself.
func (p *planner) patiently(b *blocker, since time.Time) *blocker {
	if until := since.Add(othersTake); p.Now.Before(until) {
		b.meanwhile = wait(review.PhaseBlocked, b.Problem, until)
	}
	return b
}

// waitForOthers raises one question that names who can clear the way. With merging on, the loop waits for them.
func waitForOthers(p *planner, b *blocker) *step {
	phase, label, why := review.PhaseNotReady, "Leave it for now", "Merging is off, so there is nothing more for Buddhi to do now."
	if p.Policy.AutoMerge {
		phase, label, why = review.PhaseBlocked, "Keep watching", "The loop goes on by itself once this is cleared."
	}
	return ask(phase, b, review.Question{
		Kind: review.AskBlocked, Title: "Not ready: " + b.Problem, Detail: b.Cure,
		Choices: choices(why, review.Option{Label: label, Effect: review.EffectWait}, stopOption),
	})
}

// offerWaiver is waitForOthers for a blocker that the user may go past.
func offerWaiver(label string) func(*planner, *blocker) *step {
	return func(p *planner, b *blocker) *step {
		return waitForOthers(p, b).offer(review.Option{Label: label, Effect: review.EffectWaive})
	}
}
