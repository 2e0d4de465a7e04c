package several

import (
	"time"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// lookAgain is the longest that a resting pull request goes unread. A check, or a push to its base, shows in no listing.
const lookAgain = time.Hour

// staleDays of silence mark a pull request as given up. Its checks passed against another base, and its author may have forgotten it.
const staleDays = 60

// A member is one of a group's pull requests. Only the group's own goroutine touches it.
type member struct {
	ref review.Ref
	// listed is the newest listing's word, and taken the one from before the last run.
	listed, taken forge.OwnPR
	// gone is true once the listing lacks it.
	gone bool

	running bool
	// checking is true until its preflight is over.
	checking bool
	// hadLoop is true once a loop has run for it.
	hadLoop bool
	// again is true if the pull request that it is stacked on has ended since its last run began.
	again        bool
	wokenAt      time.Time
	base, branch string
	shown        map[review.QuestionID]bool

	endedAt  time.Time
	failures int
	held     bool
	// left is zero if the last run gave a result, whose phase outcome is.
	left    Left
	outcome review.Phase
	code    cmdutil.ExitCode
	// told is what was last said of it.
	told string
}

// setAside gives the reason, if the listing has one, to start no loop.
func (m *member) setAside(now time.Time) error {
	switch {
	case m.gone:
		return nil
	case m.listed.Archived:
		return errArchived
	case m.listed.Draft:
		return ErrDraft
	case !m.listed.UpdatedAt.IsZero() && now.Sub(m.listed.UpdatedAt) > staleDays*24*time.Hour:
		return errStale
	}
	return nil
}

// due reports whether a member that has had its turn is to have another. gap is the crowd's least time between looks.
func (m *member) due(now time.Time, watching bool, gap time.Duration) bool {
	since := now.Sub(m.endedAt)
	switch {
	case m.running || m.setAside(now) != nil:
		return false
	case m.again, m.taken.Draft != m.listed.Draft, m.taken.Archived != m.listed.Archived:
		return true
	case !watching || m.gone || m.outcome == review.PhaseMerged || since < max(gap, listEvery/2):
		return false
	case m.held: // to ask again costs no request
		return true
	case m.failures > 0 && since >= backoff(listEvery, m.failures, lookAgain):
		return true
	}
	return !m.taken.UpdatedAt.Equal(m.listed.UpdatedAt) || since >= lookAgain
}

// backoff doubles a wait with each failure after the first.
func backoff(first time.Duration, failures int, most time.Duration) time.Duration {
	return min(first<<min(failures-1, 10), most)
}

// worst gives the exit code for several pull requests.
func worst(members []*member) error {
	for _, code := range []cmdutil.ExitCode{cmdutil.ExitError, cmdutil.ExitWaiting, cmdutil.ExitNotReady} {
		for _, m := range members {
			if m.code == code {
				return code
			}
		}
	}
	return nil
}
