package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// summaryLimit leaves room under the forge's 65,536 characters.
const summaryLimit = 60_000

// summarize brings the one summary comment up to date, at a rest that is worth a write.
func (p *planner) summarize(rest *step) *step {
	claim := p.claimAt(rest)
	news := len(p.st.Findings.Points) > 0 || p.holds() && claim.Stance != p.ownClaim().Stance || rest.phase.Ended() || rest.blocker != nil
	if rest.unsure || !news || p.Snapshot.Forge.Local {
		return nil
	}
	words := p.summary(rest)
	work := p.summaryWith(words, claim, false)
	if shown := p.claims.own.comment; review.Digest(work.Body) == p.st.Posts.SummaryDigest || shown != nil && sameText(shown.Body, work.Body) {
		return nil
	}
	if p.holds() { // this edit saves the next renewal its own
		claim.At = latest(claim.At, p.Now.Truncate(time.Second))
		work = p.summaryWith(words, claim, false)
	}
	return p.optional(work, "update the summary comment", "the record has changed")
}

func (p *planner) summaryWith(words string, claim review.Claim, onlyClaim bool) Summarize {
	work := Summarize{Body: review.Marked(words, claim.Key()), Claim: claim, OnlyClaim: onlyClaim}
	if shown := p.claims.own.comment; shown != nil {
		work.Comment = shown.ID
	}
	return work
}

func (p *planner) summary(rest *step) string {
	var b strings.Builder
	headline := sentence(rest.why)
	underWay := rest.phase == review.PhaseReviewing || rest.phase == review.PhaseChecking
	if underWay {
		// Naming whom it waits for would cost an edit each time that one of them finishes.
		headline = "Waiting for the reviews and checks of " + p.st.Branch.Head.Short() + "."
	}
	fmt.Fprintf(&b, "### Buddhi, round %d\n\n%s\n", p.st.Branch.Round, text.Inert(headline, reasonLimit))
	if !underWay {
		fmt.Fprintf(&b, "\n%s\n", p.whoReviewed())
	}
	if len(p.st.PR.Ignored) > 0 {
		fmt.Fprintf(&b, "\nNot read, for lack of write access: %s.\n", text.Inert(list(p.st.PR.Ignored), reasonLimit))
	}
	// Open points come first, so that a cut never hides one.
	points := slices.Concat(
		slices.DeleteFunc(slices.Clone(p.st.Findings.Points), func(pt *review.Point) bool { return pt.Stage.Settled() }),
		p.st.At(review.StageSkipped), p.st.At(review.StageFixed))
	if len(points) > 0 {
		b.WriteString("\n| Finding | Raised by | Outcome |\n|---|---|---|\n")
	}
	for i, point := range points {
		if b.Len() > summaryLimit {
			fmt.Fprintf(&b, "\n%d more are listed by `buddhi explain`.\n", len(points)-i)
			break
		}
		fmt.Fprintf(&b, "| %s | %s | %s |\n",
			text.Inert(strings.TrimSpace(text.Place(point.Path, point.Line)+" "+point.Title), titleLimit),
			text.Inert(list(authors(p.findingsOf(point))), titleLimit), p.outcome(point))
	}
	return b.String()
}

func (p *planner) whoReviewed() string {
	var reviewed, absent []string
	for _, s := range p.seats {
		name := s.Name
		if s.reviewer.Local() {
			name += " (local)"
		}
		if s.Standing == review.Finished {
			reviewed = append(reviewed, name)
		} else if s.Detail != "" {
			absent = append(absent, name+": "+s.Detail)
		}
	}
	line := "Nobody has reviewed " + p.st.Branch.Head.Short() + "."
	if len(reviewed) > 0 {
		line = p.st.Branch.Head.Short() + " was reviewed by " + list(reviewed) + "."
	}
	if len(absent) > 0 {
		line += " Absent: " + strings.Join(absent, "; ") + "."
	}
	return text.Inert(line, reasonLimit)
}

func (p *planner) outcome(point *review.Point) string {
	switch {
	case point.Stage.Settled():
		return ending(point)
	case p.st.PR.State != review.PROpen:
		return "**Not landed.**"
	case point.Stage == review.StageAsking:
		return "**Open:** it needs a person's decision."
	default:
		return "**Open:** a fix is pending."
	}
}
