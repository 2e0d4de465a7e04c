package web

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	tilesPerLane = 6
	tilesPerPage = 60
	// yourLane gathers, from the other lanes, what waits for the person who looks.
	yourLane = "you"
	doneLane = "done"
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
		{Key: "person", Name: "Needs a hand", phases: []review.Phase{review.PhaseBlocked, review.PhaseNotReady, notRunning}, oldestFirst: true},
		{Key: "ready", Name: "Ready", phases: []review.Phase{review.PhaseReady}, oldestFirst: true},
		{Key: "reviewers", Name: "With the reviewers", phases: []review.Phase{review.PhaseReviewing}},
		{Key: "working", Name: "Being worked on", phases: []review.Phase{review.PhaseWorking, ""}},
		{Key: "checks", Name: "Checks and merge", phases: []review.Phase{review.PhaseChecking, review.PhaseMerging}},
		{Key: "paused", Name: "Paused", phases: []review.Phase{review.PhasePaused}},
		{Key: "stopped", Name: "Stopped", phases: []review.Phase{stopped}},
		{Key: doneLane, Name: "Done", phases: []review.Phase{review.PhaseMerged, review.PhaseClosed}},
	}
}

type boardPage struct {
	Lanes []lane
	// Only is the lane that was asked for, if any, and Everything the address without it.
	Only, Everything string
	Search           string
	Mine             bool
	// Others is true if some pull requests are other people's.
	Others         bool
	Tracked, Found int
	// Older is true if some that are merged or closed were not read, and so are in no count.
	Older bool
	Pager pager
}

// Shown lists the lanes that are drawn.
func (p boardPage) Shown() []lane {
	return slices.DeleteFunc(slices.Clone(p.Lanes), func(l lane) bool { return len(l.Tiles) == 0 })
}

func (h *Handler) board(v *visit) error {
	among := &h.recent
	if query := v.r.URL.Query(); query.Get("lane") == doneLane || strings.TrimSpace(query.Get("q")) != "" {
		among = &h.everything
	}
	prs, cut, err := h.visiblePRs(v, among)
	if err != nil {
		return err
	}
	open, err := h.o.Store.Questions(v.ctx(), store.QuestionFilter{Open: true})
	if err != nil {
		return err
	}
	asking := map[string]int{}
	for _, q := range open {
		asking[q.Ref.Key()]++
	}
	tiles, now := make([]tile, len(prs)), h.o.Clock.Now()
	for i, pr := range prs {
		tiles[i] = newTile(pr, asking[pr.Ref.Key()], v.person, now)
	}
	page := layBoard(tiles, v.person, v.r.URL)
	page.Older = cut
	return h.show(v, http.StatusOK, view{Page: "board", Tab: "board", Title: "Board", Every: live, Body: page})
}

func layBoard(tiles []tile, person string, address *url.URL) boardPage {
	query := address.Query()
	page := boardPage{Lanes: newLanes(), Search: strings.TrimSpace(query.Get("q")), Mine: query.Get("mine") != "", Tracked: len(tiles)}
	page.Others = slices.ContainsFunc(tiles, func(t tile) bool { return t.Owner != "" })
	wanted := parseSearch(page.Search, person)
	tiles = slices.DeleteFunc(tiles, func(t tile) bool { return page.Mine && t.Owner != "" || !wanted.finds(t.PR) })
	page.Found = len(tiles)
	if page.Others {
		// Alone, a person's first lanes are that already.
		page.Lanes = slices.Insert(page.Lanes, 0, lane{Key: yourLane, Name: "Needs you", oldestFirst: true})
	}
	if only := query.Get("lane"); slices.ContainsFunc(page.Lanes, func(l lane) bool { return l.Key == only }) {
		page.Only = only
	}
	query.Del("page")
	query.Del("lane")
	page.Everything = strings.TrimSuffix("/board?"+query.Encode(), "?")
	for i := range page.Lanes {
		l := &page.Lanes[i]
		own, room := l.gather(tiles), tilesPerLane
		query.Set("lane", l.Key)
		l.Total, l.All = len(own), "/board?"+query.Encode()
		switch {
		case page.Only == l.Key:
			l.Tiles, page.Pager = paginate(own, tilesPerPage, address)
			continue
		case page.Only != "":
			continue
		case l.Key == yourLane:
			room *= 2
		case page.Others:
			own = slices.DeleteFunc(own, tile.NeedsYou)
		}
		l.Tiles = own[:min(len(own), room)]
	}
	return page
}

// gather gives the lane's pull requests, the person's own first.
func (l lane) gather(all []tile) (tiles []tile) {
	for _, t := range all {
		if slices.Contains(l.phases, t.Phase) || l.Key == yourLane && t.NeedsYou() {
			tiles = append(tiles, t)
		}
	}
	slices.SortFunc(tiles, func(a, b tile) int {
		byAge := cmp.Or(b.Since().Compare(a.Since()), cmp.Compare(b.Ref.Number, a.Ref.Number), cmp.Compare(a.Ref.Name, b.Ref.Name))
		if l.oldestFirst {
			byAge = -byAge
		}
		return cmp.Or(cmp.Compare(l.rank(a), l.rank(b)), byAge)
	})
	return tiles
}

func (l lane) rank(t tile) int {
	switch {
	case t.Owner != "":
		return 2
	case l.Key == yourLane && t.Asking == 0:
		return 1
	}
	return 0
}
