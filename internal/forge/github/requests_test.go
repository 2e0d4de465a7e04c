package github

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/buddhi/buddhi/internal/review"
)

func TestRequestsToTeamsAndWithdrawnOnes(t *testing.T) {
	var nodes []*requestNode
	err := json.Unmarshal([]byte(`[
		{"__typename": "ReviewRequestedEvent", "id": "1", "requestedReviewer": {"__typename": "User", "login": "ann"}},
		{"__typename": "ReviewRequestedEvent", "id": "2", "requestedReviewer": {"__typename": "Team"}},
		{"__typename": "ReviewRequestRemovedEvent", "id": "3", "requestedReviewer": {"__typename": "User", "login": "ann"}},
		{"__typename": "ReviewRequestRemovedEvent", "id": "4", "requestedReviewer": null},
		{"__typename": "ReviewRequestedEvent", "id": "5", "requestedReviewer": {"__typename": "User", "login": "ann"}}]`), &nodes)
	ann := review.Actor{Login: "ann"}
	want := []review.ReviewRequest{{ID: "1", Reviewer: ann, Withdrawn: true}, {ID: "2", Team: true}, {ID: "5", Reviewer: ann}}
	if diff := cmp.Diff(want, reviewRequests(nodes)); diff != "" || err != nil {
		t.Error(diff, err)
	}
}
