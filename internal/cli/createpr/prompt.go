package createpr

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/buddhi/buddhi/internal/cli/ui"
)

var errDeclined = errors.New("nothing was changed")

func (c *command) asks() bool { return c.streams.CanPrompt() && !c.yes && !c.json }

func (c *command) line(ctx context.Context, label string) (string, error) {
	if c.prompter == nil {
		c.prompter = ui.NewPrompter(c.streams)
	}
	typed, err := c.prompter.Line(ctx, label)
	if errors.Is(err, io.EOF) || errors.Is(err, ui.ErrInterrupted) {
		return "", errDeclined
	}
	return typed, err
}

func (c *command) askTitle(ctx context.Context) error {
	typed, err := c.line(ctx, "Title of the pull request: ")
	if err != nil {
		return err
	}
	return c.setTitle(typed)
}

func (c *command) confirm(ctx context.Context) error {
	for c.asks() {
		typed, err := c.line(ctx, "Go ahead? [Y/n] ")
		if err != nil {
			return err
		}
		switch strings.ToLower(strings.TrimSpace(typed)) {
		case "", "y", "yes":
			return nil
		case "n", "no":
			return errDeclined
		}
	}
	return nil
}
