// Package plan decides the review loop's next step. It is pure: given the same snapshot,
// state, settings and time it gives the same plan, so a restart is just the next step.
package plan

import (
	"slices"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/review"
)

// Inputs is everything that a plan depends on.
type Inputs struct {
	Snapshot    review.Snapshot
	Observation review.Observation
	State       *review.State
	Policy      review.Policy
	Now         time.Time

	// Answers and Inbox are the store's view of this pull request's questions.
	Answers map[review.QuestionID]review.Answer
	// Inbox holds the open ones: true for those that were admitted.
	Inbox map[review.QuestionID]bool
	// Orders are those that the journal lacks, oldest first.
	Orders []review.Order
	// Rulings are the repository's, oldest first.
	Rulings      []review.Ruling
	Reservations map[string]review.Reservation
	// Reconsidered is what people have said of verdicts that went ahead, where the journal lacks it.
	Reconsidered []review.Reconsidered

	// Pack is the kernel's policy, for its pure rules, and Spending the person's model spend today.
	Pack     buddhi.PolicyPack
	Spending buddhi.Spending
}

// Plan is one step. It has events to record, or one action, or neither: then the loop rests.
type Plan struct {
	Record []review.Event
	Do     Action
	// WakeAt is when to look again after resting. It is zero once the pull request is merged or closed.
	WakeAt time.Time
	// Deadline is when time alone will change the plan, if it will. Where webhooks tell of changes, only it must be kept.
	Deadline time.Time
	// Idle says that nothing is expected soon, so that a cheap check for changes will do until WakeAt.
	Idle   bool
	Status review.Status
}

// Rests reports whether there is nothing to do now.
func (p Plan) Rests() bool { return len(p.Record) == 0 && p.Do == nil }

const (
	// forgeLag is how long the forge may take to show a write.
	forgeLag = 2 * time.Minute

	// The bounds on the time between looks, while something is expected and while nothing is.
	quickPoll, slowPoll  = 5 * time.Second, time.Minute
	idlePoll, idlestPoll = 5 * time.Minute, 15 * time.Minute
)

type planner struct {
	Inputs
	st       *review.State
	pr       review.PullRequest
	threads  map[string]*review.Thread
	seats    []seat
	claims   claims
	blockers []*blocker
	// stops is the kernel's reasons not to go on.
	stops []buddhi.Stop
	// reported is the pull request's CI, with the checks that are taken out of Observation.CI as of no account.
	reported []review.Check
	// threadFindings is built on first use; see byThread.
	threadFindings map[string][]*review.Tracked
}

func newPlanner(in Inputs) *planner {
	p := &planner{Inputs: in, st: in.State, pr: in.Snapshot.PR, threads: map[string]*review.Thread{}}
	p.Policy.AutoMerge = p.st.Orders.Merges(p.Policy.AutoMerge)
	if p.Snapshot.Forge.Local {
		p.Policy.AutoMerge, p.Policy.NoCI = false, true
	}
	for i := range in.Snapshot.Threads {
		p.threads[in.Snapshot.Threads[i].ID] = &in.Snapshot.Threads[i]
	}
	p.claims = p.readClaims()
	p.reported = p.withoutUnrelated(in.Observation.CI)
	p.seats, p.Observation.CI = p.seatPanel(), withoutCasualties(p.withoutIgnored(p.reported))
	p.stops = limitsOf(p.Policy).Check(progressOf(p.st))
	p.findBlockers()
	return p
}

// See adds what the forge shows, and what local reviews have settled, which may include house rules.
func (in *Inputs) See(snapshot review.Snapshot, observation review.Observation, settled []review.Ruling) {
	in.Snapshot, in.Observation, in.Rulings = snapshot, observation, slices.Concat(settled, in.Rulings)
	in.Snapshot.PR.HouseRules = review.HouseRules(in.Rulings)
}

// A step is what one rule proposes. A rule that does not apply gives nil.
type step struct {
	record []review.Event
	do     Action
	phase  review.Phase
	why    string
	// wake is the latest time to look again; zero leaves it to the polling rhythm.
	wake time.Time
	// blocker is what question is about; without one, nothing is asked.
	blocker  *blocker
	question review.Question
	// postponed is work that waits for the day's model budget, or for another loop. It is listed, and raises no question.
	postponed *blocker
	// unsure marks a wait that says nothing about whether an earlier blocker still stands.
	unsure bool
}

