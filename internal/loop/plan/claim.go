package plan

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Loops that share no database agree through the claims in their summary comments. The highest turn leads and, within a turn,
// the earliest comment. A loop acts only once it has read its own claim back in the lead.

// renewBeforeAct is how old a claim may be when an act begins, which may run long and cannot renew it.
const renewBeforeAct = 10 * time.Minute

// A shownClaim is a claim as the forge shows it.
type shownClaim struct {
	review.Claim
	comment *review.Comment
}

// until goes by the forge's clock, so that a loop whose own clock is wrong holds on no longer.
func (c shownClaim) until() time.Time {
	return latest(c.comment.CreatedAt, c.comment.EditedAt).Add(c.Stance.Lasts())
}

// claims is who has the pull request.
type claims struct {
	// own has the loop's summary comment, if there is one. lead is zero if nobody has made a claim.
	own, lead shownClaim
}

// othersLead reports whether the last loop to have the pull request was another.
func (c claims) othersLead() bool { return c.lead.comment != nil && c.lead.comment != c.own.comment }

func (p *planner) loopName() string {
	if p.Policy.Machine == "" {
		return ""
	}
	return cmp.Or(p.st.Posts.Loop, review.Digest(p.Policy.Machine, p.pr.Ref.Key()))
}

// hasASay reports whether a comment's hidden keys count: a stranger can neither park a loop nor silence it.
func hasASay(c review.Comment) bool { return (c.Mine || c.Author.Writer) && !tampered(c) }

func tampered(c review.Comment) bool {
	return c.Editor != nil && !c.Editor.Writer && *c.Editor != c.Author
}

func (p *planner) readClaims() (c claims) {
	var writers shownClaim
	name := p.loopName()
	outranks := func(a, b shownClaim) bool { return b.comment == nil || a.Turn > b.Turn }
	for i := range p.Snapshot.Comments {
		comment := &p.Snapshot.Comments[i]
		if key, marked := review.MarkerOf(comment.Body); marked && key == review.SummaryKey && comment.Mine && c.own.Loop == "" {
			c.own.comment = comment
		}
		claim, ok := review.ClaimIn(comment.Body)
		shown := shownClaim{claim, comment}
		own := ok && comment.Mine && claim.Loop == name
		if own && (c.own.Loop == "" || outranks(shown, c.own)) {
			c.own = shown
		}
		if !ok || name == "" || !own && !hasASay(*comment) {
			continue
		}
		if outranks(shown, c.lead) {
			c.lead = shown
		}
		if !comment.Mine && outranks(shown, writers) {
			writers = shown
		}
	}
	// Others do not heed an account that is no writer, such as an app, so it is the one to give way.
	if c.own.comment != nil && !c.own.comment.Author.Writer && writers.comment != nil && p.Now.Before(writers.until()) {
		c.lead = writers
	}
	return c
}

// ownClaim allows for the forge being slow to show an edit, and for the journal missing one.
func (p *planner) ownClaim() review.Claim {
	if shown := p.claims.own.Claim; shown.At.After(p.st.Posts.Claim.At) || shown.Turn > p.st.Posts.Claim.Turn {
		return shown
	}
	return p.st.Posts.Claim
}

// holds reports whether the loop has the pull request, though its claim may be due for renewal.
func (p *planner) holds() bool {
	return p.claims.own.Loop != "" && !p.claims.othersLead() && p.ownClaim().Stance != review.Left
}

// OtherLoop names the loop that has the pull request, or had it to its end. It is empty if this one need not stand back.
func OtherLoop(in Inputs) string { return newPlanner(in).otherLoop() }

func (p *planner) otherLoop() string {
	lead, open := p.claims.lead, p.pr.State == review.PROpen
	if !p.claims.othersLead() || open && (lead.Stance == review.Left || !p.Now.Before(lead.until())) {
		return ""
	}
	who := text.Line(lead.comment.Author.Login, titleLimit) + "'s loop"
	if lead.comment.Mine {
		who += " on another machine"
	}
	return who
}

// standBack keeps the loop from every act and every ping while there is another.
func (p *planner) standBack() *step {
	who := p.otherLoop()
	if who == "" {
		return nil
	}
	if s := p.closeQuestions(); s != nil {
		return s
	}
	if len(p.Inbox) > 0 {
		return record(review.Withdrawn{Questions: slices.Sorted(maps.Keys(p.Inbox)), Why: who + " has taken over"})
	}
	rest := p.behindAnother(who)
	if s := p.releaseTurns(rest); s != nil {
		return s
	}
	if own := p.ownClaim(); p.claims.own.Loop != "" && own.Stance != review.Left {
		own.Stance, own.At = review.Left, p.Now.Truncate(time.Second)
		words := p.summary(wait(rest.phase, "Standing back, since "+who+" has this pull request", time.Time{}))
		if s := p.optional(p.summaryWith(words, own, true), "stand back", who+" has this pull request"); s != nil && s.do != nil {
			return s
		}
	}
	return rest
}

