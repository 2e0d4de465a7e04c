package bots

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Observe reads a snapshot. Findings come from every reviewer in the catalog, from other apps and from people with
// write access; signals and calls come only from the hosted reviewers on the panel.
func (c *Catalog) Observe(snap review.Snapshot, panel []review.Reviewer) review.Observation {
	o := &observer{
		catalog: c, snap: snap,
		seats: map[*bot]*seat{}, ignored: map[string]bool{}, taken: map[review.FindingID]int{},
		inline: map[string]int{}, withheld: map[string]bool{},
	}
	for _, member := range panel {
		if b := c.named(member.Name); b != nil && !member.Local() && o.seats[b] == nil {
			o.panel = append(o.panel, b)
			o.seats[b] = &seat{reviewer: member}
		}
	}
	o.readRequests()
	for _, thread := range snap.Threads {
		o.readThread(thread)
	}
	for _, r := range snap.Reviews {
		o.readReview(r)
	}
	for _, comment := range snap.Comments {
		o.readComment(comment)
	}
	o.readDescription()
	for _, b := range o.panel {
		o.readReactions(b, snap.Reactions, "")
	}
	o.readChecks()
	o.readAppChecks()
	o.readPast()
	o.findBotUsers()

	for _, b := range o.panel {
		o.conclude(o.seats[b])
	}
	// A forge's times are whole seconds. Within one, an ending is later than the progress that led to it.
	slices.SortStableFunc(o.out.Signals, func(a, b review.Signal) int {
		return cmp.Or(a.At.Compare(b.At), progress(a)-progress(b))
	})
	slices.SortStableFunc(o.out.Findings, func(a, b review.Finding) int { return a.At.Compare(b.At) })
	slices.SortStableFunc(o.out.Calls, func(a, b review.Call) int { return a.At.Compare(b.At) })
	o.out.Ignored = slices.Sorted(maps.Keys(o.ignored))
	return o.out
}

type observer struct {
	catalog *Catalog
	snap    review.Snapshot
	panel   []*bot
	seats   map[*bot]*seat
	out     review.Observation
	ignored map[string]bool
	taken   map[review.FindingID]int
	// By review: how many threads it opened, and whether one of them may not be read.
	inline   map[string]int
	withheld map[string]bool
}

// owners gives the reviewers that post as an actor, leaving out those off the panel if any is on it.
func (o *observer) owners(actor review.Actor) []*bot {
	if seated := ownersOf(o.panel, actor); len(seated) > 0 {
		return seated
	}
	return ownersOf(o.catalog.bots, actor)
}

// trust says whether a reviewer's comment is still its own word, and whether its findings may be read.
func (o *observer) trust(c review.Comment) (own, readable bool) {
	if c.Editor == nil || c.Editor.Bot == c.Author.Bot && sameLogin(c.Editor.Login, c.Author.Login) || c.Editor.Login == "" && o.claimsEdit(c) {
		return true, true
	}
	if !c.Editor.Writer {
		o.ignore(*c.Editor)
	}
	return false, c.Editor.Writer
}

const editNoteWithin = time.Minute

// claimsEdit reports whether a reviewer said, just after a comment's last edit, that it had rewritten it.
// That stands in for the editor's name, which Gitea does not keep.
func (o *observer) claimsEdit(c review.Comment) bool {
	_, anchor, _ := strings.Cut(c.URL, "#")
	return anchor != "" && slices.ContainsFunc(o.owners(c.Author), func(b *bot) bool {
		return b.spec.EditNote != "" && slices.ContainsFunc(o.snap.Comments, func(note review.Comment) bool {
			after := note.CreatedAt.Sub(c.EditedAt)
			return note.Author == c.Author && note.Editor == nil && after >= 0 && after <= editNoteWithin &&
				strings.HasPrefix(note.Body, b.spec.EditNote) && strings.Contains(note.Body, "#"+anchor+")")
		})
	})
}

// dissent tells a bot's objection to a reply from its thanks, which are not worth a model's time.
var dissent = text.Pattern(`(?i)\b(still|incomplete|however|but|disagree|remains?|unfortunately|introduces|(not|n't) (\w+ )?(fix|address|resolve|correct)\w*)\b`)

