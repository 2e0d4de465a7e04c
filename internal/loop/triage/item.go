package triage

import (
	"slices"
	"strconv"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	sure   = 0.9
	unsure = 0.1
)

// weigh gives a case's question its stakes and confidence, and says whether the case is out of scope.
func weigh(c review.Case) (q review.Question, dismissed bool) {
	q = c.Question
	q.Stakes, q.Confidence = c.Severity.Stakes(), sure
	doubted := c.Confidence < judgmentThreshold && q.Stakes >= review.High.Stakes()
	switch {
	case c.NeedsPerson:
	case doubted:
		q.Confidence = c.Confidence
		return q, false
	case c.Ruled == review.EffectSkip:
		return q, true
	case c.Ruled == review.EffectFix, c.Label == review.Substantive, c.Label == review.Cosmetic:
		return q, false
	case c.Label == review.Outdated, c.Label == review.Invalid:
		return q, true
	}
	q.Stakes, q.Confidence = max(q.Stakes, review.Medium.Stakes()), unsure
	return q, false
}

// itemOf gives a question as the kernel sees it.
func itemOf(q review.Question) buddhi.Item {
	item := buddhi.Item{
		ID: string(q.ID), Key: string(q.ID), Source: q.Source, Payload: q.Title + q.Detail + q.Code,
		Stakes: q.Stakes, Confidence: q.Confidence, Question: q.Title, Recommended: q.Starred,
	}
	for _, option := range q.Options {
		item.Options = append(item.Options, option.Label)
	}
	return item
}

// streamOf gives a pull request as a stream, with its past rounds as its changes and its cases as its children.
func streamOf(request review.DecideRequest) (buddhi.Item, []review.Question) {
	var past []buddhi.Change
	for _, cosmetic := range request.History {
		change := buddhi.Substantive
		if cosmetic {
			change = buddhi.Cosmetic
		}
		past = append(past, change)
	}
	if request.Approved {
		past = append(past, buddhi.Cosmetic) // an approval says what a round of polish does: the work has settled
	}
	stream := buddhi.Item{ID: strconv.Itoa(request.Ref.Number), Confidence: sure, Changes: past, Children: []buddhi.Item{}}
	moving := append(slices.Clone(past), buddhi.Substantive)
	questions := make([]review.Question, len(request.Cases))
	var nits []int
	pushComing := request.Busy
	for i, c := range request.Cases {
		q, dismissed := weigh(c)
		item := itemOf(q)
		switch confident := q.Confidence >= judgmentThreshold; {
		case dismissed:
			item.Meta, stream.Changes = map[string]any{outOfScope: true}, moving
		case confident && c.Label == review.Cosmetic && c.Ruled == "" && !c.Binding:
			nits = append(nits, i)
		default:
			pushComing, stream.Changes = pushComing || confident, moving
		}
		questions[i], stream.Stakes, stream.Children = q, max(stream.Stakes, q.Stakes), append(stream.Children, item)
	}
	// A nit rides along with a real fix. Otherwise it shares the pull request's past, and converges with it.
	for _, i := range nits {
		stream.Children[i].Changes = past
		if pushComing {
			stream.Children[i].Changes, stream.Changes = moving, moving
		}
	}
	return stream, questions
}

// scopeOf places a question below the root of the budget: by repository and pull request, or by agent.
func scopeOf(q review.Question) buddhi.Scope {
	if q.Kind == review.AskAgent {
		return buddhi.Root.Child("agents").Child(q.Source)
	}
	return buddhi.Root.Child(q.Ref.Repo.Key()).Child(strconv.Itoa(q.Ref.Number))
}

// actionOf is the whole of the loop's say in a disposition.
func actionOf(d buddhi.Disposition) review.Action {
	switch d {
	case buddhi.ModelHandled:
		return review.ActionFix
	case buddhi.Discarded, buddhi.Converged, buddhi.ResolvedOOB:
		return review.ActionSkip
	case buddhi.Escalated:
		return review.ActionEscalate
	default:
		return review.ActionDefer
	}
}
