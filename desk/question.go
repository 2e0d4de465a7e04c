package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// State says what a program is to do about a question.
type State string

// The states.
const (
	// GoAhead: take the recommended option. It shows in `buddhi digest`, where a person can overrule it.
	GoAhead State = "go_ahead"
	// Asked: it is in the inbox, and pings.
	Asked State = "asked"
	// Deferred: it is in the inbox, and does not ping for now. That is no consent.
	Deferred State = "deferred"
	// Answered: act on the Answer.
	Answered State = "answered"
	// SetAside: nothing is saved, and the Outcome says why. It was discarded, converged, resolved, stopped or postponed.
	SetAside State = "set_aside"
)

// Question is where a key stands.
type Question struct {
	Key   string
	State State
	// Number is what a person types in `buddhi answer` and `buddhi overrule`.
	Number  int64
	Title   string
	Detail  string
	Options []string
	// Reason is the kernel's.
	Reason string
	// Answer is the chosen option, or the person's own words. Agreed says that it is the recommended one.
	Answer string
	Agreed bool
	// Outcome is set by the call of [Desk.Ask] that had the kernel judge it.
	Outcome buddhi.Outcome
}

// ErrNoQuestion is wrapped by the error for a key that was never asked, or is done with.
var ErrNoQuestion = errors.New("no such question")

const maxName, maxTitle, maxDetail = 1024, 1200, 64 << 10

// Ask has the kernel judge an item, which needs a Key. Until [Desk.Done], the same key is the same question: asking again
// charges nothing, pings nobody, and gives any answer. But an answer, or leave to go ahead, covers no higher stakes than it was given at.
// With no scope in the grant, the desk's name is the scope.
func (d *Desk) Ask(ctx context.Context, item buddhi.Item, grant buddhi.Grant) (Question, error) {
	if err := checkName("the item's Key", item.Key); err != nil {
		return Question{}, err
	}
	if item.Children != nil {
		return Question{}, fmt.Errorf("%q is a stream: ask about each of its items", item.Key)
	}
	grant.Scope = cmp.Or(grant.Scope, buddhi.Root.Child(d.name))
	var outcome buddhi.Outcome
	// Each filing is read back, since an answer or another process may have come first.
	for filed := false; ; filed = true {
		last, live, err := d.last(ctx, item.Key)
		if err != nil {
			return Question{}, err
		}
		if live && item.Stakes <= last.Stakes && (filed || !last.State.Open() || last.Unasked) {
			q, err := d.collect(ctx, last)
			q.Outcome = outcome
			return q, err
		}
		id, judged := review.QuestionID("d"+review.Digest(d.person, d.subject(item.Key), strconv.FormatInt(last.Number, 10))), item
		if live && last.State.Open() && !last.Unasked {
			id, judged.Stakes, judged.Confidence = last.ID, max(item.Stakes, last.Stakes), min(item.Confidence, last.Confidence)
		} else if live && last.Overruled() {
			judged.Confidence = 0 // the person has said No to less
		}
		if outcome, err = d.file(ctx, id, judged, grant); err != nil {
			return Question{}, err
		}
		_, kept := offerOf(store.Offer{Unasked: true}, outcome)
		if !kept {
			return Question{Key: item.Key, State: SetAside, Reason: outcome.Reason.String(), Outcome: outcome},
				d.db.CloseQuestions(ctx, []review.QuestionID{id}, outcome.Reason.String(), d.cfg.Now())
		}
		if saved, err := d.db.Question(ctx, id); err != nil || saved.State.Open() {
			q := d.view(saved)
			q.Outcome = outcome
			return q, err
		}
	}
}

func (d *Desk) file(ctx context.Context, id review.QuestionID, item buddhi.Item, grant buddhi.Grant) (buddhi.Outcome, error) {
	q := review.Question{
		ID: id, Kind: review.AskAgent, Source: d.name, Stakes: item.Stakes, Confidence: item.Confidence, FreeText: true,
		Title: text.Line(text.Clean(cmp.Or(item.Question, item.Payload, item.Key)), maxTitle),
	}
	if detail := text.Cut(text.Clean(item.Payload), maxDetail); detail != q.Title {
		q.Detail = detail
	}
	labels, starred := item.Options, item.Recommended
	if len(labels) == 0 {
		labels, starred = d.cfg.Pack.Options, d.cfg.Pack.Recommended
	}
	if starred < 0 || starred >= len(labels) {
		return buddhi.Outcome{}, fmt.Errorf("%q: Recommended must be an index into its Options, counted from 0", item.Key)
	}
	q.Starred = starred
	for _, label := range labels {
		q.Options = append(q.Options, review.Option{Label: text.Line(text.Clean(label), maxTitle), Effect: review.EffectReply})
	}
	draft := store.Offer{Question: q, Scope: string(grant.Scope), Subject: d.subject(item.Key), Unasked: true}
	item.ID, item.Key, item.Source = cmp.Or(item.ID, item.Key), string(id), cmp.Or(item.Source, d.name)
	outcomes, err := d.File(ctx, []buddhi.Item{item}, grant, map[string]store.Offer{item.Key: draft})
	if err != nil {
		return buddhi.Outcome{}, err
	}
	return outcomes[0], nil
}

