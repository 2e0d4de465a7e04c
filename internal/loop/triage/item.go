package triage

import (
	"slices"
	"strconv"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/review"
)

// weigh gives a case's question, and the case as the kernel sees it. Only a model's verdict has a measured confidence:
// an earlier answer is certain, and what only a person can settle has none.
func weigh(c review.Case) (review.Question, buddhi.Item) {
	q, ruled := c.Question, !c.NeedsPerson && (c.Ruled == review.EffectFix || c.Ruled == review.EffectSkip)
	switch q.Stakes = c.Stakes(); {
	case ruled:
		q.Stakes, q.Confidence, q.Judgment = 0, 1, "a person has decided this"
	case !c.Judged():
		q.Confidence, q.Judgment = 0, "only a person can settle it"
	case c.Dismisses():
		q.Confidence, q.Choices = c.Confidence, q.Taking(review.EffectSkip)
	default:
		q.Confidence, q.Choices = c.Confidence, q.Taking(review.EffectFix)
	}
	item := itemOf(q)
	// Fixes are rationed when they are launched, which may be on another day.
	item.Kind, item.Dismissed, item.Free = c.Kind(), c.Judged() && c.Dismisses(), true
	item.Meta = map[string]any{severity: c.Severity, declined: ruled && c.Ruled == review.EffectSkip}
	if ruled {
		item.Key = "" // there is nothing to ask, to check or to overrule
	}
	return q, item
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
func streamOf(pack buddhi.PolicyPack, request review.DecideRequest) (buddhi.Item, []review.Question) {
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
	stream := buddhi.Item{ID: strconv.Itoa(request.Ref.Number), Changes: past, Children: []buddhi.Item{}}
	moving := append(slices.Clone(past), buddhi.Substantive)
	questions := make([]review.Question, len(request.Cases))
	var nits []int
	pushComing := request.Busy
	for i, c := range request.Cases {
		q, item := weigh(c)
		switch confident := q.Confidence >= pack.Threshold(q.Stakes); {
		case item.Dismissed, item.Meta[declined] == true:
			stream.Changes = moving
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
	return scopeOfPR(q.Ref)
}

func scopeOfPR(ref review.Ref) buddhi.Scope {
	return buddhi.Root.Child(ref.Repo.Key()).Child(strconv.Itoa(ref.Number))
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
