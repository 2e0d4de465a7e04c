package github

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/buddhi/buddhi/internal/review"
)

const threadsPerRequest = 20

// batchMutation is a mutation that is sent many times in one request, under aliases.
type batchMutation struct {
	operation, field, inputType, selection string
	what                                   string
	creates                                bool
}

var (
	replyMutation = batchMutation{
		operation: "Reply", field: "addPullRequestReviewThreadReply", inputType: "AddPullRequestReviewThreadReplyInput",
		selection: "comment { state }", what: "reply on a thread of ", creates: true,
	}
	resolveMutation = batchMutation{
		operation: "Resolve", field: "resolveReviewThread", inputType: "ResolveReviewThreadInput",
		selection: "thread { isResolved }", what: "resolve a thread of ",
	}
)

type threadPayload struct {
	Comment struct{ State string }
	Thread  struct{ IsResolved bool }
}

// WriteThreads replies on threads and resolves them, and says in the same order what became of each.
// A thread is resolved only once its reply is known to be there.
func (c *Client) WriteThreads(ctx context.Context, pr review.PullRequest, writes []review.ThreadWrite) []review.ThreadWritten {
	w := threadWriter{client: c, ref: pr.Ref}
	results := make([]review.ThreadWritten, len(writes))
	for start := 0; start < len(writes); start += threadsPerRequest {
		end := min(start+threadsPerRequest, len(writes))
		w.write(ctx, writes[start:end], results[start:end])
	}
	return results
}

type threadWriter struct {
	client *Client
	ref    review.Ref
	// failed is the error of a whole request. No more replies follow one.
	failed error
}

func (w *threadWriter) write(ctx context.Context, writes []review.ThreadWrite, results []review.ThreadWritten) {
	replies := map[int]variables{}
	for i, write := range writes {
		switch {
		case w.failed != nil:
			results[i].Err = w.failed
		case write.Body != "":
			replies[i] = variables{"pullRequestReviewThreadId": write.Thread, "body": write.Body}
		}
	}
	for i, err := range w.send(ctx, replyMutation, replies) {
		results[i].Replied, results[i].Err = err == nil, err
	}
	resolves := map[int]variables{}
	for i, write := range writes {
		if write.Resolve && results[i].Err == nil {
			resolves[i] = w.resolution(write)
		}
	}
	for i, err := range w.send(ctx, resolveMutation, resolves) {
		results[i].Resolved, results[i].Err = err == nil, err
	}
}

func (w *threadWriter) resolution(write review.ThreadWrite) variables {
	input := variables{"threadId": write.Thread}
	switch {
	case auth.IsEnterprise(w.client.host): // an older server would refuse the reason, and the whole request with it
		return input
	case write.Fixed:
		return input.with("resolutionReason", "ADDRESSED")
	}
	return input.with("resolutionReason", "WONT_FIX")
}

// send makes one request for all the inputs, and gives each one's own outcome.
func (w *threadWriter) send(ctx context.Context, m batchMutation, inputs map[int]variables) map[int]error {
	if len(inputs) == 0 {
		return nil
	}
	r := request{what: m.what + w.ref.String(), repo: w.ref.Repo, write: true}
	if m.creates {
		r.content = len(inputs)
	}
	var payloads map[string]threadPayload
	document, vars := m.document(inputs)
	problems, err := w.client.partial(ctx, r, document, vars, &payloads)
	if err != nil {
		w.failed = err
	}
	outcomes := map[int]error{}
	for i := range inputs {
		if outcomes[i] = err; err == nil {
			outcomes[i] = w.outcome(r, alias(i), payloads[alias(i)], problems)
		}
	}
	return outcomes
}

func (w *threadWriter) outcome(r request, alias string, payload threadPayload, problems []graphError) error {
	switch {
	case payload.Comment.State == unsubmitted:
		return &review.RefusedError{
			Problem: fmt.Sprintf("a reply on %s went into a review that you have started, where nobody else sees it", w.ref),
			Cure:    "submit or discard that review",
		}
	case payload.Comment.State != "", payload.Thread.IsResolved:
		return nil
	}
	// An error deeper in the path comes after the mutation, which may then have happened.
	if i := slices.IndexFunc(problems, func(e graphError) bool { return len(e.Path) == 1 && e.under(alias) }); i >= 0 {
		return w.client.graphFailure(r, problems[i])
	}
	return r.unanswered()
}

func (m batchMutation) document(inputs map[int]variables) (string, variables) {
	var parameters, fields strings.Builder
	vars := variables{}
	for _, i := range slices.Sorted(maps.Keys(inputs)) {
		vars[alias(i)] = inputs[i]
		fmt.Fprintf(&parameters, " $%s: %s!", alias(i), m.inputType)
		fmt.Fprintf(&fields, "%s: %s(input: $%[1]s) { %[3]s }\n", alias(i), m.field, m.selection)
	}
	return fmt.Sprintf("mutation %s(%s ) {\n%s}", m.operation, &parameters, &fields), vars
}

func alias(i int) string { return "t" + strconv.Itoa(i) }
