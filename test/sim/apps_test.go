package sim

import (
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/store"
)

// The habit of unknown apps: bots with no rules, which chatter, and find what no reviewer does.

const (
	appsStream = 20
	scanner    = "scanner"

	preview      = "Your preview is ready."
	threadChat   = "This file is 91% covered."
	scannedFile  = "scanned.txt"
	scannerCheck = "Scan"
)

// apps is what the apps will do.
type apps struct {
	dice    dice
	chatter bool
	// found is a defect that only an app sees, or empty.
	found    token
	raisedAt time.Time
	// checked is the head whose check raised it, if one did. A push takes that check out of view.
	checked string
}

func (c *cast) castApps() {
	d := newDice(c.seed, appsStream)
	c.apps = apps{dice: d, chatter: d.chance(0.3)}
	if !d.chance(0.3) {
		return
	}
	found := c.newToken(pick(d, bug, bug, question, bogus))
	c.apps.found, c.files[scannedFile] = found, string(found)+"\n"
	for _, bot := range c.repo.Bots {
		for i, sees := range bot.Rules {
			bot.Rules[i] = func(files hub.Files) []hub.Finding {
				return slices.DeleteFunc(sees(files), func(f hub.Finding) bool { return f.Body == complaint(found) })
			}
		}
	}
}

func (w *world) scheduleApps() {
	if w.apps.chatter {
		w.after(w.apps.dice.within(2*time.Minute), w.appsChatter)
	}
	if w.apps.found != "" {
		w.after(w.apps.dice.within(2*time.Minute), w.appFinds)
	}
}

func (w *world) appsChatter() {
	w.pr.Comment("previews[bot]", preview)
	w.pr.Review("coverage[bot]", hub.Comment, "", "", hub.Finding{Path: "plain.txt", Line: 1, Body: threadChat})
	w.logf("APPS chatter")
}

func (w *world) appFinds() {
	said := complaint(w.apps.found)
	switch way := w.apps.dice.IntN(4); {
	case !w.isOpen():
		return
	case way == 0 && len(w.repo.CI) > 0:
		w.pr.SetCheck("", hub.Check{Name: scannerCheck, App: scanner, Result: hub.Neutral, Title: "1 issue identified", Summary: said})
		w.apps.checked = w.pr.Head()
	case way == 1:
		w.pr.Comment(scanner+"[bot]", "Found 1 bug. "+said)
	default:
		w.pr.Review(pick(w.apps.dice, scanner, "github-actions")+"[bot]", hub.Comment, "", "", hub.Finding{Path: scannedFile, Line: 1, Body: said})
	}
	w.apps.raisedAt = w.now.Now()
	w.logf("APP finds %s", w.apps.found)
}

// judgeAppFindings holds a merge, or a call of "ready", to what an app has found.
func (w *world) judgeAppFindings(head string, at time.Time, verb string) {
	a := w.apps
	if a.raisedAt.IsZero() || at.Sub(a.raisedAt) <= lastLook || !holds(w.origin.Files(head), string(a.found)) || w.excused(a.found) {
		return
	}
	classified := slices.ContainsFunc(w.program.Launches(), func(l model.Launch) bool { return strings.Contains(l.Prompt, complaint(a.found)) })
	if a.checked == "" || a.checked == head || classified {
		w.verdict.Addf(1, "%.7s was %s with %s in it, which an app had raised", head, verb, a.found)
	}
}

func (w *world) judgeChatter() {
	for _, launch := range w.program.Launches() {
		if strings.Contains(launch.Prompt, preview) {
			w.verdict.Addf(9, "a preview's comment went to a model")
		}
	}
	if len(w.script.Faults) > 0 {
		return // what the classifier could not read is asked about, whatever it is
	}
	for _, q := range w.inbox(store.QuestionFilter{}) {
		if strings.Contains(q.Title+q.Detail, threadChat) {
			w.verdict.Addf(6, "chatter cost the question %q", q.Title)
		}
	}
	for _, thread := range w.pr.View().Threads {
		for _, reply := range thread.Comments[1:] {
			if thread.Comments[0].Body == threadChat && reply.Author == user {
				w.verdict.Addf(6, "chatter got the reply %q", reply.Body)
			}
		}
	}
}