// Next gives the next step. The first rule that applies wins.
func Next(in Inputs) Plan {
	p := newPlanner(in)
	next := first(
		p.takeOrders, p.incomplete,
		p.seeResolved, p.journalUndos, p.seeCalls, p.settlePush, p.seeState, p.seeHead, p.placeFindings, p.seeMessages, p.seeTarget, p.seeStack, p.carryReviews, p.seeChecks,
		p.journalAnswers, p.standBack, p.dismissSettled, p.readThreadAnswers, p.closeQuestions, p.shareQuota,
	)
	if next == nil {
		next = p.prepare(first(
			p.awaitUndo, p.finished, p.recall, p.stopped, p.disarm, p.traceMerge, p.awaitHead, p.audit, p.revert,
			p.followPanel, p.postReview, p.readCI, p.classify, p.look, p.decide, p.describe, p.fix, p.push,
			p.followLower, p.summonAtOnce, p.reply, p.summon, p.warm, p.reviewLocally, p.gate,
		))
	}
	return p.publish(next)
}

func first(rules ...func() *step) *step {
	for _, rule := range rules {
		if s := rule(); s != nil {
			return s
		}
	}
	return nil
}

// prepare does what must come before a step: the claim, its question and, before a rest, the release of reservations and the summary.
func (p *planner) prepare(next *step) *step {
	if len(next.record) > 0 {
		return next
	}
	if s := p.claim(next); s != nil {
		return s
	}
	if s := p.syncQuestions(next); s != nil {
		return s
	}
	if next.do != nil {
		return next
	}
	if s := p.releaseTurns(next); s != nil {
		return s
	}
	if s := p.summarize(next); s != nil {
		return s
	}
	return next
}

func (p *planner) publish(s *step) Plan {
	plan := Plan{Record: s.record, Do: s.do, Status: p.status(s)}
	if !plan.Rests() || s.phase.Final() {
		return plan
	}
	switch s.phase {
	case review.PhaseReviewing, review.PhaseWorking, review.PhaseChecking, review.PhaseMerging:
		plan.WakeAt = p.Now.Add(p.rhythm())
	default:
		plan.WakeAt, plan.Idle = p.Now.Add(min(max(p.Now.Sub(p.st.LastAt)/2, idlePoll), idlestPoll)), true
	}
	if plan.Deadline = s.wake; !s.wake.IsZero() && s.wake.Before(plan.WakeAt) {
		plan.WakeAt = s.wake
	}
	return plan
}

// rhythm is the time between looks while something is expected. The longer nothing has happened, the longer it is.
func (p *planner) rhythm() time.Duration {
	return min(max(p.Now.Sub(p.st.LastAt)/4, quickPoll), slowPoll)
}

func (p *planner) status(s *step) review.Status {
	status := review.Status{
		Phase: s.phase, Why: s.why, Title: p.title(), URL: p.pr.URL, Head: p.st.Branch.Head, Round: p.st.Branch.Round,
		Open: p.st.OpenFindings(), Questions: len(p.Inbox), Since: p.st.LastAt, Stale: len(p.Snapshot.Gaps) > 0,
		Stopped: p.st.Questions.Stopped && !s.phase.Final(), Merges: new(p.Policy.AutoMerge),
	}
	status.Reviewers = p.reviewers()
	if s.blocker != nil && s.blocker.rule == nil {
		status.Blockers = append(status.Blockers, s.blocker.Blocker)
	}
	if s.postponed != nil {
		status.Blockers = append(status.Blockers, s.postponed.Blocker)
	}
	if !s.phase.Final() {
		status.Blockers = append(status.Blockers, p.listBlockers()...)
	}
	return status
}

func record(events ...review.Event) *step {
	if len(events) == 0 {
		return nil
	}
	return &step{record: events, phase: review.PhaseWorking, why: "reading the pull request"}
}

// updateStore proposes an action that touches only the store.
func updateStore(action Action) *step {
	return &step{do: action, phase: review.PhaseWorking, why: "updating the inbox"}
}

func wait(phase review.Phase, why string, until time.Time) *step {
	return &step{phase: phase, why: why, wake: until}
}

func pause(why string, until time.Time) *step {
	return &step{phase: review.PhasePaused, why: why, wake: until, unsure: true}
}

// soon is a short wait for the forge to catch up, which sends no webhook.
func (p *planner) soon(phase review.Phase, why string) *step {
	return &step{phase: phase, why: why, wake: p.Now.Add(p.rhythm()), unsure: true}
}

func (p *planner) awaitForge(to string) *step {
	return p.soon(review.PhaseChecking, "waiting for "+p.forge()+" to "+to)
}

// earliest gives the first of the times that lie ahead, or zero.
func (p *planner) earliest(times ...time.Time) time.Time {
	var first time.Time
	for _, t := range times {
		if t.After(p.Now) && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
