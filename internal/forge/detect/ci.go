package detect

import (
	"fmt"
	"slices"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// CI says whether a repository checks its pull requests.
type CI struct {
	Presence Presence `json:"presence"`
	Evidence string   `json:"evidence"`
}

// Presence is a yes, a no, or too little to go on.
type Presence string

// The presences.
const (
	Present Presence = "present"
	Absent  Presence = "absent"
	Unknown Presence = "unknown"
)

// CI outside the forge shows only in its checks, and the newest pull request may not have them yet.
const prsToRuleOutCI = 3

func (p past) ci() CI {
	for _, pr := range p.prs {
		if checks := p.catalog.Observe(review.Snapshot{Checks: pr.Checks}, nil).CI; len(checks) > 0 {
			return CI{Present, fmt.Sprintf("the check %s ran on #%d", text.Line(checks[0].Name, longestName), pr.Number)}
		}
	}
	if i := slices.IndexFunc(p.workflows, workflow.checksPullRequests); i >= 0 {
		return CI{Present, "the workflow " + p.workflows[i].file + " runs on pull requests"}
	}
	switch required := p.rules.RequiredChecks; {
	case len(required) > 0:
		return CI{Present, "a branch rule requires the check " + text.Line(required[0], longestName)}
	case len(p.prs) >= prsToRuleOutCI:
		return CI{Absent, fmt.Sprintf("no check ran on the last %d pull requests", len(p.prs))}
	}
	return CI{Unknown, "no workflow runs on pull requests, and there are too few of them to tell"}
}
