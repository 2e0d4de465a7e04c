package hub

import (
	"cmp"
	"fmt"
	"strings"
)

// Voice is a review bot, named by its login.
type Voice string

// The voices.
const (
	Copilot    Voice = "copilot-pull-request-reviewer[bot]"
	Claude     Voice = "claude[bot]"
	Codex      Voice = "chatgpt-codex-connector[bot]"
	Gemini     Voice = "gemini-code-assist[bot]"
	CodeRabbit Voice = "coderabbitai[bot]"
)

// manner is how a bot is called and how it speaks.
type manner struct {
	id                     int64
	summons, handles       []string
	obeys                  func(*PR, *account) bool
	begin, refuse, deliver func(*pass)
}

func (v Voice) manner() manner {
	anyone := func(*PR, *account) bool { return true }
	people := func(_ *PR, a *account) bool { return !a.bot() }
	writers := func(p *PR, a *account) bool { return !a.bot() && p.repo.permission(a) >= Write }
	switch v {
	case Copilot:
		return manner{175728472, nil, []string{"@copilot"}, people, copilotBegin, copilotRefuse, copilotDeliver}
	case Claude:
		return manner{0, []string{"@claude review"}, []string{"@claude"}, writers, claudeBegin, claudeRefuse, claudeDeliver}
	case Codex:
		return manner{199175422, []string{"@codex review"}, []string{"@codex"}, people, codexBegin, codexRefuse, codexDeliver}
	case Gemini:
		return manner{176961590, []string{"/gemini review"}, []string{"@gemini-code-assist", "/gemini "}, anyone, geminiBegin, geminiRefuse, geminiDeliver}
	case CodeRabbit:
		return manner{136622811, []string{"@coderabbitai review", "@coderabbitai full review"}, []string{"@coderabbitai"}, anyone, rabbitBegin, rabbitRefuse, rabbitDeliver}
	}
	return manner{}
}

func plain(f Finding) string { return f.Body }

// headline splits a finding into its first sentence, as a title, and the rest.
func headline(f Finding) (title, rest string) {
	title, rest, _ = strings.Cut(f.Body, "\n")
	if first, more, ok := strings.Cut(title, ". "); ok {
		title, rest = first+".", more+"\n"+rest
	}
	return title, strings.TrimSpace(rest)
}

func copilotBegin(s *pass) {
	s.check = s.pr.suite(s.sha, s.me.slug(), "").start(s.me.slug(), false)
}

func copilotRefuse(s *pass) {
	notice := "Copilot was unable to review this pull request because the user who requested the review has reached their quota limit."
	switch s.act {
	case TooLarge:
		notice = "Copilot wasn't able to review this pull request because it exceeds the maximum number of files (300)."
	case Error:
		notice = "Copilot encountered an error and was unable to review this pull request."
	default:
	}
	s.review(notice, nil, plain)
	s.check.finish(Failure)
}

func copilotDeliver(s *pass) {
	inline, folded := s.placed(Inline), append(s.placed(Nitpick), s.placed(OutsideDiff)...)
	count := fmt.Sprintf("%d comments", len(inline))
	if len(inline) < 2 {
		count = [...]string{"no comments", "1 comment"}[len(inline)]
	}
	var body strings.Builder
	fmt.Fprintf(&body, "## Pull request overview\n\nCopilot reviewed %d out of %[1]d changed files in this pull request and generated %s.\n", s.pr.size().files, count)
	if len(folded) > 0 {
		fmt.Fprintf(&body, "\n<details>\n<summary>Comments suppressed due to low confidence (%d)</summary>\n\n", len(folded))
		for _, f := range folded {
			fmt.Fprintf(&body, "**%s:%d**\n* %s\n", f.Path, f.Line, f.Body)
		}
		body.WriteString("</details>\n")
	}
	s.review(body.String(), inline, plain)
	s.check.finish(Success)
}

func claudeBegin(s *pass) {
	if s.act == InPlace {
		s.progress = s.say("Claude Code is working…\n\nReading the change.")
	}
}

