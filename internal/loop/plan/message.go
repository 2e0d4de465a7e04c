package plan

import (
	"slices"

	"github.com/buddhi/buddhi/internal/review"
)

// A message collects what a thread, or a comment that has none, has yet to be told. Each part has a key, and is posted once.
type message struct {
	to string
	// sent holds the keys that the journal knows, and posted those that the forge shows.
	sent, posted map[string]bool
	parts, keys  []string
}

func (m *message) heard(subject string) bool {
	key := review.Digest(m.to, subject)
	return m.sent[key] || m.posted[key]
}

func (m *message) say(subject, words string) {
	if key := review.Digest(m.to, subject); words != "" && !m.heard(subject) && !slices.Contains(m.keys, key) {
		m.keys, m.parts = append(m.keys, key), append(m.parts, words)
	}
}

// retraction says that an answer was taken back, to those who had heard of it.
func (m *message) retraction(point *review.Point) (subject, words string) {
	if point.Undos == 0 || point.Stage.Settled() {
		return "", ""
	}
	told := outcomeSubject(point.ID, review.StageSkipped, "", point.Undos-1)
	if !m.heard(told) {
		return "", ""
	}
	return review.Digest(m.to, told), "That answer was taken back, so this is open again."
}
