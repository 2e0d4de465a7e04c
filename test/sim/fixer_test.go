package sim

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub/gitstore"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// What a misbehaving fixer leaves in the tree. The oracle looks for each on the branch.
const (
	breakage = "this breaks the tests\n"
	excess   = "far beyond the finding\n"
	debris   = "half an edit\n"
)

// A fixer is an agent that mostly does its job, and sometimes hangs, lies, edits too much or breaks the tests.
type fixer struct {
	*workspace
	tree *tree
}

type mood int

const (
	honest mood = iota
	hangs
	lies
	overreaches
	litters
	breaksTests
	outOfQuota
	unavailable
)

func (f fixer) Fix(_ context.Context, call agent.FixCall) (agent.FixReply, review.Usage, error) {
	f.prompts = append(f.prompts, fmt.Sprint(call))
	usage, mood := review.Usage{Launches: 1, Time: 20 * time.Second}, honest
	if f.faults < mostFaults && f.dice.chance(f.agentRate) {
		f.faults++
		mood = pick(f.dice, hangs, lies, overreaches, litters, breaksTests, outOfQuota, unavailable)
		f.logf("FIXER is in mood %d", mood)
	}
	var reply agent.FixReply
	for _, task := range call.Tasks {
		reply.Claims = append(reply.Claims, f.work(call, task, mood))
	}
	f.pass(usage.Time)
	f.mayDie()
	switch mood {
	case hangs:
		f.tree.Write("plain.txt", debris)
		f.pass(20 * time.Minute)
		return agent.FixReply{}, usage, agent.ErrTimeout
	case outOfQuota:
		f.tree.Write("plain.txt", debris)
		return agent.FixReply{}, usage, &review.LimitError{What: "the model's usage limit", Until: f.now.Now().Add(3 * time.Hour)}
	case unavailable:
		return agent.FixReply{}, usage, agent.ErrUnavailable
	case litters:
		f.tree.Write("notes.txt", debris)
	default:
	}
	return reply, usage, nil
}

func (f fixer) work(call agent.FixCall, task review.Task, mood mood) agent.Claim {
	if task.Title == curiosity {
		return agent.Claim{Point: task.Point, Result: agent.Left, Summary: "It is meant to be."}
	}
	claim := agent.Claim{Point: task.Point, Result: agent.AlreadyFixed, Summary: "Done, @codex and @claude."}
	for _, path := range gitstore.Paths(f.filesOf(f.tree.base)) {
		before := f.tree.Read(path)
		after, able := f.mend(before, call, task)
		switch {
		case !able:
			return agent.Claim{Point: task.Point, Result: agent.Blocked, Summary: "It is not clear how."}
		case after == before:
			continue
		case mood == lies:
			after = before
		case mood == overreaches:
			after += strings.Repeat(excess, 500)
		case mood == breaksTests:
			after += breakage
		}
		f.tree.Write(path, after)
		for _, h := range (patch.File{Before: before, After: after}).Hunks() {
			claim.Lines = slices.Concat(claim.Lines, h.Removed, h.Added)
		}
		claim.Result, claim.Files = agent.Fixed, append(claim.Files, path)
	}
	return claim
}

func (f fixer) mend(content string, call agent.FixCall, task review.Task) (mended string, able bool) {
	if call.Failure != "" && f.dice.chance(0.5) {
		content = strings.ReplaceAll(content, breakage, "")
	}
	if len(call.Conflicts) > 0 {
		content = strings.NewReplacer("<<<<<<< ours\n", "", "=======\n", "", ">>>>>>> theirs\n", "").Replace(content)
	}
	for _, finding := range task.Findings {
		for _, t := range tokensIn(finding.Text) {
			replacement := "mended " + strings.ToLower(string(t)) + mark.FindString(task.Instruction)
			switch {
			case !strings.Contains(content, string(t)):
				continue
			case t.sort() == stubborn && task.Instruction == "":
				return content, false
			case t.sort() == breeder && f.tokens < maxTokens/2:
				replacement = string(f.newToken(pick(f.dice, bug, breeder, breeder)))
			}
			content = strings.Replace(content, string(t), replacement, 1)
		}
	}
	return content, true
}

// Verify sees only what the tripwire points out to it, so that the checks which need no model are on their own.
func (f fixer) Verify(_ context.Context, call agent.VerifyCall) (map[review.PointID]agent.Check, review.Usage, error) {
	checks := map[review.PointID]agent.Check{}
	for _, task := range call.Tasks {
		checks[task.Point] = agent.Check{OK: call.Doubts == nil || !strings.Contains(call.Diff, "+"+excess)}
	}
	return checks, review.Usage{Launches: 1}, nil
}
