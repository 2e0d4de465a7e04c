package web

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	tilesPerLane = 6
	tilesPerPage = 60
)

// lane holds the pull requests that wait for one thing.
type lane struct {
	Key, Name string
	phases    []review.Phase
	// oldestFirst is for lanes that only a person moves.
	oldestFirst bool

	Tiles []tile
	Total int
	// All is the address of the whole lane.
	All string
}

func newLanes() []lane {
	return []lane{
		{Key: "answer", Name: "Waiting for an answer", phases: []review.Phase{review.PhaseWaiting}, oldestFirst: true},
		{Key: "person", Name: "Needs a hand", phases: []review.Phase{review.PhaseBlocked, review.PhaseNotReady}, oldestFirst: true},
		{Key: "ready", Name: "Ready to merge", phases: []review.Phase{review.PhaseReady}, oldestFirst: true},
		{Key: "reviewers", Name: "With the reviewers", phases: []review.Phase{review.PhaseReviewing}},
		{Key: "working", Name: "Being worked on", phases: []review.Phase{review.PhaseWorking, ""}},
		{Key: "checks", Name: "Checks and merge", phases: []review.Phase{review.PhaseChecking, review.PhaseMerging}},
		{Key: "paused", Name: "Paused", phases: []review.Phase{review.PhasePaused}},
		{Key: "done", Name: "Done", phases: []review.Phase{review.PhaseMerged, review.PhaseClosed}},
	}
}

// tile is a pull request as it is shown.
type tile struct {
	*store.PR
	// Owner is empty for the person's own.
	Owner string
	// Unattended is true when it has work left and nothing has come to do it.
	Unattended bool
}

// overdue is how late a look at a pull request may be before it is said that nothing runs.
const overdue = 5 * time.Minute

func newTile(pr *store.PR, person string, now time.Time) tile {
	t := tile{PR: pr}
	if pr.Person != person {
		t.Owner = pr.Person
	}
	phase := pr.Status.Phase
	t.Unattended = !phase.Ended() && phase != review.PhaseWaiting && !pr.Leased(now) && !pr.WakeAt.IsZero() && now.Sub(pr.WakeAt) > overdue
	return t
}

// ID tells the script which element is which.
func (t tile) ID() string { return "pr" + review.Digest(t.Ref.Key()) }

// Since is when the last thing happened.
func (t tile) Since() time.Time { return cmp.Or(t.Status.Since, t.UpdatedAt) }

type boardPage struct {
	Lanes []lane
	// Only is the lane that was asked for, if any, and Everything the address without it.
	Only, Everything string
	Search           string
	Mine             bool
	// Others is true if some pull requests are other people's.
	Others         bool
	Tracked, Found int
	Pager          pager
}

// Shown lists the lanes that are drawn.
func (p boardPage) Shown() []lane {
	return slices.DeleteFunc(slices.Clone(p.Lanes), func(l lane) bool { return len(l.Tiles) == 0 })
}

func (h *Handler) board(v *visit) error {
	prs, err := h.visiblePRs(v)
	if err != nil {
		return err
	}
	page := layBoard(prs, v.person, v.r.URL, h.o.Clock.Now())
	return h.show(v, http.StatusOK, view{Page: "board", Tab: "board", Title: "Board", Every: live, Body: page})
}

func layBoard(prs []*store.PR, person string, address *url.URL, now time.Time) boardPage {
	query := address.Query()
	page := boardPage{Lanes: newLanes(), Search: strings.TrimSpace(query.Get("q")), Mine: query.Get("mine") != "", Tracked: len(prs)}
	words := strings.Fields(strings.ToLower(page.Search))
	byPhase := map[review.Phase][]tile{}
	for _, pr := range prs {
		page.Others = page.Others || pr.Person != person
		if (!page.Mine || pr.Person == person) && matches(pr, words) {
			byPhase[pr.Status.Phase] = append(byPhase[pr.Status.Phase], newTile(pr, person, now))
			page.Found++
		}
	}
	if only := query.Get("lane"); slices.ContainsFunc(page.Lanes, func(l lane) bool { return l.Key == only }) {
		page.Only = only
	}
	query.Del("page")
	query.Del("lane")
	page.Everything = "/board?" + query.Encode()
	for i := range page.Lanes {
		l := &page.Lanes[i]
		tiles := l.gather(byPhase)
		query.Set("lane", l.Key)
		l.Total, l.All = len(tiles), "/board?"+query.Encode()
		switch page.Only {
		case "":
			l.Tiles = tiles[:min(len(tiles), tilesPerLane)]
		case l.Key:
			l.Tiles, page.Pager = paginate(tiles, tilesPerPage, address)
		}
	}
	return page
}

func (l lane) gather(byPhase map[review.Phase][]tile) (tiles []tile) {
	for _, phase := range l.phases {
		tiles = append(tiles, byPhase[phase]...)
	}
	slices.SortFunc(tiles, func(a, b tile) int {
		return cmp.Or(b.Since().Compare(a.Since()), cmp.Compare(b.Ref.Number, a.Ref.Number), cmp.Compare(a.Ref.Name, b.Ref.Name))
	})
	if l.oldestFirst {
		slices.Reverse(tiles)
	}
	return tiles
}

func matches(pr *store.PR, words []string) bool {
	if len(words) == 0 {
		return true
	}
	about := strings.ToLower(pr.Ref.String() + " " + pr.Status.Title + " " + pr.Person)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(about, word) })
}
