package tidy

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/work/patch"
	p "github.com/buddhi/buddhi/internal/work/project"
)

const headLength = 4 << 10

var (
	// A generator's own source has the same words, but not in the comment that opens the file.
	opening = text.Pattern(`\A\x{FEFF}?(?:\s*(?:/\*(?s:.*?)(?:\*/|\z)|<!--(?s:.*?)(?:-->|\z)|"""(?s:.*?)(?:"""|\z)|(?://|#|--|;|%|<\?).*))+`)
	warning = text.Pattern(`(?is)@generated|<auto-?generated|generated\b.{0,200}\b(do not|don't|never) (edit|modify|change)|(do not|don't) (edit|modify).{0,200}generated`)
	// directive marks a source that a generator reads.
	directive = text.Pattern(`(?m)^//go:generate |^\s*// \+(kubebuilder|k8s):|^part '.*\.(g|freezed)\.dart'`)
	attribute = text.Pattern(`(?m)^(\S+)[ \t](?:.*[ \t])?(-?)linguist-generated(=\w+)?`)
)

const schemas = "*.proto *.graphql *.graphqls *.gql *.sql *.thrift *.avsc *.fbs *.y *.peg *.g4 *.templ *.prisma *openapi* *swagger* *schema*"

func header(content string) string {
	return opening().FindString(content[:min(len(content), headLength)])
}

func generated(name, content, attributes string) bool {
	is := warning().MatchString(header(content))
	for _, rule := range attribute().FindAllStringSubmatch(attributes, -1) {
		pattern := strings.TrimPrefix(rule[1], "/")
		if !strings.Contains(rule[1], "/") {
			pattern = "**/" + pattern
		}
		if matched, _ := doublestar.Match(pattern, name); matched {
			is = rule[2] == "" && rule[3] != "=false"
		}
	}
	return is && !IsLock(name)
}

var (
	generateNames = []string{"generate", "gen", "codegen", "generate-code", "gen-code", "regenerate", "regen", "proto", "protos", "protobuf"}
	generateTasks = slices.Concat(p.TaskRunners, []p.Runner{p.NodeScripts, p.ComposerScripts, p.DenoTasks}, p.PythonScripts)
	generators    = []struct {
		declared p.Sign
		line     string
	}{
		{p.Says("*.go", `^//go:generate `), "go generate ."},
		{p.Has("buf.gen.yaml"), "buf generate"},
		{p.Has("sqlc.yaml sqlc.yml sqlc.json"), "sqlc generate"},
		{p.Says("pubspec.yaml", `build_runner`), "dart run build_runner build --delete-conflicting-outputs"},
	}
)

// generatorOf prefers the project's own task, which knows where the tools are.
func (j *job) generatorOf(name string) (command, bool) {
	for at := range p.Up(path.Dir(name)) {
		if tasks := j.tree.Dir(at).Tasks(generateNames, generateTasks...); len(tasks) > 0 {
			return command{tasks[0].Setup, at, tasks[0].Command}, true
		}
	}
	for at := range p.Up(path.Dir(name)) {
		for _, g := range generators {
			if g.declared(j.tree.Dir(at)) {
				return command{dir: at, line: g.line}, true
			}
		}
	}
	return command{}, false
}

// headers gives the opening comment of each generated file.
func (j *job) headers(tree *p.Tree) map[string]string {
	found := map[string]string{}
	for _, name := range tree.Dir(".").Below() {
		if head := tree.Head(name, headLength); generated(name, head, j.attributes) {
			found[name] = header(head)
		}
	}
	return found
}

// generation is one generator's part of a change.
type generation struct {
	// sources are changed files that it reads. Only it may write the touched ones, which were edited or conflict.
	sources, touched []string
}

func (j *job) generate(ctx context.Context) error {
	headers := j.headers(j.tree)
	due := map[command]*generation{}
	plan := func(name string) *generation {
		c, found := j.generatorOf(name)
		if found && due[c] == nil {
			due[c] = &generation{}
		}
		return due[c]
	}
	touched := slices.DeleteFunc(slices.Sorted(maps.Keys(j.Conflicts)), IsLock)
	for _, f := range j.Diff {
		if _, conflicted := j.Conflicts[f.To]; conflicted || IsLock(f.Path()) {
			continue
		}
		if f.To != "" && (generated(f.To, f.After, j.attributes) || generated(f.From, f.Before, j.attributes)) {
			touched = append(touched, f.To)
			continue
		}
		for _, name := range leadsTo(f, headers) {
			if g := plan(name); g != nil {
				g.sources = append(g.sources, f.Path())
			}
		}
	}
	for _, name := range touched {
		_, conflicted := j.Conflicts[name]
		if g := plan(name); g != nil {
			g.touched = append(g.touched, name)
		} else if conflicted {
			j.cannotMake(name, "the project declares no generator for it", true)
		} else {
			j.Notes = append(j.Notes, name+" is generated, and the project declares no generator that could confirm the change to it.")
		}
	}
	for _, c := range slices.SortedFunc(maps.Keys(due), func(a, b command) int { return strings.Compare(a.String(), b.String()) }) {
		if j.Problem != "" {
			break
		}
		if err := j.regenerate(ctx, c, *due[c], slices.Concat(slices.Collect(maps.Keys(headers)), touched)); err != nil {
			return err
		}
	}
	return nil
}

