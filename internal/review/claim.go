package review

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// SummaryKey is the hidden key of a summary comment that makes no claim, as the first release wrote it.
const SummaryKey = "summary"

// Claim is a loop's word, hidden in its summary comment, that it has the pull request. Loops that share no database go by it.
type Claim struct {
	Loop string `json:"loop"`
	// Turn grows with each takeover.
	Turn   int    `json:"turn"`
	Stance Stance `json:"stance"`
	// At is when it was made, by its own loop's clock.
	At time.Time `json:"at"`
}

// Stance is what a loop is doing, which says how long its silence may last. Its values are posted, so they never change.
type Stance string

// The stances.
const (
	Working Stance = "working"
	// Watching: it waits for others to clear the way.
	Watching Stance = "watching"
	// Waiting: it waits for its person, whose answer starts it again even if its process has ended.
	Waiting Stance = "waiting"
	// Left: it has finished or was stopped.
	Left Stance = "left"
)

// Lasts is how long a claim holds without being renewed. A stance of a later version counts as Working.
func (s Stance) Lasts() time.Duration {
	switch s {
	case Left:
		return 0
	case Watching:
		return 4 * time.Hour
	case Waiting:
		return 24 * time.Hour
	default:
		return time.Hour
	}
}

// Key gives the hidden key of a summary that makes the claim.
func (c Claim) Key() string {
	if c.Loop == "" {
		return SummaryKey
	}
	return fmt.Sprintf("%s/%s/%d/%s/%d", SummaryKey, c.Loop, c.Turn, c.Stance, c.At.Unix())
}

// ClaimIn reads the claim that a comment ends with.
func ClaimIn(body string) (Claim, bool) {
	const fields = 5
	key, marked := MarkerOf(body)
	parts := strings.Split(key, "/")
	if !marked || len(parts) < fields || parts[0] != SummaryKey || parts[1] == "" {
		return Claim{}, false
	}
	turn, errTurn := strconv.ParseInt(parts[2], 10, 32)
	at, errAt := strconv.ParseInt(parts[4], 10, 64)
	return Claim{Loop: parts[1], Turn: int(turn), Stance: Stance(parts[3]), At: time.Unix(at, 0).UTC()}, errTurn == nil && errAt == nil
}

// Named is the name that the loop's claims go by. It is saved so that it outlasts a change of machine.
type Named struct {
	Loop string `json:"loop"`
}

func (Named) kind() string                   { return "named" }
func (e Named) apply(st *State, _ time.Time) { st.Posts.Loop = e.Loop }

// routine reports whether an event only keeps a claim up, and so is no sign that anything has happened.
func routine(event Event) bool {
	switch e := event.(type) {
	case Named:
		return true
	case Summarized:
		return e.OnlyClaim
	case Began:
		return e.Action == ActClaim
	case Ended:
		return e.Action == ActClaim
	case Failed:
		return e.Action == ActClaim
	}
	return false
}
