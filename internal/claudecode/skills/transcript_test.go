package skills_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
)

// A reader is a scripted model that knows no command: it takes each from the skill that claude showed it.
// It runs on the model server's goroutine, so it never ends the test.
type reader struct {
	*testing.T
	turn model.Turn
}

// run finds the skill's shell block that has a text, and fills in its placeholders, given in pairs.
func (r reader) run(having string, fill ...string) model.Step {
	for _, block := range regexp.MustCompile("(?m)^```sh\n(.*)\n```").FindAllStringSubmatch(r.turn.Text, -1) {
		if strings.Contains(block[1], having) {
			command := strings.NewReplacer(fill...).Replace(block[1])
			r.Log("$", command)
			return bash(command)
		}
	}
	r.Errorf("no skill gave a command with %q", having)
	return model.Step{Text: "Lost."}
}

// printed is the fields of Buddhi's JSON that the skills name.
type printed struct {
	PR, Phase, Why, URL string
	Questions           []struct {
		Number     int
		Title, Why string
		FreeText   bool `json:"free_text"`
		Options    []struct {
			Number  int
			Label   string
			Starred bool
		}
		Flag, Suggested string
	}
	Saved bool
}

func (r reader) printed() printed { return decode[printed](r) }

// decode skips the exit code that claude puts before the output.
func decode[T any](r reader) (p T) {
	_, object, _ := strings.Cut(r.turn.Result, "{")
	if err := json.NewDecoder(strings.NewReader("{" + object)).Decode(&p); err != nil {
		r.Errorf("%v in %s", err, r.turn.Result)
	}
	return p
}

// script plays one function for each turn.
func script(t *testing.T, turns ...func(reader) model.Step) func(model.Turn) model.Step {
	return func(turn model.Turn) model.Step {
		t.Log(turn.Result)
		if t.Failed() || turn.Number >= len(turns) {
			return model.Step{Text: "Done."}
		}
		return turns[turn.Number](reader{t, turn})
	}
}

func newUser(t *testing.T, repo *hub.RepoConfig) *clitest.World {
	w := clitest.New(t, clitest.Options{RealTime: true, Repo: repo})
	delete(w.Env, "BUDDHI_ANSWER_TIMEOUT")
	w.Exec("install-skills").Want(cmdutil.ExitOK)
	t.Cleanup(func() { w.Exec("stop", "--all") })
	return w
}

func TestReviewPRGoesFromAnEmptyHomeToAMerge(t *testing.T) {
	t.Parallel()
	w := newUser(t, nil)
	pr := w.OpenPR(hub.Files{"cart.txt": clitest.Bug, "keep.txt": clitest.Doubt})
	var name string
	follow := func(r reader) model.Step { return r.run("buddhi status", "PR", name) }
	var question, option int
	conversation := w.Converse(fmt.Sprint("/review-pr ", pr.Number(), " --auto-merge"), script(t,
		func(r reader) model.Step {
			_, rest, _ := strings.Cut(r.turn.Text, "\nArguments: ")
			typed, _, _ := strings.Cut(rest, "\n")
			return r.run("buddhi review-pr", "PR", typed)
		},
		func(r reader) model.Step {
			name = "'" + r.printed().PR + "'"
			return follow(r)
		},
		func(r reader) model.Step {
			open := r.printed().Questions
			if len(open) != 1 || open[0].Title == "" || open[0].Why == "" || !open[0].FreeText ||
				!open[0].Options[0].Starred || open[0].Options[0].Label != "Keep them for 90 days" {
				r.Errorf("the question came as %+v", open)
				return model.Step{Text: "Lost."}
			}
			question, option = open[0].Number, open[0].Options[0].Number
			return bash("git rebase origin/main")
		},
		func(r reader) model.Step {
			if !strings.Contains(r.turn.Result, "while it reviews acme/shop#1") {
				r.Error("the loop did not turn the guardrail on")
			}
			return r.run("buddhi answer", "NUMBER", fmt.Sprint(question), "ANSWER", fmt.Sprint(option))
		},
		follow,
		func(r reader) model.Step {
			if p := r.printed(); p.Phase != "merged" || p.Why == "" || p.URL == "" || len(p.Questions) > 0 {
				r.Errorf("the loop ended as %+v", p)
			}
			return r.run("buddhi explain", "PR", name)
		},
		func(r reader) model.Step {
			return model.Step{Text: fmt.Sprint(decode[struct{ Findings []struct{ State string } }](r).Findings)}
		},
	))

	// Nothing was allowed on the command line, so the skill's own permissions covered all but the rebase.
	if len(conversation.Denied) != 1 || conversation.Reply != "[{fixed} {fixed}]" {
		t.Errorf("the conversation ended with %s", conversation)
	}
	if main := w.Repo.Files("main"); len(pr.Events(hub.Merged)) != 1 || main["cart.txt"] != clitest.Fixed || main["keep.txt"] != "90 days\n" {
		t.Errorf("main has %v", main)
	}
}

func TestCreatePRHandsItsLoopToReviewPR(t *testing.T) {
	t.Parallel()
	w := newUser(t, nil)
	w.Write("cart.txt", "A cart.\n")
	var url string
	conversation := w.Converse("/open-pr --auto-merge", script(t,
		func(reader) model.Step { return bash("git status --short") },
		func(r reader) model.Step {
			return r.run("buddhi create-pr", "TITLE", `Add the shop'\''s cart`, "BODY", "It holds `goods`.\n\nFor $5.", "--detach", "--detach --auto-merge")
		},
		func(r reader) model.Step {
			words := strings.Fields(r.turn.Result)
			url = words[len(words)-1]
			return model.Step{Tool: "Skill", Input: map[string]any{"skill": "review-pr", "args": url}}
		},
		func(r reader) model.Step { return r.run("buddhi status", "PR", "'"+url+"'") },
		func(r reader) model.Step { return model.Step{Text: r.printed().Phase} },
	))
	if len(conversation.Denied) > 0 || conversation.Reply != "merged" || w.Repo.Files("main")["cart.txt"] != "A cart.\n" {
		t.Errorf("the conversation ended with %s, and main has %v", conversation, w.Repo.Files("main"))
	}
}

func TestReviewPRSetupPassesAnswersAsFlags(t *testing.T) {
	t.Parallel()
	shop := clitest.Shop()
	shop.Files = hub.Files{"README.md": "A shop.\n"}
	w := newUser(t, shop)
	var answers []string
	conversation := w.Converse("/review-pr setup", func(turn model.Turn) model.Step {
		r := reader{t, turn}
		if turn.Number == 0 {
			return r.run("setup --dry-run")
		}
		t.Log(turn.Result)
		p := r.printed()
		if p.Saved || len(p.Questions) == 0 || turn.Number > 5 {
			return model.Step{Text: fmt.Sprint("saved: ", p.Saved)}
		}
		for _, q := range p.Questions {
			if q.Flag == "reviewers" {
				q.Suggested = "copilot"
			}
			answers = append(answers, fmt.Sprintf("--%s='%s'", q.Flag, q.Suggested))
		}
		return r.run("ANSWERS", "ANSWERS", strings.Join(answers, " "))
	}, "--allowedTools", "Bash(buddhi setup --json *)") // saving can name a test command, so the user must allow it
	saved, err := os.ReadFile(w.Folders().ConfigFile)
	if conversation.Reply != "saved: true" || !slices.Contains(answers, "--reviewers='copilot'") || !strings.Contains(string(saved), "copilot") {
		t.Errorf("after %v, the conversation ended with %s, and the settings are %q (%v)", answers, conversation, saved, err)
	}
}
