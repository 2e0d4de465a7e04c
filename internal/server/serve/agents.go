package serve

import (
	"slices"
	"sync"

	"github.com/buddhi/buddhi/internal/review"
)

// agentSlots bounds the agents that one server runs. It keeps a line of those it turned away,
// so that they can be woken in turn, and need not spend GitHub's points on asking again.
type agentSlots struct {
	mu      sync.Mutex
	size    int
	running int
	line    []review.Ref
}

func (s *agentSlots) take(ref review.Ref) (release func(), ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running == s.size {
		if !slices.Contains(s.line, ref) {
			s.line = append(s.line, ref)
		}
		return nil, false
	}
	s.running++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.running--
	}, true
}

func (s *agentSlots) leave(ref review.Ref) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.line = slices.DeleteFunc(s.line, func(waiting review.Ref) bool { return waiting == ref })
}

func (s *agentSlots) isWaiting(ref review.Ref) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.line, ref)
}

// next takes as many from the line as there are free slots.
func (s *agentSlots) next() []review.Ref {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := min(s.size-s.running, len(s.line))
	first := slices.Clone(s.line[:n])
	s.line = s.line[n:]
	return first
}

func (s *agentSlots) count() (running, waiting int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.running, len(s.line)
}
