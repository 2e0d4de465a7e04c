package git

import (
	"cmp"
	"context"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// Inherited gives the text that some files of head had where its branch left base, by their names at head.
// It leaves out the files that the branch added.
func (c *Clone) Inherited(ctx context.Context, base, head review.SHA, paths []string) (map[string]string, error) {
	if err := valid(base, head); err != nil {
		return nil, err
	}
	out, err := c.run(ctx, call{args: []string{"merge-base", string(base), string(head)}, allow: 1})
	if err != nil {
		return nil, err
	}
	fork := cmp.Or(review.SHA(strings.TrimSpace(out)), base)
	renames, err := c.Renames(ctx, head, fork)
	if err != nil {
		return nil, err
	}
	places := make([]Place, len(paths))
	for i, path := range paths {
		places[i] = Place{fork, cmp.Or(renames[path], path)}
	}
	texts, err := c.Read(ctx, places...)
	inherited := map[string]string{}
	for i, path := range paths {
		if content, had := texts[places[i]]; had {
			inherited[path] = content
		}
	}
	return inherited, err
}
