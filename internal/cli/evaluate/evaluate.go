// Package evaluate is the kernel as a filter, for programs in any language.
package evaluate

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/naive"
)

const maxLineBytes = 8 << 20

type options struct {
	policy             string
	excluded, resolved []string
	batch, desk        bool
	// kept is the budget that --desk opens.
	kept *keptBudget
}

// keptBudget is the user's own budget, with the clock and the zone of its days.
type keptBudget struct {
	store buddhi.Store
	now   func() time.Time
	zone  *time.Location
}

// New builds the command.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var opts options
	cmd := &cobra.Command{
		Use:   "evaluate [FILE]",
		Short: "Take JSON items through the kernel's seven decisions",
		Long: `Read one JSON item a line, from FILE or standard input, and write one JSON decision a line.
Each line is answered before the next is waited for. The budget starts empty and is not saved,
unless --desk keeps it in your database: asks then count with those of your loops and agents.

Item keys: id, payload, source, stakes, model_confidence, changes, meta, at, key,
question, options, recommended, children.

Policy keys: pack (naive, or standard, which weighs stakes), budget, bar_base, bar_cap,
high_stakes_threshold, judgment_threshold, judgment_cap,
effort_ceiling, rounds_remaining, max_rounds, partition_children, scope_allocations,
child_allocations, pacing, hard_cap, grants_flow_down, timezone.

An item with no model_confidence is not trusted: it goes to a person.`,
		Example: `  echo '{"id":"q1","payload":"Drop this column?","stakes":0.5,"model_confidence":0.1}' | buddhi evaluate
  buddhi evaluate --policy policy.yaml --exclude flaky-bot items.jsonl`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && streams.InTerminal {
				return cmdutil.Usagef("name a file or pipe items in, one a line; to type them, pass - as the file")
			}
			if err := opts.openDesk(cmd.Context(), a); err != nil {
				return err
			}
			if len(args) == 0 || args[0] == "-" {
				return run(cmd.Context(), streams, opts, streams.In)
			}
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			return run(cmd.Context(), streams, opts, file)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.policy, "policy", "", "YAML or JSON `FILE` of changes to the naive policy")
	flags.StringArrayVar(&opts.excluded, "exclude", nil, "deny every ask from this `SOURCE` (repeatable)")
	flags.StringArrayVar(&opts.resolved, "resolved", nil, "treat the item with this `ID` as settled elsewhere (repeatable)")
	flags.BoolVar(&opts.batch, "batch", false, "admit the asks within each line's stream together, best first")
	flags.BoolVar(&opts.desk, "desk", false, "keep the budget and the keys in your database, between runs")
	return cmd
}

func (o *options) openDesk(ctx context.Context, a *app.App) error {
	if !o.desk {
		return nil
	}
	if len(o.excluded) > 0 {
		return cmdutil.Usagef("--exclude would silence the source for good in your database: leave out its items, or --desk")
	}
	settings, err := a.Settings(config.Layer{})
	if err != nil {
		return err
	}
	db, err := a.Store(ctx)
	if err == nil {
		o.kept = &keptBudget{db.Budget(app.Me), a.Clock.Now, settings.Timezone.Location}
	}
	return err
}

func run(ctx context.Context, streams *cmdutil.Streams, opts options, in io.Reader) error {
	pol, err := loadPolicy(opts.policy)
	if err != nil {
		return err
	}
	for _, scope := range pol.unreachable() {
		fmt.Fprintf(streams.Err, "buddhi: the allocation for %q applies to nothing: scopes start at %s, and go below it only with partition_children\n", scope, buddhi.Root)
	}
	out := bufio.NewWriterSize(streams.Out, 64<<10)
	f, err := newFilter(ctx, pol, opts, out)
	if err != nil {
		return err
	}
	// What was decided before a bad line is still written.
	err = f.readAll(ctx, text.Reader(flushingReader{ctx, in, out}))
	if flushErr := out.Flush(); err == nil {
		return flushErr
	}
	return err
}

// flushingReader sends the answers so far before it waits, so that a caller can wait for them.
type flushingReader struct {
	ctx context.Context
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	// A read cannot be cancelled, and Ctrl-C must not wait for the next line.
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = r.in.Read(p)
		done <- err
	}()
	select {
	case err := <-done:
		return n, err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}

type filter struct {
	controller *buddhi.Controller
	pack       buddhi.PolicyPack
	grant      buddhi.Grant
	batch      bool
	out        *json.Encoder
	kept       *keptBudget
	// at is the last time that an item gave, and latest the greatest. Until one does, the real clock runs.
	at, latest *time.Time
}

