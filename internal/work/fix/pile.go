package fix

import (
	"context"
	"slices"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// A pile is some changes to one commit, laid on top of each other.
type pile struct {
	tip     review.SHA
	splices map[string][]patch.Splice
	// whole holds the paths of the files that were changed in any other way.
	whole map[string]bool
}

// layer gives a change as it would be on top of the pile, if it fits there.
func (p pile) layer(c change) (patch.Diff, bool) {
	d := slices.Clone(c.kept)
	for i, f := range d {
		below, own := p.splices[f.From], c.splices[f.To]
		if p.whole[f.From] || p.whole[f.To] || below != nil && own == nil {
			return nil, false
		}
		if below != nil {
			var fits bool
			if d[i].After, fits = patch.Spliced(f.Before, slices.Concat(below, own)); !fits {
				return nil, false
			}
			d[i].Before, _ = patch.Spliced(f.Before, below)
		}
	}
	return d, true
}

func (p *pile) add(c change) {
	if p.whole == nil {
		p.splices, p.whole = map[string][]patch.Splice{}, map[string]bool{}
	}
	for _, path := range c.kept.Paths() {
		if own := c.splices[path]; own != nil {
			p.splices[path] = append(p.splices[path], own...)
		} else {
			p.whole[path] = true
		}
	}
}

// stack commits changes that fit together on the tip, one after the other. The tip itself stays.
func (r *round) stack(ctx context.Context, changes []*candidate) (pile, error) {
	top := pile{tip: r.report.Tip}
	for _, c := range changes {
		if err := r.commit(ctx, c, top); err != nil {
			return top, err
		}
		top.add(c.change)
		top.tip = c.commit
	}
	return top, nil
}

// commit keeps a commit that is on the pile already, so that what was tested is what is pushed.
func (r *round) commit(ctx context.Context, c *candidate, top pile) error {
	if c.onto == top.tip {
		return nil
	}
	d, _ := top.layer(c.change)
	texts := map[string]string{}
	for _, f := range d {
		// The draft has the text already, unless the file is shared.
		if c.splices[f.To] != nil && !slices.Contains(c.launch.kept, f) {
			texts[f.To] = f.After
		}
	}
	commit, err := r.Tree.Pick(ctx, top.tip, c.launch.commit, d.Paths(), texts, r.message(c.fixed))
	if err == nil {
		c.commit, c.onto, c.diff = commit, top.tip, d
	}
	return err
}
