package plan

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// usualChecksWithin is how long after CI's last sign of life a check that is due may stay away, before someone is asked.
const usualChecksWithin = 10 * time.Minute

var (
	// suiteWords name a check that tests or builds the code.
	suiteWords = text.Pattern(`(?i)(^|[^a-z])((py|unit)?test(s|ing)?|specs?|build(s|kite)?|e2e|(circle)?ci|jenkins|integration)($|[^a-z])`)
	// formalityWords name one that looks at the paperwork, or only reports.
	formalityWords = text.Pattern(`(?i)(^|[^a-z])(licen[cs]e|(easy)?cla|dco|sign-?off|wip|title|semantic|commitlint|changelog|changeset|(auto)?label(l?er|s)?` +
		`|triage|assign|welcome|greeting|(pre)?review|preview|vercel|netlify|codecov|coveralls|mergify|pullapprove|gitguardian)($|[^a-z])`)
)

// isFormality reports whether a check says nothing of whether the code works. Its failure counts, and its pass or absence does not.
func isFormality(c review.Check) bool {
	return !suiteWords().MatchString(jobOf(c)) && (formalityWords().MatchString(c.Name) || c.RunID == 0 && formalityWords().MatchString(c.App))
}

// jobOf gives the end of a name such as "CI / license" or "ci/cla", which says what the check is.
func jobOf(c review.Check) string { return c.Name[strings.LastIndex(c.Name, "/")+1:] }

// foretells reports whether a check's report is a reason to expect another.
func foretells(c review.Check) bool {
	return c.Result != review.CheckNeutral && !c.Jobless && !c.Unrelated && !isFormality(c)
}

// tested reports whether the head has a check that may be the repository's CI. A formality is not, nor is an app that only scans or comments.
func (p *planner) tested() bool {
	return slices.ContainsFunc(p.reported, func(c review.Check) bool {
		return !isFormality(c) && (c.RunID != 0 || suiteWords().MatchString(jobOf(c)) || c.Result != review.CheckNeutral && runsCode(c))
	})
}

// runsCode is false for a check whose name says that it only reads the code.
func runsCode(c review.Check) bool {
	return suiteWords().MatchString(jobOf(c)) || !inspectionWords().MatchString(c.Name)
}

func (p *planner) seeChecks() *step {
	var names []string
	for _, check := range p.reported {
		if foretells(check) && p.st.Checks.Seen[check.Name] != p.st.Branch.Head {
			names = append(names, check.Name)
		}
	}
	if len(names) == 0 || p.pr.State != review.PROpen {
		return nil
	}
	return record(review.ChecksSeen{Names: names})
}

// An expectation is the reason to expect a check, from the weakest to the strongest.
type expectation int

const (
	// onSomeMerges may well mean a path filter, so the check is waited for briefly and not asked about.
	onSomeMerges expectation = iota + 1
	onMostMerges
	onThisPR
)

func (p *planner) expectations() map[string]expectation {
	all, merges := map[string]expectation{}, map[string]int{}
	for _, checks := range p.Observation.Past.Merged {
		for name := range foretold(checks) {
			if merges[name]++; 2*merges[name] > len(p.Observation.Past.Merged) {
				all[name] = onMostMerges
			} else {
				all[name] = onSomeMerges
			}
		}
	}
	for name := range foretold(p.Observation.Past.Earlier) {
		all[name] = onThisPR
	}
	for name := range p.st.Checks.Seen {
		all[name] = onThisPR
	}
	return all
}

func foretold(checks []review.Check) map[string]bool {
	names := map[string]bool{}
	for _, check := range checks {
		if foretells(check) {
			names[check.Name] = true
		}
	}
	return names
}

// family is a job's name without the values of its matrix.
func family(name string) string {
	name, _, _ = strings.Cut(name, " (")
	return name
}

