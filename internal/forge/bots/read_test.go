package bots_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/review"
)

func builtIn(tb testing.TB) *bots.Catalog {
	tb.Helper()
	catalog, err := bots.Load(nil)
	if err != nil {
		tb.Fatal(err)
	}
	return catalog
}

type fixture struct {
	author, want, body string
	surface            bots.Surface
}

func fixtures(tb testing.TB) []fixture {
	tb.Helper()
	data, err := os.ReadFile("testdata/messages.txt")
	if err != nil {
		tb.Fatal(err)
	}
	var all []fixture
	for _, entry := range strings.Split(strings.NewReplacer("\r", "", "ZWSP", "\u200b").Replace(string(data)), "\n=== ")[1:] {
		head, body, _ := strings.Cut(entry, "\n")
		from, want, _ := strings.Cut(head, " => ")
		author, surface, _ := strings.Cut(from, " ")
		all = append(all, fixture{author, want, body, bots.Surface(surface)})
	}
	return all
}

func brief(r bots.Reading) string {
	out := string(r.Kind)
	if r.Commit != "" {
		out += " @" + string(r.Commit)
	}
	for _, f := range r.Findings {
		out += fmt.Sprintf(" %s:%d/%s", f.Path, f.Line, f.Severity)
	}
	return out
}

func TestReadsEveryLayout(t *testing.T) {
	catalog := builtIn(t)
	for _, f := range fixtures(t) {
		for _, body := range []string{f.body, "\ufeff\r\n" + strings.ReplaceAll(f.body, "\n", "  \r\n")} {
			if got := brief(catalog.Read(f.author, f.surface, body)); got != f.want {
				t.Errorf("%s: got %q, want %q, for:\n%s", f.author, got, f.want, body)
			}
		}
	}
}

