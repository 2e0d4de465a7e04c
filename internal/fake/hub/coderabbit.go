package hub

import (
	"fmt"
	"strings"
	"time"
)

const rabbitReply = "<!-- This is an auto-generated reply by CodeRabbit -->"

// rabbitSummary rewrites the one summary comment. A notice goes between markers that name it.
func rabbitSummary(s *pass, notice, text string) {
	if notice != "" {
		text = fmt.Sprintf("<!-- This is an auto-generated comment: %s by coderabbit.ai -->\n\n%s\n\n<!-- end of auto-generated comment: %[1]s by coderabbit.ai -->", notice, text)
	}
	s.setStatus("<!-- This is an auto-generated comment: summarize by coderabbit.ai -->\n" + text +
		"\n\n<!-- walkthrough_start -->\n\n## Walkthrough\n\nA small change.\n\n<!-- walkthrough_end -->")
}

func rabbitRange(s *pass) string {
	return fmt.Sprintf("<details>\n<summary>📥 Commits</summary>\n\nReviewing files that changed from the base of the PR and between %s and %s.\n\n</details>", s.base, s.sha)
}

func quoted(text string) string { return "> " + strings.ReplaceAll(text, "\n", "\n> ") }

func rabbitBegin(s *pass) {
	if s.summons != nil {
		s.say(rabbitReply + "\n<details>\n<summary>✅ Actions performed</summary>\n\nReview triggered.\n\n</details>")
	}
	rabbitSummary(s, "review in progress", quoted("[!NOTE]\nCurrently processing new changes in this PR.\n\n"+rabbitRange(s)))
}

func rabbitRefuse(s *pass) {
	switch s.act {
	case TooLarge:
		rabbitSummary(s, "skip review", quoted("[!IMPORTANT]\n## Review skipped\n\nToo many files!"))
	case Error:
		rabbitSummary(s, "failure", quoted("[!CAUTION]\n## Review failed\n\nThe review could not be completed."))
	case QuotaTimed:
		left := max(0, s.pr.repo.quota[CodeRabbit].Sub(s.pr.hub.now)+time.Second-1) / time.Second
		rabbitSummary(s, "rate limited", quoted(fmt.Sprintf(
			"[!WARNING]\n## Rate limit exceeded\n\nPlease wait **%d minutes and %d seconds** before requesting another review.\n\n%s", left/60, left%60, rabbitRange(s))))
	default:
		rabbitSummary(s, "", "")
		s.say(rabbitReply + "\n<details>\n<summary>⚠️ Action not completed</summary>\n\nReview rate limited.\n\n</details>")
	}
}

func rabbitDeliver(s *pass) {
	if len(s.findings) == 0 {
		rabbitSummary(s, "", "No actionable comments were generated in the recent review. 🎉\n\n"+rabbitRange(s))
		return
	}
	inline := s.placed(Inline)
	body := fmt.Sprintf("**Actionable comments posted: %d**\n\n", len(inline))
	if outside := s.placed(OutsideDiff); len(outside) > 0 {
		body += quoted("[!CAUTION]\nThese cannot be posted inline.\n\n"+rabbitSection("⚠️ Outside diff range comments", outside)) + "\n\n"
	}
	if nitpicks := s.placed(Nitpick); len(nitpicks) > 0 {
		body += rabbitSection("🧹 Nitpick comments", nitpicks) + "\n\n"
	}
	s.review(body+rabbitRange(s), inline, rabbitFinding)
	rabbitSummary(s, "", "")
}

func rabbitFinding(f Finding) string {
	title, rest := headline(f)
	return fmt.Sprintf("_⚠️ Potential issue_ | _%s_\n\n**%s**\n\n%s", [...]string{Low: "🔵 Trivial", Medium: "🟡 Minor", High: "🟠 Major"}[f.Severity], title, rest)
}

func rabbitSection(title string, findings []Finding) string {
	var paths []string
	entries := map[string][]string{}
	for _, f := range findings {
		if entries[f.Path] == nil {
			paths = append(paths, f.Path)
		}
		entries[f.Path] = append(entries[f.Path], fmt.Sprintf("`%d-%[1]d`: %s", f.Line, rabbitFinding(f)))
	}
	fold := func(title string, count int, inside string) string {
		return fmt.Sprintf("<details>\n<summary>%s (%d)</summary><blockquote>\n\n%s\n\n</blockquote></details>", title, count, inside)
	}
	var files []string
	for _, path := range paths {
		files = append(files, fold(path, len(entries[path]), strings.Join(entries[path], "\n\n---\n\n")))
	}
	return fold(title, len(findings), strings.Join(files, "\n"))
}

// acknowledge answers a mention where it was made.
func acknowledge(by *account, c *post) {
	me, body := c.pr.hub.account(string(CodeRabbit)), "@"+by.login+" Noted, thank you.\n\n"+rabbitReply
	if c.thread != nil {
		c.thread.reply(me, body)
	} else {
		c.pr.comment(me, body)
	}
}
