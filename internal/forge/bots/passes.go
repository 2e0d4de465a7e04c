package bots

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// pass is one of the reviews that a reviewer runs side by side. A null flag says nothing.
type pass struct {
	Commit     string `json:"commit_sha"`
	Status     string `json:"status"`
	Any        *bool  `json:"has_any_findings"`
	Unresolved *bool  `json:"has_unresolved_findings"`
}

// read gives the verdict of a body's state, if it has one that can be understood.
func (s StateSpec) read(d *document) (verdict, bool) {
	if s.After == "" {
		return verdict{}, false
	}
	opening := "<!-- " + s.After + " "
	for _, l := range d.lines {
		if state, ok := strings.CutPrefix(l.source.s, opening); ok {
			var passes map[string]pass
			if json.Unmarshal([]byte(strings.TrimSuffix(state, "-->")), &passes) != nil {
				break
			}
			return s.judge(passes), true
		}
	}
	return verdict{}, false
}

func (s StateSpec) judge(passes map[string]pass) verdict {
	main, reviewed := passes[s.Pass]
	clean := reviewed && main.Commit != ""
	for _, name := range slices.Sorted(maps.Keys(passes)) {
		p := passes[name]
		if slices.Contains([]string{"running", "queued", "pending", "in_progress"}, p.Status) {
			return verdict{kind: review.KindWorking, commit: commitNamed(p.Commit), holds: true}
		}
		foundNothing := p.Status == "completed" && p.Any != nil && !*p.Any
		if isSet(p.Unresolved) || p.Commit == main.Commit && !foundNothing {
			clean = false
		}
	}
	v := verdict{kind: review.KindSummary, commit: commitNamed(main.Commit)}
	switch {
	case clean:
		v.kind = review.KindClean
	case main.Status == "completed":
		v.kind = KindFinished
	case main.Status == "failed" || main.Status == "error":
		v.kind = review.KindError
	}
	return v
}
