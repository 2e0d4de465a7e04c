package review

import (
	"slices"
	"time"
)

const (
	// owedFor is how long an unanswered summons may still be what a verdict answers.
	owedFor = 3 * time.Hour
	// recent is how old a sign of work may be, when first seen, and still mean that a review is under way.
	recent = 15 * time.Minute
	// noticeLasts is how long a notice that the loop did not provoke is believed.
	noticeLasts = 24 * time.Hour
	// terseLasts is how long a reviewer is left alone whose status says no more than "rate limited".
	terseLasts = time.Hour
	// echoWithin is how close a bare thumbs-up must be to a worded all-clear to be part of it.
	echoWithin = time.Minute
	// maxQuotaNotices is how often one head is offered to a reviewer that names a time and then refuses again.
	maxQuotaNotices = 3
)

// Member is what the journal knows of one reviewer.
type Member struct {
	Passes map[SHA]*Pass
	// Exclusion holds for the whole pull request.
	Exclusion *Exclusion
	// errored is the transient tier: it is lifted by the reviewer's next review.
	errored bool
	// owed lists the reviews that may be under way, oldest first. A verdict that names no commit
	// answers the oldest, which keeps a late all-clear from passing a newer head.
	owed      []request
	lastClean Signal
}

type request struct {
	head SHA // empty when nobody knows which commit is being read
	at   time.Time
}

// Exclusion is a reviewer's refusal to review this pull request.
type Exclusion struct {
	Cause Kind
	Until time.Time // zero for good
}

// InForce reports whether the exclusion, if there is one, is in force.
func (e *Exclusion) InForce(now time.Time) bool {
	return e != nil && (e.Until.IsZero() || e.Until.After(now))
}

// Pass is one reviewer's work on one head.
type Pass struct {
	AskedAt time.Time // zero when it has yet to be asked, or asked again
	// Unasked is true while the loop waits for a review that it did not summon.
	Unasked bool
	// Awaited is true once the loop has given an unasked review its chance.
	Awaited bool
	Working bool
	// LastFinding and LastProse start the quiet window.
	LastFinding time.Time
	LastProse   time.Time
	Prose       []FindingID
	FinishedAt  time.Time
	// Delay is the time from the summons to the end, where the loop saw both.
	Delay    time.Duration
	TimedOut bool
	// Declined is why it will not be asked for this head again.
	Declined Kind
	quotas   int
	// stale marks a review that began against another base, and anew the one that must be summoned in its place.
	stale, anew bool
}

// Finished reports whether the reviewer has finished reviewing the head.
func (p Pass) Finished() bool { return !p.FinishedAt.IsZero() }

// Pass gives a copy of the member's pass over head. A nil member has done nothing yet.
func (m *Member) Pass(head SHA) Pass {
	if m == nil || m.Passes[head] == nil {
		return Pass{}
	}
	return *m.Passes[head]
}

func (m *Member) pass(head SHA) *Pass {
	if m.Passes[head] == nil {
		m.Passes[head] = &Pass{}
	}
	return m.Passes[head]
}

func (st *State) member(name string) *Member {
	if st.Members[name] == nil {
		st.Members[name] = &Member{Passes: map[SHA]*Pass{}}
	}
	return st.Members[name]
}

func (st *State) reinstatePanel() {
	for _, m := range st.Members {
		m.Exclusion, m.errored = nil, false
		if pass := m.pass(st.Head); !pass.Finished() && (pass.TimedOut || pass.Declined != "" || pass.AskedAt.IsZero() || pass.Unasked) {
			*pass = Pass{Awaited: true}
		}
	}
}

// expect starts waiting for a review that the loop did not ask for.
func (p *Pass) expect(at time.Time) {
	if p.AskedAt.IsZero() && !p.Awaited {
		p.AskedAt, p.Unasked, p.Awaited = at, true, true
	}
}

func (p *Pass) ask(at time.Time) {
	if p.AskedAt.IsZero() || p.Unasked || p.TimedOut {
		p.AskedAt = at
	}
	p.Unasked, p.Awaited, p.TimedOut = false, true, false
}

func (m *Member) finish(head, current SHA, at time.Time) {
	m.errored = false
	m.owed = slices.DeleteFunc(m.owed, func(r request) bool { return r.head == head || r.head == "" && head == current })
	if pass := m.pass(head); pass.stale || pass.anew && (pass.AskedAt.IsZero() || pass.Unasked) {
		*pass = Pass{Awaited: true, anew: true}
	} else if !pass.Finished() {
		pass.FinishedAt = at
		if !pass.AskedAt.IsZero() {
			pass.Delay = at.Sub(pass.AskedAt)
		}
	}
}

// answerable finds the requests that a signal could answer.
func (m *Member) answerable(s Signal) (oldest, newest int) {
	m.owed = slices.DeleteFunc(m.owed, func(r request) bool { return s.At.Sub(r.at) > owedFor })
	oldest, newest = -1, -1
	for i, r := range m.owed {
		if !r.at.After(s.At) {
			newest = i
			if oldest < 0 {
				oldest = i
			}
		}
	}
	return oldest, newest
}

// subject is the commit that a signal names, itself or through the summons that it sits on.
func (st *State) subject(s Signal) (head SHA, named bool) {
	if s.Call != "" && s.Commit == "" {
		head = st.Calls[s.Call]
		return head, head != ""
	}
	return st.fullName(s.Commit), s.Commit != ""
}

