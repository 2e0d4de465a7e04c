package setup

import (
	"context"
	"slices"
	"strings"
)

// A question's answer is always the value of its flag, so that a person and a script can say the same things.
type question struct {
	Flag      string   `json:"flag"`
	Kind      kind     `json:"kind"`
	Title     string   `json:"title"`
	Detail    string   `json:"detail,omitempty"`
	Options   []option `json:"options,omitempty"`
	Suggested string   `json:"suggested"`
}

type kind string

const (
	yesOrNo  kind = "boolean" // true or false
	oneOf    kind = "one"
	anyOf    kind = "many" // values with commas between them, or none
	freeText kind = "text"
)

type option struct {
	Value string `json:"value"`
	Label string `json:"label"`
	// Quota says whose allowance a reviewer spends.
	Quota string `json:"quota,omitempty"`
}

type asker interface {
	ask(context.Context, question) (string, error)
}

// ask gives the person's answer or, with nobody there, the suggested one.
func (w *wizard) ask(ctx context.Context, q question) (string, error) {
	if w.person == nil {
		w.unanswered = append(w.unanswered, q)
		return q.Suggested, nil
	}
	w.out.asked = true
	return w.person.ask(ctx, q)
}

func (w *wizard) confirm(ctx context.Context, flag, title, detail string, suggested bool) (bool, error) {
	q := question{Flag: flag, Kind: yesOrNo, Title: title, Detail: detail, Suggested: "false"}
	if suggested {
		q.Suggested = "true"
	}
	answer, err := w.ask(ctx, q)
	return answer == "true", err
}

func joinNames(names []string) string {
	if len(names) == 0 {
		return none
	}
	return strings.Join(names, ",")
}

func splitNames(value string) []string {
	return slices.DeleteFunc(strings.Split(value, ","), func(name string) bool { return name == none })
}
