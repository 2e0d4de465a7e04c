package github_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge/github"
	"github.com/buddhi/buddhi/internal/review"
)

func (w *world) settle(threads []string) []review.ThreadWritten {
	var writes []review.ThreadWrite
	for _, thread := range threads {
		writes = append(writes, review.ThreadWrite{Thread: thread, Body: `Fixed "}) {` + thread, Resolve: true, Fixed: true})
	}
	return w.client.WriteThreads(w.Context(), review.PullRequest{Ref: first}, writes)
}

// progress has a letter for each thread: resolved (R), only answered (a), or untouched (-).
func progress(written []review.ThreadWritten) (letters string) {
	for _, r := range written {
		switch {
		case r.Replied && r.Resolved && r.Err == nil:
			letters += "R"
		case r.Replied && !r.Resolved && r.Err != nil:
			letters += "a"
		case !r.Replied && !r.Resolved && r.Err != nil:
			letters += "-"
		default:
			letters += "?"
		}
	}
	return letters
}

// progressOnGitHub is progress as the other side sees it.
func (w *world) progressOnGitHub() (letters string) {
	for _, thread := range w.pr.View().Threads {
		answered := len(thread.Comments) == 2 && strings.HasSuffix(thread.Comments[1].Body, thread.ID)
		switch {
		case answered && thread.Resolved:
			letters += "R"
		case answered:
			letters += "a"
		case len(thread.Comments) == 1 && !thread.Resolved:
			letters += "-"
		default:
			letters += "?"
		}
	}
	return letters
}

func TestEachReplyAndResolveHasItsOwnOutcome(t *testing.T) {
	for name, c := range map[string]struct {
		operation     string
		fault         hub.Fault
		known, actual string
	}{
		"one reply fails":          {"Reply", hub.Fault{FailMutation: 2}, "R-R", "R-R"},
		"one resolve fails":        {"Resolve", hub.Fault{FailMutation: 3}, "RRa", "RRa"},
		"the replies' reply lost":  {"Reply", hub.Fault{LoseReply: true}, "---", "aaa"},
		"the resolves' reply lost": {"Resolve", hub.Fault{LoseReply: true}, "aaa", "RRR"},
		"the payloads fail":        {"Reply", hub.Fault{FailField: "comment"}, "---", "aaa"},
		"a limit, waited out":      {"Reply", hub.Fault{SecondaryLimit: 1}, "RRR", "RRR"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, hub.RepoConfig{})
			w.faultOn(operation(c.operation), 1, c.fault)
			w.equal("known", progress(w.settle(w.threads(3))), c.known)
			w.equal("actual", w.progressOnGitHub(), c.actual)
		})
	}
}

func TestThreadsGoTwentyAtATimeUntilARequestFails(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.hub.SetFaults(func(hub.Request) hub.Fault {
		if w.hub.Usage().Requests == 2 {
			return hub.Fault{Status: http.StatusBadGateway}
		}
		return hub.Fault{}
	})
	want := strings.Repeat("R", 20) + strings.Repeat("-", 25)
	w.equal("known", progress(w.settle(w.threads(45))), want)
	w.equal("actual", w.progressOnGitHub(), want)
	w.equal("requests", w.hub.Usage().Requests, 3)
}

func TestAThreadThatIsGoneOrNotOursIsRefusedAlone(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.client = w.as("stranger")
	written := w.settle(append(w.threads(1), "PRRT_gone"))
	w.equal("known", progress(written), "a-")
	w.refused(written[0].Err, "use a token")
	w.refused(written[1].Err, "check the name")
}

func TestALimitHalfwayThroughRepeatsNoReply(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.faultOn(operation("Reply"), always, hub.Fault{FailMutation: 2})
	w.rewrite(strings.NewReplacer("Something went wrong while executing your query.", "was submitted too quickly").Replace)
	written := w.settle(w.threads(2))
	w.equal("known and actual", []string{progress(written), w.progressOnGitHub()}, []string{"R-", "R-"})
	w.limited(written[1].Err, 70*time.Second)
}

func TestAReplyInsideAnUnsubmittedReviewResolvesNothing(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.rewrite(strings.NewReplacer("SUBMITTED", "PENDING").Replace)
	w.refused(w.settle(w.threads(1))[0].Err, "submit or discard")
	w.equal("actual", w.progressOnGitHub(), "a")
}

func TestEnterpriseServerGetsNoResolutionReason(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.client = w.connect(github.Options{Host: "git.example", APIURL: "https://git.example/api/v3", Token: w.hub.Token("author")})
	w.equal("known", progress(w.settle(w.threads(1))), "R")
	w.equal("reason", w.pr.Events(hub.Resolved)[0].Body, "")
}
