package checkup

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/claudecode/skills"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/work/sandbox"
)

const cureSettings = "correct what is named here; docs/reference/settings.md lists the keys"

func (e *examiner) settings() {
	source, err := e.app.Source()
	if err != nil {
		e.fail(Settings, err, cureSettings)
		return
	}
	settings, err := source.Resolve(e.place.Repo, nil, e.flags)
	if err == nil {
		e.Catalog, err = bots.Load(settings.ReviewerRules)
	}
	if err != nil {
		e.fail(Settings, err, cureSettings)
		return
	}
	e.Settings = &settings
	e.pass(Settings, cmp.Or(source.File, "no file yet, so the defaults hold"))
	e.notices(settings.Notices)
}

func (e *examiner) notices(notices []string) {
	for _, notice := range notices {
		e.note(Settings, Warning, notice, "correct or remove that line")
	}
}

func (e *examiner) git(ctx context.Context) {
	const cure = "install git 2.38 or later"
	out, err := exec.CommandContext(ctx, "git", "version").Output()
	if err != nil {
		e.fail(Git, err, cure)
		return
	}
	version := strings.TrimPrefix(strings.TrimSpace(string(out)), "git ")
	var major, minor int
	if _, err := fmt.Sscanf(version, "version %d.%d", &major, &minor); err != nil || slices.Compare([]int{major, minor}, []int{2, 38}) < 0 {
		e.note(Git, Failed, version+" is too old", cure)
		return
	}
	e.pass(Git, version)
}

const cureReach = "check the network and the server's status, then try again"

func (e *examiner) signIn(ctx context.Context) forge.Forge {
	site, err := e.app.Identify(ctx, e.place.Site)
	subject, cure := GitHub, "check GH_HOST and BUDDHI_GITHUB_API_URL"
	if site.Gitea || err != nil {
		cure = cureReach
	}
	if site.Gitea || site.Path != "" {
		subject = Gitea
	}
	var client forge.Forge
	if err == nil {
		client, err = e.app.Forge(ctx, app.ForgeOptions{Site: site})
	}
	if err != nil {
		e.fail(subject, err, cure)
		return nil
	}
	viewer, err := client.Viewer(ctx)
	if err != nil {
		e.fail(subject, err, cureReach)
		return nil
	}
	e.OnGitea = site.Gitea
	e.pass(subject, "signed in to "+client.Host()+" as "+viewer.Login)
	return client
}

func (e *examiner) agents(ctx context.Context) {
	for _, kind := range app.Agents(*e.Settings) {
		program, err := e.app.NewProgram(e.Settings.AgentConfig(kind))
		if err == nil {
			err = program.Check(ctx)
		}
		if err != nil {
			e.fail(Agent, err, "see that it starts from your shell, or name another with `buddhi setup --agent`")
		} else {
			e.pass(Agent, string(kind)+" is ready")
		}
	}
}

// sandbox starts a shell as the tests would be started.
func (e *examiner) sandbox(ctx context.Context) {
	s := e.app.Sandbox(*e.Settings)
	means := s.Means()
	if means == sandbox.None {
		detail := "nothing confines the tests, so they run only with your consent"
		if _, why := sandbox.Best(); why != nil {
			detail += " (" + text.Line(why.Error(), 400) + ")"
		}
		e.note(Sandbox, Warning, detail, "on Linux, install bubblewrap and allow user namespaces; or set sandbox to a command of your own")
		return
	}
	name := string(means)
	if means == sandbox.Wrapper {
		name = s.Wrapper[0]
	}
	switch err := s.Try(ctx); {
	case err == nil:
		e.pass(Sandbox, name+" confines the tests and the fixer's commands")
	case means == sandbox.Wrapper:
		e.note(Sandbox, Failed, name+" does not start: "+err.Error(), fmt.Sprintf("install it, or change sandbox (%s)", e.Settings.Origin("sandbox")))
	default:
		e.note(Sandbox, Failed, name+" does not start: "+err.Error(), "check sandbox_read and sandbox_write")
	}
}

func (e *examiner) notifier() {
	command := e.Settings.Notify.Command
	if len(command) == 0 {
		return
	}
	if _, err := exec.LookPath(command[0]); err != nil {
		e.note(Notifier, Warning, command[0]+" was not found", fmt.Sprintf("install it, or change notify.command (%s)", e.Settings.Origin("notify.command")))
	} else {
		e.pass(Notifier, command[0])
	}
}

func (e *examiner) skills() {
	dir, err := skills.Dir(e.app.Env)
	var all []skills.Skill
	if err == nil {
		all, err = skills.Status(dir)
	}
	if err != nil {
		e.note(Skills, Warning, err.Error(), "make that folder readable, and run `buddhi install-skills`")
		return
	}
	names := map[skills.State][]string{}
	for _, skill := range all {
		names[skill.State] = append(names[skill.State], "/"+skill.Name)
	}
	for _, fault := range []struct {
		state skills.State
		words string
	}{{skills.Missing, "not installed"}, {skills.Outdated, "out of date"}, {skills.Python, "still the Python tool's"}} {
		if which := names[fault.state]; len(which) > 0 {
			e.note(Skills, Warning, fault.words+": "+strings.Join(which, ", "), "run `buddhi install-skills`")
		}
	}
	if working := slices.Concat(names[skills.Current], names[skills.Edited]); len(working) > 0 {
		e.pass(Skills, strings.Join(working, ", "))
	}
}