func newFilter(ctx context.Context, pol policy, opts options, out io.Writer) (*filter, error) {
	f := &filter{pack: pol.pack, grant: buddhi.Grant{RoundsRemaining: pol.roundsRemaining}, batch: opts.batch, out: json.NewEncoder(out)}
	f.out.SetEscapeHTML(false)
	f.grant.MaxRounds = 1 // The policy always gives a count, so 0 is none left.
	cfg := naive.Config()
	cfg.Pack, cfg.Now = pol.pack, f.now
	if f.kept = opts.kept; f.kept != nil {
		cfg.Store, cfg.Pack.Zone = f.kept.store, cmp.Or(cfg.Pack.Zone, f.kept.zone)
	}
	// Without allocations, partitioning changes no decision and would only keep a counter for each stream.
	cfg.Pack.Partition = cfg.Pack.Partition && len(cfg.Pack.Allocations)+len(cfg.Pack.ChildAllocations) > 0
	resolved := slices.Sorted(slices.Values(opts.resolved))
	cfg.OOB = buddhi.OOBFunc(func(_ context.Context, item buddhi.Item) (bool, error) {
		_, found := slices.BinarySearch(resolved, item.ID)
		return found, nil
	})
	var err error
	if f.controller, err = buddhi.New(cfg); err != nil {
		return nil, err
	}
	for _, source := range opts.excluded {
		if err := f.controller.Exclude(ctx, source, buddhi.Permanent); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *filter) now() time.Time {
	switch {
	case f.at != nil:
		return *f.at
	case f.kept != nil:
		return f.kept.now()
	}
	return time.Now()
}

func (f *filter) setClock(at *time.Time) error {
	switch {
	case at == nil:
		return nil
	case f.kept != nil && at.Sub(f.kept.now()) > 24*time.Hour:
		return errors.New("at: more than a day ahead of the clock, which could make your database forget its budget; leave out at, or --desk")
	case f.latest == nil || at.After(*f.latest):
		f.latest = at
	case f.pack.Day(*at) < f.pack.Day(*f.latest)-buddhi.RetainedDays:
		return fmt.Errorf("at: more than %d days before an earlier item, so that day's budget is forgotten; sort the items by time", buddhi.RetainedDays)
	}
	f.at = at
	return nil
}

func (f *filter) readAll(ctx context.Context, in io.Reader) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, 64<<10), maxLineBytes)
	number := 1
	for ; lines.Scan() && lines.Err() == nil; number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := f.decide(ctx, line); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: longer than %d MiB; give one item a line, and split a large stream", number, maxLineBytes>>20)
	}
	return lines.Err()
}

func (f *filter) decide(ctx context.Context, line []byte) error {
	item, at, err := parseLine(line)
	if err != nil {
		return err
	}
	if err := f.setClock(at); err != nil {
		return err
	}
	outcomes := make([]buddhi.Outcome, 1)
	if f.batch {
		outcomes, err = f.controller.EvaluateBatch(ctx, []buddhi.Item{item}, f.grant)
	} else {
		outcomes[0], err = f.controller.Evaluate(ctx, item, f.grant)
	}
	if err != nil {
		return err
	}
	return f.write(buddhi.Root, outcomes)
}

type decision struct {
	Path        string             `json:"path"`
	Disposition buddhi.Disposition `json:"disposition"`
	Effort      buddhi.Effort      `json:"effort"`
	Bar         *float64           `json:"bar,omitempty"`
	Reason      buddhi.Reason      `json:"reason"`
	Ask         *ask               `json:"ask,omitempty"`
}

type ask struct {
	Key         string   `json:"key,omitempty"`
	Question    string   `json:"question"`
	Payload     string   `json:"payload"`
	Options     []string `json:"options"`
	Recommended int      `json:"recommended"`
	Confidence  float64  `json:"confidence"`
	Repeat      bool     `json:"repeat,omitempty"`
}

func (f *filter) write(parent buddhi.Scope, outcomes []buddhi.Outcome) error {
	for i := range outcomes {
		out := &outcomes[i]
		path := parent.Child(out.ID)
		d := decision{Path: string(path[len(buddhi.Root+"/"):]), Disposition: out.Disposition, Effort: out.Effort, Reason: out.Reason}
		if out.Disposition == buddhi.Escalated || out.Disposition == buddhi.Denied {
			d.Bar = &out.Bar
		}
		if a := out.Ask; a != nil {
			d.Ask = &ask{a.Key, a.Question, a.Payload, a.Options, a.Recommended, a.Confidence, a.Repeat}
		}
		if err := f.out.Encode(&d); err != nil {
			return err
		}
		if err := f.write(path, out.Children); err != nil {
			return err
		}
	}
	return nil
}