func (o *observer) readThread(thread review.Thread) {
	objected := false // one objection for each thread, or two programs could argue for ever
	for i, c := range thread.Comments {
		place := review.Finding{Thread: thread.ID, Path: thread.Path, Line: thread.Line, Reach: thread.Reach, Commit: c.Commit, Reply: i > 0}
		owners := o.owners(c.Author)
		switch {
		case o.catalog.isHousekeeping(c):
		case len(owners) == 0 && !isApp(c):
			o.readPerson(c, place)
		case len(owners) == 0 && i == 0:
			o.readApp(c, place)
		case len(owners) == 0:
			if !objected && c.Author == thread.Comments[0].Author && thread.Comments[i-1].Mine && dissent().MatchString(plain(c.Body)) {
				objected, place.Prose = true, true
				o.readApp(c, place)
			}
		case i == 0:
			o.readOpener(owners, c, place)
		case !objected && thread.Comments[i-1].Mine && dissent().MatchString(plain(c.Body)):
			if own, _ := o.trust(c); own {
				objected, place.Author, place.Origin, place.Prose = true, owners[0].name, review.FromReviewer, true
				o.addFinding(c, place, plain(c.Body))
			}
		}
	}
}

func (o *observer) readOpener(owners []*bot, c review.Comment, finding review.Finding) {
	own, readable := o.trust(c)
	if !readable {
		o.withheld[c.ReviewID] = true
		return
	}
	b := owners[0]
	remark := b.readOpener(c.Body)
	finding.Author, finding.Origin, finding.Severity = b.name, review.FromReviewer, remark.Severity
	o.addFinding(c, finding, remark.Text)
	o.inline[c.ReviewID]++
	for _, s := range o.seatsOf(owners) {
		s.inline.add(c.Commit, c.CreatedAt)
	}
	if own {
		o.note(b, report{source: c.ID, at: c.CreatedAt, verdict: verdict{kind: review.KindFindings, commit: c.Commit}, within: c.ReviewID})
	}
}

func (o *observer) readReview(r review.Review) {
	owners := o.owners(r.Author)
	if o.catalog.isHousekeeping(r.Comment) {
		return
	}
	if len(owners) == 0 {
		if isApp(r.Comment) {
			o.readAppReview(r)
		} else if r.State != review.ReviewDismissed {
			o.readPerson(r.Comment, review.Finding{Commit: r.Commit})
		}
		return
	}
	own, readable := o.trust(r.Comment)
	if !readable {
		return
	}
	m := readAs(owners, OnReview, r.Body)
	m.commit = cmp.Or(r.Commit, m.commit)
	inline := o.inline[r.ID]
	found := inline+len(m.findings) > 0
	if m.kind == KindFinished && !found && m.inline == 0 && m.prose == "" {
		// With nothing to retell, the body is all that the reviewer had to say.
		m.prose, m.aside = m.words, ""
	}
	rep := o.record(owners, r.Comment, m)
	// A review is given when it is submitted; an edit makes it no newer.
	rep.at, rep.review, rep.visible, rep.found = r.CreatedAt, true, inline, found
	switch {
	case !own, o.withheld[r.ID], r.State == review.ReviewDismissed && !found:
		return
	case strings.TrimSpace(r.Body) == "" && isSet(m.by.spec.Piecemeal):
		return
	case found && m.kind != review.KindSummary && m.kind != review.KindWorking:
		rep.kind = KindFinished
	case m.prose != "" && m.inline == 0:
		rep.kind = review.KindProse
	}
	o.note(m.by, rep)
}

func (o *observer) readComment(c review.Comment) {
	if o.readCall(c) || o.catalog.isHousekeeping(c) {
		return
	}
	owners := o.owners(c.Author)
	if len(owners) == 0 && c.Author.Bot {
		owners = signers(o.panel, c.Author.Login, c.Body)
	}
	if len(owners) == 0 {
		switch {
		case o.readRelayed(c):
		case isApp(c):
			o.readAppComment(c)
		default:
			o.readPerson(c, review.Finding{})
		}
		return
	}
	own, readable := o.trust(c)
	if !readable {
		return
	}
	m := readAs(owners, TopLevel, c.Body)
	if m.earlier.Names(o.snap.PR.Head) && len(m.findings) == 0 && m.prose == "" {
		m.verdict, m.retry = verdict{kind: review.KindClean, commit: m.earlier}, retry{}
	}
	rep := o.record(owners, c, m)
	rep.tracking = isSet(m.by.spec.Piecemeal)
	switch {
	case !own:
		return
	case m.kind == KindFinished && (rep.found || m.inline > 0 || m.prose == ""):
	case m.prose != "":
		rep.kind = review.KindProse
	case rep.found:
		rep.kind = review.KindFindings
	}
	o.note(m.by, rep)
}

