package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"charm.land/huh/v2"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/text"
)

var errStopped = errors.New("setup was stopped, and nothing was saved")

// terminal asks one question at a time, and leaves a line with each answer.
type terminal struct{ streams *cmdutil.Streams }

func (t terminal) ask(ctx context.Context, q question) (string, error) {
	screen := ui.For(t.streams)
	field, answer := newField(q)
	theme := huh.ThemeBase
	if t.streams.Color {
		theme = huh.ThemeBase16
	}
	err := huh.NewForm(huh.NewGroup(field)).WithTheme(huh.ThemeFunc(theme)).
		WithInput(t.streams.In).WithOutput(t.streams.Out).RunWithContext(ctx)
	if errors.Is(err, huh.ErrUserAborted) || ctx.Err() != nil {
		return "", errStopped
	}
	if err != nil {
		return "", err
	}
	shown := cmp.Or(map[string]string{"true": "yes", "false": "no", "": none}[answer()], answer())
	if q.Kind == anyOf {
		shown = strings.ReplaceAll(shown, ",", ", ")
	}
	fmt.Fprint(t.streams.Out, screen.Hang(screen.Paint(ui.Accent, "?")+" "+q.Title+" ", ui.Bold, shown))
	return answer(), nil
}

// newField gives a field, and a function that reads its answer.
func newField(q question) (huh.Field, func() string) {
	typed := q.Suggested
	switch q.Kind {
	case yesOrNo:
		yes := q.Suggested == "true"
		return huh.NewConfirm().Title(q.Title).Description(q.Detail).Value(&yes), func() string { return strconv.FormatBool(yes) }
	case oneOf:
		return huh.NewSelect[string]().Title(q.Title).Description(q.Detail).Options(choices(q)...).Value(&typed), func() string { return typed }
	case anyOf:
		chosen := splitNames(q.Suggested)
		field := huh.NewMultiSelect[string]().Title(q.Title).Filterable(false).Options(choices(q)...).Value(&chosen)
		return field.Description(q.Detail), func() string { return joinNames(chosen) }
	default:
		return huh.NewInput().Title(q.Title).Description(q.Detail).Value(&typed), func() string { return typed }
	}
}

func choices(q question) []huh.Option[string] {
	widest := len(slices.MaxFunc(q.Options, func(a, b option) int { return len(a.Value) - len(b.Value) }).Value)
	var options []huh.Option[string]
	for _, o := range q.Options {
		label := fmt.Sprintf("%-*s  %s", widest, o.Value, o.Label)
		if o.Quota != "" {
			label += fmt.Sprintf("\n%*s  spends %s", widest, "", o.Quota)
		}
		options = append(options, huh.NewOption(text.Plain(label), o.Value))
	}
	return options
}
