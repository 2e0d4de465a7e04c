package bots

import (
	"cmp"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// This file reads the apps that have no rules. Only someone who administers the repository can install one, so it
// may raise findings. It gives no signal: nobody waits for it, and its word is no review.

const (
	defects = `(?:issues?|bugs?|findings?|problems?|defects?|flaws?|errors?|alerts?|violations?|vulnerabilit(?:y|ies)|secrets?|leaks?|hotspots?|smells?|concerns?|risks?)`
	remarks = `(?:warnings?|suggestions?|comments?|annotations?)`
	either  = `(?:` + defects + `|` + remarks + `)`
	spotted = `(?:found|identified|detected|flagged|reported|uncovered)`
	// adjectives stand between a count and what it counts, as in "2 new high-severity issues".
	adjectives = `(?:[a-z][\w-]* ){0,3}`
)

var (
	appDenial = text.Pattern(`\b(?:no|0|zero|without|any) ` + adjectives + either + `\b|\b(?:filtered|fixed|resolved|accepted) ` + either +
		`\b|\b\d+ (?:fixed|resolved|accepted) ` + either + `|\b` + either + `(?: ` + spotted + `)?(?::| \() ?(?:0|none)\b`)
	appReport = text.Pattern(`\b([1-9]\d*) ` + adjectives + defects + `\b|\b` + defects + `(?::| \() ?([1-9]\d*)|\b` + defects + ` (?:\w+ ){0,2}` + spotted +
		`\b|\b` + spotted + ` ` + adjectives + defects + `\b|\b(?:potential|possible|critical|severity|security) ` + defects + `\b`)
	appHint = text.Pattern(`\b` + either + `\b`)
)

// claims gives how many findings an app's words say that it has, or 1 if they give no number.
// A wary reading takes any mention of one that is not a denial.
func claims(words string, wary bool) (count int) {
	words = strings.NewReplacer("*", "", "`", "").Replace(strings.ToLower(words))
	words = appDenial().ReplaceAllLiteralString(words, ".")
	for _, got := range appReport().FindAllStringSubmatch(words, -1) {
		count = max(count, number(cmp.Or(got[1], got[2], "1")))
	}
	if count == 0 && wary && appHint().MatchString(words) {
		return 1
	}
	return count
}

func isApp(c review.Comment) bool { return c.Author.Bot && !c.Mine }

func appName(login string) string {
	return strings.TrimSuffix(text.Line(login, longestLogin), botSuffix) + botSuffix
}

// readApp makes a finding of what an app wrote.
func (o *observer) readApp(c review.Comment, finding review.Finding) {
	if _, trusted := o.trust(c); !trusted {
		return
	}
	finding.Author, finding.Origin = appName(c.Author.Login), review.FromApp
	if words := visibleText(c.Body); words != "" {
		o.addFinding(c, finding, words)
	}
}

// visibleText gives a body without its hidden comments and layout.
func visibleText(body string) string {
	return render(parse(plain(text.Cut(body, MaxBody))).lines, anyLine)
}

var (
	// defectSigns are how a comment points at a defect without counting it: by a line of code, in any language, or by its kind.
	defectSigns = text.Pattern(`(?i)(?:^|[\s(\[*` + "`" + `])[\w./-]+\.[a-z]\w{0,5}` + "`?" + `(?::|#L|,? \(?lines? )\d|/(?:blob|src)/\S+#L\d|\b(?:CVE|CWE|GHSA)-\w` +
		`|\b(?:vulnerable|insecure|unsafe|injection|xss|hard-?coded|race condition|deadlock|overflow|(?:null|nil) pointer|crash\w*|data loss|breaking change|regression|(?:must|should) be fixed)\b`)
	// routineReport begins the reports that quote lines and changes as a matter of course.
	routineReport = text.Pattern(`(?is)\A.{0,200}\b(?:coverage|codecov|preview|welcome|changeset)\b`)
)

// readAppComment leaves previews, coverage and welcomes unread: only a comment that may hold a finding is worth a launch.
func (o *observer) readAppComment(c review.Comment) {
	_, buddhis := review.MarkerOf(c.Body)
	if words := visibleText(c.Body); !buddhis && (claims(words, false) > 0 || defectSigns().MatchString(words) && !routineReport().MatchString(words)) {
		o.readApp(c, review.Finding{Prose: true})
	}
}

func (o *observer) readAppReview(r review.Review) {
	_, buddhis := review.MarkerOf(r.Body)
	switch {
	case buddhis, r.State == review.ReviewDismissed:
	case r.State != review.ReviewApproved || claims(visibleText(r.Body), true) > 0:
		o.readApp(r.Comment, review.Finding{Commit: r.Commit, Prose: true})
	}
}

// readAppChecks reads the checks that do not fail, and yet say that they found something. A red one is CI's to read.
func (o *observer) readAppChecks() {
	head, threads := o.snap.PR.Head, map[string]int{}
	for _, thread := range o.snap.Threads {
		if len(thread.Comments) > 0 && thread.Comments[0].Author.Bot && thread.Comments[0].Commit == head {
			threads[appName(thread.Comments[0].Author.Login)]++
		}
	}
	for _, check := range o.snap.Checks {
		neutral := check.Result == review.CheckNeutral
		if !neutral && check.Result != review.CheckPassed || slices.ContainsFunc(o.panel, func(b *bot) bool { return b.runs(check) }) {
			continue
		}
		app, said := appName(check.App), visibleText(check.Title+"\n\n"+check.Summary)
		inView := threads[app]
		if check.JobID != 0 {
			inView = 0 // every workflow posts from one account, so its threads may be another's
		}
		if claims(said, neutral) > inView {
			name := text.Line(check.Name, longestLogin)
			source := review.Comment{ID: "check:" + review.Digest(string(head), app, name), URL: check.URL, CreatedAt: check.At}
			words := strings.TrimSpace("The check " + name + " reports: " + said + "\n\n" + visibleText(check.Text))
			o.addFinding(source, review.Finding{Author: app, Origin: review.FromApp, Commit: head}, words)
		}
	}
}