// Question gives where a key stands. Once it has given an answer, the person can no longer take that back.
func (d *Desk) Question(ctx context.Context, key string) (Question, error) {
	q, err := d.find(ctx, key)
	if err != nil {
		return Question{}, err
	}
	return d.collect(ctx, q)
}

// collect is view for a question that may have an answer. One from a page is held back for the seconds of its Undo.
func (d *Desk) collect(ctx context.Context, saved store.Question) (Question, error) {
	saved, err := d.db.Collect(ctx, saved, d.cfg.Now())
	if err != nil {
		return Question{}, err
	}
	return d.view(saved), nil
}

// Waiting lists this program's open questions, the gravest first.
func (d *Desk) Waiting(ctx context.Context) ([]Question, error) {
	open, err := d.db.Questions(ctx, store.QuestionFilter{Person: d.person, Open: true})
	return d.views(open), err
}

// Answer saves what a person said: an option's number from 1, its words, or their own. The first answer stands.
// An answer to what went ahead overrules it.
func (d *Desk) Answer(ctx context.Context, key, said string) error {
	q, err := d.find(ctx, key)
	if err != nil {
		return err
	}
	answer, err := q.ParseAnswer(said)
	if err != nil {
		return fmt.Errorf("answering %q: %w", key, err)
	}
	answer.At = d.cfg.Now()
	switch {
	case q.State == store.Answered && q.Chosen(q.Answer).Label == q.Chosen(answer).Label:
		return nil
	case q.State == store.WentAhead:
		return d.db.Overrule(ctx, q.ID, answer)
	}
	return d.db.Answer(ctx, q.ID, answer)
}

// Done closes a key: its question leaves the inbox, and the next [Desk.Ask] with it is a new one. An unknown key is no error.
func (d *Desk) Done(ctx context.Context, key string) error {
	q, live, err := d.last(ctx, key)
	if err != nil || !live {
		return err
	}
	return d.db.Retire(ctx, q.ID, d.name+" no longer needs it", d.cfg.Now())
}

// last gives a key's newest question, and whether that still stands for the key.
func (d *Desk) last(ctx context.Context, key string) (q store.Question, live bool, err error) {
	never := time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)
	found, err := d.db.OnSubject(ctx, d.person, d.subject(key), never)
	if err != nil || len(found) == 0 {
		return q, false, err
	}
	return found[0], !found[0].Retired && found[0].State != store.Closed, nil
}

func (d *Desk) find(ctx context.Context, key string) (store.Question, error) {
	q, live, err := d.last(ctx, key)
	if err == nil && !live {
		err = fmt.Errorf("%q: %w", key, ErrNoQuestion)
	}
	return q, err
}

// subject cannot be ambiguous, since a name has no control character.
func (d *Desk) subject(key string) string { return d.name + "\n" + key }

func (d *Desk) foreign(q store.Question) bool {
	return d.name != "" && !strings.HasPrefix(q.Subject, d.subject(""))
}

func checkName(what, name string) error {
	if strings.TrimSpace(name) == "" || len(name) > maxName || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%s must be one line of text, not blank, of at most %d bytes", what, maxName)
	}
	return nil
}

func (d *Desk) views(saved []store.Question) (own []Question) {
	for _, q := range saved {
		if !d.foreign(q) {
			own = append(own, d.view(q))
		}
	}
	return own
}

func (d *Desk) view(saved store.Question) Question {
	q := Question{
		Key: strings.TrimPrefix(saved.Subject, d.subject("")), State: Deferred,
		Number: saved.Number, Title: saved.Title, Detail: saved.Detail, Reason: saved.Reason,
	}
	for _, option := range saved.Options {
		q.Options = append(q.Options, option.Label)
	}
	switch {
	case saved.State == store.Answered:
		q.State, q.Answer, q.Agreed = Answered, saved.Chosen(saved.Answer).Label, !saved.Overruled()
	case saved.Unasked:
		q.State = GoAhead
	case saved.State == store.Asked:
		q.State = Asked
	}
	return q
}
