package testgate

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/work/project"
)

// Suite is how one project's tests are run. Its commands are shell text.
type Suite struct {
	// Setup is started at the repository's root, and may be empty.
	Setup string
	// Command and Steps are started in Dir.
	Dir, Command string
	// Steps are the commands of which Command is a chain.
	Steps []string
	// Bare is true of a project in which no test was seen, so that a run of none is no surprise.
	Bare bool
	// Else is a plainer way to the same tests. It runs where this suite could not judge, or where it is Opaque and failed before.
	Else *Suite
	// Opaque is true of a command that may stop at a failure, and whose steps are not known.
	Opaque bool
}

// String gives the command as it is typed at the root.
func (s Suite) String() string { return project.In(s.Dir, s.Command) }

// Layout is where a repository's suites are. It keeps no file open.
type Layout struct {
	// all is in the order of the folders, and at holds the same by folder.
	all []*entry
	at  map[string][]*entry
	// tested holds the languages that have files of tests.
	tested map[language]bool
	// fixed is the user's own command.
	fixed *Suite
}

type entry struct {
	// language is empty for a suite that may cover any.
	language language
	suite    Suite
	// name is that of its package, and needs those of the packages that it uses.
	name  string
	needs []string
}

var (
	testNames = []string{"test", "tests", "test:unit", "test-unit", "unit-test", "unit-tests", "unittest", "test_unit", "test:ci", "test:run", "unit", "check"}
	testFile  = text.Pattern(`(^|/)([Tt]ests?|specs?|__tests__|t)/|(^|[/._-])(tests?|spec)[._-][^/]*$|[a-z](Tests?|Spec)\.\w+$|\.bats$`)
	prose     = words(`\.(md|mdx|rst|adoc|png|jpe?g|gif|svg)$|(^|/)(\.github/|docs?/|licen[cs]e|notice|authors|changelog|\.git\w+$)`)

	testWords = words(`test|spec\b|jest|mocha|\b(ava|tap|tape|uvu|karma|jasmine|cypress|tox|nox|pest|behat|cucumber|prove|busted|bats|ginkgo)\b`)
	// inspection matches a command that only reads or builds the code, whatever folders it is given.
	inspection = words(`(^|&& )(\S+=\S+ )*(npx |bundle exec |(uv|poetry|npm|pnpm|yarn) run )?(\S*lint\S*|prettier|biome|tsc|standard|xo|ruff|flake8|black|mypy|rubocop|phpstan|phpcs|echo|mkdir|rm|cp|go vet|gofmt|cargo (fmt|clippy))\b[^&]*$`)
	needsMore  = words(`\b(docker|podman|kubectl|vagrant|sudo)\b`)
	// ciScript matches CI's call of a project's own script, or of a runner that has no ecosystem here.
	ciScript = words(`(^|&& )((ba)?sh +\S*test\S*|\S*/\S*test[^\s/]*|(prove|busted|bats)|(nimble|crystal|luarocks|julia|Rscript)\b.*\b(test|spec))(\W|$)`)
	installs = words(`\b(install|add|get|download)\b`)
)

func aside(command string) bool {
	return inspection().MatchString(command) || !testWords().MatchString(command[strings.LastIndex(command, "&&")+1:])
}

// Detect finds a repository's suites from what it declares, at any depth. It runs nothing.
func Detect(root fs.FS) Layout {
	tree := project.Read(root)
	l := Layout{at: map[string][]*entry{}, tested: map[language]bool{}}
	for _, name := range tree.Dir(".").Below() {
		if lang := languages[path.Ext(name)]; lang != "" && !l.tested[lang] && isTest(name) {
			l.tested[lang] = true
		}
	}
	ci := slices.DeleteFunc(tree.CI(), func(s project.Step) bool { return !runsTests(s.Command) })
	for _, dir := range tree.Dirs() {
		if !project.Fixture(dir.Path) {
			l.add(dir.Path, withTask(dir, native(dir, ci))...)
		}
	}
	// CI's own command needs whatever CI installed before it, so it is the last resort.
	for _, step := range ci {
		lang := cmp.Or(append(mentioned(step.Command), "")...)
		known := slices.ContainsFunc(l.all, func(e *entry) bool { return lang == "" || e.language == lang }) || len(l.at[step.Dir]) > 0 && lang == ""
		if !known && !strings.Contains(step.Dir+step.Command, "$") {
			l.add(step.Dir, &entry{language: lang, suite: Suite{Dir: step.Dir, Command: step.Command}})
		}
	}
	return l
}

func isTest(name string) bool {
	return testFile().MatchString(name) && !project.Fixture(path.Dir(name))
}

func runsTests(command string) bool {
	return (len(mentioned(command)) > 0 || ciScript().MatchString(command)) && !installs().MatchString(command) && !needsMore().MatchString(command) && !inspection().MatchString(command)
}

func (l *Layout) add(dir string, entries ...*entry) {
	if len(entries) > 0 {
		l.all, l.at[dir] = append(l.all, entries...), append(l.at[dir], entries...)
	}
}

// mentioned gives the languages whose tests some shell text runs.
func mentioned(script string) (found []language) {
	for _, e := range ecosystems {
		if e.language != "" && !slices.Contains(found, e.language) && e.runner().MatchString(script) {
			found = append(found, e.language)
		}
	}
	return found
}

