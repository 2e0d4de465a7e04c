package setup

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/claudecode/workflow"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge/detect"
)

const claude = "claude"

func (w *wizard) seen() detect.Report {
	if w.exam.Seen == nil {
		return detect.Report{}
	}
	return *w.exam.Seen
}

func (w *wizard) answers(name string) bool {
	_, answers := w.seen().Of(name)
	return answers
}

// hosted gives the bots that will be summoned once the answers so far are saved.
func (w *wizard) hosted() []string {
	switch {
	case w.given.Reviewers != nil:
		return *w.given.Reviewers
	case w.exam.Settings.Reviewers != nil:
		return w.exam.Settings.Reviewers
	}
	return w.seen().Names()
}

func (w *wizard) locals() []config.LocalReviewer {
	if w.given.LocalReviewers != nil {
		return *w.given.LocalReviewers
	}
	return w.exam.Settings.LocalReviewers
}

// chooseReviewers asks even though it has looked, since each summons spends someone's quota.
// A choice that was made before is offered for change only to a person.
func (w *wizard) chooseReviewers(ctx context.Context) error {
	before := w.exam.Settings.Reviewers
	if w.given.Reviewers == nil && w.inRepository() && (before == nil || w.person != nil) {
		answer, err := w.ask(ctx, w.reviewersQuestion())
		if err != nil {
			return err
		}
		chosen := splitNames(answer)
		switch {
		case before == nil && len(chosen) == 0 && len(w.seen().Reviewers) == 0:
			// Left unset, the first bot to be installed is detected.
		case before == nil || !sameNames(before, chosen):
			w.given.Reviewers = new(config.Names(chosen))
		}
	}
	w.noteWhoComesUnasked()
	return nil
}

func sameNames(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func (w *wizard) reviewersQuestion() question {
	q := question{Flag: flagReviewers, Kind: anyOf, Title: "Which reviewers should Buddhi summon?", Detail: "Each spends the quota that is named beside it."}
	var suggested []string
	names := w.exam.Catalog.Names()
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(w.rank(a), w.rank(b)) })
	for _, name := range names {
		seen, answers := w.seen().Of(name)
		spec, _ := w.exam.Catalog.Spec(name)
		// GitHub's apps have no account on Gitea.
		if w.exam.OnGitea && len(spec.Users)+len(spec.Writers) == 0 {
			continue
		}
		q.Options = append(q.Options, option{name, cmp.Or(seen.Evidence, "not seen here"), spec.Quota})
		// The Python tool listed Gemini by default, and its consumer version has since ended.
		if slices.Contains(w.hosted(), name) && (answers || seen.Evidence == "" && name != "gemini") {
			suggested = append(suggested, name)
		}
	}
	q.Suggested = joinNames(suggested)
	return q
}

func (w *wizard) rank(name string) int {
	switch {
	case w.answers(name):
		return 0
	case slices.Contains(w.hosted(), name):
		return 1
	}
	return 2
}

// noteWhoComesUnasked saves what was seen, since reviewers that are named are no longer detected.
func (w *wizard) noteWhoComesUnasked() {
	if w.given.AutoOnOpen != nil {
		for _, name := range w.hosted() {
			if !w.given.AutoOnOpen[name] {
				w.given.AutoOnOpen[name] = false
			}
		}
		return
	}
	if w.given.Reviewers == nil || w.global {
		return
	}
	for _, name := range *w.given.Reviewers {
		seen, answers := w.seen().Of(name)
		usual, _ := w.exam.Catalog.Reviewer(name)
		_, set := w.exam.Settings.AutoOnOpen[name]
		// Copilot's branch rule is read afresh at every review.
		if answers && !set && seen.Unasked != usual.OnOpen && name != "copilot" {
			if w.given.AutoOnOpen == nil {
				w.given.AutoOnOpen = map[string]bool{}
			}
			w.given.AutoOnOpen[name] = seen.Unasked
		}
	}
}

func (w *wizard) offerWorkflow(ctx context.Context) error {
	wanted := slices.Contains(w.hosted(), claude)
	firstTime := w.exam.Settings.Reviewers == nil && !w.settled("local_reviewers")
	if w.workflow != nil || !w.inRepository() || w.exam.OnGitea || w.here.Root == "" || workflow.Exists(w.here.Root) ||
		w.answers(claude) || w.answers("claude-managed") || !wanted && !firstTime {
		return nil
	}
	spec, _ := w.exam.Catalog.Spec(claude)
	add, err := w.confirm(ctx, flagWorkflow, "Add the workflow that makes Claude a reviewer?",
		"Writes "+workflow.Path+" for you to commit. Its reviews spend "+spec.Quota+", and Actions minutes.", wanted)
	w.workflow = &add
	return err
}

func (w *wizard) offerLocalReviewer(ctx context.Context) (err error) {
	kind := w.exam.Settings.Agent
	if w.local == "" && w.inRepository() && !w.settled("local_reviewers") && !slices.ContainsFunc(w.hosted(), w.answers) {
		w.local, err = w.ask(ctx, question{
			Flag: flagLocal, Kind: oneOf, Title: "Should " + string(kind) + " review on this machine?", Suggested: string(config.Fallback),
			Detail: "No chosen bot is known to answer here. Local reviews spend your own " + string(kind) + " login.",
			Options: []option{
				{Value: string(config.Fallback), Label: "when no bot finishes a review"},
				{Value: string(config.Always), Label: "beside any bots"},
				{Value: "off", Label: "never"},
			},
		})
	}
	if w.local == "" {
		return err
	}
	// Other agents that the user has seated keep their seats.
	locals := slices.DeleteFunc(append([]config.LocalReviewer{}, w.locals()...), func(l config.LocalReviewer) bool { return l.Agent == kind })
	if w.local != "off" {
		locals = append(locals, config.LocalReviewer{Agent: kind, When: config.When(w.local)})
	}
	w.given.LocalReviewers = &locals
	return err
}

// seat is one member of the panel that setup leaves behind.
type seat struct {
	Name    string `json:"name"`
	Answers bool   `json:"answers"`
	Detail  string `json:"detail"`
	Quota   string `json:"quota"`
}

func (w *wizard) panel() []seat {
	seats := []seat{}
	for _, name := range w.hosted() {
		seen, answers := w.seen().Of(name)
		spec, _ := w.exam.Catalog.Spec(name)
		seats = append(seats, seat{name, answers, cmp.Or(seen.Evidence, "not seen here yet"), spec.Quota})
	}
	for _, local := range w.locals() {
		detail := "reviews on this machine"
		if local.When == config.Fallback {
			detail += " if no bot does"
		}
		seats = append(seats, seat{"local-" + string(local.Agent), true, detail, "your own " + string(local.Agent) + " login"})
	}
	return seats
}

func (w *wizard) unseated() string {
	return strings.Join(slices.DeleteFunc(w.seen().Names(), func(name string) bool { return slices.Contains(w.hosted(), name) }), ", ")
}
