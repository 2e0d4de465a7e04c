package stories

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/shell"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/test/internal/oracle"
)

func TestStories(t *testing.T) {
	eachScene(t, func(t *testing.T, s scene) {
		if s.NotOnCommandLine != "" {
			t.Skip(s.NotOnCommandLine)
		}
		s.set(t).play(s.Story)
	})
}

func TestStoriesOnAServer(t *testing.T) {
	eachScene(t, func(t *testing.T, s scene) {
		if s.NotOnServer != "" {
			t.Skip(s.NotOnServer)
		}
		st := s.set(t)
		st.server = &server{stage: st, flags: map[int][]string{}}
		st.play(s.Story)
	})
}

func eachScene(t *testing.T, play func(*testing.T, scene)) {
	err := filepath.WalkDir("testdata", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/"), ".yaml"), func(t *testing.T) {
				t.Parallel()
				play(t, readScene(t, path))
			})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func readScene(tb testing.TB, path string) (s scene) {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&s); err != nil || s.Story == "" {
		tb.Fatalf("%s tells no story: %v", path, err)
	}
	return s
}

// A stage is a scene in play. It is also the commands' clock, so that things can happen while they wait.
type stage struct {
	*clitest.World
	tb        testing.TB
	pr        *hub.PR
	prs       []*hub.PR
	firstHead string
	// comment is the last one that a deed posted.
	comment string
	// server is nil if the story is told on the command line.
	server *server
	db     func() *store.Store
	// others holds those who have run Buddhi with a database of their own.
	others map[string]bool

	now  *clock.Virtual
	tick time.Duration
	// idle is how long the commands have waited, but for the spacing of writes; waited is its part since the last request.
	idle, waited time.Duration

	mu        sync.Mutex
	agenda    []appointment
	traps     []trap
	interrupt context.CancelFunc

	last     clitest.Result
	checkout string
	told     []string
}

type appointment struct {
	at   time.Time
	step []string
}

// A trap springs at a request whose path, operation or fields hold a word.
type trap struct {
	word  string
	times int
	fault hub.Fault
	step  []string
}

func newStage(tb testing.TB, w *clitest.World, tick time.Duration) *stage {
	s := &stage{World: w, tb: tb, now: w.Clock.(*clock.Virtual), tick: tick, db: sync.OnceValue(w.Store), others: map[string]bool{}}
	w.Clock, w.Model.Clock = s, s
	w.Hub.SetFaults(s.spring)
	return s
}

func (s *stage) Now() time.Time { return s.now.Now() }

func (s *stage) Sleep(ctx context.Context, d time.Duration) error {
	clock.Overlap(ctx, max(d, s.tick), func(d time.Duration) {
		s.idle, s.waited = s.idle+d, s.waited+d
		s.pass(d)
	})
	return ctx.Err()
}

func (s *stage) pass(d time.Duration) {
	until := s.Now().Add(d)
	for {
		s.mu.Lock()
		if len(s.agenda) == 0 || s.agenda[0].at.After(until) {
			s.mu.Unlock()
			break
		}
		next := s.agenda[0]
		s.agenda = s.agenda[1:]
		s.mu.Unlock()
		s.now.Advance(next.at.Sub(s.Now()))
		s.step(next.step)
	}
	s.now.Advance(until.Sub(s.Now()))
}

func (s *stage) nextAppointment() (at time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.agenda) > 0 {
		at = s.agenda[0].at
	}
	return at
}

func (s *stage) spring(r hub.Request) hub.Fault {
	// After a rest the loop reads before it writes, so a wait that a write follows is spacing.
	if r.Write {
		s.idle -= s.waited
	}
	s.waited = 0
	words := r.Path + " " + r.Operation + " " + strings.Join(r.Fields, " ")
	if r.Paged {
		words += " page-two"
	}
	// A request springs the first fault and then the first step that it matches, or that step alone if it was set first.
	var fault hub.Fault
	faulted := false
	for i, t := range s.traps {
		if t.times == 0 || !strings.Contains(words, t.word) || faulted && t.step == nil {
			continue
		}
		if s.traps[i].times--; t.step != nil {
			s.step(t.step)
			break
		}
		fault, faulted = t.fault, true
	}
	return fault
}

func (s *stage) play(story string) {
	s.tb.Helper()
	for line := range strings.Lines(story) {
		words, err := shell.Fields(line, func(string) string { return "" })
		if err != nil {
			s.failf("%v", err)
		}
		if len(words) > 0 {
			s.step(words)
		}
	}
	if len(s.agenda) > 0 {
		s.failf("the story ended before this could happen: %v", s.agenda[0].step)
	}
	var reviewedLocally []string
	if s.launches("review") > 0 {
		reviewedLocally = []string{s.pr.Head()}
	}
	for _, pr := range s.prs {
		if verdict := oracle.JudgeLoops(pr, 1+len(s.others), reviewedLocally...); len(verdict) > 0 {
			s.failf("%v", verdict)
		}
	}
	s.tb.Log(strings.Join(s.told, "\n"))
}

func (s *stage) step(words []string) {
	s.told = append(s.told, s.Now().Format("15:04:05 > ")+strings.Join(words, " "))
	want := words[0] != "!"
	if !want {
		words = words[1:]
	}
	if check := s.checks()[words[0]]; check != nil {
		if holds, found := check(words[1:]); holds != want {
			s.failf("that is not so; found: %v", found)
		}
	} else if do := s.doings()[words[0]]; do != nil && want {
		do(words[1:])
	} else if deed := s.deeds()[words[min(1, len(words)-1)]]; deed != nil && want {
		deed(login(words[0]), words[2:])
	} else {
		s.failf("there is no such step")
	}
}

func (s *stage) failf(format string, args ...any) {
	s.tb.Log(strings.Join(s.told, "\n"))
	s.tb.Fatalf(format, args...)
}

func (s *stage) number(word string) int {
	n, err := strconv.Atoi(word)
	s.must(err)
	return n
}

func (s *stage) duration(word string) time.Duration {
	d, err := time.ParseDuration(word)
	s.must(err)
	return d
}

func (s *stage) must(err error) {
	if err != nil {
		s.failf("%v", err)
	}
}
