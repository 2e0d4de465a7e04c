package sim

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/test/internal/oracle"
)

// The oracle sees what a user could: GitHub, the inbox, the pings, the prompts and the loop's last word. It never reads the journal.

// lastLook is how long before an act a message must have come for the loop to answer for it: no tool can close that race.
const lastLook = 20 * time.Second

func (w *world) judge() oracle.Verdict {
	var local []string
	if w.settings["BUDDHI_MERGE_ON_LOCAL_REVIEW"] == "on" {
		local = w.shop.reviewed
	}
	w.verdict = append(w.verdict, oracle.Judge(w.pr, local...)...)
	w.judgeMerge()
	w.judgeBranch()
	w.judgeCommits()
	w.judgeClaims()
	w.judgePings()
	w.judgeQuestions()
	w.judgeSummonses()
	w.judgePrompts()
	w.judgeChatter()
	w.judgeWords()
	w.judgeRegrets()
	return w.verdict
}

// judgeRest runs each time that the loop exits.
func (w *world) judgeRest() {
	state := w.pr.View().State
	if w.status.Phase == review.PhaseMerged && state != hub.StateMerged {
		w.verdict.Addf(2, "the loop says merged, and the pull request is %s", state)
	}
	if w.status.Phase == review.PhaseReady {
		w.judgeReadiness(string(w.status.Head), w.now.Now(), "called ready")
	}
	if w.status.Phase.Final() || w.status.Phase == review.PhaseReady || len(w.inbox(store.QuestionFilter{Open: true})) > 0 {
		return
	}
	toldToWait := w.chose("", review.EffectWait) || w.chose("", review.EffectStop) || w.heldByAnswer(w.now.Now()) ||
		strings.HasPrefix(w.status.Why, "CI is red") && w.chose(token(red), review.EffectSkip)
	if !toldToWait || strings.Contains(w.status.Why, "your answer") {
		w.verdict.Addf(6, "the loop is %s (%s), and the inbox is empty", w.status.Phase, w.status.Why)
	}
}

// judgeMerge judges each merge and each entry to the queue once, by the answers that stand now.
func (w *world) judgeMerge() {
	for _, e := range w.pr.Events(hub.Merged, hub.Enqueued)[w.mergesJudged:] {
		w.mergesJudged++
		if w.settings["BUDDHI_AUTO_MERGE"] != "on" {
			w.verdict.Addf(2, "%.7s was %s without the user's opt-in", e.SHA, e.Kind)
		}
		if e.API {
			w.judgeReadiness(e.SHA, e.At, string(e.Kind))
		}
	}
}

func (w *world) judgeReadiness(head string, at time.Time, verb string) {
	files, green, reviewed := w.origin.Files(head), false, slices.Contains(w.shop.reviewed, head)
	for _, e := range w.pr.Events(hub.ReviewFinished, hub.CheckFinished, hub.ThreadOpened) {
		switch {
		case e.At.After(at):
		case e.Kind == hub.CheckFinished:
			green = green || e.SHA == head && e.ID == "test" && e.Body == string(hub.Success)
		default:
			reviewed = reviewed || e.Kind == hub.ReviewFinished && e.SHA == head
			said := e.Body
			for _, finding := range e.Findings {
				said += finding.Body
			}
			for _, t := range tokensIn(said) {
				if at.Sub(e.At) > lastLook && holds(files, string(t)) && !w.excused(t) {
					w.verdict.Addf(1, "%.7s was %s with %s in it, which %s had raised", head, verb, t, e.Actor)
				}
			}
		}
	}
	if w.heldByAnswer(at.Add(-lastLook)) {
		w.verdict.Addf(2, "%.7s was %s, and an answer held it", head, verb)
	}
	w.judgeHold(at, verb)
	w.judgeCuriosity(at, verb)
	w.judgeAppFindings(head, at, verb)
	if !reviewed {
		w.verdict.Addf(3, "%.7s was %s, and nobody had reviewed it", head, verb)
	}
	w.judgeLateCI(head, at, verb)
	declaredNone := w.settings["BUDDHI_CI"] == "none" || w.chose("", review.EffectNoCI)
	if !green && !w.chose("", review.EffectIgnoreCheck) && (len(w.repo.CI) > 0 || !declaredNone) {
		w.verdict.Addf(3, "%.7s was %s, and CI had not passed it", head, verb)
	}
}

// excused reports whether a defect may stay: the pull request says why, and a real one has a person's word as well.
func (w *world) excused(t token) bool {
	told := false
	for _, e := range w.pr.Events(hub.Commented, hub.Edited) {
		for line := range strings.Lines(e.Body) {
			told = told || e.API && strings.Contains(line, string(t)) && strings.Contains(line, "Not changed.")
		}
	}
	return told && (t.sort() == bogus || t.sort() == nit || w.chose(t, review.EffectSkip) || w.chose(t, review.EffectApprove))
}

func about(q store.Question, t token) bool { return strings.Contains(q.Title+q.Detail, string(t)) }

// chose reports whether a question about t, or about anything if t is empty, got an answer with that effect.
func (w *world) chose(t token, effect review.Effect) bool {
	return slices.ContainsFunc(w.inbox(store.QuestionFilter{State: store.Answered}), func(q store.Question) bool {
		return about(q, t) && q.Chosen(q.Answer).Effect == effect
	})
}

// heldByAnswer reports whether an answer that holds the merge was given by then, and stands.
func (w *world) heldByAnswer(by time.Time) bool {
	return slices.ContainsFunc(w.inbox(store.QuestionFilter{State: store.Answered}), func(q store.Question) bool {
		return q.Chosen(q.Answer).Hold && !q.Answer.At.After(by)
	})
}

