package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/review"
)

// For local work, a pull request's HeadURL is the user's git folder, and its ID the ref there that holds the head.
// Such work has a clone of its own, which a checkout that is shallow, or is removed, cannot spoil for any pull request.

// borrow lets the clone read the user's objects in place, so that no history is copied.
func (c *Clone) borrow() error {
	shallow, err := os.ReadFile(filepath.Join(c.pr.HeadURL, "shallow"))
	if err == nil {
		err = atomicfile.Replace(filepath.Join(c.dir, "shallow"), shallow)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = os.RemoveAll(filepath.Join(c.dir, "shallow"))
	}
	if err != nil {
		return err
	}
	return atomicfile.Replace(filepath.Join(c.dir, "objects", "info", "alternates"), []byte(filepath.Join(c.pr.HeadURL, "objects")+"\n"))
}

// headTip gives the commit that the head branch is at now, or ErrGone.
func (c *Clone) headTip(ctx context.Context) (review.SHA, error) {
	if !c.pr.Ref.Local() {
		return c.tip(ctx, c.pr.HeadURL, c.pr.HeadBranch)
	}
	res, err := c.cache.run(ctx, c.pr.HeadURL, call{args: []string{"rev-parse", "--quiet", "--verify", c.pr.ID}, allow: 1})
	if err == nil && res.Code != 0 {
		err = ErrGone
	}
	return review.SHA(strings.TrimSpace(res.Stdout)), err
}

// handOver is a push that runs none of the user's hooks. It writes the new objects, and then moves the ref if it is still at from.
func (c *Clone) handOver(ctx context.Context, from, to review.SHA) (review.PushResult, error) {
	pack, err := c.run(ctx, call{args: []string{"pack-objects", "--quiet", "--revs", "--stdout"}, stdin: fmt.Sprintf("%s\n^%s\n", to, from)})
	if err != nil {
		return "", err
	}
	for _, k := range []call{{args: []string{"unpack-objects", "-q"}, stdin: pack}, {args: []string{"update-ref", c.pr.ID, string(to), string(from)}}} {
		if _, err := c.cache.run(ctx, c.pr.HeadURL, k); err != nil {
			return "", err
		}
	}
	return review.PushLanded, nil
}

// moduleAddress says where a submodule is fetched from. Local work uses no network, and so has those that the user has checked out.
func (c *Clone) moduleAddress(parent, declared, dir string) (string, error) {
	if c.pr.Ref.Local() {
		return filepath.Join(c.cache.config.Checkout, dir), nil
	}
	return resolve(parent, declared)
}
