package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

const lookTimeout = 10 * time.Minute

// LookCall asks for a verdict on some points, from the head that is checked out in Dir.
type LookCall struct {
	review.LookRequest
	Dir, Diff, Conventions string
}

// Look reads the code, and changes nothing. It gives a sight for each inquiry that got a valid verdict.
// If the program refuses the job or botches it twice, the error is review.ErrNoLook.
func (a *Agent) Look(ctx context.Context, look LookCall) ([]review.Sight, review.Usage, error) {
	input := lookInput{
		Title: cleanLine(look.PR.Title, maxReason), Description: cleanText(look.PR.Body, maxDescription),
		Conventions: cleanText(look.Conventions, maxConventions), Diff: cleanText(look.Diff, maxBackground),
	}
	for i, q := range look.Inquiries {
		task := describeTasks([]review.Task{q.Task})[0]
		task.ID = localID(taskPrefix, i)
		input.Tasks = append(input.Tasks, inquiryInput{task, q.Doubt, q.Label, q.Outside, cleanText(q.Reason, maxReason), cleanText(q.Code, maxExcerpt)})
	}
	call := newCall(RoleLook, lookRules, lookSchema(), input, lookTimeout)
	call.Spend, call.Dir, call.Access = look.Spend, look.Dir, AccessRead
	sights, usage, err := ask(ctx, a.program, call, func(answer string) ([]review.Sight, error) { return parseSights(answer, look.Inquiries) })
	if botched(err) || errors.As(err, new(*review.RefusedError)) {
		err = fmt.Errorf("%w: %s", review.ErrNoLook, err.Error())
	}
	return sights, usage, err
}

type lookInput struct {
	Title       string         `json:"title,omitempty"`
	Description string         `json:"description,omitempty"`
	Conventions string         `json:"conventions,omitempty"`
	Diff        string         `json:"diff,omitempty"`
	Tasks       []inquiryInput `json:"tasks"`
}

type inquiryInput struct {
	taskInput
	Doubt   review.Doubt `json:"doubt"`
	Label   review.Label `json:"first_label"`
	Outside bool         `json:"first_outside,omitempty"`
	Reason  string       `json:"said_so_far,omitempty"`
	Code    string       `json:"code_before_push,omitempty"`
}

func lookSchema() schema {
	return object(property{"verdicts", listOf(object(
		property{"task", aString}, property{"reason", aString}, property{"label", oneOf(labels...)}, property{"outside", aBoolean},
		property{"severity", oneOf(severities...)}, property{"confidence", aNumber}, property{"options", optionsSchema()}, property{"why", aString}, property{"reply", aString},
	))})
}

func parseSights(answer string, inquiries []review.Inquiry) ([]review.Sight, error) {
	var said struct {
		Verdicts []struct {
			Task  string `json:"task"`
			Reply string `json:"reply"`
			verdictAnswer
		} `json:"verdicts"`
	}
	if err := decodeAnswer(answer, &said); err != nil {
		return nil, err
	}
	if said.Verdicts == nil {
		return nil, unusable("it has no list of verdicts")
	}
	sights, times := make([]review.Sight, len(inquiries)), make([]int, len(inquiries))
	for _, v := range said.Verdicts {
		i, known := indexOf(v.Task, taskPrefix, len(inquiries))
		if !known {
			continue
		}
		d := draft{verdictAnswer: v.verdictAnswer, label: review.Label(strings.ToUpper(keyword(v.Label)))}
		sight := review.Sight{Point: inquiries[i].Point, Label: d.label, Reason: strings.TrimSpace(cleanText(v.Reason, maxReason)), Choices: d.choices(), Outside: v.Outside}
		if inquiries[i].Doubt == review.DoubtAsked {
			sight.Reply = strings.TrimSpace(cleanText(v.Reply, maxReason))
		}
		if severity, ok := severityOf(v.Severity); ok {
			sight.Severity = severity
		}
		if v.Confidence > 0 && v.Confidence <= 1 {
			sight.Confidence = v.Confidence
		}
		// Two verdicts on one task are none, and so is one without its evidence.
		if times[i]++; times[i] > 1 || sight.Reason == "" {
			sight.Label = ""
		}
		sights[i] = sight
	}
	return slices.DeleteFunc(sights, func(s review.Sight) bool { return !slices.Contains(labels, s.Label) }), nil
}
