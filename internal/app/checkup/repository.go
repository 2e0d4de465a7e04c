package checkup

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/detect"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/testgate"
)

func (e *examiner) repository(ctx context.Context, client forge.Forge) {
	repo := e.place.Repo
	if repo.Name == "" {
		e.note(Repository, Warning, "this folder has no remote on GitHub or Gitea", "run this in a clone, or name one with --repo")
		return
	}
	info, err := client.Repository(ctx, repo)
	if err != nil {
		e.fail(Repository, err, cureReach)
		return
	}
	if info.Permission.Writes() {
		e.pass(Repository, repo.String()+", with write access")
	} else {
		e.note(Repository, Warning, repo.String()+", without write access: fixes can go only to your fork, and you cannot merge", "ask an owner for write access")
	}
	if e.Settings == nil {
		return
	}
	base := info.DefaultBranch
	r, err := e.app.Review(ctx, client, repo, base, e.flags)
	if err != nil {
		e.fail(Settings, err, cureSettings)
		return
	}
	e.notices(slices.DeleteFunc(slices.Clone(r.Settings.Notices), func(n string) bool { return slices.Contains(e.Settings.Notices, n) }))
	e.Settings, e.Catalog = &r.Settings, r.Catalog
	seen, err := detect.Look(ctx, client, r.Catalog, repo, base, e.app.Clock.Now())
	if err != nil {
		e.fail(Repository, err, cureReach)
		return
	}
	e.Seen = &seen
	e.reviewers(r.Panel)
	e.ci()
	e.tests()
	e.merging(r.Panel)
}

func (e *examiner) reviewers(panel []review.Reviewer) {
	cure := "run `buddhi setup` to choose a bot, add Claude's workflow, or have a local agent review"
	if e.OnGitea {
		cure = "run `buddhi setup` to choose a bot, or have a local agent review"
	}
	if len(panel) == 0 {
		detail := "no review bot has answered here"
		if e.Settings.Reviewers != nil {
			detail = "none are chosen (" + e.Settings.Origin("reviewers") + ")"
		}
		e.note(Reviewers, Failed, detail, cure)
	}
	for _, member := range panel {
		switch seen, answers := e.Seen.Of(member.Name); {
		case member.Fallback:
			e.pass(Reviewers, member.Name+": reviews on this machine if no bot does")
		case member.Local():
			e.pass(Reviewers, member.Name+": reviews on this machine")
		case answers:
			e.pass(Reviewers, member.Name+": "+seen.Evidence)
		case seen.Evidence == "":
			e.note(Reviewers, Warning, member.Name+": not seen here yet, so a summons may go unanswered", "see that it is installed, or drop it with `buddhi setup`")
		default:
			e.note(Reviewers, Warning, member.Name+": "+seen.Evidence, "set it up again, or drop it with `buddhi setup`")
		}
	}
}

func (e *examiner) ci() {
	switch seen, none := e.Seen.CI, e.Settings.CI == config.CINone; {
	case none && seen.Presence == detect.Present:
		e.note(CI, Warning, fmt.Sprintf("declared absent (%s), but %s", e.Settings.Origin("ci"), seen.Evidence), "run `buddhi setup --ci auto`")
	case none:
		e.pass(CI, "declared absent")
	case seen.Presence == detect.Present:
		e.pass(CI, seen.Evidence)
	default:
		e.note(CI, Warning, seen.Evidence, "if there is no CI, run `buddhi setup --ci none`, or the first review will wait and ask")
	}
}

func (e *examiner) tests() {
	e.TestCommand = e.Settings.TestCommand
	switch {
	case !e.Settings.Tests:
		e.pass(Tests, "turned off ("+e.Settings.Origin("tests")+")")
	case e.TestCommand != "":
		e.pass(Tests, e.TestCommand)
	case e.place.Root != "":
		e.detectTests()
	}
}

func (e *examiner) detectTests() {
	const cure = "name the command with `buddhi setup --test-command`"
	suites := testgate.Detect(os.DirFS(e.place.Root)).Suites()
	if len(suites) == 0 {
		e.note(Tests, Warning, "no test command found, so no fix is tested here", cure)
		return
	}
	suite := suites[0]
	e.TestCommand = suite.String()
	// A wrapper such as ./gradlew is one of the project's files.
	if program, _, _ := strings.Cut(suite.Command, " "); !strings.HasPrefix(program, ".") {
		if _, err := exec.LookPath(program); err != nil {
			e.note(Tests, Warning, fmt.Sprintf("`%s` needs %s, which was not found", text.Line(e.TestCommand, 200), text.Line(program, 80)), "install it, or "+cure)
			return
		}
	}
	found := text.Line(e.TestCommand, 200)
	if len(suites) > 1 {
		found += ", or " + text.Count(len(suites)-1, "other suite") + ", by the files that a fix changes"
	}
	e.pass(Tests, found)
}

func (e *examiner) merging(panel []review.Reviewer) {
	onlyLocal := len(panel) > 0 && !slices.ContainsFunc(panel, func(r review.Reviewer) bool { return !r.Local() })
	switch s := e.Settings; {
	case !s.AutoMerge:
		e.pass(Merging, "left to you")
	case onlyLocal && !s.MergeOnLocalReview:
		e.note(Merging, Warning, "turned on, but a local review alone does not allow it", "add a bot, or run `buddhi setup --merge-on-local-review`")
	default:
		e.pass(Merging, "when ready, by "+string(s.MergeMethod))
	}
}
