package mcp

import (
	"fmt"
	"time"

	"github.com/buddhi/buddhi/internal/store"
)

// next is what the agent is to do.
type next string

const (
	goAhead      next = "go_ahead"
	wait         next = "wait"
	doOtherWork  next = "do_other_work"
	followAnswer next = "follow_answer"
	dropIt       next = "drop_it"
)

// reply is a public format, described in docs/reference/mcp.md: add to it, but change nothing.
type reply struct {
	Next      next         `json:"next" jsonschema:"go_ahead, wait, do_other_work, follow_answer or drop_it"`
	Advice    string       `json:"advice" jsonschema:"What to do now."`
	Number    int64        `json:"number,omitempty" jsonschema:"The question's number in the inbox."`
	Reason    string       `json:"reason,omitempty" jsonschema:"Why the person was or was not interrupted. Against a bar, confidence is the worth of the ask: the mean of stakes and doubt."`
	Answer    *answer      `json:"answer,omitempty"`
	Overruled []overruling `json:"overruled,omitempty" jsonschema:"Earlier choices of yours that went ahead unasked, and that the person has since overruled."`
}

type overruling struct {
	Number   int64  `json:"number"`
	Question string `json:"question"`
	Answer   answer `json:"answer"`
}

func answerOf(q store.Question) answer {
	return answer{Option: q.Answer.Option, Text: q.Chosen(q.Answer).Label, At: q.EndedAt.Format(time.RFC3339)}
}

type answer struct {
	Option int    `json:"option,omitempty" jsonschema:"The chosen option, counted from 1. Absent if the person used their own words."`
	Text   string `json:"text"`
	At     string `json:"at" jsonschema:"When they answered, in RFC 3339."`
}

func replyTo(q store.Question) reply {
	r := reply{Number: q.Number, Reason: q.Reason}
	where := fmt.Sprintf(" If you end your turn first, tell the person that question %d is in `buddhi inbox`.", q.Number)
	switch q.State {
	case store.WentAhead:
		r.Next, r.Advice = goAhead, fmt.Sprintf("Nobody was asked. Take your recommended option, %d, within the permissions that you already have, "+
			"and mention the choice when you report.", q.Starred+1)
	case store.Asked:
		r.Next, r.Advice = wait, "The question is worth an interruption. Call get_answer with wait_seconds, and do not act on it meanwhile."+where
	case store.Deferred, store.Incomplete:
		r.Next, r.Advice = doOtherWork, "The question is in the inbox, but interrupts nobody for now. Do work that does not depend on it, "+
			"and call get_answer later. This is no consent."+where
	case store.Answered:
		r.Next, r.Advice, r.Reason = followAnswer, "Act on the person's answer.", ""
		r.Answer = new(answerOf(q))
	case store.Closed:
		r.Next, r.Advice, r.Reason = dropIt, "The question was closed with no answer. This is no consent.", q.ClosedWhy
	}
	return r
}
