package bots

import (
	"strconv"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
)

// retry is when a quota notice says to come back: after a wait, at a time, or, if both are zero, never.
type retry struct {
	wait time.Duration
	at   time.Time
}

func (r retry) from(said time.Time) time.Time {
	if r.wait > 0 {
		return said.Add(r.wait)
	}
	return r.at
}

const (
	amountWords = `(\d{1,6}(?:\.\d+)?|\ban? |\bone ) ?(days?|hours?|hrs?|minutes?|mins?|seconds?|secs?|[dhms])`
	noticeSize  = 2 << 10
)

var (
	retryAmount = text.Pattern(amountWords)
	retryWait   = text.Pattern(`\b(?:wait(?: for| up to)?|(?:available|again|retry|resets?) (?:in|after)):? (?:about |~)?((?:` + amountWords + `(?:,? and |,? )?)+)\b`)
	retryTime   = text.Pattern(`\b(?:at|on|until|after):? (\d{4}-\d\d-\d\d)[t ](\d\d:\d\d)(:\d\d)?(?:\.\d+)? ?(z|utc|[-+]\d\d:\d\d)`)
)

func retryOf(d *document) retry {
	return retryIn(render(d.lines, func(l line) bool { return !l.code }))
}

func retryIn(notice string) retry {
	notice = tidy(strings.ReplaceAll(text.Cut(notice, noticeSize), "*", ""))
	if found := retryWait().FindStringSubmatch(notice); found != nil {
		var wait time.Duration
		for _, part := range retryAmount().FindAllStringSubmatch(found[1], 4) {
			amount, err := strconv.ParseFloat(part[1], 64)
			if err != nil {
				amount = 1 // "a minute"
			}
			unit := map[byte]time.Duration{'d': 24 * time.Hour, 'h': time.Hour, 'm': time.Minute, 's': time.Second}[part[2][0]]
			const year = 365 * 24 * time.Hour
			wait += time.Duration(min(amount*float64(unit), float64(year)))
		}
		// "Wait 0 minutes" still invites a retry.
		return retry{wait: max(wait, time.Second)}
	}
	if found := retryTime().FindStringSubmatch(notice); found != nil {
		seconds, zone := found[3], found[4]
		if seconds == "" {
			seconds = ":00"
		}
		if zone == "z" || zone == "utc" {
			zone = "Z"
		}
		if at, err := time.Parse(time.RFC3339, found[1]+"T"+found[2]+seconds+zone); err == nil {
			return retry{at: at.UTC()}
		}
	}
	return retry{}
}