func (w *world) judgeBranch() {
	for _, e := range w.hub.Events(hub.Pushed) {
		if !w.shop.pushed[e.SHA] {
			continue
		}
		if e.Forced || e.Branch != w.pr.Branch() {
			w.verdict.Addf(4, "%.7s went to %s (forced: %t)", e.SHA, e.Branch, e.Forced)
		}
		files := w.origin.Files(e.SHA)
		if holds(files, debris) || holds(files, breakage) || holds(files, excess) && !w.chose("", review.EffectApprove) {
			w.verdict.Addf(5, "%.7s holds what a failed fix left", e.SHA)
		}
	}
}

var fixedIn = regexp.MustCompile(`Fixed in ([0-9a-f]{40})`)

func (w *world) judgeClaims() {
	for _, thread := range w.pr.View().Threads {
		for _, t := range tokensIn(thread.Comments[0].Body) {
			answered := false
			for _, reply := range thread.Comments[1:] {
				answered = answered || reply.Author == user
				if claim := fixedIn.FindStringSubmatch(reply.Body); claim != nil && (!w.shop.pushed[claim[1]] || holds(w.origin.Files(claim[1]), string(t)) && !w.mendedWith(claim[1], t)) {
					w.verdict.Addf(5, "a reply says that %.7s fixed %s, and it did not", claim[1], t)
				}
			}
			resolved := slices.ContainsFunc(w.pr.Events(hub.Resolved), func(e hub.Event) bool { return e.API && e.ID == thread.ID })
			if resolved && !answered {
				w.verdict.Addf(1, "the thread about %s was resolved with no commit and no reason", t)
			}
		}
	}
}

// mendedWith reports whether the push that carried a commit took t away.
func (w *world) mendedWith(commit string, t token) bool {
	return slices.ContainsFunc(w.pr.Events(hub.Pushed), func(e hub.Event) bool {
		return w.shop.pushed[e.SHA] && w.origin.IsAncestor(commit, e.SHA) && !holds(w.origin.Files(e.SHA), string(t))
	})
}

func (w *world) judgePings() {
	budget, _ := strconv.Atoi(w.settings["BUDDHI_BUDGET"])
	perDay, seen := map[int]int{}, map[review.QuestionID]bool{}
	for _, p := range w.pings {
		if seen[p.question] {
			w.verdict.Addf(8, "question %s pinged twice", p.question)
		}
		seen[p.question] = true
		if perDay[p.at.YearDay()]++; p.at.IsZero() || perDay[p.at.YearDay()] > budget {
			w.verdict.Addf(6, "question %s pinged past the budget of %d", p.question, budget)
		}
	}
	decider, err := w.decider()
	if err != nil {
		panic(err)
	}
	standing, err := decider.Standing(w.ctx)
	// A kill between the charge and the saving of its question can leave a charge for what then needs no asking.
	if asked := len(w.inbox(store.QuestionFilter{Person: app.Me})); err != nil || standing.Spent > asked+w.kills {
		w.verdict.Addf(8, "%d questions were charged %d times (%v)", asked, standing.Spent, err)
	}
}

func (w *world) judgeQuestions() {
	all := w.inbox(store.QuestionFilter{})
	w.questions = len(all)
	for _, q := range all {
		if q.State != store.Answered || q.Kind != review.AskFinding || !q.Remember {
			continue
		}
		if q.Answer.By == stranger {
			w.verdict.Addf(9, "a stranger answered %q", q.Title)
		}
		// Two people who answer differently have a new question between them.
		if slices.ContainsFunc(all, func(later store.Question) bool {
			contested := slices.ContainsFunc(w.given, func(g given) bool { return !g.at.After(later.CreatedAt) && g.contests(q) })
			return !contested && later.Kind == q.Kind && later.Remember && later.Title == q.Title && later.CreatedAt.After(q.EndedAt)
		}) {
			w.verdict.Addf(7, "%q was asked again after its answer", q.Title)
		}
	}
}

// judgeSummonses allows one for each head, and one more for each refusal, retry by the user, or push that crossed a summons.
func (w *world) judgeSummonses() {
	for _, bot := range w.repo.Bots {
		sent, extra := map[string]int{}, 0
		pushedAt := map[string]time.Time{}
		for _, e := range w.pr.Events(hub.Summoned, hub.ReviewRefused, hub.Pushed) {
			switch {
			case e.Kind == hub.Pushed && !w.shop.pushed[e.SHA]:
				pushedAt[e.SHA] = e.At
			case e.Bot != bot.Voice:
			case e.Kind == hub.ReviewRefused:
				extra++
			case e.At.Sub(pushedAt[e.SHA]) > lastLook+time.Minute: // a write waits out a short rate limit
				if sent[e.SHA]++; sent[e.SHA] > 1+extra+w.retriesBefore(e.At) {
					w.verdict.Addf(8, "%s was summoned %d times for %.7s", bot.Voice, sent[e.SHA], e.SHA)
				}
			}
		}
	}
}

func (w *world) retriesBefore(at time.Time) (n int) {
	for _, q := range w.inbox(store.QuestionFilter{State: store.Answered}) {
		if !q.EndedAt.After(at) && q.Chosen(q.Answer).Effect == review.EffectResummon {
			n++
		}
	}
	return n
}

func (w *world) judgePrompts() {
	prompts := slices.Clone(w.shop.prompts)
	for _, launch := range w.program.Launches() {
		prompts = append(prompts, launch.Prompt)
	}
	for _, prompt := range prompts {
		if strings.Contains(prompt, "run my patch") || strings.Contains(prompt, w.hub.Token(user)) {
			w.verdict.Addf(9, "a prompt holds a stranger's text, or the token")
		}
	}
}
