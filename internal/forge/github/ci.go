package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	maxLogBytes  = 64 << 20
	keptLogBytes = 16 << 10
	// keptNoteBytes is the part of keptLogBytes that annotations may take.
	keptNoteBytes = 4 << 10
)

// CheckLog gives a check's annotations, and then the failures in a GitHub Actions job's log, or else what the check itself says.
// A log past 64 MB is not read.
func (c *Client) CheckLog(ctx context.Context, pr review.PullRequest, check review.Check) (review.CheckOutput, error) {
	notes, err := c.annotations(ctx, pr.Ref.Repo, check)
	if err != nil {
		return review.CheckOutput{}, err
	}
	said, annotated := text.Clean(joined(check.Title, check.Summary, check.Text)), notes.String()
	withoutLog := func(why string, neverRan bool) (review.CheckOutput, error) {
		return review.CheckOutput{Text: text.Cut(joined(annotated, why, said), keptLogBytes), NeverRan: neverRan}, nil
	}
	if check.JobID == 0 {
		return withoutLog("", false)
	}
	log, err := c.jobLog(ctx, pr.Ref.Repo, check)
	_, tooLong := errors.AsType[*http.MaxBytesError](err)
	switch status := forge.StatusOf(err); {
	case tooLong:
		return withoutLog(fmt.Sprintf("The job's log is longer than %d MB, and was not read.", maxLogBytes>>20), false)
	case status == http.StatusNotFound, status == http.StatusGone, err == nil && strings.TrimSpace(log) == "":
		expired := status == http.StatusGone
		return withoutLog("GitHub has no log of this job.", !expired && said == "" && !slices.ContainsFunc(notes, annotation.fromAStep))
	case errors.As(err, new(*review.RefusedError)) && annotated != "":
		return withoutLog("Its log could not be read: "+err.Error(), false)
	case err != nil:
		return review.CheckOutput{}, err
	}
	return review.CheckOutput{Text: joined(annotated, failureIn(log, keptLogBytes-len(annotated)-len("\n\n")))}, nil
}

func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

type annotation struct {
	Path, Title, Message string
	Line                 int    `json:"start_line"`
	Level                string `json:"annotation_level"`
}

// placed is false for a note on the job as a whole, which GitHub puts in .github.
func (a annotation) placed() bool { return a.Path != "" && a.Path != ".github" }

func (a annotation) exitCode() bool {
	return strings.HasPrefix(a.Message, "Process completed with exit code")
}

func (a annotation) fromAStep() bool { return a.placed() || a.exitCode() }

type annotations []annotation

// String gives the failures, or else the warnings about the code, with which alone some linters fail a check.
func (all annotations) String() string {
	var failures, warnings []string
	for _, a := range all {
		line := strings.TrimSpace(a.Title + " " + a.Message)
		if a.placed() {
			line = text.Place(a.Path, a.Line) + ": " + line
		}
		switch line = text.Cut(text.Clean(line), longestLogLine); {
		case a.Level == "failure" && !a.exitCode():
			failures = append(failures, line)
		case a.Level == "warning" && a.placed():
			warnings = append(warnings, line)
		}
	}
	if len(failures) == 0 {
		failures = warnings
	}
	return text.Cut(strings.Join(failures, "\n"), keptNoteBytes)
}

// annotations reads the first hundred. A token that may not read them still gets the log.
func (c *Client) annotations(ctx context.Context, repo review.Repo, check review.Check) (all annotations, err error) {
	if check.AnnotationsID == 0 {
		return nil, nil
	}
	err = c.rest(ctx, request{
		what: "read the annotations of " + forge.Printable(check.Name), repo: repo,
		path: forge.RepoPath(repo, "check-runs", strconv.FormatInt(check.AnnotationsID, 10), "annotations") + "?per_page=100",
	}, &all)
	if errors.As(err, new(*review.RefusedError)) {
		return nil, nil
	}
	return all, err
}

func (c *Client) jobLog(ctx context.Context, repo review.Repo, check review.Check) (string, error) {
	r := request{
		what: "read the log of " + forge.Printable(check.Name), repo: repo, located: true,
		path: forge.RepoPath(repo, "actions", "jobs", strconv.FormatInt(check.JobID, 10), "logs"),
	}
	res, err := c.send(ctx, r)
	if err != nil {
		return "", err
	}
	log, err := c.download(ctx, res.Header.Get("Location"))
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // the address holds a signature
	}
	if err != nil {
		return "", fmt.Errorf("could not %s: %w", r.what, err)
	}
	return log, nil
}

// download fetches a signed link, with no token.
func (c *Client) download(ctx context.Context, link string) (string, error) {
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
	case res.StatusCode == http.StatusNotFound: // the storage holds nothing for this job
		return "", nil
	case res.StatusCode != http.StatusOK:
		return "", fmt.Errorf("its download answered %d", res.StatusCode)
	case res.ContentLength > maxLogBytes:
		return "", &http.MaxBytesError{Limit: maxLogBytes}
	}
	var log strings.Builder
	_, err = io.Copy(&log, text.Reader(http.MaxBytesReader(nil, res.Body, maxLogBytes)))
	return log.String(), err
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
