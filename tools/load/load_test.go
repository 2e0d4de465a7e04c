package main

import (
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/store"
)

func TestMain(m *testing.M) {
	becomeServerIfAsked()
	os.Exit(m.Run())
}

func TestThreeServersOutliveKillsAndADatabaseCrash(t *testing.T) {
	if runtime.GOOS != "linux" {
		testenv.Missing(t, "memory is read from Linux's /proc")
	}
	testenv.Program(t, "git")
	testenv.Program(t, "pg_ctl")
	t.Parallel()
	small := size{repos: 4, watched: 30, merged: 12, kills: 4, over: 8 * time.Second, haste: 8, patience: 2 * time.Minute}
	result, err := runFaults(t.Context(), t.TempDir(), small, t.Output())
	if err != nil {
		t.Fatal(err)
	}
	result.print(t.Output())
	if err := result.broken(); err != nil {
		t.Error(err)
	}
}

func TestASmallInstallationMergesWithinGitHubsLimits(t *testing.T) {
	testenv.Program(t, "git")
	t.Parallel()
	rates, err := runLimits(t.Context(), t.TempDir(), 3, []stage{{2, 30 * time.Minute}}, t.Output())
	if err != nil {
		t.Fatal(err)
	}
	if rates[0].merged == 0 || rates[0].points == 0 || rates[0].refused > 0 {
		t.Errorf("%+v", rates[0])
	}
}

func TestTheAuditSeesEachKindOfBreach(t *testing.T) {
	for _, e := range []hub.Event{
		{Kind: hub.Merged}, {Kind: hub.Pushed, PR: 1, Old: "a"}, {Kind: hub.Replied, API: true, ID: "thread"},
		{Kind: hub.Commented, API: true, Body: "@codex review"}, {Kind: hub.Summoned, API: true, Bot: hub.Copilot},
	} {
		if once, twice := repeatedEffects([]hub.Event{e}), repeatedEffects([]hub.Event{e, e}); len(once) != 0 || len(twice) != 1 {
			t.Errorf("%s: %q once, %q twice", e.Kind, once, twice)
		}
	}

	now := time.Now()
	pings := make([]store.Question, budget+1)
	for i := range pings {
		pings[i].AskedAt = now
	}
	if _, over := overspending(pings); len(over) != 1 {
		t.Errorf("one ping too many gave %q", over)
	}

	var r result
	late := &trial{observed: &observations{steps: map[string][]time.Time{"a": {now}}}, sender: &sender{acked: []receipt{{"a", now.Add(time.Second)}}}}
	if late.auditWebhooks(&r, nil); len(r.lost) != 1 {
		t.Errorf("a webhook after the last step gave %q", r.lost)
	}
}
