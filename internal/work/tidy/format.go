package tidy

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/work/patch"
	p "github.com/buddhi/buddhi/internal/work/project"
)

// A formatter rewrites files in place. It runs in the nearest folder that declares it, and the first that applies is the project's.
type formatter struct {
	files    string
	declared p.Sign
	tool     func(p.Dir) p.Tool
	// command is followed by the files' names, unless whole says that it takes none.
	command string
	whole   bool
}

const (
	scripts = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts"
	// habits are the files in which a project names the tools that it runs.
	habits = ".pre-commit-config.y*ml lefthook.y*ml .lefthook.y*ml Makefile GNUmakefile justfile Justfile Taskfile.y*ml tox.ini noxfile.py " + p.CIFiles
)

// runs is the sign of a tool that some files name, outside their comments.
func runs(files, name string) p.Sign { return p.Says(files, `^[^#\n]*\b(`+name+`)\b`) }

func anywhere(p.Dir) bool { return true }

// python starts a module, which an environment's manager may not have as a program.
func python(name string) func(p.Dir) p.Tool {
	return func(d p.Dir) p.Tool {
		if tool := p.Python(d, name); tool.Setup != "" {
			return tool
		}
		return p.Tool{}
	}
}

var formatters = []formatter{
	{files: "*.go", declared: runs(habits+" .golangci.*", "gofumpt"), command: "gofumpt -w"},
	{files: "*.go", declared: runs(habits+" .golangci.*", "goimports"), command: "goimports -w"},
	{files: "*.go", declared: anywhere, command: "gofmt -w"},
	{files: "*.rs", declared: p.Has("Cargo.toml"), command: "cargo fmt", whole: true},
	{files: scripts + " *.json *.jsonc *.css", declared: p.Has("biome.json biome.jsonc"), tool: p.Node, command: "biome format --write --no-errors-on-unmatched"},
	{files: scripts + " *.vue *.svelte *.json *.css *.scss *.less *.html *.md *.mdx *.yml *.yaml *.graphql", tool: p.Node, command: "prettier --write --ignore-unknown",
		declared: p.Any(p.Has(".prettierrc* prettier.config.*"), p.Says("package.json", `"prettier"\s*:`), runs(".pre-commit-config.y*ml", "prettier"))},
	{files: scripts, declared: p.All(p.Has("deno.json deno.jsonc"), p.Not(p.Has("package.json"))), command: "deno fmt"},
	{files: "*.py *.pyi", tool: python("ruff"), command: "ruff format --force-exclude",
		declared: p.Any(p.Says("pyproject.toml ruff.toml .ruff.toml", `^\[(tool\.ruff\.)?format\]`), runs(habits+" pyproject.toml", "ruff[ -]format"))},
	{files: "*.py *.pyi", tool: python("black"), command: "black --quiet",
		declared: p.Any(p.Says("pyproject.toml", `^\[tool\.black\]`), p.Says(habits, `^[^#\n]*(id: black|\bblack (--check|\.|-))`))},
	{files: "*.rb *.rake", declared: p.Has(".standard.yml"), tool: p.Bundler, command: "standardrb --fix-layout --force-exclusion --fail-level=F"},
	{files: "*.rb *.rake", declared: p.Has(".rubocop.yml"), tool: p.Bundler, command: "rubocop --fix-layout --force-exclusion --fail-level=F"},
	{files: "*.php", declared: p.Says("composer.json", `"laravel/pint"`), tool: p.Composer, command: "pint"},
	{files: "*.php", declared: p.Has(".php-cs-fixer*.php"), tool: p.Composer, command: "php-cs-fixer fix", whole: true},
	{files: "*.java *.kt *.scala *.groovy", declared: runs("pom.xml", "spotless"), tool: p.Wrapper("mvnw", "mvn"), command: "--batch-mode spotless:apply", whole: true},
	{files: "*.java *.kt *.scala *.groovy", declared: runs("build.gradle build.gradle.kts", "spotless"), tool: p.Wrapper("gradlew", "gradle"), command: "--no-daemon spotlessApply", whole: true},
	{files: "*.scala", declared: p.Has(".scalafmt.conf"), command: "scalafmt"},
	{files: "*.cs", declared: p.Has(".csharpierrc*"), command: "dotnet tool restore && dotnet csharpier format"},
	{files: "*.cs", declared: runs(habits, "dotnet format"), command: "dotnet format whitespace --folder --include"},
	{files: "*.ex *.exs *.heex", declared: p.Has(".formatter.exs"), command: "mix deps.get && mix format"},
	{files: "*.c *.h *.cc *.cpp *.cxx *.hpp *.hh *.cu", declared: p.Has(".clang-format _clang-format"), command: "clang-format -i"},
	{files: "*.swift", declared: p.Has(".swiftformat"), command: "swiftformat"},
	{files: "*.swift", declared: p.Has(".swift-format"), command: "swift format --in-place"},
	{files: "*.dart", declared: anywhere, command: "dart format"},
	{files: "*.zig", declared: anywhere, command: "zig fmt"},
	{files: "*.tf *.tfvars", declared: anywhere, command: "terraform fmt"},
	{files: "*.lua", declared: p.Has("stylua.toml .stylua.toml"), command: "stylua"},
}

var gofmt = command{dir: ".", line: "gofmt -w"}

type formatting struct {
	command
	whole bool
}

