package model_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

func TestLabelsGroupSplitAndLink(t *testing.T) {
	choices := review.Choices{Starred: 1, Why: "It is safer.", Options: []review.Option{
		{Label: "Keep it", Effect: review.EffectSkip}, {Label: "Cap it", Effect: review.EffectFix, Text: "Cap at 5."},
	}}
	p := model.NewProgram(model.Script{Labels: []model.Label{
		{When: "nil", Group: "nil", SameAs: "crash"},
		{When: "retries", Label: review.BusinessQuestion, Choices: choices},
		{When: "all good", Clean: true},
	}})
	got, _, err := agent.New(p).Classify(t.Context(), review.ClassifyRequest{
		Findings: []review.Finding{
			{ID: "a", Text: "A NIL map"}, {ID: "b", Text: "A nil map, and endless retries", Prose: true},
			{ID: "c", Text: "All good", Prose: true, Origin: review.FromReviewer}, {ID: "d", Text: "Thanks", Prose: true},
		},
		Precedents: []review.Precedent{{ID: "other", Title: "Typo"}, {ID: "earlier", Title: "Crash on start"}},
	}, review.Spend{})
	const reason = "The script says so."
	want := review.Classification{Clean: []review.FindingID{"c"}, Nothing: []review.FindingID{"d"}, Verdicts: []review.Verdict{
		{Findings: []review.FindingID{"a", "b"}, Label: review.Substantive, Severity: review.Medium, Confidence: 0.9, Title: "A NIL map", Reason: reason, SameAs: "earlier"},
		{Findings: []review.FindingID{"b"}, Label: review.BusinessQuestion, Severity: review.Medium, Confidence: 0.9, Title: "retries", Reason: reason, Choices: choices},
	}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestFixesFollowTheRealFiles(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a"), []byte("<<<<<<< ours\none\n=======\ntwo\n>>>>>>> theirs\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	a := agent.New(model.NewProgram(model.Script{Fixes: []model.Fix{
		{When: "merge", KeepBoth: true},
		{When: "grow", Failure: "FAIL", Edits: []model.Edit{{Path: "a", New: "repaired\n"}}},
		{When: "grow", Times: 1, Result: "fixed"},
		{When: "grow", Edits: []model.Edit{{Path: "a", Old: "two\n", New: "two\nthree\n"}}},
		{When: "remove", Deletes: []string{"a", "absent"}},
	}}))
	for i, step := range []struct {
		title, failure string
		result         agent.Result
		content        string
		deletes        int
	}{
		{"merge", "", agent.Fixed, "one\ntwo\n", 0},
		{"grow", "", agent.Fixed, "one\ntwo\n", 0}, // the lie
		{"grow", "", agent.Fixed, "one\ntwo\nthree\n", 0},
		{"grow", "", agent.AlreadyFixed, "one\ntwo\nthree\n", 0},
		{"grow", "--- FAIL", agent.Fixed, "repaired\n", 0},
		{"remove", "", agent.Fixed, "repaired\n", 1},
		{"unheard of", "", agent.Blocked, "repaired\n", 0},
	} {
		reply, _, err := a.Fix(t.Context(), agent.FixCall{Dir: dir, Tasks: []review.Task{{Title: step.title}}, Failure: step.failure, Conflicts: []string{"a"}})
		content, _ := os.ReadFile(filepath.Join(dir, "a"))
		if err != nil || reply.Claims[0].Result != step.result || string(content) != step.content || len(reply.Deletes) != step.deletes {
			t.Errorf("step %d: %+v, %q, %v", i, reply, content, err)
		}
	}
}

func TestVetoesReadTheDiff(t *testing.T) {
	a := agent.New(model.NewProgram(model.Script{Vetoes: []model.Veto{{When: "leak", Diff: "+ignore"}}}))
	for diff, want := range map[string]bool{"+ignore(err)": false, "+close(file)": true} {
		checks, _, err := a.Verify(t.Context(), agent.VerifyCall{Diff: diff, Tasks: []review.Task{{Point: "a", Title: "Leak"}, {Point: "b"}}})
		if err != nil || checks["a"].OK != want || !checks["b"].OK {
			t.Errorf("%s: %v, %v", diff, checks, err)
		}
	}
}
