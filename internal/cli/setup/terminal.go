package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
)

var errStopped = errors.New("setup was stopped, and nothing was saved")

// terminal asks one question at a time, and leaves a line with each answer.
type terminal struct{ streams *cmdutil.Streams }

func (t terminal) ask(ctx context.Context, q question) (string, error) {
	screen := ui.For(t.streams)
	field, answer := newField(q, screen.Width)
	theme := huh.ThemeBase
	if t.streams.Color {
		theme = huh.ThemeBase16
	}
	form := huh.NewForm(huh.NewGroup(field)).WithTheme(huh.ThemeFunc(theme)).WithInput(t.streams.In).WithOutput(t.streams.Out)
	err := form.RunWithContext(ctx)
	if errors.Is(err, huh.ErrUserAborted) || ctx.Err() != nil {
		return "", errStopped
	}
	if err != nil {
		return "", err
	}
	fmt.Fprint(t.streams.Out, screen.Hang(screen.Paint(ui.Accent, "?")+" "+q.Title+" ", ui.Bold, spoken(q, answer())))
	return answer(), nil
}

func spoken(q question, answer string) string {
	switch q.Kind {
	case yesOrNo:
		return map[string]string{"true": "yes", "false": "no"}[answer]
	case anyOf:
		return strings.ReplaceAll(answer, ",", ", ")
	default:
		return cmp.Or(answer, none)
	}
}

// newField gives a field, and a function that reads its answer.
func newField(q question, columns int) (huh.Field, func() string) {
	answer := q.Suggested
	read := func() string { return answer }
	one := huh.NewSelect[string]().Title(q.Title).Description(q.Detail).Value(&answer)
	switch q.Kind {
	case yesOrNo:
		// huh's own buttons differ by colour alone.
		return one.Options(huh.NewOption("no", "false"), huh.NewOption("yes", "true")), read
	case oneOf:
		return one.Options(choices(q, columns)...), read
	case anyOf:
		chosen := splitNames(q.Suggested)
		many := huh.NewMultiSelect[string]().Title(q.Title).Description(q.Detail).Filterable(false)
		many.Height(len(q.Options) + 2) // by itself, huh leaves no room for the title and the description
		return many.Options(choices(q, columns)...).Value(&chosen), func() string { return joinNames(chosen) }
	default:
		return huh.NewInput().Title(q.Title).Description(q.Detail).Value(&answer), read
	}
}

// choices keeps each option to one line, since huh garbles one that wraps.
func choices(q question, columns int) []huh.Option[string] {
	const margin = len("| > [x] ")
	widest := len(slices.MaxFunc(q.Options, func(a, b option) int { return len(a.Value) - len(b.Value) }).Value)
	var options []huh.Option[string]
	for _, o := range q.Options {
		label := fmt.Sprintf("%-*s  %s", widest, o.Value, text.Line(cmp.Or(o.Quota, o.Label), 4*columns))
		options = append(options, huh.NewOption(ui.Fit(label, columns-margin), o.Value))
	}
	return options
}
