package stories

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/store"
)

const limitLasts = 30 * time.Minute

// A check says whether something holds, and what it found.
type check func(args []string) (holds bool, found string)

// has holds if each argument is in the text, in that order, however the text is wrapped.
func has(text string, args []string) (bool, string) {
	unwrap := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	rest, found := unwrap(text), true
	for _, arg := range args {
		if _, rest, found = strings.Cut(rest, unwrap(arg)); !found {
			break
		}
	}
	return found, text
}

func (s *stage) counts(n int, word string) (bool, string) { return n == s.number(word), fmt.Sprint(n) }

func (s *stage) checks() map[string]check {
	return map[string]check{
		"exit": func(args []string) (bool, string) { return s.counts(int(s.last.Code), args[0]) },
		"says": func(args []string) (bool, string) { return has(s.last.Stdout+s.last.Stderr, args) },
		"merged": func([]string) (bool, string) {
			return s.pr.View().State == hub.StateMerged, string(s.pr.View().State)
		},
		"main":          func(args []string) (bool, string) { return s.file("main", args) },
		"branch":        func(args []string) (bool, string) { return s.file(s.pr.Head(), args) },
		"branch-exists": func(args []string) (bool, string) { return s.Repo.Tip(args[0]) != "", s.Repo.Tip(args[0]) },
		"head-message": func(args []string) (bool, string) {
			commit, err := s.Repo.ReadCommit(s.pr.Head())
			s.must(err)
			return has(commit.Message, args)
		},
		// "commits N" counts those on top of the first head.
		"commits": func(args []string) (bool, string) {
			n := 0
			for at := s.pr.Head(); at != s.firstHead; n++ {
				commit, err := s.Repo.ReadCommit(at)
				s.must(err)
				at = commit.Parents[0]
			}
			return s.counts(n, args[0])
		},
		"description": func(args []string) (bool, string) { return has(s.pr.View().Body, args) },
		"summary":     func(args []string) (bool, string) { return has(s.summary(), args) },
		// "posts N TEXT..." counts the top-level comments that Buddhi posted, other than summaries, with the texts in them.
		"posts": func(args []string) (bool, string) {
			return s.counts(len(slices.DeleteFunc(s.pr.Events(hub.Commented), func(e hub.Event) bool {
				holds, _ := has(e.Body, args[1:])
				return !e.API || !holds || strings.Contains(e.Body, "<!-- buddhi:summary")
			})), args[0])
		},
		"thread":   func(args []string) (bool, string) { return has(s.replies(args[0]), args[1:]) },
		"resolved": func(args []string) (bool, string) { return s.thread(args[0]).Resolved, s.replies(args[0]) },
		"questions": func(args []string) (bool, string) {
			return s.counts(len(s.questions(store.QuestionFilter{Open: true})), args[0])
		},
		"question": func(args []string) (bool, string) {
			return has(fmt.Sprint(s.questions(store.QuestionFilter{Open: true})), args)
		},
		"pings":    func(args []string) (bool, string) { return s.counts(s.pings(), args[0]) },
		"launches": func(args []string) (bool, string) { return s.counts(s.launches(args[0]), args[1]) },
		"prompted": func(args []string) (bool, string) { return has(s.prompts(args[0]), args[1:]) },
		// "times KIND N" counts events of one kind in all pull requests; "order KIND..." looks for some in this one's history.
		"times":            func(args []string) (bool, string) { return s.counts(len(s.Hub.Events(hub.Kind(args[0]))), args[1]) },
		"order":            func(args []string) (bool, string) { return has(s.history(), args) },
		"refused-requests": func(args []string) (bool, string) { return s.counts(s.Hub.Usage().Limited, args[0]) },
		"under-half-the-allowance": func([]string) (bool, string) {
			usage := s.Hub.Usage()
			s.told = append(s.told, fmt.Sprintf("%+v", usage))
			return max(usage.Points, usage.REST) < hub.GitHubLimits().PerHour/2, fmt.Sprintf("%+v", usage)
		},
		"checkout-unchanged": func([]string) (bool, string) { return s.readCheckout() == s.checkout, s.Git("status") },
	}
}

// file holds if a revision has the file, with the texts in it.
func (s *stage) file(revision string, args []string) (bool, string) {
	content, exists := s.Repo.Files(revision)[args[0]]
	holds, found := has(content, args[1:])
	return exists && holds, found
}

func (s *stage) summary() string {
	for _, comment := range s.pr.View().Comments {
		if strings.Contains(comment.Body, "<!-- buddhi:summary") {
			return comment.Body
		}
	}
	return ""
}

func (s *stage) replies(opening string) (text string) {
	for _, comment := range s.thread(opening).Comments[1:] {
		if comment.Author == clitest.User {
			text += comment.Body + "\n"
		}
	}
	return text
}

func (s *stage) history() (text string) {
	for _, e := range s.pr.Events() {
		text += fmt.Sprintf("%s %s %s %.20s\n", e.At.Format("15:04"), e.Actor, e.Kind, e.Body)
	}
	return text
}

func (s *stage) questions(filter store.QuestionFilter) []store.Question {
	questions, err := s.db().Questions(s.tb.Context(), filter)
	s.must(err)
	return questions
}

func (s *stage) pings() int {
	return len(slices.DeleteFunc(s.questions(store.QuestionFilter{}), func(q store.Question) bool { return q.AskedAt.IsZero() }))
}

func (s *stage) launches(role string) (n int) {
	for _, launch := range s.Model.Launches() {
		if role == "any" || launch.Role == role {
			n++
		}
	}
	return n
}

func (s *stage) prompts(role string) (text string) {
	for _, launch := range s.Model.Launches() {
		if role == "any" || launch.Role == role {
			text += launch.Prompt
		}
	}
	return text
}

// readCheckout gives every byte of the user's checkout, its index and refs included.
func (s *stage) readCheckout() string {
	var all strings.Builder
	s.must(filepath.WalkDir(s.Checkout, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		fmt.Fprintf(&all, "%s %x\n", path, content)
		return err
	}))
	return all.String()
}
