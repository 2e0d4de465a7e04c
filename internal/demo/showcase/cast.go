package showcase

import (
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
)

const author = "author"

func repository(name string, all []story) hub.RepoConfig {
	bot := func(voice hub.Voice, delay time.Duration) hub.Bot {
		return hub.Bot{Voice: voice, Delay: delay, SayOnce: true, Rules: []hub.Rule{remarksOf(voice, all)}}
	}
	return hub.RepoConfig{
		Name: name, Access: map[string]hub.Permission{author: hub.Write},
		Files: hub.Files{config.RepoFile: "reviewers: [copilot, claude, codex, gemini]\n"},
		CI:    []hub.Job{{Name: "test", Delay: 7 * time.Minute}},
		Bots: []hub.Bot{
			bot(hub.Copilot, 70*time.Second), bot(hub.Gemini, 100*time.Second), bot(hub.Claude, 160*time.Second), bot(hub.Codex, 4*time.Minute),
		},
	}
}

// remarksOf reviews only the newest story's file: the older ones came from the base branch.
func remarksOf(voice hub.Voice, all []story) hub.Rule {
	return func(files hub.Files) (findings []hub.Finding) {
		for _, s := range slices.Backward(all) {
			if files[s.path] == "" {
				continue
			}
			for _, r := range s.remarks {
				if slices.Contains(r.by, voice) {
					findings = append(findings, hub.LineContains(r.line, r.says)(hub.Files{s.path: files[s.path]})...)
				}
			}
			break
		}
		return findings
	}
}

func script(all []story) (lines model.Script) {
	for _, s := range all {
		for _, r := range s.remarks {
			// Some reviewers set the first sentence apart.
			opening, _, _ := strings.Cut(r.says, ". ")
			label := model.Label{
				When: opening, Group: r.title, SameAs: r.title, Label: r.label, Severity: r.severity, Title: r.title, Reason: r.why,
				Choices: review.Choices{Why: r.starWhy},
			}
			fix := func(instruction, becomes string) {
				lines.Fixes = append(lines.Fixes, model.Fix{
					When: r.title, Instruction: instruction, Edits: []model.Edit{{Path: s.path, Old: r.line, New: becomes}},
					Summary: "Now `" + strings.Join(strings.Fields(becomes), " ") + "`.",
				})
			}
			for _, c := range r.choices {
				option := review.Option{Label: c.label, Effect: review.EffectSkip}
				if c.becomes != "" {
					option.Effect, option.Text = review.EffectFix, c.label
					fix(c.label, c.becomes)
				}
				label.Choices.Options = append(label.Choices.Options, option)
			}
			if len(r.choices) > 0 {
				// The script cannot read free text, so it takes the star for it.
				fix("", r.choices[0].becomes)
			} else if r.becomes != "" {
				fix("", r.becomes)
			}
			lines.Labels = append(lines.Labels, label)
		}
	}
	return lines
}