// leadsTo gives the files from which to look for a generator that may read a changed file.
func leadsTo(f patch.File, headers map[string]string) (names []string) {
	for name, header := range headers {
		if strings.Contains(header, path.Base(f.Path())) {
			names = append(names, name)
		}
	}
	if len(headers) > 0 && (matches(schemas, f.Path()) || directive().MatchString(f.After)) {
		names = append(names, f.Path())
	}
	return names
}

// longAgo is the time that generated files get, so that make finds them out of date.
var longAgo = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// outputs runs a generator, and gives the text of every generated file after it.
func (j *job) outputs(ctx context.Context, c command, known []string) (map[string]string, string, error) {
	for _, name := range known {
		_ = j.copy.Chtimes(name, longAgo, longAgo) // an earlier generator may have removed it
	}
	if failure, err := j.run(ctx, c, nil); err != nil || failure != "" {
		return nil, failure, err
	}
	all := map[string]string{}
	for _, name := range slices.AppendSeq(slices.Clone(known), maps.Keys(j.headers(p.Read(j.copy.FS())))) {
		if content, exists := j.made(name); exists {
			all[name] = content
		}
	}
	return all, "", nil
}

func (j *job) regenerate(ctx context.Context, c command, g generation, known []string) error {
	if err := j.open(ctx); err != nil {
		return err
	}
	was := map[string]string{}
	for _, name := range known {
		if content, exists := j.made(name); exists {
			was[name] = content
		}
	}
	now, failure, err := j.outputs(ctx, c, known)
	if err != nil || failure != "" {
		if len(g.touched) > 0 {
			j.cannotMake(g.touched[0], failure, true)
		} else {
			j.cannotMake("Generated code", failure, false)
		}
		return err
	}
	sources := slices.Concat(g.sources, g.touched)
	for _, name := range g.touched {
		j.keepTouched(c, name, now[name], sources)
	}
	if j.Merging && len(g.sources) == 0 {
		return nil // what git merged cleanly stands
	}
	others := slices.DeleteFunc(patch.Between(was, now), func(f patch.File) bool { return slices.Contains(g.touched, f.Path()) })
	if others, err = j.withoutDrift(ctx, c, others, was, now); err != nil {
		return err
	}
	for _, f := range others {
		if j.Sources[f.Path()] = sources; f.To == "" {
			j.Removed = append(j.Removed, f.From)
		} else {
			j.keep(f.To, f.After, sources)
		}
	}
	return nil
}

func (j *job) keepTouched(c command, name, content string, sources []string) {
	_, conflicted := j.Conflicts[name]
	info, err := j.copy.Lstat(name)
	switch {
	case err != nil:
		j.Removed = append(j.Removed, name)
	case conflicted && info.ModTime().Equal(longAgo):
		j.cannotMake(name, c.String()+" did not write it", true)
	case len(j.Diff) == 1 && j.Diff[0].To == name && j.Diff[0].Before == content:
		j.refuse(name, "is generated, and "+c.String()+" undoes the change to it: the change belongs in its source")
	default:
		j.keep(name, content, sources)
	}
}

// withoutDrift leaves out what the generator would have changed anyway, as another version of it does.
func (j *job) withoutDrift(ctx context.Context, c command, changed patch.Diff, was, now map[string]string) (patch.Diff, error) {
	if len(changed) == 0 || j.Merging {
		return changed, nil
	}
	before, after := maps.Clone(was), maps.Clone(now)
	for _, f := range slices.Concat(j.Diff, changed) {
		if f.Opaque != "" {
			continue
		}
		if content, exists := j.made(f.To); exists {
			after[f.To] = content
			_ = j.copy.Remove(f.To) // if it stays, the second run only looks more like the first
		}
		if f.From != "" {
			before[f.From] = f.Before
		}
	}
	if err := j.put(ctx, before); err != nil {
		return nil, err
	}
	anyway, failure, err := j.outputs(ctx, c, slices.Collect(maps.Keys(was)))
	if err != nil {
		return nil, err
	}
	changed = slices.DeleteFunc(changed, func(f patch.File) bool { return failure == "" && anyway[f.Path()] == f.After })
	return changed, j.put(ctx, after)
}
