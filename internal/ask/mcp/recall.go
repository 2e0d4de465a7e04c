package mcp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	// answerStands is how long the same words get the same answer. Yesterday's "yes, deploy" is not today's.
	answerStands = 24 * time.Hour
	// refusalStands is how long an answer keeps another option from going ahead unasked.
	refusalStands = 30 * 24 * time.Hour
)

// recall holds an ask against the project's earlier questions on its subject, newest first. It gives
// either the one that settles it, or the question to put before the kernel.
func recall(q review.Question, past []store.Question, now time.Time) (offer review.Question, settled *store.Question) {
	for i, earlier := range past {
		switch {
		case earlier.State.Open() && (sameWords(q, earlier.Question) || addsTo(q, earlier.Question)):
			// New stakes may carry it over the bar, but new confidence does not take it back from the person.
			offer = earlier.Question
			offer.Detail, offer.Stakes, offer.Confidence = q.Detail, max(q.Stakes, earlier.Stakes), min(q.Confidence, earlier.Confidence)
			return offer, nil
		case earlier.State == store.Answered && covers(earlier, q, now):
			return q, &past[i]
		}
	}
	var last int64
	if len(past) > 0 {
		last = past[0].Number
	}
	q.ID = idOf(q, last)
	for _, earlier := range past {
		if why := contests(earlier, q, now); why != "" {
			q.Confidence, q.Judgment = 0, fmt.Sprintf("question %d, in the same words, %s", earlier.Number, why)
			return q, nil
		}
	}
	for i, earlier := range past {
		if earlier.State == store.WentAhead && covers(earlier, q, now) && q.Starred == earlier.Starred && q.Confidence >= earlier.Confidence {
			return q, &past[i]
		}
	}
	return q, nil
}

func sameChoice(a, b review.Question) bool {
	return a.Title == b.Title && slices.Equal(a.Options, b.Options)
}

func sameWords(a, b review.Question) bool { return sameChoice(a, b) && a.Detail == b.Detail }

// addsTo reports whether an agent only says more about its own question, which is worth no second ping.
func addsTo(q, earlier review.Question) bool {
	return sameChoice(q, earlier) && q.Source == earlier.Source && strings.HasPrefix(q.Detail, earlier.Detail)
}

// covers reports whether what was decided still holds for q.
func covers(earlier store.Question, q review.Question, now time.Time) bool {
	return sameWords(q, earlier.Question) && q.Stakes <= earlier.Stakes && now.Sub(earlier.EndedAt) < answerStands
}

// contests says what about an earlier question keeps q from going ahead unasked, if anything does.
func contests(earlier store.Question, q review.Question, now time.Time) string {
	switch age := now.Sub(earlier.EndedAt); {
	case earlier.State.Open(), earlier.Pending(now):
		return "is open"
	case earlier.State == store.Closed && age < answerStands:
		return "was withdrawn"
	case earlier.State == store.Answered && age < refusalStands && !strings.EqualFold(earlier.Chosen(earlier.Answer).Label, q.Options[q.Starred].Label):
		return "was answered otherwise"
	}
	return ""
}

// idOf is the same for asks that race, whatever their stakes and confidence. last is the number of the subject's newest question.
func idOf(q review.Question, last int64) review.QuestionID {
	parts := []string{strconv.FormatInt(last, 10), q.Project, q.Title, q.Detail}
	for _, option := range q.Options {
		parts = append(parts, option.Label)
	}
	return review.QuestionID(review.Digest(parts...))
}
