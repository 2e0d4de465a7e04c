package app_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/work/agent"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestALoopBuiltFromTheBaseBranchsSettingsLandsAPullRequest(t *testing.T) {
	testenv.Program(t, "git")
	ctx, now := t.Context(), clock.NewVirtual(time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC))
	h := hub.New(hub.Options{Clock: now, Dir: t.TempDir()})
	rules := []hub.Rule{hub.LineContains("_ = err", "This error is dropped."), hub.LineContains("30 days", "Is that long enough?")}
	repo, err := h.AddRepo(hub.RepoConfig{
		Name: "acme/shop", Access: map[string]hub.Permission{"author": hub.Write},
		Files: hub.Files{config.RepoFile: "reviewers: [copilot, claude, codex, gemini]\n"},
		CI:    []hub.Job{{Name: "test", Delay: time.Minute, Run: hub.FailsOn("panic(")}},
		Bots: []hub.Bot{
			{Voice: hub.Copilot, Rules: rules}, {Voice: hub.Claude, Rules: rules[:1], Delay: time.Minute},
			{Voice: hub.Codex, Delay: 3 * time.Minute}, {Voice: hub.Gemini},
		},
	})
	check(t, err)
	pr := repo.Open(hub.PRConfig{Author: "author", Files: hub.Files{"cart.txt": "_ = err\n", "keep.txt": "30 days\n"}})
	now.Advance(time.Hour)

	home := t.TempDir()
	a := app.New(func(name string) string { return map[string]string{"HOME": home}[name] })
	defer a.Close()
	a.Clock, a.Transport = now, h
	program := model.NewProgram(model.Script{
		Labels: []model.Label{{When: "dropped", Group: "error"}, {When: "long enough", Label: review.BusinessQuestion, SameAs: "long enough"}},
		Fixes:  []model.Fix{{When: "dropped", Edits: []model.Edit{{Path: "cart.txt", Old: "_ = err", New: "return err"}}}},
	})
	a.NewProgram = func(agent.Config) (agent.Program, error) { return program, nil }

	ref := review.Ref{Repo: review.Repo{Host: "github.com", Owner: "acme", Name: "shop"}, Number: pr.Number()}
	client, err := a.Forge(ctx, app.ForgeOptions{Token: h.Token("author")})
	check(t, err)
	settings, err := a.Review(ctx, client, ref.Repo, "main", config.Layer{AutoMerge: new(true)})
	check(t, err)
	loop, err := a.Loop(ctx, client, app.Me, settings)
	check(t, err)
	db := loop.Decider.Store
	loop.OnEntry = func(entry review.Entry, st *review.State) {
		for _, line := range report.Lines(entry, st) {
			t.Log(line.At.Format(time.TimeOnly), line)
		}
	}
	check(t, db.Track(ctx, ref, app.Me, now.Now()))
	session, err := loop.Begin(ctx, ref, store.Owner{ID: "test"})
	check(t, err)
	defer session.End(ctx)

	status, err := session.Run(ctx, reconcile.Patience{Tick: time.Minute})
	check(t, err)
	open, err := db.Questions(ctx, store.QuestionFilter{Open: true})
	check(t, err)
	if status.Phase != review.PhaseWaiting || len(open) != 1 {
		t.Fatalf("before the answer: %+v, with %d questions", status, len(open))
	}
	leave := slices.IndexFunc(open[0].Options, func(o review.Option) bool { return o.Effect == review.EffectSkip })
	check(t, db.Answer(ctx, open[0].ID, review.Answer{Option: leave + 1, At: now.Now()}))

	status, err = session.Run(ctx, reconcile.Patience{Tick: time.Minute})
	check(t, err)
	if status.Phase != review.PhaseMerged || len(pr.Events(hub.Merged)) != 1 {
		t.Fatalf("after the answer: %+v", status)
	}
	if got := repo.Files("main")["cart.txt"]; !strings.Contains(got, "return err") {
		t.Errorf("main has %q", got)
	}
}
