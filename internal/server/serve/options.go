package serve

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
)

// Options is what a server needs beyond the settings.
type Options struct {
	Flags config.Layer
	Forge app.ForgeOptions
	// PostgresURL replaces the user's SQLite file.
	PostgresURL string
	// Without a WebhookSecret there is only the poll.
	WebhookSecret string
	// OAuthID and OAuthSecret let a team sign in. Without them one person does, by a link.
	OAuthID, OAuthSecret string

	Rhythm Rhythm
	// Lease is how long a dead server keeps the others from a pull request.
	Lease time.Duration
	// Grace is how long running steps may go on once the server is stopping.
	Grace time.Duration
	Log   *slog.Logger
}

// OptionsFrom reads the secrets, which no flag or settings file holds. The caller adds Flags and Log.
func OptionsFrom(env config.Env) (Options, error) {
	get := func(name string) string { return strings.TrimSpace(env("BUDDHI_" + name)) }
	o := Options{
		Forge:       app.ForgeOptions{SummonsToken: get("SUMMONS_TOKEN")},
		PostgresURL: get("DATABASE_URL"), WebhookSecret: get("WEBHOOK_SECRET"),
		OAuthID: get("OAUTH_CLIENT_ID"), OAuthSecret: get("OAUTH_CLIENT_SECRET"),
		Lease: reconcile.LeaseTTL, Grace: 20 * time.Second,
	}
	o.Rhythm = RhythmFor(o.WebhookSecret != "")
	if (o.OAuthID == "") != (o.OAuthSecret == "") {
		return o, errors.New("set both BUDDHI_OAUTH_CLIENT_ID and BUDDHI_OAUTH_CLIENT_SECRET, or neither")
	}
	id, keyFile := get("APP_ID"), get("APP_KEY_FILE")
	switch {
	case (id == "") != (keyFile == ""):
		return o, errors.New("set both BUDDHI_APP_ID and BUDDHI_APP_KEY_FILE, or neither")
	case strings.Contains(keyFile, "PRIVATE KEY"):
		return o, errors.New("BUDDHI_APP_KEY_FILE holds a key: save that in a file, and give the file's path")
	case id != "":
		key, err := os.ReadFile(keyFile)
		if err != nil {
			return o, fmt.Errorf("read BUDDHI_APP_KEY_FILE: %w", err)
		}
		o.Forge.App = &app.GitHubApp{ID: id, PrivateKey: key}
	}
	return o, nil
}

// NewLog gives a log of key=value or JSON lines, in which credentials are masked.
func NewLog(w io.Writer, level slog.Level, asJSON bool) *slog.Logger {
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if _, isError := a.Value.Any().(error); isError || a.Value.Kind() == slog.KindString {
			a.Value = slog.StringValue(text.Redact(a.Value.String()))
		}
		return a
	}}
	if asJSON {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}
