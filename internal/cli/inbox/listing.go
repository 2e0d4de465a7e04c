package inbox

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/inbox"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/shape"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// listing is the inbox's JSON, so fields are only ever added.
type listing struct {
	// Budget is missing if the settings cannot be read.
	Budget    *budget          `json:"budget,omitempty"`
	Questions []shape.Question `json:"questions"`
	inbox.News

	entries []entry
}

type entry struct {
	store.Question
	File string
}

type budget struct {
	Spent   int     `json:"spent"`
	Ceiling int     `json:"ceiling"`
	Bar     float64 `json:"bar"`
	Why     string  `json:"why,omitempty"`
	Capped  bool    `json:"capped"`
	Quiet   bool    `json:"quiet"`
}

func readBudget(ctx context.Context, a *app.App) (*budget, error) {
	settings, err := a.Settings(config.Layer{})
	if err != nil {
		return nil, err
	}
	decider, err := a.Decider(ctx, app.Me, settings)
	if err != nil {
		return nil, err
	}
	s, err := decider.Standing(ctx)
	if err != nil {
		return nil, err
	}
	return &budget{s.Spent, s.Ceiling, s.Bar, s.Why, s.Capped, settings.QuietHours.Contains(a.Clock.Now())}, nil
}

func (b budget) String() string {
	words := fmt.Sprintf("Today: %d of %s spent. ", b.Spent, text.Count(b.Ceiling, "interruption"))
	switch {
	case b.Capped:
		words += "The hard cap is reached, so nothing more pings."
	case b.Why != "":
		words += fmt.Sprintf("The bar is %.2f: %s.", b.Bar, b.Why)
	default:
		words += fmt.Sprintf("The bar is %.2f.", b.Bar)
	}
	if b.Quiet {
		words += " Quiet hours hold the pings."
	}
	return words
}

func withFiles(box *inbox.Inbox, questions []store.Question) (entries []entry, err error) {
	entries = make([]entry, len(questions))
	for i, q := range questions {
		entries[i].Question = q
		if err == nil {
			entries[i].File, err = box.File(q)
		}
	}
	return entries, err
}

func (l listing) table(screen ui.Screen, now time.Time) string {
	var rows [][]ui.Cell
	for _, q := range l.entries {
		title := ui.Cell{Text: q.Title}
		if q.State != store.Asked {
			title = ui.Cell{Text: fmt.Sprintf("(%s) %s", q.State, q.Title), Style: ui.Faint}
		}
		rows = append(rows, append(ui.Row(fmt.Sprint(q.Number), fmt.Sprintf("%.2f", q.Stakes), age(now.Sub(q.CreatedAt)), from(q.Question.Question, screen.Width/4)), title))
	}
	out := "No open questions.\n"
	if len(rows) > 0 {
		out = screen.Table([]ui.Column{
			{Title: "NO.", Right: true}, {Title: "STAKES", Right: true}, {Title: "AGE", Right: true},
			{Title: "FROM", Wrap: true}, {Title: "QUESTION", Wrap: true},
		}, rows) + "\n"
	}
	if l.Budget != nil {
		out += screen.Paragraph(ui.Faint, l.Budget.String())
	}
	if slices.ContainsFunc(l.entries, func(e entry) bool { return e.State == store.Deferred }) {
		out += screen.Paragraph(ui.Faint, "A deferred question sent no ping. Answering it costs nothing.")
	}
	return out
}

// from leaves out an owner for whom there is no room. The panel names them.
func from(q review.Question, room int) string {
	switch {
	case q.Ref == review.Ref{}:
		return q.Source
	case len(q.Ref.String()) > room:
		return q.Ref.Name + q.Ref.Suffix()
	default:
		return q.Ref.String()
	}
}

// age keeps the largest unit alone, for a narrow column.
func age(d time.Duration) string { return strings.Fields(text.Span(d))[0] }

func tellNews(screen ui.Screen, news inbox.News) string {
	var out string
	for _, pickup := range news.Pickups {
		out += tellPickup(screen, pickup)
	}
	for _, progress := range news.Moved {
		out += tellProgress(screen, progress)
	}
	return out
}

func tellAnswer(screen ui.Screen, format string, number int64, answer string) string {
	const quoted = 300
	return screen.Hang(screen.Paint(ui.Good, "✓ "), ui.Plain, fmt.Sprintf(format, number)+": "+text.Line(answer, quoted))
}

func tellPickup(screen ui.Screen, p inbox.Pickup) string {
	if p.Problem == "" {
		return tellAnswer(screen, "Question %d, from its file", p.Number, p.Answer)
	}
	return tellProblem(screen, fmt.Sprintf("In the file of question %d: %s", p.Number, p.Problem))
}

func tellProblem(screen ui.Screen, words string) string {
	return screen.Hang(screen.Paint(ui.Warn, "⚠ "), ui.Plain, words)
}

func tellProgress(screen ui.Screen, p inbox.Progress) string {
	if p.Problem != "" {
		return tellProblem(screen, p.Next+"\n"+p.Problem)
	}
	return screen.Hang("  ", ui.Faint, p.Next)
}
