package review

import (
	"errors"
	"fmt"
	"time"
)

// ErrNeedsConsent says that tests exist, and that the user has not said whether to run them.
var ErrNeedsConsent = errors.New("the tests are the author's code, and need the user's consent")

// ErrHeadMoved says that a write named a head that is no longer the pull request's.
var ErrHeadMoved = errors.New("the head has moved")

// ErrBehind says that a merge was refused because the branch rules want the head up to date with the base.
var ErrBehind = errors.New("the branch is behind its base")

// These say that the forge has turned a merge down for now. They are no refusals, since they pass without a person.
var (
	ErrStillChecking = errors.New("the server is still checking it")
	ErrMergeRace     = errors.New("another merge came first")
)

// ErrLongLived says that a branch was not deleted, because it is the default, is protected or has been a base.
var ErrLongLived = errors.New("it is long-lived")

// ErrCommitGone says that a commit is neither in the clone nor to be fetched.
var ErrCommitGone = errors.New("not in the repository any more")

// LimitError says that the forge or the model will do no more work until a known time.
type LimitError struct {
	What  string // such as "GitHub's rate limit"
	Until time.Time
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s holds until %s", e.What, e.Until.Format(time.RFC3339))
}

// RefusedError is a definite no: nothing happened, and trying again will not help until a person acts.
// After any other error a write may or may not have happened.
type RefusedError struct {
	Problem string
	Cure    string // what to do next; may be empty
}

func (e *RefusedError) Error() string {
	if e.Cure == "" {
		return e.Problem
	}
	return e.Problem + ": " + e.Cure
}
