// Package forgetest holds every forge to the interface of package forge, with one suite.
// The suite goes by what a snapshot says the forge can do, and never by its name.
package forgetest

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// Role is a part that an account plays.
type Role string

// The roles.
const (
	Viewer    Role = "viewer"    // may write, and is no admin
	Colleague Role = "colleague" // may write
	Stranger  Role = "stranger"  // may only read
)

// Rules is what a world can require of the branch main.
type Rules struct {
	Checks    []string
	Approvals int
	UpToDate  bool
	// Queue is asked only of a forge that queues merges.
	Queue bool
}

// World is a repository whose default branch is main, and the other people who work on it. A call that fails ends the test.
type World interface {
	// Forge gives a client that is signed in as the Viewer, with a token that may also make repositories.
	Forge() forge.Forge
	Repo() review.Repo
	Login(Role) string
	// Commit has the Colleague write a file. A new branch starts at main.
	Commit(branch, path, text string) review.SHA
	Comment(by Role, pr review.Ref, body string)
	Review(by Role, pr review.Ref, state review.ReviewState, commit review.SHA, body string, remarks ...review.Remark)
	// Check reports on a commit. Where the forge gives logs, the check's log is its name and " broke".
	Check(pr review.Ref, commit review.SHA, name string, result review.CheckResult)
	// ArmAutoMerge has the Viewer turn on the forge's own auto-merge.
	ArmAutoMerge(pr review.Ref)
	Require(Rules)
	// OpenIssue has someone else than the Viewer open an issue.
	OpenIssue(by Role, title string)
	CloseIssue(number int)
	TurnIssuesOff()
}

// Run runs the suite, in a new world for each test.
func Run(t *testing.T, newWorld func(*testing.T) World) {
	for _, test := range []struct {
		name string
		run  func(*Scene)
	}{
		{"the account", account},
		{"repositories", repositories},
		{"permissions", permissions},
		{"files", files},
		{"issues", issues},
		{"finding pull requests", findingPulls},
		{"the viewer's pull requests", ownPulls},
		{"a pull request's state", pullState},
		{"what is said", conversation},
		{"summons", summons},
		{"comments and the description", ownComments},
		{"an own review", ownReview},
		{"replies", replies},
		{"checks", checks},
		{"earlier checks", pastChecks},
		{"approvals", approvals},
		{"auto-merge", autoMerge},
		{"a merge", merge},
		{"a branch that is behind", behind},
		{"the merge queue", queue},
		{"a dependency", dependency},
		{"a stack", stack},
		{"two pull requests from one branch", sharedBranch},
		{"two that go into each other", eachOther},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			test.run(NewScene(t, newWorld(t)))
		})
	}
}

// Scene is a world with one pull request by the Viewer, from the branch fix/cart, which adds cart.go.
type Scene struct {
	*testing.T
	World
	Client forge.Forge
	Ref    review.Ref
	Head   review.SHA // when it was opened
}

const branch, cart = "fix/cart", "one\ntwo\nthree\n"

// NewScene opens the pull request.
func NewScene(t *testing.T, w World) *Scene {
	s := &Scene{T: t, World: w, Client: w.Forge(), Head: w.Commit(branch, "cart.go", cart)}
	s.Ref = s.Open(forge.NewPR{Title: "Add a cart", Body: "It adds up.", Head: branch, Base: "main"})
	return s
}

// Open opens another pull request.
func (s *Scene) Open(pr forge.NewPR) review.Ref {
	s.Helper()
	link, err := s.Client.CreatePR(s.Context(), s.Repo(), pr)
	s.OK(err)
	return link.Ref
}

// Snapshot reads the scene's pull request, which must be whole.
func (s *Scene) Snapshot() review.Snapshot { s.Helper(); return s.SnapshotOf(s.Ref) }

// SnapshotOf reads a pull request, which must be whole.
func (s *Scene) SnapshotOf(ref review.Ref) review.Snapshot {
	s.Helper()
	snapshot, err := s.Client.Snapshot(s.Context(), ref)
	if err != nil || len(snapshot.Gaps) > 0 {
		s.Fatalf("the snapshot fails with %v, and has the gaps %q", err, snapshot.Gaps)
	}
	return snapshot
}

// Until polls for something that a real forge does in the background.
func (s *Scene) Until(what string, holds func() bool) {
	s.Helper()
	for end := time.Now().Add(time.Minute); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(end) {
			s.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Await gives the first snapshot of the scene's pull request that shows a merge state.
func (s *Scene) Await(state review.MergeState) (snapshot review.Snapshot) {
	s.Helper()
	s.Until("the state "+string(state), func() bool { snapshot = s.Snapshot(); return snapshot.PR.MergeState == state })
	return snapshot
}

// Merge asks for a merge until the forge gives a definite answer, as the loop does.
func (s *Scene) Merge(pr review.PullRequest, method review.MergeMethod) (err error) {
	s.Helper()
	s.Until("an answer to the merge", func() bool {
		err = s.Client.Merge(s.Context(), pr, method)
		return err == nil || errors.Is(err, review.ErrHeadMoved) || errors.Is(err, review.ErrBehind) || errors.As(err, new(*review.RefusedError))
	})
	return err
}

// OK ends the test on an error.
func (s *Scene) OK(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// Equal takes the values that were got, and then as many that were wanted.
func (s *Scene) Equal(what string, got ...any) func(want ...any) {
	return func(want ...any) {
		s.Helper()
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateErrors()); diff != "" {
			s.Errorf("%s (-want +got):\n%s", what, diff)
		}
	}
}

// Refused wants a definite no that holds a text.
func (s *Scene) Refused(err error, words string) {
	s.Helper()
	if !errors.As(err, new(*review.RefusedError)) || !strings.Contains(err.Error(), words) {
		s.Errorf("got %v, want a refusal that says %q", err, words)
	}
}

// Actor gives the account that plays a role, as a snapshot shows it.
func (s *Scene) Actor(role Role) review.Actor {
	return review.Actor{Login: s.Login(role), Writer: role != Stranger}
}

// Bodies gives the first line of each comment.
func Bodies(comments []review.Comment) (lines []string) {
	for _, c := range comments {
		line, _, _ := strings.Cut(c.Body, "\n")
		lines = append(lines, line)
	}
	return lines
}
