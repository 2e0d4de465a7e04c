package agent

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const fixTimeout = 20 * time.Minute

// FixCall asks for edits in Dir.
type FixCall struct {
	Dir string
	// Title, Description and Diff are the pull request's.
	Title, Description, Diff string
	Conventions              string
	Tasks                    []review.Task
	Spend                    review.Spend
	// Context is background, such as the diffs of earlier fixes to rethink.
	Context string
	// Failure is the output of tests that the edits already in Dir broke. It makes the call a repair.
	Failure string
	// Conflicts lists files whose conflict markers are to be resolved. There is then one task.
	Conflicts []string
	// Shell lets the fixer run commands. It may be nil.
	Shell Shell
}

// FixReply is the agent's word on what it did. Its paths are relative to Dir, with forward slashes,
// and lexically inside it; they may still pass through a symbolic link.
type FixReply struct {
	// Claims has at most one for each task, in the tasks' order. A task that the agent passed over has none.
	Claims []Claim
	// Deletes and Renames are for the caller to carry out, since an agent's tools cannot.
	Deletes []string
	Renames []Rename
}

// Claim is what the agent says of one task.
type Claim struct {
	Point  review.PointID
	Result Result
	Files  []string
	// Lines quotes a line from each place that was changed for the task. It tells apart the fixes of one file.
	Lines   []string
	Summary string
}

// Result is the gist of a Claim.
type Result string

// The results.
const (
	Fixed        Result = "fixed"
	AlreadyFixed Result = "already_fixed"
	Declined     Result = "declined"
	Left         Result = "left"
	Blocked      Result = "blocked"
)

var results = []Result{Fixed, AlreadyFixed, Declined, Left, Blocked}

// Rename moves one file.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Fix is one launch, never repeated: after an error Dir may hold half of the edits, and the caller rolls them back.
func (a *Agent) Fix(ctx context.Context, fix FixCall) (FixReply, review.Usage, error) {
	input := fixInput{
		Title: cleanLine(fix.Title, maxReason), Conventions: cleanText(fix.Conventions, maxConventions),
		Description: cleanText(fix.Description, maxBackground), Diff: cleanText(fix.Diff, maxBackground),
		Context: cleanText(fix.Context, maxDiffShown), Failure: text.Tail(text.Clean(fix.Failure), maxLog),
		Tasks: describeTasks(fix.Tasks),
	}
	for _, path := range fix.Conflicts {
		input.Conflicts = append(input.Conflicts, cleanPath(path))
	}
	call := newCall(RoleFix, fixRules, fixSchema(), input, fixTimeout)
	call.Spend, call.Dir, call.Access, call.Workflows = fix.Spend, fix.Dir, AccessWrite, fix.concernsWorkflows()
	call.Shell = fix.Shell
	reply, err := a.program.Run(ctx, call)
	if err != nil {
		return FixReply{}, reply.Usage, err
	}
	parsed, err := parseFix(reply.Answer, fix)
	return parsed, reply.Usage, err
}

// concernsWorkflows reports whether the work itself lies in .github, or the user may have sent it there.
func (fix FixCall) concernsWorkflows() bool {
	inside := func(path string) bool { return strings.HasPrefix(path, ".github/") }
	return slices.ContainsFunc(fix.Conflicts, inside) ||
		slices.ContainsFunc(fix.Tasks, func(t review.Task) bool { return inside(t.Path) || t.Instruction != "" })
}

type fixInput struct {
	Title       string      `json:"title,omitempty"`
	Description string      `json:"description,omitempty"`
	Diff        string      `json:"diff,omitempty"`
	Conventions string      `json:"conventions,omitempty"`
	Context     string      `json:"context,omitempty"`
	Failure     string      `json:"test_failure,omitempty"`
	Conflicts   []string    `json:"conflicts,omitempty"`
	Tasks       []taskInput `json:"tasks"`
}

type fixAnswer struct {
	Claims  []claimAnswer `json:"claims"`
	Deletes []string      `json:"deletes"`
	Renames []Rename      `json:"renames"`
}

type claimAnswer struct {
	Task    string   `json:"task"`
	Result  string   `json:"result"`
	Files   []string `json:"files"`
	Lines   []string `json:"lines"`
	Summary string   `json:"summary"`
}

func fixSchema() schema {
	claim := object(
		property{"task", aString}, property{"result", oneOf(results...)}, property{"files", listOf(aString)},
		property{"lines", listOf(aString)}, property{"summary", aString},
	)
	rename := object(property{"from", aString}, property{"to", aString})
	return object(property{"claims", listOf(claim)}, property{"deletes", listOf(aString)}, property{"renames", listOf(rename)})
}

func parseFix(answer string, fix FixCall) (FixReply, error) {
	var said fixAnswer
	if err := decodeAnswer(answer, &said); err != nil {
		return FixReply{}, err
	}
	reply := FixReply{Claims: claimsOf(said.Claims, fix)}
	if len(reply.Claims) == 0 {
		return FixReply{}, unusable("it reports on none of the tasks")
	}
	// To pass over a bad path would leave half a fix that is called whole.
	for _, name := range said.Deletes {
		path, ok := pathIn(fix.Dir, name)
		if !ok {
			return FixReply{}, unusable("it asks to delete %q, which is no file of the repository", oneLine(name))
		}
		reply.Deletes = append(reply.Deletes, path)
	}
	for _, rename := range said.Renames {
		from, fromOK := pathIn(fix.Dir, rename.From)
		to, toOK := pathIn(fix.Dir, rename.To)
		if !fromOK || !toOK {
			return FixReply{}, unusable("it asks to move %q to %q, which is not within the repository", oneLine(rename.From), oneLine(rename.To))
		}
		reply.Renames = append(reply.Renames, Rename{from, to})
	}
	return reply, nil
}

func claimsOf(said []claimAnswer, fix FixCall) []Claim {
	claims := make([]Claim, len(fix.Tasks))
	for _, c := range said {
		i, known := indexOf(c.Task, taskPrefix, len(fix.Tasks))
		result := Result(keyword(c.Result))
		if !known || !slices.Contains(results, result) {
			continue
		}
		claims[i] = Claim{Point: fix.Tasks[i].Point, Result: result, Lines: c.Lines, Summary: cleanLine(c.Summary, maxReason)}
		for _, name := range c.Files {
			if path, ok := pathIn(fix.Dir, name); ok {
				claims[i].Files = append(claims[i].Files, path)
			}
		}
	}
	return slices.DeleteFunc(claims, func(c Claim) bool { return c.Result == "" })
}

// pathIn also takes an absolute path under dir, which is how agents' tools name files.
func pathIn(dir, name string) (string, bool) {
	if filepath.IsAbs(name) {
		relative, err := filepath.Rel(dir, name)
		if err != nil {
			return "", false
		}
		name = relative
	}
	name = filepath.ToSlash(name)
	// White space is a slip of the model's, unless there is a file of just that name.
	if exact, ok := exactPath(name); ok {
		if _, err := os.Lstat(filepath.Join(dir, exact)); err == nil {
			return exact, true
		}
	}
	return repoPath(name)
}
