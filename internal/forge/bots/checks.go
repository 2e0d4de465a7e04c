package bots

import (
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// readChecks keeps the reviewers' own checks and workflows apart from CI, whether or not they are on the panel.
func (o *observer) readChecks() {
	for _, check := range o.snap.Checks {
		own := false
		for _, b := range o.catalog.bots {
			if b.runs(check) {
				own = true
				o.readCheck(b, check)
			}
		}
		if !own {
			o.out.CI = append(o.out.CI, check)
		}
	}
	for _, workflow := range o.snap.Queued {
		if !slices.ContainsFunc(o.catalog.bots, func(b *bot) bool { return b.spec.Workflows.hasWords(workflow) }) {
			o.out.Queued = append(o.out.Queued, workflow)
		}
	}
}

func (b *bot) runs(check review.Check) bool {
	own := b.spec.Checks
	return own.Names.hasWords(check.Name) && (len(own.Apps) == 0 || own.Apps.hasLogin(check.App))
}

func (o *observer) readCheck(b *bot, check review.Check) {
	if o.seats[b] == nil {
		return
	}
	said := strings.TrimSpace(check.Title + "\n" + text.Cut(check.Summary, MaxFinding) + "\n" + closingComment(check.Text))
	says := newSubject(strings.ReplaceAll(said, "’", "'"))
	for _, rule := range b.rules().checks {
		var got captures
		if rule.Result != "" && rule.Result != check.Result || len(rule.says) > 0 && !rule.says.capture(says, &got) {
			continue
		}
		if check.Result == review.CheckPending && (rule.Kind == review.KindClean || rule.Kind == KindFinished) {
			continue
		}
		rep := report{source: check.ID, at: check.At, verdict: verdict{kind: rule.Kind, commit: o.snap.PR.Head, inline: number(got.count)}}
		if rule.Kind == review.KindQuota {
			rep.retry, rep.terse = retryIn(said), true
		}
		if rule.Kind == review.KindWorking {
			o.seats[b].checkPending = true
		}
		if !o.mayBeAnothers(check, o.seats[b]) {
			o.note(b, rep)
		}
		return
	}
}

// mayBeAnothers reports whether a check could be about another pull request's diff, since it belongs to the commit.
func (o *observer) mayBeAnothers(check review.Check, s *seat) bool {
	summoned := slices.ContainsFunc(s.calls, func(at time.Time) bool { return !check.At.Before(at) })
	return !check.At.IsZero() && check.At.Before(o.snap.PR.CreatedAt) || len(o.snap.PR.Beside) > 0 && !summoned
}

// closingComment gives the HTML comment that ends a check's details, where a reviewer leaves its counts.
// The rest of the details quote findings, whose words must not pass for the reviewer's own.
func closingComment(details string) string {
	details = strings.TrimSpace(details)
	start := strings.LastIndex(details, "<!--")
	if start < 0 || !strings.HasSuffix(details, "-->") {
		return ""
	}
	return text.Cut(details[start:], MaxFinding)
}

// readReactions reads the reactions on the description, or on the summons named by call.
func (o *observer) readReactions(b *bot, reactions []review.Reaction, call string) {
	for _, reaction := range reactions {
		if b.owns(reaction.By) {
			o.note(b, report{
				source: "reaction", at: reaction.At, call: call,
				verdict: verdict{kind: b.rules().reactions[reaction.Content]},
				meaning: []string{reaction.Content, call, reaction.At.UTC().Format(time.RFC3339Nano)},
			})
		}
	}
}

// readPast leaves the reviewers' own checks out of what CI is expected to bring.
func (o *observer) readPast() {
	ci := func(checks []review.Check) []review.Check {
		return slices.DeleteFunc(slices.Clone(checks), func(check review.Check) bool {
			return slices.ContainsFunc(o.catalog.bots, func(b *bot) bool { return b.runs(check) })
		})
	}
	o.out.Past.Earlier = ci(o.snap.Past.Earlier)
	for _, checks := range o.snap.Past.Merged {
		o.out.Past.Merged = append(o.out.Past.Merged, ci(checks))
	}
}
