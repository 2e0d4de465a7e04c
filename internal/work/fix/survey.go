package fix

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/git"
	"github.com/buddhi/buddhi/internal/work/patch"
)

const (
	maxSurveyDiff  = 256 << 10
	excerptRadius  = 8
	maxExcerptLine = 240
)

// Survey gathers what the classifier should see. The runs of git grow with the commits that findings were made on,
// and with the files that our own commits changed, but not with the findings.
func (w *Workspace) Survey(ctx context.Context, pr review.PullRequest, findings []review.Finding, own []review.SHA) (review.Survey, error) {
	clone, err := w.open(ctx, pr, pr.Head, pr.Base)
	if err != nil {
		return review.Survey{}, err
	}
	defer clone.Close()
	paths := []string{""}
	for _, f := range findings {
		paths = append(paths, f.Path)
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	about, err := w.background(ctx, clone, pr, paths)
	if err != nil {
		return review.Survey{}, err
	}
	survey := review.Survey{Diff: text.Clean(about.diffFor(paths)), Conventions: about.conventions(paths), Changes: patch.Changes(about.Diff, about.Files)}
	spots, err := locate(ctx, clone, pr.Head, findings)
	if err != nil {
		return survey, err
	}
	authors, err := ownLines(ctx, clone, pr, own, spots)
	survey.Excerpts = make(map[review.FindingID]review.Excerpt, len(spots))
	for id, s := range spots {
		survey.Excerpts[id] = review.Excerpt{Code: s.excerpt(), WrittenBy: authors[s.path][s.line], Untouched: s.sparedBy(survey.Changes)}
	}
	return survey, err
}

// spot is where a finding points at the head.
type spot struct {
	path  string
	line  int
	lines []string
	reach review.Reach
}

func (s spot) sparedBy(changes review.Changes) bool {
	other := cmp.Or(s.reach.OtherEnd, s.line)
	return !s.reach.Removed && s.line <= len(s.lines) && changes.Spare(s.path, review.Span{First: min(s.line, other), Last: max(s.line, other)})
}

func (s spot) excerpt() string {
	centre := max(min(s.line, len(s.lines)), 1)
	var b strings.Builder
	for n := max(centre-excerptRadius, 1); n <= min(centre+excerptRadius, len(s.lines)); n++ {
		fmt.Fprintf(&b, "%4d  %s\n", n, text.Cut(s.lines[n-1], maxExcerptLine))
	}
	return text.Clean(b.String())
}

// locate follows each finding from its commit to the head. If the clone lacks that commit, the line is taken as it is.
func locate(ctx context.Context, clone *git.Clone, head review.SHA, findings []review.Finding) (map[review.FindingID]spot, error) {
	groups := map[git.Place][]review.Finding{}
	for _, f := range findings {
		place := git.Place{Commit: cmp.Or(f.Commit, head), Path: f.Path}
		groups[place] = append(groups[place], f)
	}
	origins := slices.Collect(maps.Keys(groups))
	old, err := clone.Read(ctx, origins...)
	if err != nil {
		return nil, err
	}
	now, err := follow(ctx, clone, head, origins, old)
	if err != nil {
		return nil, err
	}
	spots := map[review.FindingID]spot{}
	for origin, file := range now {
		var hunks []patch.Hunk
		if before, known := old[origin]; known && before != file.content {
			hunks = patch.File{Before: before, After: file.content}.Hunks()
		}
		lines := patch.Lines(file.content)
		for _, f := range groups[origin] {
			line, _ := patch.Follow(hunks, f.Line)
			f.Reach.OtherEnd, _ = patch.Follow(hunks, f.Reach.OtherEnd)
			spots[f.ID] = spot{file.path, line, lines, f.Reach}
		}
	}
	return spots, nil
}

type namedFile struct{ path, content string }

// follow finds files in another commit, under their new names if they were renamed. It leaves out those that are gone.
// Old holds what could be read of the origins.
func follow(ctx context.Context, clone *git.Clone, to review.SHA, origins []git.Place, old map[git.Place]string) (map[git.Place]namedFile, error) {
	found := map[git.Place]namedFile{}
	look := func(name func(git.Place) string) error {
		var paths []string
		for _, origin := range origins {
			paths = append(paths, name(origin))
		}
		files, err := clone.Files(ctx, to, paths)
		for i, origin := range origins {
			if content, ok := files[paths[i]]; ok {
				found[origin] = namedFile{paths[i], content}
			}
		}
		return err
	}
	if err := look(func(p git.Place) string { return p.Path }); err != nil {
		return nil, err
	}
	origins = slices.DeleteFunc(slices.Clone(origins), func(p git.Place) bool {
		_, existed := old[p]
		return !existed || found[p].path != ""
	})
	renames := map[review.SHA]map[string]string{}
	for _, origin := range origins {
		if renames[origin.Commit] == nil {
			var err error
			if renames[origin.Commit], err = clone.Renames(ctx, origin.Commit, to); err != nil {
				return nil, err
			}
		}
	}
	return found, look(func(p git.Place) string { return renames[p.Commit][p.Path] })
}

// ownLines gives, by file and line, our commit that last changed it. Only files that our commits changed are blamed.
func ownLines(ctx context.Context, clone *git.Clone, pr review.PullRequest, own []review.SHA, spots map[review.FindingID]spot) (map[string]map[int]review.SHA, error) {
	touched, err := clone.Touched(ctx, own...)
	if err != nil {
		return nil, err
	}
	authors := map[string]map[int]review.SHA{}
	for _, s := range spots {
		if !touched[s.path] || authors[s.path] != nil {
			continue
		}
		if authors[s.path], err = clone.Blame(ctx, pr.Base, pr.Head, s.path); err != nil {
			return nil, err
		}
		maps.DeleteFunc(authors[s.path], func(_ int, sha review.SHA) bool { return !slices.Contains(own, sha) })
	}
	return authors, nil
}