func (j *job) formatterOf(name string) (formatting, bool) {
	for _, f := range formatters {
		if !matches(f.files, name) {
			continue
		}
		dir, found := j.tree.Dir(path.Dir(name)).Nearest(f.declared)
		if !found {
			continue
		}
		var tool p.Tool
		if f.tool != nil {
			tool = f.tool(dir)
		}
		return formatting{command{tool.Setup, dir.Path, tool.Exec + f.command}, f.whole}, true
	}
	return formatting{}, false
}

func (j *job) format(ctx context.Context) error {
	var order []formatting
	groups := map[formatting]patch.Diff{}
	for _, file := range j.Diff {
		_, made := j.Sources[file.To]
		if made || file.To == "" || file.Opaque != "" || file.After == file.Before || Derived(file.To, file.After, j.attributes) {
			continue
		}
		if f, found := j.formatterOf(file.To); found {
			if groups[f] == nil {
				order = append(order, f)
			}
			groups[f] = append(groups[f], file)
		}
	}
	for _, f := range order {
		failure, err := j.formatAll(ctx, f, groups[f])
		// Go's other formatters only add to gofmt, and may not be installed.
		if err == nil && failure != "" && path.Ext(groups[f][0].To) == ".go" && f.line != gofmt.line {
			_, err = j.formatAll(ctx, formatting{command: gofmt}, groups[f])
		}
		if err != nil {
			return err
		}
		if failure != "" {
			j.Notes = append(j.Notes, "The project's formatter did not run: "+failure+".")
		}
	}
	return nil
}

// formatAll takes all that the formatter does to a file that was in good form, and of any other only what it does to the changed lines.
func (j *job) formatAll(ctx context.Context, f formatting, files patch.Diff) (failure string, err error) {
	after, before := map[string]string{}, map[string]string{}
	for _, file := range files {
		after[file.To] = file.After
	}
	formatted, failure, err := j.formatted(ctx, f, after)
	if err != nil || failure != "" {
		return failure, err
	}
	for _, file := range files {
		if formatted[file.To] != file.After && file.Before != "" {
			before[file.To] = file.Before
		}
	}
	formattedBefore, _, err := j.formatted(ctx, f, before)
	if err != nil {
		return "", err
	}
	partial := map[string]string{}
	for _, file := range files {
		name := file.To
		if _, doubt := before[name]; doubt && !slices.Equal(patch.Lines(formattedBefore[name]), patch.Lines(file.Before)) {
			partial[name] = onChangedLines(file, formatted[name])
		} else {
			after[name] = formatted[name]
		}
	}
	// Half of a formatter's work may change a file's meaning. It has not if the other half leads to the same text.
	again, _, err := j.formatted(ctx, f, partial)
	if err != nil {
		return "", err
	}
	for name, content := range partial {
		if slices.Equal(patch.Lines(again[name]), patch.Lines(formatted[name])) {
			after[name] = content
		}
	}
	for _, file := range files {
		if after[file.To] != file.After {
			j.Files[file.To] = after[file.To]
		}
	}
	return "", j.put(ctx, after)
}

// formatted gives what the formatter makes of some texts.
func (j *job) formatted(ctx context.Context, f formatting, texts map[string]string) (map[string]string, string, error) {
	if len(texts) == 0 {
		return nil, "", nil
	}
	c := f.command
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if !f.whole {
			c.line += " " + p.Local(j.tree.Dir(c.dir).Rel(name))
		}
	}
	if failure, err := j.run(ctx, c, texts); err != nil || failure != "" {
		return nil, failure, err
	}
	formatted := maps.Clone(texts)
	for name := range texts {
		if content, exists := j.made(name); exists && content != "" {
			formatted[name] = content
		}
	}
	return formatted, "", nil
}

// onChangedLines gives a file's new text with only those of the formatter's edits that fall on the lines which the change wrote.
func onChangedLines(file patch.File, formatted string) string {
	// One statement may be wrapped over a few lines that were not touched.
	const mostUntouched = 5
	lines := patch.Lines(file.After)
	written := make([]int, len(lines)+1) // how many of the lines before each were written
	for _, h := range file.Hunks() {
		for i := range h.Added {
			written[h.NewAt+i+1] = 1
		}
	}
	for i := range lines {
		written[i+1] += written[i]
	}
	among := func(from, to int) int { return written[min(to, len(lines))] - written[max(from, 0)] }
	var out []string
	next := 0
	for _, whole := range (patch.File{Before: file.After, After: formatted}).Hunks() {
		for _, h := range lineByLine(whole) {
			end := h.At + len(h.Removed)
			touched := among(h.At, end)
			if len(h.Removed) == 0 {
				touched = among(h.At-1, end+1)
			}
			if touched > 0 && len(h.Removed)-touched <= mostUntouched {
				out, next = append(append(out, lines[next:h.At]...), h.Added...), end
			}
		}
	}
	result := strings.Join(append(out, lines[next:]...), "\n")
	if strings.HasSuffix(file.After, "\n") {
		result += "\n"
	}
	return patch.File{Before: file.After, After: result}.Conformed()
}

// lineByLine parts an edit that keeps the number of lines, as one of spaces or quotes does.
func lineByLine(h patch.Hunk) []patch.Hunk {
	if len(h.Removed) != len(h.Added) {
		return []patch.Hunk{h}
	}
	parts := make([]patch.Hunk, len(h.Removed))
	for i := range parts {
		parts[i] = patch.Hunk{At: h.At + i, Removed: h.Removed[i : i+1], Added: h.Added[i : i+1]}
	}
	return parts
}
