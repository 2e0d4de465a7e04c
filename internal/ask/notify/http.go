package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/buddhi/buddhi/internal/store"
)

const (
	signatureHeader = "X-Buddhi-Signature-256"
	slackQuestions  = 10
)

type slack struct {
	url   *url.URL
	inbox string
}

func (slack) Name() string { return "slack" }

func (s slack) Notify(ctx context.Context, questions []store.Question) (bool, error) {
	return s.send(ctx, headline(questions)+"\n"+summary(questions, slackQuestions, s.inbox))
}

func (s slack) send(ctx context.Context, words string) (bool, error) {
	// Slack pings only through <...>, unless it is asked to link names.
	body, err := json.Marshal(struct {
		Text        string `json:"text"`
		Markup      bool   `json:"mrkdwn"`
		LinkNames   bool   `json:"link_names"`
		UnfurlLinks bool   `json:"unfurl_links"`
		UnfurlMedia bool   `json:"unfurl_media"`
	}{Text: escapeMarkup(words)})
	if err != nil {
		return false, err
	}
	return post(ctx, s.url, http.Header{}, body)
}

type webhook struct {
	url           *url.URL
	secret, inbox string
}

func (webhook) Name() string { return "webhook" }

func (w webhook) Notify(ctx context.Context, questions []store.Question) (bool, error) {
	body, err := encodePayload(questions, w.inbox)
	if err != nil {
		return false, err
	}
	return w.send(ctx, body)
}

func (w webhook) send(ctx context.Context, body []byte) (bool, error) {
	header := http.Header{}
	if w.secret != "" {
		mac := hmac.New(sha256.New, []byte(w.secret))
		mac.Write(body)
		header.Set(signatureHeader, "sha256="+hex.EncodeToString(mac.Sum(nil)))
	}
	return post(ctx, w.url, header, body)
}

// post uses the transport and not a client, which would follow redirects and quote the URL in errors.
// The reply's body is never shown, since error pages echo the URL too.
func post(ctx context.Context, to *url.URL, header http.Header, body []byte) (retry bool, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.String(), bytes.NewReader(body))
	if err != nil {
		return false, errors.New("the URL cannot be used")
	}
	request.Header = header
	header.Set("Content-Type", "application/json")
	header.Set("User-Agent", "buddhi")
	if to.User != nil {
		password, _ := to.User.Password()
		request.SetBasicAuth(to.User.Username(), password)
	}
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		// Some services put the secret in the host's name.
		return true, errors.New(line(strings.ReplaceAll(err.Error(), to.Hostname(), "[host]")))
	}
	defer reply.Body.Close()

	code := reply.StatusCode
	status := fmt.Sprintf("the server answered %d %s", code, http.StatusText(code))
	switch {
	case code/100 == 2:
		return false, nil
	case code/100 == 3:
		return false, errors.New(status + ": redirects are not followed, so configure the final URL")
	case code/100 == 5 || code == http.StatusTooManyRequests || code == http.StatusRequestTimeout:
		return true, errors.New(status)
	default:
		return false, errors.New(status + ": check the URL in the settings")
	}
}