// native gives a folder's suite for each language that has a manifest there.
func native(dir project.Dir, ci []project.Step) (entries []*entry) {
	for _, e := range ecosystems {
		if !e.manifest(dir) || e.included(dir) || slices.ContainsFunc(entries, func(other *entry) bool { return other.language == e.language || e.language == "" }) {
			continue
		}
		suite := suiteOf(dir, e.ways)
		if suite == nil {
			continue
		}
		suite.Bare = !slices.ContainsFunc(dir.Below(), func(name string) bool { return languages[path.Ext(name)] == e.language && isTest(name) })
		if options := e.borrowed(dir, ci); options != "" {
			plain := *suite
			verb := strings.Index(plain.Command, " test") + len(" test")
			suite.Command, suite.Else = plain.Command[:verb]+options+plain.Command[verb:], &plain
		}
		found := &entry{language: e.language, suite: *suite}
		if manifest := dir.Package(); e.language == "js" {
			found.name, found.needs = manifest.Name, manifest.Needs()
		}
		entries = append(entries, found)
	}
	return entries
}

func (e ecosystem) included(dir project.Dir) bool {
	around, has := dir.Parent()
	return has && e.parent != nil && (e.alone == nil || !e.alone(dir)) && project.Above(e.parent)(around)
}

// Such options turn on tests that need more than a checkout.
var needsServices = words(`integration|e2e|acceptance|live|slow|bench|nightly|unstable`)

// borrowed gives the options with which CI builds a folder's tests.
func (e ecosystem) borrowed(dir project.Dir, ci []project.Step) string {
	for _, step := range ci {
		if e.borrow != nil && step.Dir == dir.Path && e.runner().MatchString(step.Command) {
			if options := e.borrow().FindString(step.Command); options != "" && !needsServices().MatchString(options) {
				return options
			}
		}
	}
	return ""
}

func suiteOf(dir project.Dir, ways []way) *Suite {
	for i, w := range ways {
		suite := w.suite(dir)
		if suite == nil {
			continue
		}
		if w.orElse {
			suite.Else = suiteOf(dir, ways[i+1:])
		}
		if suite.Else != nil && suite.Else.Command == suite.Command {
			return suite.Else
		}
		suite.Opaque = suite.Opaque || w.orElse && w.tool == nil && w.scripts == nil
		return suite
	}
	return nil
}

func (w way) suite(dir project.Dir) *Suite {
	if w.when != nil && !w.when(dir) {
		return nil
	}
	if w.scripts != nil {
		if task, found := testTask(dir, w.scripts); found {
			return new(fromTask(dir, task))
		}
		return nil
	}
	suite := &Suite{Dir: dir.Path, Setup: project.In(dir.Path, w.setup), Command: w.command}
	if w.tool != nil {
		tool := w.tool(dir)
		suite.Setup, suite.Command = tool.Setup, tool.Exec+w.command
	}
	if files := dir.Find(w.file); len(files) > 0 {
		suite.Command += " " + project.Local(path.Base(files[0]))
	} else if w.file != "" {
		return nil
	}
	return suite
}

// testTask passes over a task that only lints, and over one that needs containers or waits for changes.
func testTask(dir project.Dir, runners []project.Runner) (project.Task, bool) {
	for _, task := range dir.Tasks(testNames, runners...) {
		lines := strings.Split(task.Body, "\n")
		idle := task.Body != "" && !slices.ContainsFunc(lines, func(line string) bool { return !inspection().MatchString(line) && !strings.HasPrefix(line, "exit") })
		vague := (task.Name == "check" || task.Name == "unit") && !slices.ContainsFunc(lines, func(line string) bool { return !aside(line) }) &&
			len(dir.Find("go.mod package.json Cargo.toml composer.json "+pythonFiles)) > 0
		if !idle && !vague && !needsMore().MatchString(task.Body) && !watches().MatchString(task.Body) {
			return task, true
		}
	}
	return project.Task{}, false
}

var watches = words(`(?m) --watch(All)?( |$)`)

func fromTask(dir project.Dir, task project.Task) Suite {
	suite := Suite{Dir: dir.Path, Setup: task.Setup, Command: task.Command, Opaque: true}
	if len(task.Steps) > 1 {
		suite.Steps = task.Steps
	}
	return suite
}

// withTask puts a task runner's test task before the suites that it stands for: it knows the project's flags.
func withTask(dir project.Dir, entries []*entry) []*entry {
	task, found := testTask(dir, project.TaskRunners)
	if !found {
		return entries
	}
	runs := mentioned(task.Body)
	if len(runs) == 0 {
		runs = []language{""}
	}
	for _, e := range entries {
		if runs[0] == "" || slices.Contains(runs, e.language) {
			plain := e.suite
			e.suite = fromTask(dir, task)
			e.suite.Bare, e.suite.Else = plain.Bare, &plain
			// A task that calls npm, say, counts on an install.
			if e.language != "py" && e.language != "c" {
				e.suite.Setup = plain.Setup
			}
		}
	}
	for _, lang := range runs {
		if !slices.ContainsFunc(entries, func(e *entry) bool { return e.language == lang || lang == "" }) {
			entries = append(entries, &entry{language: lang, suite: fromTask(dir, task)})
		}
	}
	return entries
}

// Suites lists every suite once.
func (l Layout) Suites() []Suite {
	if l.fixed != nil {
		return []Suite{*l.fixed}
	}
	return suitesOf(l.all)
}

// HasTests reports whether any file looks like a test, whether or not a suite was found for it.
func (l Layout) HasTests() bool { return len(l.tested) > 0 }

func suitesOf(entries []*entry) (suites []Suite) {
	seen := map[string]bool{}
	for _, e := range entries {
		if key := e.suite.String(); !seen[key] {
			seen[key], suites = true, append(suites, e.suite)
		}
	}
	return suites
}
