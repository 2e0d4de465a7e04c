// Package shape holds the JSON that several commands print, so that it is the same in each.
// It is a public format, described in docs/reference/json.md: add to it, but change nothing.
package shape

import (
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Question is one question. A dry run's is not saved, so it has no number, state or time.
type Question struct {
	Number   int64               `json:"number,omitempty"`
	ID       review.QuestionID   `json:"id"`
	Kind     review.QuestionKind `json:"kind"`
	State    store.State         `json:"state,omitempty"`
	PR       string              `json:"pr,omitempty"`
	Source   string              `json:"source"`
	Title    string              `json:"title"`
	Detail   string              `json:"detail,omitempty"`
	Path     string              `json:"path,omitempty"`
	Line     int                 `json:"line,omitempty"`
	Code     string              `json:"code,omitempty"`
	Commit   review.SHA          `json:"commit,omitempty"`
	URL      string              `json:"url,omitempty"`
	Options  []Option            `json:"options"`
	Why      string              `json:"why,omitempty"`
	FreeText bool                `json:"free_text"`
	Remember bool                `json:"remember,omitempty"`
	Stakes   float64             `json:"stakes"`
	// Bar and Reason are the kernel's, from the last time that it was offered.
	Bar       float64   `json:"bar,omitempty"`
	Reason    string    `json:"reason,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	// Option and Answer are as `buddhi answer` prints them.
	Option int    `json:"option,omitempty"`
	Answer string `json:"answer,omitempty"`
	// File is the URL of the answer file, where the command has made one.
	File string `json:"file,omitempty"`
}

// Option is one possible answer, with the number that a person types for it.
type Option struct {
	Number  int           `json:"number"`
	Label   string        `json:"label"`
	Starred bool          `json:"starred"`
	Effect  review.Effect `json:"effect"`
	Text    string        `json:"text,omitempty"`
}

// Questions is never nil, so that it prints as a list.
func Questions(saved []store.Question) []Question {
	questions := make([]Question, len(saved))
	for i, q := range saved {
		questions[i] = question(q)
	}
	return questions
}

func question(q store.Question) Question {
	out := Question{
		Number: q.Number, ID: q.ID, Kind: q.Kind, State: q.State, Source: q.Source, Title: q.Title, Detail: q.Detail,
		Path: q.Path, Line: q.Line, Code: q.Code, Commit: q.Commit, URL: q.URL, Options: make([]Option, len(q.Options)), Why: q.Why,
		FreeText: q.FreeText, Remember: q.Remember, Stakes: q.Stakes, Bar: q.Bar, Reason: q.Reason, CreatedAt: q.CreatedAt,
	}
	if q.Ref != (review.Ref{}) {
		out.PR = q.Ref.String()
	}
	for i, option := range q.Options {
		out.Options[i] = Option{i + 1, option.Label, i == q.Starred, option.Effect, option.Text}
	}
	if q.State == store.Answered {
		out.Option, out.Answer = q.Answer.Option, q.Chosen(q.Answer).Label
	}
	return out
}
