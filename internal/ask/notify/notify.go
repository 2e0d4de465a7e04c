// Package notify tells a person about the questions that their budget admitted.
// It sends from the saved questions, so a channel that fails loses nothing.
package notify

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"runtime"
	"strings"

	"github.com/buddhi/buddhi/internal/store"
)

// Notifier is one channel.
type Notifier interface {
	// Name keys the channel's record of deliveries, so it must not change between runs.
	Name() string
	// Notify sends one notification for a batch of one person's questions, which is never empty.
	// On failure, retry says whether the fault may pass by itself.
	Notify(ctx context.Context, questions []store.Question) (retry bool, err error)
}

// Config chooses the channels. The zero value has none.
type Config struct {
	// Desktop shows the first three questions with `notify-send` on Linux, `osascript` on macOS or PowerShell on Windows.
	Desktop bool    `yaml:"desktop,omitempty"`
	Slack   Slack   `yaml:"slack,omitempty"`
	Webhook Webhook `yaml:"webhook,omitempty"`
	// Command is a program and its arguments, run with no shell. It gets the webhook's JSON on standard input.
	Command []string `yaml:"command,omitempty"`
	// InboxURL is the address of the web inbox, for notifications to link to.
	InboxURL string `yaml:"inbox_url,omitempty"`
}

// Slack configures an incoming webhook.
type Slack struct {
	// URL is a Slack incoming webhook. It gets the first ten questions, as plain text that cannot mention anyone.
	URL string `yaml:"url,omitempty"`
}

// Webhook configures a POST of JSON, which is signed if there is a secret.
type Webhook struct {
	// URL is an address to POST JSON to. A user and password in it are sent as basic authentication.
	URL string `yaml:"url,omitempty"`
	// Secret is the key that signs the JSON: `X-Buddhi-Signature-256: sha256=HEX` is the HMAC-SHA256 of the body.
	Secret string `yaml:"secret,omitempty"`
}

// New builds the configured channels. It contacts nothing, so it also serves to check a Config.
func New(c Config) ([]Notifier, error) {
	inbox, inboxErr := optionalURL("inbox_url", c.InboxURL)
	slackURL, slackErr := optionalURL("slack.url", c.Slack.URL)
	webhookURL, webhookErr := optionalURL("webhook.url", c.Webhook.URL)
	if err := errors.Join(inboxErr, slackErr, webhookErr); err != nil {
		return nil, err
	}
	if webhookURL == nil && c.Webhook.Secret != "" {
		return nil, errors.New("notify: webhook.secret is set without webhook.url: add the URL, or remove the secret")
	}
	if len(c.Command) > 0 && strings.TrimSpace(c.Command[0]) == "" {
		return nil, errors.New("notify: command must begin with the name of a program")
	}

	var link string
	if inbox != nil {
		link = inbox.String()
	}
	var notifiers []Notifier
	if c.Desktop {
		notifiers = append(notifiers, desktop{system: runtime.GOOS, inbox: link})
	}
	if slackURL != nil {
		notifiers = append(notifiers, slack{url: slackURL, inbox: link})
	}
	if webhookURL != nil {
		notifiers = append(notifiers, webhook{url: webhookURL, secret: c.Webhook.Secret, inbox: link})
	}
	if len(c.Command) > 0 {
		notifiers = append(notifiers, command{argv: c.Command, inbox: link})
	}
	return notifiers, nil
}

// optionalURL never quotes the value: a webhook's URL is its password.
func optionalURL(key, value string) (*url.URL, error) {
	if value = strings.TrimSpace(value); value == "" {
		return nil, nil
	}
	u, err := url.Parse(value)
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, fmt.Errorf("notify: %s is not a web address: write it in full, beginning with https://", key)
	}
	return u, nil
}
