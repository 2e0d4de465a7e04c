package agent

import (
	"fmt"
	"net/http"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// limitWait is how long a usage limit is taken to last when it states no reset.
const limitWait = 30 * time.Minute

var (
	limitWords = text.Pattern(`(?i)(usage|spend|spending|billing|hard|daily|weekly|monthly|session|\d-hour)[ _](limit|cap|quota|budget)|` +
		`out of (extra )?usage|hit your .{0,30}limit|budget[ _](has been )?exceeded|(tokens|requests) per day`)
	resetDate  = text.Pattern(`(\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC`)
	resetAfter = text.Pattern(`(?i)(?:reset after|resets in|retry in|try again in) ((?:[\d.]+(?:ms|h|m|s))+)\b`)
)

// isLimit goes by the words, since vendors and gateways send an allowance that is used up as a 400, a 403 or a 429.
func isLimit(message string) bool {
	return limitWords().MatchString(message) && !mentions(message, "not your usage limit")
}

// statedReset reads "regain access on 2027-02-01 at 00:00 UTC" and "will reset after 2h3m10s". It is zero for any other words.
func statedReset(message string, now time.Time) time.Time {
	if m := resetDate().FindStringSubmatch(message); m != nil {
		at, _ := time.Parse("2006-01-02 15:04", m[1]+" "+m[2])
		return at
	}
	if m := resetAfter().FindStringSubmatch(message); m != nil {
		if wait, err := time.ParseDuration(m[1]); err == nil {
			return now.Add(wait)
		}
	}
	return time.Time{}
}

func (l *launcher) limited(until time.Time) error {
	if now := l.clock.Now(); until.IsZero() {
		until = now.Add(limitWait)
	} else if soon := now.Add(time.Minute); until.Before(soon) {
		until = soon // a reset in the past would make the caller spin
	}
	return &review.LimitError{What: l.name + "'s usage limit", Until: until}
}

// httpFailure sorts a failed model request by its words and its status. Zero means that no answer came.
func (l *launcher) httpFailure(status int, message, login string) error {
	problem := l.name + ": " + oneLine(message)
	switch {
	case isLimit(message):
		return l.limited(statedReset(message, l.clock.Now()))
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return &review.RefusedError{Problem: problem, Cure: login}
	case status == http.StatusPaymentRequired:
		return &review.RefusedError{Problem: problem, Cure: "add credit to the account, or use another login"}
	case status == http.StatusNotFound:
		return &review.RefusedError{Problem: problem, Cure: "name a model that this account can use"}
	case status == 0, status == http.StatusRequestTimeout, status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return fmt.Errorf("%w: %s", ErrUnavailable, problem)
	default:
		return unusable("%s", problem)
	}
}
