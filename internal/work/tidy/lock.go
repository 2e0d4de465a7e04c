package tidy

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/work/patch"
	p "github.com/buddhi/buddhi/internal/work/project"
)

// A locker writes one kind of lock file. No command upgrades what it need not, where the tool can be told so.
type locker struct {
	lock, manifests, command string
	when                     p.Sign
	// merges is true of a tool that reads conflict markers. Any other starts from the base branch's side.
	merges bool
	// sums is true of a file that holds no choice of versions, and lies beside its manifest, which the tool may rewrite.
	sums bool
}

const npmLock = "npm install --package-lock-only --ignore-scripts --no-audit --no-fund"

var lockers = []locker{
	{lock: "package-lock.json", manifests: "package.json", command: npmLock, merges: true},
	{lock: "npm-shrinkwrap.json", manifests: "package.json", command: npmLock, merges: true},
	{lock: "pnpm-lock.yaml", manifests: "package.json pnpm-workspace.yaml", command: "pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts", merges: true},
	{lock: "yarn.lock", manifests: "package.json", when: p.Has(".yarnrc.yml"), command: "yarn install --mode=update-lockfile", merges: true},
	{lock: "yarn.lock", manifests: "package.json", command: "yarn install --ignore-scripts", merges: true},
	{lock: "bun.lock", manifests: "package.json", command: "bun install --lockfile-only"},
	{lock: "deno.lock", manifests: "deno.json deno.jsonc", command: "deno install --frozen=false"},
	{lock: "go.sum", manifests: "go.mod", command: "go mod tidy", sums: true},
	{lock: "Cargo.lock", manifests: "Cargo.toml", command: "cargo update --workspace"},
	{lock: "uv.lock", manifests: "pyproject.toml", command: "uv lock"},
	{lock: "poetry.lock", manifests: "pyproject.toml", command: "poetry lock --no-update || poetry lock"}, // version 2 has no such option, and needs none
	{lock: "pdm.lock", manifests: "pyproject.toml", command: "pdm lock --update-reuse"},
	{lock: "Pipfile.lock", manifests: "Pipfile", command: "pipenv lock"},
	{lock: "Gemfile.lock", manifests: "Gemfile *.gemspec", command: "bundle lock"},
	{lock: "composer.lock", manifests: "composer.json", command: "composer update --minimal-changes --no-install --no-scripts --no-interaction"},
	{lock: "mix.lock", manifests: "mix.exs", command: "mix deps.get"},
	{lock: "pubspec.lock", manifests: "pubspec.yaml", when: p.Says("pubspec.yaml", `sdk:\s*["']?flutter`), command: "flutter pub get"},
	{lock: "pubspec.lock", manifests: "pubspec.yaml", command: "dart pub get"},
	{lock: "Package.resolved", manifests: "Package.swift", command: "swift package resolve"},
	{lock: "packages.lock.json", manifests: "*.csproj *.fsproj", command: "dotnet restore --force-evaluate"},
	{lock: "Podfile.lock", manifests: "Podfile", command: "pod install"},
	{lock: "flake.lock", manifests: "flake.nix", command: "nix flake lock"},
}

// IsLock reports whether a file is a lock file.
func IsLock(name string) bool {
	return slices.ContainsFunc(lockers, func(l locker) bool { return l.lock == path.Base(name) })
}

func matches(patterns, name string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		is, _ := path.Match(pattern, path.Base(name))
		return is
	})
}

// lock makes each lock file again that conflicts, or was edited, or whose manifest has changed.
func (j *job) lock(ctx context.Context) error {
	due, edited := map[string][]string{}, map[string]patch.File{}
	for name := range j.Conflicts {
		if IsLock(name) {
			due[name] = nil
		}
	}
	for _, f := range j.Diff {
		if IsLock(f.To) {
			due[f.To], edited[f.To] = slices.Clip(due[f.To]), f
		}
		for _, name := range j.locksOf(f) {
			due[name] = append(due[name], f.Path())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(due)) {
		if err := j.relock(ctx, name, due[name], edited[name]); err != nil || j.Problem != "" {
			return err
		}
	}
	return nil
}

// locksOf gives the lock files that a change to a manifest may outdate.
func (j *job) locksOf(f patch.File) (names []string) {
	for _, l := range lockers {
		if !matches(l.manifests, f.Path()) || onlyScripts(f) {
			continue
		}
		dir, found := j.tree.Dir(path.Dir(f.Path())), f.To != ""
		if !l.sums {
			dir, found = dir.Nearest(p.Has(l.lock))
		}
		if name := path.Join(dir.Path, l.lock); found && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

var lockedKey = text.Pattern(`(?i)dependencies|require|overrides|resolutions|workspaces|imports|^(name|version|license|bin|engines|pnpm|conflict|replace|provide|repositories|extra|config|.*stab.*)$`)

// onlyScripts is true of a JSON manifest that has changed in nothing that a lock file records.
func onlyScripts(f patch.File) bool {
	var before, after map[string]any
	read := func(content string, into *map[string]any) bool {
		err := json.Unmarshal([]byte(strings.TrimPrefix(content, "\ufeff")), into)
		maps.DeleteFunc(*into, func(key string, _ any) bool { return !lockedKey().MatchString(key) })
		return err == nil
	}
	return read(f.Before, &before) && read(f.After, &after) && reflect.DeepEqual(before, after)
}

func (j *job) relock(ctx context.Context, name string, manifests []string, edit patch.File) (err error) {
	dir := j.tree.Dir(path.Dir(name))
	l := lockers[slices.IndexFunc(lockers, func(l locker) bool { return l.lock == path.Base(name) && (l.when == nil || l.when(dir)) })]
	conflict, conflicted := j.Conflicts[name]
	start := map[string]string{}
	switch {
	case conflicted && l.merges:
		start[name] = conflict.Marked
	case !conflicted && edit.Before != "" && len(manifests) > 0:
		start[name] = edit.Before // with no change to a manifest, the edit is the only word on what is wanted
	}
	failure := "it has no manifest beside it"
	if p.Has(l.manifests)(dir) {
		if failure, err = j.run(ctx, command{dir: dir.Path, line: l.command}, start); err != nil {
			return err
		}
	}
	if failure != "" {
		j.cannotMake(name, failure, conflicted || edit.To != "")
		return nil
	}
	content, exists := j.made(name)
	if conflicted && !l.sums && content == conflict.Base {
		j.refuse(name, "conflicts, and to make it again would drop the pull request's change to it")
	}
	if exists {
		j.keep(name, content, manifests)
	}
	manifest := path.Join(dir.Path, l.manifests)
	if content, exists := j.made(manifest); exists && l.sums {
		j.keep(manifest, content, append(manifests, name))
	}
	return nil
}

// cannotMake stops a change in which a model would otherwise have written the file.
func (j *job) cannotMake(name, failure string, touched bool) {
	if touched {
		j.refuse(name, "is only ever written by its own tool, and "+failure)
	} else {
		j.Notes = append(j.Notes, name+" may be out of date: "+failure+".")
	}
}
