package review

import (
	"strings"
	"testing"
	"time"
)

var (
	noon         = time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)
	headA, headB = SHA(strings.Repeat("a", 40)), SHA(strings.Repeat("b", 40))
)

// fold plays events five minutes apart, and dates each summons and signal likewise.
func fold(events ...Event) *State {
	st := Fold(nil)
	for i, event := range events {
		at := noon.Add(time.Duration(i) * 5 * time.Minute)
		switch e := event.(type) {
		case Called:
			e.Reviewer, e.At = "bot", at
			event = e
		case Heard:
			e.Reviewer, e.At = "bot", at
			event = e
		}
		st.Apply(Entry{at, event})
	}
	return st
}

func TestPromise2AVerdictPassesOnlyTheHeadThatItIsAbout(t *testing.T) {
	seeA, seeB, callA, callB := HeadSeen{headA}, HeadSeen{headB}, Called{ID: "1", Head: headA}, Called{ID: "2", Head: headB}
	bare := Heard{Signal{Kind: KindClean}}
	for name, c := range map[string]struct {
		events []Event
		passed bool
	}{
		"a bare verdict on its summons":    {[]Event{seeA, callA, bare}, true},
		"a bare verdict with no summons":   {[]Event{seeA, bare}, false},
		"a named verdict with no summons":  {[]Event{seeA, Heard{Signal{Kind: KindClean, Commit: headA[:7]}}}, true},
		"a verdict on the head before":     {[]Event{seeA, callA, seeB, callB, Heard{Signal{Kind: KindClean, Commit: headA}}}, false},
		"one bare verdict for two heads":   {[]Event{seeA, callA, seeB, callB, bare}, false},
		"two bare verdicts for two heads":  {[]Event{seeA, callA, seeB, callB, bare, bare}, true},
		"a reaction on the older summons":  {[]Event{seeA, callA, seeB, callB, Heard{Signal{Kind: KindClean, Call: "1"}}}, false},
		"a reaction on the newer summons":  {[]Event{seeA, callA, seeB, callB, Heard{Signal{Kind: KindClean, Call: "2"}}}, true},
		"findings with no end signal":      {[]Event{seeA, callA, Heard{Signal{Kind: KindFindings, Commit: headA}}}, false},
		"a refusal":                        {[]Event{seeA, callA, Heard{Signal{Kind: KindQuota}}}, false},
		"a late verdict after a refusal":   {[]Event{seeA, callA, seeB, callB, Heard{Signal{Kind: KindError}}, bare}, false},
		"a later head with the same start": {[]Event{seeA, HeadSeen{headA[:39] + "b"}, Heard{Signal{Kind: KindClean, Commit: headA[:7]}}}, false},
	} {
		if got := len(fold(c.events...).ReviewedBy()) > 0; got != c.passed {
			t.Errorf("%s: passed is %t", name, got)
		}
	}
}

func TestAQuotaNoticeInWordsOutranksAStatus(t *testing.T) {
	reset := noon.Add(27 * time.Minute)
	status, notice := Heard{Signal{Kind: KindQuota, Commit: headA, Terse: true}}, Heard{Signal{Kind: KindQuota, RetryAt: reset}}
	for _, order := range [][]Event{{status, notice}, {notice, status}} {
		st := fold(append([]Event{HeadSeen{headA}, Called{Head: headA}}, order...)...)
		if got := st.Panel.Members["bot"].Exclusion; got == nil || !got.Until.Equal(reset) {
			t.Errorf("the exclusion is %+v", got)
		}
	}
}