// absent gives the expected checks that the head lacks: those that are worth a question, and the others.
func (p *planner) absent() (due, possible []string) {
	names, jobs := map[string]bool{}, map[string]bool{}
	for _, check := range p.reported {
		names[check.Name] = true
		// A workflow run shows as unfinished until all its jobs are there, so one job speaks for a matrix that has changed.
		if check.JobID != 0 {
			jobs[family(check.Name)] = true
		}
	}
	expected, tested := p.expectations(), p.tested()
	for _, name := range slices.Sorted(maps.Keys(expected)) {
		vanished := p.st.Checks.Seen[name] == p.st.Branch.Head
		switch {
		case names[name], jobs[family(name)] && !vanished, p.required(name), p.ruled(review.EffectIgnoreCheck, name):
		case p.excused(name, expected[name]), expected[name] == onSomeMerges && tested:
			possible = append(possible, name)
		default:
			due = append(due, name)
		}
	}
	return due, possible
}

// excused reports whether the user has said that a check need not come. That it skips some pull requests does not excuse it on one where it ran.
func (p *planner) excused(name string, why expectation) bool {
	return p.st.Checks.Excused[name] || slices.ContainsFunc(p.Rulings, func(r review.Ruling) bool {
		chosen := r.Question.Chosen(r.Answer)
		covers := chosen.Effect == review.EffectNotOnEveryPush || chosen.Effect == review.EffectNotOnEveryPR && why != onThisPR
		return covers && slices.Contains(strings.Split(chosen.Text, "\n"), name)
	})
}

// ciExpected keeps a quick check from passing for all of CI.
func (p *planner) ciExpected() *blocker {
	if p.Policy.NoCI || p.heldBack() {
		return nil
	}
	due, possible := p.absent()
	if len(due) > 0 {
		names := list(due)
		b := found(names, "a check that usually runs has not reported on "+p.st.Branch.Head.Short()+": "+names)
		if by := p.lastSignOfCI().Add(usualChecksWithin); p.Now.Before(by) {
			b.meanwhile = wait(review.PhaseChecking, "waiting for CI to start: "+b.Subject, by)
		}
		return b
	}
	by := p.ciCouldStart().Add(checksStartWithin)
	if !p.Now.Before(by) || len(possible) == 0 && !p.unfamiliar() {
		return nil
	}
	b := found(list(possible), strings.TrimSuffix("waiting for CI that may yet start: "+list(possible), ": "))
	b.meanwhile = wait(review.PhaseChecking, b.Problem, by)
	return b
}

// unfamiliar reports whether there is no past to go by, and no check that is plainly the repository's CI.
func (p *planner) unfamiliar() bool {
	plainlyCI := func(c review.Check) bool {
		return !isFormality(c) && (c.RunID != 0 || p.required(c.Name) || suiteWords().MatchString(c.Name))
	}
	return len(p.Observation.Past.Merged) == 0 && p.tested() && !slices.ContainsFunc(p.reported, plainlyCI) && !p.ruled(review.EffectNoCI, "")
}

// lastSignOfCI allows for a check that starts only when another has ended.
func (p *planner) lastSignOfCI() time.Time {
	last := latest(p.lastCheckStart(), p.st.PR.ReadySince)
	for _, check := range p.reported {
		last = latest(last, check.At)
	}
	return last
}

// ciCouldStart is when the head came. Its checks tell that of a head which is older than the journal.
func (p *planner) ciCouldStart() time.Time {
	came := p.st.Branch.HeadSince
	for _, check := range p.reported {
		if p.st.Branch.Before == "" && !check.At.IsZero() && check.At.Before(came) {
			came = check.At
		}
	}
	return latest(came, p.pr.CreatedAt, p.st.PR.ReadySince)
}

func (p *planner) askAboutExpected(b *blocker) *step {
	due, _ := p.absent()
	s, names, expected := waitForOthers(p, b), strings.Join(due, "\n"), p.expectations()
	where, always := "on recently merged pull requests", review.Option{Label: "Go on; it does not run on every pull request", Effect: review.EffectNotOnEveryPR, Text: names}
	if !slices.ContainsFunc(due, func(name string) bool { return expected[name] != onThisPR }) {
		where, always.Label, always.Effect = "earlier on this pull request", "Go on; it does not run on every push", review.EffectNotOnEveryPush
	}
	s.question.Detail = "It reported " + where + ", and has not in " + text.Span(usualChecksWithin) + " here. A path filter may have left it out, " +
		"or a push by a workflow may have started nothing. " + b.Cure + " The last option is kept for this repository."
	return s.offer(review.Option{Label: "Go on without it, for this pull request", Effect: review.EffectGoWithout, Text: names}).offer(always)
}
