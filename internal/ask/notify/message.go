package notify

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	lineLimit = 200
	// A summary shows this much of a held change.
	heldLines, heldLimit = 8, 600
)

func line(s string) string { return text.Line(text.Clean(s), lineLimit) }

func headline(questions []store.Question) string {
	if len(questions) == 1 {
		return "Buddhi has a question for " + line(questions[0].Person)
	}
	return fmt.Sprintf("Buddhi has %d questions for %s", len(questions), line(questions[0].Person))
}

// summary is plain text that lists the first few questions and says where to answer.
func summary(questions []store.Question, most int, inbox string) string {
	var b strings.Builder
	for _, q := range questions[:min(len(questions), most)] {
		origin := q.Source
		if q.Ref != (review.Ref{}) {
			origin = q.Ref.String()
		}
		fmt.Fprintf(&b, "Question %d (%s): %s\n", q.Number, line(origin), line(q.Title))
		if reason, diff := q.Held(); diff != "" {
			fmt.Fprintf(&b, "%s\n%s\n", line(reason), text.Cut(text.FirstLines(text.Clean(diff), heldLines), heldLimit))
		}
	}
	if len(questions) > most {
		fmt.Fprintf(&b, "and %d more\n", len(questions)-most)
	}
	if inbox == "" {
		return b.String() + "Answer with: buddhi inbox"
	}
	return b.String() + "Answer at " + inbox
}

// payload is a public format, described in docs/reference/notifiers.md: add to it, but change nothing.
type payload struct {
	Person    string            `json:"person"`
	InboxURL  string            `json:"inbox_url,omitempty"`
	Questions []payloadQuestion `json:"questions"`
}

type payloadQuestion struct {
	ID       review.QuestionID   `json:"id"`
	Number   int64               `json:"number"`
	Kind     review.QuestionKind `json:"kind"`
	PR       string              `json:"pr,omitempty"`
	Source   string              `json:"source"`
	Title    string              `json:"title"`
	Detail   string              `json:"detail,omitempty"`
	Code     string              `json:"code,omitempty"`
	URL      string              `json:"url,omitempty"`
	Stakes   float64             `json:"stakes"`
	Options  []payloadOption     `json:"options"`
	FreeText bool                `json:"free_text"`
}

type payloadOption struct {
	Number  int    `json:"number"`
	Label   string `json:"label"`
	Starred bool   `json:"starred"`
}

func encodePayload(questions []store.Question, inbox string) ([]byte, error) {
	p := payload{Person: questions[0].Person, InboxURL: inbox}
	for _, q := range questions {
		options := make([]payloadOption, len(q.Options))
		for i, option := range q.Options {
			options[i] = payloadOption{Number: i + 1, Label: text.Clean(option.Label), Starred: i == q.Starred}
		}
		_, held := q.Held()
		pr := ""
		if q.Kind != review.AskAgent {
			pr = q.Ref.String()
		}
		p.Questions = append(p.Questions, payloadQuestion{
			ID: q.ID, Number: q.Number, Kind: q.Kind, PR: pr, Source: line(q.Source),
			Title: text.Clean(q.Title), Detail: text.Clean(q.Detail), Code: text.Clean(held), URL: text.Clean(q.URL),
			Stakes: q.Stakes, Options: options, FreeText: q.FreeText,
		})
	}
	return json.Marshal(p)
}

// escapeMarkup serves Slack and the Linux desktop, which both read <...> as markup.
var escapeMarkup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
