package git

import (
	"path/filepath"

	"github.com/buddhi/buddhi/internal/review"
)

// Home is where the pull request's code keeps its build caches. It goes when the clone does.
// Writers share one, and any other author has their own, so that a stranger cannot spoil anyone else's builds.
func (c *Clone) Home() string {
	if c.pr.Author.Writer {
		return filepath.Join(c.homes(), "writers")
	}
	return filepath.Join(c.homes(), review.Digest(c.pr.Author.Login))
}

func (c *Clone) homes() string { return c.dir + ".homes" }
