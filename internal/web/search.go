package web

import (
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// search is what was typed on the board. A pull request must pass the test of each word.
type search []func(*store.PR) bool

func parseSearch(typed, person string) (s search) {
	for word := range strings.FieldsSeq(strings.ToLower(typed)) {
		s = append(s, testFor(strings.Trim(word, "<>(),"), person))
	}
	return s
}

func (s search) finds(pr *store.PR) bool {
	return !slices.ContainsFunc(s, func(passes func(*store.PR) bool) bool { return !passes(pr) })
}

func testFor(word, person string) func(*store.PR) bool {
	if login, ok := strings.CutPrefix(word, "@"); ok {
		return func(pr *store.PR) bool {
			return strings.EqualFold(pr.Person, login) || login == "me" && pr.Person == person
		}
	}
	if ref, err := forge.ParseRef(word, review.Repo{}); err == nil {
		return func(pr *store.PR) bool { return strings.EqualFold(pr.Ref.String(), ref.String()) }
	}
	repo, digits, _ := strings.Cut(word, "#")
	if number, err := strconv.Atoi(digits); err == nil {
		return func(pr *store.PR) bool {
			return pr.Ref.Number == number && (repo == "" || strings.EqualFold(pr.Ref.Name, repo) || strings.EqualFold(pr.Ref.Repo.String(), repo))
		}
	}
	if number, err := strconv.Atoi(word); err == nil {
		return func(pr *store.PR) bool {
			return pr.Ref.Number == number || slices.Contains(strings.Fields(pr.Status.Title), word)
		}
	}
	if _, address, ok := strings.Cut(strings.TrimRight(repo, "/"), "://"); ok {
		// It is a repository's address, or that of one of these pages.
		return func(pr *store.PR) bool {
			return strings.HasSuffix(address, strings.ToLower("/"+pr.Ref.Repo.String())) || strings.HasSuffix(address, strings.ToLower(prPath(pr.Ref)))
		}
	}
	return func(pr *store.PR) bool {
		return strings.Contains(strings.ToLower(pr.Ref.String()+" "+pr.Status.Title+" "+pr.Person), word)
	}
}
