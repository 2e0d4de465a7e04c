package webhook

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// Event says which pull requests a delivery is about.
type Event struct {
	// Repo has no Host.
	Repo    review.Repo
	Numbers []int
	// Head is set instead of Numbers where the delivery names only a commit: for a status, or a check on a fork.
	Head review.SHA
	// Pull is set where the delivery describes its one pull request.
	Pull *Pull
}

// Pull is what a delivery says of a pull request.
type Pull struct {
	Open, Draft bool
	Author      review.Actor
	Labels      []string
	// Comment is the top-level comment that the delivery is about, if any. Its Author's Writer is never set.
	Comment review.Comment
}

type account struct{ Login, Type string }

func (a account) actor() review.Actor {
	return review.Actor{Login: strings.TrimSuffix(a.Login, "[bot]"), Bot: a.Type == "Bot"}
}

type pull struct {
	Number int
	State  string
	Draft  bool
	User   account
	Labels []struct{ Name string }
	// Link is what tells a pull request from an issue.
	Link *struct{ Draft bool } `json:"pull_request"`
}

type check struct {
	Head  review.SHA             `json:"head_sha"`
	Pulls []struct{ Number int } `json:"pull_requests"`
}

type payload struct {
	Action     string
	Repository struct {
		FullName string `json:"full_name"`
	}
	Pull    pull `json:"pull_request"`
	Issue   pull
	Comment struct {
		Body string
		User account
	}
	SHA         review.SHA
	CheckRun    check `json:"check_run"`
	CheckSuite  check `json:"check_suite"`
	WorkflowRun check `json:"workflow_run"`
	WorkflowJob check `json:"workflow_job"`
}

const giteaJob = "gitea_job"

// kindOf gives GitHub's name for a delivery's kind. Gitea and Forgejo send that header too, with their own names in it.
func kindOf(header http.Header) string {
	switch own := cmp.Or(header.Get("X-Forgejo-Event"), header.Get("X-Gitea-Event")); own {
	case "":
		return header.Get("X-GitHub-Event")
	case "pull_request_comment", "pull_request_approved", "pull_request_rejected":
		return "pull_request_review"
	case "workflow_job":
		return giteaJob
	default:
		return own
	}
}

// Parse reads a delivery of the kind that X-GitHub-Event names. One that is about no pull request gives an empty Event.
func Parse(kind string, body []byte) (Event, error) {
	var p payload
	var read func() Event
	switch kind {
	case "pull_request", "pull_request_review", "pull_request_review_comment", "pull_request_review_thread":
		read = func() Event { return p.Pull.event() }
	case "issue_comment":
		read = p.commentEvent
	case "check_run":
		read = func() Event { return p.CheckRun.event() }
	case "check_suite":
		read = func() Event { return p.CheckSuite.event() }
	case "workflow_run":
		read = func() Event { return p.WorkflowRun.event() }
	case giteaJob:
		read = func() Event { return p.WorkflowJob.event() }
	case "status":
		read = func() Event { return Event{Head: p.SHA} }
	default:
		return Event{}, nil
	}
	if err := json.Unmarshal(body, &p); err != nil {
		return Event{}, err
	}
	owner, name, _ := strings.Cut(p.Repository.FullName, "/")
	event := read()
	if owner == "" || name == "" || strings.Contains(name, "/") || slices.ContainsFunc(event.Numbers, func(n int) bool { return n < 1 }) {
		return Event{}, errors.New("it names no repository or no pull request")
	}
	event.Repo = review.Repo{Owner: owner, Name: name}
	return event, nil
}

func (p pull) event() Event {
	described := &Pull{Open: p.State == "open", Draft: p.Draft, Author: p.User.actor()}
	for _, label := range p.Labels {
		described.Labels = append(described.Labels, label.Name)
	}
	return Event{Numbers: []int{p.Number}, Pull: described}
}

func (p *payload) commentEvent() Event {
	if p.Issue.Link == nil {
		return Event{}
	}
	event := p.Issue.event()
	event.Pull.Draft = event.Pull.Draft || p.Issue.Link.Draft
	if p.Action != "deleted" {
		event.Pull.Comment = review.Comment{Author: p.Comment.User.actor(), Body: p.Comment.Body}
	}
	return event
}

func (c check) event() Event {
	if len(c.Pulls) == 0 {
		return Event{Head: c.Head}
	}
	var event Event
	for _, pull := range c.Pulls {
		event.Numbers = append(event.Numbers, pull.Number)
	}
	return event
}
