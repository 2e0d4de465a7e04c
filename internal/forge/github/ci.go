package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	maxLogBytes  = 64 << 20
	keptLogBytes = 16 << 10
	// logWindow is how much of a log's end is searched for the step that failed.
	logWindow = 512 << 10
)

// CheckLog gives up to 16 KB that say why a check failed, without control sequences or secrets: the end of
// a GitHub Actions job's log, or else what the check itself says. A log past 64 MB is not read.
func (c *Client) CheckLog(ctx context.Context, pr review.PullRequest, check review.Check) (string, error) {
	summary := text.Cut(text.Clean(strings.TrimSpace(check.Title+"\n\n"+check.Summary+"\n\n"+check.Text)), keptLogBytes)
	if check.JobID == 0 {
		return summary, nil
	}
	r := request{
		what: "read the log of " + forge.Printable(check.Name), repo: pr.Ref.Repo, located: true,
		path: forge.RepoPath(pr.Ref.Repo, "actions", "jobs", strconv.FormatInt(check.JobID, 10), "logs"),
	}
	res, err := c.send(ctx, r)
	if status := forge.StatusOf(err); status == http.StatusNotFound || status == http.StatusGone {
		return noted("GitHub has no log of this job.", summary), nil
	}
	if err != nil {
		return "", err
	}
	end, err := c.downloadEnd(ctx, res.Header.Get("Location"))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return noted(fmt.Sprintf("The job's log is longer than %d MB, and was not read.", maxLogBytes>>20), summary), nil
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // the address holds a signature
	}
	if err != nil {
		return "", fmt.Errorf("could not %s: %w", r.what, err)
	}
	return failureIn(end), nil
}

func noted(note, summary string) string {
	return text.Cut(strings.TrimSpace(note+"\n\n"+summary), keptLogBytes)
}

// downloadEnd fetches a signed link, with no token, and keeps only the end.
func (c *Client) downloadEnd(ctx context.Context, link string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return "", err
	}
	res, err := c.following.Do(req)
	if err != nil {
		return "", err
	}
	defer res.Body.Close()
	switch {
	case res.StatusCode != http.StatusOK:
		return "", fmt.Errorf("its download answered %d", res.StatusCode)
	case res.ContentLength > maxLogBytes:
		return "", &http.MaxBytesError{Limit: maxLogBytes}
	}
	var end tailBuffer
	_, err = io.Copy(&end, text.Reader(http.MaxBytesReader(nil, res.Body, maxLogBytes)))
	return string(end), err
}

// tailBuffer keeps at least the last logWindow bytes written to it.
type tailBuffer []byte

func (t *tailBuffer) Write(p []byte) (int, error) {
	if len(*t) > 2*logWindow {
		*t = append((*t)[:0], (*t)[len(*t)-logWindow:]...)
	}
	*t = append(*t, p...)
	return len(p), nil
}

// failureIn gives the end of a log up to its last error, which leaves out the runner's cleaning up.
func failureIn(log string) string {
	var plain strings.Builder
	end := 0
	for line := range strings.Lines(log) {
		line = withoutTimestamp(line)
		plain.WriteString(line)
		if strings.HasPrefix(line, "##[error]") {
			end = plain.Len()
		}
	}
	if end == 0 {
		end = plain.Len()
	}
	// Secrets are masked before the cut, which could leave the half of one that no pattern knows.
	return text.Tail(strings.TrimSpace(text.Clean(plain.String()[:end])), keptLogBytes)
}

func withoutTimestamp(line string) string {
	stamp, rest, _ := strings.Cut(line, " ")
	if _, err := time.Parse(time.RFC3339Nano, stamp); err != nil {
		return line
	}
	return rest
}

// Rerun runs the failed jobs of a check's workflow run again. Only GitHub Actions can be asked.
func (c *Client) Rerun(ctx context.Context, pr review.PullRequest, check review.Check) error {
	name := forge.Printable(check.Name)
	if check.RunID == 0 {
		return &review.RefusedError{Problem: name + " does not run on GitHub Actions", Cure: "run it again from its own page"}
	}
	err := c.rest(ctx, request{
		what: "run " + name + " again", repo: pr.Ref.Repo, write: true, method: http.MethodPost,
		path: forge.RepoPath(pr.Ref.Repo, "actions", "runs", strconv.FormatInt(check.RunID, 10), "rerun-failed-jobs"),
	}, nil)
	if refusal, ok := errors.AsType[*review.RefusedError](err); ok && forge.StatusOf(err) == http.StatusForbidden {
		refusal.Cure = "run it again from its own page, or use a token that may write actions"
	}
	return err
}
