package web

import (
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/buddhi/buddhi/internal/review"
)

const permissionsAtOnce = 8

// sees reports whether the person may see a repository. It asks once a request, and doubt is a no.
func (h *Handler) sees(v *visit, repo review.Repo) bool {
	key := repo.Key()
	if _, asked := v.admitted[key]; !asked {
		h.readAccess(v, map[string]review.Repo{key: repo})
	}
	return v.admitted[key]
}

// readAccess asks about repositories, given by key, several at a time: each may be a request to the forge.
func (h *Handler) readAccess(v *visit, repos map[string]review.Repo) {
	var mu sync.Mutex
	var asking errgroup.Group
	asking.SetLimit(permissionsAtOnce)
	for key, repo := range repos {
		asking.Go(func() error {
			admitted, err := h.o.SignIn.admits(v.ctx(), v.person, repo)
			if err != nil {
				h.o.Log.Warn("cannot read a permission", "person", v.person, "repo", repo.String(), "error", err)
			}
			mu.Lock()
			defer mu.Unlock()
			v.admitted[key] = admitted && err == nil
			return err
		})
	}
	if asking.Wait() != nil {
		v.doubt = errNoPermissions
	}
}
