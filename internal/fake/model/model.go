package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
)

const proseAnswer = "It all seems reasonable to me."

// Model answers by a Script, and remembers what it was asked. It is safe for concurrent use.
type Model struct {
	script Script

	mu       sync.Mutex
	used     map[ruleKey]int
	launches []Launch
}

// Launch is one request to the model.
type Launch struct {
	Role   string
	Prompt string
	// Input is the JSON within the prompt.
	Input json.RawMessage
	// Dir holds the files that a fix reads.
	Dir           string
	Model, Effort string
}

// Response is what the model does about a Launch: it writes the files, and then fails or answers.
type Response struct {
	Writes []File
	Fault  Fault
	Answer json.RawMessage
}

// File is the whole new content of a file.
type File struct{ Path, Content string }

// New gives a model that has been asked nothing yet.
func New(script Script) *Model { return &Model{script: script, used: map[ruleKey]int{}} }

// Launches gives all launches so far, oldest first.
func (m *Model) Launches() []Launch {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.launches)
}

// input is read by the documented protocol and not with package agent's types, so that a change to it is noticed.
type input struct {
	Diff       string    `json:"diff"`
	Failure    string    `json:"test_failure"`
	Conflicts  []string  `json:"conflicts"`
	Findings   []finding `json:"findings"`
	Tasks      []task    `json:"tasks"`
	Precedents []struct {
		ID, Title, Text string
	} `json:"precedents"`
}

type finding struct {
	ID, Text, Path, Origin string
	Line                   int
	Prose                  bool
}

type task struct {
	ID, Title, Path, Instruction string
	Findings                     []finding
}

func (t task) holds(when string) bool {
	return holds(t.Title, when) || holds(t.Instruction, when) ||
		slices.ContainsFunc(t.Findings, func(f finding) bool { return holds(f.Text, when) })
}

func holds(text, when string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(when))
}

// Respond decides what to do about a launch. It reads files, and writes none.
func (m *Model) Respond(launch Launch) (Response, error) {
	var in input
	if err := json.Unmarshal(launch.Input, &in); err != nil {
		return Response{}, fmt.Errorf("the scripted model cannot read its input: %w", err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.launches = append(m.launches, launch)

	files := &draftFiles{dir: launch.Dir}
	var answer any
	switch launch.Role {
	case "classify":
		answer = m.classify(in)
	case "look":
		answer = m.look(in, files)
	case "fix":
		answer = m.fix(in, files)
	case "verify":
		answer = m.verify(in)
	case "review":
		answer = m.review(in)
	default:
		return Response{}, fmt.Errorf("the scripted model has no role %q", launch.Role)
	}
	fault := m.fault(launch)
	for _, edit := range fault.Edits {
		files.edit(edit)
	}
	encoded, err := json.Marshal(answer)
	return Response{Writes: files.writes, Fault: fault, Answer: encoded}, err
}

func (m *Model) fault(launch Launch) Fault {
	for i, fault := range m.script.Faults {
		if (fault.Role == "" || fault.Role == launch.Role) && holds(string(launch.Input), fault.When) && m.use("fault", i, fault.Times) {
			return fault
		}
	}
	return Fault{}
}

type ruleKey struct {
	list  string
	index int
}

// use counts one use of a rule, if it has any left.
func (m *Model) use(list string, index, times int) bool {
	key := ruleKey{list, index}
	m.used[key]++
	return times == 0 || m.used[key] <= times
}

// orEmpty keeps null out of an answer, where the schema wants a list.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
