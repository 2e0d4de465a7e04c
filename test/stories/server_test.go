package stories

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/cli/loopview"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/server/serve"
	"github.com/buddhi/buddhi/internal/store"
)

// keepsFailing is how long a story watches a server try again, where a command would have ended with an error.
const keepsFailing = 2 * time.Hour

// A server takes the place of the commands that run a loop. It stands in for the job queue, which keeps real time:
// it calls the real Fleet's Step when that asked to be called, or when a webhook would have come.
type server struct {
	*stage
	log clitest.Output
	// flags are those of each pull request's last review-pr.
	flags map[int][]string
	// until is when a server that was started for a fixed time stops.
	until time.Time
}

// run gives what a command comes to on a server. Those that only read the database are run as they are.
func (s *server) run(ctx context.Context, args []string) clitest.Result {
	switch args[0] {
	case "review-pr":
		pr, flags := s.pr, args[1:]
		if len(flags) > 0 && !strings.HasPrefix(flags[0], "-") {
			pr, flags = s.Repo.PR(s.number(flags[0])), flags[1:]
		}
		s.flags[pr.Number()] = flags
		result := s.serve(ctx, pr)
		if slices.Contains(flags, "--json") {
			result.Stdout += s.Run("explain", fmt.Sprint(pr.Number()), "--json").Stdout
		}
		return result
	case "answer": // as the web inbox does
		q, err := s.db().QuestionByNumber(ctx, int64(s.number(args[1])))
		s.must(err)
		answer, err := q.ParseAnswer(strings.Join(args[2:], " "))
		s.must(err)
		answer.At = s.Now()
		s.must(s.db().Answer(ctx, q.ID, answer))
		return s.serve(ctx, s.Repo.PR(q.Ref.Number))
	case "logs":
		return clitest.Result{Stdout: s.log.String()}
	}
	return s.RunWith(ctx, cmdutil.Streams{}, args...)
}

// serve starts a server whose settings are the flags, and stops it where review-pr would end.
func (s *server) serve(ctx context.Context, pr *hub.PR) clitest.Result {
	logged := len(s.log.String())
	fleet, patience := s.start(ctx, s.flags[pr.Number()])
	s.must(s.db().Track(ctx, s.Ref(pr), clitest.User, s.Now()))
	var status review.Status
	for began := s.Now(); ctx.Err() == nil; {
		var wakeAt time.Time
		if status, wakeAt = s.stepOnce(ctx, fleet, pr); status.Phase.Final() || status.Phase.Ended() && s.until.IsZero() {
			break
		}
		giveUp := s.until
		if giveUp.IsZero() && (status.Phase == review.PhaseWaiting || status.Phase == review.PhaseBlocked) {
			giveUp = slices.MaxFunc([]time.Time{began, status.Since}, time.Time.Compare).Add(patience)
		}
		if giveUp.IsZero() && status.Phase == review.PhasePaused && status.Stale {
			giveUp = status.Since.Add(keepsFailing)
		}
		if !s.rest(ctx, pr, wakeAt, giveUp) {
			break
		}
	}
	code, _ := errors.AsType[cmdutil.ExitCode](loopview.Exit(status.Phase))
	return clitest.Result{Code: code, Stdout: s.log.String()[logged:] + loopview.Verdict(status.Phase, status.Why)}
}

func (s *server) start(ctx context.Context, args []string) (fleet *serve.Fleet, patience time.Duration) {
	a := s.App()
	var loop looprun.Flags
	flags := pflag.NewFlagSet("review-pr", pflag.ContinueOnError)
	loop.Register(flags)
	flags.Bool("json", false, "")
	s.must(flags.Parse(args))
	o, err := serve.OptionsFrom(a.Env)
	s.must(err)
	o.Flags, err = loop.Layer(a)
	s.must(err)
	o.Flags.Serve.Repos, o.Flags.Serve.Forks, o.Flags.Serve.UnsandboxedTests = &config.Names{s.Repo.Name()}, new(true), new(true)
	o.Rhythm, o.Log = serve.RhythmFor(true), serve.NewLog(&s.log, slog.LevelInfo, false)
	o.Rhythm.Steady = true
	fleet, err = serve.NewFleet(ctx, a, o)
	s.must(err)
	settings, err := a.Settings(o.Flags)
	s.must(err)
	return fleet, settings.AnswerTimeout
}

func (s *server) stepOnce(ctx context.Context, fleet *serve.Fleet, pr *hub.PR) (review.Status, time.Time) {
	db, lasting := s.db(), s.tb.Context()
	tracked, err := db.PR(lasting, s.Ref(pr))
	s.must(err)
	lease, err := db.Acquire(lasting, tracked.Ref, store.Owner{}, s.Now(), time.Minute)
	s.must(err)
	wakeAt, err := fleet.Step(ctx, tracked, lease)
	if ctx.Err() == nil {
		s.must(err)
	}
	s.must(db.Release(lasting, lease))
	tracked, err = db.PR(lasting, tracked.Ref)
	s.must(err)
	return tracked.Status, wakeAt
}

// rest lets time pass until the next step is due. It reports false if the server is stopped first.
func (s *server) rest(ctx context.Context, pr *hub.PR, wakeAt, stopAt time.Time) bool {
	for heard := webhooks(pr); ctx.Err() == nil; {
		switch now := s.Now(); {
		case !stopAt.IsZero() && !now.Before(stopAt):
			return false
		case !wakeAt.IsZero() && !now.Before(wakeAt), webhooks(pr) != heard:
			return true
		}
		happening, _ := s.Hub.Next()
		times := slices.DeleteFunc([]time.Time{wakeAt, stopAt, happening, s.nextAppointment()}, time.Time.IsZero)
		if len(times) == 0 {
			s.failf("nothing will ever wake it:\n%s", &s.log)
		}
		s.pass(slices.MinFunc(times, time.Time.Compare).Sub(s.Now()))
	}
	return false
}

// webhooks counts what the forge has told the server of. It sends nothing for a reaction.
func webhooks(pr *hub.PR) int { return len(pr.Events()) - len(pr.Events(hub.Reacted)) }

// runFor is the step "serve 2h FLAGS": the server runs for so long, or until the pull request is merged or closed.
func (s *server) runFor(args []string) {
	s.until = s.Now().Add(s.duration(args[0]))
	s.buddhi(append([]string{"review-pr", fmt.Sprint(s.pr.Number())}, args[1:]...))
	s.until = time.Time{}
}