func (o *observer) readRelayed(c review.Comment) bool {
	if !c.Author.Bot {
		return false
	}
	m, ok := readRelayed(o.panel, c.Author.Login, c.Body)
	if !ok {
		return false
	}
	if own, _ := o.trust(c); own {
		o.note(m.by, report{source: c.ID, at: saidAt(c), verdict: m.verdict})
	}
	return true
}

// readDescription reads what a reviewer wrote into the description. Its author could have
// written the same, so that is never a signal, and is read only if the author may write.
func (o *observer) readDescription() {
	pr := o.snap.PR
	for _, b := range o.catalog.bots {
		if b.spec.Description == "" || !pr.Author.Writer {
			continue
		}
		if _, part, ok := strings.Cut(pr.Body, b.spec.Description); ok {
			o.record(nil, review.Comment{ID: pr.ID, URL: pr.URL, CreatedAt: pr.CreatedAt}, b.read(TopLevel, part))
		}
	}
}

// record adds the findings of a body, and gives the report that it would make.
func (o *observer) record(owners []*bot, c review.Comment, m message) report {
	rep := report{source: c.ID, at: saidAt(c), verdict: m.verdict, retry: m.retry, found: len(m.findings) > 0}
	base := review.Finding{Author: m.by.name, Origin: review.FromReviewer, Commit: m.commit}
	for _, remark := range m.findings {
		finding := base
		finding.Path, finding.Line, finding.Reach.OtherEnd, finding.Severity = remark.Path, remark.Line, remark.last, remark.Severity
		rep.meaning = append(rep.meaning, string(o.addFinding(c, finding, remark.Text)))
	}
	if rep.found {
		for _, s := range o.seatsOf(owners) {
			s.folded.add(m.commit, rep.at)
		}
	}
	if m.prose != "" {
		base.Prose = true
		rep.prose = o.addFinding(c, base, m.prose)
	}
	if m.aside != "" {
		base.Prose = true
		o.addFinding(c, base, m.aside)
	}
	if m.doubt && m.prose == "" && strings.Contains(m.words, "\n") {
		base.Prose = true
		rep.ifShort = func() { o.addFinding(c, base, m.words) }
	}
	if m.commit == "" && m.kind != review.KindWorking {
		// Only its headline tells one run's verdict from the next in a comment that is used again.
		headline, _, _ := strings.Cut(m.words, "\n")
		rep.meaning = append(rep.meaning, headline)
	}
	return rep
}

func (o *observer) addFinding(c review.Comment, finding review.Finding, words string) review.FindingID {
	finding.ID = review.FindingID(c.ID + ":" + review.Digest(finding.Path, words))
	// One body may say the same of two places in a file.
	if o.taken[finding.ID]++; o.taken[finding.ID] > 1 {
		finding.ID += review.FindingID("-" + strconv.Itoa(o.taken[finding.ID]))
	}
	// In a link to a file on Gitea, only the branch's name tells where the path begins.
	finding.Path = strings.TrimPrefix(finding.Path, "src/branch/"+o.snap.PR.HeadBranch+"/")
	limit := MaxFinding
	if finding.Prose {
		limit = MaxProse
	}
	finding.Comment, finding.URL, finding.At, finding.Text = c.ID, c.URL, saidAt(c), presentable(words, limit)
	if finding.Thread != "" && finding.Origin.Bot() {
		finding.At = c.CreatedAt
	}
	o.out.Findings = append(o.out.Findings, finding)
	return finding.ID
}

// seatsOf gives the seats that a finding counts for: reviewers who share an account cannot be told apart.
func (o *observer) seatsOf(owners []*bot) []*seat {
	var seats []*seat
	for _, b := range owners {
		if s := o.seats[b]; s != nil {
			seats = append(seats, s)
		}
	}
	return seats
}

func (o *observer) note(b *bot, rep report) {
	if s := o.seats[b]; s != nil && rep.kind != "" && rep.kind != review.KindSummary {
		s.reports = append(s.reports, rep)
	}
}

const longestLogin = 100

func (o *observer) ignore(actor review.Actor) {
	login := cmp.Or(text.Line(actor.Login, longestLogin), "ghost")
	o.ignored[login] = true
}

func saidAt(c review.Comment) time.Time {
	if c.EditedAt.After(c.CreatedAt) {
		return c.EditedAt
	}
	return c.CreatedAt
}