// behindAnother gives the rest of a loop that stands back.
func (p *planner) behindAnother(who string) *step {
	lead := p.claims.lead
	switch {
	case p.pr.State == review.PRMerged:
		return wait(review.PhaseMerged, "merged while "+who+" had it", time.Time{})
	case p.pr.State != review.PROpen:
		return wait(review.PhaseClosed, "closed without a merge while "+who+" had it", time.Time{})
	case p.st.Questions.Stopped:
		return wait(review.PhaseNotReady, stoppedWhy, time.Time{})
	}
	problem := who + " has this pull request"
	if lead.Stance == review.Waiting {
		problem += ", and waits for an answer"
	}
	b := met(review.OtherLoop, "", problem)
	b.Subject = text.Line(lead.comment.Author.Login, titleLimit)
	b.Cure = "This loop takes over when that one stops, or if it is silent until " + lead.until().UTC().Format("Jan 2 15:04 UTC") + ". If it is not running, deleting its summary comment hands over at once."
	rest := wait(review.PhaseBlocked, "standing back: "+problem, lead.until())
	rest.postponed = b
	return rest
}

// claim makes or renews the loop's claim before a step that needs one, and has a rest end in time for the next renewal.
// A loop that cannot comment goes on without.
func (p *planner) claim(next *step) *step {
	name, own := p.loopName(), p.ownClaim()
	if name == "" || p.pr.State != review.PROpen {
		return nil
	}
	if p.st.Posts.Loop == "" {
		return record(review.Named{Loop: name})
	}
	shown := p.claims.own
	unread := own.Stance != review.Left && (own.Turn > shown.Turn || shown.Stance == review.Left)
	if unread && p.Now.Before(own.At.Add(forgeLag)) {
		return p.awaitForge("show the summary comment")
	}
	_, acts := next.do.(Act)
	decision, decides := next.do.(Decide)
	works := acts || decides && decision.Blocker == ""
	if !works && (next.do != nil || next.phase.Ended() || next.unsure && !p.holds()) {
		return nil
	}
	why := "other loops then stand back"
	if p.holds() {
		renewAt := own.At.Add(own.Stance.Lasts() / 2)
		if acts {
			renewAt = own.At.Add(own.Stance.Lasts() - review.Working.Lasts() + renewBeforeAct)
		}
		if p.Now.Before(renewAt) {
			if next.do == nil && (next.wake.IsZero() || renewAt.Before(next.wake)) {
				next.wake = renewAt
			}
			return nil
		}
		why = "silence would let another loop take over"
	} else if lead := p.claims.lead; p.claims.othersLead() {
		own.Turn, why = lead.Turn+1, text.Line(lead.comment.Author.Login, titleLimit)+"'s loop has stopped or gone quiet"
	}
	claim := review.Claim{Loop: name, Turn: max(own.Turn, 1), Stance: stanceAt(next), At: p.Now.Truncate(time.Second)}
	words := p.summary(wait(review.PhaseReviewing, "", time.Time{}))
	if p.claims.own.comment != nil && !p.claims.othersLead() {
		words = p.claims.own.comment.Body
	}
	return p.optional(p.summaryWith(words, claim, true), "say on the pull request that this loop has it", why)
}

func stanceAt(s *step) review.Stance {
	switch {
	case s.phase.Ended():
		return review.Left
	case s.phase == review.PhaseWaiting:
		return review.Waiting
	case s.phase == review.PhaseBlocked:
		return review.Watching
	default:
		return review.Working
	}
}

// claimAt gives the claim that a summary makes at a rest. Only claim takes a pull request, so a summary can only keep one, or give it up.
func (p *planner) claimAt(rest *step) review.Claim {
	own, stance := p.ownClaim(), stanceAt(rest)
	if !p.holds() {
		stance = review.Left
	}
	if own.Loop = p.loopName(); own.Loop != "" && own.Stance != stance {
		own.Stance, own.At = stance, p.Now.Truncate(time.Second)
	}
	return own
}

// Leave gives the act by which a loop that ends lets others take over, if it has the pull request.
func Leave(in Inputs) (act Act, due bool) {
	p := newPlanner(in)
	if !p.holds() || p.pr.State != review.PROpen {
		return act, false
	}
	claim := p.ownClaim()
	// It must be later than the last, since a loop that is not running does not journal it.
	claim.Stance, claim.At = review.Left, latest(p.Now.Truncate(time.Second), claim.At.Add(time.Second))
	work := p.summaryWith(p.claims.own.comment.Body, claim, true)
	return Act{review.Began{Action: work.kind(), What: "let other loops take over", Why: "this one is ending"}, work}, true
}
