package review

import "time"

// Posts is what the loop has written on the pull request.
type Posts struct {
	// Sent holds the keys of the replies and reviews that the forge confirmed.
	Sent map[string]bool
	// Resolved holds the threads that the loop has resolved.
	Resolved map[string]bool
	// Closed holds when each thread was settled by being resolved, by the loop or by anyone.
	Closed        map[string]time.Time
	SummaryDigest string
	// Loop is the name in the loop's claims, and Claim the last that the forge confirmed.
	Loop  string
	Claim Claim
}

// Replied lists the replies and resolutions that the forge confirmed.
type Replied struct {
	Keys     []string `json:"keys,omitempty"`
	Resolved []string `json:"resolved,omitempty"`
}

func (Replied) kind() string { return "replied" }
func (e Replied) apply(st *State, at time.Time) {
	for _, key := range e.Keys {
		st.Posts.Sent[key] = true
	}
	for _, thread := range e.Resolved {
		st.Posts.Resolved[thread], st.Posts.Closed[thread] = true, at
	}
}

// Summarized says that the summary comment has the text with this digest.
type Summarized struct {
	Digest string `json:"digest"`
	Claim  Claim  `json:"claim,omitzero"`
	// OnlyClaim is true when it was written for its claim alone.
	OnlyClaim bool `json:"only_claim,omitempty"`
}

func (Summarized) kind() string { return "summarized" }
func (e Summarized) apply(st *State, _ time.Time) {
	st.Posts.SummaryDigest, st.Posts.Claim = e.Digest, e.Claim
}

// Placed ties a local reviewer's finding to the thread that its posting opened.
type Placed struct {
	Finding FindingID `json:"finding"`
	Thread  string    `json:"thread"`
	Comment string    `json:"comment"`
	URL     string    `json:"url,omitempty"`
}

func (Placed) kind() string { return "placed" }
func (e Placed) apply(st *State, _ time.Time) {
	if finding := st.Findings.ByID[e.Finding]; finding != nil {
		finding.Thread, finding.Comment, finding.URL = e.Thread, e.Comment, e.URL
	}
}
