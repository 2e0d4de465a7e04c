package detect

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/forge"
)

type workflow struct {
	file string
	On   triggers
	Jobs map[string]job
}

type job struct {
	If, Uses string
	Steps    []step
}

type step struct {
	Uses string
	With struct {
		TriggerPhrase string `yaml:"trigger_phrase"`
		Prompt        string
	}
}

// triggers holds each event's filters.
type triggers map[string]map[string]yaml.Node

// UnmarshalYAML reads the three forms of "on": a word, a list and a table.
func (t *triggers) UnmarshalYAML(node *yaml.Node) error {
	*t = triggers{}
	switch node.Kind {
	case yaml.ScalarNode:
		(*t)[node.Value] = nil
	case yaml.SequenceNode:
		for _, event := range node.Content {
			(*t)[event.Value] = nil
		}
	default:
		for i := 0; i+1 < len(node.Content); i += 2 {
			var filters map[string]yaml.Node
			_ = node.Content[i+1].Decode(&filters) // a schedule is a list, and has none
			(*t)[node.Content[i].Value] = filters
		}
	}
	return nil
}

func (t triggers) has(event string) bool {
	_, ok := t[event]
	return ok
}

// readWorkflows leaves out files that do not parse, which GitHub does not run either.
func readWorkflows(files []forge.Workflow) []workflow {
	var all []workflow
	for _, file := range files {
		w := workflow{file: text.Line(file.Name, longestName)}
		if yaml.Unmarshal([]byte(file.Text), &w) == nil {
			all = append(all, w)
		}
	}
	return all
}

const longestName = 60

func (w workflow) anyJob(is func(job) bool) bool {
	for _, j := range w.Jobs {
		if is(j) {
			return true
		}
	}
	return false
}

func (s step) isClaude() bool {
	return strings.HasPrefix(strings.ToLower(s.Uses), "anthropics/claude-code-action@")
}

func (j job) runsClaude() bool { return slices.ContainsFunc(j.Steps, step.isClaude) }

func (w workflow) runsClaude() bool { return w.anyJob(job.runsClaude) }

// handsCommentsOn reports whether comments start a reusable workflow, whose steps are out of sight.
func (w workflow) handsCommentsOn() bool {
	return w.On.has("issue_comment") && w.anyJob(func(j job) bool { return j.Uses != "" })
}

func (w workflow) claudeHears(summons string) bool {
	return w.On.has("issue_comment") && w.anyJob(func(j job) bool {
		return j.admits(summons) && slices.ContainsFunc(j.Steps, func(s step) bool {
			// With a prompt the action runs whatever the comment says.
			return s.isClaude() && (s.With.Prompt != "" || strings.Contains(summons, cmp.Or(s.With.TriggerPhrase, "@claude")))
		})
	})
}

// admits reports whether the job's condition, if it looks at the comment, quotes the start of the summons.
func (j job) admits(summons string) bool {
	if !strings.Contains(j.If, "comment.body") {
		return true
	}
	for i, part := range strings.Split(strings.ToLower(j.If), "'") {
		if quoted := i%2 == 1; quoted && part != "" && strings.HasPrefix(strings.ToLower(summons), part) {
			return true
		}
	}
	return false
}

// checksPullRequests reports whether the workflow puts a check, other than a review, on a pull request's head.
func (w workflow) checksPullRequests() bool {
	push, onPush := w.On["push"]
	_, someBranches := push["branches"]
	_, someTags := push["tags"]
	starts := w.On.has("pull_request") || w.On.has("pull_request_target") || onPush && !someBranches && !someTags
	return starts && w.anyJob(func(j job) bool { return !j.runsClaude() })
}
