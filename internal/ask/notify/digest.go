package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
)

// Digest is a person's day, in words and as JSON.
type Digest struct {
	Person, Text string
	JSON         json.RawMessage
}

// A teller is a channel that can also carry a digest.
type teller interface {
	tell(ctx context.Context, d Digest) error
}

// Tell sends a digest once on each channel, now. It is no ping, so neither the budget nor quiet hours hold it back.
func (c Courier) Tell(ctx context.Context, d Digest) (err error) {
	for _, n := range c.Notifiers {
		channel, can := n.(teller)
		if !can {
			continue
		}
		sending, cancel := context.WithTimeout(ctx, sendTimeout)
		if failure := channel.tell(sending, d); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s notification: %w", n.Name(), failure))
		}
		cancel()
	}
	return err
}

func (d Digest) headline() string { return "Buddhi's digest for " + line(d.Person) }

// encode keeps the list of questions, empty, for a receiver that knows only those.
func (d Digest) encode(inbox string) ([]byte, error) {
	return json.Marshal(struct {
		payload
		Text   string          `json:"text"`
		Digest json.RawMessage `json:"digest"`
	}{payload{Person: d.Person, InboxURL: inbox, Questions: []payloadQuestion{}}, text.Clean(d.Text), d.JSON})
}

func (s slack) tell(ctx context.Context, d Digest) error {
	_, err := s.send(ctx, d.headline()+"\n"+d.Text)
	return err
}

func (w webhook) tell(ctx context.Context, d Digest) error {
	body, err := d.encode(w.inbox)
	if err == nil {
		_, err = w.send(ctx, body)
	}
	return err
}

func (c command) tell(ctx context.Context, d Digest) error {
	body, err := d.encode(c.inbox)
	if err == nil {
		_, err = run(ctx, proc.Command{Argv: c.argv, Stdin: string(body) + "\n"})
	}
	return err
}

func (k desktop) tell(ctx context.Context, d Digest) error {
	_, err := run(ctx, desktopCommand(k.system, d.headline(), d.Text))
	return err
}
