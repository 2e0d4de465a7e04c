package github

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestRulesAboutCommits(t *testing.T) {
	var rulesets []branchRule
	if err := json.Unmarshal([]byte(`[{"type": "required_signatures"},
{"type": "commit_message_pattern", "parameters": {"operator": "contains", "pattern": "fixup!", "negate": true}},
{"type": "commit_author_email_pattern", "parameters": {"operator": "ends_with", "pattern": "@example.com"}},
{"type": "committer_email_pattern", "parameters": {"operator": "regex", "pattern": "@"}},
{"type": "branch_name_pattern", "parameters": {"operator": "starts_with", "pattern": "feat/"}}]`), &rulesets); err != nil {
		t.Fatal(err)
	}
	want := review.CommitRules{
		Signed: true, Message: []review.Pattern{{Operator: review.Contains, Text: "fixup!", Negate: true}},
		AuthorEmail:    []review.Pattern{{Operator: review.EndsWith, Text: "@example.com"}},
		CommitterEmail: []review.Pattern{{Operator: review.Regex, Text: "@"}},
	}
	if got := combineRules(settingsNode{}, protectionNode{}, rulesets).Commits; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if !combineRules(settingsNode{}, protectionNode{RefUpdateRule: classicRule{RequiresSignatures: true}}, nil).Commits.Signed {
		t.Error("classic protection's rule for signatures is lost")
	}
}
