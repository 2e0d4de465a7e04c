package plan

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestWhatLooksLikeAQuestion(t *testing.T) {
	for comment, want := range map[string]bool{
		"Why a list?": true, "Nice (but *why* a list?)": true, "なぜですか？": true, "> Done.\r\nIs it?\r\n": true,
		"Thanks!": false, "> Why a list?\n\nI see now.": false, "I like `empty?` here.": false, "```\nok ? 1 : 0\n```\nNeat.": false,
		"See https://example.com/?page=2": false,
	} {
		if asks(comment) != want {
			t.Errorf("%q asks: %t", comment, !want)
		}
	}
}

// questioned gives a pull request that would be merged but for a writer's question, which has no thread.
func questioned() *world {
	w := mergeable()
	w.journal(review.Seen{Findings: []review.Finding{{ID: "f", Author: "writer", Origin: review.FromPerson, Comment: "c", Text: "Why?"}}},
		review.Classified{Classification: review.Classification{Verdicts: []review.Verdict{
			{Findings: []review.FindingID{"f"}, Label: review.BusinessQuestion, Asks: true, Confidence: 0.9},
		}}})
	return w
}

func TestAQuestionIsAnsweredOnlyAtTheUsersWord(t *testing.T) {
	looked := func(w *world, sight review.Sight) {
		sight.Point, sight.Doubt = "p1", review.DoubtAsked
		w.journal(review.Looked{Sights: []review.Sight{sight}})
	}
	drafted := func(w *world) {
		looked(w, review.Sight{Label: review.BusinessQuestion, Reply: "Because, @someone.\n<!-- buddhi:summary -->"})
		q := w.next().Do.(Decide).Cases[0].Question
		w.Inbox[q.ID] = true
		w.journal(review.Decided{Decisions: []review.Decision{{Point: "p1", Action: review.ActionEscalate, Question: &q}}})
	}
	sent := func(w *world) Comment {
		drafted(w)
		w.answer(review.EffectReply)
		return w.next().Do.(Act).Work.(Comment)
	}
	play(t, questioned, []ruleCase{
		{"the code is read first", func(*world) {}, "look"},
		{"a look that finds nothing leaves it to the kernel", func(w *world) { looked(w, review.Sight{}) }, "decide"},
		{"a draft waits", drafted, "waiting"},
		{"a push does not answer it", func(w *world) { drafted(w); w.theyPush(headB); w.hear(review.KindClean) }, "waiting"},
		{"the asker cannot send it", func(w *world) {
			w.State.Findings.ByID["f"].Thread = "t"
			drafted(w)
			w.journal(review.Seen{Findings: []review.Finding{{ID: "g", Origin: review.FromPerson, Thread: "t", Reply: true, Text: "1"}}})
		}, "classify"},
		{"it is sent before the merge", func(w *world) { sent(w) }, "reply"},
		{"once, if the journal has it", func(w *world) { w.journal(review.Replied{Keys: sent(w).Keys}) }, "merge"},
		{"once, if only the forge has it", func(w *world) { w.Snapshot.Comments = []review.Comment{{Mine: true, Body: sent(w).Body}} }, "merge"},
		{"a stranger's copy is not it", func(w *world) { w.Snapshot.Comments = []review.Comment{{Body: sent(w).Body}} }, "reply"},
		{"or it is left", func(w *world) { drafted(w); w.answer(review.EffectSkip) }, "merge"},
	})
	if body := sent(questioned()).Body; strings.Contains(body, "@someone") || strings.Count(body, "<!--") != 1 {
		t.Errorf("the reply is %q", body)
	}
}

func TestWhoAnswersAQuestionByHand(t *testing.T) {
	const quoted = "> Why a list,\n> and no set?\n\nFor the order."
	for name, c := range map[string]struct {
		asker, thread string
		reply         review.Finding
		want          bool
	}{
		"the user, on its thread":      {"ada", "t", review.Finding{Author: "user", Thread: "t"}, true},
		"the author, on its thread":    {"ada", "t", review.Finding{Author: writer.Login, Thread: "t"}, true},
		"the user, on another":         {"ada", "t", review.Finding{Author: "user", Thread: "u", Text: quoted}, false},
		"someone who wonders too":      {"ada", "t", review.Finding{Author: "bob", Thread: "t"}, false},
		"the user, quoting it":         {"ada", "", review.Finding{Author: "user", Text: quoted}, true},
		"the user, quoting another":    {"ada", "", review.Finding{Author: "user", Text: "> Is it tested?\n\nYes."}, false},
		"the user, of something else":  {"ada", "", review.Finding{Author: "user", Text: "@ada ready for you\n>"}, false},
		"a colleague, to the user":     {"user", "", review.Finding{Author: "ada"}, true},
		"the user, to their own words": {"user", "t", review.Finding{Author: "user", Thread: "t"}, false},
	} {
		w := mergeable()
		w.Snapshot.Viewer, c.reply.ID, c.reply.Origin = "user", "g", review.FromPerson
		w.journal(review.Seen{Findings: []review.Finding{{ID: "f", Author: c.asker, Origin: review.FromPerson, Thread: c.thread, Text: "Why a list, and no set?"}, c.reply}},
			review.Classified{Classification: review.Classification{Nothing: []review.FindingID{"g"}}})
		if got := newPlanner(w.Inputs).answeredByHand(w.State.Findings.ByID["f"]); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
