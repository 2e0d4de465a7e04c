package ui_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

func question() store.Question {
	return store.Question{Number: 7, State: store.Deferred, Question: review.Question{
		Ref:    review.Ref{Repo: review.Repo{Owner: "acme", Name: "shop"}, Number: 12},
		Source: "codex", Title: "Should a refund round down?", Path: "refund.go", Line: 40, Stakes: 0.5,
		Detail: "Rounding down keeps up to a cent of each refund, which customers can see.", Code: "-\tfloor(x)\n+\tround(x)",
		FreeText: true,
		Choices: review.Choices{
			Options: []review.Option{{Label: "Keep it"}, {Label: "Round to the nearest cent"}}, Starred: 1, Why: "invoices do",
		},
	}}
}

func TestPanel(t *testing.T) {
	want := `╭─ Question 7 · acme/shop#12 · stakes 0.50 · deferred ──────
│ Should a refund round down?
│ Raised by codex at refund.go:40
│
│ Rounding down keeps up to a cent of each refund, which
│ customers can see.
│
│   -    floor(x)
│   +    round(x)
│
│   1. Keep it
│ ★ 2. Round to the nearest cent
│      Recommended: invoices do
╰───────────────────────────────────────────────────────────
Answer file: file:///q.md
`
	if diff := cmp.Diff(want, ui.Screen{Width: 60}.Panel(question(), "file:///q.md")); diff != "" {
		t.Error(diff)
	}
}

func TestLongCodeSaysHowMuchIsLeftOut(t *testing.T) {
	q := question()
	q.Code = strings.Repeat("+line\n", 40)
	if got := (ui.Screen{Width: 80}).Panel(q, ""); strings.Count(got, "+line") != 14 || !strings.Contains(got, "26 more lines") {
		t.Error(got)
	}
}

func TestPanelMarksBrokenCodeAndAnAnswerThatIsRemembered(t *testing.T) {
	q := question()
	q.Code, q.Remember = "+"+strings.Repeat("a", 50)+" -removed", true
	got := ui.Screen{Width: 60}.Panel(q, "file:///"+strings.Repeat("q", 50))
	for _, want := range []string{"│ ↪ -removed\n", "remembered for this repository", "Answer file:\nfile:///q"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestTable(t *testing.T) {
	got := ui.Screen{Width: 36}.Table(
		[]ui.Column{{Title: "N", Right: true}, {Title: "FROM"}, {Title: "QUESTION", Wrap: true}},
		[][]ui.Cell{ui.Row("9", "acme/a-very-long-name#1", "Keep the --dry-run flag?"), ui.Row("10", "日本語")},
	)
	want := ` N  FROM             QUESTION
 9  acme/a-very-lo…  Keep the
                     --dry-run flag?
10  日本語
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestColourOnlyWhereAllowed(t *testing.T) {
	if got := (ui.Screen{}).Paint(ui.Good, "ok"); got != "ok" {
		t.Errorf("without colour: %q", got)
	}
	if got := (ui.Screen{Color: true}).Paint(ui.Good, "\x1b[2Jok"); got != "\x1b[32mok\x1b[m" {
		t.Errorf("with colour: %q", got)
	}
}

func TestAnyTextFitsAndStaysText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "word ", " ", "\n", "\r", "\t", "日本", "\x1b[2J", "\x1b", "\u202e", "\a", "a-b", strings.Repeat("x", 90)})
	words := rapid.Map(rapid.SliceOf(pieces), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		screen, s := ui.Screen{Width: rapid.IntRange(30, 120).Draw(t, "width")}, words.Draw(t, "text")
		q := question()
		q.Title, q.Detail, q.Code, q.Source, q.Path, q.Why, q.Ref.Name = s, s, s, s, s, s, s
		q.Options[0] = review.Option{Label: s, Effect: review.EffectDescribe, Text: s}
		out := screen.Panel(q, "") + screen.Hang("- ", ui.Bold, s) + screen.Table([]ui.Column{{}, {Wrap: true}}, [][]ui.Cell{ui.Row(s, s)})
		for line := range strings.SplitSeq(out, "\n") {
			if ui.Width(line) > screen.Width || strings.ContainsAny(line, "\x1b\r\t\a\u202e") {
				t.Fatalf("%q", line)
			}
		}
	})
}

func TestPromptAsksUntilItHasAnAnswer(t *testing.T) {
	var out strings.Builder
	p := ui.NewPrompter(&cmdutil.Streams{In: strings.NewReader("9\r\n2)\r\n\nQ\nuse bankers' rounding"), Out: &out})
	for _, want := range []struct {
		answer review.Answer
		err    error
	}{{answer: review.Answer{Option: 2}}, {err: ui.ErrLater}, {err: io.EOF}, {answer: review.Answer{Text: "use bankers' rounding"}}, {err: io.EOF}} {
		if got, err := p.Answer(t.Context(), question().Question); got != want.answer || !errors.Is(err, want.err) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	if !strings.Contains(out.String(), "there is no option 9") {
		t.Error(out.String())
	}
}

type cancelOnRead struct {
	io.Reader
	cancel func()
}

func (c cancelOnRead) Read(b []byte) (int, error) {
	c.cancel()
	return c.Reader.Read(b)
}

func TestPromptEndsWhenTheAnswerComesFromElsewhere(t *testing.T) {
	in, keyboard := io.Pipe()
	defer keyboard.Close()
	elsewhere := errors.New("answered in the file")
	ctx, cancel := context.WithCancelCause(t.Context())
	p := ui.NewPrompter(&cmdutil.Streams{In: cancelOnRead{in, func() { cancel(elsewhere) }}, Out: io.Discard})
	if _, err := p.Answer(ctx, question().Question); !errors.Is(err, elsewhere) {
		t.Fatal(err)
	}
	go func() { _, _ = io.WriteString(keyboard, "1\n") }()
	if got, err := p.Answer(t.Context(), question().Question); err != nil || got.Option != 1 {
		t.Errorf("the next prompt got %+v, %v", got, err)
	}
}
