package serve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// A command is a /buddhi comment.
type command struct {
	verb verb
	// object is the fix or the ruling that it names.
	object string
}

type verb string

// The verbs that are no order for the loop. The others are a review.OrderKind.
const (
	start   verb = "start"
	rulings verb = "rulings"
	forget  verb = "forget"
	help    verb = "help"
)

const usage = "Anyone with write access can comment one of these, alone: `/buddhi stop`, `/buddhi resume`, `/buddhi merge on`, " +
	"`/buddhi merge off`, `/buddhi revert COMMIT`, `/buddhi rulings`, `/buddhi forget NUMBER`."

var plainCommands = map[string]verb{
	"": start, "help": help, "rulings": rulings, "stop": verb(review.OrderStop), "resume": verb(review.OrderResume),
	"merge on": verb(review.OrderMergeOn), "merge off": verb(review.OrderMergeOff),
}

// parseCommand takes a slip of a word or two for a call for help. A sentence is no command, and stays a finding.
func parseCommand(body string) (command, bool) {
	words := strings.Fields(strings.ToLower(strings.TrimRight(strings.TrimSpace(body), ".!")))
	if len(words) == 0 || len(words) > 3 || words[0] != "/buddhi" {
		return command{}, false
	}
	if v, ok := plainCommands[strings.Join(words[1:], " ")]; ok {
		return command{verb: v}, true
	}
	if v := verb(words[1]); len(words) == 3 && (v == forget || v == verb(review.OrderRevert)) {
		return command{v, words[2]}, true
	}
	return command{verb: help}, true
}

// listening is a forge that obeys the commands in each snapshot before the loop plans from it, and leaves them out of it.
type listening struct {
	forge.Forge
	fleet *Fleet
	// since is when the loop last did anything before this step. An older bare /buddhi has had its effect.
	since time.Time
	// replied holds this step's replies, which the forge may not show yet.
	replied map[string]bool
}

func (l *listening) Snapshot(ctx context.Context, ref review.Ref) (review.Snapshot, error) {
	snap, err := l.Forge.Snapshot(ctx, ref)
	if err != nil || len(snap.Gaps) > 0 {
		return snap, err
	}
	for _, c := range snap.Comments {
		if key, ok := review.MarkerOf(c.Body); ok && c.Mine {
			l.replied[key] = true
		}
	}
	var rest []review.Comment
	for _, c := range snap.Comments {
		cmd, ok := parseCommand(c.Body)
		if !ok || !byWriter(c) {
			rest = append(rest, c)
		} else if snap.PR.State == review.PROpen {
			if err := l.hear(ctx, ref, snap.PR, c, cmd); err != nil {
				return snap, err
			}
		}
	}
	snap.Comments = rest
	return snap, nil
}

func byWriter(c review.Comment) bool {
	return c.Author.Writer && !c.Author.Bot && (c.Editor == nil || c.Editor.Writer && !c.Editor.Bot)
}

// hear acts and then replies. The reply marks the command as done, and without one the act is safe to repeat.
func (l *listening) hear(ctx context.Context, ref review.Ref, pr review.PullRequest, c review.Comment, cmd command) error {
	key := "command/" + review.Digest(c.ID, string(cmd.verb), cmd.object)
	if l.replied[key] || cmd.verb == start && !c.CreatedAt.After(l.since) {
		return nil
	}
	order := review.Order{ID: key, By: personOf(c.Author.Login), At: slices.MaxFunc([]time.Time{c.CreatedAt, c.EditedAt}, time.Time.Compare)}
	reply, err := l.fleet.obey(ctx, ref, cmd, order)
	if err != nil {
		return err
	}
	if l.replied[key] = true; reply == "" {
		return nil
	}
	if err := l.PostComment(ctx, pr, "", review.Marked(reply, key)); err != nil && ctx.Err() == nil {
		l.fleet.log.Warn("cannot reply to a command", "pr", ref.String(), "error", err)
	}
	return nil
}

var confirmations = map[review.OrderKind]string{
	review.OrderStop:     "Stopped. Nothing is pushed or merged until `/buddhi resume`.",
	review.OrderResume:   "Going on.",
	review.OrderMergeOn:  "Merging is on: this is merged once it is ready.",
	review.OrderMergeOff: "Merging is off: this is left to you once it is ready.",
}

func (f *Fleet) obey(ctx context.Context, ref review.Ref, cmd command, order review.Order) (reply string, err error) {
	order.Kind = review.OrderKind(cmd.verb)
	switch cmd.verb {
	case help:
		return "Nothing was changed. " + usage, nil
	case rulings:
		return f.listRulings(ctx, ref.Repo)
	case forget:
		return f.forgetRuling(ctx, ref.Repo, cmd.object)
	case start:
		order.Kind = review.OrderResume
		return "", f.db.Order(ctx, ref, order)
	case verb(review.OrderRevert):
		state, err := reconcile.Load(ctx, f.db, ref)
		if err != nil {
			return "", err
		}
		point, mistake := state.FindFix(cmd.object)
		if mistake != nil {
			reply = "Nothing was reverted: " + text.Inert(mistake.Error(), longestWhy) + "."
			return reply, err
		}
		order.Point = point.ID
		return "A new commit will revert " + point.Commit.Short() + ", and that finding will not be fixed again.", f.db.Order(ctx, ref, order)
	default:
		return confirmations[order.Kind], f.db.Order(ctx, ref, order)
	}
}

func (f *Fleet) listRulings(ctx context.Context, repo review.Repo) (string, error) {
	const most, longest = 50, 200
	all, err := f.db.Rulings(ctx, repo)
	if len(all) == 0 {
		return "This repository has no rulings.", err
	}
	var b strings.Builder
	fmt.Fprintf(&b, "This repository has %s. `/buddhi forget NUMBER` forgets one.\n", text.Count(len(all), "ruling"))
	for _, r := range slices.Backward(all[max(len(all)-most, 0):]) {
		fmt.Fprintf(&b, "\n- **%d** %s → %s", r.Number, text.Inert(r.Subject(), longest), text.Inert(r.Public(), longest))
	}
	if len(all) > most {
		b.WriteString("\n\nThe older ones are on the Rulings page.")
	}
	return b.String(), nil
}

func (f *Fleet) forgetRuling(ctx context.Context, repo review.Repo, typed string) (string, error) {
	all, err := f.db.Rulings(ctx, repo)
	i := slices.IndexFunc(all, func(r store.Ruling) bool { return strconv.FormatInt(r.Number, 10) == strings.TrimPrefix(typed, "#") })
	if i < 0 {
		return "This repository has no such ruling. `/buddhi rulings` lists their numbers.", err
	}
	if err := f.db.Forget(ctx, all[i].Number); err != nil && !errors.Is(err, store.ErrNotFound) {
		return "", err
	}
	return fmt.Sprintf("Ruling %d is forgotten, so its point will be asked about again.", all[i].Number), nil
}
