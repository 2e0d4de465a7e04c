package checkup

import (
	"cmp"
	"context"
	"fmt"

	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/work/git"
)

const cureStorage = "free some space or make it writable, or move it with XDG_STATE_HOME, XDG_CACHE_HOME or BUDDHI_REVIEW_TMP"

func (e *examiner) storage(ctx context.Context) (opened bool) {
	folders, err := e.app.Folders()
	if err == nil {
		err = e.app.CheckStore(ctx)
	}
	if store.Damaged(err) {
		e.note(Storage, Failed, fmt.Sprintf("the database %s is damaged", folders.Database()), store.CureDamage)
		return false
	} else if err != nil {
		e.fail(Storage, err, cureStorage)
		return false
	}
	clones := git.NewCache(git.Config{Dir: folders.Cache, Environ: e.app.Environ()})
	if err := cmp.Or(clones.Writable(e.place.Repo), atomicfile.Probe(folders.State), atomicfile.Probe(folders.Logs)); err != nil {
		e.fail(Storage, err, cureStorage)
		return true
	}
	switch remade, err := clones.Mend(ctx, e.place.Repo); {
	case err != nil:
		e.fail(Storage, fmt.Errorf("checking the clone of %s in %s: %w", e.place.Repo, folders.Cache, err), cureStorage)
	case remade:
		e.pass(Storage, fmt.Sprintf("%s; the clone of %s was damaged and has been made again, and any unpushed fix will be redone", folders.State, e.place.Repo))
	default:
		e.pass(Storage, folders.State)
	}
	return true
}
