package review

import (
	"slices"
	"time"
)

// This file works out which head a reviewer's signal is about.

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
)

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
		head = st.Panel.Calls[s.Call]
		return head, head != ""
	}
	return st.Branch.fullName(s.Commit), s.Commit != ""
}

func (st *State) hear(s Signal, at time.Time) {
	m := st.Panel.member(s.Reviewer)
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
		m.finish(head, st.Branch.Head, at)
	}
	// The review that the loop was waiting for turned out to prove nothing about this head.
	if pass := m.pass(st.Branch.Head); pass.Unasked() && len(m.owed) == 0 {
		*pass = Pass{Stage: PassDue}
	}
}

// echoes reports whether a verdict without a commit only repeats one that named an older head.
func (st *State) echoes(m *Member, s Signal) bool {
	clean := m.lastClean
	return !clean.At.Before(st.Branch.HeadSince.Add(-echoWithin)) && s.At.Sub(clean.At).Abs() <= echoWithin &&
		!m.Pass(st.Branch.fullName(clean.Commit)).FinishedAt.Before(st.Branch.HeadSince)
}

func (st *State) hearWorking(m *Member, s Signal, at time.Time) {
	head, named := st.subject(s)
	if at.Sub(s.At) > recent || named && head != st.Branch.Head {
		return
	}
	pass := m.pass(st.Branch.Head)
	if pass.Finished() {
		return
	}
	if !named && len(m.owed) == 0 {
		m.owed = append(m.owed, request{at: s.At})
	}
	pass.move(worked, at)
}

// hearWords takes findings or prose that come with no sign that the review is over.
func (st *State) hearWords(m *Member, s Signal, at time.Time) {
	head, named := st.subject(s)
	// A lone comment is pinned to whatever is the head when it is posted, not to what its author read.
	if oldest, _ := m.answerable(s); oldest >= 0 && m.owed[oldest].head != "" && (!named || head == st.Branch.Head && !s.Final) {
		head = m.owed[oldest].head
	}
	if head == "" {
		return
	}
	pass, heardAt := m.pass(head), at
	if at.Sub(s.At) > recent || s.Final {
		heardAt = at.Add(-recent)
	}
	pass.move(worked, at)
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
	} else if !s.RetryAt.After(at) && (head != st.Branch.Head || at.Sub(s.At) > noticeLasts) {
		return
	}
	if s.Kind != KindError && s.Kind != KindSkipped {
		m.exclude(s, at)
	} else if head != "" && head != st.Branch.Head {
		return
	}
	m.refuse(m.pass(st.Branch.Head), s.Kind, at)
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