// claudeRefuse has one form: the action shows the cause only in its job's log.
func claudeRefuse(s *pass) {
	s.say(fmt.Sprintf("**Claude encountered an error** —— [View job](%s/actions)", s.pr.repo.webURL()))
}

func claudeDeliver(s *pass) {
	verdict := "No issues found."
	if len(s.findings) > 0 {
		verdict = "My findings are on the lines that they concern."
	}
	for _, f := range s.findings { // the action posts them one at a time
		s.review("", []Finding{f}, plain)
	}
	verdict += fmt.Sprintf("\n\nbuddhi-review: sha=%s findings=%d", s.sha, len(s.findings))
	if s.progress == nil {
		s.say(verdict)
		return
	}
	s.progress.edit(s.me, fmt.Sprintf("**Claude finished @%s's task** —— [View job](%s/actions)\n\n---\n%s", s.asker.login, s.pr.repo.webURL(), verdict))
}

func codexBegin(s *pass) {
	s.pr.unreact(s.me)
	cmp.Or(s.summons, &s.pr.post).react(s.me, "EYES")
	if s.act == InPlace {
		codexStatus(s, "running", "🔄 **Running**", "null")
	}
}

func codexStatus(s *pass, status, shown, found string) {
	s.setStatus(fmt.Sprintf("<!-- codex-pull-request-review-summary -->\n"+
		`<!-- codex-review-state:v1 {"code_review":{"commit_sha":%q,"has_any_findings":%s,"has_unresolved_findings":%[2]s,"status":%q}} -->`+
		"\n## Codex Review Summary\n\n| Review | Status | Commit | Review trigger |\n| --- | --- | --- | --- |\n| 📝 **Code Review** | %s | `%.7[1]s` | Manual request |\n",
		s.sha, found, status, shown))
}

func codexRefuse(s *pass) {
	cmp.Or(s.summons, &s.pr.post).unreact(s.me)
	if s.act == Error || s.act == TooLarge { // it has no notice about size
		s.say("Codex Review: Something went wrong. Try again later.")
		return
	}
	s.say("You have reached your Codex usage limits for code reviews.")
}

func codexDeliver(s *pass) {
	cmp.Or(s.summons, &s.pr.post).unreact(s.me)
	commit := fmt.Sprintf("\n\n**Reviewed commit:** `%.10s`", s.sha)
	switch {
	case len(s.findings) > 0:
		s.review("### 💡 Codex Review\n\nHere are some automated review suggestions for this pull request."+commit, s.findings, func(f Finding) string {
			title, rest := headline(f)
			return fmt.Sprintf("**<sub><sub>![%s Badge](https://img.shields.io/badge/%[1]s-yellow?style=flat)</sub></sub>  %s**\n\n%s\n\nUseful? React with 👍 / 👎.",
				[...]string{Low: "P3", Medium: "P2", High: "P1"}[f.Severity], title, rest)
		})
	case s.act == ThumbsUp:
		s.pr.react(s.me, "THUMBS_UP")
	case s.act != InPlace:
		s.say("Codex Review: Didn't find any major issues. Nicely done." + commit)
	}
	if s.act == InPlace {
		codexStatus(s, "completed", "✅ **Completed**", fmt.Sprint(len(s.findings) > 0))
	}
}

func geminiBegin(s *pass) {
	if s.summons == nil {
		s.say("## Summary of Changes\n\nI'm currently reviewing this pull request and will post my feedback shortly.")
	}
}

// geminiRefuse is silent on size and errors, for which no notice is known.
func geminiRefuse(s *pass) {
	if s.act == Quota || s.act == QuotaTimed {
		s.say("> [!WARNING]\n> You have reached your daily quota limit. Please wait up to 24 hours.")
	}
}

func geminiDeliver(s *pass) {
	summary := "I have read the change and have no feedback to provide."
	if len(s.findings) > 0 {
		summary = "I have read the change and left comments on the lines that need another look."
	}
	s.review("## Code Review\n\n"+summary, s.findings, func(f Finding) string {
		return fmt.Sprintf("![%s](https://www.gstatic.com/codereviewagent/%[1]s-priority.svg)\n\n%s",
			[...]string{Low: "low", Medium: "medium", High: "high"}[f.Severity], f.Body)
	})
}
