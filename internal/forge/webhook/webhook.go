// Package webhook receives deliveries from GitHub, Gitea and Forgejo. A delivery only says where to look: no decision rests on its content.
package webhook

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// MaxBody is the largest delivery that is read. Those about pull requests take tens of kilobytes.
const MaxBody = 2 << 20

const (
	// GitHub hangs up after ten seconds.
	readTimeout = 10 * time.Second
	saveTimeout = 8 * time.Second
)

// Outcome is what became of a delivery.
type Outcome string

// The outcomes.
const (
	Accepted  Outcome = "accepted"
	Ignored   Outcome = "ignored"
	Unsigned  Outcome = "unsigned"
	TooLarge  Outcome = "too_large"
	Malformed Outcome = "malformed"
	Unsaved   Outcome = "unsaved"
)

func (o Outcome) reply() (status int, why string) {
	switch o {
	case Accepted:
		return http.StatusAccepted, "Saved."
	case Ignored:
		return http.StatusOK, "This concerns no pull request that Buddhi looks after."
	case Unsigned:
		return http.StatusUnauthorized, "The signature does not match: give the webhook and Buddhi the same secret."
	case TooLarge:
		return http.StatusRequestEntityTooLarge, "The delivery is over 2 MB."
	case Malformed:
		return http.StatusBadRequest, "This is not a webhook's payload."
	default:
		return http.StatusServiceUnavailable, "It could not be saved. The next poll will make up for it."
	}
}

// Handler answers deliveries.
type Handler struct {
	// Secret signs them. Without one, all are refused.
	Secret string
	// Save must have made the event's consequences durable when it returns. It reports whether there were any.
	Save func(context.Context, Event) (wanted bool, err error)
	// OnOutcome may be nil.
	OnOutcome func(Outcome, error)
}

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	outcome, err := h.receive(w, r)
	if h.OnOutcome != nil {
		h.OnOutcome(outcome, err)
	}
	status, why := outcome.reply()
	http.Error(w, why, status)
}

func (h Handler) receive(w http.ResponseWriter, r *http.Request) (Outcome, error) {
	signature := r.Header.Get("X-Hub-Signature-256")
	if bare := cmp.Or(r.Header.Get("X-Forgejo-Signature"), r.Header.Get("X-Gitea-Signature")); signature == "" && bare != "" {
		signature = "sha256=" + bare
	}
	switch {
	case h.Secret == "" || signature == "":
		return Unsigned, nil
	case r.ContentLength > MaxBody:
		return TooLarge, nil
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(readTimeout))
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return TooLarge, nil
	case err != nil:
		return Malformed, err
	case !hmac.Equal([]byte(signature), []byte(Sign(h.Secret, body))):
		return Unsigned, nil
	}
	// This is the content type that GitHub's form offers first.
	if strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded") {
		form, err := url.ParseQuery(string(body))
		if err != nil {
			return Malformed, err
		}
		body = []byte(form.Get("payload"))
	}
	event, err := Parse(kindOf(r.Header), body)
	switch {
	case err != nil:
		return Malformed, err
	case len(event.Numbers) == 0 && event.Head == "":
		return Ignored, nil
	}
	// It is never sent again, so it is saved even if the sender has stopped waiting.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), saveTimeout)
	defer cancel()
	switch wanted, err := h.Save(ctx, event); {
	case err != nil:
		return Unsaved, err
	case wanted:
		return Accepted, nil
	}
	return Ignored, nil
}

// Sign gives the X-Hub-Signature-256 header of a body.
func Sign(secret string, body []byte) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return "sha256=" + hex.EncodeToString(mac.Sum(nil))
}