func (st *State) hear(s Signal, at time.Time) {
	m := st.member(s.Reviewer)
	switch {
	case s.Kind.Refusal():
		st.hearRefusal(m, s, at)
	case s.Kind == KindClean, s.Kind == KindFindings && s.Final:
		st.hearVerdict(m, s, at)
	case s.Kind == KindWorking:
		st.hearWorking(m, s, at)
	default:
		st.hearWords(m, s, at)
	}
}

func (st *State) hearVerdict(m *Member, s Signal, at time.Time) {
	oldest, _ := m.answerable(s)
	head, named := st.subject(s)
	switch {
	case named && s.Kind == KindClean:
		m.lastClean = s
	case named:
	case oldest < 0, st.echoes(m, s):
		return
	default:
		head = m.owed[oldest].head
	}
	unknown := slices.IndexFunc(m.owed, func(r request) bool { return r.head == "" })
	if unknown >= 0 && !slices.ContainsFunc(m.owed, func(r request) bool { return r.head == head && head != "" }) && !m.owed[unknown].at.After(s.At) {
		m.owed = slices.Delete(m.owed, unknown, unknown+1)
	}
	if head != "" {
		m.finish(head, st.Head, at)
	}
	// The review that the loop was waiting for turned out to prove nothing about this head.
	if pass := m.pass(st.Head); pass.Unasked && !pass.Finished() && len(m.owed) == 0 {
		*pass = Pass{Awaited: true}
	}
}

// echoes reports whether a verdict without a commit only repeats one that named an older head.
func (st *State) echoes(m *Member, s Signal) bool {
	clean := m.lastClean
	return !clean.At.Before(st.HeadSince.Add(-echoWithin)) && s.At.Sub(clean.At).Abs() <= echoWithin &&
		!m.Pass(st.fullName(clean.Commit)).FinishedAt.Before(st.HeadSince)
}

func (st *State) hearWorking(m *Member, s Signal, at time.Time) {
	head, named := st.subject(s)
	if at.Sub(s.At) > recent || named && head != st.Head {
		return
	}
	pass := m.pass(st.Head)
	if pass.Finished() {
		return
	}
	if !named && len(m.owed) == 0 {
		m.owed = append(m.owed, request{at: s.At})
	}
	pass.expect(at)
	pass.Working = true
}

// hearWords takes findings or prose that come with no sign that the review is over.
func (st *State) hearWords(m *Member, s Signal, at time.Time) {
	head, named := st.subject(s)
	// A lone comment is pinned to whatever is the head when it is posted, not to what its author read.
	if oldest, _ := m.answerable(s); oldest >= 0 && m.owed[oldest].head != "" && (!named || head == st.Head && !s.Final) {
		head = m.owed[oldest].head
	}
	if head == "" {
		return
	}
	pass, heardAt := m.pass(head), at
	if at.Sub(s.At) > recent || s.Final {
		heardAt = at.Add(-recent)
	}
	pass.expect(at)
	pass.Working = true
	if s.Kind == KindProse {
		pass.Prose, pass.LastProse = append(pass.Prose, s.Prose), heardAt
	} else {
		pass.LastFinding = heardAt
	}
}

func (st *State) hearRefusal(m *Member, s Signal, at time.Time) {
	head, named := st.subject(s)
	// A refusal with no commit answers the newest request: the older one stays owed, which is the safe side.
	_, answered := m.answerable(s)
	if named {
		answered = slices.IndexFunc(m.owed, func(r request) bool { return r.head == head || r.head == "" })
	}
	if answered >= 0 {
		if !named {
			head = m.owed[answered].head
		}
		before := m.owed[answered].head == ""
		m.owed = slices.Delete(m.owed, answered, answered+1)
		if before && at.Sub(s.At) > noticeLasts && !s.RetryAt.After(at) {
			return
		}
	} else if !s.RetryAt.After(at) && (head != st.Head || at.Sub(s.At) > noticeLasts) {
		return
	}
	if s.Kind != KindError && s.Kind != KindSkipped {
		m.exclude(s, at)
	} else if head != "" && head != st.Head {
		return
	}
	m.refuse(m.pass(st.Head), s.Kind)
}

// exclude lets a notice in words outrank a terse one, whichever comes first.
func (m *Member) exclude(s Signal, at time.Time) {
	switch {
	case !s.Terse || !s.RetryAt.IsZero():
		m.Exclusion = &Exclusion{Cause: s.Kind, Until: s.RetryAt}
	case !m.Exclusion.InForce(at):
		m.Exclusion = &Exclusion{Cause: s.Kind, Until: s.At.Add(terseLasts)}
	}
}

func (m *Member) refuse(pass *Pass, cause Kind) {
	// One refusal may show in several places, as a review and as a check. It counts once.
	asked := !pass.AskedAt.IsZero()
	// To skip a review that nobody asked for says nothing about a summons.
	declined := cause == KindSkipped && asked && !pass.Unasked
	pass.AskedAt, pass.Unasked, pass.Awaited, pass.Working, pass.stale = time.Time{}, false, true, false, false
	// What it said before it failed must not end its next try.
	pass.LastFinding, pass.LastProse, pass.Prose = time.Time{}, time.Time{}, nil
	switch {
	case declined, cause == KindError && asked && m.errored:
		pass.Declined = cause
	case cause == KindError:
		m.errored = true
	case cause == KindQuota && asked:
		if pass.quotas++; pass.quotas >= maxQuotaNotices {
			pass.Declined = cause
		}
	}
}
