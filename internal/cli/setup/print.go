package setup

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/app/checkup"
	"github.com/buddhi/buddhi/internal/claudecode/skills"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/doctor"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/forge/detect"
)

type printer struct {
	ui.Screen
	out  io.Writer
	json bool
	// asked says that answers stand above the outcome.
	asked bool
}

func newPrinter(streams *cmdutil.Streams, json bool) printer {
	return printer{Screen: ui.For(streams), out: streams.Out, json: json}
}

// found shows what need not be asked.
func (p printer) found(exam checkup.Exam) {
	if p.json {
		return
	}
	shown := slices.DeleteFunc(slices.Clone(exam.Checks), func(c checkup.Check) bool { return !worthShowing(c, exam) })
	if seen := exam.Seen; seen != nil {
		add := func(subject checkup.Subject, result checkup.Result, detail string) {
			shown = append(shown, checkup.Check{Name: subject, Result: result, Detail: detail})
		}
		if seen.CI.Presence != detect.Unknown {
			add(checkup.CI, checkup.Passed, seen.CI.Evidence)
		}
		for _, r := range seen.Reviewers {
			add(checkup.Reviewers, checkup.Passed, r.Name+": "+r.Evidence)
		}
		for _, r := range seen.Lapsed {
			add(checkup.Reviewers, checkup.Warning, r.Name+": "+r.Evidence)
		}
		if len(seen.Reviewers) == 0 {
			add(checkup.Reviewers, checkup.Warning, "no review bot is known to answer here")
		}
	}
	fmt.Fprintln(p.out, doctor.Draw(p.Screen, shown))
}

// worthShowing leaves out the plumbing that works, and the faults that setup is about to cure.
func worthShowing(c checkup.Check, exam checkup.Exam) bool {
	switch c.Name {
	case checkup.Reviewers, checkup.CI, checkup.Skills, checkup.Merging:
		return false
	case checkup.Settings, checkup.Storage, checkup.Git:
		return c.Result != checkup.Passed
	case checkup.Tests:
		return exam.TestCommand != ""
	default:
		return true
	}
}

func (p printer) outcome(o outcome) error {
	if p.json {
		return cmdutil.PrintJSON(p.out, o)
	}
	sections := []string{p.panel(o.Panel), p.changes(o)}
	if o.Saved {
		sections = append(sections, p.installed(o), doctor.Draw(p.Screen, o.Problems), p.next(o.Next))
	} else {
		sections = append(sections, p.questions(o.Questions), "Nothing was saved.\n")
	}
	if p.asked {
		fmt.Fprintln(p.out)
	}
	_, err := io.WriteString(p.out, strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n"))
	return err
}

// section gives nothing for an empty body.
func (p printer) section(title, body string) string {
	if body == "" {
		return ""
	}
	return p.Paint(ui.Bold, title) + "\n" + body
}

func (p printer) panel(seats []seat) string {
	width := 0
	for _, s := range seats {
		width = max(width, len(s.Name))
	}
	var b strings.Builder
	for _, s := range seats {
		style := ui.Plain
		if !s.Answers {
			style = ui.Warn
		}
		b.WriteString(p.Hang(fmt.Sprintf("  %-*s  ", width, p.Paint(ui.Plain, s.Name)), style, s.Detail))
		if s.Quota != "" {
			b.WriteString(p.Hang(strings.Repeat(" ", width+4), ui.Faint, "spends "+s.Quota))
		}
	}
	return p.section("Reviewers", b.String())
}

func (p printer) changes(o outcome) string {
	var b strings.Builder
	for _, c := range o.Changes {
		line := c.Key + ": " + c.Value
		if c.Repository == "" && o.Repository != "" {
			line += " (in every repository)"
		}
		b.WriteString(p.Hang("  ", ui.Plain, line))
	}
	if !o.Saved {
		return p.section("Would save", b.String())
	}
	if b.Len() == 0 {
		b.WriteString("  no changes\n")
	}
	return p.section("Saved in "+o.File, b.String())
}

func (p printer) installed(o outcome) string {
	var b strings.Builder
	var ready []string
	for _, result := range o.Skills {
		if result.Action == skills.Kept || result.Action == skills.Replaced {
			b.WriteString(p.Hang("  ", ui.Warn, result.String()))
		} else {
			ready = append(ready, "/"+result.Name)
		}
	}
	if len(ready) > 0 {
		b.WriteString(p.Hang("  ", ui.Plain, strings.Join(ready, ", ")+" in Claude Code"))
	}
	if o.Workflow != "" {
		b.WriteString(p.Hang("  ", ui.Plain, o.Workflow+", not yet committed"))
	}
	return p.section("Installed", b.String())
}

func (p printer) next(steps []string) string {
	var b strings.Builder
	for i, step := range steps {
		lead := "  "
		if len(steps) > 1 {
			lead = fmt.Sprintf("  %d. ", i+1)
		}
		b.WriteString(p.Hang(lead, ui.Plain, step))
	}
	return p.section("Next", b.String())
}

func (p printer) questions(questions []question) string {
	var b strings.Builder
	for _, q := range questions {
		b.WriteString(p.Hang("  ", ui.Plain, q.Title))
		b.WriteString(p.Hang("    ", ui.Accent, "--"+q.Flag+"="+suggestion(q)))
	}
	return p.section("Answer with these flags, or take them as they stand with --yes", b.String())
}

func suggestion(q question) string {
	if q.Suggested == "" {
		return "''"
	}
	if q.Kind != oneOf {
		return q.Suggested
	}
	var others []string
	for _, o := range q.Options {
		if o.Value != q.Suggested {
			others = append(others, o.Value)
		}
	}
	return q.Suggested + " (or " + strings.Join(others, ", ") + ")"
}
