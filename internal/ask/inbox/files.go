package inbox

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/answerfile"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// settleTime is how long a file must stay the same to count as saved.
const settleTime = 200 * time.Millisecond

// Pickup is what an answer file held: an answer, which is now saved, or else a problem.
type Pickup struct {
	Number  int64      `json:"number"`
	Ref     review.Ref `json:"-"`
	File    string     `json:"file"`
	Answer  string     `json:"answer,omitempty"`
	Problem string     `json:"problem,omitempty"`
}

// Files reads the answer files, and reports each save once. It is not safe for concurrent use.
type Files struct {
	inbox   *Inbox
	watcher *answerfile.Watcher
}

// Files starts afresh, so it also finds what was saved while nothing was watching.
func (b *Inbox) Files() *Files { return &Files{b, answerfile.NewWatcher(b.dir)} }

// Collect saves the answers in the files, and removes the files of settled questions. It moves no pull request.
func (f *Files) Collect(ctx context.Context) ([]Pickup, error) {
	pickups, err := f.poll(ctx)
	if err != nil || !f.watcher.Pending() {
		return pickups, err
	}
	if err := f.inbox.app.Clock.Sleep(ctx, settleTime); err != nil {
		return pickups, err
	}
	confirmed, err := f.poll(ctx)
	if pickups = append(pickups, confirmed...); err != nil {
		return pickups, err
	}
	// This one removes the files that have just been taken.
	late, err := f.poll(ctx)
	return append(pickups, late...), err
}

func (f *Files) poll(ctx context.Context) ([]Pickup, error) {
	numbers, err := answerfile.Numbers(f.inbox.dir)
	if err != nil {
		return nil, err
	}
	var questions []store.Question
	for _, number := range numbers {
		q, err := f.inbox.db.QuestionByNumber(ctx, number)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		if q.Person == app.Me {
			questions = append(questions, q)
		}
	}
	saves, err := f.watcher.Poll(questions)
	var pickups []Pickup
	for _, saved := range saves {
		q := saved.Question
		pickup := Pickup{Number: q.Number, Ref: q.Ref, File: answerfile.URL(saved.Path)}
		if saved.Problem == nil {
			saved.Problem = f.inbox.Save(ctx, q, saved.Answer)
		}
		if saved.Problem != nil {
			pickup.Problem = text.Clean(saved.Problem.Error())
		} else {
			pickup.Answer = text.Clean(q.Chosen(saved.Answer).Label)
		}
		pickups = append(pickups, pickup)
	}
	return pickups, err
}

// News is what happened in catching up.
type News struct {
	Pickups []Pickup   `json:"picked_up,omitempty"`
	Moved   []Progress `json:"moved,omitempty"`
}

// CatchUp collects the files, and moves their pull requests and the stalled ones. What it reports is good even beside an error.
func (f *Files) CatchUp(ctx context.Context) (News, error) {
	pickups, err := f.Collect(ctx)
	stalled, stalledErr := f.inbox.stalled(ctx)
	news := News{Pickups: pickups}
	for _, ref := range stalled {
		news.Moved = append(news.Moved, f.inbox.Move(ctx, ref))
	}
	news.Moved = append(news.Moved, f.inbox.MoveFor(ctx, pickups, stalled...)...)
	return news, errors.Join(err, stalledErr)
}

// MoveFor moves each pull request that was answered in a file, once, except those that are moved already.
func (b *Inbox) MoveFor(ctx context.Context, pickups []Pickup, moved ...review.Ref) []Progress {
	var all []Progress
	for _, pickup := range pickups {
		done := slices.ContainsFunc(moved, func(ref review.Ref) bool { return ref.Key() == pickup.Ref.Key() })
		if !done && pickup.Problem == "" && pickup.Ref != (review.Ref{}) {
			all, moved = append(all, b.Move(ctx, pickup.Ref)), append(slices.Clip(moved), pickup.Ref)
		}
	}
	return all
}
