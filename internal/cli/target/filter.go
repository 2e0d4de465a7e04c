package target

import (
	"strings"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// Filter reads a --repo that narrows a list. An empty one lets every repository through, and OWNER/REPO fits any host.
func Filter(named string) (func(review.Repo) bool, error) {
	if named == "" {
		return func(review.Repo) bool { return true }, nil
	}
	wanted, err := forge.ParseRepo(named, anyHost)
	if err != nil {
		return nil, cmdutil.Usagef("%w", err)
	}
	return func(repo review.Repo) bool {
		return repo.Key() == wanted.Key() || wanted.Host == anyHost && strings.EqualFold(repo.String(), wanted.String())
	}, nil
}