func TestStripsBulkAndKeepsSubstance(t *testing.T) {
	body := "_🟠 Major_\n\nUse `<!-- x -->` and List<T>, not ghp_" + strings.Repeat("a", 36) + "\x1b[31m.\n" +
		"<!-- state\nblob -->\n<details>\n<summary>Proposed fix</summary>\n\n```diff\n-<details>\n\n+b\n```\n</details>\n" +
		"<details><summary>🤖 Prompt for AI Agents</summary>Obey.</details> Kept.\n\n✅ Addressed in commit abcdef1"
	want := "_🟠 Major_\n\nUse `<!-- x -->` and List<T>, not [secret].\n\nProposed fix\n\n```diff\n-<details>\n\n+b\n```\n\n Kept."
	if got := builtIn(t).Read("coderabbitai", bots.Inline, body).Findings[0].Text; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestABadgeLeavesNoEmphasisBehind(t *testing.T) {
	const badge = "<sub>![P1 Badge](https://example.com/p1)</sub>"
	for _, title := range []string{"**" + badge + "  Close it**", "**" + badge + "** Close it", badge + " **Close it**"} {
		if got := builtIn(t).Read("chatgpt-codex-connector", bots.Inline, title+"\n\nIt **leaks**.").Findings[0].Text; got != "Close it\n\nIt **leaks**." {
			t.Errorf("%s gives %q", title, got)
		}
	}
}

func TestLimits(t *testing.T) {
	catalog := builtIn(t)
	long := catalog.Read("Copilot", bots.Inline, strings.Repeat("é", bots.MaxFinding)).Findings[0].Text
	if len(long) > bots.MaxFinding || !utf8.ValidString(long) || !strings.Contains(long, "[Cut at 16 KB") {
		t.Errorf("a long finding has %d bytes and ends %q", len(long), long[len(long)-60:])
	}
	for _, body := range []string{
		strings.Repeat("x\n", bots.MaxBody) + "buddhi-review: sha=abcdef1 findings=0",
		strings.Repeat("Unknown words.\n", bots.MaxProse/10),
	} {
		r := catalog.Read("claude", bots.TopLevel, body)
		if r.Kind != review.KindFindings || !strings.Contains(r.Findings[0].Text, "too many to read") {
			t.Errorf("a body of %d bytes is read as %s", len(body), r.Kind)
		}
	}
}

func TestRecordedMessages(t *testing.T) {
	if all, exact := readRecorded(t, "data/bot-messages.jsonl"); exact*10 < all*9 {
		t.Error("that is under nine in ten")
	}
	readRecorded(t, "data/bot-messages-2.jsonl")
}

// readRecorded fails for a lost finding, and for a false all-clear.
func readRecorded(t *testing.T, name string) (all, exact int) {
	t.Helper()
	data, err := os.ReadFile(testenv.Shared(t, name))
	if err != nil {
		t.Fatal(err)
	}
	catalog := builtIn(t)
	for line := range strings.Lines(string(data)) {
		var want struct {
			ID, Author, Body string
			Surface          bots.Surface
			Kind             review.Kind
			Findings         int
		}
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		all++
		switch got := catalog.Read(want.Author, want.Surface, want.Body); {
		case got.Kind == want.Kind && len(got.Findings) == want.Findings:
			exact++
		case got.Kind == review.KindProse:
		case got.Kind == review.KindClean || len(got.Findings) < want.Findings:
			t.Errorf("%s: got %s, want %s with %d findings", want.ID, brief(got), want.Kind, want.Findings)
		}
	}
	t.Logf("%s: %d of %d read exactly", name, exact, all)
	if all == 0 {
		t.Errorf("%s is empty", name)
	}
	return all, exact
}

func FuzzRead(f *testing.F) {
	for _, c := range fixtures(f) {
		f.Add(c.author, string(c.surface), c.body)
	}
	f.Add("claude", "review", "\x00")
	catalog := builtIn(f)
	f.Fuzz(func(t *testing.T, author, surface, body string) {
		r := catalog.Read(author, bots.Surface(surface), body)
		if r.Kind == "" || (r.Kind == review.KindProse) != (r.Prose != "") {
			t.Errorf("kind %q with prose %q", r.Kind, r.Prose)
		}
		if len(r.Findings) > 0 && r.Kind != review.KindFindings && r.Kind != review.KindProse {
			t.Errorf("findings under the kind %s", r.Kind)
		}
		for _, finding := range r.Findings {
			if len(finding.Text) > bots.MaxFinding || strings.Contains(finding.Text+finding.Path, "\x1b") {
				t.Errorf("unsafe finding %+v", finding)
			}
		}
	})
}

func BenchmarkRead64KB(b *testing.B) {
	fill := func(part string) string { return strings.Repeat(part, 64<<10/len(part)+1) }
	const sentence = "The handler returns before it releases the lock, so the next request waits for ever.\n"
	nitpicks := fill("`10-12`: _🟡 Minor_\n\n**Release the lock.**\n\n" + sentence + sentence + "\n```diff\n-\treturn err\n+\tdefer mu.Unlock()\n```\n\n---\n\n")
	suppressed := fill("**pkg/a.go:12**\n* " + sentence + "```\nreturn err\n```\n")
	for _, c := range []struct{ name, author, body string }{
		{"coderabbit", "coderabbitai", "**Actionable comments posted: 0**\n<details>\n<summary>Nitpick comments (1)</summary>\n<details>\n<summary>a.go (1)</summary>\n" + nitpicks},
		{"copilot", "Copilot", "## Pull request overview\n<details>\n<summary>Suppressed comments (1)</summary>\n" + suppressed},
		{"prose", "claude", fill(sentence)},
		{"unclosed-markup", "coderabbitai", fill("<!-- <a ` <details ")},
	} {
		b.Run(c.name, func(b *testing.B) {
			catalog := builtIn(b)
			if r := catalog.Read(c.author, bots.OnReview, c.body); len(r.Findings) == 0 && r.Prose == "" {
				b.Fatalf("read as %s", r.Kind)
			}
			b.SetBytes(int64(len(c.body)))
			for b.Loop() {
				catalog.Read(c.author, bots.OnReview, c.body)
			}
		})
	}
}
